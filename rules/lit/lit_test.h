// A text file as lit sees it: the modules that its RUN lines make, and what they do with each.
#pragma once

#include "index/lex/lit/script.h"
#include "rules/file_record.h"
#include "rules/lit/conventions.h"
#include "rules/lit/data_flow.h"
#include "rules/lit/use.h"

#include <span>
#include <string_view>
#include <vector>

namespace irscan {

class LitTest {
public:
  /// `text` must outlive it. `is_ir` says that the file is a module even if no RUN line reads it.
  LitTest(std::string_view file_name, std::string_view text, bool is_ir,
          const Conventions& conventions = no_conventions);

  const TestScript& script() const { return script_; }
  const DataFlow& data_flow() const { return flow_; }

  /// Moves out what is to be verified; each module once, however many commands read it.
  std::vector<ModuleSource> take_modules() { return std::move(modules_); }

  /// What the test does with the module of that index, with the checks that matter for `verdict`.
  std::vector<ModuleUse> uses_of(size_t module, Verdict verdict) const;

  /// `record.modules` must hold the results of those modules, in order. Sets their statuses, and
  /// adds the test's generator, and the passes, triples and other files that the RUN lines name. It
  /// may run jobs.
  void fill(FileRecord& record, const Limits& limits) const;

private:
  /// A command that is given a module.
  struct Consumer {
    const CommandInput* input = nullptr; ///< null if no command is given the module
    ModuleUse use;
  };

  struct PlannedModule {
    std::vector<Consumer> consumers;
    uint32_t blank_lines = 0; ///< see LocatedUse
    bool is_mir = false;
  };

  void plan_modules(bool is_ir);
  void add_modules(const Content& content, std::vector<Consumer> consumers);
  void note_limit();
  bool fails_only_through(const PlannedModule& planned) const;
  Consumer describe(const CommandInput& input) const;
  ModuleUse with_checks(const Consumer& consumer, Verdict verdict) const;
  std::vector<ExternalUse> external_uses() const;

  std::string_view file_name_;
  TestScript script_;
  DataFlow flow_;
  mutable int64_t check_budget_; ///< a limit, since each FileCheck command rereads its checks
  std::vector<ModuleSource> modules_;
  std::vector<PlannedModule> planned_; ///< one for each module
};

} // namespace irscan
