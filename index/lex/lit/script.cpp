#include "index/lex/lit/script.h"

#include "index/lex/lit/substitutions.h"
#include "support/text.h"

namespace irscan {
namespace {

/// The directive that starts at `lines[next]`, which moves past its last line.
std::string_view take_directive(const std::vector<LitLine>& lines, size_t& next,
                                std::string& joined) {
  const LitLine& first = lines[next++];
  if (!first.body.ends_with('\\'))
    return first.body;
  joined = first.body;
  for (; joined.ends_with('\\') && next < lines.size(); ++next) {
    if (lines[next].keyword != first.keyword)
      break;
    joined.pop_back();
    if (first.keyword != LitKeyword::run)
      joined += ' ';
    joined += lines[next].body;
  }
  return joined;
}

} // namespace

TestScript::TestScript(std::string_view text) : lines(find_lit_lines(text)) {
  Substitutions substitutions;
  std::vector<std::pair<uint32_t, size_t>> command_ends; // a line, and its end in `expanded_`
  std::string joined;
  for (size_t next = 0; next < lines.size() && oversized_line == 0;) {
    const LitLine& first = lines[next];
    const std::string_view body = take_directive(lines, next, joined);
    if (first.keyword == LitKeyword::run) {
      if (!substitutions.expand(body, expanded_))
        oversized_line = first.line;
      command_ends.emplace_back(first.line, expanded_.size());
    } else if (first.keyword == LitKeyword::define || first.keyword == LitKeyword::redefine) {
      substitutions.define(body);
    } else if (first.keyword == LitKeyword::xfail) {
      xfail_line = xfail_line == 0 ? first.line : xfail_line;
      for (std::string_view rest = body; !rest.empty();) {
        const std::string_view condition = trim(take_until(rest, ','));
        always_xfails |= condition == "*" || condition == "true";
      }
    }
  }

  CommandSplitter splitter;
  size_t start = 0;
  for (const auto& [line, end] : command_ends)
    while (start < end) {
      const size_t length = rest_of_line(expanded_, start).size();
      splitter.split({expanded_.data() + start, length}, line);
      start += length + 1;
    }
  commands = splitter.finish(words_);
}

} // namespace irscan
