// Reads a query as OpenGrok does. Its terms side by side must occur in one file, not on one line.
#pragma once

#include "index/query/query.h"

#include <string>
#include <string_view>

namespace irscan {

/// The fields of OpenGrok's search form. A file must meet all that are not empty.
struct OpenGrokFields {
  std::string_view full;
  std::string_view defs;
  std::string_view refs;
  std::string_view path;
  std::string_view type;

  bool operator==(const OpenGrokFields&) const = default;
};

/// Throws QueryError.
Query parse_opengrok_query(const OpenGrokFields& fields);

} // namespace irscan
