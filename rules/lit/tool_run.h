// How a tool would end if it were run on a module, and what it would write to standard error.
#pragma once

#include "rules/lit/use.h"
#include "rules/module.h"

#include <cstdint>
#include <string>
#include <string_view>

namespace irscan {

/// `text` is the module that the reply is about.
RawMessages raw_messages_of(const VerifyJob::Reply& reply, std::string_view text);

enum class Ending : uint8_t {
  success,
  goes_on, ///< it takes the module, and then does work that may fail for reasons of its own
  error,
  crash,
  failure, ///< an error or a crash
  unknown, ///< it may or may not stop at the module's fault
};

struct ToolRun {
  Ending ending = Ending::success;
  std::string errors;
  /// False if the tool may word its messages in another way. Even if it is true, `errors` lacks the
  /// folders in paths, the frames of a stack dump, and whatever is said by a tool that goes on.
  bool has_exact_words = true;

  bool rejects_module() const { return ending != Ending::success && ending != Ending::goes_on; }
};

/// `blank_lines` are those that the tool is given above the module, as by `split-file
/// --leading-lines`.
ToolRun predict_run(const ModuleResult& module, const ModuleUse& use, uint32_t blank_lines);

constexpr std::string_view debug_info_warning = "ignoring invalid debug info";

/// Whether text has the words with which a tool gives up on its input or on that input's debug
/// info.
bool quotes_a_rejection(std::string_view text);

/// Whether a pattern may be meant for the part of a stack dump that `ToolRun::errors` lacks.
bool may_match_stack_dump(std::string_view pattern);

} // namespace irscan
