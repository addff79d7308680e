// Tells which function and which dump each hit lies in.
#pragma once

#include "index/lex/ir_reader.h"
#include "index/lex/regions.h"
#include "index/query/hits.h"

#include <span>
#include <string>
#include <string_view>

namespace irscan {

/// Follows the functions of a module. It lexes little more than their first and last lines.
class FunctionTracker {
public:
  /// `text` may be a block of a plain module, which starts within the function `open`.
  explicit FunctionTracker(std::string_view text, std::string open = {})
      : text_(text), reader_(text), function_(std::move(open)) {}

  /// Empty outside functions. Offsets must come in order.
  const std::string& function_at(size_t offset);

private:
  size_t next_boundary(size_t offset) const;

  std::string_view text_;
  IrReader reader_;
  const IrStatement* waiting_ = nullptr; ///< it has been read, but starts after the last offset
  size_t done_ = 0;                      ///< `function_` holds here
  std::string function_;
};

/// Where the line's first hit, or else its first word, lies in the document.
size_t offset_of_hit(const HitLine& line);

/// Gives `lines[number]` its place, sharing that of the line before if it is the same.
void set_place(std::span<HitLine> lines, size_t number, std::string_view function,
               std::string_view dump);

/// `lines` are those of `document`, in order, and have no context among them yet.
void add_places(std::span<HitLine> lines, RegionMap& document);

} // namespace irscan
