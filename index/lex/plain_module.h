// A plain module is a text that is one module of IR and nothing else, as a compiler prints it. It
// is no test and no log, has no string that spans lines, and no block comment. So a piece of it
// that starts and ends between two statements means the same alone as it does in its place, and a
// search need not read what comes before.
#pragma once

#include "index/lex/language.h"

#include <string_view>

namespace irscan {

bool is_plain_module(std::string_view text, Language language);

/// In a plain module, a line after `offset` that starts a statement, or else the end of the text.
size_t next_statement_line(std::string_view text, size_t offset);

} // namespace irscan
