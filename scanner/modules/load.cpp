// LLVM's tools verify a module in up to two steps, and the verdict depends on their order.
//
// 1. Inside the reader, before module flags are upgraded, UpgradeDebugInfo verifies a module whose
//    debug info is current. It aborts if the module is broken, and drops debug info that is broken
//    or of another version. The linker routes that call to `Loader::check_debug_info`.
// 2. The tool verifies what the reader returned.
#include "scanner/modules/load.h"

#include "rules/verifier/rule_id.h"
#include "scanner/fence/fence.h"
#include "scanner/fence/job_memory.h"
#include "scanner/modules/blame.h"
#include "scanner/modules/hook.h"
#include "scanner/modules/incomplete_ir.h"
#include "scanner/modules/llvm_versions.h"
#include "scanner/modules/read_errors.h"

#include <fmt/format.h>
#include <llvm/AsmParser/LLParser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/TargetParser/Host.h>

namespace irscan {
namespace {

constinit thread_local LoadedModule::Loader* active_loader = nullptr;

/// Takes nothing for granted, since the flags are not verified yet.
unsigned debug_info_version(const llvm::Module& module) {
  const llvm::NamedMDNode* flags = module.getModuleFlagsMetadata();
  if (!flags)
    return 0;
  for (const llvm::MDNode* flag : flags->operands()) {
    if (flag->getNumOperands() < 3 || !flag->getOperand(1) ||
        !flag->getOperand(1).equalsStr("Debug Info Version"))
      continue;
    const auto* number = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(flag->getOperand(2));
    return number ? number->getZExtValue() : 0;
  }
  return 0;
}

/// Whether the reader has upgrades to make after the first step, other than to module flags.
bool awaits_upgrades(const llvm::Module& module) {
  return module.getNamedMetadata("nvvm.annotations") ||
         llvm::any_of(module, [](const llvm::Function& function) {
           return function.getName().starts_with("objc_") ||
                  function.getName().starts_with("clang.arc");
         });
}

} // namespace

class LoadedModule::Loader {
public:
  Loader(LoadedModule& result, std::string_view bytes, const Reading& reading, Checks checks,
         Places places)
      : result_(result), bytes_(bytes), reading_(reading), checks_(checks), places_(places),
        context_(take_fresh_context()) {
    context_->setDiagnosticHandlerCallBack([](const llvm::DiagnosticInfo*, void*) {});
    if (reading.reader == Reader::opt)
      context_->enableDebugTypeODRUniquing();
  }

  llvm::Module* module() const { return module_.get(); }

  TextPlace place_of(const llvm::Instruction& instruction) const {
    return line_and_column(map_ ? map_->definition(&instruction) : nullptr);
  }

  void read_text() {
    // The lexer reads on to the NUL, so the text is not copied.
    sources_.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(bytes_), {});
    sources_.setDiagHandler([](const llvm::SMDiagnostic&, void*) {});
    module_ = std::make_unique<llvm::Module>("", *context_);
    std::optional<llvm::ModuleSummaryIndex> summary; // opt and llc skip over a summary
    if (reading_.reader == Reader::llvm_as)
      summary.emplace(/*HaveGVs=*/true);

    llvm::SMDiagnostic error;
    llvm::LLParser parser(bytes_, sources_, error, module_.get(), summary ? &*summary : nullptr,
                          *context_);
    if (places_ == Places::find)
      map_.emplace(parser, sources_, bytes_);
    const IncompleteIrSetting setting(reading_.allow_incomplete_ir);
    active_loader = this;
    const bool failed = parser.Run(/*UpgradeDebugInfo=*/true, [&](auto triple, auto layout) {
      return choose_layout(triple, layout);
    });
    active_loader = nullptr;

    if (failed && result_.verdict != Verdict::invalid) {
      Diagnostic diagnostic = describe_parse_error(error.getMessage(), reading_);
      set_place(diagnostic, error.getLoc().getPointer());
      reject(std::move(diagnostic));
    } else {
      check_module();
    }
    if (map_)
      map_->stop_watching();
  }

  void read_bitcode() {
    is_bitcode_ = true;
    active_loader = this;
    auto parsed = llvm::parseBitcodeFile({bytes_, ""}, *context_,
                                         llvm::ParserCallbacks([&](auto triple, auto layout) {
                                           return choose_layout(triple, layout);
                                         }));
    active_loader = nullptr;
    if (!parsed)
      return reject(describe_bitcode_error(llvm::toString(parsed.takeError()), bytes_));
    module_ = std::move(*parsed);
    check_module();
  }

  /// The first step.
  void check_debug_info(llvm::Module& module) {
    if (checks_ == Checks::none)
      return;
    const unsigned version = debug_info_version(module);
    if (version != llvm::DEBUG_METADATA_VERSION) {
      const bool may_have_metadata = is_bitcode_ || bytes_.find('!') != std::string_view::npos;
      if (may_have_metadata && llvm::StripDebugInfo(module))
        result_.diagnostics.push_back(describe_dropped_debug_info(version));
      return;
    }

    const VerifierRun run = verify(module, /*forgive_debug_info=*/true);
    if (run.broken) {
      result_.verdict = Verdict::invalid;
      disarm_upgrades(module);
    } else if (run.broken_debug_info) {
      result_.verdict = Verdict::broken_debug_info;
      llvm::StripDebugInfo(module);
    } else if (!awaits_upgrades(module)) {
      const auto flags = module.getModuleFlagsMetadata()->operands();
      verified_flags_.assign(flags.begin(), flags.end());
    }
  }

private:
  std::optional<std::string> choose_layout(llvm::StringRef triple, llvm::StringRef layout) const {
    if (!reading_.data_layout.empty())
      return reading_.data_layout;
    if (reading_.reader == Reader::llvm_as || (reading_.reader == Reader::opt && !layout.empty()))
      return std::nullopt;
    std::string target =
        reading_.triple.empty() ? triple.str() : llvm::Triple::normalize(reading_.triple);
    if (target.empty() && reading_.reader == Reader::llc)
      target = llvm::sys::getDefaultTargetTriple();
    std::string inferred = target.empty() ? std::string() : data_layout_for(target);
    return inferred.empty() ? std::nullopt : std::optional(std::move(inferred));
  }

  /// The tools have stopped by now, so the upgrades that remain must not crash on what is broken.
  void disarm_upgrades(llvm::Module& module) const {
    if (checks_ == Checks::debug_info)
      return;
    for (const char* name : {"llvm.module.flags", "nvvm.annotations"})
      if (llvm::NamedMDNode* list = module.getNamedMetadata(name))
        list->clearOperands();
  }

  /// The second step, left out where it could only repeat the first.
  void check_module() {
    enter_stage(Stage::verifier);
    bool is_verified = !verified_flags_.empty() &&
                       llvm::equal(verified_flags_, module_->getModuleFlagsMetadata()->operands());
    result_.written_triple = module_->getTargetTriple().str();
    if (!reading_.triple.empty()) {
      llvm::Triple triple(llvm::Triple::normalize(reading_.triple));
      is_verified = is_verified && triple == module_->getTargetTriple();
      module_->setTargetTriple(std::move(triple));
    }
    if (checks_ == Checks::verify && !is_verified && result_.verdict != Verdict::invalid &&
        verify(*module_, /*forgive_debug_info=*/false).broken)
      result_.verdict = Verdict::invalid;
  }

  VerifierRun verify(llvm::Module& module, bool forgive_debug_info) {
    VerifierRun run = run_verifier(module, {.forgive_debug_info = forgive_debug_info,
                                            .track_functions = places_ == Places::find});
    if (run.complaints.empty())
      return run;
    result_.verifier_complained = true;
    if (map_)
      map_->add_top_level(module);
    Blamer blamer(module, map_ ? &*map_ : nullptr);
    for (Complaint& complaint : run.complaints) {
      Culprit culprit = blamer.blame(complaint);
      Diagnostic& diagnostic = result_.diagnostics.emplace_back(Diagnostic{
          .rule = rule_id(Stage::verifier, complaint.message),
          .function = std::move(culprit.function),
          .message = std::move(complaint.message),
          .detail = std::move(complaint.detail),
          .intrinsic = std::move(culprit.intrinsic),
          .hint = culprit.is_only_enclosing ? "the fault is somewhere in this function" : ""});
      set_place(diagnostic, culprit.place);
    }
    if (run.left_out > 0)
      result_.diagnostics.back().hint =
          fmt::format("{} more of this module's diagnostics are left out", run.left_out);
    return run;
  }

  TextPlace line_and_column(const char* place) const {
    if (!place)
      return {};
    const size_t offset = place - bytes_.data();
    return {sources_.getBufferInfo(sources_.getMainFileID()).getLineNumber(place),
            uint32_t(offset - bytes_.substr(0, offset).rfind('\n'))};
  }

  void set_place(Diagnostic& diagnostic, const char* place) const {
    const TextPlace found = line_and_column(place);
    diagnostic.line = found.line;
    diagnostic.column = found.column;
  }

  void reject(Diagnostic diagnostic) {
    result_.verdict = Verdict::parse_error;
    result_.diagnostics = {std::move(diagnostic)};
    result_.verifier_complained = false;
  }

  LoadedModule& result_;
  std::string_view bytes_;
  const Reading& reading_;
  Checks checks_;
  Places places_;
  bool is_bitcode_ = false;
  std::unique_ptr<llvm::LLVMContext> context_;
  std::unique_ptr<llvm::Module> module_;
  llvm::SourceMgr sources_;
  std::optional<SourceMap> map_;
  /// The module's flags when the first step found nothing wrong; empty if it must be repeated.
  llvm::SmallVector<const llvm::MDNode*> verified_flags_;
};

LoadedModule::LoadedModule(std::string_view bytes, bool is_bitcode, const Reading& reading,
                           Checks checks, Places places)
    : loader_(std::make_unique<Loader>(*this, bytes, reading, checks, places)) {
  if (is_bitcode)
    loader_->read_bitcode();
  else
    loader_->read_text();
}

LoadedModule::~LoadedModule() {
  if (job_memory_is_discarded())
    std::ignore = loader_.release();
}

llvm::Module* LoadedModule::module() const {
  return verdict == Verdict::parse_error ? nullptr : loader_->module();
}

TextPlace LoadedModule::place_of(const llvm::Instruction& instruction) const {
  return loader_->place_of(instruction);
}

IRSCAN_HOOK(bool, upgrade_debug_info, "_ZN4llvm16UpgradeDebugInfoERNS_6ModuleE",
            (llvm::Module & module)) {
  if (!active_loader)
    return real_upgrade_debug_info(module);
  enter_stage(Stage::verifier);
  active_loader->check_debug_info(module);
  enter_stage(Stage::parser);
  return false; // whether it changed the module, which neither reader asks
}

/// The parser works out where each instruction lies even when nobody has asked it to record that.
/// Its error messages get their lines another way.
using LineAndColumn = std::pair<unsigned, unsigned>;
IRSCAN_HOOK(LineAndColumn, line_and_column, "_ZNK4llvm9SourceMgr16getLineAndColumnENS_5SMLocEj",
            (const llvm::SourceMgr* sources, llvm::SMLoc place, unsigned buffer)) {
  return active_loader ? LineAndColumn(1, 1) : real_line_and_column(sources, place, buffer);
}

} // namespace irscan
