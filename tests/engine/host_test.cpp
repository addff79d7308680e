#include "engine/any/module.h"
#include "engine/engine.h"
#include "engine/host/strip_comments.h"
#include "helpers/own_llvm.h"
#include "helpers/sandbox.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/ErrorHandling.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <map>
#include <random>
#include <unistd.h>

namespace irscan {
namespace {

using End = JobOutcome::End;
using ::testing::HasSubstr;

/// Large frames that are barely touched use up the stack quickly, even under a sanitizer.
int recurse(const volatile char* above) {
  volatile char frame[128 << 10];
  frame[0] = *above;
  return frame[0] == 1 ? 0 : recurse(frame) + frame[0];
}

template <int spare, class Value, class Result>
struct TestJob {
  static constexpr auto number = JobNumber(int(JobNumber::first_spare) + spare);
  Value value;
  IRSCAN_FIELDS(value)
  using Reply = Result;
};
using Obey = TestJob<0, std::string, std::string>;
using Spell = TestJob<1, int, std::string>;
using Churn = TestJob<2, int, bool>;
using FreesContext = TestJob<3, std::string, bool>;

std::string obey(const Obey& job, std::string_view input) {
  const std::string& order = job.value;
  if (order.starts_with("attach")) {
    attach(input);
    attach("|");
    attach(input);
  }
  if (order.ends_with(" late"))
    enter_stage(Stage::verifier);
  if (order.starts_with("crash") || order.ends_with("crash"))
    raise(SIGSEGV);
  if (order.starts_with("abort"))
    llvm::report_fatal_error("giving up");
  if (order == "recurse")
    return std::to_string(recurse(""));
  if (static int counted = 0; order == "count")
    return std::to_string(++counted);
  if (order == "hang")
    sleep(1000);
  if (order == "hoard")
    return std::string(size_t{1} << 28, 'x');
  return std::string(input);
}

std::string spell(const Spell& job, std::string_view) {
  static const std::map<int, std::string> words = {{0, std::string(40, 'z')}, {1, "one"}};
  const std::vector<std::string> litter(100, std::string(40, 'x'));
  return words.at(job.value);
}

/// Fills blocks of every size class, and says whether any was disturbed.
bool churn(const Churn& job, std::string_view) {
  std::mt19937 random(job.value);
  std::vector<std::pair<char*, size_t>> blocks(64);
  bool intact = true;
  for (int round = 0; round < 4000; ++round) {
    const size_t place = random() % blocks.size();
    auto& [block, size] = blocks[place];
    const size_t next_size = 1 + random() % (1U << random() % 16);
    auto* next = static_cast<char*>(round % 2 == 0 ? realloc(block, next_size) : malloc(next_size));
    const char* kept = round % 2 == 0 ? next : block;
    intact &= std::string_view(kept, std::min(size, next_size)).find_first_not_of(char(place)) ==
              std::string_view::npos;
    intact &= reinterpret_cast<uintptr_t>(next) % 16 == 0;
    if (round % 2 != 0)
      free(block);
    block = static_cast<char*>(memset(next, int(place), size = next_size));
  }
  for (const auto& [block, size] : blocks)
    free(block);
  struct alignas(256) Aligned {};
  return intact && reinterpret_cast<uintptr_t>(std::make_unique<Aligned>().get()) % 256 == 0;
}

bool frees_context(const FreesContext& job, std::string_view) {
  static bool was_freed = false;
  was_freed = false;
  const auto dispose =
      std::exchange(any::api.ContextDispose, [](LLVMContextRef) { was_freed = true; });
  any::load_through_c(job.value, any::plain_form, any::Checks::verify, any::Places::skip);
  any::api.ContextDispose = dispose;
  return was_freed;
}

// A worker is this same program, so it has these too.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): only a wrong number throws
[[maybe_unused]] const bool are_offered = [] {
  offer_job<Obey, obey>();
  offer_job<Spell, spell>();
  offer_job<Churn, churn>();
  offer_job<FreesContext, frees_context>();
  return true;
}();

TEST(Fence, AWorkerSaysWhatItIsAndWhatItCanDo) {
  for (const bool in_process : {false, true}) {
    const Hello hello = greet_engine({.in_process = in_process});
    EXPECT_EQ(hello.llvm_version, LLVM_VERSION_STRING);
    EXPECT_TRUE(hello.can_do(JobNumber::verify));
    EXPECT_EQ(hello.can_do(JobNumber::cut_example), prefers_tuned_engine());
    EXPECT_FALSE(hello.can_do(JobNumber::last_spare));
  }
}

TEST(Fence, EachJobGetsItsOwnEndWhateverTheOthersDo) {
  JobBatch batch({.timeout_seconds = 3});
  for (const std::string order : {"crash", "abort", "hang", "recurse", "crash"}) {
    batch.add(Obey{order}, "");
    batch.add(Obey{"echo"}, "after " + order);
  }
  const std::vector<JobOutcome> outcomes = batch.run();
  ASSERT_EQ(outcomes.size(), 10U);
  EXPECT_EQ(outcomes[0].end, End::fatal);
  EXPECT_EQ(outcomes[2].text, "giving up");
  EXPECT_EQ(outcomes[4].end, End::timeout);
  EXPECT_THAT(outcomes[6].text, HasSubstr("stack overflow"));
  EXPECT_THAT(outcomes[8].text, HasSubstr("Segmentation fault"));
  EXPECT_EQ(outcomes[1].reply<Obey>(), "after crash");
  EXPECT_EQ(outcomes[5].reply<Obey>(), "after hang");
  EXPECT_EQ(outcomes[9].reply<Obey>(), "after crash");
}

TEST(Fence, KnowsTheStageAtWhichAJobEnded) {
  for (const bool in_process : {false, true}) {
    const std::string end = in_process ? "abort" : "crash";
    JobBatch batch({.in_process = in_process});
    for (const std::string& order : {end + " late", std::string("echo late"), end})
      batch.add(Obey{order}, "");
    const std::vector<JobOutcome> outcomes = batch.run();
    EXPECT_EQ(outcomes[0].stage, Stage::verifier);
    EXPECT_EQ(outcomes[2].stage, Stage::parser);
  }
}

TEST(Fence, GoesOnWhenItsTemplateIsKilled) {
  const auto run = [](const char* order) { return run_job({}, Obey{order}, "alive"); };
  run("crash");
  run("crash");
  std::ifstream children("/proc/thread-self/children");
  pid_t template_id = 0;
  ASSERT_TRUE(children >> template_id);
  ASSERT_EQ(kill(template_id, SIGKILL), 0);
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(run("echo").reply<Obey>(), "alive");
    EXPECT_THAT(run("crash").text, HasSubstr("Segmentation fault"));
  }
}

TEST(Fence, GoesOnWhenItsTemplateIsStopped) {
  run_job({}, Obey{"crash"});
  std::ifstream children("/proc/thread-self/children");
  pid_t template_id = 0;
  ASSERT_TRUE(children >> template_id);
  ASSERT_EQ(kill(template_id, SIGSTOP), 0);
  EXPECT_THAT(run_job({}, Obey{"crash"}).text, HasSubstr("Segmentation fault"));
}

TEST(Fence, HoldsAJobToItsMemoryLimit) {
#ifdef IRSCAN_SANITIZED
  GTEST_SKIP() << "the arena, which enforces it, is left out";
#endif
  const JobOutcome outcome = run_job({.max_memory = 64 << 20}, Obey{"hoard"}, "");
  EXPECT_EQ(outcome.end, End::out_of_memory);
  EXPECT_THAT(outcome.text, HasSubstr("--max-memory is 64M"));
}

TEST(Fence, CarriesInputsAndRepliesLargerThanItsBuffers) {
  std::string large(20 << 20, 'a');
  large.back() = 'z';
  for (const bool in_process : {false, true}) {
    JobBatch batch({.in_process = in_process});
    for (const std::string_view input : {std::string_view("first"), std::string_view(large), {}})
      batch.add(Obey{"echo"}, input);
    const std::vector<JobOutcome> outcomes = batch.run();
    EXPECT_EQ(outcomes[0].reply<Obey>(), "first");
    EXPECT_TRUE(outcomes[1].reply<Obey>() == large);
    EXPECT_EQ(outcomes[2].reply<Obey>(), "");
  }
}

TEST(Fence, AnAttachmentGoesWithItsOwnReply) {
  const std::string large(3 << 20, 'a');
  const std::string twice = large + '|' + large;
  for (const bool in_process : {false, true}) {
    JobBatch batch({.in_process = in_process});
    batch.add(Obey{"attach"}, large);
    batch.add(Obey{in_process ? "echo" : "attach, then crash"}, large);
    batch.add(Obey{"echo"}, "none");
    batch.add(Obey{"attach"}, "b");
    const std::vector<JobOutcome> outcomes = batch.run();
    EXPECT_TRUE(outcomes[0].attachment == twice);
    EXPECT_TRUE(outcomes[0].reply<Obey>() == large);
    EXPECT_EQ(outcomes[1].returned(), in_process);
    EXPECT_EQ(outcomes[2].attachment.size(), 0U);
    EXPECT_EQ(outcomes[3].attachment, "b|b");
  }
}

TEST(Fence, AFreshWorkerKeepsNothingOfEarlierJobs) {
  const auto count = [] { return run_job({}, Obey{"count"}).reply<Obey>(); };
  for (int round = 0; round < 2; ++round) {
    use_fresh_worker({});
    EXPECT_EQ(count(), "1");
    EXPECT_EQ(count(), "2");
  }
}

// Whether the damage would show depends on the heap, so this looks at its cause.
TEST(Fence, AContextThatLlvmWouldFreeTwiceIsKept) {
  std::vector<const Llvm*> llvms;
  if (!prefers_tuned_engine()) // its workers free no context
    llvms.push_back(&builtin_llvm());
  for (const unsigned major : testing::loadable_llvms())
    llvms.push_back(&open_llvm(std::to_string(major)));
  if (llvms.empty())
    GTEST_SKIP() << "it needs a libLLVM";
  for (const Llvm* llvm : llvms) {
    const auto frees = [&](const std::string& operand) {
      use_fresh_worker({.llvm = llvm});
      const JobOutcome outcome =
          run_job({.llvm = llvm}, FreesContext{"!a = !{!0}\n!0 = !{" + operand + "}\n"});
      EXPECT_TRUE(outcome.returned()) << outcome.text;
      return outcome.reply_or_empty<FreesContext>();
    };
    EXPECT_TRUE(frees("i8 0")) << llvm->title();
    EXPECT_FALSE(frees("token none")) << llvm->title();
  }
}

TEST(Fence, AStaticOutlivesTheJobThatBuiltIt) {
  SKIP_WITHOUT_TUNED_ENGINE(); // it is about the arena
  for (int round = 0; round < 3; ++round) {
    EXPECT_TRUE(run_job({}, Churn{round}).reply<Churn>());
    EXPECT_EQ(run_job({}, Spell{0}).reply<Spell>(), std::string(40, 'z'));
  }
}

/// What LLVM's lexer does not skip, by its own rules; block comments end the comparison.
std::string without_comments(std::string_view text) {
  std::string code;
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    if (!in_string && text[at] == '/')
      return code.append(text.substr(at));
    if (!in_string && text[at] == ';' && (at = text.find_first_of("\r\n", at)) == text.npos)
      break;
    in_string ^= text[at] == '"';
    code += text[at];
  }
  return code;
}

std::string stripped(std::string_view text) {
  std::string copy(text.size() + strip_slack, '\0');
  copy.resize(strip_comments(text, copy.data()));
  return copy;
}

TEST(StripComments, NeverChangesWhatLlvmReads) {
  std::mt19937 random(5);
  for (int round = 0; round < 2000; ++round) {
    const std::string_view rare = round % 4 == 0 ? ";;;\n\n\n\r\"\"/" : ";;\n\n\r\"";
    std::string text;
    for (size_t size = random() % 700; text.size() < size;)
      text += random() % (2 + round % 60) == 0 ? rare[random() % rare.size()] : 'a';
    ASSERT_EQ(without_comments(stripped(text)), without_comments(text)) << text;
  }
}

TEST(StripComments, DropsCommentsButNotSemicolonsInStrings) {
  const std::string tail(200, '\n');
  EXPECT_EQ(stripped("; a \"/\nret ; b\r@s = c\";\n\" ;" + std::string(99, 'c') + tail),
            "\nret \r@s = c\";\n\" " + tail);
}

} // namespace
} // namespace irscan
