#include "scanner/settings/settings.h"

#include "scanner/settings/parse.h"
#include "scanner/tree/path_filters.h"
#include "support/error.h"
#include "support/file_contents.h"
#include "support/paths.h"

#include <fmt/format.h>

#include <mutex>
#include <sys/stat.h>

namespace irscan {
namespace {

constinit bool ignores_files = false;

/// Null if there is no such file.
const Settings* read_settings(const std::string& path) {
  // toml++ recurses on the parts of a key, so a larger file could overflow the stack.
  constexpr size_t largest = 64 << 10;
  // A broken link counts as a file, since it was meant to give settings.
  if (struct stat status{}; lstat(path.c_str(), &status) != 0)
    return nullptr;
  const FileContents file(path, FileContents::Access::sparse);
  if (!file || file.bytes().size() > largest)
    throw Error(fmt::format("{}: {}", path, file ? "it is larger than 64 KB" : file.error()));

  static constinit std::mutex mutex;
  // Never destroyed, as a server's threads may outlive `main`.
  static auto& by_path_and_text = *new std::map<std::pair<std::string, std::string>, Settings>;
  const std::scoped_lock lock(mutex);
  const std::pair key(path, std::string(file.bytes()));
  auto found = by_path_and_text.find(key);
  if (found == by_path_and_text.end())
    found = by_path_and_text.emplace(key, parse_settings(path, key.second)).first;
  return &found->second;
}

} // namespace

LintRuleSet Settings::lint_rules_for(std::string_view absolute, const RuleSwitches& flags) const {
  LintRuleSet rules = lint.applied_to(LintRuleSet::defaults());
  for (const PathRules& entry : lint_paths)
    if (is_within(absolute, folder_of(path)) &&
        entry.match->takes_file(path_below(absolute, folder_of(path))))
      rules = entry.lint.applied_to(rules);
  return flags.applied_to(rules);
}

const Settings& no_settings() {
  static const Settings& none = *new Settings;
  return none;
}

const Settings& settings_for(std::string_view absolute) { return SettingsFinder().find(absolute); }

const Settings& SettingsFinder::find(std::string_view absolute) {
  if (ignores_files || !absolute.starts_with('/'))
    return no_settings();
  if (const auto known = known_.find(absolute); known != known_.end())
    return *known->second;
  const Settings* settings = read_settings(join_path(absolute, settings_name));
  if (settings == nullptr)
    settings = absolute == "/" ? &no_settings() : &find(folder_of(absolute));
  known_.emplace(absolute, settings);
  return *settings;
}

void ignore_settings_files() { ignores_files = true; }

} // namespace irscan
