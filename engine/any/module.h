// A module that LLVM has read and checked, in the order that its own tools do. The two engines load
// one each in its own way; all else that a job does with it is the same for both.
#pragma once

#include "engine/any/api.h"
#include "engine/jobs.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace irscan::any {

enum class Checks : uint8_t {
  verify,
  debug_info, ///< only what every reader does: drop debug info that is broken or too old
  none, ///< parse and upgrade only, keeping all debug info; the verdict is valid or parse-error
};

/// Finding places is slower. It gives instructions and the verifier's complaints their lines.
enum class Places : uint8_t { skip, find };

class Module {
public:
  Module() = default;
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  virtual ~Module() = default;

  /// Null if it could not be read. With `Checks::verify` it may also be null if it is invalid.
  virtual LLVMModuleRef get() const = 0;

  /// Attaches the text that `llvm-dis` prints to the job's outcome. `name` stands in for the
  /// file's.
  virtual void print(std::string_view name) = 0;

  /// Where an instruction was written, or the call that it was upgraded from. It needs
  /// `Places::find`. For bitcode it is the line in what `print` gave.
  virtual TextPlace place_of(LLVMValueRef function, LLVMValueRef instruction) = 0;

  Verdict verdict = Verdict::valid;
  std::vector<Complaint> complaints; ///< after a parse error, only that
  Transcript transcript;
  std::string written_triple;  ///< the module's own, which the reading's has replaced
  bool has_new_layout = false; ///< the reading has replaced that of bitcode
};

/// A NUL must follow `bytes`, and they and `form` must outlive the module.
using LoadModule = std::unique_ptr<Module> (*)(std::string_view bytes, const ModuleForm& form,
                                               Checks checks, Places places);

std::unique_ptr<Module> load_through_c(std::string_view bytes, const ModuleForm& form,
                                       Checks checks, Places places);

/// That of the engine which is running.
extern constinit LoadModule module_loader;

inline std::unique_ptr<Module> load_module(std::string_view bytes, const ModuleForm& form,
                                           Checks checks, Places places = Places::skip) {
  return module_loader(bytes, form, checks, places);
}

inline const ModuleForm plain_form;

/// For text that the engine has written. It is read as it stands and is not checked.
inline std::unique_ptr<Module> parse_text(std::string_view text) {
  return load_module(text, plain_form, Checks::none);
}

/// The data layout that a tool puts in the place of the module's `layout`, if it does.
std::optional<std::string> choose_layout(const Reading& reading, std::string_view triple,
                                         std::string_view layout);

/// The value of the module flag "Debug Info Version" that LLVM keeps debug info for.
constexpr unsigned current_debug_info_version = 3;

/// Drops debug info of another version, as readers do, and says whether there was any.
bool drop_outdated_debug_info(LLVMModuleRef module);

} // namespace irscan::any
