#include "scanner/scan/annotator.h"

#include "index/lex/ir_tokens.h"
#include "scanner/scan/origin.h"
#include "scanner/scan/printed_names.h"
#include "support/terminal.h"
#include "support/text.h"

#include <fmt/format.h>
#include <llvm/ADT/MapVector.h>

#include <algorithm>

namespace irscan {
namespace {

constexpr size_t most_notes_on_a_phi = 5;

bool is_about_dominance(const Diagnostic& diagnostic) {
  return diagnostic.rule == "verifier/instruction-does-not-dominate-all-uses";
}

bool is_about_predecessors(const Diagnostic& diagnostic) {
  return diagnostic.rule == "verifier/phi-node-entries-do-not-match-predecessors" ||
         diagnostic.rule.starts_with("verifier/phinode-should-have-one-entry-for-each-");
}

bool lacks_an_instruction(const Diagnostic& diagnostic) {
  return diagnostic.rule == "parser/expected-instruction-opcode";
}

bool is_about_numbering(const Diagnostic& diagnostic) {
  return diagnostic.rule.starts_with("parser/instruction-expected-to-be-numbered");
}

/// "%exit" for the label "exit:".
std::string as_operand(const Outline::Statement& label) {
  return "%" + std::string(label.name.text.substr(0, label.name.text.size() - 1));
}

/// " on line 7", or nothing.
std::string on_line(uint32_t line) { return line == 0 ? "" : fmt::format(" on line {}", line); }

/// The block of each entry: `%a` in `[ 1, %a ]`.
std::vector<IrToken> incoming_blocks(std::string_view phi) {
  const std::vector<IrToken> tokens = lex_code(phi);
  std::vector<IrToken> blocks;
  for (size_t i = 1; i < tokens.size(); ++i)
    if (tokens[i - 1].is(',') && tokens[i].kind == IrToken::Kind::local &&
        token_at(tokens, i + 1).is(']'))
      blocks.push_back(tokens[i]);
  return blocks;
}

/// How often one block branches to a phi's block, and how often the phi names it.
struct PhiEdge {
  std::string name;
  uint32_t line = 0; ///< of the branch
  size_t branches = 0;
  size_t entries = 0;

  std::string describe() const {
    if (entries == 0)
      return fmt::format("the phi has no entry for {}, which branches here{}", name, on_line(line));
    if (branches == 0)
      return fmt::format("the phi has an entry for {}, which does not branch here", name);
    return fmt::format("the phi names {} {}, but it branches here {}{}", name,
                       counted(entries, "time"), counted(branches, "time"), on_line(line));
  }
};

} // namespace

Annotator::Annotator(std::string_view text, const ModuleSource& source)
    : text_(text), source_(source), has_debug_info_(contains_text(text, "!DIFile(")), lines_(text) {
}

bool Annotator::has_something_for(const Diagnostic& diagnostic) {
  return is_about_dominance(diagnostic) || is_about_predecessors(diagnostic) ||
         contains_text(diagnostic.detail, ", !dbg !");
}

void Annotator::annotate(Diagnostic& diagnostic, const char* position) {
  const PrintedNames names(diagnostic.detail, text_.substr(position - text_.data()));
  diagnostic.renumbered_detail = names.rename(
      diagnostic.renumbered_detail.empty() ? diagnostic.detail : diagnostic.renumbered_detail);
  if (source_.is_bitcode || diagnostic.renumbered_detail == diagnostic.detail)
    diagnostic.renumbered_detail.clear();

  const bool is_about_blocks = lacks_an_instruction(diagnostic) || is_about_numbering(diagnostic);
  if (!has_debug_info_ && !is_about_blocks && !has_something_for(diagnostic))
    return;
  const Statement* statement = outline().statement_at(position);
  if (statement == nullptr)
    return;
  if (is_about_dominance(diagnostic) && statement->opcode != nullptr)
    note_definition(diagnostic, *statement,
                    names.written_name(IrLexer(diagnostic.detail).next_code().text));
  else if (is_about_predecessors(diagnostic) && statement->opcode != nullptr)
    note_predecessors(diagnostic, *statement);
  else if (is_about_blocks && statement->text.data() == position)
    advise_on_terminator(diagnostic, *statement);

  if (statement->kind == IrStatement::Kind::entity) // it has no position, and a table may be huge
    return;
  const Origin origin = origin_of(*statement, outline());
  diagnostic.origin = origin.position;
  if (!origin.inlined_at.empty())
    diagnostic.notes.push_back({"the code was inlined at " + origin.inlined_at});
}

void Annotator::annotate(Diagnostic& diagnostic) {
  const std::vector<std::string_view> printed = printed_instructions(diagnostic.detail);
  const Statement* function = outline().definition_of("@" + diagnostic.function);
  if (printed.empty() || function == nullptr)
    return;
  const std::string_view at_fault =
      is_about_dominance(diagnostic) ? printed.back() : printed.front();
  const std::span<const Statement> body = outline().body_around(*function);
  if (const auto found = std::ranges::find(body, at_fault, &Statement::text); found != body.end())
    annotate(diagnostic, found->text.data());
}

const Outline& Annotator::outline() { return outline_ ? *outline_ : outline_.emplace(text_); }

const Annotator::Locals& Annotator::locals_around(const Statement& statement) {
  const Statement* function = &outline()[statement.function];
  if (locals_.function == function)
    return locals_;
  locals_ = {function};
  for (const Statement& member : outline().body_around(statement)) {
    if (member.name)
      locals_.definitions[member.name.name()] = &member;
    const std::vector<IrToken> tokens = lex_code(member.is_terminator() ? member.text : "");
    for (size_t i = 1; i < tokens.size(); ++i)
      if (tokens[i - 1].is("label") && tokens[i].kind == IrToken::Kind::local)
        locals_.branches_to[tokens[i].name()].push_back(&member);
  }
  return locals_;
}

const Annotator::Statement* Annotator::label_of(const Statement& statement) {
  const Statement& first = outline()[statement.block];
  return first.kind == IrStatement::Kind::label ? &first : nullptr;
}

uint32_t Annotator::line_of(const Statement& statement) {
  if (source_.is_bitcode)
    return 0;
  return source_.file_line(lines_.line_at(Span::of(statement.text, text_).begin));
}

void Annotator::note_definition(Diagnostic& diagnostic, const Statement& use,
                                std::string_view name) {
  if (!name.starts_with('%'))
    return;
  const Statement* definition =
      locals_around(use).definitions.lookup(IrToken{name, IrToken::Kind::local}.name());
  if (definition == nullptr)
    return;
  const uint32_t line = line_of(*definition);
  std::string where = on_line(line);
  if (definition->block == use.block && definition > &use)
    append_item(where, ",", " later in the same block");
  else if (const Statement* label = label_of(*definition))
    append_item(where, ",", " in block " + as_operand(*label));
  if (!where.empty())
    diagnostic.notes.push_back({fmt::format("{} is defined{}", name, where), line});
}

void Annotator::note_predecessors(Diagnostic& diagnostic, const Statement& phi) {
  const Statement* own_label = label_of(phi);
  if (own_label == nullptr)
    return;
  const Locals& locals = locals_around(phi);
  llvm::MapVector<const Statement*, PhiEdge> edges; // by the first statement of the other block
  for (const Statement* branch : locals.branches_to.lookup(own_label->name.name())) {
    PhiEdge& edge = edges[&outline()[branch->block]];
    const Statement* label = label_of(*branch);
    edge.name = label != nullptr ? as_operand(*label) : "the block without a label";
    edge.line = line_of(*branch);
    ++edge.branches;
  }
  // The text does not say which number a block without a label has. So nothing is said of such
  // blocks if both the phi and the branches have some.
  const auto lacks_label = [](const auto& edge) {
    return edge.first->kind != IrStatement::Kind::label;
  };
  const bool has_unlabelled_predecessor = std::ranges::any_of(edges, lacks_label);
  std::vector<PhiEdge> faults;
  for (const IrToken& block : incoming_blocks(phi.text)) {
    if (const Statement* label = locals.definitions.lookup(block.name())) {
      edges[label].name = block.text;
      ++edges[label].entries;
    } else if (has_unlabelled_predecessor) {
      edges.remove_if(lacks_label);
    } else {
      faults.push_back({.name = std::string(block.text), .entries = 1});
    }
  }
  for (const auto& [block, edge] : edges)
    if (edge.branches != edge.entries)
      faults.push_back(edge);

  const size_t shown = std::min(faults.size(), most_notes_on_a_phi);
  for (const PhiEdge& fault : std::span(faults).first(shown))
    diagnostic.notes.push_back({fault.describe(), fault.line});
  if (shown < faults.size())
    diagnostic.notes.push_back(
        {fmt::format("the phi is wrong about {}", counted(faults.size() - shown, "more block"))});
}

/// The parser takes whatever follows a terminator for a new block, and notices that a block has no
/// terminator only at the next label or at the closing brace.
void Annotator::advise_on_terminator(Diagnostic& diagnostic, const Statement& at_fault) {
  using Kind = IrStatement::Kind;
  const bool ends_block = at_fault.kind == Kind::label || at_fault.kind == Kind::function_end;
  const Statement* last = ends_block ? outline().statement_before(at_fault) : &at_fault;
  if (ends_block != lacks_an_instruction(diagnostic) || last == nullptr ||
      (ends_block && last->is_terminator()))
    return;
  const Statement& first = outline()[last->block];
  const Statement* before = outline().statement_before(first);
  if (first.kind != Kind::label && before != nullptr && before->is_terminator() &&
      (ends_block || &first == last))
    diagnostic.hint = fmt::format(
        "line {} follows a terminator, on line {}, so it starts a new block, which {}",
        line_of(first), line_of(*before), ends_block ? "has no terminator" : "takes a number");
  else if (ends_block && (last->opcode != nullptr || last->kind == Kind::label))
    diagnostic.hint = fmt::format(
        "the block that ends on line {} needs a terminator, such as br or ret", line_of(*last));
}

} // namespace irscan
