// The last lines of a scan's text report.
#pragma once

#include "tools/irscan/scan/scan_report.h"

#include <string>

namespace irscan {

std::string text_summary(const ScanReport& report, const Palette& palette);

} // namespace irscan
