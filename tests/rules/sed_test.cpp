// Random scripts are run by irscan's sed and grep and by GNU's. Irscan may give up on a script, but
// must never give another result.
#include "rules/lit/sed.h"

#include "helpers/sandbox.h"
#include "index/lex/lit/script.h"
#include "support/text.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

namespace irscan {
namespace {

class RandomFilters {
public:
  explicit RandomFilters(unsigned seed) : random_(seed) {}

  std::string input() {
    std::string text;
    for (size_t lines = 1 + below(6); lines > 0; --lines) {
      for (size_t size = below(7); size > 0; --size)
        text += pick({"a", "a", "b", "b", "c", " ", "A", "/", "+", "(", ".", "\t", "|", "*"});
      text += lines > 1 || below(5) > 0 ? "\n" : "";
    }
    return text;
  }

  std::string command() {
    is_extended_ = below(3) == 0;
    const std::string syntax = is_extended_ ? " -E" : "";
    if (below(25) == 0)
      return fmt::format("head {}{}", pick({"-", "-n ", "-n"}), below(4));
    if (below(6) == 0)
      return fmt::format("grep{}{} -e '{}'", syntax, pick({"", " -v", " -i", " -e c"}), regex());
    std::string line = "sed" + syntax + (below(5) == 0 ? " -n" : "") + " -e '" + step();
    for (size_t more = below(3); more > 0; --more)
      line += pick({";", "' -e '", " ; "}) + step();
    return line + "'";
  }

private:
  size_t below(size_t limit) { return random_() % limit; }
  std::string pick(std::initializer_list<std::string_view> choices) {
    return std::string(choices.begin()[below(choices.size())]);
  }
  std::string as_operator(std::string_view text) const {
    return (is_extended_ ? "" : "\\") + std::string(text);
  }

  std::string atom(int depth) {
    if (depth < 2 && below(6) == 0)
      return as_operator("(") + regex(depth + 1) + as_operator(")");
    if (below(2) == 0)
      return pick({"a", "b", "c", " "});
    return pick({".",   "[ab]", "[^a]", "[[:space:]]", "[]a]", "[a-c]", "[/]", "[\\n]", "[\\.]",
                 "^",   "$",    "\\.",  "\\/",         "\\n",  "\\t",   "\\w", "\\s",   "\\b",
                 "\\<", "\\>",  "+",    "\\+",         "|",    "*",     "\\*", "{",     "\\x61"});
  }

  std::string regex(int depth = 0) {
    std::string text;
    for (size_t atoms = 1 + below(3); atoms > 0; --atoms) {
      text += atom(depth);
      if (below(4) == 0)
        text += pick({"*", "*", as_operator("+"), as_operator("?"),
                      as_operator("{" + pick({"2", "1,2", ",2"})) + as_operator("}")});
    }
    return below(8) == 0 ? text + as_operator("|") + atom(depth) : text;
  }

  std::string address() {
    return below(3) == 0 ? '/' + regex() + '/' : pick({"1", "2", "3", "4", "5", "$"});
  }

  std::string step() {
    std::string text = below(2) == 0 ? address() : "";
    if (!text.empty() && below(2) == 0)
      text += ',' + address();
    if (!text.empty() && below(6) == 0)
      text += '!';
    if (!text.empty() && below(3) > 0)
      return text + pick({"d", "d", "p", "q"});
    const std::string pattern = regex();
    const std::string replacement =
        pick({"", "x", "<&>", "\\1", "[\\1]", "\\n", "a\\nb", "\\&", "\\\\", "\\U&"});
    return text +
           fmt::format("s{0}{1}{0}{2}{0}", pick({"/", "/", "/", ",", "|"}), pattern, replacement) +
           pick({"", "", "g", "g", "p", "I", "gp"});
  }

  std::mt19937 random_;
  bool is_extended_ = false;
};

TEST(Sed, NeverDisagreesWithGnuSedOnRandomScripts) {
  constexpr size_t rounds = 600;
  const testing::Sandbox sandbox;
  RandomFilters random(1);
  std::vector<std::pair<std::string, std::string>> results; // of those that irscan follows
  std::string script = "export LC_ALL=C\n";
  for (size_t round = 0; round < rounds; ++round) {
    const std::string command = random.command();
    const std::string input = random.input();
    const std::string line = "RUN: " + command;
    const TestScript parsed(line);
    int64_t budget = 1 << 20;
    if (const auto output = SedProgram(parsed.commands.at(0)).run({.in_file = input}, budget)) {
      const std::string& real =
          results.emplace_back(fmt::format("printf '{}' | {}", input, command), output->bytes())
              .first;
      script += real + " 2>&1; printf '@'\n";
    }
  }
  sandbox.write("script", script);
  const std::string printed = sandbox.shell("sh script").out;
  std::string_view rest = printed;
  for (const auto& [command, output] : results)
    EXPECT_EQ(output, take_until(rest, '@')) << command;
  EXPECT_GT(results.size(), rounds / 4);
}

} // namespace
} // namespace irscan
