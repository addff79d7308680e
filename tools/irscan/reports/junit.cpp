#include "tools/irscan/reports/junit.h"

#include "support/paths.h"
#include "support/utf8.h"

#include <algorithm>

namespace irscan {
namespace {

using Outcome = JunitCase::Outcome;

/// For text and attributes alike. Characters that XML forbids are dropped.
std::string escaped(std::string_view raw) {
  const std::string text = as_utf8(raw);
  std::string out;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const std::string_view three = std::string_view(text).substr(at, 3);
    if (c == '&')
      out += "&amp;";
    else if (c == '<')
      out += "&lt;";
    else if (c == '>')
      out += "&gt;";
    else if (c == '"')
      out += "&quot;";
    else if (three == "\uFFFE" || three == "\uFFFF")
      at += 2;
    else if (static_cast<unsigned char>(c) >= ' ' || c == '\n' || c == '\t')
      out += c;
  }
  return out;
}

void write_case(const JunitCase& test, Output& output) {
  const std::string_view folder = folder_of(test.path);
  output.print(R"(<testcase classname="{}" name="{}{}")", folder.empty() ? "." : escaped(folder),
               escaped(file_name(test.path)), escaped(test.qualifier));
  if (test.outcome == Outcome::passed)
    output.write("/>\n");
  else if (test.outcome == Outcome::skipped)
    output.print(">\n  <skipped message=\"{}\"/>\n</testcase>\n", escaped(test.message));
  else
    output.print(">\n  <{0} type=\"{1}\" message=\"{2}\">{3}</{0}>\n</testcase>\n",
                 test.outcome == Outcome::failed ? "failure" : "error", escaped(test.type),
                 escaped(test.message), escaped(test.text));
}

} // namespace

void write_junit(std::string_view suite, std::vector<JunitCase> cases,
                 const std::vector<SkippedFile>& skipped, double seconds, Output& output) {
  for (const SkippedFile& file : skipped)
    if (file.is_error)
      cases.push_back({.path = file.path,
                       .outcome = Outcome::error,
                       .type = "unreadable",
                       .message = file.reason});
  // Jenkins fails a build whose report has no case.
  if (cases.empty())
    cases.push_back(
        {.path = suite, .outcome = Outcome::skipped, .message = "there was nothing to check"});
  const auto count = [&](Outcome outcome) {
    return std::ranges::count(cases, outcome, &JunitCase::outcome);
  };
  const std::string totals = fmt::format(R"(tests="{}" failures="{}" errors="{}")", cases.size(),
                                         count(Outcome::failed), count(Outcome::error));
  output.write("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
  output.print("<testsuites {} time=\"{:.2f}\">\n", totals, seconds);
  output.print("<testsuite name=\"{}\" {} skipped=\"{}\" time=\"{:.2f}\">\n", escaped(suite),
               totals, count(Outcome::skipped), seconds);
  for (const JunitCase& test : cases)
    write_case(test, output);
  output.write("</testsuite>\n</testsuites>\n");
}

} // namespace irscan
