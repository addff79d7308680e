#include "scanner/search/file_filters.h"

#include "index/query/spelling.h"
#include "scanner/tree/workspace.h"
#include "support/characters.h"
#include "support/sort_unique.h"
#include "support/text.h"

#include <llvm/TargetParser/Triple.h>

#include <algorithm>
#include <set>

namespace irscan {
namespace {

std::vector<std::string_view> split_at_blanks(std::string_view list) {
  std::vector<std::string_view> names;
  while (!list.empty())
    names.push_back(take_until(list, ' '));
  return names;
}

/// Ignores case. With wildcards the match must reach the end, so `path:*.ll` does not take
/// "a.ll.txt".
bool is_part_of(const Atom& atom, std::string_view text) {
  if (atom.has_wildcard())
    return matches_wildcards('*' + ascii::lowered(atom.value), ascii::lowered(text));
  return !std::ranges::search(text, atom.value, {}, ascii::to_lower, ascii::to_lower).empty();
}

bool is_name_of(const Atom& atom, std::string_view name) {
  return atom.has_wildcard() ? matches_wildcards(atom.value, name) : atom.value == name;
}

/// `rule:parser/expected-type` is a whole id, and means that rule alone. `rule:parser/` and
/// `rule:dominate` mean every rule whose id contains them.
bool is_rule(const Atom& atom, std::string_view id) {
  const bool is_whole = atom.value.find('/') < atom.value.size() - 1;
  return is_whole ? is_name_of(atom, id) : is_part_of(atom, id);
}

bool module_meets(const Atom& atom, const ModuleResult& module) {
  if (atom.field == Field::verdict)
    return name_of(module.verdict) == atom.value;
  if (atom.field == Field::triple)
    return is_part_of(atom, module.triple);
  if (atom.field == Field::status)
    return name_of(module.status) == atom.value;
  return std::ranges::any_of(module.diagnostics, [&](const Diagnostic& diagnostic) {
    return is_rule(atom, diagnostic.rule);
  });
}

bool file_meets(const Atom& atom, const FileFacts& file) {
  if (atom.field == Field::path)
    return is_part_of(atom, file.path);
  if (atom.field == Field::lang)
    return language_names.at(size_t(file.language)) == atom.value;
  if (!file.record)
    return false;
  if (atom.field == Field::pass)
    return std::ranges::any_of(passes_of(*file.record),
                               [&](std::string_view pass) { return is_name_of(atom, pass); });
  if (atom.field == Field::generated)
    return std::ranges::any_of(split_at_blanks(file.record->generators),
                               [&](std::string_view script) { return is_part_of(atom, script); });
  if (atom.field == Field::triple &&
      std::ranges::any_of(split_at_blanks(file.record->triples),
                          [&](std::string_view triple) { return is_part_of(atom, triple); }))
    return true;
  return std::ranges::any_of(
      file.record->modules, [&](const ModuleResult& module) { return module_meets(atom, module); });
}

} // namespace

std::vector<std::string_view> passes_of(const FileRecord& record) {
  return split_at_blanks(record.passes);
}

std::vector<std::string_view> triples_of(const FileRecord& record) {
  std::vector<std::string_view> triples = split_at_blanks(record.triples);
  // -mtriple=x86_64-linux gives its module the triple "x86_64-unknown-linux", which is not another.
  std::set<std::string> applied;
  for (const std::string_view triple : triples)
    applied.insert(llvm::Triple::normalize(triple));
  for (const ModuleResult& module : record.modules)
    if (!module.triple.empty() && !applied.contains(module.triple))
      triples.emplace_back(module.triple);
  sort_unique(triples);
  return triples;
}

bool may_have_machine_dumps(std::string_view path, Language language) {
  return language == Language::text || (language == Language::ll && path == standard_input_path);
}

FileFilters::FileFilters(const CompiledQuery& query, bool visits_machine_ir)
    : query_(query), visits_machine_ir_(visits_machine_ir) {
  for (const Atom* atom : query.query().all_atoms()) {
    if (atom->field == Field::lang)
      choose_name(*atom, "language", language_names);
    else if (atom->field == Field::verdict)
      choose_name(*atom, "verdict", verdict_names);
    else if (atom->field == Field::status)
      choose_name(*atom, "status", status_names);
  }
}

std::vector<Truth> FileFilters::apply(const FileFacts& file) const {
  std::vector<Truth> truths;
  for (const Group& group : query_.groups()) {
    FileFacts seen = file;
    if (group.machine_ir == MachineIr::by_language && (group.reads_ir || visits_machine_ir_) &&
        may_have_machine_dumps(file.path, file.language))
      seen.language = Language::mir;
    const bool fails = std::ranges::any_of(group.source.atoms, [&](const Atom& atom) {
      return filters_files(atom.field) && file_meets(atom, seen) == atom.negated;
    });
    truths.push_back(fails ? Truth::no : group.reads_lines ? Truth::maybe : Truth::yes);
  }
  return truths;
}

} // namespace irscan
