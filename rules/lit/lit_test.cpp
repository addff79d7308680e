// A test goes through these steps:
//
//   1. TestScript turns its RUN lines into commands.
//   2. `trace_data_flow` finds the text that each command is given.
//   3. `plan_modules` makes a module of each different text that is read as IR. A text becomes
//      several modules if the commands' flags can change LLVM's verdict on it (readings.h).
//   4. The caller has LLVM verify the modules.
//   5. `fill` compares each verdict with what the commands expect (statuses.h).
//
// Reading CHECK lines is costly and most modules are valid, so it is put off until step 5.
#include "rules/lit/lit_test.h"

#include "index/lex/language.h"
#include "rules/lit/data_flow.h"
#include "rules/lit/generator.h"
#include "rules/lit/output_checks.h"
#include "rules/lit/passes_and_triples.h"
#include "rules/lit/pieces.h"
#include "rules/lit/readings.h"
#include "rules/lit/statuses.h"
#include "rules/lit/tools.h"
#include "support/text.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace irscan {
namespace {

/// Orders contents so that those which make the same module are equal.
struct ByModule {
  static auto key(const Content* content) {
    const ModuleSource& source = content->source;
    return std::tuple(std::string_view(source.part), source.bytes().size(), source.bytes());
  }
  bool operator()(const Content* a, const Content* b) const { return a != b && key(a) < key(b); }
};

} // namespace

LitTest::LitTest(std::string_view file_name, std::string_view text, bool is_ir,
                 const Conventions& conventions)
    : file_name_(file_name), script_(text, conventions.substitutions),
      flow_(trace_data_flow(script_, file_name, text,
                            has_ir_suffix(file_name) || conventions.names_as_ir(file_name))),
      check_budget_(DataFlow::work_allowed_for(text)) {
  plan_modules(is_ir);
  note_limit();
}

void LitTest::plan_modules(bool is_ir) {
  const Content& whole = flow_.contents.front();
  std::map<const Content*, std::vector<Consumer>, ByModule> consumers_of;
  for (const CommandInput& input : flow_.inputs) {
    const Content& content = *input.content;
    // In `%python %s | opt` the test is only the input of a script, and need not be IR. So if a
    // tool has altered the text, or the test is a .py or .c file, it counts as IR only by its
    // suffix.
    const bool may_be_ir =
        (content.altered_by.empty() && (&content != &whole || !is_program(file_name_))) ||
        (content.source.part.empty() ? is_ir : has_ir_suffix(content.source.part));
    if (input.is_read_as_ir && content.other_file.empty() && content.comes_from_file && may_be_ir)
      consumers_of[&content].push_back(describe(input));
  }

  // A part named `a.ll` is verified even if no command reads it, unless it is only a template for
  // `sed` or a piece for `cat`. So is a `.ll` file of which no other module was made.
  bool has_parts = false;
  for (const Content& content : flow_.contents) {
    const ModuleSource& source = content.source;
    has_parts |= !source.part.empty();
    if (has_ir_suffix(source.part) && source.variant.empty() && !content.is_intermediate)
      consumers_of.try_emplace(&content);
  }
  if (is_ir && !has_parts && consumers_of.empty())
    consumers_of.try_emplace(&whole);

  // If such a module goes through `awk` or the like, irscan cannot tell what the test expects of
  // it.
  for (const CommandInput& input : flow_.inputs)
    if (const auto found =
            input.is_read_as_ir ? consumers_of.end() : consumers_of.find(input.content);
        found != consumers_of.end() && found->second.empty())
      if (Consumer consumer = describe(input); !consumer.use.altered_by.empty())
        found->second.push_back(std::move(consumer));

  // The map is ordered by text, but modules come in the order in which the test makes them.
  for (const Content& content : flow_.contents)
    if (auto entry = consumers_of.extract(&content); entry && entry.key() == &content)
      add_modules(content, std::move(entry.mapped()));
    else if (entry)
      consumers_of.insert(std::move(entry));
}

void LitTest::add_modules(const Content& content, std::vector<Consumer> consumers) {
  const ModuleSource& source = content.source;
  const auto reads_mir = [](const Consumer& consumer) {
    return consumer.use.tool == "llc" && (has_suffix(consumer.input->name, ".mir") ||
                                          consumer.input->command->value_of("x") == "mir");
  };
  const bool is_mir = has_suffix(source.part.empty() ? file_name_ : source.part, ".mir") ||
                      std::ranges::any_of(consumers, reads_mir);
  std::optional<ModuleSource> module = is_mir ? ir_of_mir(source) : source;
  if (!module)
    return;
  // No command was seen to read the module. A stand-in says why: one of the RUN lines hides what it
  // reads (`%run_test`), or the test really never reads it as IR.
  if (const ShellCommand* opaque = consumers.empty() ? find_opaque_command(script_) : nullptr)
    consumers.push_back({.use = {.line = opaque->line,
                                 .altered_by = std::string(opaque->tool),
                                 .unsupported_line = script_.unsupported_line}});
  else if (consumers.empty() && script_.is_test())
    consumers.emplace_back();
  for (Consumer& consumer : consumers)
    consumer.use.reads_mir = is_mir;

  if (consumers.empty()) {
    modules_.push_back(std::move(*module));
    planned_.push_back({{}, content.blank_lines, is_mir});
    return;
  }
  // What an editing tool writes is another module, so the way in which that is read makes no
  // variant.
  std::vector<const Reading*> readings;
  readings.reserve(consumers.size());
  for (const Consumer& consumer : consumers)
    readings.push_back(
        &(consumer.use.relay == Relay::edited ? consumers.front() : consumer).use.reading);
  const std::vector<ReadingGroup> groups = group_readings(readings, module->bytes());
  for (const ReadingGroup& group : groups) {
    ModuleSource& added =
        modules_.emplace_back(&group == &groups.back() ? std::move(*module) : *module);
    added.reading = *readings[group.members.front()];
    add_step(added.variant, group.variant);
    PlannedModule& planned = planned_.emplace_back(PlannedModule{{}, content.blank_lines, is_mir});
    planned.consumers.reserve(group.members.size());
    for (const size_t member : group.members)
      planned.consumers.push_back(std::move(consumers[member]));
  }
}

/// Past a limit, commands and whole modules go unseen. The last module stands in for them.
void LitTest::note_limit() {
  if (planned_.empty() || (script_.oversized_line == 0 && !flow_.past_limit))
    return;
  const ShellCommand* command = flow_.past_limit;
  planned_.back().consumers.push_back(
      {.use = {.line = command ? command->line : script_.oversized_line,
               .depth = ReadDepth::verifies,
               .altered_by = std::string(command ? command->tool : "DEFINE:"),
               .unsupported_line = script_.unsupported_line}});
}

/// Whether every command reads this module, checks what such a command writes, or only moves text.
bool LitTest::fails_only_through(const PlannedModule& planned) const {
  constexpr std::string_view plumbing[] = {"cat", "cd", "echo", "sed", "split-file", "tee", "true"};
  std::set<const ShellCommand*> known;
  for (const Consumer& consumer : planned.consumers)
    if (consumer.input)
      known.insert(consumer.input->command);
  for (const CheckedStream& check : flow_.checks)
    known.insert(check.checker);
  return planned_.size() == 1 &&
         std::ranges::all_of(script_.commands, [&](const ShellCommand& command) {
           return known.contains(&command) ||
                  (is_one_of(command.tool, plumbing) && !command.must_fail);
         });
}

LitTest::Consumer LitTest::describe(const CommandInput& input) const {
  ModuleUse use = describe_use(*input.command);
  use.relay = input.relay;
  use.has_other_modules = input.has_other_modules;
  use.unsupported_line = script_.unsupported_line;
  use.xfail_line = script_.always_xfails ? script_.xfail_line : 0;
  if (input.is_read_as_ir)
    use.altered_by = input.content->altered_by;
  else
    use.depth = ReadDepth::none;
  if (!input.is_read_as_ir && kind_of_tool(use.tool) == ToolKind::rewrites_text)
    use.altered_by = use.tool;
  return {&input, std::move(use)};
}

ModuleUse LitTest::with_checks(const Consumer& consumer, Verdict verdict) const {
  ModuleUse use = consumer.use;
  if (!consumer.input || !needs_checks(use, verdict))
    return use;
  const std::string_view name = consumer.input->name;
  use.input_name = name.empty() ? "-" : spell_paths(name, file_name_);
  for (const CheckedStream& checked : std::ranges::equal_range(
           flow_.checks, consumer.input->command, {}, &CheckedStream::writer)) {
    if (check_budget_ < 0) {
      use.checks.push_back({.line = checked.checker->line, .is_opaque = true});
      break;
    }
    // A check file is quickly searched, and it is the lines kept from it that cost.
    constexpr int64_t cost_of_a_checker = 4096;
    constexpr int64_t cost_of_a_line = 256;
    OutputCheck& check = use.checks.emplace_back(keep_check(checked, file_name_));
    // irscan does not follow the environment, through which FileCheck also takes options.
    check.is_opaque |= std::ranges::any_of(script_.lines, [](const LitLine& line) {
      return contains_text(line.body, "FILECHECK_OPTS");
    });
    check_budget_ -= cost_of_a_checker + std::ssize(script_.lines) * 16;
    for (const CheckLine& line : check.check_lines)
      check_budget_ -= cost_of_a_line + line.text.size();
    check_budget_ -= checked.check_file ? checked.check_file->source.bytes().size() / 4 : 0;
  }
  return use;
}

std::vector<ModuleUse> LitTest::uses_of(size_t module, Verdict verdict) const {
  std::vector<ModuleUse> uses;
  for (const Consumer& consumer : planned_[module].consumers)
    uses.push_back(with_checks(consumer, verdict));
  return uses;
}

std::vector<ExternalUse> LitTest::external_uses() const {
  std::vector<ExternalUse> external_uses;
  std::set<std::string> recorded; // encoded without their lines, so that repeats are dropped
  for (const CommandInput& input : flow_.inputs) {
    const std::string& path = input.content->other_file;
    if (path.empty() || !(has_ir_suffix(path) || input.command->must_fail || input.is_read_as_ir))
      continue;
    ExternalUse external{path, with_checks(describe(input), Verdict::invalid)};
    // All that matters of `diff %S/a.ll %t` is that some test names the file.
    if (external.use.depth == ReadDepth::none && external.use.altered_by.empty())
      external.use = {};
    // These are stored in the index. A command that succeeds may have thousands of checks of its
    // output; a warning would come before that output, so the first few are enough.
    for (OutputCheck& check : external.use.checks)
      if (!external.use.must_fail && !external.use.may_fail && check.sees_output)
        check.check_lines.resize(std::min<size_t>(check.check_lines.size(), 4));
    const uint32_t line = std::exchange(external.use.line, 0);
    if (recorded.insert(encode(external)).second)
      external_uses.emplace_back(std::move(external)).use.line = line;
  }
  return external_uses;
}

void LitTest::fill(FileRecord& record, const Limits& limits) const {
  record_passes_and_triples(script_, record);
  if (script_.is_test())
    record.generators = file_name(find_generator(flow_.contents.front().source.bytes()));
  record.external_uses = external_uses();
  for (size_t i = 0; i < record.modules.size(); ++i) {
    ModuleResult& module = record.modules[i];
    const PlannedModule& planned = planned_[i];
    const auto matters = [&](const Consumer& consumer) {
      return needs_checks(consumer.use, module.verdict) || !consumer.use.altered_by.empty();
    };
    record.is_read_by_own_test |=
        std::ranges::any_of(planned.consumers, [](const Consumer& consumer) {
          return consumer.use.depth != ReadDepth::none;
        });
    if (module.verdict != Verdict::valid || !module.diagnostics.empty() ||
        std::ranges::any_of(planned.consumers, matters)) {
      const std::vector<ModuleUse> uses = uses_of(i, module.verdict);
      std::vector<LocatedUse> located_uses;
      located_uses.reserve(uses.size());
      for (const ModuleUse& use : uses)
        located_uses.push_back({&use, {}, planned.blank_lines});
      judge(module, located_uses, limits, script_.always_xfails && fails_only_through(planned));
    }
    if (planned.is_mir && module.status == Status::ok)
      module.reason = "its IR is valid; machine code is not verified";
  }
  if (record.is_read_by_own_test)
    for (ModuleResult& module : record.modules)
      module.raw_messages.reset();
}

} // namespace irscan
