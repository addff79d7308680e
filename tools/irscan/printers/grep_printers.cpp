// The formats of grep and ripgrep. In a pipe they pass a file's bytes on as they are.
#include "tools/irscan/printers/formats.h"

#include <array>
#include <charconv>

namespace irscan {
namespace {

/// Gathers a file's lines and writes them together.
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

class HeadingsPrinter : public LinePrinter {
public:
  HeadingsPrinter(const PrintSetting& setting, bool separates)
      : LinePrinter(setting), separates_(separates) {}

private:
  void add_file(std::string_view title, const FileHits& hits) override {
    add(last_had_lines_ ? "\n" : "");
    add(std::string(title) + '\n');
    last_had_lines_ = !hits.lines.empty();
    uint32_t last = 0;
    for (const HitLine& line : hits.lines) {
      if (separates_ && last != 0 && line.number != last + 1)
        add("--\n");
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

/// A line is printed once for each of its hits.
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

PrinterPointer make_grep_printer(const PrintSetting& setting, bool separates) {
  return std::make_unique<GrepPrinter>(setting, separates);
}

PrinterPointer make_headings_printer(const PrintSetting& setting, bool separates) {
  return std::make_unique<HeadingsPrinter>(setting, separates);
}

PrinterPointer make_vimgrep_printer(const PrintSetting& setting) {
  return std::make_unique<VimgrepPrinter>(setting);
}

PrinterPointer make_files_printer(const PrintSetting& setting, bool with_counts) {
  return std::make_unique<FilesPrinter>(setting, with_counts);
}

} // namespace irscan
