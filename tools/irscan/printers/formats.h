// What printer.cpp shares with the formats that have files of their own.
#pragma once

#include "tools/irscan/printers/printer.h"

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

using PrinterPointer = std::unique_ptr<Printer>;

PrinterPointer make_listing_printer(const PrintSetting& setting);
PrinterPointer make_tree_printer(const PrintSetting& setting);
PrinterPointer make_json_printer(const PrintSetting& setting);

/// `text` made printable, with its spans in the palette's colour for hits.
std::string highlight(std::string_view text, const std::vector<Span>& spans,
                      const Palette& palette);

/// The same between the colour `style` and a reset.
std::string styled(std::string_view text, std::string_view style, const Palette& palette);

/// Names the function and dump above each run of hits that share them.
class PlaceHeadings {
public:
  PlaceHeadings(const FileHits& hits, std::string_view margin, const Palette& palette)
      : hits_(hits), margin_(margin), palette_(palette) {}

  /// The line that goes above `line`; mostly none. Ask for each line of the file in turn.
  std::string above(const HitLine& line);

private:
  const FileHits& hits_;
  std::string_view margin_;
  const Palette& palette_;
  HitPlace shown_;
};

/// The lines that go below a hit, for its related lines and bindings; often none.
std::string format_details(const HitLine& line, std::string_view margin, const Palette& palette);

} // namespace irscan
