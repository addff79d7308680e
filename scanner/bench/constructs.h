// The kinds of construct that the engine can count and time, by their names.
#pragma once

#include "engine/jobs.h"
#include "rules/verifier/family.h"

#include <string>
#include <string_view>
#include <vector>

namespace irscan {

class ConstructKinds {
public:
  /// There are none if the engine cannot cut out examples.
  explicit ConstructKinds(const Limits& limits);

  /// By ConstructKind: "function/define", "op/add", "intrinsic/masked.load".
  const std::vector<std::string>& names() const { return names_; }
  /// One past the last kind if there is none of that name.
  ConstructKind named(std::string_view name) const;
  bool is_intrinsic(ConstructKind kind) const;

  /// The kind whose inlined checks this one goes through: `call` for an intrinsic, else mostly
  /// itself.
  ConstructKind inlined_kind_of(ConstructKind kind) const;
  /// The family of those inlined checks.
  Family inlined_family_of(ConstructKind kind) const;

private:
  bool is_debug_record(ConstructKind kind) const;

  std::vector<std::string> names_;
};

} // namespace irscan
