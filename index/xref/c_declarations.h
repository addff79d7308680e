// Recognises declarations in C and C++ by their shape, knowing no types.
#pragma once

#include "index/lex/c_source.h"

#include <optional>
#include <vector>

namespace irscan {

/// Where a declaration might start, which decides what can follow its name.
enum class DeclarationSite {
  statement,
  parameter,
  condition, ///< of `if`, `while` or `switch`, where `a * b` is a product
};

/// The places of the names that are declared, if a declaration starts at `place`.
std::vector<size_t> read_declaration(const CSource& source, size_t place, DeclarationSite site);

/// The place of the comma, semicolon or closing bracket that ends the expression at `place`.
size_t expression_end(const CSource& source, size_t place);

/// The place of the last token of the statement that starts at `place`; nothing if that is a
/// chain of hundreds of `if` or `for` without braces around them.
std::optional<size_t> statement_end(const CSource& source, size_t place);

/// Whether a word starts a statement or an expression, and so no declaration.
bool is_statement_keyword(const CToken& token);

} // namespace irscan
