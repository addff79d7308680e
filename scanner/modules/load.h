// Has LLVM read and verify one module, in the order that its own tools do. Call it inside a job.
#pragma once

#include "rules/module.h"

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace llvm {
class LLVMContext;
class Module;
class ModuleSummaryIndex;
} // namespace llvm

namespace irscan {

class LoadedModule {
public:
  enum class Checks {
    verify,
    none, ///< parse and upgrade only, keeping all debug info; the verdict is valid or parse-error
  };

  /// A NUL must follow `bytes`.
  LoadedModule(std::string_view bytes, bool is_bitcode, const Reading& reading, Checks checks);
  LoadedModule(const LoadedModule&) = delete;
  LoadedModule& operator=(const LoadedModule&) = delete;
  ~LoadedModule();

  /// Null when it could not be read.
  llvm::Module* module() const;

  Verdict verdict = Verdict::valid;
  /// Lines count from the start of `bytes`.
  std::vector<Diagnostic> diagnostics;

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace irscan
