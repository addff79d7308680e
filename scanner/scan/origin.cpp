#include "scanner/scan/origin.h"

#include "index/lex/ir_tokens.h"
#include "support/characters.h"

#include <algorithm>

namespace irscan {
namespace {

/// Broken debug info may lead in a circle.
constexpr int most_links_followed = 200;

/// The fields of a node such as `!DILocation(line: 42, scope: !4)`; none for any other value.
class DebugNode {
public:
  /// `value` starts with a node, or with the number of one.
  DebugNode(IrTokens value, const Outline& outline) : outline_(&outline) {
    if (value.empty() || value[0].kind != IrToken::Kind::metadata)
      return;
    const Outline::Statement* definition = outline.definition_of(value[0].text);
    const std::vector<IrToken> defined = lex_code(definition != nullptr ? definition->text : "");
    if (ascii::is_digit(value[0].text[1]))
      value = defined;
    const auto opening = std::ranges::find_if(value, opens_bracket);
    if (opening == value.end())
      return;
    const IrTokens fields = enclosed_by(value, opening - value.begin());
    fields_.assign(fields.begin(), fields.end());
  }

  explicit operator bool() const { return !fields_.empty(); }

  IrTokens field(std::string_view label) const {
    IrTokens value;
    for_each_element(fields_, [&](IrTokens element) {
      if (element[0].text == label)
        value = element.subspan(token_at(element, 1).is("distinct") ? 2 : 1);
    });
    return value;
  }

  DebugNode follow(std::string_view label) const { return {field(label), *outline_}; }

private:
  const Outline* outline_;
  std::vector<IrToken> fields_;
};

std::string source_file_of(DebugNode node) {
  for (int links = 0; node && links < most_links_followed; ++links) {
    if (const IrTokens name = node.field("filename:"); !name.empty()) {
      // A string is escaped as a quoted name is.
      const std::string as_name = "@" + std::string(name[0].text);
      return IrToken{as_name, IrToken::Kind::global}.name();
    }
    const DebugNode file = node.follow("file:");
    node = file ? file : node.follow("scope:");
  }
  return {};
}

std::string source_position_of(const DebugNode& node) {
  // A line or column of 0 stands for none.
  const auto number = [&](std::string_view label) {
    const IrToken& value = token_at(node.field(label), 0);
    return value.kind == IrToken::Kind::number && value.text != "0" ? ":" + std::string(value.text)
                                                                    : "";
  };
  const std::string file = source_file_of(node);
  const std::string line = number("line:");
  return file.empty() || line.empty() ? "" : file + line + number("column:");
}

/// What follows `!dbg`, or the last operand of a debug record.
IrTokens location_among(IrTokens tokens) {
  if (tokens.size() > 1 && tokens[0].kind == IrToken::Kind::debug_record) {
    IrTokens last;
    for_each_element(enclosed_by(tokens, 1), [&](IrTokens operand) { last = operand; });
    return last;
  }
  const auto attachment = std::ranges::find(tokens, "!dbg", &IrToken::text);
  return attachment == tokens.end() ? IrTokens() : IrTokens(attachment + 1, tokens.end());
}

} // namespace

Origin origin_of(const Outline::Statement& statement, const Outline& outline) {
  const DebugNode location(location_among(lex_code(statement.text)), outline);
  DebugNode call = location.follow("inlinedAt:");
  for (int links = 0; links < most_links_followed && call.follow("inlinedAt:"); ++links)
    call = call.follow("inlinedAt:");
  return {source_position_of(location), source_position_of(call)};
}

} // namespace irscan
