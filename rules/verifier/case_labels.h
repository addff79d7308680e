// Follows which intrinsics' or opcodes' `case` a place in the verifier's source stands under.
#pragma once

#include "index/lex/c_source.h"
#include "index/lex/intrinsics.h"

#include <string>
#include <unordered_map>
#include <vector>

namespace irscan {

class CaseLabels {
public:
  CaseLabels(const CSource& source, IntrinsicNames intrinsics);

  /// Call it for every token in turn.
  void advance_to(size_t place);

  /// Those of the innermost switch that is at an intrinsic or an opcode, as IR spells them.
  std::vector<std::string> current() const;

private:
  struct Switch {
    size_t end = 0;
    size_t last_colon = 0;
    bool falls_through = false;
    std::vector<std::string> names;
  };

  void add_label(size_t place);
  std::string intrinsic_named(std::string_view enumerator) const;

  const CSource& source_;
  std::vector<Switch> switches_;
  /// LLVM's intrinsics, by their names without dots and underscores.
  std::unordered_map<std::string, std::string_view> intrinsics_;
};

} // namespace irscan
