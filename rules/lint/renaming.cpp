#include "rules/lint/renaming.h"

#include "rules/lint/comments.h"
#include "rules/lint/written_call.h"
#include "support/text.h"

#include <algorithm>

namespace irscan {

struct Renamer::Mention {
  uint32_t line = 0;
  uint32_t column = 0;   ///< of the `@`
  std::string_view text; ///< of the line
  bool is_in_comment = false;
  WrittenCall call;

  bool is_declaration() const { return !is_in_comment && trim_start(text).starts_with("declare"); }
};

Renamer::Renamer(std::string_view text) : text_(text.substr(byte_order_mark_size(text))) {
  LineCounter lines(text_);
  for (size_t at = 0, end = 0; (at = find_text(text_, intrinsic_mention, end)) != text_.npos;) {
    end = ascii::run_end(text_, at + 1, is_in_global_name);
    places_[text_.substr(at + 1, end - at - 1)].push_back({at, lines.line_at(at)});
  }
}

/// Nothing if one is on a line so long that reading each anew would be slow.
std::optional<std::vector<Renamer::Mention>> Renamer::mentions_of(std::string_view name) const {
  constexpr size_t longest_line = 64 << 10;
  std::vector<Mention> mentions;
  const auto places = places_.find(name);
  if (places == places_.end())
    return mentions;
  for (const auto& [at, number] : places->second) {
    const std::string_view line = trim_end(line_around(text_, at));
    if (line.size() > longest_line)
      return std::nullopt;
    const size_t offset = at - line_start(text_, at);
    const bool is_in_comment = line.find(';') < offset || trim_start(line).starts_with('#');
    if (!is_in_comment && ends_in_string(line.substr(0, offset)))
      continue;
    WrittenCall call =
        read_written_call(is_in_comment ? masked_pattern(line) : std::string(line), offset);
    if (call.name == name)
      mentions.push_back({number, uint32_t(offset + 1), line, is_in_comment, std::move(call)});
  }
  return mentions;
}

std::vector<LineEdit> Renamer::edits(std::string_view old_name, std::string_view new_name) const {
  // The first in code that shows all the function's types; null if none does.
  const auto types_in_code = [](const std::vector<Mention>& mentions) {
    const auto found = std::ranges::find_if(mentions, [](const Mention& mention) {
      return !mention.is_in_comment && mention.call.has_all_types() && !mention.call.may_have_more;
    });
    return found == mentions.end() ? nullptr : &found->call;
  };
  const auto old_mentions = mentions_of(old_name);
  const auto new_mentions = mentions_of(new_name);
  const WrittenCall* types = old_mentions && new_mentions ? types_in_code(*old_mentions) : nullptr;
  if (types == nullptr)
    return {};
  // The right name may be taken by another function whose suffix is wrong.
  if (!std::ranges::all_of(*new_mentions, &Mention::is_in_comment))
    if (const WrittenCall* other = types_in_code(*new_mentions);
        other == nullptr || !other->fits_types_of(*types))
      return {};
  const bool is_declared = std::ranges::any_of(*new_mentions, &Mention::is_declaration);

  std::vector<LineEdit> edits;
  for (const Mention& mention : *old_mentions) {
    if (!mention.call.fits_types_of(*types)) {
      // A pass may make the function that the old name is right for, and a check may want that.
      if (mention.is_in_comment)
        continue;
      return {}; // without a declaration, each call may have types of its own
    }
    if (!is_declared || !mention.is_declaration())
      edits.push_back(
          {mention.line, mention.column + 1, uint32_t(old_name.size()), std::string(new_name)});
    else if (mention.call.may_have_more || mention.call.result.empty() ||
             mention.text.find_first_of(";=") != std::string_view::npos ||
             std::ranges::count(mention.text, '@') > 1)
      return {}; // it takes several lines, or shares its line with a check or with other code
    else
      edits.push_back({mention.line, 1, uint32_t(mention.text.size()), ""});
  }
  return edits;
}

} // namespace irscan
