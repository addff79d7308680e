#include "scanner/tree/stand_in.h"

#include <fmt/format.h>

namespace irscan {

StandIn::StandIn(std::string path, std::string_view text)
    : path_(std::move(path)), memory_(file_in_memory(text, "the text of " + path_)) {}

void StandIn::apply_to(WorkspaceOptions& options) const {
  options.paths = {path_};
  options.no_index = true;
  options.stand_in = fmt::format("/proc/self/fd/{}", memory_.get());
}

} // namespace irscan
