#include "scanner/bench/constructs.h"

#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace irscan {

ConstructKinds::ConstructKinds(const Limits& limits) {
  if (greet_engine(limits).can_do(JobNumber::list_constructs))
    names_ = ask_llvm(limits, ListConstructsJob{});
}

ConstructKind ConstructKinds::named(std::string_view name) const {
  return std::ranges::find(names_, name) - names_.begin();
}

bool ConstructKinds::is_intrinsic(ConstructKind kind) const {
  return names_[kind].starts_with("intrinsic/");
}

bool ConstructKinds::is_debug_record(ConstructKind kind) const {
  return names_[kind].starts_with("intrinsic/dbg.");
}

ConstructKind ConstructKinds::inlined_kind_of(ConstructKind kind) const {
  return is_intrinsic(kind) && !is_debug_record(kind) ? named("op/call") : kind;
}

Family ConstructKinds::inlined_family_of(ConstructKind kind) const {
  constexpr std::pair<Family, std::string_view> opcodes_by_family[] = {
      {Family::calls, "call invoke callbr"},
      {Family::exceptions, "landingpad resume catchswitch catchpad catchret cleanuppad cleanupret"},
      {Family::control_flow, "phi ret br switch indirectbr unreachable"},
      {Family::memory, "alloca load store getelementptr fence cmpxchg atomicrmw"},
  };
  if (is_intrinsic(kind))
    return is_debug_record(kind) ? Family::debug_info : Family::calls;
  std::string_view opcode = names_[kind];
  if (!consume(opcode, "op/"))
    return Family::functions;
  for (const auto& [family, opcodes] : opcodes_by_family)
    if (llvm::is_contained(llvm::split(opcodes, ' '), llvm::StringRef(opcode)))
      return family;
  return Family::operators;
}

} // namespace irscan
