// A spelling is stale if LLVM reads it and prints something else: each is put into a tiny module,
// which is parsed and printed.
#include "scanner/lint/spellings.h"

#include "scanner/inputs/intrinsic_names.h"
#include "support/characters.h"
#include "support/text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringMap.h>

#include <map>
#include <mutex>

namespace irscan {
namespace {

using Answer = StaleAnswer;

/// Remembers the answers to one kind of question.
template <class Value>
class Answers {
public:
  const Value& to(const std::string& question, const Limits& limits, const auto& ask) {
    std::unique_lock lock(mutex_);
    llvm::StringMap<Value>& known = known_[&limits.chosen_llvm()];
    if (const auto found = known.find(question); found != known.end())
      return found->second;
    lock.unlock();
    // The user's limits are meant for modules, and must not decide what is remembered.
    Value value = ask(Limits{.in_process = limits.in_process, .llvm = limits.llvm});
    lock.lock();
    return known.try_emplace(question, std::move(value)).first->second;
  }

private:
  std::mutex mutex_;
  std::map<const Llvm*, llvm::StringMap<Value>> known_;
};

/// A declaration of `@f` as LLVM prints it.
struct Reprinted {
  std::string parameter;  ///< with its attributes
  std::string rest;       ///< of the line, after the parameter
  std::string attributes; ///< the function's own

  bool has(std::string_view word) const {
    return contains_text(fmt::format("declare void @f({}){} {}", parameter, rest, attributes),
                         word);
  }
};

std::optional<Reprinted> reprint(const std::string& declaration, const Limits& limits) {
  const std::string text = run_job(limits, PrintJob{}, declaration).attachment;
  const auto after = [&](std::string_view start) {
    const size_t found = text.find(start);
    return found == text.npos ? std::string_view() : rest_of_line(text, found + start.size());
  };
  const std::string_view line = after("@f(");
  if (line.empty())
    return std::nullopt;
  const std::string_view group = after("attributes #0 = {");
  const size_t end = line.rfind(')');
  return Reprinted{std::string(line.substr(0, end)), std::string(line.substr(end + 1)),
                   std::string(trim(group.substr(0, group.rfind('}'))))};
}

Answer ask_about_attribute(const std::string& word, bool may_be_on_parameter,
                           const Limits& limits) {
  const auto on_parameter = !may_be_on_parameter
                                ? std::nullopt
                                : reprint(fmt::format("declare void @f(ptr {})", word), limits);
  const auto on_function = reprint(fmt::format("declare void @f(ptr) {}", word), limits);
  if ((on_parameter && on_parameter->has(word)) || (on_function && on_function->has(word)))
    return std::nullopt;
  if (std::string_view printed; on_parameter && consume(printed = on_parameter->parameter, "ptr"))
    return std::string(trim(printed));
  // A word that the parser takes here and that leaves no attribute is no attribute at all.
  return on_function && !on_function->attributes.empty() ? Answer(on_function->attributes)
                                                         : std::nullopt;
}

Answer ask_about_type(const std::string& type, const Limits& limits) {
  const auto printed = reprint(fmt::format("declare void @f({})", type), limits);
  return printed && !printed->has(type) ? Answer("ptr") : std::nullopt;
}

Answer ask_about_intrinsic(std::string_view name, const Limits& limits) {
  const bool is_whole = name.ends_with('(');
  name.remove_suffix(is_whole);
  const IntrinsicNames intrinsics = intrinsic_names(limits);
  const IntrinsicNames::Entry known = intrinsics.find(name);
  if (!known)
    return !is_whole && intrinsics.has_name_starting_with(name) ? std::nullopt : Answer("");
  if (known.is_overloaded) {
    const std::string_view suffix = name.substr(known.name.size());
    const bool is_stale =
        read_type_suffix(suffix).has_typed_pointer || (is_whole && suffix.empty());
    return is_stale ? Answer("") : std::nullopt;
  }
  const Upgrade upgrade =
      run_job(limits, ProbeIntrinsicJob{}, name).reply_or_empty<ProbeIntrinsicJob>();
  if (upgrade.kind != Upgrade::Kind::none && consume(name, "llvm.dbg."))
    return "#dbg_" + std::string(name);
  return upgrade.kind == Upgrade::Kind::removed ? Answer("") : std::nullopt;
}

/// The verifier looks at an intrinsic's signature only where it is called. It does that first, and
/// its complaints about the arguments themselves say nothing of the signature.
bool has_wrong_types(const WrittenCall& declared, const Limits& limits) {
  std::string arguments;
  for (const std::string& type : declared.parameters) {
    if (type == "...")
      return false;
    append_item(arguments, ", ",
                type + (type == "metadata" ? " !{}"
                        : type == "token"  ? " none"
                                           : " undef"));
  }
  const std::string module =
      fmt::format("declare {}\ndefine void @f() {{\n  call {} @{}({})\n  ret void\n}}\n",
                  declared.signature(), declared.result, declared.name, arguments);
  const auto reply = run_job(limits, VerifyJob{}, module).reply_or_empty<VerifyJob>();
  return std::ranges::any_of(reply.complaints, [](const Complaint& complaint) {
    const std::string message = ascii::lowered(complaint.message);
    return message.starts_with("intrinsic has incorrect") ||
           (message.starts_with("intrinsic ") && contains_text(message, " type") &&
            contains_text(message, " expected "));
  });
}

DeclarationAnswer reprint_declaration(const WrittenCall& written, const Limits& limits) {
  using enum DeclarationAnswer::Kind;
  const JobOutcome outcome = run_job(limits, PrintJob{}, "declare " + written.signature());
  if (!outcome.returned() || outcome.reply<PrintJob>().error)
    return {unreadable};
  const size_t start = outcome.attachment.find("\ndeclare ");
  if (start == std::string::npos)
    return {removed};
  const std::string_view line = rest_of_line(outcome.attachment, start + 1);
  const size_t name = line.find(intrinsic_mention);
  if (name == line.npos)
    return {unreadable};
  WrittenCall printed = read_written_call(line, name);
  if (!printed.has_all_types() || printed.may_have_more)
    return {unreadable};
  return {has_wrong_types(printed, limits) ? wrong_types : valid, std::move(printed)};
}

} // namespace

// The answers are never destroyed, as a server's threads may outlive `main`.

StaleAnswer ask_about_spelling(Spelling::Kind kind, const std::string& text, const Limits& limits) {
  static auto& answers = *new std::array<Answers<Answer>, Spelling::kind_count>;
  return answers[size_t(kind)].to(text, limits, [&](const Limits& own) {
    return kind == Spelling::Kind::intrinsic ? ask_about_intrinsic(text, own)
           : kind == Spelling::Kind::pointer_type
               ? ask_about_type(text, own)
               : ask_about_attribute(text, kind == Spelling::Kind::word, own);
  });
}

const DeclarationAnswer& ask_about_declaration(const WrittenCall& written, const Limits& limits) {
  static auto& answers = *new Answers<DeclarationAnswer>;
  return answers.to(written.signature(), limits,
                    [&](const Limits& own) { return reprint_declaration(written, own); });
}

} // namespace irscan
