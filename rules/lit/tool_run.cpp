// A tool can stop at a module's fault in four places, and ends differently in each:
//
//   1. The parser or the bitcode reader gives an error, and the tool exits with 1.
//   2. The reader verifies a module that has "Debug Info Version", whatever the tool's flags, and
//      aborts. Broken debug info alone is dropped there with a warning.
//   3. The tool verifies its input, adds a line of its own, and exits with 1.
//   4. Under -disable-verify, the pass `verify` aborts.
//
// LLVM's part of the text is the module's transcript, so it is that of whichever LLVM verified it.
// The tools' own words are the same from LLVM 14 to 22.
#include "rules/lit/tool_run.h"

#include "rules/lit/tools.h"
#include "support/text.h"

#include <fmt/format.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/TargetParser/Triple.h>

namespace irscan {
namespace {

/// A tool's own words. In them `{0}` is its input as given, and `{1}` the same with "<stdin>" for
/// "-".
struct Wording {
  std::string_view tool;
  std::string_view after_parse_error;
  std::string_view before_verifier;
  std::string_view after_verifier; ///< both are empty if irscan does not know them
};

constexpr Wording wordings[] = {
    {"llvm-as", "", "llvm-as: assembly parsed, but does not verify as correct!\n", ""},
    {"opt", "", "", "opt: {0}: error: input module is broken!\n"},
    {"llc", "", "", "llc: error: '{1}': input module cannot be verified\n"},
    {"llvm-link", "llvm-link: error:  loading file '{0}'\n", "",
     "llvm-link: error: linked module is broken!\n"},
    {"verify-uselistorder", "", "", "verify-uselistorder: {0}: error: input module is broken!\n"},
    {"llvm-dis"},
    {"llvm-extract"},
    {"llvm-diff"},
    {"llvm-split"},
};

/// Metadata that has no number is printed by its address, which would differ from scan to scan.
void fix_addresses(std::string& text) {
  std::string fixed;
  std::string_view rest = text;
  for (size_t at; (at = find_text(rest, "<0x")) != rest.npos;) {
    fixed += rest.substr(0, at + 3);
    rest.remove_prefix(at + 3);
    if (const size_t end = rest.find_first_not_of("0123456789abcdef");
        end != rest.npos && rest[end] == '>') {
      fixed += "55d0c8a0";
      rest.remove_prefix(end);
    }
  }
  text = fixed.append(rest);
}

bool contains_any(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words,
                             [&](std::string_view word) { return contains_text(text, word); });
}

/// The bitcode reader drops bad TBAA tags and branch weights, and attributes that misfit their
/// type.
bool may_be_repaired(const Diagnostic& diagnostic) {
  return contains_any(
      diagnostic.message + diagnostic.detail,
      {"!tbaa", "branch_weights", "incompatible type", "Wrong types for attribute"});
}

class RunPredictor {
public:
  RunPredictor(const ModuleResult& module, const ModuleUse& use)
      : module_(module), use_(use), raw_(module.raw_messages ? *module.raw_messages : none_),
        wording_(std::ranges::find(wordings, use.tool, &Wording::tool)),
        buffer_name_(use.input_name == "-" ? "<stdin>" : use.input_name) {
    // The other options of llvm-as turn on checks that irscan's verifier does not make.
    const bool may_say_more = use.tool == "llvm-as" && !use.only_reads_and_writes;
    run_.has_exact_words = is_known() && !may_say_more && !use.has_other_modules &&
                           use.relay == Relay::none && !raw_.transcript.is_cut;
  }

  ToolRun predict(uint32_t blank_lines) {
    if (module_.verdict == Verdict::parse_error)
      run_.ending = stop_in_parser(blank_lines);
    else if (module_.verdict == Verdict::fatal)
      run_.ending = stop_fatally();
    else
      run_.ending = read_and_verify();
    return std::move(run_);
  }

private:
  bool is_known() const { return wording_ != std::end(wordings); }

  void say(std::string_view Wording::* words) {
    if (is_known())
      run_.errors += fmt::format(fmt::runtime(wording_->*words), use_.input_name, buffer_name_);
  }

  Ending stop_in_parser(uint32_t blank_lines) {
    const bool is_text = raw_.place.line != 0;
    // Machine code has errors of its own making, and other tools read bitcode piece by piece.
    if (use_.reads_mir ||
        (is_text ? use_.tool == "llvm-dis"
                 : use_.tool != "llvm-dis" && use_.reading.reader == Reader::llvm_as))
      run_.has_exact_words = false;
    run_.has_exact_words &= is_text || use_.tool != "llvm-link";
    run_.errors = use_.tool == "llc" ? "llc: error: llc: " : use_.tool + ": ";
    if (is_text)
      run_.errors +=
          fmt::format("{}:{}:{}: ", buffer_name_, raw_.place.line + blank_lines, raw_.place.column);
    else if (use_.tool != "llvm-dis")
      run_.errors += buffer_name_ + ": ";
    run_.errors += raw_.transcript.in_reader;
    say(&Wording::after_parse_error);
    return is_known() ? Ending::error : Ending::failure;
  }

  Ending stop_fatally() {
    const std::string& message = module_.diagnostics.front().message;
    if (module_.diagnostics.front().rule.starts_with("verifier/")) {
      run_.has_exact_words = false; // the verifier may have spoken first
      if (use_.depth == ReadDepth::parses)
        return Ending::unknown;
    }
    if (message.starts_with("LLVM crashed"))
      return crash();
    run_.errors = "LLVM ERROR: " + message + '\n';
    return Ending::failure; // some fatal errors abort, and others exit with 1
  }

  Ending read_and_verify() {
    const Transcript& transcript = raw_.transcript;
    const bool is_invalid = module_.verdict == Verdict::invalid;
    if (is_invalid && use_.relay != Relay::none &&
        std::ranges::any_of(module_.diagnostics, may_be_repaired))
      return use_.depth == ReadDepth::verifies ? Ending::unknown : Ending::goes_on;
    // Alone among the tools, `llvm-as -disable-verify` also tells the reader not to verify.
    if (use_.tool == "llvm-as" && use_.depth == ReadDepth::parses)
      return accept();
    run_.errors = transcript.in_reader;
    if (is_invalid && transcript.after_reading.empty()) {
      // Linkers and the like may never read a module to its end, where the reader verifies it.
      if (kind_of_tool(use_.tool) == ToolKind::reads_bitcode && !is_known() && !use_.must_fail)
        return Ending::unknown;
      return abort_on("module");
    }
    // The LTO tools verify what is left after linking, which may or may not hold the fault.
    if (is_invalid && kind_of_tool(use_.tool) == ToolKind::reads_bitcode &&
        use_.reading.reader == Reader::opt)
      return Ending::unknown;
    if (!transcript.in_reader.empty())
      warn(debug_info_warning);
    for (const Diagnostic& diagnostic : module_.diagnostics)
      if (diagnostic.message.starts_with("ignoring debug info"))
        warn(diagnostic.message);
    return is_invalid && use_.depth == ReadDepth::verifies ? verify() : accept();
  }

  Ending verify() {
    if (use_.verification == Verification::after_changes)
      return Ending::unknown;
    if (use_.verification == Verification::function_pass)
      return verify_functions();
    say(&Wording::before_verifier);
    run_.errors += raw_.transcript.after_reading;
    if (use_.verification == Verification::module_pass)
      return abort_on("module");
    // Without its map of debug types, llvm-link verifies each input before it links it.
    if (use_.tool == "llvm-link" && use_.reading.reader == Reader::llvm_as)
      run_.errors +=
          fmt::format("llvm-link: {}: error: input module is broken!\n", use_.input_name);
    else
      say(&Wording::after_verifier);
    if (!is_known() || (wording_->before_verifier.empty() && wording_->after_verifier.empty()))
      run_.has_exact_words = false;
    return is_known() ? Ending::error : Ending::failure;
  }

  /// The pass stops at the first broken definition, so only that one's messages are printed.
  Ending verify_functions() {
    const std::vector<Diagnostic>& diagnostics = module_.diagnostics;
    const std::string_view text = raw_.transcript.after_reading;
    const Diagnostic* first = nullptr;
    size_t begin = 0;
    size_t end = text.size();
    for (size_t from = 0; const Diagnostic& diagnostic : diagnostics) {
      const size_t at = find_text(text, diagnostic.message, from);
      if (at == text.npos)
        continue;
      from = at + diagnostic.message.size();
      if (first && diagnostic.function != first->function) {
        end = at;
        break;
      }
      if (!first && diagnostic.line == 0 && diagnostic.function.empty())
        return Ending::unknown;
      if (!first && !diagnostic.function.empty() &&
          !trim_start(diagnostic.source_line).starts_with("declare")) {
        first = &diagnostic;
        begin = at;
      }
    }
    if (!first)
      return accept();
    run_.errors += text.substr(begin, end - begin);
    return abort_on("function");
  }

  void warn(std::string_view words) {
    run_.errors += fmt::format("{}warning: {} in {}\n", use_.tool == "llvm-dis" ? "llvm-dis: " : "",
                               words, buffer_name_);
  }

  Ending accept() const {
    // `opt` refuses a module whose triple it does not know.
    const bool may_refuse_triple =
        use_.tool == "opt" && use_.only_reads_and_writes && !module_.triple.empty() &&
        llvm::Triple(module_.triple).getArch() == llvm::Triple::UnknownArch;
    return use_.only_reads_and_writes && !use_.has_other_modules && !may_refuse_triple
               ? Ending::success
               : Ending::goes_on;
  }

  Ending abort_on(std::string_view unit) {
    run_.errors += fmt::format("LLVM ERROR: Broken {} found, compilation aborted!\n", unit);
    return crash();
  }

  Ending crash() {
    if (use_.tool != "llvm-diff") // it installs no handler
      run_.errors +=
          fmt::format("PLEASE submit a bug report to https://github.com/llvm/llvm-project/"
                      "issues/ and include the crash backtrace.\nStack dump:\n"
                      "0.\tProgram arguments: {} {}\n",
                      use_.tool, use_.input_name);
    if (use_.must_crash) // these are the words of `not`
      run_.errors += "error: Aborted\n";
    // A compiler's driver, say, turns a crash into an error.
    return kind_of_tool(use_.tool) == ToolKind::unknown ? Ending::failure : Ending::crash;
  }

  const RawMessages none_;
  const ModuleResult& module_;
  const ModuleUse& use_;
  const RawMessages& raw_;
  const Wording* wording_;
  std::string buffer_name_;
  ToolRun run_;
};

} // namespace

RawMessages raw_messages_of(const VerifyJob::Reply& reply, std::string_view text) {
  RawMessages raw{reply.transcript};
  if (reply.verdict != Verdict::parse_error) {
    fix_addresses(raw.transcript.in_reader);
    fix_addresses(raw.transcript.after_reading);
    return raw;
  }
  const Complaint& error = reply.complaints.front();
  raw = {.place = error.place};
  for (uint32_t line = 1; line < error.place.line; ++line)
    take_until(text, '\n');
  const std::string_view line = text.substr(0, text.find_first_of("\n\r"));
  const int column = int(error.place.column) - 1; // -1, for no place, leaves out line and caret
  std::string printed;
  llvm::raw_string_ostream stream(printed);
  llvm::SMDiagnostic(llvm::SourceMgr(), {}, "", 1, column, llvm::SourceMgr::DK_Error, error.message,
                     column < 0 ? "" : line, {})
      .print(nullptr, stream, /*ShowColors=*/false);
  raw.transcript.add(raw.transcript.in_reader, printed);
  return raw;
}

ToolRun predict_run(const ModuleResult& module, const ModuleUse& use, uint32_t blank_lines) {
  return RunPredictor(module, use).predict(blank_lines);
}

bool quotes_a_rejection(std::string_view text) {
  return contains_any(text, {"does not verify as correct", "module is broken",
                             "input module cannot be verified", debug_info_warning});
}

bool may_match_stack_dump(std::string_view pattern) {
  return contains_any(pattern, {"backtrace", "bug report", "Stack dump", "Program arguments",
                                "Running pass", "llvm::", "libLLVM", "0x", "#0", "dumped"});
}

} // namespace irscan
