// Finds the definition and the uses of a name in one file.
#pragma once

#include "index/lex/language.h"
#include "index/query/hits.h"
#include "scanner/search/file_text.h"

#include <cstdint>
#include <string>
#include <vector>

namespace irscan {

/// A `name`, or else a place.
struct XrefTarget {
  std::string name;
  std::string function; ///< may narrow a name down
  uint32_t line = 0;
  uint32_t column = 0; ///< in bytes, from 1
};

struct References {
  std::string name;                     ///< as it is written
  FileHits hits;                        ///< without a path; no lines when nothing was found
  std::string complaint;                ///< then, why
  std::vector<uint32_t> defining_lines; ///< in order
};

References find_references(const XrefTarget& target, FileText::View document);

} // namespace irscan
