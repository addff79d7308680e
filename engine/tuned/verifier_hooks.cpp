// The verifier only prints, and its text cannot be traced back: metadata is renumbered, and many
// instructions have an identical twin. So the linker routes the functions that it prints with
// through this file (cmake/hooks.cmake). A Twine starts a complaint; each value after it is one of
// that complaint's subjects. None of this runs for a module that is valid.
#include "engine/tuned/verifier_hooks.h"

#include "engine/any/complaints.h"
#include "engine/tuned/hook.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/raw_ostream.h>

namespace irscan::tuned {
namespace {

class Listener;
constinit thread_local Listener* listener = nullptr;

class Listener : public llvm::raw_ostream {
public:
  Listener(VerifierRun& run, llvm::Module& module, bool track_functions)
      : raw_ostream(/*unbuffered=*/true), run_(run) {
    listener = this;
    if (!track_functions)
      return;
    // The checks of the whole module follow the last function's, with nothing to hook between.
    auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(module.getContext()), false);
    end_marker_ =
        llvm::Function::Create(type, llvm::Function::ExternalLinkage, "irscan.end", module);
    next_ = module.begin();
  }
  ~Listener() override {
    listener = nullptr;
    if (end_marker_)
      end_marker_->eraseFromParent();
  }

  void begin_function() {
    if (!end_marker_)
      return;
    // The verifier gives up on a function with an unterminated block before it tells us.
    while (!llvm::all_of(*next_, [](auto& block) { return block.getTerminator(); }))
      ++next_;
    checking_ = &*next_ == end_marker_ ? nullptr : &*next_++;
  }

  void begin_complaint(std::string message) {
    if (has_room())
      run_.printed += message;
    repeated_ = quota_.repeat_of(message);
    if (repeated_)
      ++run_.complaints[*repeated_].left_out;
    else
      run_.complaints.push_back({.message = std::move(message), .checking = checking_});
  }

  template <class Print>
  void add_subject(Subject subject, Print print) {
    if (!repeated_ && !run_.complaints.empty())
      run_.complaints.back().subjects.push_back(subject);
    else if (!has_room())
      return;
    // Its operands are printed by the same functions.
    listener = nullptr;
    print();
    listener = this;
  }

private:
  bool has_room() const { return run_.printed.size() <= Transcript::max_bytes; }

  void write_impl(const char* bytes, size_t size) override {
    const std::string_view text(bytes, size);
    // The one message that is not a Twine.
    if (text == "Basic Block in function '")
      begin_complaint({});
    if (has_room())
      run_.printed += text;
    if (repeated_ || run_.complaints.empty())
      return;
    std::string& detail = run_.complaints.back().detail;
    detail += text.substr(0, any::max_detail_bytes - detail.size());
  }
  uint64_t current_pos() const override { return 0; }

  VerifierRun& run_;
  any::ComplaintQuota quota_;
  std::optional<size_t> repeated_; ///< set while the current complaint is left out
  llvm::Function* end_marker_ = nullptr;
  llvm::Module::const_iterator next_;
  const llvm::Function* checking_ = nullptr;
};

template <class Print>
void print_subject(const llvm::raw_ostream& stream, Subject subject, Print print) {
  if (&stream == listener)
    listener->add_subject(subject, print);
  else
    print();
}

void tidy(FailedCheck& complaint) {
  auto [rest_of_message, detail] = llvm::StringRef(complaint.detail).split('\n');
  complaint.message += rest_of_message;
  complaint.detail = any::tidy_detail(detail);
}

} // namespace

VerifierRun run_verifier(llvm::Module& module, VerifierOptions options) {
  VerifierRun run;
  Listener stream(run, module, options.track_functions);
  run.broken = llvm::verifyModule(module, &stream,
                                  options.forgive_debug_info ? &run.broken_debug_info : nullptr);
  for (FailedCheck& complaint : run.complaints)
    tidy(complaint);
  return run;
}

using llvm::ModuleSlotTracker;
using llvm::raw_ostream;

IRSCAN_HOOK(void, print_twine, "_ZNK4llvm5Twine5printERNS_11raw_ostreamE",
            (const llvm::Twine* twine, raw_ostream& stream)) {
  if (&stream == listener)
    listener->begin_complaint(twine->str());
  else
    real_print_twine(twine, stream);
}

IRSCAN_HOOK(void, print_value, "_ZNK4llvm5Value5printERNS_11raw_ostreamEb",
            (const llvm::Value* value, raw_ostream& stream, bool for_debug)) {
  print_subject(stream, value, [&] { real_print_value(value, stream, for_debug); });
}

IRSCAN_HOOK(void, print_instruction,
            "_ZNK4llvm5Value5printERNS_11raw_ostreamERNS_17ModuleSlotTrackerEb",
            (const llvm::Value* value, raw_ostream& stream, ModuleSlotTracker& slots,
             bool for_debug)) {
  print_subject(stream, value, [&] { real_print_instruction(value, stream, slots, for_debug); });
}

IRSCAN_HOOK(void, print_operand,
            "_ZNK4llvm5Value14printAsOperandERNS_11raw_ostreamEbRNS_17ModuleSlotTrackerE",
            (const llvm::Value* value, raw_ostream& stream, bool with_type,
             ModuleSlotTracker& slots)) {
  print_subject(stream, value, [&] { real_print_operand(value, stream, with_type, slots); });
}

IRSCAN_HOOK(void, print_metadata,
            "_ZNK4llvm8Metadata5printERNS_11raw_ostreamERNS_17ModuleSlotTrackerEPKNS_6ModuleEb",
            (const llvm::Metadata* metadata, raw_ostream& stream, ModuleSlotTracker& slots,
             const llvm::Module* module, bool for_debug)) {
  print_subject(stream, metadata,
                [&] { real_print_metadata(metadata, stream, slots, module, for_debug); });
}

IRSCAN_HOOK(void, print_record,
            "_ZNK4llvm9DbgRecord5printERNS_11raw_ostreamERNS_17ModuleSlotTrackerEb",
            (const llvm::DbgRecord* record, raw_ostream& stream, ModuleSlotTracker& slots,
             bool for_debug)) {
  print_subject(stream, record, [&] { real_print_record(record, stream, slots, for_debug); });
}

IRSCAN_HOOK(void, print_named_metadata,
            "_ZNK4llvm11NamedMDNode5printERNS_11raw_ostreamERNS_17ModuleSlotTrackerEb",
            (const llvm::NamedMDNode* node, raw_ostream& stream, ModuleSlotTracker& slots,
             bool for_debug)) {
  print_subject(stream, node, [&] { real_print_named_metadata(node, stream, slots, for_debug); });
}

// The verifier resets its convergence checker once for each function, in the module's order.
IRSCAN_HOOK(void, reset_convergence,
            "_ZN4llvm26GenericConvergenceVerifierINS_17GenericSSAContextINS_8FunctionEEEE5clearEv",
            (void* checker)) {
  if (listener)
    listener->begin_function();
  real_reset_convergence(checker);
}

} // namespace irscan::tuned
