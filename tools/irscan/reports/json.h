// The members that several JSON reports and routes have in common.
#pragma once

#include "rules/module.h"
#include "scanner/tree/walk.h"
#include "support/json.h"

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace irscan {

/// Raised only when a member of a report changes its meaning; new members leave it as it is.
constexpr uint32_t report_schema = 1;

/// For reports with a line for each module or finding, so that `diff` can compare two of them.
constexpr JsonLayout row_layout{.spaced = true};
constexpr uint32_t section_indent = 1;
constexpr uint32_t row_indent = 2;

/// A whole report: `schema`, `irscan` and `llvm`, and then the command's own members.
void write_report_object(Output& output, JsonLayout layout,
                         const std::function<void(JsonWriter&)>& write_members);

/// Like `JsonWriter::objects`, but each object starts a line.
void write_rows(JsonWriter& json, std::string_view name, auto&& items, const auto& write_members) {
  json.key(name).array([&] {
    for (const auto& item : items)
      json.break_line(row_indent).object([&] { write_members(item); });
  });
}

void write_roots(JsonWriter& json, const Workspace& workspace);
void write_skipped(JsonWriter& json, const std::vector<SkippedFile>& skipped);

/// `part`, `variant`, `verdict`, `status` and `reason`.
void write_module(JsonWriter& json, const ModuleResult& module);

/// `rule`, `severity`, `line`, `column`, `function` and `message`. The routes and the scan's report
/// each add more.
void write_diagnostic_basics(JsonWriter& json, const Diagnostic& diagnostic);

} // namespace irscan
