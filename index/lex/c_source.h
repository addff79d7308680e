// The outline of a C, C++ or OpenCL file: its tokens, its brackets and its function bodies.
#pragma once

#include "index/lex/c_lexer.h"

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// A function that has a body. The numbers are places: indexes into the source's tokens.
struct CFunction {
  std::string name;           ///< `visitCall`, `~Verifier`, `operator()`
  std::string qualified_name; ///< as written: `Verifier::visitCall`
  size_t name_place = 0;
  size_t parameters = 0; ///< the `(`
  size_t body = 0;       ///< the `{`
  size_t end = 0;        ///< the `}`, or the number of tokens if there is none
};

class CSource {
public:
  explicit CSource(std::string_view text);

  /// All but the comments, the lines of the preprocessor, and braces that an `#else` repeats.
  const std::vector<CToken>& tokens() const { return tokens_; }
  /// The tokens on the lines of the preprocessor.
  const std::vector<CToken>& directive_tokens() const { return directive_tokens_; }
  /// Past either end there are tokens of kind `end`.
  const CToken& operator[](size_t place) const {
    return place < tokens_.size() ? tokens_[place] : end_;
  }
  size_t size() const { return tokens_.size(); }

  /// The place of the bracket that pairs with the one at `place`. An opening one that is never
  /// closed gives `size()`; any other token gives its own place.
  size_t partner(size_t place) const { return place < size() ? partners_[place] : place; }

  /// In order, methods within classes included. Lambdas and local classes count as part of the
  /// function that holds them.
  std::vector<CFunction> functions() const;

private:
  void pair_brackets();

  std::vector<CToken> tokens_;
  std::vector<CToken> directive_tokens_;
  std::vector<size_t> partners_;
  CToken end_;
};

} // namespace irscan
