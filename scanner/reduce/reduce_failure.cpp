// An edit can mend the fault and make another of the same rule, as when it drops a needed field
// from some other node. So the statement at fault is the draft's focus: it is never removed, and
// the error must still be placed there.
#include "scanner/reduce/reduce_failure.h"

#include "scanner/reduce/reducer.h"
#include "support/text.h"

#include <algorithm>

namespace irscan::reduce {

using namespace edit;

namespace {

/// The statement at the error's place, or else the `define` of its function.
Statement* statement_of(const Diagnostic& error, Draft& draft, std::string_view text) {
  if (error.line != 0) {
    const char* position =
        text.data() + LineSeeker(text).start_of(error.line) + std::max(error.column, 1U) - 1;
    const auto found = std::ranges::upper_bound(
        draft.statements, position, {}, [](const Statement& one) { return one.text.end(); });
    return found == draft.statements.end() ? nullptr : &*found;
  }
  for (const size_t function : draft.functions())
    if (draft[function].defined.name() == error.function)
      return &draft.statements[function];
  return nullptr;
}

const Diagnostic* find_error(const Failure& failure, const Diagnostic& like,
                             const std::function<bool(const Diagnostic&)>& fits = {}) {
  for (const Diagnostic& error : failure.errors)
    if (is_same_error(error, like) && (!fits || fits(error)))
      return &error;
  return nullptr;
}

class SameFailure {
public:
  SameFailure(const Reduced& start, const Trial& trial, const ReduceOptions& options)
      : start_(start), trial_(trial), options_(options), failure_(start.failure) {}

  bool accepts(const PrintedDraft& draft, bool checks_place) {
    Failure failure = failure_of(draft.text, trial_);
    if (find_error(failure, start_.error) == nullptr || !is_no_worse(failure))
      return false;
    if (checks_place || options_.is_wanted)
      failure = failure_of(draft.text, trial_, /*wants_places=*/true);
    const Diagnostic* error = find_error(failure, start_.error, [&](const Diagnostic& one) {
      return (!checks_place ||
              (one.line >= draft.first_focus_line && one.line <= draft.last_focus_line)) &&
             (!options_.is_wanted || options_.is_wanted(one));
    });
    if (error == nullptr)
      return false;
    best = {draft.text, failure, *error};
    failure_ = std::move(failure);
    if (options_.on_better)
      options_.on_better(*best);
    return true;
  }

  std::optional<Reduced> best;

private:
  /// The verdict may change only when errors of other rules go, since those may have decided it.
  bool is_no_worse(const Failure& failure) const {
    const auto is_within = [](const Failure& some, const Failure& all) {
      return std::ranges::all_of(some.errors, [&](const Diagnostic& error) {
        return std::ranges::find(all.errors, error.rule, &Diagnostic::rule) != all.errors.end();
      });
    };
    return is_within(failure, failure_) && (failure.verdict == failure_.verdict ||
                                            options_.is_wanted || !is_within(failure_, failure));
  }

  const Reduced& start_;
  const Trial& trial_;
  const ReduceOptions& options_;
  Failure failure_;
};

} // namespace

std::optional<Reduced> reduce_failure(const Reduced& start, const Trial& trial,
                                      const ReduceOptions& options) {
  // If LLVM's place was only a guess, nothing is accepted with it, and the rule alone must do.
  for (const bool has_focus : {true, false}) {
    Draft draft(start.text);
    Statement* focus = has_focus ? statement_of(start.error, draft, start.text) : nullptr;
    if (has_focus && focus == nullptr)
      continue;
    if (focus != nullptr)
      focus->is_focus = true;
    const bool checks_place = has_focus && start.error.line != 0;
    SameFailure same(start, trial, options);
    reduce_draft(
        std::move(draft),
        {.accepts = [&](const PrintedDraft& one) { return same.accepts(one, checks_place); },
         .spares_focus = contains_text(ascii::lowered(start.error.message), "phi"),
         .is_for_test = static_cast<bool>(options.is_wanted)});
    if (same.best)
      return std::move(same.best);
  }
  return std::nullopt;
}

std::optional<Reduced> confirmed(const Reduced& reduced, const Trial& trial) {
  use_fresh_worker(trial.limits);
  const Failure failure = failure_of(reduced.text, trial);
  if (const Diagnostic* error = find_error(failure, reduced.error))
    return Reduced{reduced.text, failure, *error};
  return std::nullopt;
}

} // namespace irscan::reduce
