// The verifier's source says best what a check guards: by its `case`, by the class that its
// function visits, or by its message. Failing those, the statements that trigger the rule are
// taken.
#include "scanner/bench/guarded.h"

#include "index/lex/ir_reader.h"
#include "scanner/mutate/aim.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

namespace irscan {
namespace {

/// Of "llvm.memcpy" or "add".
std::string construct_name(std::string_view name) {
  return consume(name, intrinsic_prefix) ? "intrinsic/" + std::string(name)
                                         : "op/" + std::string(name);
}

/// Empty if the statement is no construct.
std::string construct_at(const Diagnostic& diagnostic) {
  if (!diagnostic.intrinsic.empty())
    return construct_name(diagnostic.intrinsic);
  IrReader reader(diagnostic.source_line.empty() ? diagnostic.detail : diagnostic.source_line);
  const IrStatement* statement = reader.next();
  switch (statement != nullptr ? statement->kind : IrStatement::Kind::other) {
  case IrStatement::Kind::instruction:
    return construct_name(statement->opcode->name);
  case IrStatement::Kind::debug_record:
    return "intrinsic/dbg." + std::string(statement->tokens[0].text.substr(strlen("#dbg_")));
  case IrStatement::Kind::define:
  case IrStatement::Kind::declare:
    return "function/" + std::string(statement->tokens[0].text);
  default:
    return {};
  }
}

/// "op/load" for "Verifier::visitLoadInst".
std::vector<std::string> constructs_visited_by(const CheckSite& site, const ConstructKinds& kinds) {
  // The classes that are not named as their opcode is.
  static const llvm::StringMap<llvm::StringRef> opcodes_of_class = {
      {"atomiccmpxchg", "cmpxchg"},
      {"binaryoperator",
       "add sub mul udiv sdiv urem srem and or xor shl lshr ashr fadd fsub fmul fdiv frem"},
      {"branch", "br"},
      {"callbase", "call invoke callbr"},
      {"catchreturn", "catchret"},
      {"cleanupreturn", "cleanupret"},
      {"funcletpad", "catchpad cleanuppad"},
      {"phinode", "phi"},
      {"return", "ret"},
      {"unaryoperator", "fneg"}};
  llvm::StringRef visited = llvm::StringRef(site.function).split("::visit").second;
  if (visited == "Function")
    return {"function/define", "function/declare"};
  visited.consume_back("Inst");
  std::vector<std::string> names;
  for (const llvm::StringRef opcode : llvm::split(opcodes_of_class.lookup(visited.lower()), ' '))
    names.push_back(construct_name(opcode));
  for (const std::string& name : kinds.names())
    if (mutate::bare_name(name) == "op" + visited.lower())
      names.push_back(name);
  return names;
}

/// Those of the site's family that its message names, as in "gc.statepoint must ..." or "PHI node".
std::vector<std::string> constructs_named_by(const CheckSite& site, const ConstructKinds& kinds) {
  const auto mentions = mutate::mentions_in({.code = site.message});
  std::vector<std::string> names;
  for (ConstructKind kind = 0; kind < kinds.names().size(); ++kind) {
    const std::string_view name = kinds.names()[kind];
    const bool is_of_family = kinds.is_intrinsic(kind)
                                  ? site.family == Family::intrinsics
                                  : kinds.inlined_family_of(kind) == site.family;
    if (is_of_family && mentions.contains(mutate::bare_name(name.substr(name.find('/') + 1))))
      names.emplace_back(name);
  }
  return names;
}

/// Its checks cost an instruction nothing unless that has the metadata, which an example may lack.
bool is_about_metadata(Family family) {
  return family == Family::metadata || family == Family::tbaa;
}

} // namespace

std::set<std::string> benchmarks_for(const CatalogueRule& rule, const Catalogue& catalogue,
                                     const ConstructKinds& kinds) {
  std::set<std::string> names;
  const auto add = [&](const std::string& name) {
    if (kinds.named(name) < kinds.names().size())
      names.insert(name);
  };
  for (const uint32_t number : rule.sites) {
    const CheckSite& site = catalogue.sites[number];
    if (is_about_metadata(site.family))
      return {};
    const size_t known = names.size();
    for (const std::string& label : site.cases)
      add(construct_name(label));
    for (const auto find : {constructs_visited_by, constructs_named_by})
      if (names.size() == known)
        std::ranges::for_each(find(site, kinds), add);
  }
  if (names.empty())
    for (const Trigger& trigger : rule.triggers)
      add(construct_at(trigger.diagnostic));
  return names;
}

} // namespace irscan
