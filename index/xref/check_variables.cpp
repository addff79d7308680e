// A FileCheck variable lasts from its definition to the next one that the same FileCheck command
// reads. Commands enable different prefixes, so each is followed on its own.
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

class CheckResolver {
public:
  CheckResolver(std::string_view text, SymbolTable& table) : text_(text), table_(table) {
    const TestScript script(text);
    std::vector<std::vector<std::string>> commands;
    for (const ShellCommand& command : script.commands)
      if (is_filecheck(command))
        commands.push_back(check_prefixes(command));
    if (commands.empty())
      commands.push_back({"CHECK"});
    sort_unique(commands);
    scopes_.resize(commands.size());
    for (size_t command = 0; command < commands.size(); ++command)
      for (const std::string& prefix : commands[command])
        readers_[prefix].push_back(command);
  }

  void read(const CheckDirective& directive) {
    commands_ = &readers_[std::string(directive.prefix)];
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

  void define(std::string_view name) {
    const uint32_t symbol = table_.add({std::string(name)});
    table_.occurrences.push_back({Span::of(name, text_), symbol, Role::definition});
    for (const size_t command : *commands_)
      scopes_[command][name] = symbol;
  }

  void use(std::string_view name) {
    std::vector<uint32_t> symbols;
    for (const size_t command : *commands_)
      if (const auto found = scopes_[command].find(name); found != scopes_[command].end())
        symbols.push_back(found->second);
    if (symbols.empty()) {
      const auto [place, is_new] = given_outside_.try_emplace(name);
      if (is_new)
        place->second = table_.add({std::string(name)});
      symbols.push_back(place->second);
    }
    sort_unique(symbols);
    for (const uint32_t symbol : symbols)
      table_.occurrences.push_back({Span::of(name, text_), symbol, Role::use});
  }

  using Scope = std::unordered_map<std::string_view, uint32_t>;

  std::string_view text_;
  SymbolTable& table_;
  std::vector<Scope> scopes_; ///< one for each command
  Scope given_outside_;       ///< by FileCheck's -D, or not at all
  std::unordered_map<std::string, std::vector<size_t>> readers_; ///< the commands of each prefix
  const std::vector<size_t>* commands_ = nullptr;                ///< that read the current line
};

} // namespace

void add_check_variables(RegionMap& document, SymbolTable& table) {
  const std::string_view text = document.text();
  std::optional<CheckResolver> resolver;
  for (size_t found = 0; (found = find_text(text, "[[", found)) != std::string_view::npos;) {
    const std::string_view line = line_around(text, found);
    found = Span::of(line, text).end;
    const auto directive = document.check_on(Span::of(line, text));
    if (!directive || directive->is_literal)
      continue;
    if (!resolver)
      resolver.emplace(text, table);
    resolver->read(*directive);
  }
}

} // namespace irscan
