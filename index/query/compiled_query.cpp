#include "index/query/compiled_query.h"

#include "index/query/lexed_document.h"
#include "index/query/spelling.h"

#include <algorithm>

namespace irscan {
namespace {

Region region_named_by(const Atom& atom) {
  return Region(choose_name(atom, "region", region_names));
}

/// Those named by any `in:`, or all if there is none, less those named by `-in:`.
RegionSet regions_of(std::span<const Atom* const> atoms) {
  RegionSet named;
  RegionSet excluded;
  for (const Atom* atom : atoms)
    if (atom->field == Field::in)
      (atom->negated ? excluded : named).add(region_named_by(*atom));
  RegionSet regions;
  for (const Region region : {Region::code, Region::comment, Region::check, Region::run})
    if ((named.empty() || named.has(region)) && !excluded.has(region))
      regions.add(region);
  return regions;
}

/// Chooses the requirement to prefilter lines with: the one whose shortest literal is longest, and
/// of those the one with the fewest literals, as it is likely to be met on the fewest lines.
std::vector<LiteralFinder> choose_leads(const Requirements& requirements) {
  constexpr size_t most_leads = 16;
  auto merit = [](const Alternatives& alternatives) {
    size_t shortest = SIZE_MAX;
    for (const Literal& literal : alternatives)
      shortest = std::min(shortest, literal.text.size());
    return alternatives.size() > most_leads ? 0 : most_leads * shortest - alternatives.size() + 1;
  };
  const auto best = std::ranges::max_element(requirements, {}, merit);
  if (best == requirements.end() || merit(*best) == 0)
    return {};
  return {best->begin(), best->end()};
}

Group compile_group(const Query& source, MatcherSetting setting) {
  const std::vector<const Atom*> atoms = source.all_atoms();
  setting.ir_regions = ir_regions_of(atoms);
  setting.machine_ir = machine_ir_of(atoms);
  Group group{.source = source, .regions = regions_of(atoms), .machine_ir = setting.machine_ir};
  for (const Atom* atom : atoms) {
    group.reads_ir |= atom->field >= Field::intrinsic && finds_text(atom->field) && !atom->negated;
    group.reads_lines |= !filters_files(atom->field);
    group.has_regions |= atom->field == Field::in;
    if (finds_text(atom->field))
      (atom->negated ? group.unwanted : group.wanted).push_back(make_matcher(*atom, setting));
  }
  for (auto* matchers : {&group.wanted, &group.unwanted})
    std::ranges::stable_sort(*matchers, {}, &Matcher::needs_document);
  for (const auto& matcher : group.wanted)
    std::ranges::copy(matcher->requirements, std::back_inserter(group.requirements));
  group.leads = choose_leads(group.requirements);
  if (group.requirements.size() > 1 && std::ranges::any_of(group.wanted, &Matcher::needs_document))
    for (const Alternatives& alternatives : group.requirements)
      if (alternatives.size() == 1)
        group.companions.emplace_back(alternatives.front());
  return group;
}

/// Three-valued logic: with no < maybe < yes, AND is the least of its operands and OR the greatest.
Truth evaluate_from(const Query& query, const Truth*& next_group) {
  switch (query.kind) {
  case Query::Kind::group:
    return *next_group++;
  case Query::Kind::negation:
    return Truth(int(Truth::yes) - int(evaluate_from(query.children.front(), next_group)));
  default:
    const bool is_all = query.kind == Query::Kind::all;
    Truth truth = is_all ? Truth::yes : Truth::no;
    for (const Query& child : query.children) {
      const Truth other = evaluate_from(child, next_group);
      truth = is_all ? std::min(truth, other) : std::max(truth, other);
    }
    return truth;
  }
}

bool has_text_in(const Line& line, RegionSet regions) {
  return line.document->regions_on(line.text).intersects(regions);
}

} // namespace

RegionSet ir_regions_of(std::span<const Atom* const> atoms) {
  RegionSet regions;
  for (const Atom* atom : atoms)
    if (atom->field == Field::in && !atom->negated)
      regions.add(region_named_by(*atom));
  return regions.has(Region::check) ? regions : RegionSet(Region::code);
}

MachineIr machine_ir_of(std::span<const Atom* const> atoms) {
  MachineIr asked = MachineIr::unasked;
  for (const Atom* atom : atoms)
    if (!atom->negated && atom->field == Field::lang && atom->value == "mir")
      return MachineIr::by_language;
    else if (!atom->negated && names_machine_opcode(*atom))
      asked = MachineIr::by_opcode;
  return asked;
}

bool Group::matches(const Line& line, std::vector<std::string_view>* hits) const {
  for (const LiteralFinder& companion : companions)
    if (companion.find(line.text, 0) == std::string_view::npos)
      return false;
  std::vector<std::string_view> own;
  if (has_regions && !hits)
    hits = &own;
  auto lies_outside = [&](std::string_view hit) {
    return !regions.has(line.document->region_of(line.text, hit));
  };
  for (const auto& matcher : wanted) {
    const size_t known = hits ? hits->size() : 0;
    if (!matcher->find(line, hits))
      return false;
    if (!has_regions)
      continue;
    hits->erase(std::remove_if(hits->begin() + known, hits->end(), lies_outside), hits->end());
    if (hits->size() == known)
      return false;
  }
  if (has_regions && wanted.empty() && !has_text_in(line, regions))
    return false;
  return std::ranges::none_of(unwanted,
                              [&](const auto& matcher) { return matcher->find(line, nullptr); });
}

CompiledQuery::CompiledQuery(Query query, IntrinsicNames intrinsics, const Cancelled& cancelled)
    : query_(std::move(query)) {
  add_groups(query_, true, {.intrinsics = intrinsics, .cancelled = cancelled});
  for (const Group& group : groups_) {
    reads_lines_ |= group.reads_lines;
    needs_document_ |= group.has_regions ||
                       std::ranges::any_of(group.wanted, &Matcher::needs_document) ||
                       std::ranges::any_of(group.unwanted, &Matcher::needs_document);
  }
}

void CompiledQuery::add_groups(const Query& query, bool prints, const MatcherSetting& setting) {
  if (query.kind == Query::Kind::group) {
    groups_.push_back(compile_group(query, setting));
    groups_.back().prints = prints;
  }
  for (const Query& child : query.children)
    add_groups(child, prints != (query.kind == Query::Kind::negation), setting);
}

Truth CompiledQuery::evaluate(std::span<const Truth> truths) const {
  const Truth* next_group = truths.data();
  return evaluate_from(query_, next_group);
}

} // namespace irscan
