// Reads and verifies every module of a tree once, noting times, samples and constructs.
#pragma once

#include "engine/jobs.h"
#include "rules/module.h"
#include "scanner/tree/walk.h"
#include "support/file_contents.h"

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace irscan {

using Progress = std::function<void(uint64_t done, uint64_t total)>;

struct SurveyedModule : ModuleSurvey {
  uint32_t file = 0;   ///< in the tree
  uint32_t source = 0; ///< among the file's modules
  std::string name;    ///< its path as shown, with its part or variant
};

class Survey {
public:
  /// Samples are taken only if `sampled`.
  Survey(Workspace workspace, const Limits& limits, bool sampled, const Progress& progress);

  /// The valid ones, in the order of their paths.
  const std::vector<SurveyedModule>& modules() const { return modules_; }
  uint64_t invalid_modules() const { return invalid_modules_; }
  const std::vector<SkippedFile>& unreadable() const { return unreadable_; }
  const std::map<ConstructKind, uint64_t>& counts() const { return counts_; }
  const Limits& limits() const { return limits_; }

  /// Reads the module's file again, and calls `use` unless the module is gone. Thread-safe.
  void reopen(const SurveyedModule& module,
              const std::function<void(const ModuleSource&)>& use) const;

  /// The path of the module's file below its root.
  std::string_view origin_of(const SurveyedModule& module) const;

private:
  struct FileFindings;
  FileFindings survey_file(uint32_t file, bool sampled) const;
  /// Returns why the file cannot be read, if it cannot.
  std::string with_modules(uint32_t file,
                           const std::function<void(const std::vector<ModuleSource>&)>& use) const;

  Workspace workspace_;
  Limits limits_;
  Tree tree_;
  std::vector<SurveyedModule> modules_;
  uint64_t invalid_modules_ = 0;
  std::vector<SkippedFile> unreadable_;
  std::map<ConstructKind, uint64_t> counts_;
};

} // namespace irscan
