#include "scanner/reduce/steps.h"

#include "index/lex/ir_tokens.h"
#include "scanner/edit/blocks.h"
#include "scanner/edit/phrases.h"

#include <fmt/format.h>

#include <algorithm>

namespace irscan::reduce {

using namespace edit;

namespace {

/// The blocks of a function, at their places in the draft.
std::vector<FunctionBlock> blocks_at(const Draft& draft, size_t function) {
  std::vector<FunctionBlock> blocks =
      blocks_in(std::span(draft.statements).subspan(function, draft.end_of(function) - function));
  for (FunctionBlock& block : blocks) {
    block.begin += function;
    block.end += function;
  }
  return blocks;
}

bool has_focus(const Draft& draft, const FunctionBlock& block) {
  return std::ranges::any_of(std::span(draft.statements).first(block.end).subspan(block.begin),
                             &Statement::is_focus);
}

/// Edits of one sort stay together, so that a run of them can succeed at once.
Edits joined(std::span<Edits> sorts) {
  Edits edits;
  for (Edits& sort : sorts)
    std::ranges::move(sort, std::back_inserter(edits));
  return edits;
}

Edit end_block_with(size_t terminator, const std::string& text) {
  return [=](Editor& editor) {
    editor.mending.matches_phis = true;
    const Statement& old = editor.draft()[terminator];
    if (old.is("invoke")) {
      editor.replace(terminator, std::string(call_of(old).text));
      editor.insert_before(terminator + 1, Statement::of(text));
    } else {
      editor.replace(terminator, text);
    }
  };
}

void add_case_edits(Edits& edits, const Draft& draft, size_t place) {
  const Lexed lexed(draft[place]);
  const std::vector<IrOperand> operands = operands_of(lexed.read);
  for (size_t value = 2; value + 1 < operands.size(); value += 2)
    if (!operands[value].type.empty())
      edits.emplace_back(
          [place, span = Span{lexed.span_of(operands[value].type).begin,
                              lexed.span_of(operands[value + 1].value).end}](Editor& editor) {
            editor.mending.matches_phis = true;
            editor.replace(place, span, "");
          });
}

} // namespace

Edits drop_blocks(const Draft& draft) {
  Edits edits;
  for (const size_t function : draft.functions())
    for (const FunctionBlock& block : blocks_at(draft, function))
      // An entry that leads nowhere gives its place to the next block.
      if ((block.begin > function + 1 || (block.successors.empty() && block.end < draft.size() &&
                                          draft[block.end].kind == Kind::label)) &&
          !has_focus(draft, block))
        edits.emplace_back([begin = block.begin, end = block.end](Editor& editor) {
          editor.mending.matches_phis = true;
          for (size_t place = begin; place < end; ++place)
            editor.remove(place);
        });
  return edits;
}

Edits fold_branches(const Draft& draft) {
  std::array<Edits, 4> sorts;
  auto& [to_first, to_second, to_nowhere, cases] = sorts;
  for (const size_t function : draft.functions())
    for (const FunctionBlock& block : blocks_at(draft, function)) {
      const size_t last = block.end - 1;
      const auto branch_to = [&](size_t successor) {
        return end_block_with(last, fmt::format("br label {}", block.successors[successor].text));
      };
      if (draft[last].is("switch"))
        add_case_edits(cases, draft, last);
      // An invoke that is cut short has no call to be made of it.
      if (draft[last].is("invoke") ? call_of(draft[last]).is("invoke") : draft[last].is_focus)
        continue;
      if (block.successors.size() > 1)
        to_first.push_back(branch_to(0));
      if (block.successors.size() > 1 && !draft[last].is("invoke"))
        to_second.push_back(branch_to(1));
      if (draft[last].is_terminator() && !draft[last].is("ret") && !draft[last].is("unreachable"))
        to_nowhere.push_back(end_block_with(last, "unreachable"));
    }
  return joined(sorts);
}

Edits merge_blocks(const Draft& draft) {
  Edits edits;
  for (const size_t function : draft.functions()) {
    const std::vector<FunctionBlock> blocks = blocks_at(draft, function);
    llvm::DenseMap<Name, size_t> edges_to;
    llvm::DenseMap<Name, const FunctionBlock*> named;
    for (const FunctionBlock& block : blocks) {
      named[name_in(block.label)] = &block;
      for (const IrToken& successor : block.successors)
        ++edges_to[name_in(successor)];
    }
    for (const FunctionBlock& block : blocks) {
      if (block.successors.size() != 1 || !draft[block.end - 1].is("br") || !block.label)
        continue;
      const FunctionBlock* next = named.lookup(name_in(block.successors[0]));
      if (next == nullptr || next == &block || edges_to[name_in(next->label)] != 1)
        continue;
      edits.emplace_back([block, next = *next](Editor& editor) {
        editor.remove(block.end - 1);
        editor.substitute(next.begin, name_in(next.label), reference_to(block.label));
        for (size_t place = next.begin; place < next.end; ++place) {
          const Statement& moved = editor.draft()[place];
          const std::vector<Incoming> incoming =
              moved.is("phi") ? incoming_of(moved) : std::vector<Incoming>();
          if (!incoming.empty() && !moved.is_focus)
            editor.substitute(place, moved.name(), incoming[0].value);
          else if (moved.kind != Kind::label && next.begin == block.end)
            continue;
          else if (moved.kind != Kind::label)
            editor.move_before(block.end - 1, place);
          editor.remove(place);
        }
      });
    }
  }
  return edits;
}

Edits drop_instructions(const Draft& draft) {
  Edits edits;
  for (const size_t function : draft.functions())
    for (size_t place = function + 1, end = draft.end_of(function); place < end; ++place)
      if (const Statement& statement = draft[place];
          !statement.is_focus && !statement.is_terminator() && statement.kind != Kind::label &&
          statement.kind != Kind::function_end)
        edits.emplace_back([place](Editor& editor) { editor.remove(place); });
  return edits;
}

Edits bypass_instructions(const Draft& draft) {
  constexpr size_t most_operands = 3;
  std::array<Edits, most_operands> by_operand;
  for (size_t place = 0; place < draft.size(); ++place) {
    if (!draft[place].opcode || !draft[place].defined || draft[place].is_focus ||
        draft[place].is_terminator())
      continue;
    const Lexed lexed(draft[place]);
    const std::vector<IrOperand> operands = operands_of(lexed.read);
    for (size_t number = 0; number < std::min(operands.size(), most_operands); ++number)
      by_operand[number].emplace_back(
          [place, text = text_of(operands[number].value)](Editor& editor) {
            editor.substitute(place, editor.draft()[place].name(), std::string(text));
            editor.remove(place);
          });
  }
  return joined(by_operand);
}

Edits return_nothing(const Draft& draft) {
  Edits edits;
  for (const size_t function : draft.functions()) {
    const Lexed head(draft[function]);
    const size_t name = head.parameters() - 1;
    size_t type = 1;
    while (type < name && type_end(head.tokens, type) != name)
      type = group_end(head.tokens, type);
    if (type >= name)
      continue;
    edits.emplace_back(
        [=, span = head.span_of(IrTokens(head.tokens).first(name).subspan(type))](Editor& editor) {
          editor.replace(function, span, "void");
          for (size_t place = function, end = editor.draft().end_of(function); place < end; ++place)
            if (const Statement& last = editor.draft()[place];
                (last.is("ret") && !last.text.starts_with("ret void")) || last.is("unreachable"))
              editor.replace(place, "ret void");
        });
  }
  return edits;
}

} // namespace irscan::reduce
