// LLVM keeps functions and their instructions in the order in which they were written, so the lines
// that start an instruction can be paired off with them. A function in which that does not come out
// even, opcode for opcode, has two instructions on a line, or a call that LLVM has replaced by
// several. It gets no lines.
#include "index/lex/instruction_lines.h"

#include "index/lex/ir_lexer.h"
#include "index/lex/opcodes.h"
#include "support/characters.h"
#include "support/lines.h"
#include "support/text.h"

#include <utility>

namespace irscan {
namespace {

/// Takes a word and the blanks after it. A label, with its colon, is no word.
std::string_view take_word(std::string_view& line) {
  const size_t end = ascii::run_end(line, 0, is_name_character);
  const std::string_view word = line.substr(end).starts_with(':') ? "" : line.substr(0, end);
  line.remove_prefix(ascii::run_end(line, end, ascii::is_blank));
  return word;
}

/// The word that stands where an instruction's opcode would. `line` starts with no blank.
std::string_view first_word_of(std::string_view line) {
  if (line.starts_with('%')) {
    line.remove_prefix(line.starts_with("%\"") ? std::min(line.find('"', 2), line.size() - 1) + 1
                                               : ascii::run_end(line, 1, is_name_character));
    if (!consume(line, " = "))
      return {};
  }
  const std::string_view word = take_word(line);
  return word.ends_with("tail") ? take_word(line) : word;
}

/// From LLVM 19 on, such a call becomes a debug record, which is no instruction.
bool calls_debug_intrinsic(std::string_view line) {
  consume(line, "tail ");
  return line.starts_with("call void @llvm.dbg.");
}

} // namespace

bool InstructionLines::find_definition() {
  constexpr std::string_view start = "\ndefine ";
  if (text_.substr(offset_).starts_with(start.substr(1)))
    return true;
  const size_t found = find_text(text_, start, offset_);
  if (found == std::string_view::npos)
    return false;
  line_ += count_newlines(Span{offset_, found + 1}.in(text_));
  offset_ = found + 1;
  return true;
}

const std::vector<uint32_t>&
InstructionLines::in_next_function(std::span<const std::string_view> opcodes) {
  lines_.clear();
  is_lost_ = is_lost_ || !find_definition();
  if (is_lost_)
    return lines_;
  bool is_even = true;
  for (bool is_head = true; offset_ < text_.size(); is_head = false) {
    const size_t start = std::exchange(offset_, next_line_start(text_, offset_));
    const uint32_t number = line_++;
    const std::string_view line =
        Span{ascii::run_end(text_, start, ascii::is_blank), offset_}.in(text_);
    if (line.starts_with('}'))
      break;
    const std::string_view word = is_head ? "" : first_word_of(line);
    if (word == "call" && calls_debug_intrinsic(line))
      continue;
    if (lines_.size() < opcodes.size() && word == opcodes[lines_.size()])
      lines_.push_back(number);
    else if (word == "define")
      is_lost_ = true;
    else if (line.starts_with('%') || (!word.empty() && find_opcode(word) != nullptr))
      is_even = false; // as where a name has its opcode on the next line
  }
  if (!is_even || lines_.size() != opcodes.size())
    lines_.clear();
  return lines_;
}

bool InstructionLines::has_paired_all_functions() { return !is_lost_ && !find_definition(); }

} // namespace irscan
