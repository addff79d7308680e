// The verifier's source says best what a check guards: by its `case`, or else by the name of its
// function. Failing both, the statements that trigger the rule are taken for examples.
#include "scanner/bench/guarded.h"

#include "index/lex/ir_reader.h"
#include "scanner/mutate/aim.h"
#include "support/text.h"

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

/// "op/load" for "Verifier::visitLoadInst", and the longest if several fit.
std::vector<std::string> constructs_visited_by(const CheckSite& site, const ConstructKinds& kinds) {
  const auto mentions = mutate::mentions_in({.function = site.function});
  std::vector<std::string> names;
  size_t longest = 0;
  for (std::string_view name : kinds.names()) {
    const std::string_view whole = name;
    const std::string_view group = take_until(name, '/');
    const std::string bare = mutate::bare_name(group == "function" ? group : name);
    if (!mentions.contains(bare) || bare.size() < longest)
      continue;
    if (std::exchange(longest, bare.size()) < bare.size())
      names.clear();
    names.emplace_back(whole);
  }
  return names;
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
    for (const std::string& label : site.cases)
      add(construct_name(label));
    if (site.cases.empty() && site.family != Family::intrinsics)
      std::ranges::for_each(constructs_visited_by(site, kinds), add);
  }
  if (names.empty())
    for (const Trigger& trigger : rule.triggers)
      add(construct_at(trigger.diagnostic));
  return names;
}

} // namespace irscan
