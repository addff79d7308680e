// Finds one atom on one line. To add a field, add a matcher and name it in `make_matcher`.
#pragma once

#include "index/lex/intrinsics.h"
#include "index/lex/ir_reader.h"
#include "index/lex/literal.h"
#include "index/lex/regions.h"
#include "index/query/query.h"

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

namespace irscan {

class LexedDocument;
struct MachineInstruction;

struct Line {
  std::string_view text;   ///< without its ending
  LexedDocument* document; ///< that `text` points into; null unless some matcher needs it
};

class Matcher {
public:
  virtual ~Matcher() = default;

  /// Whether the line has a hit. If `hits` is not null, all are added to it, as views of the line.
  /// The lines of a document must come in order.
  virtual bool find(const Line& line, std::vector<std::string_view>* hits) const = 0;

  Requirements requirements;
  bool needs_document = false;
};

/// Whether a search has been given up. Once it is true it stays so, and what matchers then find
/// means nothing. Empty for a search that always runs to its end.
using Cancelled = std::function<bool()>;

/// How a group of atoms asks for machine IR.
enum class MachineIr : uint8_t {
  unasked,     ///< then only `intrinsic:` and opcodes that IR lacks find it
  by_opcode,   ///< as in `op:COPY operand:$eax`
  by_language, ///< with `lang:mir`
};

struct MatcherSetting {
  RegionSet ir_regions; ///< where IR is looked for: code, check or both
  MachineIr machine_ir = MachineIr::unasked;
  IntrinsicNames intrinsics;
  Cancelled cancelled;
};

/// For an atom that finds text. Throws QueryError for a value that its field cannot take.
std::unique_ptr<Matcher> make_matcher(const Atom& atom, const MatcherSetting& setting);

/// The name that `intrinsic:` looks for, with `llvm.` before it and without `@`.
std::string full_intrinsic_name(std::string_view typed);

/// The intrinsic that a statement calls, as written up to any FileCheck pattern; else empty.
std::string_view called_intrinsic(const IrStatement& statement);
/// The same for the operand `intrinsic(@llvm.abs)`.
std::string_view called_intrinsic(const MachineInstruction& instruction);
/// The same for the pattern of a check, which may leave out the word `call` and even the `@`.
std::vector<std::string_view> checked_intrinsics(std::string_view pattern,
                                                 IntrinsicNames intrinsics);

/// Whether it is an `op:` that matches no opcode of IR.
bool names_machine_opcode(const Atom& atom);

// What `make_matcher` chooses from.
std::unique_ptr<Matcher> make_wildcard_matcher(const Atom& atom, bool any_case,
                                               Cancelled cancelled);
std::unique_ptr<Matcher> make_regex_matcher(const Atom& atom, Cancelled cancelled);
std::unique_ptr<Matcher> make_ir_matcher(const Atom& atom, const MatcherSetting& setting);

/// The text between the wildcards of `pattern`, whose ends are those of tokens.
Requirements wildcard_requirements(std::string_view pattern);

} // namespace irscan
