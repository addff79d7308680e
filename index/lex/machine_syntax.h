// The instructions on a line of machine IR, with their operands and types. No target's tables are
// needed: an opcode is the word that stands where one must.
#pragma once

#include "index/lex/ir_syntax.h"

#include <span>
#include <string_view>
#include <vector>

namespace irscan {

/// `%1:gr32 = nsw ADD32ri %0, 7 :: (load (s32))`
struct MachineInstruction {
  IrTokens tokens;
  size_t opcode_place = 0;

  std::string_view opcode() const { return tokens[opcode_place].text; }
};

/// Reads one line at a time. What it gives is valid until it reads the next.
class MachineLine {
public:
  /// Mostly there is one, or none; a bundle may have more. Of a check, only those are given that
  /// look more like machine IR than like IR, assembly or prose.
  std::span<const MachineInstruction> read(std::string_view line, IrDialect dialect);

  IrTokens tokens() const { return tokens_; }
  /// The `bb.1.loop` with which the line starts a block, or null.
  const IrToken* block() const;

private:
  std::vector<IrToken> tokens_;
  std::vector<MachineInstruction> instructions_;
};

struct MachineOperand {
  IrTokens tokens;
  size_t value_place = 0; ///< after flags such as `killed`
  bool is_definition = false;

  /// For `killed %0.sub0:gr32(s32)`: "killed", "%0", "sub0", "gr32" and "(s32)".
  std::vector<std::string_view> parts() const;
};

/// As LLVM numbers them, so those before the `=` come first.
std::vector<MachineOperand> operands_of(const MachineInstruction& instruction);

/// Whether the tokens are a low-level type, such as `s32`, `p1` or `<4 x s32>`.
bool is_low_level_type(IrTokens tokens);

/// The types of its registers, immediates and memory operands, as far as they are written.
std::vector<IrTokens> types_of(const MachineInstruction& instruction);

/// The `@llvm.abs` of its operand `intrinsic(@llvm.abs)`, or null.
const IrToken* intrinsic_of(const MachineInstruction& instruction);

} // namespace irscan
