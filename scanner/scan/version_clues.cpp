#include "scanner/scan/version_clues.h"

#include "index/lex/ir_lexer.h"
#include "support/text.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <deque>

namespace irscan {
namespace {

struct Syntax {
  const char* pattern; ///< of the line's tokens, with a blank around each
  const char* name;
  uint16_t release;
};

/// With the first release that reads each. Only what front ends commonly write is listed.
constexpr Syntax new_syntax[] = {
    {" (f0x\\w+|[-+](inf|qnan|s?nan\\S+)) ", "this form of floating-point number", 23},
    {" b[0-9]+ ", "a byte type", 23},
    {" dead_on_return \\( ", "dead_on_return(N)", 23},
    {" denormal_fpenv ", "denormal_fpenv", 23},
    {" target_mem: ", "target_mem", 23},
    {" nocreateundeforpoison ", "nocreateundeforpoison", 22},
    {" target_mem[01]: ", "target_mem0", 22},
    {" ptrtoaddr ", "ptrtoaddr", 22},
    {" captures \\( ", "captures(...)", 20},
    {" dead_on_return ", "dead_on_return", 21},
    {" errnomem: ", "errnomem", 21},
    {" (atomGroup|keyInstructions): ", "a key instruction", 21},
    {" samesign ", "samesign", 20},
    {" #dbg_", "a debug record", 19},
    {" (range|initializes) \\( ", "this attribute", 19},
    {" (trunc|getelementptr( inbounds)?) n[us]+w ", "this flag", 19},
    {" (nneg|disjoint) ", "this flag", 18},
    {" (writable|dead_on_unwind) ", "this attribute", 18},
    {" splat \\( ", "splat(...)", 18},
    {" nofpclass \\( ", "nofpclass(...)", 17},
    {" memory \\( ", "memory(...)", 16},
    {" ptr ", "the type ptr", 15},
    {" (nocallback|allockind|allocptr|allocalign) ", "this attribute", 15}};

/// With the last release that reads each. These go by the parser's message.
constexpr Syntax old_syntax[] = {
    {"^unexpected type in metadata definition|^invalid metadata-value-metadata", "typed metadata",
     3},
    {"^expected comma after (load|getelementptr)'s type", "this instruction without its type", 3},
    {"^((extract|insert)value|[usf]div|[usf]rem|fadd|fsub|fmul) constexprs are no", "this constant",
     14},
    {"^fneg constexprs are no", "this constant", 15},
    {"^select constexprs are no", "this constant", 16},
    {"^(and|or|[la]shr|[zs]ext|fp\\w+|[us]itofp) constexprs are no", "this constant", 17},
    {"^([if]cmp|shl) constexprs are no", "this constant", 18},
    {"^mul constexprs are no", "this constant", 20}};

std::string spaced_tokens(std::string_view line) {
  std::string spaced = " ";
  IrLexer lexer(line);
  while (const IrToken token = lexer.next_code())
    if (token.kind != IrToken::Kind::string)
      spaced.append(token.text).push_back(' ');
  return spaced;
}

/// The patterns are compiled once, since half of an old tree may fail.
template <const auto& table>
const Syntax* find_syntax(std::string_view text, const auto& applies) {
  static const auto* patterns = [] {
    auto* compiled = new std::deque<RE2>;
    for (const Syntax& syntax : table)
      compiled->emplace_back(syntax.pattern);
    return compiled;
  }();
  for (size_t number = 0; number < std::size(table); ++number)
    if (applies(table[number].release) && RE2::PartialMatch(text, (*patterns)[number]))
      return &table[number];
  return nullptr;
}

VersionClue clue_in_syntax(const Diagnostic& error, unsigned major) {
  if (!error.rule.starts_with("parser/"))
    return {};
  if (const Syntax* syntax =
          find_syntax<old_syntax>(error.message, [&](unsigned last) { return last < major; }))
    return {fmt::format("the last LLVM to read {} was {}{}", syntax->name, syntax->release,
                        syntax->release == 3 ? ".x" : ""),
            0, syntax->release};
  if (const Syntax* syntax = find_syntax<new_syntax>(spaced_tokens(error.source_line),
                                                     [&](unsigned first) { return first > major; }))
    return {fmt::format("{} came with LLVM {}", syntax->name, syntax->release), syntax->release};
  return {};
}

/// The first string of `!llvm.ident = !{!0}` and `!0 = !{!"clang version 23.1.0"}`.
std::string_view ident_of(std::string_view text) {
  static const RE2 list(R"(^!llvm\.ident\s*=\s*!\{\s*(![0-9]+))");
  const size_t at = find_text(text, "!llvm.ident");
  std::string node;
  if (at == text.npos || !RE2::PartialMatch(rest_of_line(text, at), list, &node))
    return {};
  const size_t definition = find_text(text, node + " = ");
  std::string_view line = definition == text.npos ? "" : rest_of_line(text, definition);
  take_until(line, '"');
  return take_until(line, '"');
}

VersionClue clue_in_ident(std::string_view text, unsigned major) {
  static const RE2 release(R"((?:clang|flang|flang-new|LLVM) (?:version )?(([0-9]{1,3})\.[0-9]+))");
  const std::string_view ident = ident_of(text);
  std::string version;
  uint16_t named = 0;
  // Apple numbers its releases in its own way.
  if (ident.starts_with("Apple") || !RE2::PartialMatch(ident, release, &version, &named) ||
      named == major)
    return {};
  return {"llvm.ident names LLVM " + (named < 4 ? version : std::to_string(named)), named, named};
}

} // namespace

VersionClue clue_in_producer(std::string_view producer, unsigned major) {
  static const RE2 release(R"(^LLVM ?(([0-9]{1,3})\.\S*))"); // also "LLVM23.1.0-rust-1.99.0-stable"
  std::string version;
  uint16_t named = 0;
  if (!RE2::PartialMatch(producer, release, &version, &named) || named == major)
    return {};
  // Every later release reads it too.
  return {"it was written by LLVM " + version, named,
          named > major ? VersionClue::any_later : named};
}

VersionClue clue_in_text(std::string_view text, const Diagnostic& error, unsigned major) {
  VersionClue named = clue_in_ident(text, major);
  VersionClue written = clue_in_syntax(error, major);
  // Old tests keep their llvm.ident while their syntax is brought up to date.
  return named && (!written || written.fits(named.first)) ? named : written;
}

} // namespace irscan
