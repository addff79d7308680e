// A failed check comes with the objects that the verifier printed. An instruction, a debug record
// or a global has a place of its own in the source map. Inline metadata and constants have none, so
// they get the place of the first thing that mentions them. Failing that, the function is blamed.
#include "engine/tuned/blame.h"

#include "engine/any/complaints.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace irscan::tuned {
namespace {

using llvm::dyn_cast;
using llvm::dyn_cast_if_present;
using Attachments = llvm::SmallVector<std::pair<unsigned, llvm::MDNode*>, 4>;

template <class Kind>
const Kind* value_as(Subject subject) {
  return dyn_cast_if_present<Kind>(dyn_cast<const llvm::Value*>(subject));
}

const void* address_of(Subject subject) {
  if (const auto* value = dyn_cast<const llvm::Value*>(subject))
    return value;
  if (const auto* metadata = dyn_cast<const llvm::Metadata*>(subject))
    return metadata;
  if (const auto* record = dyn_cast<const llvm::DbgRecord*>(subject))
    return record;
  return llvm::cast<const llvm::NamedMDNode*>(subject);
}

/// The first instruction named, unless a later one uses it: then the fault is in that use.
const llvm::Instruction* instruction_at_fault(const FailedCheck& complaint) {
  const llvm::Instruction* chosen = nullptr;
  for (const Subject subject : complaint.subjects) {
    const auto* instruction = value_as<llvm::Instruction>(subject);
    if (instruction && (!chosen || llvm::is_contained(instruction->operand_values(), chosen)))
      chosen = instruction;
  }
  return chosen;
}

const llvm::Function* function_around(Subject subject) {
  const llvm::BasicBlock* block = value_as<llvm::BasicBlock>(subject);
  if (const auto* instruction = value_as<llvm::Instruction>(subject))
    block = instruction->getParent();
  if (const auto* record = dyn_cast<const llvm::DbgRecord*>(subject))
    block = record->getMarker() ? record->getParent() : nullptr;
  if (const auto* argument = value_as<llvm::Argument>(subject))
    return argument->getParent();
  return block ? block->getParent() : nullptr;
}

const llvm::Function* function_at_fault(const FailedCheck& complaint) {
  if (complaint.checking)
    return complaint.checking;
  for (const Subject subject : complaint.subjects)
    if (const llvm::Function* function = function_around(subject))
      return function;
  return complaint.subjects.empty() ? nullptr : value_as<llvm::Function>(complaint.subjects[0]);
}

std::string callee_involved(const FailedCheck& complaint) {
  const auto* call = dyn_cast_if_present<llvm::CallBase>(instruction_at_fault(complaint));
  if (const auto* callee = call ? dyn_cast<llvm::Function>(call->getCalledOperand()) : nullptr)
    return callee->getName().str();
  for (const Subject subject : complaint.subjects)
    if (const auto* function = value_as<llvm::Function>(subject))
      return function->getName().str();
  return {};
}

std::string name_of_function(const llvm::Function& function) {
  if (function.hasName())
    return function.getName().str();
  std::string number;
  llvm::raw_string_ostream stream(number);
  function.printAsOperand(stream, /*PrintType=*/false);
  return number.substr(1);
}

} // namespace

Culprit Blamer::blame(const FailedCheck& complaint) {
  Culprit culprit{.callee = callee_involved(complaint)};
  const llvm::Function* function = function_at_fault(complaint);
  if (function)
    culprit.function = name_of_function(*function);
  if (!map_)
    return culprit;
  culprit.place = find_place(complaint, function);
  if (!culprit.place && function) {
    culprit.place = map_->definition(function);
    culprit.is_only_enclosing = culprit.place && !function->isDeclaration();
  }
  return culprit;
}

std::string Blamer::renumber(std::string_view detail) {
  if (!map_ || !any::names_numbered_metadata(detail))
    return {};
  if (!metadata_names_)
    metadata_names_ = map_->metadata_names(module_);
  const llvm::StringMap<std::string>& names = *metadata_names_;
  return any::renumber_metadata(detail, [&](std::string_view name) { return names.lookup(name); });
}

const char* Blamer::find_place(const FailedCheck& complaint, const llvm::Function* function) {
  // From the most exact kind of subject to the least.
  for (const Subject subject : complaint.subjects)
    if (llvm::isa<const llvm::DbgRecord*>(subject))
      if (const char* place = map_->definition(address_of(subject)))
        return place;
  if (const char* place = map_->definition(instruction_at_fault(complaint)))
    return place;
  for (const Subject subject : complaint.subjects) {
    const auto* argument = value_as<llvm::Argument>(subject);
    if (const char* place =
            map_->definition(argument ? argument->getParent() : address_of(subject)))
      return place;
  }
  for (const Subject subject : complaint.subjects)
    if (const char* place = find_mention(subject, function))
      return place;
  return nullptr;
}

const char* Blamer::find_mention(Subject subject, const llvm::Function* function) {
  const auto [entry, is_new] = mentions_.try_emplace(function);
  if (is_new && function)
    add_mentions(entry->second, *function);
  else if (is_new)
    entry->second = top_level_mentions();
  const char* place = entry->second.lookup(address_of(subject));
  return place || !function ? place : find_mention(subject, nullptr);
}

/// Walks all that `root` leads to. Each thing gets the place of the nearest definition above it.
void Blamer::add_mentions(Mentions& mentions, Subject root, const char* root_place) const {
  llvm::SmallVector<std::pair<Subject, const char*>> pending = {{root, root_place}};
  while (!pending.empty()) {
    auto [subject, place] = pending.pop_back_val();
    if (subject.isNull() || !mentions.try_emplace(address_of(subject), place).second)
      continue;
    const auto visit = [&, &place = place](auto* part) { pending.emplace_back(part, place); };
    if (const auto* metadata = dyn_cast<const llvm::Metadata*>(subject)) {
      if (const char* own = map_->definition(metadata))
        place = own;
      if (const auto* wrapped = dyn_cast<llvm::ValueAsMetadata>(metadata))
        visit(static_cast<const llvm::Value*>(wrapped->getValue()));
      else if (const auto* node = dyn_cast<llvm::MDNode>(metadata))
        for (const llvm::Metadata* operand : llvm::reverse(node->operands()))
          visit(operand);
    } else if (const auto* wrapped = value_as<llvm::MetadataAsValue>(subject)) {
      visit(static_cast<const llvm::Metadata*>(wrapped->getMetadata()));
    } else if (const auto* constant = value_as<llvm::Constant>(subject)) {
      if (!llvm::isa<llvm::GlobalValue>(constant))
        for (const llvm::Value* operand : constant->operand_values())
          visit(operand);
    }
  }
}

void Blamer::add_mentions(Mentions& mentions, const llvm::Function& function) const {
  Attachments attachments;
  const auto add_attachments = [&](const auto& holder) {
    attachments.clear();
    holder.getAllMetadata(attachments);
    for (const auto& [kind, node] : attachments)
      add_mentions(mentions, node, map_->definition(&holder));
  };
  add_attachments(function);
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    for (const llvm::DbgRecord& record : instruction.getDbgRecordRange()) {
      const char* place = map_->definition(&record);
      add_mentions(mentions, record.getDebugLoc().getAsMDNode(), place);
      if (const auto* variable = dyn_cast<llvm::DbgVariableRecord>(&record)) {
        add_mentions(mentions, variable->getRawLocation(), place);
        add_mentions(mentions, variable->getRawVariable(), place);
        add_mentions(mentions, variable->getRawExpression(), place);
      }
    }
    add_attachments(instruction);
    for (const llvm::Value* operand : instruction.operand_values())
      add_mentions(mentions, operand, map_->definition(&instruction));
  }
}

Blamer::Mentions Blamer::top_level_mentions() const {
  Mentions mentions;
  for (const llvm::NamedMDNode& list : module_.named_metadata())
    for (const llvm::MDNode* node : list.operands())
      add_mentions(mentions, node, map_->definition(&list));
  for (const llvm::GlobalValue& global : module_.global_values()) {
    Attachments attachments;
    if (const auto* object = dyn_cast<llvm::GlobalObject>(&global))
      object->getAllMetadata(attachments);
    for (const auto& [kind, node] : attachments)
      add_mentions(mentions, node, map_->definition(&global));
    for (const llvm::Value* operand : global.operand_values())
      add_mentions(mentions, operand, map_->definition(&global));
  }
  return mentions;
}

} // namespace irscan::tuned
