#include "tools/irscan/reports/json_text.h"

#include "scanner/tree/walk.h"
#include "support/version.h"

#include <fmt/format.h>
#include <llvm/Support/JSON.h>

#include <algorithm>

namespace irscan {

std::string as_utf8(std::string_view text) {
  return llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text);
}

void append_json_string(std::string& out, std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, is_plain)) {
    out += '"';
    out += text;
    out += '"';
  } else {
    llvm::raw_string_ostream(out) << llvm::json::Value(as_utf8(text));
  }
}

void append_json_or_null(std::string& out, std::string_view text) {
  if (text.empty())
    out += "null";
  else
    append_json_string(out, text);
}

void append_json_or_null(std::string& out, uint32_t number) {
  out += number == 0 ? "null" : std::to_string(number);
}

std::string json_report_start() {
  return fmt::format(R"({{"schema": {}, "irscan": "{}", "llvm": "{}")", report_schema,
                     irscan_version(), llvm_version());
}

void append_roots_member(std::string& out, const Workspace& workspace) {
  append_json_list(out += R"(, "roots": )", workspace.roots, ", ", [&](const Root& root) {
    append_json_string(out, root.shown.empty() ? "." : root.shown);
  });
}

void append_skipped_member(std::string& out, const std::vector<SkippedFile>& skipped) {
  append_json_list(out += ",\n \"skipped\": ", skipped, ",", [&](const SkippedFile& file) {
    append_json_string(out += "\n  {\"path\": ", file.path);
    append_json_string(out += R"(, "reason": )", file.reason);
    out += '}';
  });
}

} // namespace irscan
