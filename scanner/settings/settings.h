// A project's settings: the nearest `.irscan.toml` above a path.
#pragma once

#include "index/store/root.h"
#include "rules/lint/finding.h"
#include "rules/lit/conventions.h"

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

class Selector;

constexpr std::string_view settings_name = ".irscan.toml";

struct Settings {
  std::string path;        ///< of the file; empty if there is none. Globs start from its folder
  uint32_t llvm = 0;       ///< a major version; 0 if it names none
  FileSelection selection; ///< only its globs
  Conventions conventions;
  RuleSwitches lint;

  /// An entry of [[lint.paths]].
  struct PathRules {
    std::shared_ptr<const Selector> match;
    RuleSwitches lint;
  };
  std::vector<PathRules> lint_paths;

  /// The rules for the file at `absolute`: the defaults, then [lint], then each of [[lint.paths]]
  /// that matches, and last the `flags`.
  LintRuleSet lint_rules_for(std::string_view absolute, const RuleSwitches& flags = {}) const;
};

/// What holds where there is no such file.
const Settings& no_settings();

/// The settings for a file or folder, which need not exist. Each call looks at the disk, and gives
/// the same object for as long as it finds the same file with the same text. That object lasts as
/// long as the process. Throws Error, with the file and line, if the file is faulty.
const Settings& settings_for(std::string_view absolute);

/// The same for many paths, looking into each folder only once.
class SettingsFinder {
public:
  const Settings& find(std::string_view absolute);

private:
  std::map<std::string, const Settings*, std::less<>> known_;
};

/// For --no-config: from now on every path has `no_settings()`. Call it before other threads start.
void ignore_settings_files();

} // namespace irscan
