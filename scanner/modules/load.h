// Has LLVM read and verify one module, in the order that its own tools do. Call it inside a job.
#pragma once

#include "rules/module.h"

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace llvm {
class Instruction;
class Module;
} // namespace llvm

namespace irscan {

/// Both count from 1, and are 0 when unknown.
struct TextPlace {
  uint32_t line = 0;
  uint32_t column = 0;
};

class LoadedModule {
public:
  enum class Checks {
    verify,
    debug_info, ///< only what every reader does: drop debug info that is broken or too old
    none, ///< parse and upgrade only, keeping all debug info; the verdict is valid or parse-error
  };

  /// Finding places is slower. It gives the verifier's diagnostics their lines.
  enum class Places { skip, find };

  /// A NUL must follow `bytes`.
  LoadedModule(std::string_view bytes, bool is_bitcode, const Reading& reading, Checks checks,
               Places places = Places::skip);
  LoadedModule(const LoadedModule&) = delete;
  LoadedModule& operator=(const LoadedModule&) = delete;
  ~LoadedModule();

  /// Null when it could not be read. An invalid module may have lost its module flags.
  llvm::Module* module() const;

  /// Where an instruction was written, or the call that it was upgraded from. Needs `Places::find`.
  TextPlace place_of(const llvm::Instruction& instruction) const;

  Verdict verdict = Verdict::valid;
  /// Lines count from the start of `bytes`.
  std::vector<Diagnostic> diagnostics;

  /// The module's own, which that of the `Reading` has replaced.
  std::string written_triple;

  /// Whether `Places::find` could add anything to them.
  bool verifier_complained = false;

  class Loader;

private:
  std::unique_ptr<Loader> loader_;
};

} // namespace irscan
