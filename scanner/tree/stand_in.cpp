#include "scanner/tree/stand_in.h"

#include "support/error.h"

#include <fmt/format.h>

#include <sys/mman.h>

namespace irscan {

StandIn::StandIn(std::string path, std::string_view text)
    : path_(std::move(path)), memory_(memfd_create("irscan", MFD_CLOEXEC)) {
  if (!memory_ || !write_all(memory_.get(), text))
    throw Error(fmt::format("cannot hold the text of {}: {}", path_, last_error()));
}

void StandIn::apply_to(WorkspaceOptions& options) const {
  options.paths = {path_};
  options.no_index = true;
  options.stand_in = fmt::format("/proc/self/fd/{}", memory_.get());
}

} // namespace irscan
