#include "engine/any/targets.h"

#include "support/text.h"

#include <fmt/format.h>
#include <llvm/TargetParser/Triple.h>

#include <link.h>

namespace irscan::any {
namespace {

std::vector<void*> libraries_with_targets;

/// Such as "X86". Nothing lists them, and a fork may have its own, so the names of the library's
/// symbols are read.
std::vector<std::string> targets_in(void* library) {
  const link_map* map = nullptr;
  if (dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&map)) != 0)
    return {};
  ElfW(Addr) start = 0;
  size_t size = 0;
  for (const ElfW(Dyn)* entry = map->l_ld; entry->d_tag != DT_NULL; ++entry) {
    start = entry->d_tag == DT_STRTAB ? entry->d_un.d_ptr : start;
    size = entry->d_tag == DT_STRSZ ? entry->d_un.d_val : size;
  }
  start += start < map->l_addr ? map->l_addr : 0; // not every loader has relocated it
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers
  const std::string_view names(reinterpret_cast<const char*>(start), size);

  constexpr std::string_view prefix = "LLVMInitialize";
  std::vector<std::string> targets;
  for (size_t at = 0; (at = find_text(names, prefix, at)) != names.npos; at += prefix.size())
    if (llvm::StringRef name = names.data() + at + prefix.size(); name.consume_back("TargetInfo"))
      targets.push_back(name.str());
  return targets;
}

void register_targets(Libraries libraries) {
  for (void* library : libraries)
    for (const std::string& target : targets_in(library))
      for (const char* part : parts_of_a_target)
        if (void (*initialize)() = nullptr;
            look_up(libraries, initialize, fmt::format("LLVMInitialize{}{}", target, part).c_str()))
          initialize();
}

bool has_targets() {
  [[maybe_unused]] static const bool are_registered =
      (register_targets(libraries_with_targets), true);
  return !libraries_with_targets.empty();
}

} // namespace

void use_targets_of(Libraries libraries) {
  libraries_with_targets.assign(libraries.begin(), libraries.end());
}

Machine make_machine(const std::string& triple) {
  LLVMTargetRef target = nullptr;
  if (triple.empty() || !has_targets() ||
      api.GetTargetFromTriple(triple.c_str(), &target, nullptr) != 0)
    return {nullptr, nullptr};
  return {api.CreateTargetMachine(target, triple.c_str(), "", "", LLVMCodeGenLevelNone,
                                  LLVMRelocDefault, LLVMCodeModelDefault),
          api.DisposeTargetMachine};
}

std::vector<std::string> triples_of_all_targets() {
  std::vector<std::string> triples;
  for (LLVMTargetRef target :
       List(has_targets() ? api.GetFirstTarget() : nullptr, api.GetNextTarget))
    triples.emplace_back(llvm::Triple::getArchTypeName(
        llvm::Triple::getArchTypeForLLVMName(api.GetTargetName(target))));
  return triples;
}

} // namespace irscan::any
