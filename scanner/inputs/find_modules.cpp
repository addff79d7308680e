#include "scanner/inputs/find_modules.h"

#include "index/lex/language.h"
#include "index/lex/lit/parts.h"
#include "rules/lit/lit_test.h"
#include "rules/lit/pieces.h"
#include "rules/lit/statuses.h"
#include "rules/lit/tools.h"
#include "scanner/inputs/containers.h"
#include "scanner/inputs/logs.h"
#include "scanner/scan/verify.h"
#include "scanner/tree/workspace.h"
#include "support/paths.h"

namespace irscan {
namespace {

std::vector<ModuleSource> modules_as_written(std::string_view path, std::string_view bytes,
                                             FileKind kind) {
  if (kind == FileKind::bitcode)
    return find_bitcode_modules(bytes);
  if (!is_named_as_module(path))
    return {};
  ModuleSource whole{.in_file = bytes};
  if (has_suffix(path, ".mir")) {
    std::optional<ModuleSource> ir = ir_of_mir(whole);
    return ir ? std::vector{std::move(*ir)} : std::vector<ModuleSource>();
  }
  whole.reading.reader = has_suffix(path, ".bc") ? Reader::opt : Reader::llvm_as;
  return {std::move(whole)};
}

/// A test in another file may read this one with `opt`, which accepts more than `llvm-as` does.
void add_reading_by_opt(FileRecord& record, ModuleSource source, std::string_view bytes,
                        const Limits& limits) {
  const Verdict verdict = record.modules.front().verdict;
  const bool has_target_or_debug_info =
      bytes.find("target triple") != bytes.npos || bytes.find("!DI") != bytes.npos;
  if (source.reading.reader != Reader::llvm_as || !has_target_or_debug_info ||
      verdict == Verdict::valid || verdict == Verdict::timeout || verdict == Verdict::too_large)
    return;
  source.reading.reader = Reader::opt;
  ModuleResult by_opt = verify_alone(source, bytes, limits);
  judge(by_opt, {}, limits);
  if (by_opt.verdict != verdict)
    record.as_opt_reads_it.push_back(std::move(by_opt));
}

} // namespace

bool is_named_as_module(std::string_view path) {
  return has_ir_suffix(path) || path == standard_input_path;
}

FileModules find_modules(std::string_view path, std::string_view bytes, FileKind kind,
                         const VerifyOptions& options) {
  FileModules modules{.bytes = bytes, .ignores_run_lines = options.ignore_run_lines};
  if (path == standard_input_path && kind == FileKind::text && find_ir_in_mir(bytes))
    path = "-.mir";
  const bool may_be_test = (kind == FileKind::text && !is_manual(path)) || has_suffix(path, ".ll");
  if (kind == FileKind::text && is_pass_log(path, bytes)) {
    PassLog log = split_pass_log(bytes);
    modules.sources = std::move(log.dumps);
    modules.log = log.summary;
  } else if (options.ignore_run_lines || !may_be_test || kind == FileKind::bitcode ||
             has_suffix(path, ".bc")) {
    modules.sources = modules_as_written(path, bytes, kind);
  } else {
    auto test = std::make_shared<LitTest>(file_name(path), bytes, is_named_as_module(path));
    modules.sources = test->take_modules();
    modules.test = std::move(test);
  }
  for (ModuleSource& source : modules.sources)
    source.reading.allow_incomplete_ir |= options.allow_incomplete_ir;
  return modules;
}

FileRecord make_record(const FileModules& modules, std::vector<ModuleResult> results,
                       const Limits& limits) {
  FileRecord record{std::move(results)};
  record.log = modules.log;
  if (record.log)
    judge_dumps(modules.sources, record.modules, modules.bytes, *record.log);
  else if (modules.test)
    modules.test->fill(record, limits);
  else
    for (ModuleResult& module : record.modules) {
      judge(module, {}, limits);
      if (modules.ignores_run_lines && module.status == Status::unexpected)
        module.reason = "RUN lines are ignored";
    }
  if (modules.test && !record.is_read_by_own_test && record.modules.size() == 1)
    add_reading_by_opt(record, modules.sources.front(), modules.bytes, limits);
  return record;
}

} // namespace irscan
