#include "rules/verifier/family.h"

#include <llvm/ADT/StringExtras.h>

namespace irscan {
namespace {

struct FamilyWords {
  Family family;
  std::string_view words;
};

// The first row with a word in the name wins, so narrow subjects stand before broad ones.
constexpr FamilyWords rows[] = {
    {Family::tbaa, "TBAA"},
    {Family::convergence, "Convergence"},
    {Family::debug_info, "visitDI GenericDI Dbg Debug Fragment FnArgs EntryValue CompileUnit "
                         "TemplateParams TypeRef BitPiece"},
    {Family::intrinsics, "Intrinsic Statepoint FrameRecover Deoptimize NoAliasScopeDecl"},
    {Family::attributes, "Attr SwiftError"},
    {Family::dominance, "Dominat"},
    {Family::exceptions, "EHPad LandingPad Resume Catch Cleanup Funclet"},
    {Family::metadata, "Metadata MDNode"},
    {Family::calls, "Call Invoke"},
    {Family::globals, "Global Alias Comdat visitModule"},
    {Family::constants, "Constant"},
    {Family::memory, "Load Store Alloca Atomic Fence GetElementPtr"},
    {Family::control_flow, "BasicBlock PHI Terminator Branch BrInst Return Switch"},
    {Family::functions, "visitFunction"},
    {Family::instructions, "Instruction UserOp"},
    {Family::operators, "Operator Inst PtrTo"},
};

} // namespace

std::optional<Family> family_of_function(std::string_view name) {
  for (const FamilyWords& row : rows)
    for (const std::string_view word : llvm::split(row.words, ' '))
      if (name.find(word) != std::string_view::npos)
        return row.family;
  return std::nullopt;
}

} // namespace irscan
