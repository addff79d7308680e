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

/// If a check is stale, what to do about it.
using Advice = std::optional<std::string>;

std::string advice_to_write(std::string_view printed) {
  return printed.empty() ? "write what `opt -S` prints in its place"
                         : fmt::format("LLVM prints '{}'", printed);
}

Advice advice_for(const StaleAnswer& printed) {
  return printed ? Advice(advice_to_write(*printed)) : std::nullopt;
}

/// By line, where the update scripts are told to start (true) and to stop writing checks.
std::map<uint32_t, bool> generator_switches(std::string_view text) {
  constexpr std::string_view mark = "UTC_ARGS:";
  std::map<uint32_t, bool> switches = {{0, true}};
  LineCounter lines(text);
  for (size_t at = 0; (at = find_text(text, mark, at)) != text.npos; at = next_line_start(text, at))
    if (const std::string_view flag = trim(rest_of_line(text, at + mark.size()));
        flag == "--enable" || flag == "--disable")
      switches[lines.line_at(at)] = flag == "--enable";
  return switches;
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
    if (const Advice advice = advice_on(call))
      report(fmt::format("'{}' like this", intrinsic_names(limits_).base_name(call.name)), *advice,
             line, column);
  }

  void examine(Spelling::Kind kind, std::string_view word, uint32_t line, uint32_t column) {
    const auto [known, is_new] = words_[size_t(kind)].try_emplace(word);
    if (is_new)
      known->second = ask_about_spelling(kind, std::string(word), limits_);
    if (known->second)
      report(kind == Spelling::Kind::pointer_type ? "a typed pointer"
                                                  : fmt::format("'{}' like this", word),
             advice_to_write(*known->second), line, column);
  }

private:
  IntrinsicNames::Entry intrinsic_named(const std::string& name) {
    const auto [known, is_new] = intrinsics_.try_emplace(name);
    if (is_new)
      known->second = intrinsic_names(limits_).find(name);
    return known->second;
  }

  bool has_stale_pointer_suffix(const WrittenCall& call, IntrinsicNames::Entry known) const {
    return known.is_overloaded &&
           read_type_suffix(std::string_view(call.name).substr(known.name.size()))
               .has_typed_pointer &&
           ask_about_spelling(Spelling::Kind::pointer_type, std::string(any_typed_pointer),
                              limits_);
  }

  Advice advice_on(const WrittenCall& call) {
    const IntrinsicNames::Entry known = intrinsic_named(call.name);
    if (!call.is_whole_name && known.name != call.name &&
        known.name.size() + 1 != call.name.size() &&
        intrinsic_names(limits_).has_name_starting_with(call.name))
      return std::nullopt; // `@llvm.mem` starts several names
    if (call.name.starts_with("llvm.dbg.") && known)
      return advice_for(ask_about_spelling(Spelling::Kind::intrinsic, call.name, limits_));
    if (has_stale_pointer_suffix(call, known))
      return "a suffix names no type after a pointer: write 'p0' for 'p0i8'";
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
      return !known || is_exact ? advice_for("") : std::nullopt;
    const WrittenCall& printed = answer.printed;
    if (!known) // a pass may make up any name, so only one that LLVM upgrades is surely stale
      return printed.name != call.name ? advice_for('@' + printed.name) : std::nullopt;

    const bool has_lost_parameters = printed.parameters.size() < call.parameters.size();
    const bool differs = printed.name != call.name || !call.fits_types_of(printed);
    const bool is_valid = answer.kind == DeclarationAnswer::Kind::valid;
    const bool is_comparable = is_exact || (has_sure_types && is_valid &&
                                            printed.parameters.size() == call.parameters.size());
    if (has_lost_parameters && !(is_exact && is_valid))
      return fmt::format("LLVM prints it with {} of these {} arguments", printed.parameters.size(),
                         call.parameters.size());
    // A pattern that stops early was declared with too few parameters to be worth showing.
    if ((is_comparable && differs) || (is_exact && !is_valid))
      return advice_to_write(is_exact && is_valid ? printed.signature() : "");
    return is_valid ? std::nullopt : compare_with_own_declaration(call);
  }

  /// `@llvm.lifetime.start.p0(i64 {{.*}})` says too little to declare, but the test may declare it.
  Advice compare_with_own_declaration(const WrittenCall& call) {
    if (!declarations_)
      read_declarations();
    const auto own = declarations_->find(call.name);
    if (!call.is_whole_name || own == declarations_->end())
      return std::nullopt;
    const DeclarationAnswer& answer = ask_about_declaration(own->second, limits_);
    return answer.kind == DeclarationAnswer::Kind::valid && answer.printed.name == call.name &&
                   !call.fits_types_of(answer.printed)
               ? advice_for(answer.printed.signature())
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
  void report(const std::string& what, const std::string& advice, uint32_t line, uint32_t column) {
    const bool is_generated = !command_.empty() && is_written_by_script(line);
    if (line == last_line_ || (is_generated && !reported_.insert(what).second))
      return;
    last_line_ = line;
    findings_.push_back({LintRule::stale_check, line, column,
                         fmt::format("LLVM never prints {}, so the check cannot match", what),
                         is_generated ? command_ : advice});
  }

  bool is_written_by_script(uint32_t line) {
    if (switches_.empty())
      switches_ = generator_switches(text_);
    return std::prev(switches_.upper_bound(line))->second;
  }

  std::string_view text_;
  const Limits& limits_;
  std::vector<Finding>& findings_;
  std::string command_;               ///< that regenerates the checks, if a script wrote them
  std::map<uint32_t, bool> switches_; ///< read when first needed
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
