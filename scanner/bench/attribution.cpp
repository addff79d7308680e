// A sample is a stack of addresses, which this program's symbol table turns into functions. The
// innermost function of the verifier decides the family. Where that is only one of its loops, the
// helper that it was calling may tell: a stack in DominatorTree is a check of dominance.
#include "scanner/bench/attribution.h"

#include "support/file_contents.h"

#include <elf.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

#include <algorithm>
#include <span>

namespace irscan {
namespace {

bool contains(std::string_view text, std::string_view word) {
  return text.find(word) != std::string_view::npos;
}

// Where a rule's own function was inlined, what it calls may still give it away.
constexpr std::pair<Family, std::string_view> helpers[] = {
    {Family::dominance, "DominatorTree DomTreeBuilder"},
    {Family::convergence, "GenericConvergenceVerifier"},
    {Family::attributes, "Attribute AttrBuilder"},
    {Family::debug_info, "DI Dbg DebugLoc"},
    {Family::memory, "GetElementPtrInst AllocaInst Instruction::isAtomic"},
    {Family::operators, "CastInst SelectInst ShuffleVectorInst ExtractElementInst "
                        "InsertElementInst ExtractValueInst"},
    {Family::control_flow, "BasicBlock::"},
    {Family::functions, "Function:: Argument:: Value::getAllMetadata"},
    {Family::setup, "ModuleSlotTracker"},
};

/// `name` is qualified, but without "llvm::".
std::optional<Family> family_of_helper(std::string_view name) {
  for (const auto& [family, starts] : helpers)
    for (const std::string_view start : llvm::split(starts, ' '))
      if (name.starts_with(start))
        return family;
  return std::nullopt;
}

template <class T>
std::span<const T> table_at(std::string_view file, uint64_t offset, size_t count) {
  return {reinterpret_cast<const T*>(file.data() + offset), count};
}

template <class Visit>
void for_each_function_symbol(std::string_view program, const Visit& visit) {
  const Elf64_Ehdr& header = table_at<Elf64_Ehdr>(program, 0, 1).front();
  const auto sections = table_at<Elf64_Shdr>(program, header.e_shoff, header.e_shnum);
  for (const Elf64_Shdr& section : sections) {
    if (section.sh_type != SHT_SYMTAB)
      continue;
    const char* names = program.data() + sections[section.sh_link].sh_offset;
    for (const Elf64_Sym& symbol :
         table_at<Elf64_Sym>(program, section.sh_offset, section.sh_size / sizeof(Elf64_Sym)))
      if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC)
        visit(symbol, names + symbol.st_name);
  }
}

/// A function's qualified name without its outermost namespace, and its parameters. Both are empty
/// if it cannot be LLVM's.
std::pair<std::string, std::string> signature_of(std::string_view mangled) {
  if (!contains(mangled, "4llvm") && !contains(mangled, "Verifier"))
    return {};
  const std::string whole = llvm::demangle(mangled);
  llvm::StringRef rest = whole;
  rest.consume_front("void "); // templates have their result's type
  if (!rest.consume_front("llvm::") && !rest.consume_front("(anonymous namespace)::"))
    return {};
  const size_t parameters = rest.find('(');
  return {rest.substr(0, parameters).str(), rest.substr(parameters).str()};
}

bool is_verifier(std::string_view name) {
  return name.starts_with("Verifier::") || name.starts_with("TBAAVerifier::") ||
         name == "verifyModule";
}

std::optional<Family> family_of_symbol(std::string_view name, std::string_view parameters) {
  if (name.ends_with("Verifier") || name == "verifyModule")
    return Family::setup;
  if (name == "Verifier::verify" && parameters.starts_with("()"))
    return Family::globals;
  if (name == "Verifier::visit" && contains(parameters, "Dbg"))
    return Family::debug_info;
  return family_of_function(name);
}

} // namespace

Attributor::Attributor() {
  const FileContents program("/proc/self/exe", FileContents::Access::sparse);
  if (!program)
    return;
  for_each_function_symbol(program.bytes(), [&](const Elf64_Sym& symbol, std::string_view mangled) {
    const auto [name, parameters] = signature_of(mangled);
    const Function function{symbol.st_value, symbol.st_value + symbol.st_size, is_verifier(name),
                            is_verifier(name) ? family_of_symbol(name, parameters)
                                              : family_of_helper(name)};
    if (function.is_verifier || function.family)
      functions_.push_back(function);
  });
  std::ranges::sort(functions_, {}, &Function::begin);
}

const Attributor::Function* Attributor::function_at(uint64_t address) const {
  const auto after = std::ranges::upper_bound(functions_, address, {}, &Function::begin);
  return after != functions_.begin() && address < after[-1].end ? &after[-1] : nullptr;
}

Attribution Attributor::attribute(const Stack& stack) const {
  std::optional<Family> helped;
  for (const uint64_t address : stack) {
    const Function* function = function_at(address);
    if (!function)
      continue;
    if (!function->is_verifier) {
      helped = function->family;
      continue;
    }
    // Dominance and convergence are rules of their own, whichever check asks for them.
    const bool is_own_rule = helped == Family::dominance || helped == Family::convergence;
    return {true, is_own_rule || !function->family ? helped : function->family};
  }
  return {helped.has_value(), helped};
}

} // namespace irscan
