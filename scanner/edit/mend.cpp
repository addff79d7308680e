// In turn: substitutions are made, branches to a lost block go on to where that block led, phis get
// an entry for each edge, and uses of a lost value get a filler.
#include "scanner/edit/mend.h"

#include "index/lex/ir_tokens.h"
#include "scanner/edit/blocks.h"
#include "scanner/edit/editor.h"
#include "scanner/edit/phrases.h"
#include "support/text.h"

#include <fmt/format.h>
#include <llvm/ADT/DenseSet.h>

namespace irscan::edit {
namespace {

using Function = std::vector<Statement>;
using NameSet = llvm::DenseSet<Name>;

NameSet locals_of(std::span<const Statement> function) {
  NameSet names;
  const Lexed head(function.front());
  const std::vector<bool> is_parameter = find_local_values(head.read);
  for (size_t place = 0; place < is_parameter.size(); ++place)
    if (is_parameter[place])
      names.insert(name_in(head.tokens[place]));
  for (const Statement& statement : function.subspan(1))
    if (statement.defined)
      names.insert(statement.name());
  return names;
}

/// `replace` is given each use of one of `names`, and the type that is written for it, if any.
template <class Names, class Replace>
void replace_uses(Function& function, const Names& names, const Replace& replace) {
  for (Statement& statement : std::span(function).subspan(names.empty() ? function.size() : 1)) {
    bool has_one = false;
    for_each_name(statement, [&](const Name& name) { has_one |= names.count(name) > 0; });
    if (!has_one)
      continue;
    const Lexed lexed(statement);
    const std::vector<bool> is_value = find_local_values(lexed.read);
    const std::vector<IrOperand> operands = operands_of(lexed.read);
    std::vector<std::pair<Span, std::string>> replacements;
    for (const IrToken& token : lexed.tokens) {
      if (!is_value[lexed.place_of(token)] || &token == lexed.read.defined() ||
          names.count(name_in(token)) == 0)
        continue;
      std::string type = &token == callee_of(lexed.read) ? "ptr" : "";
      for (const IrOperand& operand : operands)
        if (operand.value.data() == &token)
          type = spell_type(operand.type.empty() ? operands.front().type : operand.type);
      const bool is_pad = (&token)[-1].is("within") || (&token)[-1].is("from");
      replacements.emplace_back(lexed.span_of(token), replace(token, is_pad ? "token" : type));
    }
    statement = edited(statement, std::move(replacements));
  }
}

void substitute(Function& function, const Substitutions& substitutions) {
  replace_uses(function, substitutions, [&](IrToken token, const std::string&) {
    // What takes a name's place may be replaced in its turn, perhaps in a circle.
    std::string_view text = token.text;
    for (size_t steps = 0; steps < substitutions.size(); ++steps) {
      const auto found = substitutions.find(name_in(token));
      if (found == substitutions.end())
        break;
      token = IrLexer(text = found->second).next();
    }
    return std::string(text);
  });
}

class BranchMender {
public:
  BranchMender(std::span<const Statement> original, const NameSet& lost) : lost_(lost) {
    for (FunctionBlock& block : blocks_in(original)) {
      if (original[block.end - 1].is("invoke") && block.successors.size() > 1)
        block.successors.resize(1); // only an invoke may lead to a landing pad
      if (lost.contains(name_in(block.label)))
        successors_[name_in(block.label)] = std::move(block.successors);
    }
  }

  void mend(Function& function) {
    if (successors_.empty())
      return;
    Function mended;
    for (const Statement& statement : function)
      if (statement.is_terminator())
        mend_terminator(statement, mended);
      else
        mended.push_back(statement);
    function = std::move(mended);
  }

private:
  /// The nearest block that is left, going on from `start`; of kind `end` if there is none.
  IrToken follow(const IrToken& start) const {
    std::vector<IrToken> queue = {start};
    NameSet seen;
    for (size_t next = 0; next < queue.size(); ++next) {
      const Name name = name_in(queue[next]);
      if (!lost_.contains(name))
        return queue[next];
      if (const auto found = successors_.find(name);
          found != successors_.end() && seen.insert(name).second)
        queue.insert(queue.end(), found->second.begin(), found->second.end());
    }
    return {};
  }

  void mend_terminator(const Statement& terminator, Function& out) const {
    const std::vector<IrToken> targets = targets_of(terminator);
    std::vector<std::pair<Span, std::string>> redirections;
    IrToken first_left;
    bool has_dead_end = false;
    for (const IrToken& target : targets) {
      const bool unwinds = terminator.is("invoke") && &target != targets.data();
      const IrToken goal = unwinds && lost_.contains(name_in(target)) ? IrToken() : follow(target);
      has_dead_end |= !goal;
      if (!first_left && !unwinds)
        first_left = goal;
      if (goal.text.data() != target.text.data())
        redirections.emplace_back(Span::of(target.text, terminator.text), goal.text);
    }
    if (!has_dead_end)
      return out.push_back(edited(terminator, std::move(redirections)));
    if (terminator.is("invoke"))
      out.push_back(call_of(terminator));
    out.push_back(
        Statement::of(first_left ? fmt::format("br label {}", first_left.text) : "unreachable"));
  }

  const NameSet& lost_;
  llvm::DenseMap<Name, std::vector<IrToken>> successors_; ///< of the lost blocks
};

/// Empty if no entry is left.
std::string entries_for(const Statement& phi, std::span<const IrToken> predecessors) {
  const std::vector<Incoming> old = incoming_of(phi);
  std::string entries;
  const auto add = [&](std::string_view value, std::string_view block) {
    append_item(entries, ", ", fmt::format("[ {}, {} ]", value, block));
  };
  const auto entry_of = [&](const IrToken& block) {
    return std::ranges::find(old, name_in(block), [](auto& one) { return name_in(one.block); });
  };
  const auto is_predecessor = [&](const Incoming& entry) {
    return std::ranges::count(predecessors, name_in(entry.block), name_in) > 0;
  };
  // A new edge takes the value of one that is gone, as it has probably taken that one's place.
  auto spare = std::ranges::find_if_not(old, is_predecessor);
  const auto take_spare = [&] {
    const auto taken = spare;
    if (spare != old.end())
      if (const auto next = std::find_if_not(spare + 1, old.end(), is_predecessor);
          next != old.end())
        spare = next;
    return taken;
  };
  llvm::DenseMap<Name, std::string> values;
  for (const IrToken& block : predecessors) {
    auto [value, is_new] = values.try_emplace(name_in(block));
    if (is_new) {
      const auto entry = entry_of(block) != old.end() ? entry_of(block) : take_spare();
      value->second = entry != old.end() ? entry->value : "poison";
    }
    add(value->second, reference_to(block));
  }
  return entries;
}

/// For a phi whose fault may be that its entries do not match.
std::string surviving_entries(const Statement& phi, const NameSet& lost) {
  std::string entries;
  for (const auto& [value, block] : incoming_of(phi))
    if (!lost.contains(name_in(block)))
      append_item(entries, ", ", fmt::format("[ {}, {} ]", value, block.text));
  return entries;
}

void match_phis(Function& function, const NameSet& lost, bool spares_focus) {
  const std::vector<FunctionBlock> blocks = blocks_in(function);
  llvm::DenseMap<Name, std::vector<IrToken>> predecessors;
  const Function before = function; // the tokens point into its texts
  for (const FunctionBlock& block : blocks)
    for (const IrToken& successor : block.successors)
      if (block.label)
        predecessors[name_in(successor)].push_back(block.label);
  for (const FunctionBlock& block : blocks)
    for (Statement& phi : std::span(function).subspan(block.begin, block.end - block.begin))
      if (phi.is("phi")) {
        const std::string entries = phi.is_focus && spares_focus
                                        ? surviving_entries(phi, lost)
                                        : entries_for(phi, predecessors[name_in(block.label)]);
        phi = entries.empty() ? Statement() : with_incoming(phi, entries);
      }
  std::erase_if(function, [](const Statement& statement) { return statement.text.empty(); });
}

void fill_in(Function& function, const NameSet& lost, Mending::Filler filler) {
  std::string parameters;
  NameSet added;
  const Function before = function; // likewise
  replace_uses(function, lost, [&](const IrToken& token, const std::string& type) {
    if (type.empty() || type == "label" || (filler == Mending::Filler::poison && type != "token"))
      return std::string("poison");
    if (filler != Mending::Filler::parameter || type == "token")
      return zero_of(type);
    if (added.insert(name_in(token)).second)
      parameters += fmt::format(", {} {}", type, token.text);
    return std::string(token.text);
  });
  if (parameters.empty())
    return;
  const Lexed head(function.front());
  const IrTokens tokens = head.tokens;
  const size_t closing = group_end(tokens, head.parameters()) - 1;
  const size_t at = head.span_of(tokens[closing - (tokens[closing - 1].text == "...")]).begin;
  function.front() = edited(function.front(), {{{at, at}, parameters + ", "}});
}

} // namespace

void mend_function(std::vector<Statement>& function, std::span<const Statement> original,
                   const Substitutions& substitutions, Mending mending) {
  substitute(function, substitutions);
  const auto find_lost = [&, before = locals_of(original)] {
    NameSet lost = before;
    for (const Name& name : locals_of(function))
      lost.erase(name);
    return lost;
  };
  NameSet lost = find_lost();
  if (!lost.empty())
    BranchMender(original, lost).mend(function);
  if (mending.matches_phis) {
    match_phis(function, lost, mending.spares_focus);
    lost = find_lost();
  }
  if (!lost.empty())
    fill_in(function, lost, mending.filler);
}

} // namespace irscan::edit
