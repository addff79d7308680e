// The jobs that any LLVM can do. engine/jobs.h says what each is for.
#pragma once

#include "engine/any/api.h"
#include "engine/jobs.h"

#include <string_view>
#include <vector>

namespace irscan::any {

/// Offers all of them, and has them load modules through the C interface.
void start();

// jobs.cpp
VerifyJob::Reply verify(const VerifyJob& job, std::string_view input);
PrintJob::Reply print(const PrintJob& job, std::string_view input);
std::string demangle(const DemangleJob& job, std::string_view name);

// match.cpp
MatchJob::Reply match(const MatchJob& job, std::string_view input);
DerivePatternJob::Reply derive_pattern(const DerivePatternJob& job, std::string_view input);
SpellTypeJob::Reply spell_type(const SpellTypeJob& job, std::string_view type);

// intrinsics.cpp
std::string list_intrinsics(const ListIntrinsicsJob& job, std::string_view input);
bool declare_intrinsic(const DeclareIntrinsicJob& job, std::string_view name);
FindUpgradesJob::Reply find_upgrades(const FindUpgradesJob& job, std::string_view text);
Upgrade probe_intrinsic(const ProbeIntrinsicJob& job, std::string_view name);

// passes.cpp
RunPassesJob::Reply run_passes(const RunPassesJob& job, std::string_view input);

// timing.cpp
Timing time_verifier(const TimeVerifierJob& job, std::string_view text);

/// For `verify`, from facts.cpp: each fact once, in no order.
std::vector<uint32_t> facts_of(LLVMModuleRef module);

/// For `verify`, from match.cpp: an encoded DraftTable.
std::string table_of(LLVMModuleRef module);

} // namespace irscan::any
