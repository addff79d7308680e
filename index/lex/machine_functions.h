// Finds the machine functions in a text: the YAML documents of a .mir file, and the dumps of a log.
#pragma once

#include "index/lex/language.h"

#include <string>
#include <string_view>
#include <vector>

namespace irscan {

struct MachineFunction {
  std::string name;
  Span whole;           ///< whole lines, with the lists of its stack objects and the like
  Span body;            ///< whole lines, from its first block on
  bool is_dump = false; ///< as -print-after-all prints it, which is not YAML
};

/// Whether it starts with machine instructions, without the YAML that would go round them.
bool is_pasted_machine_code(std::string_view text);

class MachineCode {
public:
  /// Nothing is looked for in `ir_modules`.
  MachineCode(std::string_view text, Language language, const std::vector<Span>& ir_modules);

  /// In order.
  const std::vector<MachineFunction>& functions() const { return functions_; }
  /// The one whose `whole` holds `offset`, or null.
  const MachineFunction* function_at(size_t offset) const;
  /// The text to lex them in. It has the same offsets, but blanks for a CI job's timestamps.
  std::string_view text() const { return blanked_.empty() ? text_ : blanked_; }

private:
  std::string_view text_;
  std::string blanked_;
  std::vector<MachineFunction> functions_;
};

} // namespace irscan
