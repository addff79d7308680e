#include "rules/lit/file_check_command.h"

#include "rules/lit/tools.h"
#include "support/text.h"

namespace irscan {
namespace {

struct FileCheckSwitch {
  std::string_view name;
  bool FileCheckJob::* field = nullptr; ///< null if it changes only what FileCheck prints
};

constexpr FileCheckSwitch file_check_switches[] = {
    {"allow-empty", &FileCheckJob::allow_empty},
    {"allow-unused-prefixes", &FileCheckJob::allow_unused_prefixes},
    {"allow-deprecated-dag-overlap", &FileCheckJob::allow_dag_overlap},
    {"enable-var-scope", &FileCheckJob::enable_var_scope},
    {"ignore-case", &FileCheckJob::ignore_case},
    {"match-full-lines", &FileCheckJob::match_full_lines},
    {"strict-whitespace", &FileCheckJob::strict_whitespace},
    {"color"},
    {"v"},
    {"vv"}};

/// False if there is no such option.
bool set_file_check_value(FileCheckJob& job, std::string_view name, std::string_view value) {
  if (name == "check-prefix")
    job.prefixes.emplace_back(value);
  else if (name == "implicit-check-not")
    job.implicit_check_not.emplace_back(value);
  else if (name == "check-prefixes" || name == "comment-prefixes")
    while (!value.empty())
      (name == "check-prefixes" ? job.prefixes : job.comment_prefixes)
          .emplace_back(take_until(value, ','));
  else
    return name == "input-file" || name.starts_with("dump-input");
  return true;
}

} // namespace

std::optional<FileCheckJob> read_file_check_options(const ShellCommand& command) {
  FileCheckJob job;
  for (size_t i = 0; i < command.arguments.size(); ++i) {
    const std::string_view word = command.arguments[i];
    const ShellOption option(word);
    const auto* known = std::ranges::find(file_check_switches, option.name, &FileCheckSwitch::name);
    if (option.name.empty()) {
      if (is_configured_word(word))
        return std::nullopt;
    } else if (option.name.starts_with('D')) {
      job.defines.emplace_back(word.substr(word.find('D') + 1));
    } else if (known != std::end(file_check_switches)) {
      if (known->field)
        job.*known->field = option.is_on();
    } else if ((!option.value && i + 1 == command.arguments.size()) ||
               !set_file_check_value(job, option.name,
                                     option.value ? *option.value : command.arguments[++i])) {
      return std::nullopt;
    }
  }
  return job;
}

} // namespace irscan
