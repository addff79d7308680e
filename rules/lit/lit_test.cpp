#include "rules/lit/lit_test.h"

#include "rules/lit/expectations.h"
#include "rules/lit/judge.h"
#include "rules/lit/opaque_commands.h"
#include "rules/lit/pieces.h"
#include "rules/lit/readings.h"
#include "rules/lit/run_names.h"
#include "rules/lit/tools.h"
#include "rules/lit/workbench.h"
#include "rules/quoting_files.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace irscan {
namespace {

/// Orders materials so that those which make the same module are equal.
struct ByContent {
  static auto key(const Material* material) {
    const ModuleSource& source = material->source;
    return std::tuple(std::string_view(source.part), source.bytes().size(), source.bytes());
  }
  bool operator()(const Material* a, const Material* b) const { return a != b && key(a) < key(b); }
};

} // namespace

LitTest::LitTest(std::string_view file_name, std::string_view text, bool is_ir)
    : file_name_(file_name), script_(text), streams_(follow_streams(script_, file_name, text)),
      check_budget_(TestStreams::work_allowed_for(text)) {
  plan_modules(is_ir);
}

void LitTest::plan_modules(bool is_ir) {
  const Material& whole = streams_.materials.front();
  std::map<const Material*, std::vector<Reader>, ByContent> readers_of;
  for (const Handover& handover : streams_.handovers) {
    const Material& material = *handover.material;
    // What a script turns into IR need not be IR itself.
    const bool may_be_ir =
        (material.altered_by.empty() && (&material != &whole || !is_program(file_name_))) ||
        (material.source.part.empty() ? is_ir : has_ir_suffix(material.source.part));
    if (handover.is_read_as_ir && material.other_file.empty() && material.stems_from_file &&
        may_be_ir)
      readers_of[&material].push_back(describe(handover));
  }

  // What looks like IR is verified even if no command reads it, unless it went into something else.
  bool has_parts = false;
  for (const Material& material : streams_.materials) {
    const ModuleSource& source = material.source;
    has_parts |= !source.part.empty();
    if (has_ir_suffix(source.part) && source.variant.empty() && !material.is_ingredient)
      readers_of.try_emplace(&material);
  }
  if (is_ir && !has_parts && readers_of.empty())
    readers_of.try_emplace(&whole);
  for (const Handover& handover : streams_.handovers)
    if (const auto found =
            handover.is_read_as_ir ? readers_of.end() : readers_of.find(handover.material);
        found != readers_of.end() && found->second.empty())
      if (Reader reader = describe(handover); !reader.use.altered_by.empty())
        found->second.push_back(std::move(reader));

  for (const Material& material : streams_.materials)
    if (auto entry = readers_of.extract(&material); entry && entry.key() == &material)
      add_modules(material, std::move(entry.mapped()));
    else if (entry)
      readers_of.insert(std::move(entry));
}

void LitTest::add_modules(const Material& material, std::vector<Reader> readers) {
  const ModuleSource& source = material.source;
  const auto reads_mir = [](const Reader& reader) {
    return reader.use.tool == "llc" && (has_suffix(reader.handover->name, ".mir") ||
                                        reader.handover->command->value_of("x") == "mir");
  };
  const bool is_mir = has_suffix(source.part.empty() ? file_name_ : source.part, ".mir") ||
                      std::ranges::any_of(readers, reads_mir);
  std::optional<ModuleSource> module = is_mir ? ir_of_mir(source) : source;
  if (!module)
    return;
  if (readers.empty() && script_.oversized_line != 0)
    readers.push_back({.use = {.line = script_.oversized_line, .altered_by = "DEFINE:"}});
  else if (const ShellCommand* opaque = readers.empty() ? find_opaque_command(script_) : nullptr)
    readers.push_back({.use = {.line = opaque->line, .altered_by = std::string(opaque->tool)}});
  else if (readers.empty() && script_.is_test())
    readers.emplace_back();

  const uint32_t hidden_lines = material.keeps_line_numbers ? 0 : source.first_line - 1;
  if (readers.empty()) {
    modules_.push_back(std::move(*module));
    origins_.push_back({{}, hidden_lines, is_mir});
    return;
  }
  std::vector<const Reading*> readings;
  readings.reserve(readers.size());
  for (const Reader& reader : readers)
    readings.push_back(&reader.use.reading);
  const std::vector<ReadingGroup> groups = group_readings(readings, module->bytes());
  for (const ReadingGroup& group : groups) {
    ModuleSource& added =
        modules_.emplace_back(&group == &groups.back() ? std::move(*module) : *module);
    added.reading = *readings[group.members.front()];
    add_step(added.variant, group.variant);
    Origin& origin = origins_.emplace_back(Origin{{}, hidden_lines, is_mir});
    origin.readers.reserve(group.members.size());
    for (const size_t member : group.members)
      origin.readers.push_back(std::move(readers[member]));
  }
}

LitTest::Reader LitTest::describe(const Handover& handover) const {
  Use use = describe_use(*handover.command);
  use.is_second_hand = handover.is_assembled;
  use.xfail_line = script_.always_xfails ? script_.xfail_line : 0;
  if (handover.is_read_as_ir)
    use.altered_by = handover.material->altered_by;
  else
    use.scrutiny = Scrutiny::none;
  if (!handover.is_read_as_ir && kind_of_tool(use.tool) == ToolKind::rewrites_text)
    use.altered_by = use.tool;
  return {&handover, std::move(use)};
}

Use LitTest::with_checks(const Reader& reader, Verdict verdict) const {
  Use use = reader.use;
  if (!reader.handover || !needs_checks(use, verdict))
    return use;
  const std::string_view name = reader.handover->name;
  use.input_name = name.empty() ? "<stdin>"
                   : name.starts_with("%s")
                       ? "%S/" + std::string(file_name_) + std::string(name.substr(2))
                       : std::string(name);
  for (const Inspection& inspection : std::ranges::equal_range(
           streams_.inspections, reader.handover->command, {}, &Inspection::writer)) {
    if (check_budget_ < 0) {
      use.altered_by = inspection.checker->tool;
      break;
    }
    constexpr int64_t cost_of_a_pattern = 1024;
    use.checks.push_back(read_expectations(inspection));
    use.checks_see_output |= inspection.sees_output;
    check_budget_ -= cost_of_a_pattern * std::ssize(use.checks.back());
    check_budget_ -= inspection.check_file ? inspection.check_file->source.bytes().size() : 0;
  }
  return use;
}

std::vector<Use> LitTest::uses_of(size_t module, Verdict verdict) const {
  std::vector<Use> uses;
  for (const Reader& reader : origins_[module].readers)
    uses.push_back(with_checks(reader, verdict));
  return uses;
}

std::vector<Claim> LitTest::claims() const {
  std::vector<Claim> claims;
  std::set<std::string> recorded; // each claim but for its line
  for (const Handover& handover : streams_.handovers) {
    const std::string& path = handover.material->other_file;
    if (path.empty() ||
        !(has_ir_suffix(path) || handover.command->must_fail || handover.is_read_as_ir))
      continue;
    Claim claim{path, with_checks(describe(handover), Verdict::invalid)};
    if (claim.use.scrutiny == Scrutiny::none && claim.use.altered_by.empty())
      claim.use = {};
    // The checks of a command that succeeds are mostly about its output: keep those for a warning.
    if (!claim.use.must_fail && !claim.use.may_fail && claim.use.checks_see_output)
      for (std::vector<Expectation>& checks : claim.use.checks)
        checks.resize(std::min<size_t>(checks.size(), 4));
    const uint32_t line = std::exchange(claim.use.line, 0);
    if (recorded.insert(encode(claim)).second)
      claims.emplace_back(std::move(claim)).use.line = line;
  }
  return claims;
}

void LitTest::fill(FileRecord& record) const {
  record_run_names(script_, record);
  record.claims = claims();
  for (size_t i = 0; i < record.modules.size(); ++i) {
    ModuleResult& module = record.modules[i];
    const Origin& origin = origins_[i];
    const auto matters = [&](const Reader& reader) {
      return needs_checks(reader.use, module.verdict);
    };
    record.is_read_by_own_test |= std::ranges::any_of(
        origin.readers, [](const Reader& reader) { return reader.use.scrutiny != Scrutiny::none; });
    if (module.verdict != Verdict::valid || std::ranges::any_of(origin.readers, matters)) {
      const std::vector<Use> uses = uses_of(i, module.verdict);
      std::vector<Witness> witnesses;
      witnesses.reserve(uses.size());
      for (const Use& use : uses)
        witnesses.push_back({&use, {}, origin.hidden_lines});
      judge(module, witnesses);
    }
    if (origin.is_mir && module.status == Status::ok)
      module.reason = "its IR is valid; machine code is not verified";
  }
}

} // namespace irscan
