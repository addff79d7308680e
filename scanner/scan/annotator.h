// Adds to a diagnostic what its reader would look up next: the definition that does not dominate,
// the predecessor that a phi lacks, the block without a terminator, and the position in the source.
#pragma once

#include "rules/module.h"
#include "scanner/scan/outline.h"
#include "support/lines.h"

#include <llvm/ADT/StringMap.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

class Annotator {
public:
  /// `text` is the module, or for bitcode its disassembly. It is read only if a diagnostic needs
  /// it.
  Annotator(std::string_view text, const ModuleSource& source);

  /// Whether it is worth disassembling bitcode for this diagnostic.
  static bool has_something_for(const Diagnostic& diagnostic);

  /// `position` points into the text, at the diagnostic's place.
  void annotate(Diagnostic& diagnostic, const char* position);
  /// For bitcode, whose diagnostics have no place. The printed instruction is looked for instead.
  void annotate(Diagnostic& diagnostic);

private:
  using Statement = Outline::Statement;

  /// The names of one function, each without its sigil.
  struct Locals {
    const Statement* function = nullptr;
    llvm::StringMap<const Statement*> definitions;              ///< of values and labels
    llvm::StringMap<std::vector<const Statement*>> branches_to; ///< one for each edge
  };

  const Outline& outline();
  const Locals& locals_around(const Statement& statement);
  /// Null if its block has no label.
  const Statement* label_of(const Statement& statement);
  /// In the real file; 0 for bitcode.
  uint32_t line_of(const Statement& statement);

  void note_definition(Diagnostic& diagnostic, const Statement& use, std::string_view name);
  void note_predecessors(Diagnostic& diagnostic, const Statement& phi);
  void advise_on_terminator(Diagnostic& diagnostic, const Statement& at_fault);

  std::string_view text_;
  const ModuleSource& source_;
  bool has_debug_info_;
  LineCounter lines_;
  std::optional<Outline> outline_;
  Locals locals_; ///< of the last function that was needed
};

} // namespace irscan
