// What the lexers know of the document being searched, worked out only for the lines that ask.
#pragma once

#include "index/lex/ir_reader.h"
#include "index/lex/machine_syntax.h"
#include "index/lex/regions.h"

#include <optional>
#include <string_view>
#include <vector>

namespace irscan {

/// Finds one kind of thing in IR statements.
class StatementFinder {
public:
  virtual ~StatementFinder() = default;
  /// Adds views of the statement's text, in order.
  virtual void find_in(const IrStatement& statement, std::vector<std::string_view>& hits) const = 0;
  /// By default it looks in each statement of the check that may be IR.
  virtual void find_in_check(std::string_view pattern, std::vector<std::string_view>& hits) const;
  virtual void find_in(const MachineInstruction& instruction,
                       std::vector<std::string_view>& hits) const = 0;
};

/// Every `line` and `hit` is a view of the document's text.
class LexedDocument {
public:
  LexedDocument(std::string_view text, Language language) : regions_(text, language) {}

  RegionMap& regions() { return regions_; }
  Region region_of(std::string_view line, std::string_view hit);
  RegionSet regions_on(std::string_view line) { return regions_.regions_on(span_of(line)); }

  /// Whether `hit` lies in a name at the place where that is defined or declared.
  bool is_definition(std::string_view hit);

  /// Adds what `finder` finds in the IR code on `line`. Each finder must ask for lines in order.
  void find_in_code(const StatementFinder& finder, std::string_view line,
                    std::vector<std::string_view>& hits);
  /// Adds what it finds in the pattern of a CHECK line.
  void find_in_check(const StatementFinder& finder, std::string_view line,
                     std::vector<std::string_view>& hits);
  /// The same two for machine IR.
  void find_in_machine_code(const StatementFinder& finder, std::string_view line,
                            std::vector<std::string_view>& hits);
  void find_in_machine_check(const StatementFinder& finder, std::string_view line,
                             std::vector<std::string_view>& hits);

private:
  /// How far a finder has read.
  struct Cursor {
    const StatementFinder* finder;
    const Span* module = nullptr;
    std::optional<IrReader> reader;
    size_t read_to = 0;
    /// The hits found so far. Those from `first_waiting` on lie on lines not yet asked for.
    std::vector<std::string_view> waiting;
    size_t first_waiting = 0;
  };

  Span span_of(std::string_view part) const { return Span::of(part, regions_.text()); }
  Cursor& cursor_of(const StatementFinder& finder);

  RegionMap regions_;
  std::vector<Cursor> cursors_;
  MachineLine machine_line_;
  std::optional<std::vector<Span>> definitions_;
};

} // namespace irscan
