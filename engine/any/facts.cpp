// Records a module's facts, which index/match/facts.h describes. This runs on every instruction of
// a first scan, so it builds no table and asks LLVM as little as it can.
#include "engine/any/instructions.h"
#include "engine/any/jobs.h"

#include <llvm/ADT/DenseSet.h>

#include <atomic>
#include <bit>

namespace irscan::any {
namespace {

ValueShape shape_of_call(LLVMValueRef call) {
  // A static, since a job's own memory does not outlive it.
  static constinit std::array<std::atomic<ValueShape>, 1 << 16> by_intrinsic{};
  const unsigned id = api.GetIntrinsicID(api.GetCalledValue(call));
  if (id >= by_intrinsic.size())
    return call_shape(intrinsic_name(id));
  ValueShape shape = by_intrinsic[id].load(std::memory_order_relaxed);
  if (shape == value_shape::none)
    by_intrinsic[id] = shape = call_shape(id == 0 ? "" : intrinsic_name(id));
  return shape;
}

ValueShape instruction_shape(LLVMValueRef instruction, const OpcodeInfo& opcode) {
  using Form = OpcodeInfo::Form;
  if (opcode.form == Form::call)
    return shape_of_call(instruction);
  if (opcode.form == Form::icmp || opcode.form == Form::fcmp)
    return opcode.predicate_shapes[variant_of(instruction, opcode)];
  return opcode.shape;
}

ValueShape operand_shape(LLVMValueRef value) {
  const LLVMValueKind kind = kind_of(value);
  if (kind == LLVMInstructionValueKind)
    return instruction_shape(value, opcode_of(value));
  switch (const Classified found = classify(value, kind); found.kind) {
  case ValueKind::other:
    return value_shape::none;
  case ValueKind::argument:
    return value_shape::argument;
  case ValueKind::integer:
    if (const std::optional<llvm::APInt> integer = integer_of(found.scalar))
      return integer_shape(*integer);
    return value_shape::other_constant;
  case ValueKind::floating:
    return value_shape::floating;
  case ValueKind::null:
    return value_shape::null;
  case ValueKind::poison:
    return value_shape::poison;
  case ValueKind::undef:
    return value_shape::undef;
  default:
    return value_shape::other_constant;
  }
}

/// The shape of `mask_of(shuffle)`, without the cost of making that constant.
ValueShape mask_shape(LLVMValueRef shuffle) {
  const int first = api.GetMaskValue(shuffle, 0);
  for (unsigned lane = 1, lanes = api.GetNumMaskElements(shuffle); lane < lanes; ++lane)
    if (api.GetMaskValue(shuffle, lane) != first)
      return value_shape::other_constant;
  return first < 0 ? value_shape::poison : integer_shape(llvm::APInt(32, first));
}

class Recorder {
public:
  void record(LLVMValueRef instruction) {
    const OpcodeInfo& opcode = opcode_of(instruction);
    const ValueShape user = instruction_shape(instruction, opcode);
    if (add(make_fact(FactKind::has_type, user, digest_of(api.TypeOf(instruction)))))
      add(make_fact(FactKind::occurs, user, 0));
    // An `invoke` has the shape of a call, so its own opcode needs a fact.
    if (opcode.form == OpcodeInfo::Form::call && opcode.name != "call")
      add(make_fact(FactKind::occurs, opcode.shape, 0));
    // Printing would take longer than verifying, and a fact too many only makes a candidate more.
    for (uint32_t flags = api.reads_flags ? flags_of(instruction, opcode) : opcode.possible_flags;
         flags != 0; flags &= flags - 1)
      add(make_fact(FactKind::has_flag, user, std::countr_zero(flags)));
    size_t position = 0;
    for_each_operand(instruction, opcode, [&](LLVMValueRef value) {
      if (const ValueShape operand = operand_shape(value))
        add(operand_fact(user, position, operand));
      ++position;
    });
    if (opcode.form == OpcodeInfo::Form::shuffle)
      add(operand_fact(user, position, mask_shape(instruction)));
  }

  bool add(Fact fact) {
    if (!seen_.insert(fact).second)
      return false;
    facts.push_back(fact);
    return true;
  }

  std::vector<Fact> facts;

private:
  llvm::SmallDenseSet<Fact, 256> seen_;
};

} // namespace

std::vector<Fact> facts_of(LLVMModuleRef module) {
  Recorder recorder;
  for (LLVMValueRef function : functions_of(module))
    for_each_instruction(function, [&](LLVMValueRef instruction) { recorder.record(instruction); });
  for_each_global(module, [&](LLVMValueRef global) {
    if (api.GetFirstUse(global) != nullptr && !name_of(global).starts_with("llvm."))
      recorder.add(global_fact(name_of(global)));
  });
  return std::move(recorder.facts);
}

} // namespace irscan::any
