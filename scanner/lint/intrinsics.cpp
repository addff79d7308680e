// LLVM upgrades and renames intrinsics while it parses, and leaves no trace. So the module is
// parsed with `@llvm.` spelt otherwise, and each such function is then given its name and shown to
// UpgradeIntrinsicFunction, which tells what would have become of it.
#include "scanner/lint/intrinsics.h"

#include "scanner/modules/load.h"
#include "support/edit_distance.h"
#include "support/text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/AutoUpgrade.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>

#include <map>

namespace irscan {
namespace {

constexpr std::string_view real_start = "@llvm.";
constexpr std::string_view disguised_start = "Llvm.";

using Places = std::map<std::string_view, size_t>;

/// Disguises every intrinsic in `copy`, and returns the offset of the first call of each.
Places disguise_intrinsics(std::string_view text, std::string& copy) {
  Places first_calls;
  size_t line_end = 0;
  bool is_declaration = false;
  for (size_t at = find_text(text, real_start); at != text.npos;
       at = find_text(text, real_start, at + 1)) {
    size_t end = at + 1;
    while (end < text.size() &&
           (llvm::isAlnum(text[end]) || text[end] == '.' || text[end] == '_' || text[end] == '-'))
      ++end;
    copy[at + 1] = disguised_start[0];
    if (at >= line_end) {
      line_end = next_line_start(text, at);
      is_declaration = trim_start(line_around(text, at)).starts_with("declare");
    }
    if (!is_declaration)
      first_calls.emplace(text.substr(at + 1, end - at - 1), at);
  }
  return first_calls;
}

/// The intrinsic whose name is nearest to the start of `name`; empty if none is near.
std::string_view nearest_intrinsic(std::string_view name) {
  std::string_view nearest;
  size_t most = std::min<size_t>(3, (name.size() - disguised_start.size()) / 4);
  for (std::string_view stem = name; stem.size() > disguised_start.size();
       stem = stem.substr(0, stem.rfind('.'))) {
    const std::string_view wanted = stem.substr(disguised_start.size());
    for (llvm::Intrinsic::ID id = 1; id < llvm::Intrinsic::num_intrinsics; ++id) {
      const std::string_view candidate = llvm::Intrinsic::getBaseName(id);
      const size_t allowed = std::min(most, (wanted.size() + 1) / 3);
      const size_t distance =
          edit_distance(wanted, candidate.substr(disguised_start.size()), allowed);
      if (distance > allowed)
        continue;
      nearest = candidate;
      if (distance <= 1)
        return nearest;
      most = distance - 1;
    }
    // Only what looks like a type may be a suffix.
    if (stem.find_first_of("0123456789", stem.rfind('.')) == stem.npos)
      break;
  }
  return nearest;
}

/// Whether some intrinsic's name starts with the same word, as with "llvm.x86.".
bool has_known_family(std::string_view name) {
  const std::string_view family = name.substr(0, name.find('.', disguised_start.size()) + 1);
  for (llvm::Intrinsic::ID id = 1; id < llvm::Intrinsic::num_intrinsics && !family.empty(); ++id)
    if (llvm::Intrinsic::getBaseName(id).starts_with(family))
      return true;
  return false;
}

/// Whether `written` is how an earlier LLVM spelt the suffixes in `right`: with the types that
/// pointers once had, or without those that came later.
bool is_older_mangling(std::string_view written, std::string_view right) {
  while (!written.empty()) {
    const std::string_view old_piece = take_until(written, '.');
    std::string_view piece = take_until(right, '.');
    const auto is_same = [&] {
      const bool is_pointer = piece.find('p') != piece.npos && llvm::isDigit(piece.back());
      return old_piece == piece || (is_pointer && old_piece.starts_with(piece) &&
                                    !llvm::isDigit(old_piece[piece.size()]));
    };
    while (!piece.empty() && !is_same())
      piece = take_until(right, '.');
    if (piece.empty())
      return false;
    if (old_piece != piece && old_piece.find("s_") != old_piece.npos)
      return true; // a struct's name has dots of its own
  }
  return true;
}

/// What is wrong with a function that has its real name again.
std::optional<Finding> examine(llvm::Function& function, const std::string& name,
                               ModuleLint& lint) {
  const llvm::Intrinsic::ID id = function.getIntrinsicID();
  llvm::Function* replacement = nullptr;
  if (!llvm::UpgradeIntrinsicFunction(&function, replacement)) {
    if (id != llvm::Intrinsic::not_intrinsic)
      return std::nullopt;
    lint.unknown.push_back(name);
    const std::string_view nearest = nearest_intrinsic(name);
    return Finding{.rule = nearest.empty() && !has_known_family(name) ? LintRule::made_up_intrinsic
                                                                      : LintRule::unknown_intrinsic,
                   .message = fmt::format(
                       "'{}' is no intrinsic, so it is called as an unknown function", name),
                   .fix = nearest.empty() ? "" : fmt::format("the nearest is '{}'", nearest)};
  }
  // With another signature the replacement's suffix is not final yet.
  const bool keeps_type =
      replacement && replacement->getFunctionType() == function.getFunctionType();
  const std::string new_name = keeps_type ? replacement->getName().str() : "";
  if (keeps_type && new_name != name)
    lint.renamed.emplace_back(name, new_name);
  const std::string fix =
      new_name.empty() || new_name == name ? "" : fmt::format("write '{}'", new_name);
  if (name.starts_with("llvm.dbg."))
    return Finding{.rule = LintRule::outdated_intrinsic,
                   .message = fmt::format("'{}' becomes a debug record on load", name)};
  if (id == llvm::Intrinsic::not_intrinsic || (replacement && replacement->getIntrinsicID() != id))
    return Finding{.rule = LintRule::upgraded_intrinsic,
                   .message = fmt::format(
                       "'{}' is retired: LLVM replaces it on load, so no pass sees it", name),
                   .fix = fix.empty() ? "write what `opt -S` prints in its place" : fix};
  if (!keeps_type)
    return Finding{.rule = LintRule::outdated_intrinsic,
                   .message =
                       fmt::format("'{}' has an old signature, which is upgraded on load", name),
                   .fix = fix};
  if (name == llvm::Intrinsic::getBaseName(id))
    return std::nullopt; // leaving the suffix to LLVM is allowed
  if (is_older_mangling(name, new_name) || is_older_mangling(new_name, name))
    return Finding{.rule = LintRule::outdated_intrinsic,
                   .message = fmt::format("'{}' has a suffix of an older form", name),
                   .fix = fix};
  return Finding{.rule = LintRule::wrong_intrinsic_suffix,
                 .message = fmt::format("the suffix of '{}' does not match its types", name),
                 .fix = fix + ", or change the types"};
}

void set_place(Finding& finding, std::string_view text, size_t offset, LineCounter& lines) {
  finding.line = lines.line_at(offset);
  finding.column = offset - line_start(text, offset) + 1;
}

bool may_drop_debug_info(std::string_view text) {
  return contains_text(text, "!DI") && !contains_text(text, "\"Debug Info Version\", i32 3}");
}

} // namespace

bool may_have_module_findings(std::string_view text) {
  return contains_text(text, real_start) || may_drop_debug_info(text);
}

ModuleLint lint_module(const Reading& reading, std::string_view text) {
  ModuleLint lint;
  std::string copy(text);
  const Places first_calls = disguise_intrinsics(text, copy);
  if (first_calls.empty() && !may_drop_debug_info(text))
    return lint;
  Reading lenient = reading;
  lenient.allow_incomplete_ir = true; // which declares intrinsics that are only called
  const LoadedModule loaded(copy, false, lenient, LoadedModule::Checks::none);
  llvm::Module* module = loaded.module();
  if (!module)
    return lint;

  std::map<size_t, Finding> found; // by offset
  for (const auto& [name, offset] : first_calls) {
    llvm::Function* function = module->getFunction(
        std::string(disguised_start) + std::string(name.substr(disguised_start.size())));
    if (!function || !function->isDeclaration())
      continue;
    function->setName(name);
    if (function->getName() != llvm::StringRef(name)) // an upgrade has just declared it
      continue;
    if (std::optional<Finding> finding = examine(*function, std::string(name), lint))
      found.emplace(offset, std::move(*finding));
  }
  if (may_drop_debug_info(text) &&
      llvm::getDebugMetadataVersionFromModule(*module) != llvm::DEBUG_METADATA_VERSION &&
      llvm::StripDebugInfo(*module)) {
    const size_t first = std::min(find_text(text, "!dbg"), find_text(text, "!llvm.dbg."));
    found.emplace(
        first == text.npos ? find_text(text, "!DI") : first,
        Finding{.rule = LintRule::debug_info_dropped,
                .message = "LLVM drops all debug info on load, as the module has no "
                           "\"Debug Info Version\" of 3",
                .fix = "add !{i32 2, !\"Debug Info Version\", i32 3} to !llvm.module.flags"});
  }
  LineCounter lines(text);
  for (auto& [offset, finding] : found)
    set_place(lint.findings.emplace_back(std::move(finding)), text, offset, lines);
  return lint;
}

} // namespace irscan
