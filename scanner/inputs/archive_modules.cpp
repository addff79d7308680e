#include "scanner/inputs/archive_modules.h"

#include "rules/lit/statuses.h"
#include "rules/verifier/rule_id.h"
#include "support/sort_unique.h"
#include "support/text.h"

#include <algorithm>
#include <set>

namespace irscan {
namespace {

ModuleResult result_of_loss(const Unpacked::Loss& loss) {
  using enum Unpacked::Loss::Cause;
  const std::string rule = loss.cause == damage ? rule_id(Stage::parser, damaged_archive_message)
                           : loss.cause == max_memory ? "parser/out-of-memory"
                                                      : "parser/file-too-large";
  return {.part = loss.part,
          .verdict = loss.cause == damage ? Verdict::parse_error : Verdict::too_large,
          .status = Status::unexpected,
          .diagnostics = {{.rule = rule, .message = loss.message}}};
}

/// Joins one of the members' lists, such as `passes`.
std::string union_of(const std::vector<FileRecord>& records, std::string FileRecord::* list) {
  std::set<std::string_view> names;
  for (const FileRecord& record : records)
    for (std::string_view rest = record.*list; !rest.empty();)
      names.insert(take_until(rest, ' '));
  std::string joined;
  for (const std::string_view name : names)
    append_item(joined, " ", name);
  return joined;
}

std::vector<FileRecord> records_of_members(const FileModules& modules,
                                           std::vector<ModuleResult> results,
                                           const Limits& limits) {
  const std::vector<ArchiveModules::Member>& members = modules.archive->members;
  std::vector<FileRecord> records;
  records.reserve(members.size());
  std::vector<RecordedFile> related;
  for (const ArchiveModules::Member& member : members) {
    std::vector<ModuleResult> own;
    for (const ModuleSource& source : member.modules.sources)
      own.emplace_back(std::move(results[member.first_source + own.size()])).part = source.part;
    FileRecord& record = records.emplace_back(make_record(member.modules, std::move(own), limits));
    if (affects_cross_file_statuses(record))
      related.push_back({member.file->path, &record});
  }
  if (!modules.ignores_run_lines)
    update_cross_file_statuses(related, limits);
  return records;
}

} // namespace

const ArchiveModules::Member& ArchiveModules::member_with(size_t source) const {
  return *std::prev(std::ranges::upper_bound(members, source, {}, &Member::first_source));
}

void add_archive_modules(FileModules& modules, const Input& input, const VerifyOptions& options,
                         const Conventions& conventions) {
  auto archive = std::make_shared<ArchiveModules>(ArchiveModules{input.unpacked});
  archive->members.reserve(input.unpacked->files.size());
  for (const Unpacked::File& file : input.unpacked->files) {
    const Input member{file.path, file.bytes, file.kind, input.is_named && file.part.empty()};
    archive->members.push_back(
        {&file, find_modules(member, options, conventions), modules.sources.size()});
    for (const ModuleSource& source : archive->members.back().modules.sources)
      modules.sources.emplace_back(source).part = part_within(file.part, source.part);
  }
  modules.archive = std::move(archive);
}

FileRecord make_archive_record(const FileModules& modules, std::vector<ModuleResult> results,
                               const Limits& limits) {
  const Unpacked& unpacked = *modules.archive->unpacked;
  std::vector<FileRecord> records = records_of_members(modules, std::move(results), limits);
  FileRecord whole;
  whole.was_named = modules.was_named;
  whole.conventions = modules.conventions;
  whole.generators = union_of(records, &FileRecord::generators);
  whole.passes = union_of(records, &FileRecord::passes);
  whole.triples = union_of(records, &FileRecord::triples);
  for (size_t number = 0; number < records.size(); ++number) {
    FileRecord& record = records[number];
    const std::string& part = unpacked.files[number].part;
    for (ModuleResult& module : record.modules) {
      module.part = part_within(part, module.part);
      whole.modules.push_back(std::move(module));
    }
    whole.is_read_by_own_test |= record.is_read_by_own_test;
    std::ranges::copy(record.unverified, std::back_inserter(whole.unverified));
    // Only a whole file has a log's summary.
    if (record.log && part.empty())
      whole.log = record.log;
    if (record.log && !part.empty() && record.log->machine_code_dumps > 0)
      whole.unverified.push_back(Unverified::machine_code);
    if (record.log && !part.empty() && record.log->partial_dumps > 0)
      whole.unverified.push_back(Unverified::partial_dumps);
  }
  // Without a sign of IR there is no module to blame; `note_if_skipped` weighs such a loss.
  for (const Unpacked::Loss& loss : unpacked.losses) {
    if (loss.is_ir || (modules.was_named && whole.modules.empty()))
      whole.modules.push_back(result_of_loss(loss));
    else
      whole.unverified.push_back(loss.cause == Unpacked::Loss::Cause::damage
                                     ? Unverified::damaged_archive
                                     : Unverified::too_large);
  }
  sort_unique(whole.unverified);
  return whole;
}

} // namespace irscan
