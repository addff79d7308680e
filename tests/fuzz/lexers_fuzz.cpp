// Any text, through every lexer and what is built on them.
#include "tests/fuzz/fuzz.h"

#include "engine/host/strip_comments.h"
#include "index/lex/c_source.h"
#include "index/lex/instruction_lines.h"
#include "index/lex/ir_reader.h"
#include "index/lex/machine_syntax.h"
#include "index/lex/plain_module.h"
#include "index/query/hit_places.h"
#include "index/store/tokenizer.h"
#include "index/xref/symbols.h"

#include <algorithm>

namespace irscan {
namespace {

template <class Lexer>
void check_tokens(Lexer lexer, std::string_view text) {
  size_t reached = 0;
  while (const auto token = lexer.next()) {
    const Span span = Span::of(token.text, text);
    require(reached <= span.begin && span.begin < span.end && span.end <= text.size(),
            "tokens are in order, within the text, and not empty");
    reached = span.end;
  }
}

void check_statements(std::string_view text, IrDialect dialect, size_t start) {
  IrReader reader(text, dialect);
  reader.skip_towards(start);
  size_t reached = 0;
  while (const IrStatement* statement = reader.next()) {
    const Span span{Span::of(statement->tokens.front().text, text).begin,
                    Span::of(statement->tokens.back().text, text).end};
    require(reached <= span.begin && span.end <= text.size(), "statements are in order");
    reached = span.end;
    if (const IrToken* defined = statement->defined())
      touch(defined->name());
  }
}

void check_machine_line(std::string_view line, IrDialect dialect) {
  MachineLine reader;
  for (const MachineInstruction& instruction : reader.read(line, dialect)) {
    touch(instruction.opcode());
    for (const MachineOperand& operand : operands_of(instruction))
      std::ranges::for_each(operand.parts(), touch);
    for (const IrTokens type : types_of(instruction))
      touch(text_of(type));
  }
}

void check_plain_module(std::string_view text) {
  InstructionLines finder(text);
  const std::vector<std::string_view> opcodes = {"add", "ret"};
  const std::vector<uint32_t>& lines = finder.in_next_function(opcodes);
  require(lines.empty() || (lines[0] < lines.at(1) && lines[1] <= count_newlines(text) + 1),
          "instructions lie on lines of the text, in order");
  finder.has_paired_all_functions();
  if (text.empty() || !is_plain_module(text, Language::ll))
    return;
  const size_t cut = next_statement_line(text, text.size() / 2);
  const auto count_tokens = [](std::string_view piece) {
    size_t count = 0;
    for (IrLexer lexer(piece); lexer.next();)
      ++count;
    return count;
  };
  require(count_tokens(text.substr(0, cut)) + count_tokens(text.substr(cut)) == count_tokens(text),
          "the blocks of a plain module can be lexed alone");
}

void check_symbols(std::string_view text, Language language) {
  RegionMap document(text, language);
  const SymbolTable table = find_symbols(document);
  for (const Occurrence& occurrence : table.occurrences)
    require(occurrence.span.end <= text.size() && occurrence.symbol < table.symbols.size(),
            "an occurrence lies in the text and names a symbol");
  table.references_at(text.size() / 2);
  std::vector<HitLine> lines = {{.offset = text.size() / 2}, {.offset = text.size()}};
  add_places(lines, document);
  require(std::ranges::is_sorted(find_definitions(document), {}, &Span::begin),
          "definitions are in order");
}

std::vector<uint32_t> edges_by(Tokenizer tokenizer, std::string_view text) {
  std::vector<uint32_t> edges(edge_capacity(text.size()));
  edges.resize(2 * tokenizer(text, edges.data()));
  return edges;
}

void check_stripping(std::string_view text) {
  std::vector<char> stripped(text.size() + strip_slack);
  const size_t size = strip_comments(text, stripped.data());
  require(count_newlines({stripped.data(), size}) == count_newlines(text),
          "stripping comments keeps every line");
}

} // namespace

void fuzz(std::string_view input) {
  for (const IrDialect dialect : {IrDialect::code, IrDialect::check}) {
    check_tokens(IrLexer(input, dialect), input);
    check_statements(input, dialect, 0);
    check_machine_line(input, dialect);
  }
  check_statements(input, IrDialect::code, line_start(input, input.size() / 2));
  check_plain_module(input);
  check_tokens(CLexer(input), input);
  for (const Language language : {Language::ll, Language::mir, Language::c, Language::text})
    check_symbols(input, language);
  check_stripping(input);
  require(edges_by(best_tokenizer(), input) == edges_by(tokenize_portably, input),
          "the tokenizers agree");
}

} // namespace irscan
