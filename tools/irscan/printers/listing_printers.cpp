// OpenGrok's two ways to show hits: the listing of a file, and the tree of folders.
#include "support/paths.h"
#include "tools/irscan/printers/formats.h"
#include "tools/irscan/printers/shorten.h"

#include <map>

namespace irscan {
namespace {

std::string format_lines(const FileHits& hits, std::string_view margin, Indent indent,
                         const Palette& palette) {
  std::string text;
  for (const HitLine& line : hits.lines) {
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

/// In the order of paths a folder's files lie on both sides of its subfolders, so all must be in
/// before any is printed.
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
