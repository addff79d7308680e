// The names in a document, each resolved to what it names by the scopes of its language.
#pragma once

#include "index/lex/regions.h"
#include "index/xref/check_flow.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

constexpr uint32_t no_function = UINT32_MAX;

struct Symbol {
  std::string name;                ///< without sigil or quotes
  char sigil = 0;                  ///< 0 for FileCheck's variables and in C
  uint32_t function = no_function; ///< the one that it is local to
  bool hides_local = false;        ///< an outer local has the same name
  bool is_check_variable = false;  ///< it stands for all of that name; see `check_flow`
  std::string machine_name; ///< another that machine IR has for it, such as "bb.1.loop" or "ir.p"
};

struct Occurrence {
  enum class Role : uint8_t {
    use,
    definition,
    implicit_definition, ///< of `%0`, say, by an instruction that does not write its number
  };

  Span span;
  uint32_t symbol = 0;
  Role role = Role::use;
};

struct FunctionSpan {
  std::string name; ///< qualified as written
  Span span;
};

struct SymbolTable {
  std::vector<Symbol> symbols;
  std::vector<Occurrence> occurrences; ///< in order
  std::vector<FunctionSpan> functions;
  CheckFlow check_flow;

  uint32_t add(Symbol symbol) {
    symbols.push_back(std::move(symbol));
    return symbols.size() - 1;
  }

  /// The occurrences of the name at `offset`; none if no name is there.
  std::vector<Occurrence> references_at(size_t offset) const;

  /// The occurrences of every symbol called `name`, with or without its sigil, except inner locals
  /// that hide an outer one. If `function` is given and has locals of that name, only theirs. If it
  /// has none, the uses within it and the definitions of what they refer to. A name that nothing
  /// has is taken for a demangled one, here and below.
  std::vector<Occurrence> references_to(std::string_view name, std::string_view function) const;

  /// The numbers of the functions that `name` can mean.
  std::vector<uint32_t> functions_named(std::string_view name) const;
};

SymbolTable find_symbols(RegionMap& document);

/// Where names are defined or declared, in order. For IR it is much cheaper than `find_symbols`.
std::vector<Span> find_definitions(RegionMap& document);

// What `find_symbols` is made of. Each leaves the occurrences unsorted.
void add_ir_symbols(std::string_view text, Span module, SymbolTable& table);
/// The symbols from `first_of_module` on are those of the IR that the `functions` were made from.
void add_machine_symbols(std::string_view text, std::span<const MachineFunction> functions,
                         uint32_t first_of_module, SymbolTable& table);
void add_check_variables(RegionMap& document, SymbolTable& table);
void add_c_symbols(std::string_view text, SymbolTable& table);

} // namespace irscan
