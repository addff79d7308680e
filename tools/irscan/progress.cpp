#include "tools/irscan/progress.h"

#include "support/descriptor.h"
#include "support/terminal.h"

#include <fmt/format.h>

#include <algorithm>
#include <unistd.h>

namespace irscan {

constexpr double seconds_between_draws = 0.1;
constexpr size_t bar_width = 30;

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)), enabled_(isatty(error_descriptor) != 0) {}

ProgressBar::~ProgressBar() {
  if (drawn_)
    write_all(error_descriptor, "\r\033[K");
}

void ProgressBar::update(uint64_t done, uint64_t total) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!enabled_ || !lock || total == 0 || since_drawn_.seconds() < seconds_between_draws)
    return;
  const double share = std::min(1.0, static_cast<double>(done) / static_cast<double>(total));
  const std::string filled(static_cast<size_t>(share * bar_width), '=');
  write_all(error_descriptor,
            fmt::format("\r{} [{:<{}}] {:3.0f}%\033[K", label_, filled, bar_width, share * 100));
  drawn_ = true;
  since_drawn_.lap();
}

ScanResult scan_with_progress(ScanOptions options) {
  ScanResult result;
  {
    ProgressBar bar("Scanning");
    options.on_progress = [&](uint64_t done, uint64_t total) { bar.update(done, total); };
    result = scan(options);
  }
  for (const std::string& message : result.notices)
    notice(message);
  return result;
}

bool report_unreadable(const std::vector<SkippedFile>& skipped) {
  for (const SkippedFile& file : skipped)
    if (file.is_error)
      notice(printable(file.path) + ": " + file.reason);
  return std::ranges::any_of(skipped, &SkippedFile::is_error);
}

} // namespace irscan
