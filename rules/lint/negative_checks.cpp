// `CHECK-NOT: nocapture` can never fail once LLVM prints `captures(none)` instead. This file only
// gathers candidates: the words, typed pointers and intrinsics in the fixed text of each CHECK-NOT.
// The scanner then asks LLVM which of them it still prints.
#include "rules/lint/negative_checks.h"

#include "rules/lit/tools.h"
#include "support/characters.h"
#include "support/sort_unique.h"
#include "support/text.h"

namespace irscan {
namespace {

constexpr std::string_view ir_printers[] = {"opt", "llvm-dis", "llvm-link", "llvm-extract"};

bool prints_ir(const ShellCommand& command) {
  const std::string_view tool = plain_tool_name(command.tool);
  return !command.must_fail && (is_one_of(tool, ir_printers) || command.has_flag("emit-llvm"));
}

/// Whether what it prints does not come from the chosen LLVM's printer. `dxil-dis` is LLVM 3.7's.
bool prints_own_text(const ShellCommand& command) {
  constexpr std::string_view tools[] = {"dxil-dis", "echo", "sed", "split-file"};
  const std::string_view tool = plain_tool_name(command.tool);
  return is_one_of(tool, tools) || kind_of_tool(tool) == ToolKind::rewrites_text;
}

constexpr auto is_name_character = ascii::Set::alphanumeric_and("_.");

/// Adds the spellings in `text`, which is fixed text of a pattern. `origin` has the line and column
/// of its first byte.
void add_spellings(std::string_view text, bool is_call, const Spelling& origin,
                   std::vector<Spelling>& spellings) {
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = ascii::run_end(text, start, is_name_character);
    const std::string_view word = text.substr(start, end - start);
    const char before = start == 0 ? ' ' : text[start - 1];
    const char after = end == text.size() ? ' ' : text[end];
    const bool stands_alone = before == ' ' || before == '(';
    Spelling spelling{Spelling::Kind::word, std::string(word), origin.line,
                      origin.column == 0 ? 0 : uint32_t(origin.column + start)};
    if (word.starts_with("llvm.") && before != '!' &&
        (is_call || after == '(' || word.starts_with("llvm.dbg."))) {
      // `call void @llvm.memcpy`, but not the metadata `!llvm.loop` or the global `@llvm.used`.
      spelling.kind = Spelling::Kind::intrinsic;
      spelling.text += after == '(' ? "(" : "";
    } else if (after == '*' && stands_alone && !word.empty()) {
      // `load i32, i32* %p`
      spelling.kind = Spelling::Kind::pointer_type;
      spelling.text += '*';
    } else if (!stands_alone || !may_be_attribute(word)) {
      continue;
    }
    spellings.push_back(std::move(spelling));
  }
}

/// Adds those of a whole pattern, skipping its `{{regex}}` and `[[VARIABLE]]` parts.
void add_pattern(std::string_view pattern, bool is_literal, Spelling origin,
                 std::vector<Spelling>& spellings) {
  // Each spelling is later given a copy of its line, so a huge line must not yield many.
  constexpr size_t longest = 1024;
  pattern = pattern.substr(0, longest);
  const bool is_call = contains_text(pattern, "call") || contains_text(pattern, "declare");
  while (!pattern.empty()) {
    size_t length = 0;
    while (length < pattern.size() && (is_literal || (!pattern.substr(length).starts_with("{{") &&
                                                      !pattern.substr(length).starts_with("[["))))
      ++length;
    add_spellings(pattern.substr(0, length), is_call, origin, spellings);
    const size_t close =
        pattern.find(pattern.substr(length).starts_with('{') ? "}}" : "]]", length);
    if (close == pattern.npos)
      return;
    pattern.remove_prefix(close + 2);
    origin.column += origin.column == 0 ? 0 : close + 2;
  }
}

/// Calls `visit` with each FileCheck command, and the command whose output it is likely to read.
void for_each_filecheck(const TestScript& script, const auto& visit) {
  const ShellCommand* writer = nullptr;
  for (const ShellCommand& command : script.commands)
    if (is_filecheck(command))
      visit(command, writer);
    else if (command.tool != "cat" && command.tool != "grep")
      writer = &command;
}

} // namespace

bool may_be_attribute(std::string_view word) {
  return word.size() >= 4 &&
         std::ranges::all_of(word, [](char c) { return ascii::is_lower(c) || c == '_'; });
}

CheckedOutputs checked_outputs(const TestScript& script) {
  CheckedOutputs outputs;
  for_each_filecheck(script, [&](const ShellCommand& filecheck, const ShellCommand* writer) {
    // An error may quote any IR, and a script may have rewritten it.
    const bool must_match = writer != nullptr && !writer->must_fail && !filecheck.must_fail &&
                            !filecheck.may_fail && !prints_own_text(*writer);
    for (const std::string& prefix : check_prefixes(filecheck)) {
      (writer != nullptr && prints_ir(*writer) ? outputs.of_ir : outputs.of_other)
          .push_back(prefix);
      if (must_match)
        outputs.of_success.push_back(prefix);
    }
  });
  sort_unique(outputs.of_ir);
  sort_unique(outputs.of_other);
  sort_unique(outputs.of_success);
  return outputs;
}

std::vector<Spelling> forbidden_spellings(const Comments& comments, const TestScript& script,
                                          std::string_view text) {
  std::vector<Spelling> spellings;
  for_each_filecheck(script, [&](const ShellCommand& filecheck, const ShellCommand* writer) {
    if (writer != nullptr && prints_ir(*writer))
      for (const std::string_view pattern : filecheck.values_of("implicit-check-not"))
        add_pattern(pattern, false, {.line = filecheck.line}, spellings);
  });
  if (comments.negative_checks.empty())
    return spellings;
  const CheckedOutputs outputs = checked_outputs(script);
  for (const auto& [line, directive] : comments.negative_checks) {
    // A prefix counts if it only ever checks printed IR: in assembly, old spellings may be right.
    if (!std::ranges::binary_search(outputs.of_ir, directive.prefix) ||
        std::ranges::binary_search(outputs.of_other, directive.prefix))
      continue;
    const size_t offset = directive.pattern.data() - text.data();
    add_pattern(directive.pattern, directive.is_literal,
                {.line = line, .column = uint32_t(offset - line_start(text, offset) + 1)},
                spellings);
  }
  return spellings;
}

} // namespace irscan
