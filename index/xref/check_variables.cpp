// Finds where the checks of a test define and use variables, and which commands read each check.
#include "index/lex/ir_lexer.h"
#include "index/lex/lit/checks.h"
#include "index/xref/symbols.h"
#include "support/characters.h"
#include "support/sort_unique.h"
#include "support/text.h"

#include <algorithm>
#include <unordered_map>

namespace irscan {
namespace {

using Role = Occurrence::Role;

size_t name_end(std::string_view text, size_t start) {
  const size_t first = start + (text.substr(start).starts_with('$') ? 1 : 0);
  const bool is_name =
      first < text.size() && ascii::is_word(text[first]) && !ascii::is_digit(text[first]);
  return is_name ? ascii::run_end(text, first, ascii::is_word) : start;
}

class CheckReader {
public:
  CheckReader(std::string_view text, SymbolTable& table) : text_(text), table_(table) {
    const TestScript script(text);
    std::vector<std::vector<std::string>> commands;
    for (const ShellCommand& command : script.commands)
      if (is_filecheck(command))
        commands.push_back(check_prefixes(command));
    if (commands.empty())
      commands.push_back({"CHECK"});
    sort_unique(commands);
    for (uint32_t command = 0; command < commands.size(); ++command)
      for (const std::string& prefix : commands[command])
        table_.check_flow.enable(command, number_of(prefix));
  }

  void read(const CheckDirective& directive) {
    prefix_ = number_of(directive.prefix);
    const std::string_view pattern = directive.pattern;
    for (size_t start = 0; (start = pattern.find_first_of("[{", start)) != pattern.npos;) {
      const size_t end = check_pattern_end(pattern, start);
      std::string_view block = pattern.substr(start, end - start);
      if (block.ends_with("]]") && consume(block, "[[")) {
        block.remove_suffix(2);
        if (consume(block, "#"))
          read_numeric(block);
        else
          read_string(block);
      }
      start = std::max(end, start + 1);
    }
  }

private:
  /// `X` or `X:regex`.
  void read_string(std::string_view block) {
    const std::string_view name = block.substr(0, name_end(block, 0));
    if (!name.empty() && name.size() == block.size())
      use(name);
    else if (!name.empty() && block[name.size()] == ':')
      define(name);
  }

  /// `%x,X:Y+1`, of which every part may be missing.
  void read_numeric(std::string_view block) {
    if (trim_start(block).starts_with('%'))
      take_until(block, ',');
    const bool defines = block.find(':') != std::string_view::npos;
    const std::string_view defined = defines ? trim(take_until(block, ':')) : "";
    for (size_t start = 0; start < block.size();) {
      const size_t end = name_end(block, start);
      const bool is_builtin =
          (start > 0 && block[start - 1] == '@') || trim_start(block.substr(end)).starts_with('(');
      if (end > start && !is_builtin)
        use(block.substr(start, end - start));
      start = std::max({end, start + 1, ascii::run_end(block, start, ascii::is_word)});
    }
    if (!defined.empty() && name_end(defined, 0) == defined.size())
      define(defined);
  }

  void define(std::string_view name) { add(name, Role::definition); }
  void use(std::string_view name) { add(name, Role::use); }

  void add(std::string_view name, Role role) {
    const auto [known, is_new] = symbols_.try_emplace(name);
    if (is_new)
      known->second = table_.add({.name = std::string(name), .is_check_variable = true});
    const Span span = Span::of(name, text_);
    table_.occurrences.push_back({span, known->second, role});
    table_.check_flow.add({span, known->second, prefix_, role == Role::definition});
  }

  uint32_t number_of(std::string_view prefix) {
    return prefixes_.try_emplace(std::string(prefix), prefixes_.size()).first->second;
  }

  std::string_view text_;
  SymbolTable& table_;
  std::unordered_map<std::string_view, uint32_t> symbols_;
  std::unordered_map<std::string, uint32_t> prefixes_;
  uint32_t prefix_ = 0; ///< of the current line
};

} // namespace

void add_check_variables(RegionMap& document, SymbolTable& table) {
  const std::string_view text = document.text();
  std::optional<CheckReader> reader;
  for (size_t found = 0; (found = find_text(text, "[[", found)) != std::string_view::npos;) {
    const std::string_view line = line_around(text, found);
    found = Span::of(line, text).end;
    const auto directive = document.check_on(Span::of(line, text));
    if (!directive || directive->is_literal)
      continue;
    if (!reader)
      reader.emplace(text, table);
    reader->read(*directive);
  }
}

} // namespace irscan
