// The text that searches see in a file that is not text itself.
#pragma once

#include "index/lex/language.h"

#include <string>

namespace irscan {

/// The disassembly of one bitcode module, or a text in an archive.
struct Document {
  std::string part; ///< empty when the file is just this module
  std::string text;
  Language language = Language::bc;
  std::string table; ///< of its instructions, if it has one; see index/match/stored_table.h
};

} // namespace irscan
