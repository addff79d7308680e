// From LLVM 22 on a triple knows its layout. Before that only a target does, and a build may have
// been made or linked without that target. The built-in LLVM's layout is then taken, less the parts
// that the loaded one cannot read.
#include "engine/any/layouts.h"

#include "engine/any/api.h"
#include "engine/any/module.h"
#include "support/text.h"

#include <fmt/format.h>
#include <llvm-c/TargetMachine.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/TargetParser/Triple.h>

#include <array>
#include <link.h>

namespace irscan::any {
namespace {

// Only the one thread that is loading a module uses these.
void (*make_triple)(void* triple, std::string&& name) = nullptr;
std::string (*compute_layout)(const void* triple, llvm::StringRef abi) = nullptr;
constinit LayoutFinder builtin_layout = nullptr;
std::vector<void*> libraries_with_targets;

std::string layout_from_triple(const std::string& name) {
  alignas(std::max_align_t) std::array<char, 512> triple{}; // ten times the size of LLVM 22's
  make_triple(triple.data(), std::string(name));
  return compute_layout(triple.data(), "");
}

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
      for (const char* part : {"TargetInfo", "Target", "TargetMC"})
        if (void (*initialize)() = nullptr;
            look_up(libraries, initialize, fmt::format("LLVMInitialize{}{}", target, part).c_str()))
          initialize();
}

/// Empty if the library lacks the target.
std::string layout_from_target(const std::string& name) {
  const Libraries libraries = libraries_with_targets;
  [[maybe_unused]] static const bool are_registered = (register_targets(libraries), true);
  decltype(&LLVMGetTargetFromTriple) find_target = nullptr;
  decltype(&LLVMCreateTargetMachine) make_machine = nullptr;
  decltype(&LLVMCreateTargetDataLayout) layout_of = nullptr;
  decltype(&LLVMCopyStringRepOfTargetData) text_of = nullptr;
  decltype(&LLVMDisposeTargetMachine) dispose = nullptr;
  const std::string triple = as_targets_take_it(name);
  LLVMTargetRef target = nullptr;
  if (!look_up(libraries, find_target, "LLVMGetTargetFromTriple") ||
      !look_up(libraries, make_machine, "LLVMCreateTargetMachine") ||
      !look_up(libraries, layout_of, "LLVMCreateTargetDataLayout") ||
      !look_up(libraries, text_of, "LLVMCopyStringRepOfTargetData") ||
      !look_up(libraries, dispose, "LLVMDisposeTargetMachine") ||
      find_target(triple.c_str(), &target, nullptr) != 0)
    return {};
  const std::unique_ptr<LLVMOpaqueTargetMachine, decltype(dispose)> machine(
      make_machine(target, triple.c_str(), "", "", LLVMCodeGenLevelNone, LLVMRelocDefault,
                   LLVMCodeModelDefault),
      dispose);
  return machine ? take_text(text_of(layout_of(machine.get()))) : "";
}

std::string readable_part_of(const std::string& layout) {
  std::string readable;
  // Before LLVM 16, a layout that cannot be read is a fatal error.
  for (std::string_view rest = layout; !rest.empty() && api.major_version >= 16;) {
    const std::string_view part = take_until(rest, '-');
    if (parse_text(fmt::format("target datalayout = \"{}\"", part))->get() != nullptr)
      append_item(readable, "-", part);
  }
  return readable;
}

std::string find_layout(const std::string& triple) {
  if (make_triple != nullptr && compute_layout != nullptr)
    return layout_from_triple(triple);
  const std::string own = layout_from_target(triple);
  return own.empty() ? readable_part_of(builtin_layout(triple)) : own;
}

} // namespace

std::string as_targets_take_it(const std::string& triple) {
  const llvm::Triple parts(triple);
  const bool is_refused =
      (parts.isOSBinFormatXCOFF() && (!parts.isPPC() || parts.isLittleEndian())) ||
      (parts.isOSBinFormatGOFF() && !parts.isSystemZ()) ||
      (parts.isOSBinFormatCOFF() && !parts.isOSWindows() && !parts.isUEFI());
  return is_refused ? parts.getArchName().str() : triple;
}

LayoutFinder find_layouts(Libraries libraries, LayoutFinder builtin) {
  look_up(libraries, make_triple, make_triple_symbol);
  look_up(libraries, compute_layout, compute_layout_symbol);
  builtin_layout = builtin;
  libraries_with_targets.assign(libraries.begin(), libraries.end());
  return [](const std::string& triple) {
    static llvm::StringMap<std::string> known;
    if (!known.contains(triple))
      known.try_emplace(triple, find_layout(triple));
    return known[triple];
  };
}

} // namespace irscan::any
