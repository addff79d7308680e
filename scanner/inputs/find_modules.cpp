#include "scanner/inputs/find_modules.h"

#include "index/lex/language.h"
#include "index/lex/lit/parts.h"
#include "index/lex/printed_modules.h"
#include "index/lex/timestamps.h"
#include "rules/lit/lit_test.h"
#include "rules/lit/pieces.h"
#include "rules/lit/statuses.h"
#include "rules/lit/tools.h"
#include "scanner/inputs/archive_modules.h"
#include "scanner/inputs/containers.h"
#include "scanner/inputs/embedded_objects.h"
#include "scanner/inputs/logs.h"
#include "scanner/inputs/part_names.h"
#include "scanner/scan/diagnostics.h"
#include "scanner/scan/verify.h"
#include "scanner/tree/workspace.h"
#include "support/paths.h"
#include "support/sort_unique.h"
#include "support/text.h"

namespace irscan {
namespace {

std::vector<ModuleSource> modules_as_written(std::string_view path, std::string_view bytes) {
  ModuleSource whole{.in_file = bytes};
  if (has_suffix(path, ".mir")) {
    std::optional<ModuleSource> ir = ir_of_mir(whole);
    return ir ? std::vector{std::move(*ir)} : std::vector<ModuleSource>();
  }
  whole.reading.reader = has_suffix(path, ".bc") ? Reader::opt : Reader::llvm_as;
  return {std::move(whole)};
}

/// None unless the text has titles, or timestamps, that LLVM must not see. A `.ll` file goes to
/// LLVM as it is, unless clang has bundled it.
std::vector<ModuleSource> modules_as_printed(std::string_view path, std::string_view text) {
  if (has_ir_suffix(path) && !is_text_bundle(text))
    return {};
  std::vector<PrintedModule> printed = find_titled_modules(text);
  const bool has_timestamps = timestamp_size(text) > 0;
  if (printed.empty() && has_timestamps)
    printed.push_back({{0, text.size()}});
  std::vector<ModuleSource> sources;
  PartNames names;
  LineCounter lines(text);
  for (const auto& [span, target] : printed) {
    ModuleSource& source = sources.emplace_back();
    if (!target.empty())
      source.part = names.unique(std::string(target));
    else if (printed.size() > 1)
      source.part = "module " + std::to_string(sources.size());
    source.in_file = span.in(text);
    source.first_line = lines.line_at(span.begin);
    source.is_rewritten = has_timestamps;
    if (has_timestamps)
      source.rewritten = without_timestamps(source.in_file);
  }
  return sources;
}

bool has_machine_code(std::string_view path, const LitTest* test) {
  const auto is_mir = [](const Content& content) {
    return has_suffix(content.source.part, ".mir");
  };
  return has_suffix(path, ".mir") ||
         (test != nullptr && std::ranges::any_of(test->data_flow().contents, is_mir));
}

/// Whether it would be a module or a log, were it not UTF-16 (as PowerShell's `>` writes it) or did
/// its lines not end in CR alone.
bool is_ir_in_disguise(std::string_view path, std::string_view bytes) {
  std::string_view start = bytes.substr(0, 64 << 10);
  if (!consume(start, "\xFF\xFE") && !consume(start, "\xFE\xFF") &&
      !has_lone_cr(rest_of_line(start, 0)))
    return false;
  std::string plain(start);
  std::erase(plain, '\0');
  std::ranges::replace(plain, '\r', '\n');
  return language_of_text(path, plain) == Language::ll || is_pass_log(path, plain);
}

/// For a file that is neither bitcode, an archive nor a log.
void add_modules_of_text(FileModules& modules, const Input& input, const Conventions& conventions) {
  const std::string_view bytes = input.bytes;
  const bool is_text = input.kind == FileKind::text;
  const bool is_mir = input.path == standard_input_path && is_text && find_ir_in_mir(bytes);
  // An "a.ll.gz" that is not compressed, or has lost its first bytes, is still meant as a module.
  const std::string_view path = is_mir ? "-.mir" : without_compression_suffix(input.path);
  const bool is_by_name =
      has_ir_suffix(path) || path == standard_input_path || conventions.names_as_ir(path);
  const bool is_by_content =
      !is_by_name && ((is_text && language_of_text(path, bytes) == Language::ll) ||
                      is_ir_in_disguise(path, bytes));
  // In a folder, an "a.txt" or "a.ll.in" with IR is often an expected output, or a template.
  const bool is_meant_as_ir = input.is_named || has_suffix(path, ".ir");
  const bool is_ir = is_by_name || (is_by_content && is_meant_as_ir);

  const bool may_be_test = is_text ? !is_manual(path) && !has_suffix(path, ".bc")
                                   : language_of(path, /*is_bitcode=*/false) == Language::ll;
  if (is_ir && is_text)
    modules.sources = modules_as_printed(path, bytes);
  if (modules.sources.empty() && may_be_test && !modules.ignores_run_lines) {
    auto test = std::make_shared<LitTest>(file_name(path), bytes, is_ir, conventions);
    modules.sources = test->take_modules();
    modules.test = std::move(test);
  } else if (modules.sources.empty() && is_ir) {
    modules.sources = modules_as_written(path, bytes);
  }

  if (has_machine_code(path, modules.test.get()))
    modules.unverified.push_back(Unverified::machine_code);
  if (is_ir && embeds_offload_binary(bytes))
    modules.unverified.push_back(Unverified::device_code);
  if (is_ir || !modules.sources.empty())
    return;
  if (is_by_content)
    modules.unverified.push_back(Unverified::other_suffix);
  else if (is_text && (quotes_dumps(path, bytes) || (is_meant_as_ir && !is_manual(path) &&
                                                     !is_program(path) && has_line_of_ir(bytes))))
    modules.unverified.push_back(Unverified::amid_text);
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

std::string_view FileModules::text_around(size_t source) const {
  return archive ? archive->member_with(source).file->bytes : bytes;
}

bool is_read_otherwise_when_named(std::string_view path, FileKind kind) {
  return kind != FileKind::bitcode && !is_named_as_module(path) && !is_manual(path) &&
         !is_program(path);
}

bool holds_for(const FileRecord& record, std::string_view path, FileKind kind, bool is_named,
               const Conventions& conventions) {
  return record.conventions == conventions.digest &&
         (record.was_named == is_named || !is_read_otherwise_when_named(path, kind));
}

FileModules find_modules(const Input& input, const VerifyOptions& options,
                         const Conventions& conventions) {
  FileModules modules{.bytes = input.bytes, .ignores_run_lines = options.ignore_run_lines};
  modules.was_named = input.is_named && !has_ir_suffix(without_compression_suffix(input.path));
  modules.conventions = conventions.digest;
  if (input.kind == FileKind::archive) {
    add_archive_modules(modules, input, options, conventions);
  } else if (input.kind == FileKind::text && is_pass_log(input.path, input.bytes)) {
    PassLog log = split_pass_log(input.bytes);
    modules.sources = std::move(log.dumps);
    modules.log = log.summary;
  } else {
    if (input.kind != FileKind::text) {
      BitcodeModules found = open_binary(input.bytes);
      modules.sources = std::move(found.sources);
      modules.unverified = std::move(found.unreadable);
      sort_unique(modules.unverified);
    }
    if (input.kind != FileKind::bitcode)
      add_modules_of_text(modules, input, conventions);
  }
  for (ModuleSource& source : modules.sources)
    source.reading.allow_incomplete_ir |= options.allow_incomplete_ir;
  return modules;
}

FileRecord make_record(const FileModules& modules, std::vector<ModuleResult> results,
                       const Limits& limits) {
  if (modules.archive)
    return make_archive_record(modules, std::move(results), limits);
  FileRecord record{std::move(results)};
  record.unverified = modules.unverified;
  record.was_named = modules.was_named;
  record.conventions = modules.conventions;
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
