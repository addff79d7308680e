// The self-test. A hook that LLVM no longer calls fails silently: a broken module would be
// `invalid` with no diagnostic, say. So two small modules are loaded, through the lexer's shortcut
// and in the arena, and what comes back is compared with what must. They need each hook that a
// verdict or a diagnostic rests on. A hook that only saves time can be lost unnoticed.
#include "engine/tuned/bench/jobs.h"
#include "engine/tuned/load.h"
#include "engine/tuned/tuned.h"

#include <algorithm>

namespace irscan::tuned {
namespace {

/// Its warning comes only from the hook on UpgradeDebugInfo. It is tried first, since without that
/// hook LLVM would abort on the other module.
constexpr std::string_view outdated_debug_info = "!llvm.dbg.cu = !{}\n";

constexpr std::string_view broken_module = R"(
@first = common global i32 -1
define i32 @sound(i32 %a) {
  ret i32 %a
}
define void @broken(i32 %a) {
entry:
  %early = add nsw i32 %late, 7, !note !{}
  %late = add nsw i32 %a, 7
  ret void
}
define void @recorded(i32 %a) {
    #dbg_value(i32 %a, !0, !0, !0)
  ret void
}
!llvm.dbg.unknown = !{}
!llvm.module.flags = !{!0, !1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 2}
)";

struct Expected {
  uint32_t line;
  std::string_view function;
  std::string_view detail_start;
};

/// One for each kind of thing that the verifier prints.
constexpr Expected expected_complaints[] = {
    {8, "broken", "  %late = add nsw i32 %a, 7\n  %early"},
    {13, "recorded", "#dbg_value("},
    {2, "", "ptr @first"},
    {16, "", "!llvm.dbg.unknown"},
    {19, "", "!1 = !{i32 2}"},
};

bool is_as_expected(const Complaint& complaint, const Expected& expected) {
  return complaint.place.line == expected.line && complaint.function == expected.function &&
         complaint.detail.starts_with(expected.detail_start) && !complaint.message.empty();
}

bool hooks_work() {
  const ModuleForm form;
  const LoadedModule outdated(outdated_debug_info, form, any::Checks::verify);
  if (outdated.verdict != Verdict::valid || outdated.complaints.size() != 1)
    return false;
  const LoadedModule broken(broken_module, form, any::Checks::verify, any::Places::find);
  return broken.verdict == Verdict::invalid &&
         std::ranges::equal(broken.complaints, expected_complaints, is_as_expected);
}

} // namespace

bool start(bool in_worker) {
  takes_lexer_shortcut = true;
  if (in_worker)
    memory_guard.begin_job(UINT64_MAX);
  takes_lexer_shortcut = hooks_work();
  if (in_worker)
    memory_guard.end_job();
  if (!takes_lexer_shortcut)
    return false;

  any::module_loader = [](std::string_view bytes, const ModuleForm& form, any::Checks checks,
                          any::Places places) -> std::unique_ptr<any::Module> {
    return std::make_unique<LoadedModule>(bytes, form, checks, places);
  };
  offer_job<ListConstructsJob, list_constructs>();
  offer_job<SurveyJob, survey>();
  offer_job<ShrinkJob, shrink>();
  offer_job<CutExampleJob, cut_example>();
  offer_job<RepeatExampleJob, repeat_example>();
  offer_job<SampleExampleJob, sample_example>();
  offer_job<TimeFunctionsJob, time_functions>();
  return true;
}

} // namespace irscan::tuned
