// The verifier prints a message, and under it each value that the message is about:
//
//   Instruction does not dominate all uses!
//     %y = add i32 %a, 1
//     %x = add i32 %y, 1
//   Global is marked as dllimport, but not external
//   ptr @g
//
// Nothing marks where a message starts, so each line is judged by its look: a line that could be
// IR belongs to the message above it, and any other starts a new one.
#include "engine/any/complaints.h"

#include "index/lex/ir_syntax.h"
#include "index/lex/replace_tokens.h"
#include "support/characters.h"
#include "support/text.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace irscan::any {
namespace {

/// The words that a constant may start with, as opposed to the second word of a sentence.
constexpr std::string_view constant_words[] = {
    "asm",    "blockaddress",   "c",     "dso_local_equivalent",
    "false",  "no_cfi",         "none",  "null",
    "poison", "ptrauth",        "splat", "true",
    "undef",  "zeroinitializer"};

bool is_printed_value(std::string_view line) {
  // An instruction is indented, and a number or an attribute such as `memory(argmem: read)` is one
  // word.
  const size_t blank = line.find(' ');
  if (blank == 0 || blank == line.npos || (line.find('(') < blank && line.ends_with(')')))
    return true;
  if (line.starts_with("depth=")) // a cycle: "depth=1: entries(b) c"
    return true;
  std::vector<IrToken> tokens;
  IrLexer lexer(line.substr(0, 1000));
  while (const IrToken token = lexer.next_code())
    tokens.push_back(token);
  if (tokens.size() < 2) // "; ModuleID = ..."
    return true;
  // "!0 = !{}" and "!DIExpression(...)" are values, but "!dbg attachment points at..." is a
  // message.
  if (tokens[0].kind == IrToken::Kind::metadata || tokens[0].kind == IrToken::Kind::comdat)
    return tokens[1].is('=') || tokens[1].is('(');
  // '!{}', '<0x55d0c8> = !{}' and the attribute '"key"="a value"'
  if (tokens[0].is('!') || line.starts_with("<0x") ||
      (tokens[0].kind == IrToken::Kind::string && tokens[1].is('=')))
    return true;
  // "label %exit" is a value, but "label requires a valid scope" is a message.
  const size_t after_type = type_end(tokens, 0);
  if (after_type == 0 || after_type == tokens.size())
    return after_type != 0;
  const IrToken& value = tokens[after_type];
  return value.kind != IrToken::Kind::word || find_opcode(value.text) != nullptr ||
         is_one_of(value.text, constant_words);
}

bool is_numbered_metadata(const IrToken& token) {
  return token.kind == IrToken::Kind::metadata && ascii::is_digit(token.text[1]);
}

} // namespace

std::optional<size_t> ComplaintQuota::repeat_of(std::string_view message) {
  const auto [last, is_first] = last_with_.try_emplace(message);
  if (!is_first && kept_ >= max_complaints)
    return last->second;
  last->second = kept_++;
  return std::nullopt;
}

size_t size_of_leading_types(std::string_view line) {
  size_t end = 0;
  while (end + 1 < line.size() && line[end] == ' ' && line[end + 1] != ' ') {
    // A type has capitals only within brackets, quotes and names, and most messages start with one.
    int depth = 0;
    bool is_name = line[++end] == '%';
    for (; end < line.size(); ++end) {
      const char c = line[end];
      if (depth == 0 && (c == ' ' || (!is_name && c >= 'A' && c <= 'Z')))
        break;
      depth += int{is_one_of(c, "([{<")};
      if (is_one_of(c, ")]}>") && --depth == 0 && line.substr(end + 1, 1) != ">") {
        ++end;
        break;
      }
    }
  }
  return end;
}

std::vector<Complaint> split_complaints(std::string_view text) {
  std::vector<Complaint> complaints;
  ComplaintQuota quota;
  std::optional<size_t> repeated;
  const auto add_detail = [&](std::string_view more) {
    if (Complaint& last = complaints.back(); !repeated)
      last.detail += more.substr(0, max_detail_bytes - last.detail.size());
  };
  while (!text.empty()) {
    std::string_view line = take_until(text, '\n');
    if (!complaints.empty()) {
      const size_t types = size_of_leading_types(line);
      add_detail(line.substr(0, types));
      line.remove_prefix(types);
      if (is_printed_value(line)) {
        add_detail(line);
        add_detail("\n");
        continue;
      }
    }
    repeated = quota.repeat_of(line);
    if (repeated)
      ++complaints[*repeated].left_out;
    else
      complaints.push_back({.message = std::string(line)});
  }
  for (Complaint& complaint : complaints)
    complaint.detail = tidy_detail(complaint.detail);
  return complaints;
}

std::string tidy_detail(std::string_view detail) {
  llvm::StringRef text = llvm::StringRef(detail).rtrim('\n');
  std::string kept;
  for (size_t at = 0; (at = text.find("<0x")) != llvm::StringRef::npos;) {
    const llvm::StringRef rest = text.substr(at + 3).ltrim("0123456789abcdef");
    const bool is_address = rest.starts_with(">");
    kept += text.substr(0, at + (is_address ? 1 : 3));
    kept += is_address ? "unnumbered" : "";
    text = is_address ? rest : text.substr(at + 3);
  }
  return kept += text;
}

bool names_numbered_metadata(std::string_view detail) {
  IrLexer lexer(detail);
  while (const IrToken token = lexer.next_code())
    if (is_numbered_metadata(token))
      return true;
  return false;
}

std::string renumber_metadata(std::string_view detail,
                              llvm::function_ref<std::string(std::string_view)> written_name) {
  return replace_tokens(detail, [&](const IrToken& token) {
    if (!is_numbered_metadata(token))
      return std::string(token.text);
    const std::string name = written_name(token.text);
    return name.empty() ? "!?" : name;
  });
}

} // namespace irscan::any
