#include "rules/lit/tools.h"

#include "rules/lit/passes_and_triples.h"
#include "support/paths.h"
#include "support/text.h"

#include <llvm/TargetParser/Triple.h>

#include <algorithm>

namespace irscan {
namespace {

struct Tool {
  std::string_view name;
  ToolKind kind;
  ReadDepth depth = ReadDepth::none;
  Reader reader = Reader::llvm_as;
};

using enum ToolKind;

// The most common come first.
constexpr Tool tools[] = {
    {"FileCheck", reads_no_ir},
    {"llc", reads_one, ReadDepth::verifies, Reader::llc},
    {"opt", reads_one, ReadDepth::verifies, Reader::opt},
    {"llvm-mc", reads_no_ir},
    {"llvm-as", reads_one, ReadDepth::verifies},
    {"llvm-dis", reads_bitcode, ReadDepth::parses},
    {"lli", reads_many, ReadDepth::verifies},
    {"llvm-link", reads_many, ReadDepth::verifies, Reader::opt},
    {"llvm-reduce", reads_one, ReadDepth::verifies},
    {"bugpoint", reads_many, ReadDepth::verifies},
    {"verify-uselistorder", reads_one, ReadDepth::verifies},
    {"llvm-split", reads_one, ReadDepth::verifies},
    {"llvm-extract", reads_one, ReadDepth::parses},
    {"llvm-diff", reads_many, ReadDepth::parses},
    {"llvm-cat", reads_many, ReadDepth::parses},
    {"llvm-sim", reads_one, ReadDepth::parses},
    // These verify only what is left after linking.
    {"llvm-lto", reads_bitcode, ReadDepth::parses, Reader::opt},
    {"llvm-lto2", reads_bitcode, ReadDepth::parses, Reader::opt},
    {"gold", reads_bitcode, ReadDepth::parses, Reader::opt},
    {"ld.lld", reads_bitcode, ReadDepth::parses, Reader::opt},
    {"llvm-nm", reads_bitcode, ReadDepth::parses},
    {"llvm-modextract", reads_bitcode, ReadDepth::parses},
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
constexpr std::string_view neutral_options[] = {"S",
                                                "o",
                                                "f",
                                                "disable-output",
                                                "verify",
                                                "mtriple",
                                                "data-layout",
                                                "allow-incomplete-ir",
                                                "disable-verify",
                                                "verify-each",
                                                "verify-noalias-scope-decl-dom",
                                                "disable-upgrade-debug-info",
                                                "disable-auto-upgrade-debug-info",
                                                "preserve-bc-uselistorder",
                                                "preserve-ll-uselistorder"};

/// Whether a command may fail on the value of such an option rather than on its module,
/// as with `-mtriple=nonsense` and `-o %t/missing/out`.
bool may_be_refused(std::string_view option, std::string_view value) {
  if (option == "mtriple")
    return llvm::Triple(llvm::Triple::normalize(value)).getArch() == llvm::Triple::UnknownArch;
  const std::string_view folder = folder_of(value);
  return option == "o" && !folder.empty() && folder != "/dev" && folder != "%t" && folder != "%T";
}

const Tool& find_tool(std::string_view name) {
  static constexpr Tool other = {"", unknown, ReadDepth::verifies};
  const Tool* found = std::ranges::find(tools, name, &Tool::name);
  return found == std::end(tools) ? other : *found;
}

/// Notes an option that changes how the tool reads a module.
void read_reading_option(const ShellOption& option, std::string_view value, ModuleUse& use) {
  Reading& reading = use.reading;
  if (option.name == "mtriple" && (use.tool == "opt" || use.tool == "llc"))
    reading.triple = value;
  else if (option.name == "march" && use.tool == "llc")
    reading.back_end = value;
  else if (option.name == "data-layout")
    reading.data_layout = value;
  else if (option.name == "allow-incomplete-ir")
    reading.allow_incomplete_ir = option.is_on();
  else if (option.name == "opaque-pointers" || option.name == "force-opaque-pointers")
    reading.opaque_pointers = option.is_on();
  else if (option.name == "verify-noalias-scope-decl-dom")
    reading.verifies_scope_dominance = option.is_on();
  else if (option.name == "disable-auto-upgrade-debug-info" ||
           option.name == "disable-upgrade-debug-info")
    reading.keeps_debug_info = option.is_on();
  else if (option.name == "disable-debug-info-type-map" && use.tool == "llvm-link" &&
           option.is_on())
    reading.reader = Reader::llvm_as;
}

/// These run other commands, which irscan does not look into.
constexpr std::string_view command_runners[] = {"sh", "bash", "eval", "xargs", "find", "for"};

/// Whether the test's path is only part of a word, as in `--input=%s`. `%s.bc` is another file.
bool embeds_test_path(std::string_view word) {
  const size_t at = word.find("%s");
  return at != word.npos && word != "%s" && word.substr(at + 2).find_first_of(".-_") != 0;
}

/// A response file (`@args`), a wildcard (`*.ll`) or an undefined `%{name}` may stand for the test.
bool is_opaque_word(std::string_view word) {
  return embeds_test_path(word) || word.starts_with('@') || word.ends_with("*.ll") ||
         contains_text(word, "%{");
}

bool is_opaque(const ShellCommand& command) {
  const auto runs_command = [](std::string_view word) {
    return word.starts_with("$(") || word.starts_with('`');
  };
  // `opt <(cat %s)` and `opt $(ls %S)`
  if (command.input.starts_with('(') || std::ranges::any_of(command.arguments, runs_command))
    return true;
  const std::string_view tool = plain_tool_name(command.tool);
  const ToolKind kind = kind_of_tool(tool);
  if (kind == ToolKind::reads_no_ir || tool == "echo")
    return false;
  return (kind == ToolKind::unknown && is_whole_substitution(command)) ||
         is_one_of(tool, command_runners) || std::ranges::any_of(command.arguments, is_opaque_word);
}

} // namespace

std::string_view plain_tool_name(std::string_view tool) {
  consume(tool, "%");
  if (tool == "llc_dwarf")
    return "llc";
  if (tool.ends_with(".exe"))
    tool.remove_suffix(4);
  const std::string_view stem = without_trailing_digits(tool);
  return stem.ends_with('-') ? stem.substr(0, stem.size() - 1) : tool;
}

ToolKind kind_of_tool(std::string_view plain_name) { return find_tool(plain_name).kind; }

ModuleUse describe_use(const ShellCommand& command) {
  const std::string_view name = plain_tool_name(command.tool);
  const Tool& tool = find_tool(name);
  ModuleUse use{.line = command.line,
                .tool = std::string(name),
                .depth = tool.depth,
                .reading = {.reader = tool.reader},
                .only_reads_and_writes =
                    name == "llvm-as" || name == "llvm-dis" || name == "opt" || name == "llvm-link",
                .must_fail = command.must_fail,
                .must_crash = command.must_crash,
                .may_crash = command.may_crash,
                .may_fail = command.may_fail,
                .is_fallback = command.is_fallback};
  std::string_view pipeline;
  bool skips_verifier = false;
  for (size_t i = 0; i < command.arguments.size(); ++i) {
    const ShellOption option(command.arguments[i]);
    if (option.name.empty()) {
      use.only_reads_and_writes =
          use.only_reads_and_writes && !is_configured_word(command.arguments[i]);
      continue;
    }
    const std::string_view value =
        option.value.value_or(i + 1 < command.arguments.size() ? command.arguments[i + 1] : "");
    const bool is_pipeline = name == "opt" && (option.name == "passes" || option.name == "p");
    if (is_pipeline || option.name == "verify")
      pipeline = is_pipeline ? value : option.name;
    if (use.only_reads_and_writes)
      use.only_reads_and_writes = is_pipeline ? changes_nothing(value)
                                              : is_one_of(option.name, neutral_options) &&
                                                    !may_be_refused(option.name, value);
    if (option.name == "disable-verify")
      skips_verifier = option.is_on();
    read_reading_option(option, value, use);
  }
  if (const auto verification = skips_verifier ? find_verify_pass(pipeline) : std::nullopt)
    use.verification = *verification;
  else if (skips_verifier)
    use.depth = std::min(use.depth, ReadDepth::parses);
  return use;
}

Relay relay_through(const ShellCommand& command) {
  constexpr std::string_view writers[] = {"opt", "llvm-as", "llvm-link"};
  const std::string_view name = plain_tool_name(command.tool);
  if (name == "llvm-dis" || name == "llvm-extract")
    return name == "llvm-dis" ? Relay::whole : Relay::edited;
  if (!is_one_of(name, writers) || !command.has_flag("disable-verify") ||
      command.has_flag("disable-output"))
    return Relay::none;
  const ModuleUse use = describe_use(command);
  if (use.depth != ReadDepth::parses)
    return Relay::none;
  return name == "llvm-as" || (name == "opt" && use.only_reads_and_writes) ? Relay::whole
                                                                           : Relay::edited;
}

bool is_configured_word(std::string_view word) {
  // `%tmain.o` is a temporary file, but `%shlibext` is not `%s`: a path made from `%s`, `%S` or
  // `%p` goes on with punctuation.
  const std::string_view name = word.substr(0, word.find_first_of("./-_"));
  return word.starts_with('%') && !word.starts_with("%t") && name != "%s" && name != "%S" &&
         name != "%p" && name != "%T";
}

bool has_ir_suffix(std::string_view path) {
  return has_any_suffix(path, {".ll", ".bc", ".mir", ".llir"});
}

bool is_whole_substitution(const ShellCommand& command) {
  const auto names_file = [](std::string_view word) { return word.find('%') != word.npos; };
  return command.tool.starts_with('%') && command.tool != "%t" && !command.is_piped &&
         command.input.empty() && std::ranges::none_of(command.arguments, names_file);
}

const ShellCommand* find_opaque_command(const TestScript& script) {
  const auto found = std::ranges::find_if(script.commands, is_opaque);
  return found == script.commands.end() ? nullptr : &*found;
}

} // namespace irscan
