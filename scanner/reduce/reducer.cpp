// Delta debugging over kinds of edit. Each step first tries all its edits at once, then halves of
// them, and so on down to single ones. Coarse steps come first, since every test is as slow as the
// module is large. The steps repeat until none has an effect.
#include "scanner/reduce/reducer.h"

#include "scanner/reduce/steps.h"
#include "support/hash.h"

#include <unordered_set>

namespace irscan::reduce {

using namespace edit;

namespace {

using Filler = Mending::Filler;

class Reducer {
public:
  Reducer(Draft draft, const Goal& goal)
      : best_(std::move(draft)), goal_(goal), has_focus_(best_.focus().has_value()) {}

  Draft run() {
    const bool is_fine = goal_.grain == Goal::Grain::phrases;
    if (!has_focus_ || !isolate()) {
      // If merely printing the draft loses the failure, as with a byte-order mark, so will any
      // edit.
      if (!goal_.accepts(best_.print()))
        return std::move(best_);
      // Before LLVM 18, no global with a number can go until they all have names.
      if (has_focus_ && apply(quote_numbers))
        isolate();
    }
    while (drop_statements() || (is_fine && simplify_statements())) {
    }
    if (is_fine) {
      tried_.clear(); // these may well lead back to an earlier text
      if (goal_.is_for_test)
        apply(drop_origins);
      apply(drop_type_suffixes);
      apply(tidy_names);
      apply_singly(unquote_numbers);
    }
    return std::move(best_);
  }

private:
  using Step = Edits (*)(const Draft&);

  /// Failed attempts cost little, since they leave little. Debug info is pruned only at the finest
  /// grain.
  bool isolate() {
    for (const size_t edits : {2, 1})
      for (const size_t radius : {0, 1, 3})
        if ((edits == 1 || goal_.grain == Goal::Grain::phrases) &&
            attempt(std::span<const Edit>(isolate_focus(best_, radius)).first(edits), Filler::zero))
          return true;
    return false;
  }

  bool drop_statements() {
    bool has_changed = apply(drop_globals);
    has_changed |= apply(dispose_globals);
    has_changed |= apply(quote_numbers);
    if (goal_.grain == Goal::Grain::globals)
      return has_changed;
    const bool cuts_metadata = goal_.grain == Goal::Grain::phrases;
    if (cuts_metadata) {
      has_changed |= apply(drop_attachments);
      has_changed |= attempt(cut_references(best_), Filler::zero);
    }
    has_changed |= apply(drop_blocks, Filler::parameter);
    has_changed |= apply(drop_instructions, Filler::parameter);
    // A long function needs hundreds of references, so they are sifted only once it is short.
    has_changed |= cuts_metadata && apply(cut_references);
    has_changed |= apply(fold_branches, Filler::parameter);
    has_changed |= apply(merge_blocks);
    has_changed |= apply(return_nothing);
    return has_changed;
  }

  bool simplify_statements() {
    bool has_changed = goal_.is_for_test && apply(anchor_focus);
    has_changed |= apply(declare_globals);
    for (const Filler filler : {Filler::zero, Filler::poison}) {
      has_changed |= apply(drop_blocks, filler);
      has_changed |= apply(drop_instructions, filler);
    }
    has_changed |= apply_singly(bypass_instructions);
    has_changed |= apply(zero_values);
    has_changed |= apply(drop_phrases);
    has_changed |= apply_singly(shorten_references);
    has_changed |= apply_singly(drop_named_types);
    has_changed |= apply(inline_attribute_groups);
    return has_changed;
  }

  /// For a step whose edits exclude each other.
  bool apply_singly(Step step) { return apply(step, Filler::zero, /*largest_run=*/1); }

  bool apply(Step step, Filler filler = Filler::zero, size_t largest_run = SIZE_MAX) {
    bool has_changed = false;
    Edits edits = step(best_);
    for (size_t run = std::min(edits.size(), largest_run); run > 0;
         run = run == 1 ? 0 : (std::min(run, edits.size()) + 1) / 2)
      for (size_t first = 0; first < edits.size();) {
        if (attempt(std::span(edits).subspan(first, std::min(run, edits.size() - first)), filler)) {
          has_changed = true;
          edits = step(best_); // those that succeeded are gone, and the next have moved up
        } else {
          first += run;
        }
      }
    return has_changed;
  }

  bool attempt(std::span<const Edit> edits, Filler filler) {
    if (edits.empty())
      return false;
    Editor editor(best_);
    editor.mending = {.filler = filler, .spares_focus = goal_.spares_focus};
    for (const Edit& edit : edits)
      edit(editor);
    Draft candidate = editor.finish();
    candidate.collect_garbage();
    const PrintedDraft printed = candidate.print();
    // Some edits make the text longer for others to shorten, which must not go on for ever.
    constexpr size_t slack = 1000;
    if ((has_focus_ && printed.first_focus_line == 0) ||
        printed.text.size() / 2 > shortest_ + slack)
      return false;
    const uint64_t hash = hash_bytes(printed.text);
    // That a statement has become disposable is progress even while it is still in use.
    const auto disposables = [](const Draft& draft) {
      return std::ranges::count_if(draft.statements, &Statement::is_disposable);
    };
    if (hash == best_hash_ ? disposables(candidate) <= disposables(best_)
                           : !tried_.insert(hash).second || !goal_.accepts(printed))
      return false;
    best_ = std::move(candidate);
    best_hash_ = hash;
    shortest_ = std::min(shortest_, printed.text.size());
    return true;
  }

  Draft best_;
  uint64_t best_hash_ = 0;
  size_t shortest_ = SIZE_MAX / 2;
  const Goal& goal_;
  bool has_focus_;
  std::unordered_set<uint64_t> tried_; ///< which also keeps edits from going round in circles
};

} // namespace

Draft reduce_draft(Draft draft, const Goal& goal) { return Reducer(std::move(draft), goal).run(); }

} // namespace irscan::reduce
