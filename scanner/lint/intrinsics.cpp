// The engine says what LLVM would do with each `llvm.*` function that a module calls. This file
// decides which of those upgrades, and which names that LLVM does not know, are worth a finding.
#include "scanner/lint/intrinsics.h"

#include "scanner/inputs/intrinsic_names.h"
#include "support/edit_distance.h"
#include "support/text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace irscan {
namespace {

/// The intrinsic that `name` is a slip for, with or without a suffix; empty if none is near.
std::string_view meant_intrinsic(std::string_view name, IntrinsicNames intrinsics) {
  std::string_view meant;
  // Tests make up short names on purpose, such as "llvm.foo", so those must be nearer than long
  // ones.
  size_t most = std::min<size_t>(3, (name.size() - intrinsic_prefix.size()) / 4);
  for (std::string_view stem = name; most != 0 && stem.size() > intrinsic_prefix.size();
       stem = stem.substr(0, stem.rfind('.'))) {
    const std::string_view nearest = intrinsics.nearest(stem);
    if (const size_t distance = edit_distance(stem, nearest, most); distance <= most) {
      meant = nearest;
      if (distance <= 1)
        break;
      most = distance - 1;
    }
    // A last part without a digit is no type, as in "llvm.memcpy.inlin", and must not be cut off.
    if (stem.find_first_of("0123456789", stem.rfind('.')) == stem.npos)
      break;
  }
  return meant;
}

/// Whether some intrinsic's name starts with the same word, as with "llvm.x86.".
bool has_known_family(std::string_view name, IntrinsicNames intrinsics) {
  const std::string_view family = name.substr(0, name.find('.', intrinsic_prefix.size()) + 1);
  return !family.empty() && intrinsics.has_name_starting_with(family);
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

std::optional<Finding> examine(const std::string& name, const Upgrade& upgrade,
                               IntrinsicNames intrinsics, ModuleLint& lint) {
  const std::string_view base_name = intrinsics.find(name).name;
  if (upgrade.kind == Upgrade::Kind::none) {
    if (!base_name.empty())
      return std::nullopt;
    lint.unknown.push_back(name);
    const std::string_view nearest = meant_intrinsic(name, intrinsics);
    return Finding{.rule = nearest.empty() && !has_known_family(name, intrinsics)
                               ? LintRule::made_up_intrinsic
                               : LintRule::unknown_intrinsic,
                   .message = fmt::format(
                       "'{}' is no intrinsic, so it is called as an unknown function", name),
                   .fix = nearest.empty() ? "" : fmt::format("the nearest is '{}'", nearest)};
  }
  // With another signature the replacement's suffix is not final yet.
  const bool keeps_type = upgrade.kind == Upgrade::Kind::renamed;
  const std::string new_name = keeps_type ? upgrade.new_name : "";
  if (keeps_type)
    lint.renamed.emplace_back(name, new_name);
  const std::string fix = new_name.empty() ? "" : fmt::format("write '{}'", new_name);
  if (name.starts_with("llvm.dbg."))
    return Finding{.rule = LintRule::outdated_intrinsic,
                   .message = fmt::format("'{}' becomes a debug record on load", name)};
  if (base_name.empty() || (upgrade.kind != Upgrade::Kind::removed &&
                            intrinsics.find(upgrade.new_name).name != base_name))
    return Finding{.rule = LintRule::upgraded_intrinsic,
                   .message = fmt::format(
                       "'{}' is retired: LLVM replaces it on load, so no pass sees it", name),
                   .fix = fix.empty() ? "write what `opt -S` prints in its place" : fix};
  if (!keeps_type)
    return Finding{.rule = LintRule::outdated_intrinsic,
                   .message =
                       fmt::format("'{}' has an old signature, which is upgraded on load", name),
                   .fix = fix};
  if (name == base_name)
    return std::nullopt; // leaving the suffix to LLVM is allowed
  if (is_older_mangling(name, new_name) || is_older_mangling(new_name, name))
    return Finding{.rule = LintRule::outdated_intrinsic,
                   .message = fmt::format("'{}' has a suffix of an older form", name),
                   .fix = fix};
  return Finding{.rule = LintRule::wrong_intrinsic_suffix,
                 .message = fmt::format("the suffix of '{}' does not match its types", name),
                 .fix = fix + ", or change the types"};
}

bool may_drop_debug_info(std::string_view text) {
  return contains_text(text, "!DI") && !contains_text(text, "\"Debug Info Version\", i32 3}");
}

} // namespace

bool may_have_module_findings(std::string_view text) {
  return contains_text(text, "@llvm.") || may_drop_debug_info(text);
}

ModuleLint lint_module(const ModuleSource& source, const Limits& limits) {
  const JobOutcome outcome =
      run_job(limits, FindUpgradesJob{source.reading, may_drop_debug_info(source.bytes())},
              source.bytes(), Transfer::without_comments);
  ModuleLint lint;
  if (outcome.end == JobOutcome::End::timeout || outcome.end == JobOutcome::End::out_of_memory)
    lint.limit_passed = outcome.text;
  const auto add = [&](Finding finding, TextPlace place, std::string function = {}) {
    finding.line = place.line;
    finding.column = place.column;
    lint.findings.push_back({std::move(finding), std::move(function)});
  };
  const auto reply = outcome.reply_or_empty<FindUpgradesJob>();
  for (const auto& [name, place, upgrade] : reply.calls)
    if (std::optional<Finding> finding = examine(name, upgrade, intrinsic_names(limits), lint))
      add(std::move(*finding), place, name);
  if (reply.dropped_debug_info)
    add({.rule = LintRule::debug_info_dropped,
         .message = "LLVM drops all debug info on load, as the module has no "
                    "\"Debug Info Version\" of 3",
         .fix = "add !{i32 2, !\"Debug Info Version\", i32 3} to !llvm.module.flags"},
        *reply.dropped_debug_info);
  std::ranges::sort(lint.findings, {},
                    [](const Finding& one) { return std::pair(one.line, one.column); });
  return lint;
}

} // namespace irscan
