// irscan xref: shows where a name is defined and used in one file.
#include "scanner/search/xref.h"
#include "tools/irscan/commands.h"
#include "tools/irscan/common_flags.h"
#include "tools/irscan/printers/printer.h"

#include <charconv>
#include <unistd.h>

namespace irscan {
namespace {

constexpr const char* xref_examples = R"(Examples:
  irscan xref test.ll:17:9
  irscan xref %sum test.ll --function main
  irscan xref '!12' test.ll
  irscan xref Call Verifier.cpp --function visitIntrinsicCall)";

/// Removes a final ":N" from `place`. Gives 0 if there is none.
uint32_t take_last_number(std::string& place) {
  const size_t colon = place.rfind(':');
  const char* end = place.data() + place.size();
  uint32_t number = 0;
  if (colon == std::string::npos || std::from_chars(&place[colon] + 1, end, number).ptr != end)
    return 0;
  place.resize(colon);
  return number;
}

/// Turns "lib.a(x.o)", as a search shows a member of an archive, into "lib.a", and returns "x.o".
/// File names may hold parentheses too, so the split is made where it leaves a file that exists.
std::string take_member(std::string& path) {
  for (size_t opening = 0; path.ends_with(')') && access(path.c_str(), F_OK) != 0 &&
                           (opening = path.find('(', opening + 1)) != std::string::npos;) {
    if (access(path.substr(0, opening).c_str(), F_OK) == 0) {
      std::string member = path.substr(opening + 1, path.size() - opening - 2);
      path.resize(opening);
      return member;
    }
  }
  return {};
}

} // namespace

int xref_command(CommandLine& line) {
  XrefTarget target;
  std::string path;
  WorkspaceOptions where;
  Limits limits;
  line.text("TARGET", target.name, "", "FILE:LINE:COLUMN, or a NAME with or without its sigil");
  line.text("FILE", path, "", "The file to look for NAME in");
  line.text("--function", target.function, "F", "Take the NAME that is used in this function");
  const PrintFlags print(line);
  const CommonFlags common(line, where);
  add_limit_flags(line, limits);
  line.footer(xref_examples);
  line.parse();
  common.apply();
  if (path.empty()) {
    path = std::exchange(target.name, "");
    target.column = take_last_number(path);
    target.line = take_last_number(path);
  }
  if (path.empty() || (target.name.empty() && (target.line == 0 || target.column == 0)))
    throw Error("xref needs FILE:LINE:COLUMN, counted from 1, or else NAME FILE");
  if (target.name.empty() && !target.function.empty())
    throw Error("--function goes with NAME FILE, not with a line and column");

  const std::string member = take_member(path);
  // One file is read whatever an index holds, so none is opened.
  const Root root = open_workspace({.paths = {path}, .no_index = true}).roots.front();
  const std::string shown = root.name();
  FileText file(root.path, limits, FileContents::Access::sparse); // it may be too large to read
  file.disassemble();
  if (file.documents().empty())
    throw Error(fmt::format("{}: {}", shown,
                            file.problem().empty() ? std::string(not_text) : file.problem()));

  Output output;
  std::unique_ptr<Printer> printer;
  std::string complaint = fmt::format("no member '{}'", member);
  for (const FileText::View document : file.documents()) {
    if (!member.empty() && document.part != member)
      continue;
    References references = find_references(target, document);
    if (references.hits.lines.empty()) {
      complaint = references.complaint;
      continue;
    }
    if (!printer)
      printer = make_printer(print, {output, common.palette(output), references.name, true});
    references.hits.path = shown;
    keep_first_lines(references.hits, print.lines_per_file());
    add_context(references.hits, document.text, print.before(), print.after());
    printer->print(references.hits);
  }
  if (printer)
    printer->finish();
  output.flush();
  if (!file.problem().empty())
    throw Error(fmt::format("{}: {}", shown, file.problem()));
  if (!printer)
    notice(fmt::format("{}: {}", shown, complaint));
  return printer ? 0 : 1;
}

} // namespace irscan
