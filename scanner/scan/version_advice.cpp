#include "scanner/scan/version_advice.h"

#include "scanner/scan/checkout.h"
#include "support/terminal.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace irscan {
namespace {

bool fits_a_chosen_llvm(const VersionClue& clue) {
  return std::ranges::any_of(chosen_llvms(),
                             [&](const Llvm* llvm) { return clue.fits(llvm->major_version()); });
}

bool is_valid_with_another(const ScannedFile& file, size_t module) {
  for (size_t llvm = 0; llvm <= file.others.size(); ++llvm)
    if (file.record_of(llvm).modules[module].verdict == Verdict::valid)
      return true;
  return false;
}

VersionClue clue_of(const Checkouts::Checkout& checkout) {
  const auto major = static_cast<uint16_t>(checkout.major_version);
  return {fmt::format("it is in a checkout of LLVM {}", major), major, major};
}

/// Such as "try --llvm 23".
std::string advice_on(const VersionClue& clue) {
  static const std::vector<unsigned> installed = installed_llvms();
  if (clue.fits(builtin_llvm().major_version()))
    return fmt::format("try --llvm {}", builtin_name);
  std::optional<unsigned> fitting;
  // The newest knows the most of whatever else the module has.
  for (const unsigned major : installed)
    if (clue.fits(major) && major >= oldest_llvm)
      fitting = major;
  if (fitting)
    return fmt::format("try --llvm {}", *fitting);
  if (clue.last < oldest_llvm)
    return fmt::format("try --llvm with an older LLVM, though it takes none before {}",
                       oldest_llvm);
  const std::string wanted = clue.first == clue.last ? std::to_string(clue.first)
                             : clue.first == 0       ? fmt::format("{} or older", clue.last)
                                                     : fmt::format("{} or later", clue.first);
  return fmt::format("try --llvm with the library, prefix or build folder of LLVM {}", wanted);
}

} // namespace

std::string version_hint(const VersionClue& clue) { return clue.evidence + "; " + advice_on(clue); }

void advise_on_versions(ScanResult& result) {
  Checkouts checkouts;
  std::map<std::string, uint64_t> by_advice;
  uint64_t total = 0;
  for (ScannedFile& file : result.files)
    for (size_t llvm = 0; llvm < result.llvms.size(); ++llvm)
      for (ModuleResult& module : file.record_of(llvm).modules) {
        if (module.status == Status::ok || module.status == Status::expected)
          continue;
        const auto error =
            std::ranges::find(module.diagnostics, Severity::error, &Diagnostic::severity);
        if (error == module.diagnostics.end() || module.verdict == Verdict::too_large)
          continue;
        // LLVM's own tests keep the llvm.ident of whichever compiler once made them.
        const Checkouts::Checkout checkout = checkouts.around(file.absolute);
        const VersionClue clue = checkout.major_version != 0 ? clue_of(checkout) : error->clue;
        if (!clue || fits_a_chosen_llvm(clue) ||
            is_valid_with_another(file, &module - file.record_of(llvm).modules.data()))
          continue;
        append_item(error->hint, "; ", version_hint(clue));
        by_advice[advice_on(clue)] += llvm == 0;
        total += llvm == 0;
      }
  if (total == 0)
    return;
  const auto commonest = std::ranges::max_element(by_advice, {}, [](auto& a) { return a.second; });
  result.version_advice = fmt::format(
      "{} to be made for another LLVM than {}; {}{}",
      counted(total, "failing module") + (total == 1 ? " seems" : " seem"), llvm_version(),
      commonest->second == total ? ""
                                 : fmt::format("for {} of them, ", with_commas(commonest->second)),
      commonest->first);
}

std::vector<std::string> checkout_warnings(const std::vector<Root>& roots) {
  std::vector<std::string> warnings;
  Checkouts checkouts;
  std::set<std::string_view> told;
  for (const Root& root : roots)
    if (const Checkouts::Checkout checkout = checkouts.around(root.path);
        checkout.major_version != 0 && !fits_a_chosen_llvm(clue_of(checkout)) &&
        told.insert(checkout.folder).second)
      warnings.push_back(fmt::format(
          "{} is in a checkout of LLVM {}, but is judged by LLVM {}, so failures may only be "
          "differences between the two; {}",
          root.shown.empty() ? "this folder" : root.shown, checkout.major_version, llvm_version(),
          advice_on(clue_of(checkout))));
  return warnings;
}

} // namespace irscan
