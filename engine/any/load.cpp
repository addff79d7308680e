// Loads a module through LLVM's C interface, with the verdict that LLVM's tools would give.
//
// The tools verify in two steps. If a module's debug info is current, the reader itself verifies
// it: it prints the complaints on standard error, and then either drops debug info that is broken
// or ends in a fatal error. Afterwards the tool verifies what the reader returned. So here standard
// error is captured while LLVM reads, and that one fatal error is caught.
//
// The C interface lacks three things that the tools use:
//
// - A say in the data layout while reading. Text gets a line with the layout put in, and bitcode
//   gets its layout afterwards.
// - Merging debug types by ODR, as `opt` does. That turns off one check, whose complaints are
//   dropped here. It also drops a second type with the same identifier, which is verified here.
// - A place for summaries (`^0 = ...`). They are left out, and a warning says so.
#include "engine/any/module.h"

#include "engine/any/blame.h"
#include "engine/any/broken_module.h"
#include "engine/any/captured_errors.h"
#include "engine/any/complaints.h"
#include "engine/any/module_text.h"
#include "engine/any/places.h"
#include "engine/engine.h"
#include "support/text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

#include <charconv>

namespace irscan::any {
namespace {

using Buffer = std::unique_ptr<LLVMOpaqueMemoryBuffer, decltype(api.DisposeMemoryBuffer)>;

/// Parsing a command line is the only way in which the C interface can set an option.
void give_option(std::string_view name, bool value) {
  const std::string option = fmt::format("-{}={}", name, value);
  const std::array<const char*, 2> words = {"irscan", option.c_str()};
  api.ParseCommandLineOptions(words.size(), words.data(), "");
}

void set_option(std::string_view name, bool& current, bool wanted) {
  if (std::exchange(current, wanted) != wanted)
    give_option(name, wanted);
}

/// For reading a broken module again. Before LLVM 17 the reader cannot be kept from verifying one
/// that has debug info, so text goes without it.
std::string readable_unchecked(std::string_view bytes, const ModuleForm& form) {
  return api.major_version < 17 && !form.is_bitcode ? without_debug_info_version(bytes)
                                                    : std::string(bytes);
}

/// A library that lacks an option ignores it.
void set_reader_options(bool checks_debug_info, const Reading& reading) {
  static bool skips_debug_info = false;
  static bool is_incomplete_allowed = false;
  set_option("disable-auto-upgrade-debug-info", skips_debug_info, !checks_debug_info);
  set_option("allow-incomplete-ir", is_incomplete_allowed, reading.allow_incomplete_ir);
}

/// Some releases take these over when a context is made, so they must be set before that.
void set_context_options(const Reading& reading) {
  // What the engine has written of a module needs that module's kind of pointers.
  if (&reading == &plain_form.reading)
    return;
  static bool verifies_scopes = false;
  static std::optional<bool> opaque_pointers;
  // Before LLVM 15 an option can be given only once, and LLVM 15 minds whether it was given at all.
  if (api.major_version < 15 && verifies_scopes && !reading.verifies_scope_dominance)
    restart_job();
  if (api.major_version < 17 && opaque_pointers != reading.opaque_pointers) {
    if (std::exchange(opaque_pointers, reading.opaque_pointers))
      restart_job();
    give_option(api.major_version == 13 ? "force-opaque-pointers" : "opaque-pointers",
                *opaque_pointers);
  }
  set_option("verify-noalias-scope-decl-dom", verifies_scopes, reading.verifies_scope_dominance);
}

uint32_t take_number(std::string_view& text) {
  const std::string_view digits = take_until(text, ':');
  uint32_t number = 0;
  std::from_chars(digits.begin(), digits.end(), number);
  return number;
}

constexpr const char* buffer_name = "module";

/// `text` is "module:LINE:COLUMN: error: MESSAGE", and then the line at fault.
Complaint parse_error_of(std::string_view text) {
  Complaint error{.kind = Complaint::Kind::reader};
  if (consume(text, buffer_name) && consume(text, ":") && !text.starts_with(' '))
    error.place = {take_number(text), take_number(text)};
  consume(text, " error: ");
  error.message = take_until(text, '\n');
  return error;
}

/// Such an error may end in "(Producer: 'LLVM23.1.0' Reader: 'LLVM 22.1.8')".
Complaint bitcode_error_of(std::string message) {
  constexpr std::string_view label = "(Producer: '";
  std::string_view producer = message;
  producer.remove_prefix(std::min(producer.find(label), producer.size()));
  consume(producer, label);
  Complaint error{.kind = Complaint::Kind::reader,
                  .producer = std::string(take_until(producer, '\''))};
  error.message = std::move(message);
  return error;
}

/// One attempt of LLVM's reader, in a context of its own.
class ReaderRun {
public:
  ReaderRun(std::string_view bytes, const ModuleForm& form, bool checks_debug_info)
      : checks_debug_info_(checks_debug_info && !form.reading.keeps_debug_info),
        reading_(form.reading) {
    set_context_options(reading_);
    context_ = api.ContextCreate();
    api.ContextSetDiagnosticHandler(context_, on_diagnostic, this);
    CapturedErrors errors;
    form.is_bitcode ? read_bitcode(bytes, form.reading) : read_text(bytes, form.reading);
    if (is_broken) {
      module = nullptr;
      context_ = nullptr; // the reader was left halfway, so nothing of it can safely be freed
    }
    if (is_broken || has_broken_debug_info) {
      printed = errors.take();
      complaints = split_complaints(printed);
    }
    if (is_broken && form.is_bitcode)
      read_triple(bytes);
    if (module != nullptr && !form.reading.triple.empty())
      api.SetTarget(module, llvm::Triple::normalize(form.reading.triple).c_str());
  }
  ReaderRun(const ReaderRun&) = delete;
  ReaderRun& operator=(const ReaderRun&) = delete;
  ~ReaderRun() {
    if (context_ != nullptr && is_safe_to_dispose(context_))
      api.ContextDispose(context_); // with its module
  }

  LLVMModuleRef module = nullptr;
  std::string triple;
  bool has_new_layout = false;
  bool is_broken = false;
  bool has_broken_debug_info = false;
  std::string printed; ///< by the verifier
  std::vector<Complaint> complaints;

private:
  static void on_diagnostic(LLVMDiagnosticInfoRef diagnostic, void* argument) {
    auto& self = *static_cast<ReaderRun*>(argument);
    std::string message = take_text(api.GetDiagInfoDescription(diagnostic));
    if (api.GetDiagInfoSeverity(diagnostic) == LLVMDSError)
      self.complaints = {bitcode_error_of(std::move(message))};
    else if (message.starts_with("ignoring invalid debug info"))
      self.has_broken_debug_info = true;
    else if (message.starts_with("ignoring debug info with an invalid version"))
      self.complaints.push_back({.kind = Complaint::Kind::dropped_debug_info,
                                 .message = message.substr(0, message.find(')') + 1)});
  }

  /// The options are set only now, since finding a layout may read modules of its own.
  template <class... Arguments>
  bool run(LLVMBool (*read)(Arguments...), Arguments... arguments) {
    set_reader_options(checks_debug_info_, reading_);
    bool has_read = false;
    is_broken = !runs_to_its_end([&] { has_read = read(arguments...) == 0; });
    return has_read;
  }

  void read_text(std::string_view text, const Reading& reading) {
    const TargetLines target = read_target_lines(text);
    triple = target.triple;
    // Of several layouts the last one counts. It shares a line, so that no line moves.
    std::string added;
    std::string edited;
    if (const auto layout = choose_layout(reading, target.triple, target.layout)) {
      llvm::raw_string_ostream stream(added);
      stream << R"( target datalayout = ")";
      llvm::printEscapedString(*layout, stream);
      stream << R"(" )";
      edited.append(text.substr(0, target.end)).append(added).append(text.substr(target.end));
    }
    const std::string_view input = added.empty() ? text : edited;
    char* message = nullptr;
    Buffer buffer(
        api.CreateMemoryBufferWithMemoryRange(input.data(), input.size(), buffer_name, true),
        api.DisposeMemoryBuffer);
    const bool has_read =
        api.ParseIRInContext2 != nullptr
            ? run(api.ParseIRInContext2, context_, buffer.get(), &module, &message)
            : run(api.ParseIRInContext, context_, buffer.release(), &module, &message);
    if (is_broken)
      return;
    if (has_read) {
      triple = api.GetTarget(module);
      api.SetModuleIdentifier(module, "", 0);
      if (size_t size = 0; api.GetSourceFileName(module, &size) == std::string_view(buffer_name))
        api.SetSourceFileName(module, "", 0);
      return;
    }
    module = nullptr;
    Complaint error = parse_error_of(take_text(message));
    const TextPlace edit = place_in(text, target.end);
    if (error.place.line == edit.line && error.place.column >= edit.column + added.size())
      error.place.column -= added.size();
    else if (error.place.line == edit.line && error.place.column > edit.column)
      error.place = {}; // the layout is at fault, and that came from a command line
    complaints = {std::move(error)};
  }

  void read_bitcode(std::string_view bytes, const Reading& reading) {
    const Buffer buffer(
        api.CreateMemoryBufferWithMemoryRange(bytes.data(), bytes.size(), "", false),
        api.DisposeMemoryBuffer);
    if (!run(api.ParseBitcodeInContext2, context_, buffer.get(), &module))
      return;
    triple = api.GetTarget(module);
    if (const auto layout = choose_layout(reading, triple, api.GetDataLayoutStr(module))) {
      api.SetDataLayout(module, layout->c_str());
      has_new_layout = true;
    }
  }

  /// A reader that leaves the functions for later does not verify.
  void read_triple(std::string_view bitcode) {
    context_ = api.ContextCreate();
    api.ContextSetDiagnosticHandler(context_, [](LLVMDiagnosticInfoRef, void*) {}, nullptr);
    LLVMMemoryBufferRef buffer =
        api.CreateMemoryBufferWithMemoryRange(bitcode.data(), bitcode.size(), "", false);
    if (LLVMModuleRef lazy = nullptr; api.GetBitcodeModuleInContext2(context_, buffer, &lazy) == 0)
      triple = api.GetTarget(lazy);
  }

  LLVMContextRef context_ = nullptr;
  bool checks_debug_info_;
  const Reading& reading_;
};

class ModuleThroughC : public Module {
public:
  ModuleThroughC(std::string_view bytes, const ModuleForm& form, Checks checks, Places places)
      : bytes_(bytes), form_(form), wants_places_(places == Places::find) {
    const std::scoped_lock lock(one_at_a_time);
    std::optional<std::string> edited =
        form.is_bitcode ? std::nullopt : without_summary(bytes, form.reading);
    const bool has_summary = edited.has_value();
    if (has_summary)
      bytes_ = own_text_ = std::move(*edited);
    read_.emplace(bytes_, form, checks != Checks::none);
    complaints = std::move(read_->complaints);
    if (read_->module == nullptr && !read_->is_broken) {
      verdict = Verdict::parse_error;
      return;
    }
    written_triple = read_->triple;
    has_new_layout = read_->has_new_layout;
    if (are_all_forgiven(complaints))
      read_->has_broken_debug_info = false;
    // If an old reader has verified though it was told not to, that stands for the tool's own run.
    const bool was_told_not_to = form.reading.keeps_debug_info;
    if (read_->is_broken || (read_->has_broken_debug_info && was_told_not_to))
      verdict = Verdict::invalid;
    else if (read_->has_broken_debug_info)
      verdict = Verdict::broken_debug_info;
    if (verdict != Verdict::valid)
      transcribe(was_told_not_to ? transcript.after_reading : transcript.in_reader, read_->printed);

    enter_stage(Stage::verifier);
    if (checks == Checks::verify)
      verify();
    else if (read_->is_broken)
      read_.emplace(readable_unchecked(bytes_, form), form, /*checks_debug_info=*/false);
    if (has_summary)
      complaints.push_back(
          {.kind = Complaint::Kind::unread_summary, .message = "the summary was not checked"});
  }

  LLVMModuleRef get() const override { return read_->module; }

  void print(std::string_view name) override {
    api.SetModuleIdentifier(get(), name.data(), name.size());
    if (size_t size = 0; api.GetSourceFileName(get(), &size), size == 0)
      api.SetSourceFileName(get(), name.data(), name.size());
    // Debug records have replaced the calls of these.
    for (LLVMValueRef function : functions_of(get()))
      if (name_of(function).starts_with("llvm.dbg.") && api.GetIntrinsicID(function) != 0 &&
          api.GetFirstUse(function) == nullptr)
        api.DeleteFunction(function);
    const std::unique_ptr<char, void (*)(char*)> text(api.PrintModuleToString(get()),
                                                      api.DisposeMessage);
    attach(text.get());
    if (wants_places_ && form_.is_bitcode)
      bytes_ = own_text_ = text.get();
  }

  TextPlace place_of(LLVMValueRef function, LLVMValueRef instruction) override {
    if (!written_)
      written_.emplace(bytes_, form_.reading, get());
    return written_->of_instruction(function, instruction);
  }

private:
  /// Adds the verifier's text, but for the complaints that `opt` never makes.
  void transcribe(std::string& part, std::string_view printed) {
    while (!printed.empty())
      if (const std::string_view line = take_until(printed, '\n');
          form_.reading.reader == Reader::opt && line == unlisted_unit)
        take_until(printed, '\n'); // the unit
      else
        transcript.add(part, std::string(line) + '\n');
  }

  /// Drops the complaints that `opt` never makes, and says whether there were some and no others.
  bool are_all_forgiven(std::vector<Complaint>& found) const {
    const auto is_forgiven = [&](const Complaint& complaint) {
      return form_.reading.reader == Reader::opt && complaint.message == unlisted_unit;
    };
    return std::erase_if(found, is_forgiven) > 0 && found.empty();
  }

  void verify() {
    if (char* text = nullptr; !read_->is_broken) {
      const bool is_broken = api.VerifyModule(get(), LLVMReturnStatusAction, &text) != 0;
      const std::string printed = take_text(text);
      std::vector<Complaint> found = split_complaints(printed);
      if (!are_all_forgiven(found) && is_broken) {
        verdict = Verdict::invalid;
        transcribe(transcript.after_reading, printed);
      }
      std::ranges::move(found, std::back_inserter(complaints));
    }
    if (verdict != Verdict::valid && wants_places_) {
      // What the verifier saw may be gone: the reader drops broken debug info, or the whole module.
      const std::string bytes = form_.is_bitcode ? std::string(bytes_) : with_metadata_list(bytes_);
      const ReaderRun whole(readable_unchecked(bytes, form_), form_, /*checks_debug_info=*/false);
      if (whole.module != nullptr)
        place_complaints(complaints, whole.module, bytes, form_);
    }
  }

  std::string_view bytes_; ///< for bitcode that has been printed, that text
  const ModuleForm& form_;
  bool wants_places_;
  std::optional<ReaderRun> read_;
  std::string own_text_; ///< what `bytes_` points to once it is not the input
  std::optional<WrittenPlaces> written_;
};

} // namespace

constinit LoadModule module_loader = load_through_c;

std::unique_ptr<Module> load_through_c(std::string_view bytes, const ModuleForm& form,
                                       Checks checks, Places places) {
  return std::make_unique<ModuleThroughC>(bytes, form, checks, places);
}

std::optional<std::string> choose_layout(const Reading& reading, std::string_view triple,
                                         std::string_view layout) {
  if (!reading.data_layout.empty())
    return reading.data_layout;
  const bool opt_infers = layout.empty() && api.major_version >= 18;
  if (reading.reader == Reader::llvm_as || (reading.reader == Reader::opt && !opt_infers))
    return std::nullopt;
  std::string target =
      reading.triple.empty() ? std::string(triple) : llvm::Triple::normalize(reading.triple);
  if (target.empty() && reading.reader == Reader::llc)
    target = llvm::sys::getDefaultTargetTriple();
  if (const auto arch = llvm::Triple::getArchTypeForLLVMName(reading.back_end);
      arch != llvm::Triple::UnknownArch) {
    llvm::Triple retargeted(target);
    retargeted.setArch(arch);
    target = retargeted.str();
  }
  std::string inferred = target.empty() ? std::string() : api.data_layout_for(target);
  return inferred.empty() ? std::nullopt : std::optional(std::move(inferred));
}

bool drop_outdated_debug_info(LLVMModuleRef module) {
  return api.GetModuleDebugMetadataVersion(module) != current_debug_info_version &&
         api.StripModuleDebugInfo(module) != 0;
}

} // namespace irscan::any
