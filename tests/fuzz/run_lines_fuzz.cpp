// A lit test is read: its RUN lines, the modules that they make, and the checks on their errors.
#include "tests/fuzz/fuzz.h"

#include "rules/lit/file_check_command.h"
#include "rules/lit/lit_test.h"
#include "rules/lit/tool_run.h"
#include "support/lines.h"

namespace irscan {
namespace {

/// In place of LLVM's: the module's own first line is the complaint, so that checks can match it.
ModuleResult result_for(const ModuleSource& module, Verdict verdict) {
  ModuleResult result{.part = module.part, .variant = module.variant, .verdict = verdict};
  const std::string first_line(module.bytes().substr(0, module.bytes().find('\n')));
  if (verdict == Verdict::valid)
    return result;
  result.diagnostics.push_back({.line = module.file_line(1), .column = 1, .message = first_line});
  VerifyJob::Reply reply{.verdict = verdict,
                         .complaints = {{.message = first_line, .place = {1, 1}}}};
  (first_line.size() % 2 == 0 ? reply.transcript.in_reader : reply.transcript.after_reading) =
      first_line + '\n';
  result.raw_messages = raw_messages_of(reply, module.bytes());
  return result;
}

} // namespace

/// In place of the worker's: each of the four results, as the sizes of its inputs have it.
std::optional<FileCheckJob::Reply> ask_file_check(const FileCheckJob& job, std::string_view input,
                                                  const Limits&) {
  const uint32_t size = job.checks.size() + input.size();
  return FileCheckJob::Reply{FileCheckJob::Reply::Result(size % 4), size % 5, {1, size}};
}

void fuzz(std::string_view input) {
  LitTest test("test.ll", input, true);
  const std::vector<ModuleSource> modules = test.take_modules();
  const size_t lines = count_newlines(input) + 1;
  for (const Verdict verdict :
       {Verdict::valid, Verdict::broken_debug_info, Verdict::invalid, Verdict::parse_error}) {
    FileRecord record;
    for (const ModuleSource& module : modules) {
      touch(module.bytes());
      require(module.file_line(1) <= lines, "a module starts within its file");
      record.modules.push_back(result_for(module, verdict));
    }
    test.fill(record, {});
    for (const ModuleResult& module : record.modules)
      require(module.status != Status::ok || verdict == Verdict::valid, "only the valid are ok");
  }
}

} // namespace irscan
