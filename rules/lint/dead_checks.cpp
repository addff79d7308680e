// FileCheck silently skips whatever is not exactly a directive under an enabled prefix. This file
// looks at the first word of each comment that FileCheck skipped, and sorts it three ways:
//
//   1. The word is an enabled directive, so the fault is in what follows it: `; CHECK NEXT: ret`.
//   2. The word and its colon are a typo of an enabled directive: `; CHEKC: ret`.
//   3. It looks like a check under a prefix that nothing enables: `; MIPS-NEXT: jr`.
//
// Cases 2 and 3 are decided for all lines of one prefix together, since a word that is used often
// is seldom a typo. Ordinary comments start with a word and a colon too, so most conditions here
// are there to let some harmless line pass. Each shows that line; the examples assume that the
// prefixes CHECK and ARM are enabled.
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

/// The directive that a word was meant to be.
struct Intent {
  std::string directive;   ///< empty if there is none
  bool is_certain = false; ///< else the word may as well be a prefix that nothing enables
  std::string surplus;     ///< what the word has after that directive, as `-RE` in CHECK-DAG-RE
};

/// Whether they differ only in the order or the doubling of letters, as LABLE and LABELL do.
bool has_same_letters(std::string_view a, std::string_view b) {
  return std::set(a.begin(), a.end()) == std::set(b.begin(), b.end()) && a.size() >= b.size();
}

/// The suffix that `tail`, in upper case, is a typo of: NEXT for NXT, and COUNT-4 for COUNT4.
Intent intended_suffix(std::string_view tail) {
  std::string_view stem = without_trailing_digits(tail);
  const std::string_view count = tail.substr(stem.size());
  stem.remove_suffix(stem.ends_with('-') || stem.ends_with('_') ? 1 : 0);
  if (!count.empty() && edit_distance(stem, "COUNT", 1) <= 1)
    return {fmt::format("COUNT-{}", count), count.find_first_not_of('0') != count.npos};
  for (const std::string_view suffix : suffixes) {
    const bool has_more = tail.starts_with(suffix) && tail.find_first_of("-_") == suffix.size();
    const size_t allowed = suffix.size() > 4 ? 2 : 1;
    const size_t distance = edit_distance(tail, suffix, allowed);
    if (!has_more && distance > allowed)
      continue;
    if (suffix == "COUNT")
      return {"COUNT-<n>"};
    if (has_more)
      return {std::string(suffix), false, std::string(tail.substr(suffix.size()))};
    // HOT, DBG and SME are one edit from a suffix, and are likely prefixes too. NXT and LABL are
    // not. NEXT2 and NEXTX were written on purpose.
    const bool is_unlike_words = distance == 1 && suffix != "NOT" && suffix != "DAG" &&
                                 suffix != "SAME" && tail[0] == suffix[0] &&
                                 !tail.starts_with(suffix);
    return {std::string(suffix), has_same_letters(tail, suffix) || is_unlike_words};
  }
  return {};
}

/// Whether `written` has a slip in the CHECK of `enabled`, from which it is one edit away. XHECK
/// and CHEC_K are no slips: they are ways to switch a line off.
bool misspells_check(std::string_view written, std::string_view enabled) {
  const auto crosses = [](std::string_view word) {
    return std::ranges::count_if(word, [](char c) { return is_one_of(c, "X_-"); });
  };
  return contains_text(enabled, "CHECK") && !contains_text(written, "CHECK") &&
         written[0] == enabled[0] && crosses(written) == crosses(enabled);
}

/// What follows a word's colon, or nothing if it has none. The colons of `llvm::Value` and
/// `https://llvm.org` do not count.
std::optional<std::string_view> pattern_of(const LeadingWord& comment) {
  std::string_view rest = comment.rest;
  consume(rest, "{LITERAL}");
  if (!consume(rest, ":") || rest.starts_with(':') || rest.starts_with("//"))
    return std::nullopt;
  return trim(rest);
}

/// Whether the test is given to a program that irscan does not know, as in `make-profile %s`. Such
/// a program may read directives of its own, such as `; DATA: 1 main 0`.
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
      if (is_enabled(name.prefix) || is_enabled(comment.word) ||
          (name.prefix != comment.word && !pattern_of(comment) && may_be_enabled(name.prefix)))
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

  /// `--check-prefix=CHECK-%ptrsize` may enable CHECK-64.
  bool may_be_enabled(std::string_view prefix) const {
    return is_enabled(prefix) || std::ranges::any_of(compared(), [&](std::string_view enabled) {
             const size_t variable = enabled.find_first_of("%$");
             return variable != enabled.npos && variable != 0 &&
                    prefix.starts_with(enabled.substr(0, variable));
           });
  }

  std::span<const std::string> compared() const {
    return prefixes_.first(std::min(prefixes_.size(), max_prefixes_compared));
  }

  /// A command in a comment is a RUN line that was switched off on purpose, and its checks with it:
  /// `; XUN: llc %s | FileCheck %s --check-prefix=MIPS`.
  void note_disabled_prefixes(std::string_view text) {
    if (!contains_text(text, "FileCheck") && !contains_text(text, "-check-prefix"))
      return;
    const std::string line = "RUN: FileCheck " + std::string(text);
    for (std::string& prefix : check_prefixes(TestScript(line)))
      disabled_prefixes_.insert(std::move(prefix));
  }

  /// `pattern` is what the directive would check. FileCheck refuses one that has none.
  void report_misspelt(const LeadingWord& comment, std::string_view written, const Intent& meant,
                       std::string_view pattern, std::optional<LineEdit> edit) {
    findings_.push_back({LintRule::misspelt_directive, comment.line, comment.column,
                         fmt::format("FileCheck ignores '{}'", written),
                         meant.surplus.empty()
                             ? fmt::format("write '{}:'", meant.directive)
                             : fmt::format("a directive has one suffix, at its end, so '{}' cannot "
                                           "follow '{}'",
                                           meant.surplus, meant.directive),
                         std::string(split_directive_name(comment.word).prefix)});
    if (edit && meant.is_certain && !comment.may_be_code &&
        trim(pattern).empty() == meant.directive.ends_with("-EMPTY"))
      findings_.back().edits.push_back(std::move(*edit));
  }

  /// Case 1: the word is an enabled directive, so the fault is in what follows it.
  void examine_punctuation(const LeadingWord& comment, const CheckDirective& name) {
    const bool has_suffix = name.prefix != comment.word;
    // No sentence starts with ARM-NEXT, and few with CHECK, but many may start with ARM.
    const bool is_surely_directive = has_suffix || comment.word.starts_with("CHECK");
    if (!comment.follows_marker && !is_surely_directive)
      return; // `ARM r0, r1`, outside any comment
    if (report_text_before_colon(comment, has_suffix) ||
        !lacks_colon(comment, name, is_surely_directive))
      return;
    findings_.push_back({LintRule::misspelt_directive, comment.line, comment.column,
                         fmt::format("FileCheck ignores '{}' without a colon", comment.word),
                         fmt::format("write '{}:'", comment.word)});
    if (auto edit = edit_to_directive(comment, comment.word); edit && surely_checks(comment, name))
      findings_.back().edits.push_back(std::move(*edit));
  }

  /// Whether a line that lacks its colon cannot be a remark after all.
  static bool surely_checks(const LeadingWord& comment, const CheckDirective& name) {
    const std::string_view after = trim(comment.rest);
    if (name.kind == CheckKind::empty)
      return after.empty();
    const bool has_only_words = std::ranges::all_of(
        after, [](char c) { return ascii::is_letter(c) || is_one_of(c, " ,.:'()"); });
    // `; CHECK-NOT instead.` and `; CHECK-DAG allows reordering`, but not `; CHECK-NEXT ret void`
    // below a check.
    if (has_only_words && (after.ends_with('.') || contains_text(after, ": ") ||
                           (contains_text(after, " ") && !comment.follows_check)))
      return false;
    // `; CHECK register allocation`
    return name.prefix != comment.word || after.find_first_of("%@$[{,") != after.npos;
  }

  /// Returns whether something stands between the word and its colon that is a typo.
  bool report_text_before_colon(const LeadingWord& comment, bool has_suffix) {
    const std::string_view to_colon = comment.rest.substr(0, comment.rest.find(':'));
    if (to_colon.size() == comment.rest.size())
      return false;
    const std::string_view between = trim(to_colon);
    const std::string suffix =
        ascii::uppercased(trim_start(between.substr(between.find_first_of("-.=") == 0)));
    std::string meant(comment.word); // right as it is for `; CHECK : ret`
    if (between.starts_with('{') && between.ends_with('}') && !between.starts_with("{{"))
      meant += "{LITERAL}"; // `; CHECK{literal}: ret`
    else if (!has_suffix && is_one_of(suffix, suffixes))
      meant += '-' + suffix; // `; CHECK NEXT: ret` and `; CHECK.NEXT: ret`
    else if (!between.empty())
      return false;
    const std::string written = std::string(comment.word) + std::string(to_colon) + ':';
    const std::string_view pattern = comment.rest.substr(to_colon.size() + 1);
    // `; ARM : the older cores` explains a prefix, and `; CHECK COUNT: x` lacks its number.
    const bool is_certain =
        (has_suffix || !between.empty() || !is_prose(pattern)) && suffix != "COUNT";
    report_misspelt(comment, written, {meant, is_certain}, pattern,
                    LineEdit{comment.line, comment.column, uint32_t(written.size()), meant + ':'});
    return true;
  }

  /// Whether the line is a check that lacks its colon, as `; CHECK-NEXT ret void` does.
  static bool lacks_colon(const LeadingWord& comment, const CheckDirective& name,
                          bool is_surely_directive) {
    const std::string_view after = trim_start(comment.rest);
    if (after.empty()) // `; CHECK` passes; only CHECK-EMPTY needs no pattern
      return name.kind == CheckKind::empty;
    if (is_prose(after))
      return false; // `; CHECK that it folds`
    if (comment.rest.starts_with('.'))
      return false; // `; CHECK. Then ret`, the end of a sentence from the line above
    if (name.prefix == comment.word && after.starts_with('-'))
      return false; // `; CHECK - all targets`, in a list of what each prefix stands for
    if (name.prefix == comment.word &&
        (comment.may_be_code || (comment.rest.starts_with('(') && trim(after).ends_with(");"))))
      return false; // `CHECK = 1` outside any comment, and `// CHECK(a == 1);`
    if (is_surely_directive)
      return true;
    // A bare prefix counts only among checks and before code: `; ARM mov r0, r1`.
    if (after.find_first_of("(/,") == 0)
      return false; // `; ARM, THUMB` and `; ARM (v7, v8)`
    return comment.is_beside_check && after.find_first_of("%@$[{,") != after.npos;
  }

  /// CHECK-64-SAME for CHECK-SAME-64, if CHECK-64 may be enabled; else empty.
  std::string with_suffix_last(std::string_view word) const {
    if (split_directive_name(word).prefix != word)
      return {};
    for (const std::string_view suffix : suffixes)
      if (const size_t at = word.find(fmt::format("-{}-", suffix)); at != word.npos)
        if (const std::string prefix = std::string(word).erase(at, suffix.size() + 1);
            suffix != "COUNT" && may_be_enabled(prefix))
          return fmt::format("{}-{}", prefix, suffix);
    return {};
  }

  /// Case 2: the enabled directive that `word` is a typo of. `is_rare` says that few lines have the
  /// word's prefix, and `takes_suffixes` that one of them adds a suffix.
  Intent intended_directive(std::string_view word, bool is_rare, bool takes_suffixes) const {
    // CHECK-NOT-ARM may be a prefix for all but ARM, and CHECK-ARM-NOT would say the opposite.
    if (std::string reordered = with_suffix_last(word); !reordered.empty())
      return {reordered, !reordered.ends_with("-NOT") && !takes_suffixes};
    const std::string_view own_prefix = split_directive_name(word).prefix;
    const std::string own_suffix(word.substr(own_prefix.size()));
    const std::string upper = ascii::uppercased(word);
    const std::string upper_prefix = ascii::uppercased(own_prefix);
    Intent nearest;
    for (const std::string& prefix : compared()) {
      const std::string enabled = ascii::uppercased(prefix);
      // The case is wrong: `; CHECk-NEXT: ret`. But `; Check: ret` may start a sentence, and
      // `; big-endian: ppc, mips` may be a heading for the checks under BIG-ENDIAN.
      if (upper_prefix == enabled)
        return {prefix + own_suffix, std::ranges::any_of(word.substr(1), ascii::is_upper)};

      // The suffix or its dash is wrong: `; CHECK-NXT:` and `; CHECK_NEXT:`.
      std::string_view tail = upper;
      if (consume(tail, enabled)) {
        const bool lacks_dash = !consume(tail, "-") && !consume(tail, "_");
        consume(tail, "-");
        Intent suffix = intended_suffix(tail);
        // CHECKNEXT is a typo, but ARMHOT would need two: the dash, and NOT.
        const bool has_two_typos = lacks_dash && suffix.directive != tail;
        // CHECK-HOT is a prefix, and no typo of CHECK-NOT, if there is a CHECK-HOT-NEXT too.
        const bool is_own_prefix = takes_suffixes && !tail.starts_with(suffix.directive);
        if (!suffix.directive.empty() && !has_two_typos && !is_own_prefix) {
          suffix.directive.insert(0, prefix + '-');
          return suffix;
        }
        if (tail.empty())
          return {prefix}; // `; CHECK-: ret`, which may have lost a suffix
      }

      // The prefix is one edit away: `; CHEKC: ret`. But CHECK and CHECK2, or CHECK-LE and
      // CHECK-BE, differ on purpose, and so do short prefixes such as ARM and ARC.
      if (enabled.size() <= 3 || edit_distance(upper_prefix, enabled, 1) > 1)
        continue;
      const bool has_digit = own_prefix.find_first_of("0123456789") != own_prefix.npos;
      const bool has_short_end = own_prefix.size() - own_prefix.rfind('-') <= 3;
      const bool is_slip = misspells_check(upper_prefix, enabled);
      if (is_slip || (is_rare && !has_digit && !has_short_end && !nearest.is_certain))
        nearest = {prefix + own_suffix, is_slip};
    }
    return nearest;
  }

  /// Whether an enabled prefix was spoilt on purpose, as in XCHECK, CHECKx and NO-CHECK.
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

  /// Case 3: whether a line was meant as a check, though no RUN line enables its prefix.
  bool looks_like_check(const LeadingWord& comment) const {
    const std::string_view word = comment.word;
    const std::string_view pattern = *pattern_of(comment);
    if (word.starts_with("CHECK"))
      return true; // `; CHECK-MIPS: jr`
    if (pattern.empty())
      return false; // `; MIPS:`, a heading
    if (split_directive_name(word).prefix != word)
      return true; // `; MIPS-NEXT: jr`

    // What is left is a bare word, as in `; MIPS: jr $ra`, which could be many other things.
    if (prefixes_.empty() || has_own_tool_)
      return false; // FileCheck is not run, or another program may read the line
    if (!comment.follows_marker || comment.follows_code)
      return false; // `LOOP: jr $ra` and `ret void ; EAX: result`
    if (comment.is_remark)
      return false; // `## MIPS: big endian`
    if (!is_white_space(comment.rest[comment.rest.find(':') + 1]))
      return false; // `; EDX:EAX`
    if (word.size() < 2 || !ascii::is_upper(word[0]) || word != ascii::uppercased(word))
      return false; // `; A: 1`, `; 10: 1` and `; Result: 1`
    if (is_remark_label(word))
      return false; // `; NOTE: generated` and `; PR1234: crash`
    if (pattern.ends_with('.') || is_prose(pattern))
      return false; // `; MIPS: big endian.` and `; MIPS: this one fails`
    if (pattern.ends_with(';') && contains_text(pattern, "= "))
      return false; // `; S1: A[i] += 2;`, a labelled statement of the C source
    // `; RUM: llc` and `; BUILD: clang %s -S` are commands rather than checks.
    return edit_distance(word, "RUN", 1) > 1 && !contains_text(pattern, "%s ");
  }

  /// Whether a RUN line mentions the prefix with its colon. Its lines are then input, not checks:
  /// `RUN: sed -n 's/^STDIN: //p' %s`.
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

  /// Whether a line whose word is near the directive `meant` was meant as a check at all.
  static bool is_typo_of(const LeadingWord& comment, std::string_view meant) {
    if (meant.empty())
      return false;
    if (comment.word.starts_with("CHE") || split_directive_name(meant).kind != CheckKind::plain)
      return true; // `; CHEKC:` and `; arm-NEXT:`, whatever follows
    // This lets pass the label `check:`, `## Check: x`, `; Check:` and `; Check: it must fold`.
    const std::string_view pattern = *pattern_of(comment);
    return comment.follows_marker && !comment.is_remark && !pattern.empty() && !is_prose(pattern);
  }

  /// Cases 2 and 3, for all the `lines` under one prefix that is not enabled.
  void examine_prefix(std::string_view prefix, const Lines& lines) {
    const bool is_disabled =
        marks_as_disabled(prefix) || is_crossed_out(prefix) || disabled_prefixes_.contains(prefix);
    const bool is_rare = lines.size() <= 3;
    const bool takes_suffixes = std::ranges::any_of(
        lines, [&](const LeadingWord* comment) { return comment->word != prefix; });
    Lines checks;
    for (const LeadingWord* comment : lines) {
      const Intent meant =
          is_disabled ? Intent() : intended_directive(comment->word, is_rare, takes_suffixes);
      if (is_typo_of(*comment, meant.directive))
        report_misspelt(*comment, std::string(comment->word) + ':', meant, *pattern_of(*comment),
                        edit_to_directive(*comment, meant.directive));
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
    for (const std::string_view keyword : {"REQUIRES", "UNSUPPORTED"})
      if (prefix != keyword && edit_distance(prefix, keyword, 1) <= 1)
        finding.fix = fmt::format("write '{}:', which lit reads", keyword);
    findings_.push_back(std::move(finding));
  }

  const TestScript& script_;
  std::span<const std::string> prefixes_;
  std::vector<Finding>& findings_;
  bool has_own_tool_;
  std::map<std::string_view, Lines> lines_of_; ///< by prefix, for those that are not enabled
  std::set<std::string, std::less<>> disabled_prefixes_;
  std::optional<std::set<std::string_view>> run_labels_; ///< the words before colons in RUN lines
};

} // namespace

void find_dead_checks(const Comments& comments, const TestScript& script,
                      std::span<const std::string> prefixes, std::vector<Finding>& findings) {
  DeadCheckFinder(script, prefixes, findings).examine(comments);
}

} // namespace irscan
