#include "tools/irscan/serve/api/result_page.h"

#include "tools/irscan/serve/api/findings.h"

#include <fmt/format.h>

namespace irscan {

/// A file that matched as a whole has no lines to show, and may well be wanted for these.
static void write_first_diagnostics(Json& json, const FileRecord& record) {
  auto all = record.modules | std::views::transform(&ModuleResult::diagnostics) | std::views::join;
  json.objects("diagnostics", all | std::views::take(10),
               [&](const Diagnostic& diagnostic) { write_diagnostic(json, diagnostic); });
}

PageRequest PageRequest::of(const Address& address) {
  constexpr std::string_view countings[] = {"files", "lines", "none"};
  constexpr uint32_t most_context = 100;
  return {Window::of(address, 25), address.number("lines", 10),
          address.number("context", 0, most_context), Counting(address.choice("total", countings))};
}

uint64_t ResultPage::files_until_change() const {
  const Window& window = request_.window;
  if (files_ < window.end())
    return (files_ < window.start ? window.start : window.end()) - files_;
  return request_.counting == Counting::none ? 1 : UINT64_MAX;
}

bool ResultPage::is_complete() const {
  return request_.counting == Counting::none && files_ > request_.window.end();
}

void ResultPage::add_file(std::vector<FileHits> hits) {
  constexpr size_t json_per_line = 64;
  const bool is_kept = keeps_next();
  const Snapshot& snapshot = call_.snapshot;
  if (is_kept && !snapshot.resolve(call_.file(hits.front().path).absolute))
    return;
  ++files_;
  for (FileHits& document : hits) {
    lines_ += document.count();
    if (!is_kept)
      continue;
    for (const HitLine& line : document.lines)
      reply_size_ += line.text.size() + line.spans.size() * sizeof(Span) + json_per_line;
    hits_.push_back(std::move(document));
  }
  if (reply_size_ > max_reply_size)
    throw HttpError(422,
                    fmt::format("the reply would pass the limit of {} MB; ask for fewer files, "
                                "or for fewer lines of each",
                                max_reply_size >> 20));
}

void ResultPage::write(Json& json) const {
  const auto if_known = [](bool is_known, uint64_t number) {
    return is_known ? std::optional(number) : std::nullopt;
  };
  json.member("start", request_.window.start);
  json.member("next", if_known(files_ > request_.window.end(), request_.window.end()));
  json.key("total").object([&] {
    json.member("files", if_known(!is_complete(), files_));
    json.member("lines", if_known(request_.counting == Counting::lines, lines_));
  });
  json.objects("files", hits_, [&](const FileHits& hits) {
    write_path(json, hits.path);
    json.member_or_null("part", hits.part).member("count", hits.count());
    json.objects("lines", hits.lines, [&](const HitLine& line) { write_line(json, line); });
    if (hits.count() == 0)
      write_first_diagnostics(json, call_.file(hits.path).record);
  });
  json.objects("skipped", skipped_, [&](const SkippedFile& file) {
    json.member("path", file.path).member("reason", file.reason);
  });
  json.member("generation", call_.snapshot.generation());
  json.member("milliseconds", call_.deadline.milliseconds_taken());
}

void write_line(Json& json, const HitLine& line) {
  std::string text;
  size_t copied = 0;
  const auto copy_up_to = [&](size_t end) {
    // An expression can match one byte of a character.
    while (end < line.text.size() && (line.text[end] & 0xc0) == 0x80)
      ++end;
    if (end > copied)
      text += as_utf8(Span{std::exchange(copied, end), end}.in(line.text));
    return text.size();
  };
  json.member("line", line.number).member("offset", line.offset);
  json.key("hits").array([&] {
    for (const Span span : line.spans)
      json.array([&] {
        json.value(copy_up_to(span.begin));
        json.value(copy_up_to(span.end));
      });
  });
  copy_up_to(line.text.size());
  json.member("text", text);
  if (line.is_context)
    json.member("context", true);
  if (!line.related.empty())
    json.objects("related", line.related, [&](const RelatedLine& related) {
      json.member("line", related.number).member("text", related.text);
    });
  if (!line.bindings.empty())
    json.key("bindings").object([&] {
      for (const Binding& binding : line.bindings)
        json.member(binding.name, binding.value);
    });
}

} // namespace irscan
