#include "rules/lit/tools.h"

#include "support/paths.h"
#include "support/text.h"

#include <llvm/TargetParser/Triple.h>

#include <algorithm>

namespace irscan {
namespace {

struct Tool {
  std::string_view name;
  ToolKind kind;
  Scrutiny scrutiny = Scrutiny::none;
  Reader reader = Reader::llvm_as;
};

using enum ToolKind;

// The most common come first.
constexpr Tool tools[] = {
    {"FileCheck", reads_no_ir},
    {"llc", reads_one, Scrutiny::verifies, Reader::llc},
    {"opt", reads_one, Scrutiny::verifies, Reader::opt},
    {"llvm-mc", reads_no_ir},
    {"llvm-as", reads_one, Scrutiny::verifies},
    {"llvm-dis", reads_bitcode, Scrutiny::parses},
    {"lli", reads_many, Scrutiny::verifies},
    {"llvm-link", reads_many, Scrutiny::verifies, Reader::opt},
    {"llvm-reduce", reads_one, Scrutiny::verifies},
    {"bugpoint", reads_many, Scrutiny::verifies},
    {"verify-uselistorder", reads_one, Scrutiny::verifies},
    {"llvm-split", reads_one, Scrutiny::verifies},
    {"llvm-extract", reads_one, Scrutiny::parses},
    {"llvm-diff", reads_many, Scrutiny::parses},
    {"llvm-cat", reads_many, Scrutiny::parses},
    {"llvm-sim", reads_one, Scrutiny::parses},
    // These verify only what is left after linking.
    {"llvm-lto", reads_bitcode, Scrutiny::parses, Reader::opt},
    {"llvm-lto2", reads_bitcode, Scrutiny::parses, Reader::opt},
    {"gold", reads_bitcode, Scrutiny::parses, Reader::opt},
    {"ld.lld", reads_bitcode, Scrutiny::parses, Reader::opt},
    {"llvm-nm", reads_bitcode, Scrutiny::parses},
    {"llvm-modextract", reads_bitcode, Scrutiny::parses},
    {"llvm-bcanalyzer", reads_no_ir},
    {"llvm-ar", reads_no_ir},
    {"llvm-ranlib", reads_no_ir},
    {"llvm-lib", reads_no_ir},
    {"llvm-libtool-darwin", reads_no_ir},
    {"llvm-objcopy", reads_no_ir},
    {"llvm-objdump", reads_no_ir},
    {"llvm-readobj", reads_no_ir},
    {"llvm-readelf", reads_no_ir},
    {"llvm-dwarfdump", reads_no_ir},
    {"llvm-profdata", reads_no_ir},
    {"llvm-symbolizer", reads_no_ir},
    {"llvm-mca", reads_no_ir},
    {"dsymutil", reads_no_ir},
    {"yaml2obj", reads_no_ir},
    {"obj2yaml", reads_no_ir},
    {"diff", reads_no_ir},
    {"cmp", reads_no_ir},
    {"count", reads_no_ir},
    {"wc", reads_no_ir},
    {"ls", reads_no_ir},
    {"rm", reads_no_ir},
    {"test", reads_no_ir},
    {"touch", reads_no_ir},
    {"chmod", reads_no_ir},
    {"mkdir", reads_no_ir},
    {"awk", rewrites_text},
    {"cut", rewrites_text},
    {"egrep", rewrites_text},
    {"fgrep", rewrites_text},
    {"envsubst", rewrites_text},
    {"head", rewrites_text},
    {"tail", rewrites_text},
    {"tr", rewrites_text},
    {"sort", rewrites_text},
    {"iconv", rewrites_text},
    {"m4", rewrites_text},
    {"cpp", rewrites_text},
    {"perl", rewrites_text},
    {"python", rewrites_text},
    {"python3", rewrites_text},
};

/// Options after which a tool still does no more than read, verify and write.
constexpr std::string_view idle_options[] = {"S",
                                             "o",
                                             "f",
                                             "disable-output",
                                             "verify",
                                             "mtriple",
                                             "data-layout",
                                             "allow-incomplete-ir",
                                             "disable-verify"};

/// Whether an idle option's value may itself be what a command under `not` fails on.
bool may_be_refused(std::string_view option, std::string_view value) {
  if (option == "mtriple")
    return llvm::Triple(llvm::Triple::normalize(value)).getArch() == llvm::Triple::UnknownArch;
  const std::string_view folder = folder_of(value);
  return option == "o" && !folder.empty() && folder != "/dev" && folder != "%t" && folder != "%T";
}

const Tool& find_tool(std::string_view name) {
  static constexpr Tool other = {"", unknown, Scrutiny::verifies};
  const Tool* found = std::ranges::find(tools, name, &Tool::name);
  return found == std::end(tools) ? other : *found;
}

/// `llc -march` takes the names of back ends, which are not all those of architectures.
std::string_view architecture_of(std::string_view back_end) {
  return back_end == "x86" ? "i386" : back_end == "x86-64" ? "x86_64" : back_end;
}

} // namespace

std::string_view plain_tool_name(std::string_view tool) {
  consume(tool, "%");
  if (tool == "llc_dwarf")
    return "llc";
  if (tool.ends_with(".exe"))
    tool.remove_suffix(4);
  const std::string_view stem = tool.substr(0, tool.find_last_not_of("0123456789") + 1);
  return stem.ends_with('-') ? stem.substr(0, stem.size() - 1) : tool;
}

ToolKind kind_of_tool(std::string_view plain_name) { return find_tool(plain_name).kind; }

Use describe_use(const ShellCommand& command) {
  const std::string_view name = plain_tool_name(command.tool);
  const Tool& tool = find_tool(name);
  Use use{.line = command.line,
          .tool = std::string(name),
          .scrutiny = tool.scrutiny,
          .reading = {.reader = tool.reader},
          .does_nothing_else = name == "llvm-as" || name == "llvm-dis" || name == "opt",
          .must_fail = command.must_fail,
          .may_fail = command.may_fail};
  const bool takes_triple = name == "opt" || name == "llc";
  bool runs_verifier = false;
  bool skips_verifier = false;
  std::string_view back_end;
  for (size_t i = 0; i < command.arguments.size(); ++i) {
    const ShellOption option(command.arguments[i]);
    if (option.name.empty()) {
      use.does_nothing_else = use.does_nothing_else && !is_configured_word(command.arguments[i]);
      continue;
    }
    const std::string_view value =
        option.value.value_or(i + 1 < command.arguments.size() ? command.arguments[i + 1] : "");
    const bool is_on = option.value != "false" && option.value != "0";
    const bool is_verify_pass =
        (option.name == "passes" || option.name == "p") && value == "verify";
    runs_verifier |= is_verify_pass || option.name == "verify";
    if (use.does_nothing_else && !is_verify_pass)
      use.does_nothing_else = std::ranges::count(idle_options, option.name) != 0 &&
                              !(use.must_fail && may_be_refused(option.name, value));

    if (option.name == "mtriple" && takes_triple)
      use.reading.triple = value;
    else if (option.name == "march" && name == "llc")
      back_end = value;
    else if (option.name == "data-layout")
      use.reading.data_layout = value;
    else if (option.name == "allow-incomplete-ir")
      use.reading.allow_incomplete_ir = is_on;
    else if (option.name == "disable-verify")
      skips_verifier = is_on;
    else if (option.name == "disable-debug-info-type-map" && name == "llvm-link" && is_on)
      use.reading.reader = Reader::llvm_as;
  }
  if (use.reading.triple.empty())
    use.reading.triple = architecture_of(back_end);
  if (skips_verifier && !runs_verifier)
    use.scrutiny = std::min(use.scrutiny, Scrutiny::parses);
  return use;
}

bool passes_module_on(const Use& use) {
  return use.scrutiny == Scrutiny::parses && (use.tool == "llvm-as" || use.tool == "llvm-dis");
}

bool is_configured_word(std::string_view word) {
  // Tests make names such as `%tmain.o`, but put punctuation after `%s`, `%S` and `%p`.
  const std::string_view name = word.substr(0, word.find_first_of("./-_"));
  return word.starts_with('%') && !word.starts_with("%t") && name != "%s" && name != "%S" &&
         name != "%p" && name != "%T";
}

bool has_ir_suffix(std::string_view path) { return has_any_suffix(path, {".ll", ".bc", ".mir"}); }

} // namespace irscan
