#include "engine/any/pass_output.h"

#include "engine/engine.h"
#include "support/text.h"

namespace irscan::any {

constexpr size_t most_kept_bytes = 1000;

PassOutput::PassOutput(bool has_trace) : has_trace_(has_trace) {
  // A pass may print gigabytes, so lines are dropped as they come. The last two stay, since they
  // say which assertion failed if LLVM aborts.
  errors_.listen([this](std::string& text, size_t from) {
    size_t start = line_start(text, from);
    for (size_t end = 0; (end = text.find('\n', from)) != text.npos; from = start = end + 1)
      read_line(Span{start, end}.in(text));
    for (int kept = 0; kept < 2 && start > 0; ++kept)
      start = line_start(text, start - 1);
    text.erase(0, start);
  });
}

void PassOutput::read_line(std::string_view line) {
  constexpr std::string_view start_of_pass = "Running pass: ";
  if (const size_t at = has_trace_ ? line.find(start_of_pass) : line.npos; at != line.npos) {
    summary_.step = line.substr(at + start_of_pass.size());
    enter_step(summary_.step);
  } else if (!has_trace_ && !trim(line).empty()) {
    ++summary_.lines;
    if (summary_.start.size() < most_kept_bytes)
      append_item(summary_.start, "\n", line.substr(0, most_kept_bytes));
  }
}

void PassOutput::add(std::string_view line) {
  summary();
  read_line(line);
}

const PassOutput::Summary& PassOutput::summary() {
  const std::string rest = errors_.take();
  if (!rest.ends_with('\n'))
    read_line(line_around(rest, rest.size()));
  return summary_;
}

} // namespace irscan::any
