// Finds the line of each instruction that LLVM has read from a plain module, without lexing it.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace irscan {

class InstructionLines {
public:
  explicit InstructionLines(std::string_view text) : text_(text) {}

  /// Call it for each function that has a body, in order, with the opcodes of its instructions.
  /// Gives none unless each of them starts a line, as it does in what compilers print.
  const std::vector<uint32_t>& in_next_function(std::span<const std::string_view> opcodes);

  /// Call it last. If it is false, some lines that were given may be those of another function.
  bool has_paired_all_functions();

private:
  bool find_definition();

  std::string_view text_;
  size_t offset_ = 0; ///< of a line that lies in no function
  uint32_t line_ = 1;
  bool is_lost_ = false;
  std::vector<uint32_t> lines_;
};

} // namespace irscan
