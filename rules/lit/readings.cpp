// The parser and the verifier take little from the target. They use the layout's address spaces
// everywhere; the object format, the architecture and the width of a pointer only for a few
// constructs; and the merging of debug types only for debug info. So each reading is reduced to
// those traits, the traits of constructs that the module does not mention are dropped, and readings
// whose traits are then equal form a group.
#include "rules/lit/readings.h"

#include "support/text.h"

#include <llvm/TargetParser/Triple.h>

#include <map>

namespace irscan {
namespace {

struct Header {
  std::string_view triple;
  std::string_view layout;
};

/// LLVM takes `target` lines only before everything else.
Header read_header(std::string_view text) {
  Header header;
  while (!text.empty()) {
    std::string_view line = trim_start(take_until(text, '\n'));
    if (consume(line, "target")) {
      std::string_view& field = trim_start(line).starts_with('t') ? header.triple : header.layout;
      take_until(line, '"');
      field = take_until(line, '"');
    } else if (!line.empty() && !line.starts_with(';') && !line.starts_with("source_filename")) {
      break;
    }
  }
  return header;
}

/// The parts of a layout that give allocas, functions and globals their address spaces.
std::string address_spaces_in(std::string_view layout) {
  std::string spaces;
  while (!layout.empty())
    if (const std::string_view item = take_until(layout, '-'); item.find_first_of("APG") == 0)
      spaces += item;
  return spaces;
}

/// The same, for the layout that LLVM infers from a triple.
std::string_view address_spaces_of(std::string_view triple) {
  if (triple.starts_with("amdgcn") || triple.starts_with("r600"))
    return "A5G1";
  if (triple.starts_with("spir"))
    return "G1";
  return triple.starts_with("avr") ? "P1" : "";
}

/// All that can set one reading of a module apart from another.
struct Traits {
  std::string_view forced_layout;
  std::string address_spaces;
  std::string_view layout_family; ///< the verifier has rules of its own for some GPUs
  bool allows_incomplete_ir = false;
  bool keeps_debug_info = false;
  bool verifies_scope_dominance = false;
  bool keeps_own_layout = false;
  bool merges_debug_types = false;
  bool is_coff = false;
  bool is_x86 = false;
  unsigned pointer_bits = 0;      ///< of the target that gives the layout; 0 if none does
  std::string_view layout_target; ///< its architecture, which has its own widths for other spaces

  auto operator<=>(const Traits&) const = default;
};

/// Some ABIs have narrow pointers on a 64-bit architecture.
unsigned pointer_bits_of(const llvm::Triple& triple) {
  const bool is_narrowed = triple.isX32() || triple.getEnvironmentName().ends_with("abin32") ||
                           triple.getOS() == llvm::Triple::Lv2 ||
                           triple.getEnvironment() == llvm::Triple::GNUILP32;
  return is_narrowed ? 32 : triple.getArchPointerBitWidth();
}

Traits traits_of(const Reading& reading, const Header& header) {
  const std::string_view written = reading.triple.empty() ? header.triple : reading.triple;
  const llvm::Triple triple(llvm::Triple::normalize(written));
  llvm::Triple target = triple;
  if (const auto arch = llvm::Triple::getArchTypeForLLVMName(reading.back_end);
      arch != llvm::Triple::UnknownArch)
    target.setArch(arch);
  const bool infers_layout =
      reading.data_layout.empty() &&
      (reading.reader == Reader::llc || (reading.reader == Reader::opt && header.layout.empty()));
  const std::string_view layout = reading.data_layout.empty() ? header.layout : reading.data_layout;
  return {.forced_layout = reading.data_layout,
          .address_spaces = infers_layout ? std::string(address_spaces_of(target.str()))
                                          : address_spaces_in(layout),
          .layout_family = address_spaces_of(written),
          .allows_incomplete_ir = reading.allow_incomplete_ir,
          .keeps_debug_info = reading.keeps_debug_info,
          .verifies_scope_dominance = reading.verifies_scope_dominance,
          .keeps_own_layout = !infers_layout && !header.layout.empty(),
          .merges_debug_types = reading.reader == Reader::opt,
          .is_coff = triple.isOSBinFormatCOFF(),
          .is_x86 = triple.isX86(),
          .pointer_bits = infers_layout ? pointer_bits_of(target) : 0,
          .layout_target = infers_layout ? llvm::Triple::getArchTypeName(target.getArch()) : ""};
}

/// Clears a trait in all readings, unless the module has one of the `words` for which it matters:
/// pointer width, say, matters to a module that uses `llvm.ptrmask`. The text is searched only if
/// the readings differ in that trait.
template <class Trait>
void drop_if_irrelevant(std::vector<Traits>& all, Trait Traits::* trait, std::string_view text,
                        std::initializer_list<std::string_view> words) {
  const auto differs = [&](const Traits& traits) { return traits.*trait != all.front().*trait; };
  const auto occurs = [&](std::string_view word) { return contains_text(text, word); };
  if (std::ranges::any_of(all, differs) && std::ranges::none_of(words, occurs))
    for (Traits& traits : all)
      traits.*trait = {};
}

std::vector<Traits> relevant_traits(std::span<const Reading* const> readings,
                                    std::string_view text) {
  const Header header = read_header(text);
  std::vector<Traits> all;
  all.reserve(readings.size());
  for (const Reading* reading : readings)
    all.push_back(traits_of(*reading, header));
  drop_if_irrelevant(all, &Traits::merges_debug_types, text, {"!DICompileUnit"});
  drop_if_irrelevant(all, &Traits::is_coff, text, {"comdat"});
  drop_if_irrelevant(all, &Traits::is_x86, text, {"-evex512"});
  drop_if_irrelevant(all, &Traits::verifies_scope_dominance, text, {"noalias.scope.decl"});
  const std::initializer_list<std::string_view> needing_widths = {
      "llvm.ptrmask", "ptrtoaddr", "!absolute_symbol", "dynamic.area"};
  drop_if_irrelevant(all, &Traits::pointer_bits, text, needing_widths);
  drop_if_irrelevant(all, &Traits::layout_target, text, {"addrspace"});
  drop_if_irrelevant(all, &Traits::layout_target, text, needing_widths);
  return all;
}

std::string_view name_of(Reader reader) {
  return reader == Reader::opt ? "opt" : reader == Reader::llc ? "llc" : "llvm-as";
}

} // namespace

std::string flags_of(const Reading& reading) {
  std::string flags;
  if (!reading.triple.empty())
    flags += " -mtriple=" + reading.triple;
  if (!reading.back_end.empty())
    flags += " -march=" + reading.back_end;
  if (!reading.data_layout.empty())
    flags += " -data-layout=" + reading.data_layout;
  if (reading.allow_incomplete_ir)
    flags += " -allow-incomplete-ir";
  if (reading.keeps_debug_info)
    flags += " -disable-auto-upgrade-debug-info";
  if (reading.verifies_scope_dominance)
    flags += " -verify-noalias-scope-decl-dom";
  return flags;
}

std::vector<ReadingGroup> group_readings(std::span<const Reading* const> readings,
                                         std::string_view module_text) {
  const bool are_alike = std::ranges::all_of(
      readings, [&](const Reading* reading) { return *reading == *readings.front(); });
  const std::vector<Traits> traits =
      are_alike ? std::vector<Traits>(1) : relevant_traits(readings, module_text);
  std::vector<ReadingGroup> groups;
  std::map<Traits, size_t> group_with;
  for (size_t i = 0; i < readings.size(); ++i) {
    const size_t group = are_alike ? 0 : group_with.emplace(traits[i], groups.size()).first->second;
    groups.resize(std::max(groups.size(), group + 1));
    groups[group].members.push_back(i);
  }
  // A name says only what sets its group apart: the tool if the tools differ, and the flags.
  const bool names_reader = std::ranges::any_of(groups, [&](const ReadingGroup& group) {
    return readings[group.members.front()]->reader != readings.front()->reader;
  });
  for (ReadingGroup& group : groups) {
    const Reading& reading = *readings[group.members.front()];
    if (names_reader)
      group.variant = std::string(name_of(reading.reader)) + flags_of(reading);
    else if (groups.size() > 1 || flags_can_make_valid(reading))
      group.variant = trim_start(flags_of(reading));
  }
  return groups;
}

bool flags_can_make_valid(const Reading& reading) {
  return !address_spaces_of(reading.triple).empty() || !reading.data_layout.empty() ||
         !address_spaces_of(reading.back_end).empty() || reading.allow_incomplete_ir;
}

bool flags_can_change_verdict(const Reading& reading) {
  return reading != Reading{.reader = reading.reader};
}

} // namespace irscan
