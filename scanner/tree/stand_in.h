// Unsaved text that a scan or a lint reads in the place of a file, under that file's name.
#pragma once

#include "scanner/tree/workspace.h"
#include "support/descriptor.h"

#include <string>
#include <string_view>

namespace irscan {

/// The text lies in a file in memory, so whatever reads files can read it, more than once.
class StandIn {
public:
  /// Nothing need exist at `path`. Throws Error if there is no room for the text.
  StandIn(std::string path, std::string_view text);

  /// Makes it the only root, and leaves the index alone. It must outlive the options' use.
  void apply_to(WorkspaceOptions& options) const;

private:
  std::string path_;
  Descriptor memory_;
};

} // namespace irscan
