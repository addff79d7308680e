#include "scanner/mutate/seeds.h"

#include "index/lex/replace_tokens.h"
#include "scanner/reduce/reducer.h"
#include "scanner/reduce/steps.h"

#include <fmt/format.h>

namespace irscan::mutate {

using namespace edit;

std::optional<Draft> make_seed(const FeatureUse& use, bool keeps_context, const Limits& limits) {
  const auto is_valid = [&](const PrintedDraft& printed) {
    const JobOutcome outcome = run_job(limits, VerifyJob{}, printed.text);
    return outcome.returned() && outcome.reply<VerifyJob>().complaints.empty();
  };
  if (!is_valid({*use.module}))
    return std::nullopt;
  Draft draft(*use.module);
  draft.statements[use.place].is_focus = true;
  const auto try_step = [&](const reduce::Edits& edits) {
    Editor editor(draft);
    for (const reduce::Edit& edit : edits)
      edit(editor);
    Draft changed = editor.finish();
    changed.collect_garbage();
    if (!edits.empty() && changed.focus() && is_valid(changed.print()))
      draft = std::move(changed);
  };
  if (!keeps_context)
    try_step(reduce::anchor_focus(draft));

  using Grain = reduce::Goal::Grain;
  constexpr size_t small_draft = 40;
  draft = reduce::reduce_draft(std::move(draft), {is_valid, Grain::globals});
  if (!keeps_context || draft.size() > small_draft)
    draft = reduce::reduce_draft(std::move(draft), {is_valid, Grain::statements});
  // A call alone then says what types the intrinsic has.
  try_step(reduce::drop_intrinsic_declarations(draft));
  for (Statement& statement : draft.statements)
    statement.is_disposable = false;
  return draft;
}

JoinedSeeds join_seeds(const Draft& seed, const Draft& other) {
  const auto taken = seed.definitions();
  const auto renamed = [&](const IrToken& token) {
    const auto [sigil, name] = name_in(token);
    if (is_numbered(token) && (sigil == '!' || sigil == '#'))
      return fmt::format("{}1{:0>6}", sigil, name.str());
    const bool clashes =
        sigil == '@' && taken.contains({sigil, name}) && !name.starts_with("llvm.");
    return clashes ? fmt::format(R"(@"{}.2")", name.str()) : std::string(token.text);
  };
  JoinedSeeds joined{seed};
  for (const size_t top : other.top_level())
    for (size_t place = top, end = other.end_of(top); place < end; ++place) {
      Statement statement = Statement::of(replace_tokens(other[place].text, renamed));
      if (place == top && (!statement.defined || taken.contains(statement.name())))
        break;
      if (other[place].is_focus)
        joined.other_focus = joined.draft.size();
      joined.draft.statements.push_back(std::move(statement));
    }
  return joined;
}

} // namespace irscan::mutate
