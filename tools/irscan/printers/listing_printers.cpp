// OpenGrok's two ways to show hits: the listing of a file, and the tree of folders.
#include "tools/irscan/printers/formats.h"

#include "support/characters.h"
#include "support/paths.h"
#include "support/utf8.h"

#include <algorithm>
#include <map>

namespace irscan {
namespace {

constexpr size_t listing_width = 100;
constexpr std::string_view ellipsis = "…";
/// A cut on the left leaves at least this many columns before the middle of the hits.
constexpr size_t columns_before_hits = 76;

struct ShownLine {
  std::string text;
  std::vector<Span> spans;
};

enum class Indent { keep, drop };

size_t column_at(std::string_view text, size_t offset) {
  return std::ranges::count_if(text.substr(0, offset), starts_character);
}

size_t offset_at(std::string_view text, size_t column) {
  size_t offset = 0;
  for (; offset < text.size(); ++offset)
    if (starts_character(text[offset]) && column-- == 0)
      break;
  return offset;
}

/// The first column to show of a line that is too long even without its `blanks`. The cut takes no
/// more than is needed to reach the end of the line, and never passes the first hit.
size_t choose_first_column(const HitLine& line, size_t blanks, size_t width) {
  if (line.spans.empty())
    return blanks;
  const size_t hits_begin = column_at(line.text, line.spans.front().begin);
  const size_t hits_end = column_at(line.text, line.spans.back().end);
  if (hits_end < listing_width)
    return blanks;
  const size_t middle = (hits_begin + hits_end) / 2;
  const size_t shows_the_end = width - (listing_width - 1);
  return std::max(blanks, std::min({shows_the_end, hits_begin,
                                    middle - std::min(middle, columns_before_hits)}));
}

/// Fits a line into `listing_width` characters and keeps its hits in sight, as OpenGrok does:
///
/// 1. A line that is too long loses its indentation.
/// 2. If it is still too long, and its hits end past that width, its start is replaced by "…".
/// 3. If what remains is too long, its end is replaced by "…".
///
/// Columns count characters and spans count bytes. The spans are moved to fit the new text.
ShownLine shorten(const HitLine& line, Indent indent) {
  const std::string_view text = line.text;
  const size_t width = column_at(text, text.size());
  const size_t blanks = width > listing_width || indent == Indent::drop
                            ? ascii::run_end(text, 0, ascii::is_blank)
                            : 0;
  const size_t first =
      width - blanks > listing_width ? choose_first_column(line, blanks, width) : blanks;
  const size_t room = listing_width - (first > blanks ? 1 : 0);
  const bool is_cut_right = width - first > room;
  const Span kept{first == blanks ? blanks : offset_at(text, first),
                  is_cut_right ? offset_at(text, first + room - 1) : text.size()};

  ShownLine shown{std::string(first > blanks ? ellipsis : "")};
  auto moved = [&](size_t offset) {
    return std::clamp(offset, kept.begin, kept.end) - kept.begin + shown.text.size();
  };
  for (const Span span : line.spans)
    if (moved(span.begin) < moved(span.end))
      shown.spans.push_back({moved(span.begin), moved(span.end)});
  shown.text.append(kept.in(text)).append(is_cut_right ? ellipsis : "");
  return shown;
}

std::string format_lines(const FileHits& hits, std::string_view margin, Indent indent,
                         const Palette& palette) {
  std::string text;
  PlaceHeadings headings(hits, margin, palette);
  for (const HitLine& line : hits.lines) {
    text += headings.above(line);
    const ShownLine shown = shorten(line, indent);
    text +=
        fmt::format("{}{}{}{} {}\n", margin, line.is_context ? palette.faint : palette.line_number,
                    line.number, palette.reset, highlight(shown.text, shown.spans, palette));
    text += format_details(line, margin, palette);
  }
  if (hits.omitted > 0)
    text += fmt::format("{}{}… {} more{}\n", margin, palette.faint, hits.omitted, palette.reset);
  return text;
}

class ListingPrinter : public Printer {
public:
  explicit ListingPrinter(PrintSetting setting) : setting_(std::move(setting)) {}

  void print(const FileHits& hits) override {
    std::string heading = "Lines Matching " + setting_.subject;
    if (!setting_.one_named_file || !hits.part.empty())
      heading += " in " + hits.title();
    const Palette& palette = setting_.palette;
    setting_.output.print("{}{}\n{}{}", has_printed_ ? "\n" : "",
                          styled(heading, palette.bold, palette), hits.lines.empty() ? "" : "\n",
                          format_lines(hits, "", Indent::keep, palette));
    has_printed_ = true;
  }

private:
  PrintSetting setting_;
  bool has_printed_ = false;
};

/// Files arrive as "a/1.ll", "a/b/2.ll", "a/c.ll", so a folder may get more files after its
/// subfolder. Nothing is printed until all have arrived.
class TreePrinter : public Printer {
public:
  explicit TreePrinter(PrintSetting setting) : setting_(std::move(setting)) {}

  void print(const FileHits& hits) override {
    const std::string_view name = file_name(hits.path);
    const size_t folder_size = hits.path.size() - name.size();
    const Palette& palette = setting_.palette;
    folders_[hits.path.substr(0, folder_size)] +=
        "  " + styled(hits.title().substr(folder_size), palette.path, palette) + '\n' +
        format_lines(hits, "    ", Indent::drop, palette);
  }

  void finish() override {
    const Palette& palette = setting_.palette;
    for (const auto& [folder, files] : folders_)
      setting_.output.print("{}\n{}", styled(folder.empty() ? "./" : folder, palette.bold, palette),
                            files);
  }

private:
  PrintSetting setting_;
  std::map<std::string, std::string> folders_;
};

} // namespace

PrinterPointer make_listing_printer(const PrintSetting& setting) {
  return std::make_unique<ListingPrinter>(setting);
}

PrinterPointer make_tree_printer(const PrintSetting& setting) {
  return std::make_unique<TreePrinter>(setting);
}

} // namespace irscan
