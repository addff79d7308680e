// From LLVM 22 on a triple knows its layout. Before that only a target does, and a build may have
// been made or linked without that target. The built-in LLVM's layout is then taken, less the parts
// that the loaded one cannot read.
#include "engine/any/layouts.h"

#include "engine/any/api.h"
#include "engine/any/module.h"
#include "engine/any/targets.h"
#include "support/text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/TargetParser/Triple.h>

#include <array>

namespace irscan::any {
namespace {

// Only the one thread that is loading a module uses these.
void (*make_triple)(void* triple, std::string&& name) = nullptr;
std::string (*compute_layout)(const void* triple, llvm::StringRef abi) = nullptr;
constinit LayoutFinder builtin_layout = nullptr;

std::string layout_from_triple(const std::string& name) {
  alignas(std::max_align_t) std::array<char, 512> triple{}; // ten times the size of LLVM 22's
  make_triple(triple.data(), std::string(name));
  return compute_layout(triple.data(), "");
}

/// Empty if the library lacks the target.
std::string layout_from_target(const std::string& name) {
  const Machine machine = make_machine(as_targets_take_it(name));
  return machine
             ? take_text(api.CopyStringRepOfTargetData(api.CreateTargetDataLayout(machine.get())))
             : "";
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
  return [](const std::string& triple) {
    static llvm::StringMap<std::string> known;
    if (!known.contains(triple))
      known.try_emplace(triple, find_layout(triple));
    return known[triple];
  };
}

} // namespace irscan::any
