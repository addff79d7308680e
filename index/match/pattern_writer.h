// Derives a pattern from a function, as people write one in a bug report.
#pragma once

#include "index/match/instruction_table.h"

#include <functional>
#include <string>
#include <string_view>

namespace irscan {

/// A name as LLVM prints it: in quotes, with `\XX` escapes, unless it is plain.
std::string spell_name(char sigil, std::string_view name);

/// How IR writes a value of the table as an operand, without its type: "%x", "%0" or "@g".
using NameOfValue = std::function<std::string(ValueId)>;

/// The pattern for what the function returns. Its arguments become names, and types are left open.
/// Empty if it returns no instruction's result.
std::string pattern_of_result(const InstructionTable& table, const NameOfValue& name_of);

} // namespace irscan
