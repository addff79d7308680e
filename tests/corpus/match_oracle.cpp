// Prints what LLVM's PatternMatch.h finds in a tree, for bench/match.py to compare with irscan:
// each pattern on a line, with any flag after a tab, and then its hits as "\tPATH:LINE".
//
// Bitcode is matched in its disassembly, so its lines come by another road than irscan's. Only
// invalid bitcode, whose disassembly LLVM cannot parse, is matched as it is.
#include "helpers/match_oracle.h"

#include "engine/any/module.h"
#include "engine/engine.h"
#include "scanner/inputs/documents.h"
#include "scanner/inputs/find_modules.h"
#include "scanner/tree/walk.h"
#include "support/file_contents.h"
#include "support/output.h"
#include "support/terminal.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <array>
#include <set>

namespace irscan {
namespace {

/// The number of a twin, and the line of an instruction that it matches.
using Hit = std::pair<uint32_t, uint32_t>;

struct OracleJob {
  static constexpr JobNumber number = JobNumber::first_spare;
  ModuleForm form;
  IRSCAN_FIELDS(form)
  using Reply = std::optional<std::vector<Hit>>; ///< nothing if LLVM cannot read the module
};

OracleJob::Reply ask_oracle(const OracleJob& job, std::string_view text) {
  const auto loaded = any::load_module(text, job.form, any::Checks::none, any::Places::find);
  if (loaded->get() == nullptr)
    return std::nullopt;
  if (job.form.is_bitcode)
    loaded->print("module"); // which gives its instructions their lines
  std::vector<Hit> hits;
  for (llvm::Function& function : *llvm::unwrap(loaded->get()))
    for (llvm::Instruction& instruction : llvm::instructions(function))
      for (const auto& [number, twin] : llvm::enumerate(oracle::twins))
        if (twin.matches(&instruction))
          hits.emplace_back(number,
                            loaded->place_of(llvm::wrap(&function), llvm::wrap(&instruction)).line);
  return hits;
}

class Findings {
public:
  void add_file(const std::string& path) {
    const FileContents contents(path);
    const std::string_view bytes = contents.bytes();
    const FileKind kind = classify_file(path, bytes);
    if (kind == FileKind::bitcode) {
      for (const Document& document : disassemble(path, bytes, {}).documents)
        if (!add_module(document.part.empty() ? path : fmt::format("{}({})", path, document.part),
                        {.in_file = document.text}) &&
            document.part.empty())
          add_module(path, {.is_bitcode = true, .in_file = bytes});
      return;
    }
    for (const ModuleSource& source : find_modules(open_input(path, bytes, false, {}), {}).sources)
      add_module(path, source);
  }

  void print(Output& output) const {
    for (const auto& [twin, places] : llvm::zip_equal(oracle::twins, places_)) {
      output.print("{}{}\n", twin.pattern, twin.poison_lanes ? "\t--poison-lanes" : "");
      for (const std::string& place : places)
        output.print("\t{}\n", place);
    }
  }

private:
  /// False if LLVM cannot read it.
  bool add_module(const std::string& title, const ModuleSource& source) {
    const JobOutcome outcome = run_job({}, OracleJob{source.form()}, source.bytes());
    const OracleJob::Reply hits = outcome.reply_or_empty<OracleJob>();
    if (hits)
      for (const auto& [twin, line] : *hits)
        places_.at(twin).insert(fmt::format("{}:{}", title, source.file_line(line)));
    return hits.has_value();
  }

  std::array<std::set<std::string>, std::size(oracle::twins)> places_;
};

} // namespace
} // namespace irscan

int main(int argc, char** argv) try {
  using namespace irscan;
  offer_job<OracleJob, ask_oracle>();
  become_worker_if_asked(argc, argv);
  if (argc != 2)
    throw Error("usage: match_oracle CORPUS");
  const Tree tree = walk(open_workspace({.paths = {argv[1]}, .no_index = true}));
  Findings findings;
  for (const TreeFile& file : tree.files)
    findings.add_file(std::string(file.path));
  Output output;
  findings.print(output);
  output.flush();
  return 0;
} catch (const std::exception& error) {
  irscan::notice(error.what());
  return 2;
}
