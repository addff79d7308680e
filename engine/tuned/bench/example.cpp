// Cuts a module down to a small example of one construct.
//
// The construct in the smallest function is chosen. Then all else is removed that it does not need:
// unused instructions, other functions' bodies, and metadata. Last, each way of placing copies is
// tried until one leaves the module valid.
#include "engine/any/timing.h"
#include "engine/tuned/bench/copies.h"
#include "engine/tuned/bench/jobs.h"
#include "engine/tuned/bench/sampler.h"
#include "engine/tuned/load.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/raw_ostream.h>

namespace irscan::tuned {
namespace {

using llvm::make_early_inc_range;

std::optional<Construct> choose_construct(llvm::Module& module, const WantedConstruct& wanted) {
  std::optional<Construct> best;
  const llvm::Function* last_counted = nullptr;
  unsigned least_size = UINT_MAX;
  for_each_construct(module, [&](const Construct& construct) {
    if (construct.kind != wanted.kind || construct.function == last_counted ||
        (wanted.form && construct.form() != wanted.form))
      return;
    last_counted = construct.function;
    if (const unsigned size = construct.function->getInstructionCount(); size < least_size) {
      least_size = size;
      best = construct;
    }
  });
  return best;
}

/// What the construct names outright keeps its definition, since some rules look into that.
bool is_needed_whole(const llvm::GlobalValue& global, const Construct& construct) {
  const auto* call = llvm::dyn_cast_or_null<llvm::CallBase>(construct.instruction);
  return &global == construct.function || (call && call->hasArgument(&global));
}

void remove_other_globals(llvm::Module& module, llvm::ArrayRef<Construct> constructs) {
  const auto is_needed = [&](const llvm::GlobalValue& global) {
    return llvm::any_of(constructs,
                        [&](const Construct& one) { return is_needed_whole(global, one); });
  };
  for (llvm::GlobalValue& global : module.global_values()) {
    if (is_needed(global))
      continue;
    if (auto* function = llvm::dyn_cast<llvm::Function>(&global)) {
      function->deleteBody();
      function->setComdat(nullptr);
    } else if (auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global)) {
      variable->setInitializer(nullptr);
      variable->setLinkage(llvm::GlobalValue::ExternalLinkage);
      variable->setComdat(nullptr);
      variable->clearMetadata();
    } else { // an alias or ifunc, which cannot lead to a declaration
      global.replaceAllUsesWith(llvm::PoisonValue::get(global.getType()));
      global.dropAllReferences();
    }
  }
  std::vector<llvm::GlobalValue*> globals;
  for (llvm::GlobalValue& global : module.global_values())
    globals.push_back(&global);
  for (llvm::GlobalValue* global : globals) {
    global->removeDeadConstantUsers();
    if (global->use_empty() && !is_needed(*global))
      global->eraseFromParent();
  }
}

void remove_other_instructions(const Construct& construct) {
  for (llvm::BasicBlock& block : llvm::reverse(*construct.function))
    for (llvm::Instruction& instruction : make_early_inc_range(llvm::reverse(block))) {
      for (llvm::DbgRecord& record : make_early_inc_range(instruction.getDbgRecordRange()))
        if (&record != construct.record)
          record.eraseFromParent();
      if (&instruction != construct.instruction && instruction.use_empty() &&
          !instruction.isTerminator() && !instruction.isEHPad())
        instruction.eraseFromParent();
    }
}

void remove_other_metadata(llvm::Module& module) {
  for (llvm::DICompileUnit* unit : module.debug_compile_units()) {
    unit->replaceEnumTypes(nullptr);
    unit->replaceRetainedTypes(nullptr);
    unit->replaceGlobalVariables(nullptr);
    unit->replaceImportedEntities(nullptr);
    unit->replaceMacros(nullptr);
  }
  for (llvm::NamedMDNode& node : make_early_inc_range(module.named_metadata()))
    if (node.getName() != "llvm.dbg.cu")
      node.eraseFromParent();
}

std::optional<Construct> find_construct(llvm::Module& module, const Example& example) {
  std::optional<Construct> found;
  uint32_t ordinal = 0;
  for_each_construct(module, [&](const Construct& construct) {
    if (construct.kind == example.kind && ordinal++ == example.ordinal)
      found = construct;
  });
  return found;
}

Example example_of(llvm::Module& module, const Construct& chosen) {
  Example example{.kind = chosen.kind};
  llvm::raw_string_ostream(example.module) << module;
  uint32_t ordinal = 0;
  for_each_construct(module, [&](const Construct& construct) {
    if (construct.function == chosen.function && construct.instruction == chosen.instruction &&
        construct.record == chosen.record)
      example.ordinal = ordinal;
    ordinal += construct.kind == chosen.kind;
  });
  return example;
}

/// An example with its construct repeated, or the control for that.
class RepeatedExample {
public:
  RepeatedExample(const Example& example, bool is_control)
      : loaded_(example.module, {}, any::Checks::none) {
    llvm::Module* read = loaded_.module();
    const auto construct = read ? find_construct(*read, example) : std::nullopt;
    if (construct)
      add_copies(*construct, example.placement, Example::copies, is_control);
    has_construct_ = construct.has_value();
  }

  /// Null if it could not be read.
  llvm::Module* module() const { return has_construct_ ? loaded_.module() : nullptr; }

private:
  LoadedModule loaded_;
  bool has_construct_ = false;
};

std::string text_of(const llvm::Module& module) {
  std::string text;
  llvm::raw_string_ostream(text) << module;
  return text;
}

bool stays_valid(const Example& example) {
  return std::ranges::all_of(std::array{false, true}, [&](bool is_control) {
    const RepeatedExample repeated(example, is_control);
    return repeated.module() && !llvm::verifyModule(*repeated.module());
  });
}

} // namespace

std::optional<Example> cut_example(const CutExampleJob& job, std::string_view input) {
  const LoadedModule loaded(input, job.form, any::Checks::none);
  llvm::Module* module = loaded.module();
  const auto construct = module ? choose_construct(*module, job.wanted) : std::nullopt;
  if (!construct)
    return std::nullopt;
  remove_other_instructions(*construct);
  remove_other_globals(*module, *construct);
  if (!construct->record)
    llvm::StripDebugInfo(*module);
  remove_other_metadata(*module);

  Example example = example_of(*module, *construct);
  for (const Placement placement :
       {Placement::beside, Placement::own_block, Placement::own_function}) {
    example.placement = placement;
    if (can_place(*construct, placement) && stays_valid(example))
      return example;
  }
  return std::nullopt;
}

std::string shrink(const ShrinkJob& job, std::string_view input) {
  const LoadedModule loaded(input, job.form, any::Checks::none);
  llvm::Module* module = loaded.module();
  if (!module)
    return {};
  std::vector<Construct> constructs;
  for (const WantedConstruct& wanted : job.wanted)
    if (const std::optional<Construct> construct = choose_construct(*module, wanted))
      constructs.push_back(*construct);
  remove_other_globals(*module, constructs);
  remove_other_metadata(*module);
  return text_of(*module);
}

RepeatExampleJob::Reply repeat_example(const RepeatExampleJob& job, std::string_view) {
  const auto text_for_any_llvm = [&](bool is_control) {
    const RepeatedExample repeated(job.example, is_control);
    // A reader gives an intrinsic its own attributes, and an older one may not know these.
    for (llvm::Function& function : *repeated.module())
      if (function.getIntrinsicID() != llvm::Intrinsic::not_intrinsic)
        function.setAttributes({});
    return text_of(*repeated.module());
  };
  return {text_for_any_llvm(false), text_for_any_llvm(true)};
}

Samples sample_example(const SampleExampleJob& job, std::string_view) {
  constexpr double nanoseconds = 40e6;
  const RepeatedExample repeated(job.example, /*is_control=*/false);
  const double deadline = any::thread_nanoseconds() + nanoseconds;
  const auto verify_often = [&] {
    while (any::thread_nanoseconds() < deadline)
      llvm::verifyModule(*repeated.module());
  };
  return sample_stacks(verify_often, nanoseconds);
}

} // namespace irscan::tuned
