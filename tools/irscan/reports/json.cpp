#include "tools/irscan/reports/json.h"

#include "engine/jobs.h"
#include "support/version.h"

#include <ranges>

namespace irscan {

void write_report_object(Output& output, JsonLayout layout,
                         const std::function<void(JsonWriter&)>& write_members) {
  JsonWriter json(layout);
  json.document([&] {
    json.member("schema", report_schema);
    json.member("irscan", irscan_version()).member("llvm", llvm_version());
    if (!first_llvm().is_builtin())
      json.member("which", first_llvm().which);
    write_members(json);
  });
  json.send(output);
}

void write_roots(JsonWriter& json, const Workspace& workspace) {
  json.values("roots", workspace.roots | std::views::transform(&Root::name));
}

void write_skipped(JsonWriter& json, const std::vector<SkippedFile>& skipped) {
  write_rows(json.break_line(section_indent), "skipped", skipped, [&](const SkippedFile& file) {
    json.member("path", file.path).member("reason", file.reason);
  });
}

void write_module(JsonWriter& json, const ModuleResult& module) {
  json.member_or_null("part", module.part).member_or_null("variant", module.variant);
  json.member("verdict", name_of(module.verdict)).member("status", name_of(module.status));
  json.member_or_null("reason", module.reason);
}

void write_diagnostic_basics(JsonWriter& json, const Diagnostic& diagnostic) {
  json.member("rule", diagnostic.rule).member("severity", name_of(diagnostic.severity));
  json.member_or_null("line", diagnostic.line).member_or_null("column", diagnostic.column);
  json.member_or_null("function", diagnostic.function).member("message", diagnostic.message);
}

} // namespace irscan
