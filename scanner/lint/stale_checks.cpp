// For a check such as `call void @llvm.lifetime.start.p0(i64 4, ptr %p)`, LLVM is given that
// declaration, and prints what it makes of it. The check is stale if it does not fit that.
//
// Many patterns leave types out. Those are then guessed, and of LLVM's answer only that is used
// which no guess can have caused: that the name is retired, or how many parameters there are now.
#include "scanner/lint/stale_checks.h"

#include "rules/lint/positive_checks.h"
#include "rules/lit/generator.h"
#include "scanner/inputs/intrinsic_names.h"
#include "scanner/lint/spellings.h"
#include "support/characters.h"
#include "support/text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringMap.h>

#include <map>
#include <set>

namespace irscan {
namespace {

std::string as_shell_word(std::string_view word) {
  if (std::ranges::all_of(word, ascii::Set::alphanumeric_and("_-+./")))
    return std::string(word);
  std::string quoted = "'";
  for (const char c : word)
    quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + '\'';
}

class StaleCheckFinder {
public:
  StaleCheckFinder(std::string_view text, std::string_view shown_path, const Limits& limits,
                   std::vector<Finding>& findings)
      : text_(text), limits_(limits), findings_(findings) {
    if (const std::string_view script = find_generator(text); !script.empty())
      command_ = fmt::format("{} {}", script, as_shell_word(shown_path));
  }

  void examine(const WrittenCall& call, uint32_t line, uint32_t column) {
    if (const StaleAnswer printed = printed_instead_of(call))
      report(intrinsic_names(limits_).base_name(call.name), *printed, line, column);
  }

  void examine(Spelling::Kind kind, std::string_view word, uint32_t line, uint32_t column) {
    const auto [known, is_new] = words_[size_t(kind)].try_emplace(word);
    if (is_new)
      known->second = ask_about_spelling(kind, std::string(word), limits_);
    if (known->second)
      report(word, *known->second, line, column);
  }

private:
  IntrinsicNames::Entry intrinsic_named(const std::string& name) {
    const auto [known, is_new] = intrinsics_.try_emplace(name);
    if (is_new)
      known->second = intrinsic_names(limits_).find(name);
    return known->second;
  }

  StaleAnswer printed_instead_of(const WrittenCall& call) {
    const IntrinsicNames::Entry known = intrinsic_named(call.name);
    if (!call.is_whole_name && known.name != call.name &&
        known.name.size() + 1 != call.name.size() &&
        intrinsic_names(limits_).has_name_starting_with(call.name))
      return std::nullopt; // `@llvm.mem` starts several names
    if (call.name.starts_with("llvm.dbg.") && known)
      return ask_about_spelling(Spelling::Kind::intrinsic, call.name, limits_);
    if (known && !call.is_whole_name && call.parameters.empty())
      return std::nullopt;

    const bool has_sure_types =
        call.is_whole_name && call.has_all_types() && !call.may_hide_a_space;
    const bool is_exact = has_sure_types && !call.may_have_more;
    WrittenCall probe = call;
    if (!call.is_whole_name && known.is_overloaded)
      probe.name = std::string(known.name) + ".x"; // upgrades look for the dot
    const DeclarationAnswer& answer = ask_about_declaration(probe, limits_);
    if (answer.kind == DeclarationAnswer::Kind::unreadable)
      return std::nullopt;
    if (answer.kind == DeclarationAnswer::Kind::removed)
      return !known || is_exact ? StaleAnswer("") : std::nullopt;
    const WrittenCall& printed = answer.printed;
    if (!known) // a pass may make up any name, so only one that LLVM upgrades is surely stale
      return printed.name != call.name ? StaleAnswer('@' + printed.name) : std::nullopt;

    const bool has_lost_parameters = printed.parameters.size() < call.parameters.size();
    const bool differs = printed.name != call.name || !call.fits_types_of(printed);
    const bool is_valid = answer.kind == DeclarationAnswer::Kind::valid;
    const bool is_comparable = is_exact || (has_sure_types && is_valid &&
                                            printed.parameters.size() == call.parameters.size());
    if (has_lost_parameters || (is_comparable && differs))
      return has_sure_types && is_valid ? printed.signature() : "";
    if (is_exact && !is_valid)
      return "";
    return is_valid ? std::nullopt : compare_with_own_declaration(call);
  }

  /// `@llvm.lifetime.start.p0(i64 {{.*}})` says too little to declare, but the test may declare it.
  StaleAnswer compare_with_own_declaration(const WrittenCall& call) {
    if (!declarations_)
      read_declarations();
    const auto own = declarations_->find(call.name);
    if (!call.is_whole_name || own == declarations_->end())
      return std::nullopt;
    const DeclarationAnswer& answer = ask_about_declaration(own->second, limits_);
    return answer.kind == DeclarationAnswer::Kind::valid && answer.printed.name == call.name &&
                   !call.fits_types_of(answer.printed)
               ? StaleAnswer(answer.printed.signature())
               : std::nullopt;
  }

  void read_declarations() {
    declarations_.emplace();
    for (size_t at = 0; (at = find_text(text_, "\ndeclare ", at)) != text_.npos;) {
      const std::string_view line = rest_of_line(text_, ++at);
      if (const size_t name = line.find(intrinsic_mention); name != line.npos)
        if (const WrittenCall call = read_written_call(line, name);
            call.has_all_types() && !call.may_have_more)
          declarations_->emplace(call.name, call);
    }
  }

  /// A line gets one finding. Generated checks get one for each spelling, as one command mends all.
  void report(std::string_view written, std::string_view printed, uint32_t line, uint32_t column) {
    if (line == last_line_ || (!command_.empty() && !reported_.emplace(written).second))
      return;
    last_line_ = line;
    findings_.push_back(
        {LintRule::stale_check, line, column,
         fmt::format("LLVM never prints '{}' like this, so the check cannot match", written),
         !command_.empty() ? command_
         : printed.empty() ? "write what `opt -S` prints in its place"
                           : fmt::format("LLVM prints '{}'", printed)});
  }

  std::string_view text_;
  const Limits& limits_;
  std::vector<Finding>& findings_;
  std::string command_; ///< that regenerates the checks, if a script wrote them
  /// By kind. It spares the lock around the answers that all threads share.
  std::array<llvm::StringMap<StaleAnswer>, Spelling::kind_count> words_;
  llvm::StringMap<IntrinsicNames::Entry> intrinsics_; ///< by the name as written
  std::optional<std::map<std::string, WrittenCall>> declarations_;
  std::set<std::string> reported_;
  uint32_t last_line_ = 0;
};

} // namespace

void find_stale_checks(std::string_view text, const CheckedOutputs& outputs,
                       std::string_view shown_path, const Limits& limits,
                       std::vector<Finding>& findings) {
  StaleCheckFinder finder(text, shown_path, limits, findings);
  const auto examine = [&](const auto&... found) { finder.examine(found...); };
  visit_wanted_ir(text, outputs, {examine, examine});
}

} // namespace irscan
