#include "index/lex/machine_syntax.h"

#include "index/lex/ir_tokens.h"
#include "index/lex/machine_lexer.h"
#include "support/text.h"

#include <algorithm>

namespace irscan {
namespace {

bool is_register_flag(const IrToken& token) {
  constexpr std::string_view flags[] = {"implicit",  "implicit-def", "def",      "dead",
                                        "killed",    "undef",        "internal", "renamable",
                                        "debug-use", "early-clobber"};
  return is_one_of(token.text, flags);
}

bool is_instruction_flag(const IrToken& token) {
  constexpr std::string_view flags[] = {"frame-setup",   "frame-destroy", "nnan",     "ninf",
                                        "nsz",           "arcp",          "contract", "afn",
                                        "reassoc",       "nuw",           "nsw",      "nusw",
                                        "exact",         "nneg",          "disjoint", "nofpexcept",
                                        "unpredictable", "noconvergent",  "samesign", "inbounds"};
  return is_one_of(token.text, flags);
}

/// These follow the operands, and are written like them.
bool is_attachment(const IrToken& token) {
  constexpr std::string_view words[] = {"debug-location",
                                        "debug-instr-number",
                                        "pre-instr-symbol",
                                        "post-instr-symbol",
                                        "heap-alloc-marker",
                                        "pcsections",
                                        "mmra",
                                        "cfi-type",
                                        "deactivation-symbol"};
  return is_one_of(token.text, words);
}

bool is_physical_register(const IrToken& token) {
  return token.kind == IrToken::Kind::word && (token.text[0] == '$' || token.text == "_");
}

bool may_be_register(const IrToken& token) {
  return token.kind == IrToken::Kind::local || token.kind == IrToken::Kind::pattern ||
         is_physical_register(token);
}

/// The place after the `.sub0`, `:gr32` or `(s32)` at `place`; `place` itself if none is there.
size_t register_suffix_end(IrTokens tokens, size_t place) {
  const IrToken& first = token_at(tokens, place);
  const IrToken& second = token_at(tokens, place + 1);
  if (first.is('('))
    return group_end(tokens, place);
  const bool is_named = second.kind == IrToken::Kind::word || second.kind == IrToken::Kind::pattern;
  return (first.is('.') || first.is(':')) && is_named ? place + 2 : place;
}

/// The place after the `=`, or 0 if the tokens do not start by defining registers.
size_t definitions_end(IrTokens tokens) {
  for (size_t place = 0; place < tokens.size();) {
    const IrToken& token = tokens[place];
    if (token.is('='))
      return place + 1;
    if (may_be_register(token) || is_register_flag(token) || token.is(','))
      ++place;
    else if (const size_t end = register_suffix_end(tokens, place); end > place)
      place = end;
    else
      break;
  }
  return 0;
}

bool starts_block(const IrToken& token) {
  return token.kind == IrToken::Kind::word && token.text.starts_with("bb.");
}

/// Once there are slot indexes, each line of a dump starts with one, such as `16B`.
IrTokens without_slot_index(IrTokens tokens) {
  const IrToken& first = token_at(tokens, 0);
  return tokens.subspan(first.kind == IrToken::Kind::number && first.text.ends_with('B') ? 1 : 0);
}

/// An instruction may follow `bb.1 (align 4):` on its line.
IrTokens without_label(IrTokens tokens) {
  if (!starts_block(token_at(tokens, 0)))
    return tokens;
  const size_t colon = token_at(tokens, 1).is('(') ? group_end(tokens, 1) : 1;
  return tokens.subspan(token_at(tokens, colon).is(':') ? colon + 1 : 0);
}

std::optional<MachineInstruction> read_instruction(IrTokens tokens) {
  size_t place = definitions_end(tokens);
  while (place < tokens.size() &&
         (is_instruction_flag(tokens[place]) || tokens[place].kind == IrToken::Kind::pattern))
    ++place;
  const IrToken& word = token_at(tokens, place);
  // `liveins:` and `successors:` are no instructions, but `LOAD_STACK_GUARD :: (load)` is one.
  if (word.kind != IrToken::Kind::word || is_physical_register(word) || starts_block(word) ||
      (token_at(tokens, place + 1).is(':') && !token_at(tokens, place + 2).is(':')))
    return std::nullopt;
  return MachineInstruction{tokens, place};
}

bool is_plausible_machine_ir(const MachineInstruction& instruction) {
  const std::string_view opcode = instruction.opcode().substr(0, instruction.opcode().find('{'));
  if (find_opcode(opcode) != nullptr)
    return false;
  // `%x = tail call` has no class or physical register before its `=`.
  const IrTokens defined = instruction.tokens.first(definitions_end(instruction.tokens));
  const auto capitals = std::ranges::count_if(opcode, ascii::is_upper);
  if (!defined.empty())
    return capitals > 0 || std::ranges::any_of(defined, [](const IrToken& token) {
             return token.is(':') || is_physical_register(token);
           });
  // `B %bb.1` and `RET 0, implicit $eax` show a name that assembly and prose would not have.
  const IrTokens rest = instruction.tokens.subspan(instruction.opcode_place + 1);
  if (opens_bracket(token_at(rest, 0)) && !token_at(rest, 0).is('<'))
    return false; // `SU(2): ...`
  const auto is_sign = [](const IrToken& token) {
    return token.kind == IrToken::Kind::local || is_physical_register(token) ||
           token.is("intrinsic") || token.is("load") || token.is("store");
  };
  // `S_ENDPGM 0` and a lone `G_STORE` show nothing against being machine IR.
  const auto is_neutral = [](const IrToken& token) {
    return token.kind == IrToken::Kind::number || token.kind == IrToken::Kind::pattern ||
           token.kind == IrToken::Kind::global || token.kind == IrToken::Kind::metadata ||
           token.is(',');
  };
  const bool is_capitalized_word = capitals == 1 && opcode.size() > 1 && ascii::is_upper(opcode[0]);
  return capitals > 0 && !is_capitalized_word &&
         (std::ranges::any_of(rest, is_sign) || std::ranges::all_of(rest, is_neutral) ||
          opcode == "CFI_INSTRUCTION" || opcode.starts_with("INLINEASM") ||
          opcode.ends_with("_LABEL"));
}

/// A check may quote an instruction after other words, as in `Scheduling SU(2) %0:gpr = COPY $x0`.
std::optional<MachineInstruction> read_checked_instruction(IrTokens tokens) {
  constexpr size_t most_skipped = 64;
  for (size_t first = 0; first < std::min(tokens.size(), most_skipped); ++first) {
    const IrTokens rest = tokens.subspan(first);
    if (first > 0 && (!may_be_register(rest[0]) || definitions_end(rest) == 0))
      continue;
    if (const auto found = read_instruction(rest); found && is_plausible_machine_ir(*found))
      return found;
  }
  return std::nullopt;
}

/// `s32` and `p0`; also `i32`, `f32` and `bf16`, as newer releases write them.
bool is_low_level_scalar(const IrToken& token) {
  constexpr std::string_view prefixes[] = {"s", "p", "i", "f", "bf"};
  const std::string_view prefix = without_trailing_digits(token.text);
  return prefix.size() < token.text.size() && is_one_of(prefix, prefixes);
}

} // namespace

std::span<const MachineInstruction> MachineLine::read(std::string_view line, IrDialect dialect) {
  lex_machine_line(line, dialect, tokens_);
  instructions_.clear();
  if (dialect == IrDialect::code && token_at(tokens_, 0).is('#')) // a comment of the YAML
    return {};
  // Braces go round the instructions of a bundle.
  for (IrTokens rest = without_label(without_slot_index(tokens_)); !rest.empty();) {
    size_t end = 0;
    while (end < rest.size() && !rest[end].is('{') && !rest[end].is('}'))
      end = group_end(rest, end);
    if (const auto instruction = dialect == IrDialect::check
                                     ? read_checked_instruction(rest.first(end))
                                     : read_instruction(rest.first(end)))
      instructions_.push_back(*instruction);
    rest = rest.subspan(std::min(end + 1, rest.size()));
  }
  return instructions_;
}

const IrToken* MachineLine::block() const {
  const IrToken& first = token_at(without_slot_index(tokens_), 0);
  return starts_block(first) ? &first : nullptr;
}

std::vector<std::string_view> MachineOperand::parts() const {
  std::vector<std::string_view> parts;
  for (size_t place = 0; place < value_place;) {
    const size_t end = tokens[place].is("target-flags") ? group_end(tokens, place + 1) : place + 1;
    parts.push_back(text_of(tokens.subspan(place, end - place)));
    place = end;
  }
  const IrTokens value = tokens.subspan(value_place);
  if (value.empty())
    return parts;
  if (!may_be_register(value[0])) {
    const bool is_typed = value.size() == 2 && type_end(value, 0) == 1; // `i32 7`
    if (is_typed)
      parts.push_back(value[0].text);
    parts.push_back(text_of(value.subspan(is_typed ? 1 : 0)));
    return parts;
  }
  parts.push_back(value[0].text);
  for (size_t place = 1, end = 0; (end = register_suffix_end(value, place)) > place; place = end)
    parts.push_back(value[place].is('(') ? text_of(value.subspan(place, end - place))
                                         : value[place + 1].text);
  return parts;
}

std::vector<MachineOperand> operands_of(const MachineInstruction& instruction) {
  std::vector<MachineOperand> operands;
  const auto add_all = [&](IrTokens list, bool are_definitions) {
    for_each_element(list, [&](IrTokens tokens) {
      MachineOperand& operand = operands.emplace_back(MachineOperand{tokens, 0, are_definitions});
      for (size_t& place = operand.value_place; place < tokens.size();) {
        operand.is_definition |= tokens[place].is("def") || tokens[place].is("implicit-def");
        if (tokens[place].is("target-flags"))
          place = group_end(tokens, place + 1);
        else if (is_register_flag(tokens[place]))
          ++place;
        else
          break;
      }
    });
  };
  const IrTokens tokens = instruction.tokens;
  if (const size_t end = definitions_end(tokens); end > 0)
    add_all(tokens.first(end - 1), true);
  const size_t first = instruction.opcode_place + 1;
  size_t end = first;
  while (end < tokens.size() && !is_attachment(tokens[end]) &&
         !(tokens[end].is(':') && token_at(tokens, end + 1).is(':')))
    end = group_end(tokens, end);
  add_all(tokens.subspan(first, end - first), false);
  return operands;
}

bool is_low_level_type(IrTokens tokens) {
  if (tokens.size() < 5)
    return tokens.size() == 1 && is_low_level_scalar(tokens[0]);
  const size_t count = tokens[1].is("vscale") && tokens[2].is("x") ? 3 : 1;
  return tokens.size() == count + 4 && tokens[0].is('<') && tokens[count + 1].is("x") &&
         is_low_level_scalar(tokens[count + 2]) && tokens.back().is('>');
}

std::vector<IrTokens> types_of(const MachineInstruction& instruction) {
  constexpr size_t longest_type = 7; // `<vscale x 4 x s32>`
  std::vector<IrTokens> types;
  const IrTokens tokens = instruction.tokens;
  for (size_t place = 0; place < tokens.size(); ++place) {
    if (tokens[place].is('(')) {
      const IrTokens near =
          tokens.subspan(place, std::min(longest_type + 2, tokens.size() - place));
      if (const IrTokens inner = enclosed_by(near, 0); is_low_level_type(inner))
        types.push_back(inner);
    } else if (place > instruction.opcode_place && tokens[place].kind == IrToken::Kind::word &&
               (place == instruction.opcode_place + 1 || tokens[place - 1].is(',')) &&
               type_end(tokens.subspan(place, 1), 0) == 1) {
      types.push_back(tokens.subspan(place, 1));
    }
  }
  return types;
}

const IrToken* intrinsic_of(const MachineInstruction& instruction) {
  const IrTokens tokens = instruction.tokens;
  for (size_t place = 0; place + 2 < tokens.size(); ++place)
    if (tokens[place].is("intrinsic") && tokens[place + 2].kind == IrToken::Kind::global)
      return &tokens[place + 2];
  return nullptr;
}

} // namespace irscan
