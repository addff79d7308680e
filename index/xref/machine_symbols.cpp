// Resolves the names of machine IR. Virtual registers, blocks, stack objects, constants and jump
// tables belong to their function. `%ir.p`, `@g` and `!7` are those of the module's IR, if the text
// has that: a dump stands alone.
#include "index/lex/ir_tokens.h"
#include "index/lex/machine_lexer.h"
#include "index/lex/machine_syntax.h"
#include "index/xref/symbols.h"
#include "support/text.h"

#include <llvm/ADT/StringMap.h>

namespace irscan {
namespace {

/// How the entries of a YAML list are named where they are used; empty for other lists.
std::string_view prefix_of_entries(std::string_view key) {
  constexpr std::pair<std::string_view, std::string_view> lists[] = {{"stack", "stack."},
                                                                     {"fixedStack", "fixed-stack."},
                                                                     {"constants", "const."},
                                                                     {"jumpTable", "jump-table."}};
  for (const auto& [list, prefix] : lists)
    if (key == list)
      return prefix;
  return {};
}

class MachineResolver {
public:
  MachineResolver(std::string_view text, uint32_t first_of_module, SymbolTable& table)
      : text_(text), table_(table) {
    for (uint32_t number = first_of_module; number < table.symbols.size(); ++number)
      if (const Symbol& symbol = table.symbols[number]; symbol.function != no_function)
        of_module_[key_of_value(table.functions[symbol.function].name, symbol.name)] = number;
      else
        of_module_[symbol.sigil + symbol.name] = number;
  }

  void read(const MachineFunction& function) {
    function_ = &function;
    table_.functions.push_back({function.name, function.whole});
    own_.clear();
    entry_prefix_ = {};
    list_indent_ = SIZE_MAX;
    fixed_objects_ = 0;
    for (std::string_view rest = function.whole.in(text_); !rest.empty();) {
      const std::string_view line = take_until(rest, '\n');
      if (trim_start(line).starts_with('#'))
        continue;
      if (function.body.contains(Span::of(line, text_).begin))
        read_code(line);
      else
        read_header(line);
    }
  }

private:
  using Role = Occurrence::Role;

  static std::string key_of_value(std::string_view function, std::string_view name) {
    return std::string(1, '\0').append(function).append(1, '\0').append(name);
  }

  void add(std::string_view written, uint32_t symbol, Role role) {
    table_.occurrences.push_back({Span::of(written, text_), symbol, role});
  }

  uint32_t symbol_in(llvm::StringMap<uint32_t>& scope, Symbol symbol) {
    const auto [place, is_new] = scope.try_emplace(symbol.sigil + symbol.name);
    if (is_new)
      place->second = table_.add(std::move(symbol));
    return place->second;
  }

  uint32_t local(std::string name) {
    return symbol_in(own_, {std::move(name), '%', uint32_t(table_.functions.size() - 1)});
  }

  uint32_t ir_value(std::string_view text, std::string_view name) {
    // A token's name starts after its sigil, for which the dot before `name` will do.
    const IrToken token{{name.data() - 1, name.size() + 1}, IrToken::Kind::local};
    const auto found = of_module_.find(key_of_value(function_->name, token.name()));
    return found != of_module_.end() && !function_->is_dump ? found->second
                                                            : local(std::string(text));
  }

  /// `text` is `written` without its `%`.
  void add_local(std::string_view written, std::string_view text, Role role) {
    const auto [kind, name] = read_machine_name(text);
    if (kind == MachineName::Kind::sub_register)
      return;
    const uint32_t symbol =
        kind == MachineName::Kind::ir_value ? ir_value(text, name) : local(std::string(name));
    if (text != name)
      table_.symbols[symbol].machine_name = text;
    add(written, symbol, role);
  }

  void add_name(const IrToken& token, Role role) {
    if (token.kind == IrToken::Kind::local)
      add_local(token.text, token.text.substr(1), role);
    else if (token.kind == IrToken::Kind::global ||
             (token.kind == IrToken::Kind::metadata && ascii::is_digit(token.text[1])))
      add(token.text,
          symbol_in(function_->is_dump ? own_ : of_module_, {token.name(), token.text[0]}),
          Role::use);
  }

  void read_code(std::string_view line) {
    std::vector<const IrToken*> defined;
    for (const MachineInstruction& instruction : line_.read(line, IrDialect::code))
      for (const MachineOperand& operand : operands_of(instruction))
        if (operand.is_definition && operand.value_place < operand.tokens.size())
          defined.push_back(&operand.tokens[operand.value_place]);
    if (const IrToken* block = line_.block())
      add_local(block->text, block->text, Role::definition);
    for (const IrToken& token : line_.tokens())
      add_name(token, std::ranges::binary_search(defined, &token) ? Role::definition : Role::use);
  }

  void read_header(std::string_view line) {
    lex_machine_line(line.substr(0, line.find(" #")), IrDialect::code, tokens_);
    if (function_->is_dump)
      define_dumped_entry();
    else
      define_yaml_entry(ascii::run_end(line, 0, ascii::is_blank));
    // A dump lists its jump tables as "%jump-table.0: %bb.2 %bb.3".
    for (const IrToken& token : tokens_)
      add_name(token,
               function_->is_dump && &token == tokens_.data() ? Role::definition : Role::use);
  }

  /// `- { id: 0, ...}` under `stack:` defines `%stack.0`.
  void define_yaml_entry(size_t indent) {
    const IrToken& first = token_at(tokens_, 0);
    if (first.kind == IrToken::Kind::word && token_at(tokens_, 1).is(':') &&
        indent <= list_indent_) {
      entry_prefix_ = prefix_of_entries(first.text);
      list_indent_ = indent;
    }
    for (size_t place = 0; place + 2 < tokens_.size() && !entry_prefix_.empty(); ++place)
      if (const IrToken& id = tokens_[place + 2];
          tokens_[place].is("id") && id.kind == IrToken::Kind::number)
        add(id.text, local(std::string(entry_prefix_).append(id.text)), Role::definition);
  }

  /// `fi#0:` defines `%stack.0`, and `cp#0:` `%const.0`. Fixed objects are listed as `fi#-2` and
  /// `fi#-1`, and used as `%fixed-stack.0` and `%fixed-stack.1`.
  void define_dumped_entry() {
    if (tokens_.size() < 3 || !tokens_[1].is('#') || (!tokens_[0].is("fi") && !tokens_[0].is("cp")))
      return;
    const std::string number(tokens_[2].text);
    add(text_of(IrTokens(tokens_).first(3)),
        local(tokens_[0].is("cp")       ? "const." + number
              : number.starts_with('-') ? "fixed-stack." + std::to_string(fixed_objects_++)
                                        : "stack." + number),
        Role::definition);
  }

  std::string_view text_;
  SymbolTable& table_;
  llvm::StringMap<uint32_t> of_module_;
  MachineLine line_;
  std::vector<IrToken> tokens_;

  // These are the current function's.
  const MachineFunction* function_ = nullptr;
  llvm::StringMap<uint32_t> own_;
  std::string_view entry_prefix_;
  size_t list_indent_ = SIZE_MAX;
  size_t fixed_objects_ = 0;
};

} // namespace

void add_machine_symbols(std::string_view text, std::span<const MachineFunction> functions,
                         uint32_t first_of_module, SymbolTable& table) {
  MachineResolver resolver(text, first_of_module, table);
  for (const MachineFunction& function : functions)
    resolver.read(function);
}

} // namespace irscan
