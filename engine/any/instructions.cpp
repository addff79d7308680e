#include "engine/any/instructions.h"

#include "index/lex/ir_reader.h"
#include "index/match/vocabulary.h"
#include "support/error.h"

#include <llvm/ADT/SmallVector.h>

#include <atomic>

namespace irscan::any {
namespace {

using Form = OpcodeInfo::Form;

/// By their numbers in the C interface, which never change.
constexpr std::string_view opcode_names[] = {"",
                                             "ret",
                                             "br",
                                             "switch",
                                             "indirectbr",
                                             "invoke",
                                             "",
                                             "unreachable",
                                             "add",
                                             "fadd",
                                             "sub",
                                             "fsub",
                                             "mul",
                                             "fmul",
                                             "udiv",
                                             "sdiv",
                                             "fdiv",
                                             "urem",
                                             "srem",
                                             "frem",
                                             "shl",
                                             "lshr",
                                             "ashr",
                                             "and",
                                             "or",
                                             "xor",
                                             "alloca",
                                             "load",
                                             "store",
                                             "getelementptr",
                                             "trunc",
                                             "zext",
                                             "sext",
                                             "fptoui",
                                             "fptosi",
                                             "uitofp",
                                             "sitofp",
                                             "fptrunc",
                                             "fpext",
                                             "ptrtoint",
                                             "inttoptr",
                                             "bitcast",
                                             "icmp",
                                             "fcmp",
                                             "phi",
                                             "call",
                                             "select",
                                             "",
                                             "",
                                             "va_arg",
                                             "extractelement",
                                             "insertelement",
                                             "shufflevector",
                                             "extractvalue",
                                             "insertvalue",
                                             "fence",
                                             "cmpxchg",
                                             "atomicrmw",
                                             "resume",
                                             "landingpad",
                                             "addrspacecast",
                                             "cleanupret",
                                             "catchret",
                                             "catchpad",
                                             "cleanuppad",
                                             "catchswitch",
                                             "fneg",
                                             "callbr",
                                             "freeze",
                                             "ptrtoaddr"};
static_assert(opcode_names[LLVMCall] == "call" && opcode_names[LLVMFreeze] == "freeze");

Form form_of(std::string_view name) {
  constexpr std::pair<std::string_view, Form> forms[] = {{"icmp", Form::icmp},
                                                         {"fcmp", Form::fcmp},
                                                         {"atomicrmw", Form::atomicrmw},
                                                         {"br", Form::br},
                                                         {"switch", Form::switch_},
                                                         {"shufflevector", Form::shuffle},
                                                         {"extractvalue", Form::indexed},
                                                         {"insertvalue", Form::indexed},
                                                         {"getelementptr", Form::address}};
  for (const auto& [opcode, form] : forms)
    if (name == opcode)
      return form;
  return is_call(name) ? Form::call : Form::plain;
}

OpcodeInfo describe(std::string_view name) {
  OpcodeInfo info{name, form_of(name), traits_of(name).possible_flags, opcode_shape(name),
                  variants_of(name)};
  if (is_comparison(name))
    for (size_t number = 0; number < info.variants.size(); ++number)
      info.predicate_shapes.at(number) = comparison_shape(name, info.variants[number]);
  return info;
}

/// A newer LLVM may have more numbers: 23 has one for each kind of `br`. Then the instruction is
/// printed to learn its name.
[[gnu::noinline]] const OpcodeInfo& learn_opcode(LLVMValueRef instruction, size_t number) {
  static const std::vector<OpcodeInfo> known = [] {
    std::vector<OpcodeInfo> all;
    for (const Opcode& opcode : opcodes())
      all.push_back(describe(opcode.name));
    all.push_back(describe("unknown"));
    return all;
  }();
  const Opcode* opcode =
      number < std::size(opcode_names) ? find_opcode(opcode_names[number]) : nullptr;
  if (opcode == nullptr) {
    const std::string text = take_text(api.PrintValueToString(instruction));
    IrReader reader(text);
    if (const IrStatement* statement = reader.next())
      opcode = statement->opcode;
  }
  return opcode != nullptr ? known[opcode - opcodes().data()] : known.back();
}

constexpr uint32_t when(bool condition, uint32_t mask) { return condition ? mask : 0; }

uint32_t fast_math_flags_of(LLVMValueRef instruction) {
  if (api.CanValueUseFastMathFlags(instruction) == 0)
    return 0;
  // The C interface has them in the same order.
  constexpr uint32_t first = flag::reassoc;
  static_assert(LLVMFastMathAll * first == flag::fast && LLVMFastMathNoInfs * first == flag::ninf);
  return (api.GetFastMathFlags(instruction) & LLVMFastMathAll) * first;
}

/// The constant in every lane of a vector, or null.
LLVMValueRef splat_of(LLVMValueRef constant, LLVMValueKind kind) {
  LLVMTypeRef type = api.TypeOf(constant);
  const LLVMTypeKind type_kind = api.GetTypeKind(type);
  if (type_kind != LLVMVectorTypeKind && type_kind != LLVMScalableVectorTypeKind)
    return nullptr;
  if (kind == LLVMConstantAggregateZeroValueKind)
    return api.ConstNull(api.GetElementType(type));
  if (kind == LLVMConstantExprValueKind) {
    // A scalable splat is `shufflevector (insertelement (poison, X, 0), poison, zeroinitializer)`.
    if (api.GetConstOpcode(constant) != LLVMShuffleVector)
      return nullptr;
    LLVMValueRef inserted = api.GetOperand(constant, 0);
    const bool is_splat = kind_of(inserted) == LLVMConstantExprValueKind &&
                          api.GetConstOpcode(inserted) == LLVMInsertElement &&
                          api.IsNull(api.GetOperand(inserted, 2)) != 0;
    return is_splat ? api.GetOperand(inserted, 1) : nullptr;
  }
  LLVMValueRef first = api.GetAggregateElement(constant, 0);
  for (unsigned lane = 1, lanes = api.GetVectorSize(type); lane < lanes; ++lane)
    if (api.GetAggregateElement(constant, lane) != first)
      return nullptr;
  return first;
}

/// From LLVM 19 on an integer or floating-point constant may itself have a vector's type.
LLVMTypeRef scalar_type_of(LLVMValueRef constant) {
  LLVMTypeRef type = api.TypeOf(constant);
  const LLVMTypeKind kind = api.GetTypeKind(type);
  return kind == LLVMVectorTypeKind || kind == LLVMScalableVectorTypeKind ? api.GetElementType(type)
                                                                          : type;
}

/// The last word of a constant as LLVM prints it: "5" for "i128 5" and for "<2 x i128> splat (i128
/// 5)".
std::string last_word_of(LLVMValueRef constant) {
  const std::string text = take_text(api.PrintValueToString(constant));
  return llvm::StringRef(text).rtrim(')').rsplit(' ').second.str();
}

const llvm::fltSemantics& semantics_of(LLVMTypeKind kind) {
  switch (kind) {
  case LLVMHalfTypeKind:
    return llvm::APFloat::IEEEhalf();
  case LLVMBFloatTypeKind:
    return llvm::APFloat::BFloat();
  case LLVMFloatTypeKind:
    return llvm::APFloat::IEEEsingle();
  case LLVMX86_FP80TypeKind:
    return llvm::APFloat::x87DoubleExtended();
  case LLVMFP128TypeKind:
    return llvm::APFloat::IEEEquad();
  case LLVMPPC_FP128TypeKind:
    return llvm::APFloat::PPCDoubleDouble();
  default:
    return llvm::APFloat::IEEEdouble();
  }
}

} // namespace

const OpcodeInfo& opcode_of(LLVMValueRef instruction) {
  static constinit std::array<std::atomic<const OpcodeInfo*>, 256> by_number{};
  const size_t number = api.GetInstructionOpcode(instruction) % by_number.size();
  if (const OpcodeInfo* known = by_number[number].load(std::memory_order_acquire))
    return *known;
  return *(by_number[number] = &learn_opcode(instruction, number));
}

uint32_t flags_of(LLVMValueRef instruction, const OpcodeInfo& opcode) {
  const auto may_have = [&](uint32_t mask) { return (opcode.possible_flags & mask) != 0; };
  if (opcode.possible_flags == 0)
    return 0;
  if (may_have(flag::fast))
    return fast_math_flags_of(instruction);
  if (may_have(flag::nsw))
    return when(api.GetNUW(instruction), flag::nuw) | when(api.GetNSW(instruction), flag::nsw);
  if (opcode.form == Form::address) {
    const LLVMGEPNoWrapFlags wrap = api.GEPGetNoWrapFlags(instruction);
    return when(wrap & LLVMGEPFlagInBounds, flag::inbounds) |
           when(wrap & LLVMGEPFlagNUSW, flag::nusw) | when(wrap & LLVMGEPFlagNUW, flag::nuw);
  }
  if (may_have(flag::is_volatile))
    return when(api.GetVolatile(instruction), flag::is_volatile) |
           when(may_have(flag::atomic) &&
                    api.GetOrdering(instruction) != LLVMAtomicOrderingNotAtomic,
                flag::atomic) |
           when(may_have(flag::weak) && api.GetWeak(instruction), flag::weak);
  return when(may_have(flag::exact) && api.GetExact(instruction), flag::exact) |
         when(may_have(flag::disjoint) && api.GetIsDisjoint(instruction), flag::disjoint) |
         when(may_have(flag::nneg) && api.GetNNeg(instruction), flag::nneg) |
         when(may_have(flag::samesign) && api.GetICmpSameSign && api.GetICmpSameSign(instruction),
              flag::samesign);
}

size_t variant_of(LLVMValueRef instruction, const OpcodeInfo& opcode) {
  switch (opcode.form) {
  case Form::icmp:
    return api.GetICmpPredicate(instruction) - LLVMIntEQ;
  case Form::fcmp:
    return api.GetFCmpPredicate(instruction);
  case Form::atomicrmw:
    return api.GetAtomicRMWBinOp(instruction);
  default:
    return 0;
  }
}

std::string intrinsic_name(unsigned id) {
  // LLVMIntrinsicGetName asserts that the intrinsic takes no suffix.
  size_t size = 0;
  return take_text(api.IntrinsicCopyOverloadedName(id, nullptr, 0, &size));
}

Classified classify(LLVMValueRef value, LLVMValueKind kind) {
  switch (kind) {
  case LLVMInstructionValueKind:
    return {ValueKind::instruction};
  case LLVMArgumentValueKind:
    return {ValueKind::argument};
  case LLVMConstantIntValueKind:
    return {ValueKind::integer, value};
  case LLVMConstantFPValueKind:
    return {ValueKind::floating, value};
  case LLVMConstantPointerNullValueKind:
    return {ValueKind::null};
  case LLVMPoisonValueValueKind:
    return {ValueKind::poison};
  case LLVMUndefValueValueKind:
    return {ValueKind::undef};
  default:
    break;
  }
  if (is_global(kind))
    return {ValueKind::global};
  if (api.IsConstant(value) == 0)
    return {ValueKind::other};
  if (LLVMValueRef lane = splat_of(value, kind)) {
    const Classified scalar = classify(lane, kind_of(lane));
    if (scalar.scalar != nullptr || scalar.kind == ValueKind::null)
      return scalar;
  }
  return {ValueKind::other_constant};
}

LLVMValueRef splat_beside_poison(LLVMValueRef value) {
  if (kind_of(value) != LLVMConstantVectorValueKind)
    return nullptr;
  LLVMValueRef splat = nullptr;
  for (int number = 0, lanes = api.GetNumOperands(value); number < lanes; ++number) {
    LLVMValueRef lane = api.GetOperand(value, number);
    if (lane == splat || kind_of(lane) == LLVMPoisonValueValueKind)
      continue;
    if (std::exchange(splat, lane) != nullptr)
      return nullptr;
  }
  return splat;
}

LLVMTypeRef source_type_of(LLVMValueRef address) {
  return api.GetGEPSourceElementType != nullptr
             ? api.GetGEPSourceElementType(address)
             : api.GetElementType(scalar_type_of(api.GetOperand(address, 0)));
}

std::optional<llvm::APInt> integer_of(LLVMValueRef constant) {
  LLVMTypeRef type = scalar_type_of(constant);
  const unsigned width = api.GetIntTypeWidth(type);
  if (width <= 64)
    return llvm::APInt(width, api.ConstIntGetZExtValue(constant));
  // The C interface gives no more than 64 bits, so the number is printed. That takes quadratic
  // time, so of a very wide one only the low bits are, and they must give the whole again.
  constexpr unsigned widest_printed = 4096;
  if (width <= widest_printed || type != api.TypeOf(constant))
    return integer_value(last_word_of(constant)).sextOrTrunc(width);
  LLVMValueRef low =
      api.ConstTrunc(constant, api.IntTypeInContext(api.GetTypeContext(type), widest_printed));
  llvm::APInt value = integer_value(last_word_of(low)).sextOrTrunc(width);
  if (api.ConstIntOfArbitraryPrecision(type, value.getNumWords(), value.getRawData()) != constant)
    return std::nullopt;
  return value;
}

llvm::APFloat floating_of(LLVMValueRef constant) {
  const llvm::fltSemantics& semantics = semantics_of(api.GetTypeKind(scalar_type_of(constant)));
  LLVMBool is_rounded = 0;
  llvm::APFloat value(api.ConstRealGetDouble(constant, &is_rounded));
  bool ignored = false;
  value.convert(semantics, llvm::APFloat::rmNearestTiesToEven, &ignored);
  // LLVM drops the second half of a ppc_fp128 without saying so.
  if (value.isNaN() || (is_rounded == 0 && &semantics != &llvm::APFloat::PPCDoubleDouble()))
    return value;
  // Only the printed text has all the bits. `0xK` has the high ones first, and `0xL` and `0xM` the
  // low 64; LLVM 23 writes `f0x` and then the bits in their order, or a decimal number.
  const std::string word = last_word_of(constant);
  llvm::StringRef digits = word;
  const unsigned width = llvm::APFloat::getSizeInBits(semantics);
  if (digits.consume_front("0xK") || digits.consume_front("f0x"))
    return {semantics, llvm::APInt(width, digits, 16)};
  if (digits.consume_front("0xL") || digits.consume_front("0xM"))
    return {semantics, llvm::APInt(width, digits, 16).rotl(64)};
  return {semantics, digits};
}

LLVMValueRef mask_of(LLVMValueRef shuffle) {
  LLVMTypeRef result = api.TypeOf(shuffle);
  LLVMTypeRef i32 = api.IntTypeInContext(api.GetTypeContext(result), 32);
  const unsigned lanes = api.GetNumMaskElements(shuffle);
  if (api.GetTypeKind(result) == LLVMScalableVectorTypeKind) { // all its lanes are alike
    LLVMTypeRef type = api.ScalableVectorType(i32, lanes);
    return api.GetMaskValue(shuffle, 0) < 0 ? api.GetPoison(type) : api.ConstNull(type);
  }
  llvm::SmallVector<LLVMValueRef, 16> mask;
  for (unsigned lane = 0; lane < lanes; ++lane) {
    const int source = api.GetMaskValue(shuffle, lane);
    mask.push_back(source < 0 ? api.GetPoison(i32) : api.ConstInt(i32, source, false));
  }
  return api.ConstVector(mask.data(), mask.size());
}

uint32_t digest_of(LLVMTypeRef type) {
  const LLVMTypeKind kind = api.GetTypeKind(type);
  uint32_t detail = 0;
  if (kind == LLVMIntegerTypeKind)
    detail = api.GetIntTypeWidth(type);
  else if (kind == LLVMPointerTypeKind)
    detail = api.GetPointerAddressSpace(type);
  else if (kind == LLVMVectorTypeKind || kind == LLVMScalableVectorTypeKind)
    detail = digest_of(api.GetElementType(type)) * 1021 + api.GetVectorSize(type);
  return detail * 32 + kind;
}

std::string spell(LLVMTypeRef type) {
  std::string text = take_text(api.PrintTypeToString(type));
  if (text.starts_with('%') &&
      api.GetTypeKind(type) == LLVMStructTypeKind) // "%pair = type { i8, i8 }"
    text.resize(IrLexer(text).next().text.size());
  return text;
}

} // namespace irscan::any
