// LLVM keeps a function's instructions in the order in which they were written, so the two lists
// can be paired off. Only a call that LLVM upgrades breaks the pairing, since it may become several
// instructions or none. If that has happened, the text is parsed once more with a marker before and
// after each such call, and what lies between two markers came from that call.
#include "engine/any/places.h"

#include "engine/any/instructions.h"
#include "engine/any/module.h"
#include "index/lex/ir_syntax.h"
#include "support/characters.h"
#include "support/lines.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace irscan::any {
namespace {

/// Empty for a name such as `%0`, which LLVM does not keep.
std::string kept_name(const IrToken* name) {
  return name == nullptr || ascii::is_digit(name->text[1]) ? std::string() : name->name();
}

constexpr std::string_view list_start = "\n!irscan.numbers = !{";

bool defines_numbered_metadata(const IrStatement& statement) {
  const IrToken& name = statement.tokens[0];
  return statement.kind == IrStatement::Kind::entity && name.kind == IrToken::Kind::metadata &&
         kept_name(&name).empty();
}

std::string_view callee_name(const IrStatement& statement) {
  const IrToken* callee = callee_of(statement);
  return callee != nullptr ? callee->written_name() : "";
}

/// Besides intrinsics, LLVM upgrades the calls of Objective-C's runtime.
bool may_be_upgraded(const IrStatement& statement) {
  const std::string_view name = callee_name(statement);
  return statement.opcode->name == "call" &&
         (name.starts_with("llvm.") || name.starts_with("objc_") || name.starts_with("clang.arc"));
}

constexpr std::string_view debug_intrinsics[] = {
    "llvm.dbg.addr", "llvm.dbg.assign", "llvm.dbg.declare", "llvm.dbg.label", "llvm.dbg.value"};

/// Or a call that LLVM turns into one.
bool is_debug_record(const IrStatement& statement) {
  return statement.kind == IrStatement::Kind::debug_record ||
         is_one_of(callee_name(statement), debug_intrinsics);
}

/// Before LLVM 19 such calls stay instructions.
bool is_debug_call(LLVMValueRef instruction) {
  return api.major_version < 19 && opcode_of(instruction).name == "call" &&
         is_one_of(name_of(api.GetCalledValue(instruction)), debug_intrinsics);
}

} // namespace

TextPlace place_in(std::string_view text, size_t offset) {
  return {LineCounter(text).line_at(offset), uint32_t(offset - line_start(text, offset) + 1)};
}

std::string with_metadata_list(std::string_view text) {
  std::string list;
  IrReader reader(text);
  while (const IrStatement* statement = reader.next())
    if (defines_numbered_metadata(*statement))
      append_item(list, ", ", statement->tokens[0].text);
  return fmt::format("{}{}{}}}\n", text, list_start, list);
}

WrittenPlaces::WrittenPlaces(std::string_view text, const Reading& reading, LLVMModuleRef module)
    : text_(text), form_{reading}, module_(module) {
  using Kind = IrStatement::Kind;
  llvm::StringMap<size_t> named;
  std::vector<size_t> unnamed;
  LineCounter lines(text);
  size_t last_offset = 0;
  TextPlace place{1, 1};
  IrReader reader(text);
  while (const IrStatement* statement = reader.next()) {
    const size_t offset = Span::of(statement->tokens[0].text, text).begin;
    const uint32_t line = lines.line_at(offset);
    // Looking back for the start of a long line from each of its statements would be quadratic.
    const size_t start =
        line == place.line ? last_offset + 1 - place.column : line_start(text, offset);
    place = {line, uint32_t(offset - start + 1)};
    last_offset = offset;

    const IrToken* name = statement->defined();
    if (name != nullptr && (statement->kind == Kind::define || statement->kind == Kind::declare)) {
      if (const std::string kept = kept_name(name); kept.empty())
        unnamed.push_back(functions_.size());
      else
        named[kept] = functions_.size();
      functions_.push_back({place});
      top_level_["@" + name->name()] = place;
    } else if (defines_numbered_metadata(*statement)) {
      written_metadata_.push_back({place, name->text});
    } else if (name != nullptr && statement->kind == Kind::entity) {
      top_level_[name->text[0] + name->name()] = place;
    } else if (name != nullptr && statement->kind == Kind::label && !functions_.empty()) {
      functions_.back().labels[name->name()] = place;
    } else if (is_debug_record(*statement) && !functions_.empty()) {
      functions_.back().records.push_back(place);
    } else if (statement->opcode != nullptr && !functions_.empty()) {
      functions_.back().statements.push_back({place, statement->opcode->name});
      if (may_be_upgraded(*statement))
        upgradable_calls_.push_back(Span::of(text_of(statement->tokens), text));
    }
  }

  auto next_unnamed = unnamed.begin();
  for (LLVMValueRef function : functions_of(module)) {
    if (const auto found = named.find(name_of(function)); found != named.end())
      function_numbers_[function] = found->second;
    else if (name_of(function).empty() && next_unnamed != unnamed.end())
      function_numbers_[function] = *next_unnamed++;
  }
}

const WrittenPlaces::Function* WrittenPlaces::written_function(LLVMValueRef function) const {
  const auto found = function_numbers_.find(function);
  return found == function_numbers_.end() ? nullptr : &functions_[found->second];
}

void WrittenPlaces::pair_instructions(LLVMValueRef function) {
  paired_function_ = function;
  instructions_.clear();
  const Function* written = written_function(function);
  if (written == nullptr)
    return;
  std::vector<LLVMValueRef> parsed;
  size_t records = 0;
  for_each_instruction(function, [&](LLVMValueRef instruction) {
    if (is_debug_call(instruction))
      instructions_[instruction] = of_record(function, records++);
    else
      parsed.push_back(instruction);
  });
  const auto opcode_name = [](LLVMValueRef instruction) { return opcode_of(instruction).name; };
  if (!upgradable_calls_.empty() &&
      !std::ranges::equal(parsed, written->statements, {}, opcode_name, &Statement::opcode))
    find_origins();
  for (size_t number = 0; number < parsed.size(); ++number) {
    const size_t origin = number < written->origins.size() ? written->origins[number] : number;
    if (origin < written->statements.size())
      instructions_[parsed[number]] = written->statements[origin].place;
  }
}

void WrittenPlaces::find_origins() {
  constexpr std::string_view marker_name = "irscan marker ";
  std::string marked;
  size_t copied = 0;
  for (const Span call : std::exchange(upgradable_calls_, {}))
    for (const size_t offset : {call.begin, call.end}) {
      marked += text_.substr(copied, offset - copied);
      marked += fmt::format(R"( %"{}{}" = freeze i1 poison )", marker_name, marked.size());
      copied = offset;
    }
  marked += text_.substr(copied);
  const auto module = load_module(marked, form_, Checks::none);
  if (module->get() == nullptr)
    return;

  const std::vector<LLVMValueRef> twins = definitions_of(module->get());
  auto twin = twins.begin();
  for (LLVMValueRef function : definitions_of(module_)) {
    const auto written = function_numbers_.find(function);
    if (written == function_numbers_.end() || twin == twins.end())
      return;
    size_t statement = 0;
    bool is_between_markers = false;
    for_each_instruction(*twin++, [&](LLVMValueRef instruction) {
      if (is_debug_call(instruction))
        return;
      if (name_of(instruction).starts_with(marker_name))
        is_between_markers = !is_between_markers;
      else
        functions_[written->second].origins.push_back(statement);
      statement += size_t{!is_between_markers};
    });
  }
}

TextPlace WrittenPlaces::of_instruction(LLVMValueRef function, LLVMValueRef instruction) {
  if (function != paired_function_)
    pair_instructions(function);
  return instructions_.lookup(instruction);
}

TextPlace WrittenPlaces::of_record(LLVMValueRef function, size_t number) const {
  const Function* written = written_function(function);
  return written != nullptr && number < written->records.size() ? written->records[number]
                                                                : TextPlace{};
}

TextPlace WrittenPlaces::of_function(LLVMValueRef function) const {
  const Function* written = written_function(function);
  return written != nullptr ? written->place : TextPlace{};
}

TextPlace WrittenPlaces::of_label(LLVMValueRef function, std::string_view name) const {
  const Function* written = written_function(function);
  if (written == nullptr || written->statements.empty())
    return {};
  // Only the first block can do without a label.
  const auto found = written->labels.find(name);
  return found != written->labels.end() ? found->second : written->statements.front().place;
}

TextPlace WrittenPlaces::of_top_level(std::string_view name) const {
  return top_level_.lookup(name);
}

WrittenPlaces::Node WrittenPlaces::of_metadata(std::string_view name) {
  if (const std::vector<Node> written = std::exchange(written_metadata_, {}); !written.empty()) {
    const std::string printed = take_text(api.PrintModuleToString(module_));
    const size_t start = find_text(printed, list_start);
    IrLexer lexer(start == printed.npos ? "" : rest_of_line(printed, start + list_start.size()));
    // An element is a number, or an expression with commas of its own: `!DIExpression(DW_OP_plus,
    // 4)`.
    size_t number = 0;
    int depth = 0;
    for (IrToken token; number < written.size() && (token = lexer.next_code());) {
      depth += int{token.is('(')} - int{token.is(')')};
      number += size_t{depth == 0 && token.is(',')};
      if (token.kind == IrToken::Kind::metadata && kept_name(&token).empty())
        printed_metadata_[token.text] = written[number];
    }
  }
  return printed_metadata_.lookup(name);
}

} // namespace irscan::any
