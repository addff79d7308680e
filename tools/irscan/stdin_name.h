// --stdin-name, with which an editor pipes a buffer to a command.
#pragma once

#include "scanner/tree/stand_in.h"
#include "tools/irscan/command_line.h"

#include <cstdint>
#include <optional>
#include <string>

namespace irscan {

class StdinNameFlag {
public:
  explicit StdinNameFlag(CommandLine& line);

  /// Call it once the line is parsed. If the flag was given, it reads standard input and makes that
  /// the only root. Throws Error if there are other PATHs.
  void apply_to(WorkspaceOptions& options, uint64_t max_size);

private:
  std::string name_;
  std::optional<StandIn> text_;
};

} // namespace irscan
