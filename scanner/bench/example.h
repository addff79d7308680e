// Cuts a module down to a small example of one construct.
#pragma once

#include "rules/module.h"
#include "scanner/bench/constructs.h"
#include "scanner/bench/copies.h"
#include "scanner/fence/fence.h"
#include "scanner/modules/load.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace irscan {

struct Example {
  std::string module; ///< as text
  ConstructKind kind = 0;
  uint32_t ordinal = 0; ///< among the module's constructs of that kind
  Placement placement = Placement::beside;

  IRSCAN_FIELDS(module, kind, ordinal, placement)
};

/// Stands for the construct of that kind, and form if one is given, in the smallest function.
struct Wanted {
  ConstructKind kind = 0;
  std::optional<uint32_t> form;

  IRSCAN_FIELDS(kind, form)
};

/// Gives nothing if the module has none that stays valid when it is repeated. Runs its own job.
std::optional<Example> extract_example(const ModuleSource& source, const Wanted& wanted,
                                       const Limits& limits);

/// The module with only the functions that those examples would come from, so that a large one need
/// not be read again for each of them. Runs its own job.
std::optional<ModuleSource> shrink_module(const ModuleSource& source,
                                          const std::vector<Wanted>& wanted, const Limits& limits);

/// An example with its construct repeated, or the control for that. Use it inside a job.
class RepeatedExample {
public:
  static constexpr uint32_t copies = 256;

  RepeatedExample(const Example& example, bool is_control);

  /// Null if it could not be read.
  llvm::Module* module() const { return has_construct_ ? loaded_.module() : nullptr; }

private:
  LoadedModule loaded_;
  bool has_construct_ = false;
};

} // namespace irscan
