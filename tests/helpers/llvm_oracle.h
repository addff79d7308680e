// Holds what irscan's lexer reads in a module against what LLVM's parser makes of the same text.
//
// Both sides describe the module as a sorted list of facts: each instruction with its opcode and
// intrinsic, each local value with the instructions that use it, and each global with their count.
#pragma once

#include "index/lex/ir_syntax.h"
#include "index/query/matcher.h"
#include "index/xref/symbols.h"
#include "scanner/inputs/intrinsic_names.h"

#include <fmt/format.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace irscan::oracle {

using Facts = std::vector<std::string>;
/// Instructions are numbered within their function. A block or a debug record has the number of
/// the instruction after it, and a parameter that of the first.
using Numbers = std::set<size_t>;

inline std::string describe_uses(std::string_view function, size_t definition,
                                 const Numbers& users) {
  std::string fact = fmt::format("@{}: the value from {} is used by", function, definition);
  for (const size_t user : users)
    fact += fmt::format(" {}", user);
  return fact;
}

inline std::string describe_instruction(std::string_view function, size_t number,
                                        std::string_view opcode, std::string_view intrinsic) {
  return fmt::format("@{}: {} is {} {}", function, number, opcode, intrinsic);
}

/// LLVM has one use for a constant however often it is written, and none for metadata.
inline bool has_plain_uses(const llvm::GlobalValue& global) {
  return global.hasName() && !global.isUsedByMetadata() && !global.getName().starts_with("llvm.") &&
         std::all_of(global.user_begin(), global.user_end(),
                     [](const llvm::User* user) { return llvm::isa<llvm::Instruction>(user); });
}

/// The values that an instruction names without being on their use lists.
inline std::vector<const llvm::Value*> unlisted_uses(const llvm::Instruction& instruction) {
  std::vector<const llvm::Value*> values;
  auto add = [&](const llvm::Metadata* metadata) {
    if (const auto* local = llvm::dyn_cast_or_null<llvm::LocalAsMetadata>(metadata))
      values.push_back(local->getValue());
    if (const auto* list = llvm::dyn_cast_or_null<llvm::DIArgList>(metadata))
      for (const llvm::ValueAsMetadata* argument : list->getArgs())
        values.push_back(argument->getValue());
  };
  if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction))
    values.assign(phi->block_begin(), phi->block_end());
  for (const llvm::Value* operand : instruction.operands())
    if (const auto* wrapped = llvm::dyn_cast_or_null<llvm::MetadataAsValue>(operand))
      add(wrapped->getMetadata());
  for (const llvm::DbgVariableRecord& record :
       llvm::filterDbgVars(instruction.getDbgRecordRange())) {
    add(record.getRawLocation());
    add(record.isDbgAssign() ? record.getRawAddress() : nullptr);
  }
  return values;
}

inline void add_parsed_facts(const llvm::Function& function, Facts& facts) {
  std::map<const llvm::Value*, size_t> numbers;
  std::map<const llvm::Value*, Numbers> users;
  const std::string name = function.getName().str();
  size_t number = 0;
  for (const llvm::Argument& argument : function.args())
    numbers[&argument] = 0;
  for (const llvm::BasicBlock& block : function) {
    numbers[&block] = number;
    for (const llvm::Instruction& instruction : block) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      const auto* callee =
          call ? llvm::dyn_cast<llvm::Function>(call->getCalledOperand()) : nullptr;
      const bool is_known = callee && callee->getIntrinsicID() != llvm::Intrinsic::not_intrinsic;
      facts.push_back(describe_instruction(
          name, number, instruction.getOpcodeName(),
          is_known ? llvm::Intrinsic::getBaseName(callee->getIntrinsicID()) : ""));
      for (const llvm::Value* value : unlisted_uses(instruction))
        users[value].insert(number);
      numbers[&instruction] = number++;
    }
  }
  for (const auto& [value, definition] : numbers) {
    for (const llvm::User* user : value->users())
      if (numbers.contains(user))
        users[value].insert(numbers.at(user));
    if (!users[value].empty())
      facts.push_back(describe_uses(name, definition, users[value]));
  }
}

inline Facts parsed_facts(const llvm::Module& module) {
  Facts facts;
  for (const llvm::Function& function : module)
    add_parsed_facts(function, facts);
  for (const llvm::GlobalValue& global : module.global_values())
    if (has_plain_uses(global))
      facts.push_back(fmt::format("@{} has {} uses", global.getName().str(), global.getNumUses()));
  std::ranges::sort(facts);
  return facts;
}

/// `module` only tells which globals to count.
inline Facts lexed_facts(std::string_view text, const llvm::Module& module,
                         IntrinsicNames intrinsics) {
  Facts facts;
  std::vector<size_t> instruction_ends;
  std::vector<Span> uncounted; // `uselistorder` and `blockaddress` name values without using them
  std::string function;
  size_t number = 0;
  IrReader reader(text);
  while (const IrStatement* statement = reader.next()) {
    const IrTokens tokens = statement->tokens;
    if (tokens[0].text.starts_with("uselistorder"))
      uncounted.push_back(Span::of(text_of(tokens), text));
    for (size_t place = 0; place + 5 <= tokens.size(); ++place)
      if (tokens[place].is("blockaddress"))
        uncounted.push_back(Span::of(text_of(tokens.subspan(place, 5)), text));
    if (statement->kind == IrStatement::Kind::define) {
      function = statement->defined()->name();
      function = module.getFunction(function) ? function : "";
      number = 0;
    } else if (statement->opcode) {
      const std::string_view intrinsic = called_intrinsic(*statement);
      const bool is_known = !intrinsic.empty() && intrinsics.find(intrinsic);
      facts.push_back(describe_instruction(function, number++, statement->opcode->name,
                                           is_known ? intrinsics.base_name(intrinsic) : ""));
      instruction_ends.push_back(Span::of(tokens.back().text, text).end);
    }
  }

  SymbolTable table;
  add_ir_symbols(text, {0, text.size()}, table);
  auto instructions_before = [&](size_t offset) {
    return std::ranges::upper_bound(instruction_ends, offset) - instruction_ends.begin();
  };
  std::map<uint32_t, size_t> definitions;
  std::map<uint32_t, std::vector<size_t>> uses;
  for (const Occurrence& occurrence : table.occurrences) {
    const uint32_t owner = table.symbols[occurrence.symbol].function;
    const size_t place =
        instructions_before(occurrence.span.begin) -
        (owner == no_function ? 0 : instructions_before(table.functions[owner].span.begin));
    if (occurrence.role != Occurrence::Role::use)
      definitions[occurrence.symbol] = place;
    else if (std::ranges::none_of(uncounted, [&](Span s) { return s.contains(occurrence.span); }))
      uses[occurrence.symbol].push_back(place);
  }
  for (const auto& [id, definition] : definitions) {
    const Symbol& symbol = table.symbols[id];
    const llvm::GlobalValue* global = module.getNamedValue(symbol.name);
    if (symbol.sigil == '@' && global && has_plain_uses(*global))
      facts.push_back(fmt::format("@{} has {} uses", symbol.name, uses[id].size()));
    if (symbol.function == no_function || uses[id].empty())
      continue;
    const std::string& owner = table.functions[symbol.function].name;
    facts.push_back(describe_uses(module.getFunction(owner) ? owner : "", definition,
                                  {uses[id].begin(), uses[id].end()}));
  }
  std::ranges::sort(facts);
  return facts;
}

} // namespace irscan::oracle
