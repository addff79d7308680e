// No YAML parser is used: tests hold documents that are broken on purpose, and a search needs only
// `name:` and `body:`, which LLVM prints and tests write on lines of their own.
#include "index/lex/machine_functions.h"

#include "index/lex/dumps.h"
#include "index/lex/machine_syntax.h"
#include "index/lex/timestamps.h"
#include "support/characters.h"
#include "support/text.h"

#include <algorithm>

namespace irscan {
namespace {

/// What follows `key:` on a line that starts so.
std::optional<std::string_view> value_of_key(std::string_view line, std::string_view key) {
  if (!consume(line, key) || !consume(line = trim_start(line), ":"))
    return std::nullopt;
  return trim(line);
}

std::string_view without_yaml_quotes(std::string_view value) {
  if (value.empty() || !is_one_of(value[0], "'\""))
    return trim_end(value.substr(0, value.find(" #")));
  return value.substr(1, value.rfind(value[0]) - 1);
}

class MachineFunctionFinder {
public:
  MachineFunctionFinder(std::string_view text, Language language,
                        std::vector<MachineFunction>& found)
      : text_(text), language_(language), found_(found) {}

  void read(Span lines) {
    end_ = lines.end;
    for (offset_ = lines.begin, start_function(); offset_ < end_;) {
      const std::string_view line = peek();
      if (line.starts_with(machine_dump_opening)) {
        finish_function();
        read_dump();
      } else if (line.starts_with("---") || line == "..." || line.starts_with("#--- ")) {
        finish_function();
        advance();
      } else {
        read_key(line);
      }
    }
    finish_function();
  }

private:
  std::string_view peek() const { return trim(rest_of_line(text_, offset_)); }
  size_t indent() const { return ascii::run_end(text_, offset_, ascii::is_blank) - offset_; }
  void advance() { offset_ = next_line_start(text_, offset_); }

  void start_function() {
    function_ = {.whole = {offset_, offset_}};
    name_indent_ = SIZE_MAX;
  }

  void finish_function() {
    function_.whole.end = offset_;
    // Other YAML may have a `body` too, but not one that starts with a block.
    if (function_.body.size() > 0 || (language_ == Language::mir && name_indent_ != SIZE_MAX))
      found_.push_back(std::move(function_));
    start_function();
  }

  void read_key(std::string_view line) {
    const size_t depth = indent();
    advance();
    if (const auto name = value_of_key(line, "name"); name && depth < name_indent_) {
      function_.name = without_yaml_quotes(*name);
      name_indent_ = depth;
    } else if (const auto body = value_of_key(line, "body"); body && body->starts_with('|')) {
      for (; offset_ < end_; advance())
        if (const std::string_view next = peek(); indent() > depth)
          extend_body(next);
        else if (!next.empty() && (!next.starts_with('#') || next.starts_with("#--- ")))
          break;
    }
  }

  void read_dump() {
    const std::string_view title = peek().substr(machine_dump_opening.size());
    function_.name = title.substr(0, title.rfind(':'));
    function_.is_dump = true;
    // One that a crash has cut short ends at the next banner.
    for (advance(); offset_ < end_ && !peek().starts_with("# ") && !peek().starts_with("*** ");
         advance())
      extend_body(peek());
    finish_function();
  }

  void extend_body(std::string_view line) {
    // In a dump, a slot index such as `0B` may come first.
    if (!line.empty() && ascii::is_digit(line[0]))
      line = trim_start(line.substr(ascii::run_end(line, 0, ascii::is_word)));
    const bool may_start =
        line.starts_with("bb.") || (language_ == Language::mir && !function_.is_dump);
    if (function_.body.size() == 0 && !may_start)
      return;
    function_.body = {function_.body.size() == 0 ? offset_ : function_.body.begin,
                      next_line_start(text_, offset_)};
  }

  std::string_view text_;
  Language language_;
  std::vector<MachineFunction>& found_;
  size_t offset_ = 0; ///< of a line
  size_t end_ = 0;
  MachineFunction function_;
  size_t name_indent_ = SIZE_MAX; ///< the function's `name` is the one that is least indented
};

} // namespace

bool is_pasted_machine_code(std::string_view text) {
  for (text.remove_prefix(byte_order_mark_size(text)); !text.empty();) {
    const std::string_view line = trim(take_until(text, '\n'));
    if (line.empty() || is_one_of(line[0], "#;") || line.starts_with("bb.") ||
        line.starts_with("liveins:") || line.starts_with("successors:"))
      continue;
    // The capitals tell it from IR's `$name = comdat any`.
    MachineLine machine;
    const auto instructions = machine.read(line, IrDialect::check);
    return !instructions.empty() && line.find_first_of("%$") != line.npos &&
           std::ranges::any_of(instructions[0].opcode(), ascii::is_upper);
  }
  return false;
}

MachineCode::MachineCode(std::string_view text, Language language,
                         const std::vector<Span>& ir_modules)
    : text_(text) {
  if (language == Language::bc || language == Language::c ||
      ir_modules == std::vector<Span>{{0, text.size()}})
    return;
  if (language != Language::mir) {
    size_t sign = find_text(text, machine_dump_opening);
    if (sign == text.npos && contains_text(text, "body:"))
      sign = find_text(text, "bb.");
    if (sign == text.npos)
      return;
    if (timestamp_size(line_around(text, sign)) > 0)
      blanked_ = with_blank_timestamps(text);
  }
  MachineFunctionFinder finder(this->text(), language, functions_);
  size_t done = byte_order_mark_size(text);
  for (const Span module : ir_modules) {
    finder.read({done, module.begin});
    done = module.end;
  }
  finder.read({done, text.size()});
  if (language == Language::mir && functions_.empty() && is_pasted_machine_code(text))
    functions_.push_back({.whole = {done, text.size()}, .body = {done, text.size()}});
}

const MachineFunction* MachineCode::function_at(size_t offset) const {
  const auto function = std::ranges::upper_bound(
      functions_, offset, {}, [](const MachineFunction& one) { return one.whole.end; });
  return function != functions_.end() && function->whole.contains(offset) ? &*function : nullptr;
}

} // namespace irscan
