#include "scanner/cost/attribution.h"

#include "support/file_contents.h"

#include <elf.h>
#include <llvm/Demangle/Demangle.h>

#include <algorithm>
#include <span>

namespace irscan {
namespace {

struct Helper {
  std::string_view word; ///< in its mangled name
  Family family;
};

// Where the rule's own function was inlined, what it calls may still give it away.
constexpr Helper helpers[] = {
    {"DominatorTree", Family::dominance},
    {"SemiNCAInfo", Family::dominance},
    {"DomTreeBuilder", Family::dominance},
    {"Convergence", Family::convergence},
    {"4llvm13AttributeList", Family::attributes},
    {"4llvm12AttributeSet", Family::attributes},
    {"4llvm12DIExpression", Family::debug_info},
    {"4llvm12DILocalScope", Family::debug_info},
    {"4llvm17DbgVariableRecord", Family::debug_info},
    {"4llvm9DbgRecord", Family::debug_info},
    {"4llvm17GetElementPtrInst", Family::memory},
    {"4llvm17ShuffleVectorInst", Family::operators},
    {"4llvm8CastInst", Family::operators},
    {"4llvm17ModuleSlotTracker", Family::setup},
};

bool contains(std::string_view text, std::string_view word) {
  return text.find(word) != std::string_view::npos;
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

/// "Verifier::visitLoadInst" and its parameters; empty if it is no function of the verifier.
std::pair<std::string, std::string> verifier_function(std::string_view mangled) {
  const bool is_entry = mangled.starts_with("_ZN4llvm12verifyModule");
  if (!is_entry && !contains(mangled, "Verifier"))
    return {};
  const std::string whole = llvm::demangle(mangled);
  for (const std::string_view start :
       {"(anonymous namespace)::Verifier::", "llvm::TBAAVerifier::", "llvm::verifyModule"})
    if (whole.starts_with(start)) {
      const size_t name = start.find("::") + 2;
      const size_t parameters = std::min(whole.find('(', name), whole.size());
      return {whole.substr(name, parameters - name), whole.substr(parameters)};
    }
  return {};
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
    Function function{symbol.st_value, symbol.st_value + symbol.st_size};
    if (const auto [name, parameters] = verifier_function(mangled); !name.empty()) {
      function.is_verifier = true;
      function.family = family_of_symbol(name, parameters);
    } else {
      const auto* helper = std::ranges::find_if(
          helpers, [&](const Helper& candidate) { return contains(mangled, candidate.word); });
      if (helper == std::end(helpers))
        return;
      function.family = helper->family;
    }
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
