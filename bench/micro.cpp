// Google Benchmark timings of the scan's inner loops, on a made-up test or on a file of yours.
//
//   micro [--benchmark_filter=REGEX] [FILE.ll]
#include "engine/any/module.h"
#include "engine/engine.h"
#include "engine/host/strip_comments.h"
#include "index/store/segment_format.h"
#include "index/store/term_table.h"
#include "index/store/tokenizer.h"
#include "support/file_contents.h"
#include "support/hash.h"
#include "support/terminal.h"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <random>

namespace irscan {
namespace {

using benchmark::DoNotOptimize;
using benchmark::State;

std::string made_up_test() {
  std::string text = "; RUN: opt -passes=instcombine -S %s | FileCheck %s\n";
  for (int function = 0; function < 400; ++function)
    text += fmt::format(R"(
define <4 x i32> @clamp_{0}(ptr %source, <4 x i32> %limit) {{
; CHECK-LABEL: @clamp_{0}(
; CHECK-NEXT:    [[LOADED:%.*]] = load <4 x i32>, ptr [[SOURCE:%.*]], align 16
; CHECK-NEXT:    [[SUM:%.*]] = add nsw <4 x i32> [[LOADED]], splat (i32 {0})
; CHECK-NEXT:    [[LEAST:%.*]] = call <4 x i32> @llvm.smin.v4i32(<4 x i32> [[SUM]], {{{{.*}}}})
; CHECK-NEXT:    ret <4 x i32> [[LEAST]]
  %loaded = load <4 x i32>, ptr %source, align 16
  %sum = add nsw <4 x i32> %loaded, splat (i32 {0})
  %below = icmp slt <4 x i32> %sum, %limit
  %least = select <4 x i1> %below, <4 x i32> %sum, <4 x i32> %limit
  ret <4 x i32> %least
}}
)",
                        function);
  return text;
}

/// Reports the speed of `work` in bytes of `text`.
template <class Work>
void add(const char* name, std::string_view text, Work work) {
  benchmark::RegisterBenchmark(name, [text, work](State& state) mutable {
    while (state.KeepRunning())
      DoNotOptimize(work());
    state.SetBytesProcessed(state.iterations() * static_cast<int64_t>(text.size()));
  });
}

struct SizeJob {
  static constexpr JobNumber number = JobNumber::first_spare;
  IRSCAN_FIELDS()
  using Reply = size_t;
};

size_t input_size(const SizeJob&, std::string_view input) { return input.size(); }

void run_benchmarks(const std::string& text) {
  std::vector<uint32_t> edges(edge_capacity(text.size()));
  add("tokenize/portable", text, [&] { return tokenize_portably(text, edges.data()); });
  add("tokenize/best", text, [&] { return best_tokenizer()(text, edges.data()); });
  add("tokenize/into_terms", text, [&] {
    TermTable terms;
    terms.add_block(text, {});
    return terms.term_count();
  });
  add("hash", text, [&] { return hash_bytes(text); });

  std::string scratch(text.size() + strip_slack, '\0');
  const std::string code(scratch.data(), strip_comments(text, scratch.data()));
  add("strip_comments", text, [&] { return strip_comments(text, scratch.data()); });
  greet_engine({.in_process = true});
  add("parse/with_comments", text, [&] { return any::parse_text(text)->verdict; });
  add("parse/stripped", text, [&] { return any::parse_text(code)->verdict; });
  const auto parsed = any::parse_text(code);
  if (parsed->get() != nullptr)
    add("verify", text,
        [&] { return any::api.VerifyModule(parsed->get(), LLVMReturnStatusAction, nullptr); });
  add("fence/round_trip", "", [] { return run_job({}, SizeJob{}).end; });

  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the same list on every run
  BlockList blocks(20'000);
  uint32_t last = 0;
  for (uint32_t& block : blocks)
    block = last += 1 + random() % (random() % 8 == 0 ? 1000 : 10);
  const std::string postings = encode_postings(blocks);
  add("postings/encode", postings, [&] { return encode_postings(blocks).size(); });
  add("postings/decode", postings, [&] {
    uint64_t sum = 0;
    for_each_posting(postings, last + 1, [&](uint32_t block) { sum += block; });
    return sum;
  });
  benchmark::RunSpecifiedBenchmarks();
}

} // namespace
} // namespace irscan

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
  irscan::offer_job<irscan::SizeJob, irscan::input_size>();
  irscan::become_worker_if_asked(argc, argv);
  benchmark::Initialize(&argc, argv);
  if (argc < 2) {
    irscan::run_benchmarks(irscan::made_up_test());
    return 0;
  }
  const irscan::FileContents file(argv[1]);
  if (file)
    irscan::run_benchmarks(std::string(file.bytes()));
  else
    irscan::notice(fmt::format("cannot read {}: {}", argv[1], file.error()));
  return file ? 0 : 2;
}
