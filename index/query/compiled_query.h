// A query made ready to run: a matcher for each atom, and a formula over the groups.
#pragma once

#include "index/query/matcher.h"

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

namespace irscan {

/// A row of atoms that must all hold on one line.
struct Group {
  Query source;
  bool prints = false; ///< its lines are shown: it is under no NOT, or an even number

  std::vector<std::unique_ptr<Matcher>> wanted;   ///< the cheapest first, here and below
  std::vector<std::unique_ptr<Matcher>> unwanted; ///< the atoms with `-` before them
  RegionSet regions;                              ///< where the wanted hits must lie
  bool has_regions = false;
  bool reads_lines = false; ///< it has more than filters on the file
  bool reads_ir = false;    ///< it wants an intrinsic, an opcode, an operand or a type
  MachineIr machine_ir = MachineIr::unasked;

  Requirements requirements; ///< the text that a matching line must have
  /// A prefilter: the matchers are tried only on lines that have one of these literals. If there
  /// are none, they are tried on every line.
  std::vector<LiteralFinder> leads;
  /// Other literals that a line must all have. Looking for them costs far less than lexing it.
  std::vector<LiteralFinder> companions;

  /// Whether `line` meets all the atoms. If `hits` is not null, the line's hits are added to it.
  bool matches(const Line& line, std::vector<std::string_view>* hits) const;
};

/// What is known of a group, or of the whole query, in one file.
enum class Truth : uint8_t { no, maybe, yes };

/// Where a query's IR atoms look, going by its `in:` atoms.
RegionSet ir_regions_of(std::span<const Atom* const> atoms);

/// How the atoms ask for machine IR, if they do.
MachineIr machine_ir_of(std::span<const Atom* const> atoms);

/// Immutable, so threads can share it.
class CompiledQuery {
public:
  /// Throws QueryError.
  CompiledQuery(Query query, IntrinsicNames intrinsics, const Cancelled& cancelled = {});

  const Query& query() const { return query_; }
  const std::vector<Group>& groups() const { return groups_; }
  bool reads_lines() const { return reads_lines_; }
  /// Whether some group `reads_ir`. Then hits are given their places.
  bool reads_ir() const { return std::ranges::any_of(groups_, &Group::reads_ir); }
  /// Whether lines must be read along with the whole text around them.
  bool needs_document() const { return needs_document_; }

  /// `truths` has one for each group.
  Truth evaluate(std::span<const Truth> truths) const;

private:
  void add_groups(const Query& query, bool prints, const MatcherSetting& setting);

  Query query_;
  std::vector<Group> groups_; ///< in the order in which they are written
  bool reads_lines_ = false;
  bool needs_document_ = false;
};

} // namespace irscan
