// ripgrep's JSON lines. `part`, `bindings` and `related` are additions, present only where needed.
#include "tools/irscan/printers/formats.h"
#include "tools/irscan/reports/json_text.h"

#include <llvm/Support/Base64.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/raw_ostream.h>

#include <chrono>

namespace irscan {
namespace {

using Clock = std::chrono::steady_clock;
using llvm::json::OStream;

struct Stats {
  uint64_t files = 0;
  uint64_t bytes_searched = 0;
  uint64_t bytes_printed = 0;
  uint64_t lines = 0;
  uint64_t matches = 0;
};

void write_text(OStream& json, llvm::StringRef key, llvm::StringRef text) {
  json.attributeObject(key, [&] {
    if (llvm::json::isUTF8(text))
      json.attribute("text", text);
    else
      json.attribute("bytes", llvm::encodeBase64(text));
  });
}

void write_duration(OStream& json, llvm::StringRef key, Clock::duration duration) {
  const int64_t nanoseconds = std::chrono::nanoseconds(duration).count();
  json.attributeObject(key, [&] {
    json.attribute("secs", nanoseconds / std::nano::den);
    json.attribute("nanos", nanoseconds % std::nano::den);
    json.attribute("human",
                   fmt::format("{:.6f}s", std::chrono::duration<double>(duration).count()));
  });
}

void write_stats(OStream& json, const Stats& stats, Clock::duration elapsed) {
  json.attributeObject("stats", [&] {
    write_duration(json, "elapsed", elapsed);
    json.attribute("searches", stats.files);
    json.attribute("searches_with_match", stats.files);
    json.attribute("bytes_searched", stats.bytes_searched);
    json.attribute("bytes_printed", stats.bytes_printed);
    json.attribute("matched_lines", stats.lines);
    json.attribute("matches", stats.matches);
  });
}

void write_file(OStream& json, const FileHits& hits) {
  write_text(json, "path", hits.path);
  if (!hits.part.empty())
    write_text(json, "part", hits.part);
}

void write_line(OStream& json, const HitLine& line) {
  write_text(json, "lines", line.text + std::string(line.ending));
  json.attribute("line_number", line.number);
  json.attribute("absolute_offset", line.offset);
  json.attributeArray("submatches", [&] {
    for (const Span span : line.spans)
      json.object([&] {
        write_text(json, "match", span.in(line.text));
        json.attribute("start", span.begin);
        json.attribute("end", span.end);
      });
  });
  if (!line.bindings.empty())
    json.attributeObject("bindings", [&] {
      for (const Binding& binding : line.bindings)
        json.attribute(as_utf8(binding.name), as_utf8(binding.value));
    });
  if (!line.related.empty())
    json.attributeArray("related", [&] {
      for (const RelatedLine& related : line.related)
        json.object([&] {
          write_text(json, "lines", related.text);
          json.attribute("line_number", related.number);
        });
    });
}

class JsonPrinter : public Printer {
public:
  explicit JsonPrinter(const PrintSetting& setting) : output_(setting.output) {}

  void print(const FileHits& hits) override {
    Stats stats{.files = 1, .bytes_searched = hits.bytes_searched};
    stats.bytes_printed += write_message("begin", [&](OStream& json) { write_file(json, hits); });
    for (const HitLine& line : hits.lines) {
      stats.lines += line.is_context ? 0 : 1;
      stats.matches += line.spans.size();
      stats.bytes_printed +=
          write_message(line.is_context ? "context" : "match", [&](OStream& json) {
            write_file(json, hits);
            write_line(json, line);
          });
    }
    const Clock::time_point now = Clock::now();
    write_message("end", [&](OStream& json) {
      write_file(json, hits);
      json.attribute("binary_offset", nullptr);
      write_stats(json, stats, now - last_file_end_);
    });
    last_file_end_ = now;
    total_ = {total_.files + 1, total_.bytes_searched + stats.bytes_searched,
              total_.bytes_printed + stats.bytes_printed, total_.lines + stats.lines,
              total_.matches + stats.matches};
  }

  void finish() override {
    write_message("summary", [&](OStream& json) {
      write_duration(json, "elapsed_total", Clock::now() - start_);
      write_stats(json, total_, last_file_end_ - start_);
    });
  }

private:
  /// Returns how many bytes it wrote.
  size_t write_message(llvm::StringRef type, llvm::function_ref<void(OStream&)> write_data) {
    message_.clear();
    llvm::raw_string_ostream stream(message_);
    stream.SetBufferSize(1024);
    {
      OStream json(stream);
      json.object([&] {
        json.attribute("type", type);
        json.attributeObject("data", [&] { write_data(json); });
      });
    }
    stream << '\n';
    stream.flush();
    output_.write(message_);
    return message_.size();
  }

  Output& output_;
  std::string message_;
  Stats total_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_file_end_ = start_;
};

} // namespace

PrinterPointer make_json_printer(const PrintSetting& setting) {
  return std::make_unique<JsonPrinter>(setting);
}

} // namespace irscan
