#include "tools/irscan/printers/printer.h"

#include "support/error.h"
#include "tools/irscan/printers/formats.h"

#include <array>
#include <charconv>

namespace irscan {
namespace {

/// The base of grep's and ripgrep's formats. In a pipe they pass a file's bytes on as they are; on
/// a terminal or with colour they escape control characters.
class LinePrinter : public Printer {
public:
  explicit LinePrinter(const PrintSetting& setting)
      : output_(setting.output), palette_(setting.palette),
        for_people_(output_.is_terminal() || !palette_.reset.empty()) {}

  void print(const FileHits& hits) final {
    const std::string title =
        for_people_ ? styled(hits.title(), palette_.path, palette_) : hits.title();
    add_file(title, hits);
    write();
    if (for_people_)
      output_.flush();
  }

  bool shows_spans() const override { return !palette_.hit.empty(); }
  bool shows_places() const override { return false; }

protected:
  virtual void add_file(std::string_view title, const FileHits& hits) = 0;

  void add(std::string_view text) { text_ += text; }

  void add_number(uint64_t number, char separator) {
    std::array<char, 24> digits;
    char* end = std::to_chars(digits.begin(), digits.end(), number).ptr;
    if (for_people_)
      text_ += styled({digits.data(), end}, palette_.line_number, palette_);
    else
      text_.append(digits.data(), end - digits.data());
    text_ += separator;
  }

  void add_text(const HitLine& line) {
    constexpr size_t most_gathered = 32 << 10;
    if (for_people_)
      text_ += highlight(line.text, line.spans, palette_);
    else
      text_.append(line.text).append(line.ending.size() == 2 ? "\r" : "");
    text_ += '\n';
    if (text_.size() > most_gathered)
      write();
  }

  const Palette& palette() const { return palette_; }

private:
  void write() {
    output_.write(text_);
    text_.clear();
  }

  Output& output_;
  Palette palette_;
  bool for_people_;
  std::string text_;
};

char separator_of(const HitLine& line) { return line.is_context ? '-' : ':'; }

/// "path:12:text". With `separates`, "--" goes between runs of lines, as when there is context.
class GrepPrinter : public LinePrinter {
public:
  GrepPrinter(const PrintSetting& setting, bool separates)
      : LinePrinter(setting), separates_(separates) {}

private:
  void add_file(std::string_view title, const FileHits& hits) override {
    if (hits.lines.empty())
      add(std::string(title) + '\n');
    const std::string hit_prefix = std::string(title) + ':';
    uint32_t expected = 0;
    for (const HitLine& line : hits.lines) {
      if (separates_ && has_printed_ && line.number != expected)
        add("--\n");
      if (line.is_context)
        add(std::string(title) + '-');
      else
        add(hit_prefix);
      add_number(line.number, separator_of(line));
      add_text(line);
      expected = line.number + 1;
      has_printed_ = true;
    }
  }

  bool separates_;
  bool has_printed_ = false;
};

/// The path on a line of its own, and below it "12:text".
class HeadingsPrinter : public LinePrinter {
public:
  HeadingsPrinter(const PrintSetting& setting, bool separates)
      : LinePrinter(setting), separates_(separates) {}
  bool shows_spans() const override { return true; } // a line may hold two functions
  bool shows_places() const override { return true; }

private:
  void add_file(std::string_view title, const FileHits& hits) override {
    add(last_had_lines_ ? "\n" : "");
    add(std::string(title) + '\n');
    last_had_lines_ = !hits.lines.empty();
    uint32_t last = 0;
    PlaceHeadings headings(hits, "", palette());
    for (const HitLine& line : hits.lines) {
      if (separates_ && last != 0 && line.number != last + 1)
        add("--\n");
      add(headings.above(line));
      add_number(line.number, separator_of(line));
      add_text(line);
      add(format_details(line, "", palette()));
      last = line.number;
    }
    if (hits.omitted > 0)
      add_faint("… " + with_commas(hits.omitted) + " more");
  }

  void add_faint(std::string_view line) { add(styled(line, palette().faint, palette()) + '\n'); }

  bool separates_;
  bool last_had_lines_ = false;
};

/// "path:12:column:text", once for each hit on the line.
class VimgrepPrinter : public LinePrinter {
public:
  using LinePrinter::LinePrinter;
  bool shows_spans() const override { return true; }

private:
  void add_file(std::string_view title, const FileHits& hits) override {
    if (hits.lines.empty())
      add(std::string(title) + ":1:1:\n");
    for (const HitLine& line : hits.lines) {
      for (size_t i = 0; i < std::max<size_t>(line.spans.size(), 1); ++i) {
        add(std::string(title) + separator_of(line));
        add_number(line.number, separator_of(line));
        if (!line.is_context)
          add_number(line.spans.empty() ? 1 : line.spans[i].begin + 1, ':');
        add_text(line);
      }
    }
  }
};

class FilesPrinter : public LinePrinter {
public:
  FilesPrinter(const PrintSetting& setting, bool with_counts)
      : LinePrinter(setting), with_counts_(with_counts) {}
  bool shows_spans() const override { return false; }

private:
  void add_file(std::string_view title, const FileHits& hits) override {
    add(title);
    add(with_counts_ ? fmt::format(":{}\n", hits.count()) : "\n");
  }

  bool with_counts_;
};

} // namespace

constexpr uint32_t tree_lines_per_file = 10;

PrintFlags::PrintFlags(CommandLine& line) {
  line.choice("--format", format, {"grep", "listing", "tree", "json", "vimgrep"},
              "How to print hits; by default grep in a pipe, and with headings on a terminal");
  line.flag("-l,--files-with-matches", files_only, "Print only the paths of the files that match");
  line.flag("-c,--count", count_only, "Print only how many lines match in each file");
  line.number("-A,--after-context", after_, 0, not_given - 1, "Show N lines after each hit");
  line.number("-B,--before-context", before_, 0, not_given - 1, "Show N lines before each hit");
  line.number("-C,--context", around_, 0, not_given - 1, "Show N lines around each hit");
  line.number("--max-per-file", max_per_file_, 1, not_given - 1,
              "Show at most N matching lines of each file (10 in a tree)");
}

uint64_t PrintFlags::lines_per_file() const {
  if (files_only || count_only)
    return 0;
  if (max_per_file_ != not_given)
    return max_per_file_;
  return format == "tree" ? tree_lines_per_file : UINT64_MAX;
}

uint32_t PrintFlags::before() const { return before_ != not_given ? before_ : around_; }
uint32_t PrintFlags::after() const { return after_ != not_given ? after_ : around_; }

std::unique_ptr<Printer> make_printer(const PrintFlags& flags, const PrintSetting& setting) {
  const bool has_context = flags.before() > 0 || flags.after() > 0;
  if ((flags.files_only || flags.count_only) && flags.format == "json")
    throw Error("-l and -c print plain lines, so they do not go with --format=json");
  if (flags.files_only || flags.count_only)
    return std::make_unique<FilesPrinter>(setting, !flags.files_only);
  if (flags.format == "listing")
    return make_listing_printer(setting);
  if (flags.format == "tree")
    return make_tree_printer(setting);
  if (flags.format == "json")
    return make_json_printer(setting);
  if (flags.format == "vimgrep")
    return std::make_unique<VimgrepPrinter>(setting);
  if (flags.format.empty() && setting.output.is_terminal())
    return std::make_unique<HeadingsPrinter>(setting, has_context);
  return std::make_unique<GrepPrinter>(setting, has_context);
}

std::string PlaceHeadings::above(const HitLine& line) {
  // Context that leads up to a hit goes under that hit's heading.
  const HitLine* first = hits_.lines.data();
  if (line.is_context && &line != first && (&line)[-1].number + 1 == line.number)
    return {};
  const HitLine* hit = &line;
  while (hit->is_context && hit != &hits_.lines.back())
    ++hit;
  static const HitPlace nowhere;
  const HitPlace& place = hit->place ? *hit->place : nowhere;
  if (place == shown_)
    return {};
  shown_ = place;
  std::string heading = place.function.empty() ? "outside functions" : "in @" + place.function;
  if (!place.dump.empty())
    heading += (place.dump.starts_with("before ") ? ", " : ", after ") + place.dump;
  return fmt::format("{}{}\n", margin_, styled(heading + ':', palette_.faint, palette_));
}

std::string format_details(const HitLine& line, std::string_view margin, const Palette& palette) {
  std::string text;
  const auto add = [&](const std::string& detail) {
    text += fmt::format("{}    {}\n", margin, styled(detail, palette.faint, palette));
  };
  for (const RelatedLine& related : line.related)
    add(fmt::format("{}-{}", related.number, related.text));
  std::string bindings;
  for (const Binding& binding : line.bindings)
    bindings += (bindings.empty() ? "" : ", ") + binding.name + " = " + binding.value;
  if (!bindings.empty())
    add(bindings);
  return text;
}

std::string styled(std::string_view text, std::string_view style, const Palette& palette) {
  return std::string(style).append(printable(text)).append(palette.reset);
}

std::string highlight(std::string_view text, const std::vector<Span>& spans,
                      const Palette& palette) {
  if (palette.hit.empty())
    return printable(text);
  std::string result;
  size_t done = 0;
  for (const Span span : spans) {
    if (span.size() == 0)
      continue;
    result += printable(text.substr(done, span.begin - done));
    result += styled(span.in(text), palette.hit, palette);
    done = span.end;
  }
  return result + printable(text.substr(done));
}

} // namespace irscan
