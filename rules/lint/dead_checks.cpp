#include "rules/lint/dead_checks.h"

#include "rules/lint/comments.h"
#include "rules/lit/tools.h"
#include "support/characters.h"
#include "support/edit_distance.h"
#include "support/text.h"

#include <fmt/format.h>

#include <map>
#include <optional>
#include <set>

namespace irscan {
namespace {

constexpr std::string_view suffixes[] = {"NEXT", "SAME", "NOT", "DAG", "LABEL", "EMPTY", "COUNT"};

/// More prefixes than any real test has would make the comparisons quadratic.
constexpr size_t max_prefixes_compared = 256;

/// The suffix that `tail` is a slip for, as in NXT, Label and DAG-RE.
std::string_view intended_suffix(std::string_view tail) {
  const std::string upper = ascii::uppercased(tail);
  for (const std::string_view suffix : suffixes) {
    const bool has_more = upper.starts_with(suffix) && upper.find_first_of("-_") == suffix.size();
    const size_t allowed = suffix.size() > 4 ? 2 : 1;
    if (has_more || edit_distance(upper, suffix, allowed) <= allowed)
      return suffix == "COUNT" ? "COUNT-<n>" : suffix;
  }
  return {};
}

/// What follows a word's colon, or nothing if it has none.
std::optional<std::string_view> pattern_of(const LeadingWord& comment) {
  std::string_view rest = comment.rest;
  consume(rest, "{LITERAL}");
  if (!consume(rest, ":") || rest.starts_with(':') || rest.starts_with("//"))
    return std::nullopt;
  return trim(rest);
}

/// A program that irscan does not know may read labelled comments of its own from the test.
bool may_have_own_directives(const ShellCommand& command) {
  constexpr std::string_view text_tools[] = {"cat", "cp", "grep", "sed", "split-file"};
  const std::string_view tool = command.tool;
  return kind_of_tool(plain_tool_name(tool)) == ToolKind::unknown && !tool.starts_with('%') &&
         !tool.starts_with("llvm-") && !is_one_of(tool, text_tools) && !is_filecheck(command) &&
         std::ranges::count(command.arguments, "%s") != 0;
}

class DeadCheckFinder {
public:
  DeadCheckFinder(const TestScript& script, std::span<const std::string> prefixes,
                  std::vector<Finding>& findings)
      : script_(script), prefixes_(prefixes), findings_(findings),
        has_own_tool_(std::ranges::any_of(script.commands, may_have_own_directives)) {}

  void examine(const Comments& comments) {
    for (const LeadingWord& comment : comments.words) {
      const CheckDirective name = split_directive_name(comment.word);
      if (is_enabled(name.prefix) || is_enabled(comment.word))
        examine_punctuation(comment, name);
      else if (pattern_of(comment))
        lines_of_[name.prefix].push_back(&comment);
      note_disabled_prefixes(comment.rest);
    }
    for (const auto& [prefix, lines] : lines_of_)
      examine_prefix(prefix, lines);
  }

private:
  using Lines = std::vector<const LeadingWord*>;

  bool is_enabled(std::string_view prefix) const {
    return std::binary_search(prefixes_.begin(), prefixes_.end(), prefix);
  }

  /// A command in a comment is a RUN line that has been switched off, and its checks with it.
  void note_disabled_prefixes(std::string_view text) {
    if (!contains_text(text, "FileCheck") && !contains_text(text, "-check-prefix"))
      return;
    const std::string line = "RUN: FileCheck " + std::string(text);
    for (std::string& prefix : check_prefixes(TestScript(line)))
      disabled_prefixes_.insert(std::move(prefix));
  }

  void report_misspelt(const LeadingWord& comment, std::string_view written,
                       std::string_view meant) {
    findings_.push_back({LintRule::misspelt_directive, comment.line, comment.column,
                         fmt::format("FileCheck ignores '{}'", written),
                         fmt::format("write '{}:'", meant),
                         std::string(split_directive_name(comment.word).prefix)});
  }

  /// The word is right, so the fault is in what follows it.
  void examine_punctuation(const LeadingWord& comment, const CheckDirective& name) {
    const std::string_view after = trim_start(comment.rest);
    const std::string_view to_colon = comment.rest.substr(0, comment.rest.find(':'));
    const std::string written = std::string(comment.word) + std::string(to_colon) + ':';
    const bool has_colon = to_colon.size() < comment.rest.size();
    const bool has_suffix = name.prefix != comment.word;
    const bool is_certain = has_suffix || comment.word.starts_with("CHECK");
    if (!comment.follows_marker && !is_certain)
      return;
    std::string_view between = trim(to_colon);
    if (has_colon && (between.empty() || (between.starts_with('{') && between.ends_with('}') &&
                                          !between.starts_with("{{"))))
      return report_misspelt(comment, written,
                             std::string(comment.word) + (between.empty() ? "" : "{LITERAL}"));
    between = trim_start(between.substr(between.find_first_of("-.=") == 0));
    if (has_colon && !has_suffix && is_one_of(ascii::uppercased(between), suffixes))
      return report_misspelt(comment, written,
                             fmt::format("{}-{}", comment.word, ascii::uppercased(between)));
    // A sentence may start with a prefix, and a list may say what each prefix stands for.
    const bool is_description =
        is_prose(after) || comment.rest.starts_with('.') || (!has_suffix && after.starts_with('-'));
    if (after.empty() ? name.kind != CheckKind::empty : is_description)
      return;
    if (is_certain || (comment.is_beside_check && after.find_first_of("%@$[{,") != after.npos &&
                       after.find_first_of("(/,") != 0))
      findings_.push_back({LintRule::misspelt_directive, comment.line, comment.column,
                           fmt::format("FileCheck ignores '{}' without a colon", comment.word),
                           fmt::format("write '{}:'", comment.word)});
  }

  /// The enabled directive that a word is a slip for, if any.
  std::string intended_directive(std::string_view word, bool is_rare, bool takes_suffixes) const {
    const std::string_view own_prefix = split_directive_name(word).prefix;
    const std::string upper = ascii::uppercased(word);
    const std::string upper_prefix = ascii::uppercased(own_prefix);
    std::string nearest;
    for (const std::string& prefix :
         prefixes_.first(std::min(prefixes_.size(), max_prefixes_compared))) {
      const std::string enabled = ascii::uppercased(prefix);
      if (upper_prefix == enabled)
        return prefix + std::string(word.substr(own_prefix.size()));
      std::string_view tail = upper;
      if (consume(tail, enabled)) {
        const bool is_joined = !consume(tail, "-") && !consume(tail, "_");
        consume(tail, "-");
        const std::string_view suffix = intended_suffix(tail);
        if (!suffix.empty() && (!is_joined || suffix == tail) &&
            (!takes_suffixes || tail.starts_with(suffix)))
          return fmt::format("{}-{}", prefix, suffix);
        if (tail.empty())
          return prefix;
      }
      // Prefixes such as CHECK-LE and CHECK-BE, or X32 and X64, differ on purpose.
      const bool is_a_variety = own_prefix.find_first_of("0123456789") != own_prefix.npos ||
                                own_prefix.size() - own_prefix.rfind('-') <= 3;
      if (is_rare && !is_a_variety && enabled.size() > 3 &&
          edit_distance(upper_prefix, enabled, 1) <= 1)
        nearest = prefix + std::string(word.substr(own_prefix.size()));
    }
    return nearest;
  }

  /// As in XCHECK and CHECKx, for an enabled CHECK.
  bool is_crossed_out(std::string_view prefix) const {
    const auto is_cross = [](char c) { return c == 'X' || c == 'x' || c == '_' || c == '-'; };
    std::string_view start = prefix;
    std::string_view end = prefix;
    while (!start.empty() && is_cross(start.back()) && !is_enabled(start))
      start.remove_suffix(1);
    while (!end.empty() && is_cross(end.front()) && !is_enabled(end))
      end.remove_prefix(1);
    return (start != prefix && is_enabled(split_directive_name(start).prefix)) || is_enabled(end) ||
           prefix.starts_with("NO-CHECK") || prefix.starts_with("NOCHECK");
  }

  /// Whether a line under a prefix that nothing else vouches for looks like a check.
  bool looks_like_check(const LeadingWord& comment) const {
    const std::string_view word = comment.word;
    const std::string_view pattern = *pattern_of(comment);
    if (word.starts_with("CHECK") ||
        (split_directive_name(word).prefix != word && !pattern.empty()))
      return true;
    const bool is_set_like_one =
        comment.follows_marker && !comment.is_remark && !comment.follows_code && !pattern.empty() &&
        is_white_space(comment.rest[comment.rest.find(':') + 1]) && !pattern.ends_with('.');
    const bool is_labelled_statement = pattern.ends_with(';') && contains_text(pattern, "= ");
    return !prefixes_.empty() && !has_own_tool_ && is_set_like_one && !is_labelled_statement &&
           word.size() > 1 && ascii::is_upper(word[0]) && word == ascii::uppercased(word) &&
           !is_remark_label(word) && !is_prose(pattern) && edit_distance(word, "RUN", 1) > 1 &&
           !contains_text(pattern, "%s ");
  }

  /// As when `sed` strips it to bring lines to life.
  bool is_named_by_run_line(std::string_view prefix) {
    if (!run_labels_) {
      run_labels_.emplace();
      for (const LitLine& line : script_.lines)
        for (std::string_view rest = line.body; rest.find(':') != rest.npos;) {
          const std::string_view before = take_until(rest, ':');
          run_labels_->emplace(
              std::find_if_not(before.rbegin(), before.rend(), is_prefix_character).base(),
              before.end());
        }
    }
    return run_labels_->contains(prefix);
  }

  void examine_prefix(std::string_view prefix, const Lines& lines) {
    const bool is_disabled =
        marks_as_disabled(prefix) || is_crossed_out(prefix) || disabled_prefixes_.contains(prefix);
    const bool takes_suffixes = std::ranges::any_of(
        lines, [&](const LeadingWord* comment) { return comment->word != prefix; });
    Lines checks;
    for (const LeadingWord* comment : lines) {
      const std::string meant =
          is_disabled ? "" : intended_directive(comment->word, lines.size() <= 3, takes_suffixes);
      const std::string_view pattern = *pattern_of(*comment);
      const bool is_sure =
          comment->word.starts_with("CHE") || split_directive_name(meant).kind != CheckKind::plain;
      if (!meant.empty() && (is_sure || (comment->follows_marker && !comment->is_remark &&
                                         !pattern.empty() && !is_prose(pattern))))
        report_misspelt(*comment, std::string(comment->word) + ':', meant);
      else if (looks_like_check(*comment))
        checks.push_back(comment);
    }
    if (!checks.empty() && !is_named_by_run_line(prefix))
      report_unused(prefix, checks, is_disabled);
  }

  void report_unused(std::string_view prefix, const Lines& checks, bool is_disabled) {
    Finding finding{LintRule::unused_prefix, checks.front()->line, checks.front()->column};
    const std::string its_lines =
        checks.size() == 1 ? "this line" : fmt::format("its {} lines", checks.size());
    finding.subject = prefix;
    if (is_disabled) {
      finding.rule = LintRule::disabled_check;
      finding.message = fmt::format("the checks under '{}' are switched off", prefix);
    } else if (prefixes_.empty()) {
      finding.rule = LintRule::no_filecheck;
      finding.message = fmt::format("no RUN line runs FileCheck, so '{}' checks nothing", prefix);
      finding.fix =
          fmt::format("pipe the output into FileCheck %s{}, or delete {}",
                      prefix == "CHECK" ? "" : " --check-prefix=" + finding.subject, its_lines);
    } else {
      finding.message = fmt::format("no RUN line enables the prefix '{}'", prefix);
      finding.fix = fmt::format("add it to FileCheck's --check-prefixes, or delete {}", its_lines);
    }
    findings_.push_back(std::move(finding));
  }

  const TestScript& script_;
  std::span<const std::string> prefixes_;
  std::vector<Finding>& findings_;
  bool has_own_tool_;
  std::map<std::string_view, Lines> lines_of_;
  std::set<std::string, std::less<>> disabled_prefixes_;
  std::optional<std::set<std::string_view>> run_labels_; ///< the words before colons in RUN lines
};

} // namespace

void find_dead_checks(const Comments& comments, const TestScript& script,
                      std::span<const std::string> prefixes, std::vector<Finding>& findings) {
  DeadCheckFinder(script, prefixes, findings).examine(comments);
}

} // namespace irscan
