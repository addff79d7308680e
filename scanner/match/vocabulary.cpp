#include "scanner/match/vocabulary.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/SourceMgr.h>

#include <algorithm>

namespace irscan {
namespace {

using llvm::AtomicRMWInst;
using llvm::CmpInst;
using llvm::Instruction;

namespace flag {
enum : uint32_t {
  nuw = 1 << 0,
  nsw = 1 << 1,
  exact = 1 << 2,
  disjoint = 1 << 3,
  nneg = 1 << 4,
  samesign = 1 << 5,
  inbounds = 1 << 6,
  nusw = 1 << 7,
  reassoc = 1 << 8,
  nnan = 1 << 9,
  ninf = 1 << 10,
  nsz = 1 << 11,
  arcp = 1 << 12,
  contract = 1 << 13,
  afn = 1 << 14,
  is_volatile = 1 << 15,
  atomic = 1 << 16,
  weak = 1 << 17,
  fast = reassoc | nnan | ninf | nsz | arcp | contract | afn,
};
} // namespace flag

struct FlagWord {
  std::string_view word;
  uint32_t mask;
};

/// A word that implies others comes before them.
constexpr FlagWord flag_words[] = {
    {"inbounds", flag::inbounds | flag::nusw},
    {"nusw", flag::nusw},
    {"nuw", flag::nuw},
    {"nsw", flag::nsw},
    {"exact", flag::exact},
    {"disjoint", flag::disjoint},
    {"nneg", flag::nneg},
    {"samesign", flag::samesign},
    {"fast", flag::fast},
    {"reassoc", flag::reassoc},
    {"nnan", flag::nnan},
    {"ninf", flag::ninf},
    {"nsz", flag::nsz},
    {"arcp", flag::arcp},
    {"contract", flag::contract},
    {"afn", flag::afn},
    {"atomic", flag::atomic},
    {"weak", flag::weak},
    {"volatile", flag::is_volatile},
};

uint32_t possible_flags(uint32_t opcode) {
  switch (opcode) {
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Mul:
  case Instruction::Shl:
  case Instruction::Trunc:
    return flag::nuw | flag::nsw;
  case Instruction::UDiv:
  case Instruction::SDiv:
  case Instruction::LShr:
  case Instruction::AShr:
    return flag::exact;
  case Instruction::Or:
    return flag::disjoint;
  case Instruction::ZExt:
  case Instruction::UIToFP:
    return flag::nneg;
  case Instruction::ICmp:
    return flag::samesign;
  case Instruction::GetElementPtr:
    return flag::inbounds | flag::nusw | flag::nuw;
  case Instruction::FNeg:
  case Instruction::FAdd:
  case Instruction::FSub:
  case Instruction::FMul:
  case Instruction::FDiv:
  case Instruction::FRem:
  case Instruction::FPTrunc:
  case Instruction::FPExt:
  case Instruction::FCmp:
  case Instruction::PHI:
  case Instruction::Select:
  case Instruction::Call:
    return flag::fast;
  case Instruction::Load:
  case Instruction::Store:
    return flag::is_volatile | flag::atomic;
  case Instruction::AtomicRMW:
    return flag::is_volatile;
  case Instruction::AtomicCmpXchg:
    return flag::is_volatile | flag::weak;
  default:
    return 0;
  }
}

constexpr uint32_t when(bool condition, uint32_t mask) { return condition ? mask : 0; }

/// The flags that LLVM keeps in an instruction's "optional data".
uint32_t optional_flags(const Instruction& instruction) {
  if (llvm::isa<llvm::FPMathOperator>(instruction)) {
    const llvm::FastMathFlags math = instruction.getFastMathFlags();
    return when(math.allowReassoc(), flag::reassoc) | when(math.noNaNs(), flag::nnan) |
           when(math.noInfs(), flag::ninf) | when(math.noSignedZeros(), flag::nsz) |
           when(math.allowReciprocal(), flag::arcp) | when(math.allowContract(), flag::contract) |
           when(math.approxFunc(), flag::afn);
  }
  if (const auto* address = llvm::dyn_cast<llvm::GEPOperator>(&instruction))
    return when(address->isInBounds(), flag::inbounds) |
           when(address->hasNoUnsignedSignedWrap(), flag::nusw) |
           when(address->hasNoUnsignedWrap(), flag::nuw);
  if (const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(&instruction))
    return when(comparison->hasSameSign(), flag::samesign);
  if (const auto* disjoint = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&instruction))
    return when(disjoint->isDisjoint(), flag::disjoint);
  if (llvm::isa<llvm::PossiblyExactOperator>(instruction))
    return when(instruction.isExact(), flag::exact);
  if (llvm::isa<llvm::PossiblyNonNegInst>(instruction))
    return when(instruction.hasNonNeg(), flag::nneg);
  if (llvm::isa<llvm::OverflowingBinaryOperator, llvm::TruncInst>(instruction))
    return when(instruction.hasNoUnsignedWrap(), flag::nuw) |
           when(instruction.hasNoSignedWrap(), flag::nsw);
  return 0;
}

auto all_opcodes() {
  return llvm::make_filter_range(
      llvm::seq<uint32_t>(Instruction::TermOpsBegin, Instruction::OtherOpsEnd),
      [](uint32_t opcode) {
        return opcode != Instruction::UserOp1 && opcode != Instruction::UserOp2;
      });
}

constexpr std::string_view intrinsic_prefix = "llvm.";

} // namespace

std::optional<Operator> find_operator(std::string_view word) {
  for (const uint32_t opcode : all_opcodes())
    if (word == Instruction::getOpcodeName(opcode))
      return Operator{.opcode = opcode};
  Operator call =
      call_of(std::string(word.starts_with(intrinsic_prefix) ? "" : intrinsic_prefix).append(word));
  call.kind = Operator::Kind::intrinsic;
  return call.intrinsic != 0 ? std::optional(call) : std::nullopt;
}

std::vector<std::string_view> operator_names() {
  std::vector<std::string_view> names;
  for (const uint32_t opcode : all_opcodes())
    names.emplace_back(Instruction::getOpcodeName(opcode));
  for (llvm::Intrinsic::ID id = 1; id < llvm::Intrinsic::num_intrinsics; ++id) {
    const std::string_view name = llvm::Intrinsic::getBaseName(id);
    names.insert(names.end(), {name, name.substr(intrinsic_prefix.size())});
  }
  return names;
}

Operator call_of(std::string name) {
  const uint32_t intrinsic =
      name.starts_with(intrinsic_prefix) ? llvm::Intrinsic::lookupIntrinsicID(name) : 0;
  return {Operator::Kind::function, Instruction::Call, intrinsic, std::move(name)};
}

std::optional<size_t> operand_count(const Operator& op) {
  if (Instruction::isCast(op.opcode) || Instruction::isUnaryOp(op.opcode))
    return 1;
  if (Instruction::isBinaryOp(op.opcode))
    return 2;
  switch (op.opcode) {
  case Instruction::Fence:
  case Instruction::Unreachable:
    return 0;
  case Instruction::Alloca:
  case Instruction::Freeze:
  case Instruction::Load:
  case Instruction::Resume:
  case Instruction::VAArg:
    return 1;
  case Instruction::AtomicRMW:
  case Instruction::ExtractElement:
  case Instruction::FCmp:
  case Instruction::ICmp:
  case Instruction::Store:
    return 2;
  case Instruction::AtomicCmpXchg:
  case Instruction::InsertElement:
  case Instruction::Select:
  case Instruction::ShuffleVector:
    return 3;
  default:
    return std::nullopt;
  }
}

bool takes_floats(const Operator& op) {
  return llvm::is_contained<uint32_t>({Instruction::FNeg, Instruction::FAdd, Instruction::FSub,
                                       Instruction::FMul, Instruction::FDiv, Instruction::FRem,
                                       Instruction::FCmp},
                                      op.opcode);
}

std::optional<Modifier> find_modifier(uint32_t opcode, std::string_view word) {
  for (const auto& [flag_word, mask] : flag_words)
    if (word == flag_word && (possible_flags(opcode) & mask) != 0)
      return Modifier{Modifier::Kind::flags, mask};
  if (opcode == Instruction::ICmp || opcode == Instruction::FCmp)
    for (const CmpInst::Predicate predicate :
         opcode == Instruction::ICmp ? CmpInst::ICmpPredicates() : CmpInst::FCmpPredicates())
      if (CmpInst::getPredicateName(predicate) == llvm::StringRef(word))
        return Modifier{Modifier::Kind::predicate, predicate};
  if (opcode == Instruction::AtomicRMW)
    for (uint32_t code = AtomicRMWInst::FIRST_BINOP; code <= AtomicRMWInst::LAST_BINOP; ++code)
      if (AtomicRMWInst::getOperationName(AtomicRMWInst::BinOp(code)) == llvm::StringRef(word))
        return Modifier{Modifier::Kind::atomic_operation, code};
  return std::nullopt;
}

uint32_t flags_of(const Instruction& instruction) {
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
    return when(load->isVolatile(), flag::is_volatile) |
           when(load->getOrdering() != llvm::AtomicOrdering::NotAtomic, flag::atomic);
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
    return when(store->isVolatile(), flag::is_volatile) |
           when(store->getOrdering() != llvm::AtomicOrdering::NotAtomic, flag::atomic);
  if (const auto* update = llvm::dyn_cast<AtomicRMWInst>(&instruction))
    return when(update->isVolatile(), flag::is_volatile);
  if (const auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction))
    return when(exchange->isVolatile(), flag::is_volatile) | when(exchange->isWeak(), flag::weak);
  return instruction.getRawSubclassOptionalData() == 0 ? 0 : optional_flags(instruction);
}

std::string modifier_words(const Instruction& instruction) {
  std::string words;
  uint32_t flags = flags_of(instruction);
  for (const auto& [word, mask] : flag_words) {
    if ((flags & mask) == mask) {
      words.append(" ").append(word);
      flags &= ~mask;
    }
  }
  if (const auto* comparison = llvm::dyn_cast<CmpInst>(&instruction))
    words.append(" ").append(CmpInst::getPredicateName(comparison->getPredicate()));
  if (const auto* update = llvm::dyn_cast<AtomicRMWInst>(&instruction))
    words.append(" ").append(AtomicRMWInst::getOperationName(update->getOperation()));
  return words;
}

TypePattern parse_type(std::string_view text) {
  // LLVM's own routine refuses `void`, the type of a store or of some calls.
  if (text == "void")
    return {"void", llvm::Type::VoidTyID};
  llvm::LLVMContext context;
  const llvm::Module module("", context);
  llvm::SMDiagnostic fault;
  const llvm::Type* type = llvm::parseType(std::string(text), fault, module);
  if (type == nullptr)
    throw Error(fault.getMessage().str());
  TypePattern pattern{text_of(*type), digest_of(*type)};
  if (pattern.text.find("%\"type 0x") != std::string::npos)
    throw Error("a numbered type means nothing outside its own module");
  return pattern;
}

uint32_t digest_of(const llvm::Type& type) {
  uint32_t detail = 0;
  if (const auto* integer = llvm::dyn_cast<llvm::IntegerType>(&type))
    detail = integer->getBitWidth();
  else if (const auto* pointer = llvm::dyn_cast<llvm::PointerType>(&type))
    detail = pointer->getAddressSpace();
  else if (const auto* vector = llvm::dyn_cast<llvm::VectorType>(&type))
    detail =
        digest_of(*vector->getElementType()) * 1021 + vector->getElementCount().getKnownMinValue();
  return detail * 32 + type.getTypeID();
}

std::string text_of(const llvm::Type& type) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  type.print(stream, /*IsForDebug=*/false, /*NoDetails=*/true);
  return text;
}

llvm::APInt integer_value(std::string_view literal) {
  llvm::StringRef digits = literal;
  const bool negative = digits.consume_front("-");
  const unsigned radix = digits.consume_front("0x") ? 16 : 10;
  llvm::APInt value(digits.size() * 4 + 1, digits, radix);
  if (negative)
    value.negate();
  return value.trunc(value.getSignificantBits());
}

bool fits(const llvm::APInt& value, unsigned width) {
  return (value.isNegative() ? value.getSignificantBits() : value.getActiveBits()) <= width;
}

} // namespace irscan
