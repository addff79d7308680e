// Has LLVM read and verify one module through its C++ interface and the hooks.
#pragma once

#include "engine/any/module.h"

#include <memory>
#include <string>
#include <string_view>

namespace llvm {
class Module;
} // namespace llvm

namespace irscan::tuned {

class LoadedModule : public any::Module {
public:
  /// A NUL must follow `bytes`.
  LoadedModule(std::string_view bytes, const ModuleForm& form, any::Checks checks,
               any::Places places = any::Places::skip);
  ~LoadedModule() override;

  /// Null when it could not be read. An invalid module may have lost its module flags.
  llvm::Module* module() const;

  LLVMModuleRef get() const override;
  void print(std::string_view name) override;
  TextPlace place_of(LLVMValueRef function, LLVMValueRef instruction) override;

  class Loader;

private:
  std::unique_ptr<Loader> loader_;
};

} // namespace irscan::tuned
