#include "index/lex/lit/checks.h"

#include "support/sort_unique.h"
#include "support/text.h"

#include <utility>

namespace irscan {
namespace {

constexpr std::pair<std::string_view, CheckKind> suffixes[] = {
    {"-NEXT", CheckKind::next}, {"-SAME", CheckKind::same},   {"-NOT", CheckKind::negative},
    {"-DAG", CheckKind::dag},   {"-LABEL", CheckKind::label}, {"-EMPTY", CheckKind::empty}};

} // namespace

bool is_filecheck(const ShellCommand& command) {
  return command.tool.find("FileCheck") != std::string_view::npos ||
         command.tool.ends_with("filecheck"); // its port to Python
}

bool runs_filecheck(const ShellCommand& command) {
  return is_filecheck(command) || std::ranges::any_of(command.arguments, [](std::string_view word) {
           return word.ends_with("FileCheck");
         });
}

std::vector<std::string> check_prefixes(const ShellCommand& filecheck) {
  std::vector<std::string> prefixes;
  bool awaits_list = false;
  for (std::string_view argument : filecheck.arguments) {
    // llvm-reduce takes FileCheck's options as `--test-arg --check-prefix=A`.
    if (argument == "--test-arg" || argument == "-test-arg")
      continue;
    consume(argument, "--test-arg=");
    const ShellOption option(argument);
    const bool names_prefixes = option.name == "check-prefix" || option.name == "check-prefixes";
    std::string_view list = names_prefixes ? option.value.value_or("")
                            : awaits_list  ? argument
                                           : "";
    awaits_list = names_prefixes && !option.value;
    while (!list.empty())
      prefixes.emplace_back(take_until(list, ','));
  }
  if (prefixes.empty())
    prefixes.emplace_back("CHECK");
  sort_unique(prefixes);
  return prefixes;
}

std::vector<std::string> check_prefixes(const TestScript& script) {
  std::vector<std::string> prefixes;
  for (const ShellCommand& command : script.commands)
    if (runs_filecheck(command))
      for (std::string& prefix : check_prefixes(command))
        prefixes.push_back(std::move(prefix));
  sort_unique(prefixes);
  return prefixes;
}

CheckDirective split_directive_name(std::string_view word) {
  for (const auto& [suffix, kind] : suffixes)
    if (word.ends_with(suffix))
      return {word.substr(0, word.size() - suffix.size()), kind};
  constexpr std::string_view count = "-COUNT-";
  const std::string_view stem = without_trailing_digits(word);
  if (stem.size() < word.size() && stem.ends_with(count))
    return {stem.substr(0, stem.size() - count.size()), CheckKind::count};
  return {word};
}

std::optional<CheckDirective> find_check_directive(std::string_view line,
                                                   std::span<const std::string> prefixes) {
  constexpr std::string_view literal = "{LITERAL}";
  const auto is_enabled = [&](std::string_view prefix) {
    return std::binary_search(prefixes.begin(), prefixes.end(), prefix);
  };
  for (size_t colon = line.find(':'); colon != std::string_view::npos;
       colon = line.find(':', colon + 1)) {
    const bool is_literal = line.substr(0, colon).ends_with(literal);
    const size_t end = is_literal ? colon - literal.size() : colon;
    size_t start = end;
    while (start > 0 && is_prefix_character(line[start - 1]))
      --start;
    const std::string_view word = line.substr(start, end - start);
    if (word == "RUN" || word == "COM")
      break;
    CheckDirective directive = split_directive_name(word);
    // With --check-prefix=A-NOT, `A-NOT:` is a plain check.
    if (directive.prefix.size() < word.size() && is_enabled(word))
      directive = {word};
    else if (!is_enabled(directive.prefix))
      continue;
    directive.is_literal = is_literal;
    directive.pattern = trim(line.substr(colon + 1));
    return directive;
  }
  return std::nullopt;
}

size_t find_variable_end(std::string_view text) {
  size_t depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\')
      ++at;
    else if (text[at] == '[')
      ++depth;
    else if (text[at] == ']' && depth > 0)
      --depth;
    else if (text.substr(at).starts_with("]]"))
      return at;
  }
  return text.size();
}

} // namespace irscan
