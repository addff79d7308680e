// ripgrep's JSON lines. `part`, `function`, `dump`, `bindings` and `related` are additions, present
// only where needed.
#include "tools/irscan/printers/formats.h"

#include "support/json.h"
#include "support/utf8.h"

#include <llvm/Support/Base64.h>

#include <chrono>

namespace irscan {
namespace {

using Clock = std::chrono::steady_clock;

struct Stats {
  uint64_t files = 0;
  uint64_t bytes_searched = 0;
  uint64_t bytes_printed = 0;
  uint64_t lines = 0;
  uint64_t matches = 0;
};

/// ripgrep keeps bytes that are not UTF-8, as Base64 under another name.
void write_text(JsonWriter& json, std::string_view key, std::string_view text) {
  json.key(key).object([&] {
    if (is_utf8(text))
      json.member("text", text);
    else
      json.member("bytes", llvm::encodeBase64(text));
  });
}

void write_duration(JsonWriter& json, std::string_view key, Clock::duration duration) {
  const int64_t nanoseconds = std::chrono::nanoseconds(duration).count();
  json.key(key).object([&] {
    json.member("secs", nanoseconds / std::nano::den);
    json.member("nanos", nanoseconds % std::nano::den);
    json.member("human", fmt::format("{:.6f}s", std::chrono::duration<double>(duration).count()));
  });
}

void write_stats(JsonWriter& json, const Stats& stats, Clock::duration elapsed) {
  json.key("stats").object([&] {
    write_duration(json, "elapsed", elapsed);
    json.member("searches", stats.files);
    json.member("searches_with_match", stats.files);
    json.member("bytes_searched", stats.bytes_searched);
    json.member("bytes_printed", stats.bytes_printed);
    json.member("matched_lines", stats.lines);
    json.member("matches", stats.matches);
  });
}

void write_file(JsonWriter& json, const FileHits& hits) {
  write_text(json, "path", hits.path);
  if (!hits.part.empty())
    write_text(json, "part", hits.part);
}

void write_line(JsonWriter& json, const HitLine& line) {
  write_text(json, "lines", line.text + std::string(line.ending));
  json.member("line_number", line.number);
  json.member("absolute_offset", line.offset);
  json.objects("submatches", line.spans, [&](Span span) {
    write_text(json, "match", span.in(line.text));
    json.member("start", span.begin).member("end", span.end);
  });
  if (line.place && !line.place->function.empty())
    write_text(json, "function", line.place->function);
  if (line.place && !line.place->dump.empty())
    write_text(json, "dump", line.place->dump);
  if (!line.bindings.empty())
    json.key("bindings").object([&] {
      for (const Binding& binding : line.bindings)
        json.member(binding.name, binding.value);
    });
  if (!line.related.empty())
    json.objects("related", line.related, [&](const RelatedLine& related) {
      write_text(json, "lines", related.text);
      json.member("line_number", related.number);
    });
}

class JsonPrinter : public Printer {
public:
  explicit JsonPrinter(const PrintSetting& setting) : output_(setting.output) {}

  void print(const FileHits& hits) override {
    Stats stats{.files = 1, .bytes_searched = hits.bytes_searched};
    stats.bytes_printed += write_message("begin", [&] { write_file(json_, hits); });
    for (const HitLine& line : hits.lines) {
      stats.lines += line.is_context ? 0 : 1;
      stats.matches += line.spans.size();
      stats.bytes_printed += write_message(line.is_context ? "context" : "match", [&] {
        write_file(json_, hits);
        write_line(json_, line);
      });
    }
    const Clock::time_point now = Clock::now();
    write_message("end", [&] {
      write_file(json_, hits);
      json_.member("binary_offset", std::nullopt);
      write_stats(json_, stats, now - last_file_end_);
    });
    last_file_end_ = now;
    total_ = {total_.files + 1, total_.bytes_searched + stats.bytes_searched,
              total_.bytes_printed + stats.bytes_printed, total_.lines + stats.lines,
              total_.matches + stats.matches};
  }

  void finish() override {
    write_message("summary", [&] {
      write_duration(json_, "elapsed_total", Clock::now() - start_);
      write_stats(json_, total_, last_file_end_ - start_);
    });
  }

private:
  /// Returns how many bytes it wrote.
  size_t write_message(std::string_view type, const auto& write_data) {
    json_.document([&] { json_.member("type", type).key("data").object(write_data); });
    const size_t size = json_.size();
    json_.send(output_);
    return size;
  }

  Output& output_;
  JsonWriter json_;
  Stats total_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_file_end_ = start_;
};

} // namespace

PrinterPointer make_json_printer(const PrintSetting& setting) {
  return std::make_unique<JsonPrinter>(setting);
}

} // namespace irscan
