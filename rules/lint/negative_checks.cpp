// `CHECK-NOT: nocapture` can never fail once LLVM prints `captures(none)` instead. This file only
// gathers candidates: the words, typed pointers and intrinsics in the fixed text of each CHECK-NOT.
// The scanner then asks LLVM which of them it still prints.
#include "rules/lint/negative_checks.h"

#include "rules/lit/tools.h"
#include "support/characters.h"
#include "support/text.h"

#include <set>

namespace irscan {
namespace {

constexpr std::string_view ir_printers[] = {"opt", "llvm-dis", "llvm-link", "llvm-extract"};

bool prints_ir(const ShellCommand& command) {
  const std::string_view tool = plain_tool_name(command.tool);
  return !command.must_fail && (is_one_of(tool, ir_printers) || command.has_flag("emit-llvm"));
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
    } else if (!stands_alone || word.size() < 4 ||
               word.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") != word.npos) {
      continue; // `%nocapture`, `add` and `i128` are not taken for attributes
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

} // namespace

std::vector<Spelling> forbidden_spellings(const Comments& comments, const TestScript& script,
                                          std::string_view text) {
  std::vector<Spelling> spellings;
  // A prefix counts if it only ever checks printed IR: in assembly, old spellings may be right.
  std::set<std::string, std::less<>> for_ir;
  std::set<std::string, std::less<>> for_other_output;
  const ShellCommand* writer = nullptr; // whose output the next FileCheck is likely to read
  for (const ShellCommand& command : script.commands) {
    if (!is_filecheck(command)) {
      writer = command.tool == "cat" || command.tool == "grep" ? writer : &command;
      continue;
    }
    const bool checks_ir = writer != nullptr && prints_ir(*writer);
    if (!comments.negative_checks.empty())
      for (std::string& prefix : check_prefixes(command))
        (checks_ir ? for_ir : for_other_output).insert(std::move(prefix));
    if (checks_ir)
      for (const std::string_view pattern : command.values_of("implicit-check-not"))
        add_pattern(pattern, false, {.line = command.line}, spellings);
  }
  for (const auto& [line, directive] : comments.negative_checks) {
    if (!for_ir.contains(directive.prefix) || for_other_output.contains(directive.prefix))
      continue;
    const size_t offset = directive.pattern.data() - text.data();
    add_pattern(directive.pattern, directive.is_literal,
                {.line = line, .column = uint32_t(offset - line_start(text, offset) + 1)},
                spellings);
  }
  return spellings;
}

} // namespace irscan
