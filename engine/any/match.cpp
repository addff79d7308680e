// The jobs of `irscan match`. The matcher itself is index/match/matcher.cpp.
#include "engine/any/instructions.h"
#include "engine/any/jobs.h"
#include "engine/any/module.h"
#include "engine/any/table.h"
#include "index/lex/ir_syntax.h"
#include "index/match/matcher.h"
#include "index/match/pattern_writer.h"
#include "index/match/stored_table.h"
#include "support/characters.h"

#include <fmt/format.h>

#include <set>

namespace irscan::any {
namespace {

/// An instruction that an upgrade made from nothing takes the place of the next one in its block.
TextPlace nearest_place(Module& module, LLVMValueRef function, LLVMValueRef instruction) {
  for (; instruction != nullptr; instruction = api.GetNextInstruction(instruction))
    if (const TextPlace place = module.place_of(function, instruction); place.line != 0)
      return place;
  return {.line = 1};
}

bool may_have_match(LLVMValueRef function, const Pattern& pattern) {
  for (LLVMBasicBlockRef block : blocks_of(function))
    for (LLVMValueRef instruction : instructions_of(block))
      if (may_match_opcode(pattern, opcode_of(instruction).name))
        return true;
  return false;
}

/// `@src`, or else the first that has a body; null if none has.
LLVMValueRef function_to_imitate(LLVMModuleRef module) {
  if (LLVMValueRef source = api.GetNamedFunction(module, "src");
      source && !api.IsDeclaration(source))
    return source;
  const std::vector<LLVMValueRef> definitions = definitions_of(module);
  return definitions.empty() ? nullptr : definitions.front();
}

} // namespace

MatchJob::Reply match(const MatchJob& job, std::string_view input) {
  // Bitcode is loaded as for its disassembly, so that the lines are those that searches see.
  const bool is_bitcode = job.form.is_bitcode;
  const ModuleForm form = is_bitcode ? ModuleForm{.is_bitcode = true} : job.form;
  const auto module =
      load_module(input, form, is_bitcode ? Checks::debug_info : Checks::none, Places::find);
  if (module->get() == nullptr)
    return {};

  MatchJob::Reply reply{.parsed = true};
  const auto pattern = decode<Pattern>(job.pattern);
  Tabulator tabulator(module->get());
  TableMatcher matcher(tabulator.table(), pattern, job.ordered);
  OperandNames names(module->get());
  for (LLVMValueRef function : definitions_of(module->get())) {
    if (!may_have_match(function, pattern))
      continue;
    const auto place_of = [&](ValueId id) {
      return nearest_place(*module, function, tabulator.value(id));
    };
    tabulator.tabulate(function);
    for (const InstructionMatch& found : matcher.find_matches()) {
      if (is_bitcode && reply.matches.empty())
        module->print(job.name);
      const auto [line, column] = place_of(found.instructions.front());
      PlacedMatch& placed = reply.matches.emplace_back(PlacedMatch{line, column});
      for (const ValueId related : std::span(found.instructions).subspan(1))
        placed.related_lines.push_back(place_of(related).line);
      for (const auto& [name, value] : found.bindings)
        placed.bindings.emplace_back(name, names.operand_text(function, tabulator.value(value)));
      if (pattern.binds_type)
        placed.bindings.emplace_back(type_binding,
                                     tabulator.table().type_of(found.instructions.front()));
    }
  }
  return reply;
}

std::string table_of(LLVMModuleRef module) {
  Tabulator tabulator(module);
  DraftTable draft;
  for (LLVMValueRef function : definitions_of(module))
    draft.add_function(tabulator.tabulate(function),
                       [&](ValueId id) { return name_of(tabulator.value(id)); });
  OperandNames names(module);
  std::vector<std::string> texts(tabulator.table().shared_values.size());
  for (ValueId place = 0; place < texts.size(); ++place)
    texts[place] = names.text_without_printing_all(tabulator.value(shared_value + place));
  draft.add_dictionary(tabulator.table(), texts);
  return encode(draft);
}

DerivePatternJob::Reply derive_pattern(const DerivePatternJob& job, std::string_view input) {
  const auto module = load_module(input, job.form, Checks::none);
  if (module->get() == nullptr)
    return {.error = module->complaints.front()};
  LLVMValueRef function = function_to_imitate(module->get());
  if (function == nullptr)
    return {};
  Tabulator tabulator(module->get());
  OperandNames names(module->get());
  return {.function = names.operand_text(function, function),
          .pattern = pattern_of_result(tabulator.tabulate(function), [&](ValueId id) {
            return names.operand_text(function, tabulator.value(id));
          })};
}

// The C interface can parse nothing less than a module, so the type is made a function's result.
SpellTypeJob::Reply spell_type(const SpellTypeJob&, std::string_view type) {
  // These are the only types of operands that no function can return.
  if (type == "label" || type == "metadata")
    return {std::string(type),
            uint32_t(type == "label" ? LLVMLabelTypeKind : LLVMMetadataTypeKind)};
  std::vector<IrToken> tokens;
  std::set<std::string_view> structures;
  IrLexer lexer(type);
  while (const IrToken token = lexer.next_code()) {
    tokens.push_back(token);
    if (token.kind == IrToken::Kind::local && ascii::is_digit(token.text[1]))
      return {.error = "a numbered type means nothing outside its own module"};
    if (token.kind == IrToken::Kind::local)
      structures.insert(token.text);
  }
  // LLVM would take the `noundef` of "noundef i32" for an attribute, and "i32 x" for a bad name.
  const size_t end = type_end(tokens, 0);
  if (end == 0 && (tokens.empty() || tokens[0].kind == IrToken::Kind::word))
    return {.error = "expected type"};
  if (end != 0 && end < tokens.size())
    return {.error = "expected end of string"};

  std::string text = fmt::format("declare {}\n@f()\n", type);
  for (const std::string_view name : structures)
    text += fmt::format("{} = type opaque\n", name);
  const auto module = parse_text(text);
  if (module->get() == nullptr)
    return {.error = module->complaints.front().message};
  LLVMTypeRef parsed =
      api.GetReturnType(api.GlobalGetValueType(api.GetNamedFunction(module->get(), "f")));
  return {spell(parsed), digest_of(parsed)};
}

} // namespace irscan::any
