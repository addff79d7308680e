// check_lexer PATH...: holds op:, intrinsic: and xref against LLVM on every module that it parses.
//
// LLVM rewrites calls of old intrinsics as it reads them. A module that may have any is compared as
// LLVM prints it, as bitcode is; all others as they are written.
#include "helpers/llvm_oracle.h"

#include "engine/any/jobs.h"
#include "engine/any/module.h"
#include "engine/engine.h"
#include "scanner/inputs/containers.h"
#include "scanner/tree/walk.h"
#include "support/paths.h"

#include <llvm/Support/raw_ostream.h>

namespace irscan {
namespace {

struct Comparison {
  bool as_written = false;
  uint64_t facts = 0;
  std::string difference;

  IRSCAN_FIELDS(as_written, facts, difference)
};

struct CompareJob {
  static constexpr JobNumber number = JobNumber::first_spare;
  ModuleForm form;
  IRSCAN_FIELDS(form)
  using Reply = Comparison;
};

IntrinsicNames intrinsics() {
  static const std::string list = any::list_intrinsics({}, {});
  return IntrinsicNames(list);
}

/// Whether LLVM kept the name and the signature of a declared intrinsic.
bool is_kept(const IrStatement& declaration, const llvm::Module& module) {
  const llvm::Function* function = module.getFunction(declaration.defined()->name());
  if (!function)
    return false;
  std::string written;
  for (const IrTokens type : types_of(declaration))
    written += spell_type(type);
  std::string kept;
  llvm::raw_string_ostream stream(kept);
  for (const llvm::Type* type : function->getFunctionType()->subtypes())
    type->print(stream, /*IsForDebug=*/false, /*NoDetails=*/true);
  return written == kept;
}

bool may_be_upgraded(std::string_view text, const llvm::Module& module) {
  std::map<std::string, size_t> mentions;
  std::map<std::string_view, bool> undeclared;
  IrReader reader(text);
  while (const IrStatement* statement = reader.next()) {
    const IrToken* name = statement->defined();
    if (name && name->text.starts_with("@llvm.") && statement->kind != IrStatement::Kind::entity) {
      if (!is_kept(*statement, module))
        return true;
      undeclared[name->written_name()] = false;
    }
    if (const std::string_view callee = called_intrinsic(*statement); !callee.empty()) {
      ++mentions[std::string(intrinsics().base_name(callee))];
      undeclared.try_emplace(callee, true);
    }
  }
  if (std::ranges::any_of(undeclared, [](const auto& entry) { return entry.second; }))
    return true;
  for (const llvm::Function& function : module)
    if (function.isIntrinsic())
      for (const llvm::Use& use : function.uses())
        if (const auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
            call && call->isCallee(&use))
          --mentions[std::string(intrinsics().base_name(function.getName()))];
  return std::ranges::any_of(mentions, [](const auto& entry) { return entry.second != 0; });
}

Comparison compare(const CompareJob& job, std::string_view bytes) {
  const auto loaded = any::load_module(bytes, job.form, any::Checks::none);
  if (loaded->get() == nullptr)
    return {};
  const llvm::Module& module = *llvm::unwrap(loaded->get());
  const bool as_written = !job.form.is_bitcode && !may_be_upgraded(bytes, module);
  std::string printed;
  if (llvm::raw_string_ostream stream(printed); !as_written)
    module.print(stream, nullptr);
  const oracle::Facts parsed = oracle::parsed_facts(module);
  const oracle::Facts lexed =
      oracle::lexed_facts(as_written ? bytes : printed, module, intrinsics());
  Comparison comparison{as_written, parsed.size()};
  if (const auto [ours, theirs] = std::ranges::mismatch(lexed, parsed); lexed != parsed)
    comparison.difference = fmt::format("irscan: {}; LLVM: {}", ours == lexed.end() ? "" : *ours,
                                        theirs == parsed.end() ? "" : *theirs);
  return comparison;
}

int check(std::vector<std::string> paths) {
  const Tree tree = walk(open_workspace({.paths = std::move(paths), .no_index = true}));
  size_t as_written = 0;
  size_t as_printed = 0;
  size_t facts = 0;
  size_t differing = 0;
  for (const TreeFile& file : tree.files) {
    if (suffix_of(file.path) != ".ll" && suffix_of(file.path) != ".bc")
      continue;
    const FileContents contents{std::string(file.path)};
    const JobOutcome outcome =
        run_job({}, CompareJob{{.is_bitcode = holds_bitcode(contents.bytes())}}, contents.bytes());
    const Comparison comparison = outcome.reply_or_empty<CompareJob>();
    if (!outcome.returned())
      fmt::print("{}: not compared: {}\n", file.path, outcome.text);
    if (comparison.facts > 0)
      ++(comparison.as_written ? as_written : as_printed);
    facts += comparison.facts;
    if (!comparison.difference.empty()) {
      ++differing;
      fmt::print("{}: {}\n", file.path, comparison.difference);
    }
  }
  fmt::print("{} facts of {} modules as written and {} as printed; {} modules differ\n", facts,
             as_written, as_printed, differing);
  return differing == 0 && facts > 0 ? 0 : 1;
}

} // namespace
} // namespace irscan

int main(int argc, char** argv) try {
  irscan::offer_job<irscan::CompareJob, irscan::compare>();
  irscan::become_worker_if_asked(argc, argv);
  const int exit_code = irscan::check({argv + 1, argv + argc});
  irscan::end_all_workers();
  return exit_code;
} catch (const std::exception& error) {
  std::fprintf(stderr, "check_lexer: %s\n", error.what());
  return 2;
}
