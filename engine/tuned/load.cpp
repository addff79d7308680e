// LLVM's tools verify a module in up to two steps, and the verdict depends on their order.
//
// 1. Inside the reader, before module flags are upgraded, UpgradeDebugInfo verifies a module whose
//    debug info is current. It aborts if the module is broken, and drops debug info that is broken
//    or of another version. The linker routes that call to `Loader::check_debug_info`.
// 2. The tool verifies what the reader returned.
#include "engine/tuned/load.h"

#include "engine/engine.h"
#include "engine/tuned/blame.h"
#include "engine/tuned/hook.h"
#include "engine/tuned/tuned.h"

#include <fmt/format.h>
#include <llvm/AsmParser/LLParser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/AssemblyAnnotationWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/ModuleSummaryIndex.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FormattedStream.h>
#include <llvm/Support/SourceMgr.h>

#include <mutex>
#include <shared_mutex>

namespace irscan::tuned {
namespace {

using any::Checks;
using any::Places;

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

/// Sets the options of LLVM that a reading asks for, while a module is read and verified. Each is
/// one variable for the whole process, so with --in-process a module that needs any is loaded
/// alone.
class OptionSetting {
public:
  explicit OptionSetting(const Reading& reading)
      : is_set_(reading.allow_incomplete_ir || reading.verifies_scope_dominance) {
    static std::shared_mutex parsers;
    // A worker runs one job at a time, and must hold no lock when LLVM ends that job.
    if (!job_memory_is_discarded() && is_set_)
      exclusive_ = std::unique_lock(parsers);
    else if (!job_memory_is_discarded())
      shared_ = std::shared_lock(parsers);
    if (is_set_)
      apply(reading);
  }
  OptionSetting(const OptionSetting&) = delete;
  OptionSetting& operator=(const OptionSetting&) = delete;
  ~OptionSetting() {
    if (is_set_)
      apply({});
  }

private:
  static llvm::cl::opt<bool>* find(llvm::StringRef name) {
    return static_cast<llvm::cl::opt<bool>*>(llvm::cl::getRegisteredOptions()[name]);
  }

  static void apply(const Reading& reading) {
    static auto* const incomplete_ir = find("allow-incomplete-ir");
    static auto* const scope_dominance = find("verify-noalias-scope-decl-dom");
    incomplete_ir->setValue(reading.allow_incomplete_ir);
    scope_dominance->setValue(reading.verifies_scope_dominance);
  }

  bool is_set_;
  std::shared_lock<std::shared_mutex> shared_;
  std::unique_lock<std::shared_mutex> exclusive_;
};

void print_summary(llvm::MemoryBufferRef bitcode, llvm::raw_ostream& stream) {
  const auto info = llvm::expectedToOptional(llvm::getBitcodeLTOInfo(bitcode));
  if (info && info->HasSummary)
    if (const auto summary = llvm::expectedToOptional(llvm::getModuleSummaryIndex(bitcode)))
      (*summary)->print(stream);
}

class AttachmentStream : public llvm::raw_ostream {
public:
  ~AttachmentStream() override { flush(); }

private:
  void write_impl(const char* bytes, size_t size) override {
    attach({bytes, size});
    written_ += size;
  }
  uint64_t current_pos() const override { return written_; }

  uint64_t written_ = 0;
};

} // namespace

/// Notes the line on which each instruction is printed.
struct PrintedLines : llvm::AssemblyAnnotationWriter {
  void emitInstructionAnnot(const llvm::Instruction* instruction,
                            llvm::formatted_raw_ostream& stream) override {
    lines[instruction] = stream.getLine() + 1;
  }

  llvm::DenseMap<const llvm::Instruction*, uint32_t> lines;
};

class LoadedModule::Loader {
public:
  Loader(LoadedModule& result, std::string_view bytes, const ModuleForm& form, Checks checks,
         Places places)
      : result_(result), bytes_(bytes), reading_(form.reading), checks_(checks), places_(places),
        context_(take_fresh_context()) {
    context_->setDiagnosticHandlerCallBack([](const llvm::DiagnosticInfo*, void*) {});
    if (reading_.reader == Reader::opt && !form.keeps_types_apart)
      context_->enableDebugTypeODRUniquing();
  }

  llvm::Module* module() const { return module_.get(); }
  LLVMContextRef context() const { return llvm::wrap(context_.get()); }

  TextPlace place_of(const llvm::Instruction& instruction) const {
    if (is_bitcode_)
      return {printed_.lines.lookup(&instruction), 0};
    return line_and_column(map_ ? map_->definition(&instruction) : nullptr);
  }

  void print(std::string_view name) {
    module_->setModuleIdentifier(name);
    if (module_->getSourceFileName().empty())
      module_->setSourceFileName(name);
    module_->removeDebugIntrinsicDeclarations();

    AttachmentStream stream;
    module_->print(stream, places_ == Places::find ? &printed_ : nullptr);
    if (is_bitcode_)
      print_summary({bytes_, name}, stream);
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
    active_loader = this;
    const bool failed = parser.Run(/*UpgradeDebugInfo=*/true, [&](auto triple, auto layout) {
      return any::choose_layout(reading_, triple, layout);
    });
    active_loader = nullptr;

    if (failed && result_.verdict != Verdict::invalid) {
      reject({.message = error.getMessage().str(),
              .place = line_and_column(error.getLoc().getPointer())});
    } else {
      check_module();
    }
    if (map_)
      map_->stop_watching();
  }

  void read_bitcode() {
    is_bitcode_ = true;
    active_loader = this;
    auto parsed = llvm::parseBitcodeFile(
        {bytes_, ""}, *context_, llvm::ParserCallbacks([&](auto triple, auto layout) {
          auto chosen = any::choose_layout(reading_, triple, layout);
          result_.has_new_layout = chosen.has_value();
          return chosen;
        }));
    active_loader = nullptr;
    if (!parsed)
      return reject(
          {.message = llvm::toString(parsed.takeError()),
           .producer = llvm::expectedToOptional(llvm::getBitcodeProducerString({bytes_, ""}))
                           .value_or("")});
    module_ = std::move(*parsed);
    check_module();
  }

  /// The first step.
  void check_debug_info(llvm::Module& module) {
    if (checks_ == Checks::none || reading_.keeps_debug_info)
      return;
    const unsigned version = debug_info_version(module);
    if (version != llvm::DEBUG_METADATA_VERSION) {
      const bool may_have_metadata = is_bitcode_ || bytes_.find('!') != std::string_view::npos;
      if (may_have_metadata && llvm::StripDebugInfo(module))
        result_.complaints.push_back(
            {.kind = Complaint::Kind::dropped_debug_info,
             .message = fmt::format("ignoring debug info with an invalid version ({})", version)});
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
    // Some checks depend on this, so it is on even if the types were kept apart.
    if (reading_.reader == Reader::opt)
      context_->enableDebugTypeODRUniquing();
    VerifierRun run = run_verifier(module, {.forgive_debug_info = forgive_debug_info,
                                            .track_functions = places_ == Places::find});
    if (run.complaints.empty())
      return run;
    Transcript& transcript = result_.transcript;
    transcript.add(forgive_debug_info ? transcript.in_reader : transcript.after_reading,
                   run.printed);
    if (map_)
      map_->add_top_level(module);
    Blamer blamer(module, map_ ? &*map_ : nullptr);
    for (FailedCheck& check : run.complaints) {
      Culprit culprit = blamer.blame(check);
      std::string renumbered = blamer.renumber(check.detail);
      result_.complaints.push_back({.message = std::move(check.message),
                                    .detail = std::move(check.detail),
                                    .place = line_and_column(culprit.place),
                                    .is_only_enclosing = culprit.is_only_enclosing,
                                    .function = std::move(culprit.function),
                                    .callee = std::move(culprit.callee),
                                    .left_out = check.left_out,
                                    .renumbered_detail = std::move(renumbered)});
    }
    return run;
  }

  TextPlace line_and_column(const char* place) const {
    if (!place)
      return {};
    const auto& buffer = sources_.getBufferInfo(sources_.getMainFileID());
    const unsigned line = buffer.getLineNumber(place);
    return {line, uint32_t(place - buffer.getPointerForLineNumber(line) + 1)};
  }

  void reject(Complaint error) {
    error.kind = Complaint::Kind::reader;
    result_.verdict = Verdict::parse_error;
    result_.complaints = {std::move(error)};
  }

  LoadedModule& result_;
  std::string_view bytes_;
  Reading reading_;
  Checks checks_;
  Places places_;
  bool is_bitcode_ = false;
  std::unique_ptr<llvm::LLVMContext> context_;
  std::unique_ptr<llvm::Module> module_;
  llvm::SourceMgr sources_;
  std::optional<SourceMap> map_;
  PrintedLines printed_;
  /// The module's flags when the first step found nothing wrong; empty if it must be repeated.
  llvm::SmallVector<const llvm::MDNode*> verified_flags_;
};

LoadedModule::LoadedModule(std::string_view bytes, const ModuleForm& form, Checks checks,
                           Places places)
    : loader_(std::make_unique<Loader>(*this, bytes, form, checks, places)) {
  const OptionSetting setting(form.reading);
  if (form.is_bitcode)
    loader_->read_bitcode();
  else
    loader_->read_text();
}

LoadedModule::~LoadedModule() {
  if (job_memory_is_discarded() || !any::is_safe_to_dispose(loader_->context()))
    std::ignore = loader_.release();
}

llvm::Module* LoadedModule::module() const {
  return verdict == Verdict::parse_error ? nullptr : loader_->module();
}

LLVMModuleRef LoadedModule::get() const { return llvm::wrap(module()); }

void LoadedModule::print(std::string_view name) { loader_->print(name); }

TextPlace LoadedModule::place_of(LLVMValueRef, LLVMValueRef instruction) {
  return loader_->place_of(*llvm::unwrap<llvm::Instruction>(instruction));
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

} // namespace irscan::tuned
