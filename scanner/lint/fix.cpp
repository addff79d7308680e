#include "scanner/lint/fix.h"

#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace irscan {
namespace {

/// They must not overlap.
std::string with_edits(std::string_view text, std::vector<const LineEdit*> edits) {
  std::ranges::sort(edits, {},
                    [](const LineEdit* edit) { return std::pair(edit->line, edit->column); });
  std::string edited(text.substr(0, byte_order_mark_size(text)));
  text.remove_prefix(edited.size());
  LineSeeker lines(text);
  size_t done = 0;
  for (const LineEdit* edit : edits) {
    const size_t start = lines.start_of(edit->line) + edit->column - 1;
    edited.append(text.substr(done, start - done)).append(edit->text);
    done = start + edit->length;
  }
  return edited.append(text.substr(done));
}

/// Each with its line ending.
std::vector<std::string_view> whole_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (size_t start = 0; start < text.size(); start += lines.back().size())
    lines.push_back(text.substr(start, next_line_start(text, start) - start));
  return lines;
}

/// As git writes it: in C's quotes if it has a blank or an odd byte.
std::string patch_name(std::string_view side, std::string_view path) {
  std::string name;
  for (const unsigned char c : path)
    name += c < ' ' || c > '~' || c == '"' || c == '\\' ? fmt::format("\\{:03o}", c)
                                                        : std::string(1, char(c));
  const bool is_plain = name == path && path.find(' ') == path.npos;
  return fmt::format("{0}{1}/{2}{0}", is_plain ? "" : "\"", side, name);
}

void add_patch_line(std::string& patch, char sign, std::string_view line) {
  if (!line.empty()) // an edit may have emptied a last line that had no newline
    (patch += sign)
        .append(line)
        .append(line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
}

} // namespace

FixedText fix_text(std::string_view text, FileLint lint,
                   const std::function<bool(const Finding&)>& is_wanted,
                   const std::function<FileLint(std::string_view)>& lint_again) {
  constexpr int most_turns = 64; // against fixes that would undo each other
  FixedText fixed{std::string(text), 0, std::move(lint)};
  for (int turn = 0; turn < most_turns; ++turn) {
    std::vector<const LineEdit*> edits;
    std::set<uint32_t> edited_lines;
    for (const Finding& finding : fixed.lint.findings) {
      // A finding on a line that is already edited waits for the next turn.
      if (finding.edits.empty() || !is_wanted(finding) ||
          std::ranges::any_of(finding.edits, [&](const LineEdit& edit) {
            return edited_lines.contains(edit.line);
          }))
        continue;
      ++fixed.fixes;
      for (const LineEdit& edit : finding.edits) {
        edits.push_back(&edit);
        edited_lines.insert(edit.line);
      }
    }
    if (edits.empty())
      break;
    fixed.text = with_edits(fixed.text, std::move(edits));
    fixed.lint = lint_again(fixed.text);
  }
  return fixed;
}

std::string unified_diff(std::string_view path, std::string_view before, std::string_view after) {
  constexpr size_t context = 3;
  const std::vector<std::string_view> old_lines = whole_lines(before);
  std::vector<std::string_view> new_lines = whole_lines(after);
  new_lines.resize(old_lines.size());
  std::vector<Span> hunks;
  for (size_t line = 0; line < old_lines.size(); ++line)
    if (old_lines[line] != new_lines[line])
      hunks.push_back(
          {line - std::min(line, context), std::min(line + context + 1, old_lines.size())});
  merge_spans(hunks);

  std::string patch = fmt::format("--- {}\n+++ {}\n", patch_name("a", path), patch_name("b", path));
  for (const Span hunk : hunks) {
    patch += fmt::format("@@ -{0},{1} +{0},{2} @@\n", hunk.begin + 1, hunk.size(),
                         hunk.size() - (new_lines[hunk.end - 1].empty() ? 1 : 0));
    for (size_t line = hunk.begin; line < hunk.end; ++line) {
      const bool is_kept = old_lines[line] == new_lines[line];
      add_patch_line(patch, is_kept ? ' ' : '-', old_lines[line]);
      if (!is_kept)
        add_patch_line(patch, '+', new_lines[line]);
    }
  }
  return patch;
}

} // namespace irscan
