// Resolves the names of a module in one pass over its statements. Values and blocks belong to their
// function, and all other names to the module. Three things are decided only at the end: whether a
// `%x` that was not seen as an operand is a type; the `%bb` of `blockaddress(@f, %bb)`, which
// belongs to another function; and which unnamed instruction or block a number such as `%3` refers
// to.
#include "index/lex/ir_tokens.h"
#include "index/xref/symbols.h"
#include "support/characters.h"

#include <llvm/ADT/StringMap.h>

#include <charconv>

namespace irscan {
namespace {

using Token = IrToken::Kind;
using Kind = IrStatement::Kind;
using Role = Occurrence::Role;

/// The N of `%N` or `N:`, which `%"N"` is not.
std::optional<uint64_t> number_of(const IrToken& name) {
  const std::string_view digits = name.written_name();
  uint64_t number = 0;
  if (digits.size() + 1 != name.text.size() ||
      std::from_chars(digits.begin(), digits.end(), number).ptr != digits.end())
    return std::nullopt;
  return number;
}

/// Equal for two spellings of one name, such as `%a` and `%"a"`.
std::string key_of(const IrToken& name) {
  const auto number = number_of(name);
  return number ? std::to_string(*number) : '"' + name.name();
}

bool ends_block(std::string_view opcode) {
  return opcode == "ret" || opcode == "br" || opcode == "switch" || opcode == "indirectbr" ||
         opcode == "invoke" || opcode == "callbr" || opcode == "resume" ||
         opcode == "unreachable" || opcode == "cleanupret" || opcode == "catchret" ||
         opcode == "catchswitch";
}

bool gives_value(const IrStatement& instruction) {
  const std::string_view opcode = instruction.opcode->name;
  if (instruction.opcode->form == Opcode::Form::call) {
    const std::vector<IrTokens> types = types_of(instruction);
    return !types.empty() && !types.front().front().is("void");
  }
  return opcode == "catchswitch" || (!ends_block(opcode) && opcode != "store" && opcode != "fence");
}

class IrResolver {
public:
  IrResolver(std::string_view text, SymbolTable& table) : text_(text), table_(table) {}

  void read(const IrStatement& statement) {
    if (statement.kind == Kind::define || statement.kind == Kind::declare)
      enter_function(statement);
    if (function_ != no_function) {
      table_.functions[function_].span.end = span_of(statement.tokens.back()).end;
      number_unnamed_values(statement);
    }
    read_names(statement);
    if (statement.kind == Kind::function_end || statement.kind == Kind::declare)
      function_ = no_function;
  }

  /// Resolves the names that could not be until the whole module was read.
  void finish() {
    for (const auto& [name, function] : maybe_types_) {
      const bool is_type = function == no_function || symbols_.contains('%' + key_of(name));
      add(name, is_type ? global(name) : local(name, function), Role::use);
    }
    for (const auto& [name, function] : foreign_blocks_)
      if (const auto found = functions_.find(key_of(function)); found != functions_.end())
        add(name, local(name, found->second), Role::use);
    for (const auto& [key, span] : unnamed_)
      if (const auto found = symbols_.find(key); found != symbols_.end())
        table_.occurrences.push_back({span, found->second, Role::implicit_definition});
  }

private:
  Span span_of(const IrToken& token) const { return Span::of(token.text, text_); }

  void add(const IrToken& name, uint32_t symbol, Role role) {
    Span span = span_of(name);
    span.end -= name.kind == Token::label ? 1 : 0;
    table_.occurrences.push_back({span, symbol, role});
  }

  uint32_t symbol_for(const std::string& key, const IrToken& name, char sigil, uint32_t function) {
    const auto [place, is_new] = symbols_.try_emplace(key);
    if (is_new)
      place->second = table_.add({name.name(), sigil, function});
    return place->second;
  }
  uint32_t global(const IrToken& name) {
    return symbol_for(name.text[0] + key_of(name), name, name.text[0], no_function);
  }
  uint32_t local(const IrToken& name, uint32_t function) {
    return symbol_for(std::to_string(function) + ' ' + key_of(name), name, '%', function);
  }

  void enter_function(const IrStatement& header) {
    const IrToken* name = header.defined();
    function_ = table_.functions.size();
    table_.functions.push_back({name ? name->name() : "", span_of(header.tokens.front())});
    if (name)
      functions_[key_of(*name)] = function_;
    next_number_ = 0;
  }

  /// Parameters, blocks and instructions that have no name take the next number.
  void number(const IrToken* name, const IrToken& place) {
    if (!name)
      unnamed_.emplace_back(std::to_string(function_) + ' ' + std::to_string(next_number_++),
                            span_of(place));
    else if (const auto written = number_of(*name))
      next_number_ = *written + 1;
  }

  void number_unnamed_values(const IrStatement& statement) {
    const IrTokens tokens = statement.tokens;
    const IrToken* name = statement.defined();
    if (statement.kind == Kind::define && name && name != &tokens.back()) {
      for_each_element(enclosed_by(tokens, name - tokens.data() + 1), [&](IrTokens parameter) {
        const bool is_named = parameter.size() > 1 && parameter.back().kind == Token::local;
        if (parameter[0].text != "...")
          number(is_named ? &parameter.back() : nullptr, parameter[0]);
      });
      starts_block_ = true;
    } else if (statement.kind == Kind::label) {
      number(name, tokens[0]);
      starts_block_ = false;
    } else if (statement.kind == Kind::instruction) {
      const IrToken& opcode = tokens[statement.opcode_place];
      if (starts_block_)
        number(nullptr, opcode);
      if (name || gives_value(statement))
        number(name, opcode);
      starts_block_ = ends_block(opcode.text);
    }
  }

  void read_names(const IrStatement& statement) {
    const IrTokens tokens = statement.tokens;
    const IrToken* defined = statement.defined();
    const bool is_header = statement.kind == Kind::define || statement.kind == Kind::declare;
    const std::vector<bool> is_value = find_local_values(statement);
    for (size_t place = 0; place < tokens.size(); ++place) {
      const IrToken& token = tokens[place];
      const Role role = &token == defined ? Role::definition : Role::use;
      switch (token.kind) {
      case Token::label:
        if (&token == defined)
          add(token, local(token, function_), role);
        break;
      case Token::local:
        if (token_at(tokens, place - 4).is("blockaddress") ||
            token_at(tokens, place - 3).is("uselistorder_bb"))
          foreign_blocks_.emplace_back(token, tokens[place - 2]);
        else if (is_value[place])
          add(token, local(token, function_), is_header ? Role::definition : role);
        else if (&token == defined)
          add(token, global(token), role);
        else
          maybe_types_.emplace_back(token, function_);
        break;
      case Token::global:
      case Token::metadata:
      case Token::attribute_group:
      case Token::comdat:
      case Token::summary:
        add(token, global(token), role);
        break;
      default:
        break;
      }
    }
  }

  std::string_view text_;
  SymbolTable& table_;
  llvm::StringMap<uint32_t> symbols_;
  llvm::StringMap<uint32_t> functions_;
  uint32_t function_ = no_function;
  uint64_t next_number_ = 0;
  bool starts_block_ = false;
  std::vector<std::pair<IrToken, uint32_t>> maybe_types_;   ///< each with its function
  std::vector<std::pair<IrToken, IrToken>> foreign_blocks_; ///< each with its function's name
  std::vector<std::pair<std::string, Span>> unnamed_;
};

} // namespace

void add_ir_symbols(std::string_view text, Span module, SymbolTable& table) {
  IrResolver resolver(text, table);
  IrReader reader(module.in(text));
  while (const IrStatement* statement = reader.next())
    resolver.read(*statement);
  resolver.finish();
}

} // namespace irscan
