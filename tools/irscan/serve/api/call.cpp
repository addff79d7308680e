#include "tools/irscan/serve/api/call.h"

#include "support/paths.h"

#include <fmt/format.h>

#include <future>

namespace irscan {

bool Deadline::has_passed() const {
  constexpr double seconds_between_polls = 0.02;
  const double now = stopwatch_.seconds();
  const bool polls = now > last_poll_ + seconds_between_polls;
  if (polls)
    last_poll_ = now;
  if (now > seconds_ || (polls && exchange_.is_abandoned()))
    has_passed_ = true;
  return has_passed_;
}

void Deadline::check() const {
  if (has_passed_)
    throw HttpError(503, fmt::format("the request passed the time limit of {} s; narrow it down, "
                                     "or start the server with a longer --request-timeout",
                                     seconds_));
}

std::string_view without_slashes(std::string_view path) {
  path.remove_prefix(std::min(path.find_first_not_of('/'), path.size()));
  return path.substr(0, path.find_last_not_of('/') + 1);
}

std::string_view common_folder(std::string_view first, std::string_view last) {
  std::string_view folder = folder_of(first);
  while (!folder.empty() && !is_within(last, folder))
    folder = folder_of(folder);
  return folder;
}

const ScannedFile& Call::file(std::string_view path) const {
  const ScannedFile* file = snapshot.find(without_slashes(path));
  if (file == nullptr)
    throw HttpError(404, fmt::format("no file '{}' is in the index", path));
  return *file;
}

std::span<const ScannedFile> Call::files_at_path() const {
  const std::string_view path = without_slashes(address.text("path"));
  const std::span<const ScannedFile> files = snapshot.files_in(path);
  return files.empty() && !path.empty() ? std::span(&file(path), 1) : files;
}

SearchOptions Call::search_options(const Query& query) const {
  SearchOptions options = snapshot.search_options(query);
  options.cancelled = [this] { return deadline.has_passed(); };
  return options;
}

void Call::run_llvm(const std::function<void()>& work) const {
  static Semaphore semaphore(4);
  while (!deadline.has_passed())
    if (const Permit permit{semaphore, std::chrono::milliseconds(50)})
      return std::async(std::launch::async, work).get();
  deadline.check();
}

Reply json_reply(const std::function<void(JsonWriter&)>& write_members) {
  JsonWriter json;
  json.document([&] { write_members(json); });
  return {json.take()};
}

void write_path(JsonWriter& json, std::string_view path) {
  json.member("path", path).member("address", percent_encoded(path));
}

void write_diagnostic(JsonWriter& json, const Diagnostic& diagnostic) {
  write_diagnostic_basics(json, diagnostic);
  json.member_or_null("detail", diagnostic.detail).member_or_null("hint", diagnostic.hint);
  json.member_or_null("renumbered_detail", diagnostic.renumbered_detail);
  json.member_or_null("demangled", diagnostic.demangled)
      .member_or_null("source", diagnostic.origin);
  json.objects("notes", diagnostic.notes, [&](const Note& note) {
    json.member("message", note.text).member_or_null("line", note.line);
  });
  json.member("left_out", diagnostic.left_out);
}

void write_module_in_full(JsonWriter& json, const ModuleResult& module) {
  write_module(json, module);
  json.objects("diagnostics", module.diagnostics,
               [&](const Diagnostic& diagnostic) { write_diagnostic(json, diagnostic); });
}

void write_skipped_files(JsonWriter& json, const std::vector<SkippedFile>& files) {
  json.objects("skipped", files, [&](const SkippedFile& file) {
    json.member("path", file.path).member("reason", file.reason);
  });
}

Diagnostic as_diagnostic(const Finding& finding) {
  return {.rule = std::string(text_of(finding.rule).id),
          .severity = Severity::warning,
          .line = finding.line,
          .column = finding.column,
          .message = finding.message,
          .hint = finding.fix};
}

} // namespace irscan
