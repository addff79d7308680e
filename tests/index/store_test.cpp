#include "helpers/sandbox.h"
#include "index/store/index_writer.h"
#include "index/store/segment_builder.h"
#include "index/store/tokenizer.h"
#include "support/characters.h"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

namespace irscan::testing {
namespace {

using Terms = std::map<std::string, BlockList>;

std::string random_text(std::mt19937& random, size_t tokens) {
  const std::string letters = "abAB_09zZ";
  const std::string separators("  \n\n.,%@[`{/:\x7f\xc3\0", 16);
  std::string text;
  for (size_t token = 0; token < tokens; ++token) {
    const size_t sizes[] = {1, 2, 3, 4, 8, 15, 16, 17, 40, 1023, 1024, 1025, 5000};
    size_t size = sizes[random() % (random() % 40 == 0 ? std::size(sizes) : 5)];
    // Long tokens differ only at their ends, where a key that is too short would not look.
    for (; size > 0; --size)
      text += size > 2 ? 'a' : letters[random() % letters.size()];
    text += separators[random() % separators.size()];
  }
  text.resize(text.size() - (tokens > 0 ? random() % 2 : 0));
  return text;
}

/// The whole tokens of each block, found the slow way.
Terms tokens_in(const Segment& segment, const std::vector<std::string>& texts) {
  Terms terms;
  for (uint32_t number = 0; number < segment.block_count(); ++number) {
    const Block block = segment.block(number);
    std::string token;
    for (const char c : texts[block.document].substr(block.offset, block.size) + ' ') {
      if (ascii::is_word(c)) {
        token += static_cast<char>(std::tolower(c));
      } else if (!token.empty()) {
        BlockList& blocks = terms[std::exchange(token, {})];
        if (blocks.empty() || blocks.back() != number)
          blocks.push_back(number);
      }
    }
  }
  return terms;
}

void expect_postings_of(const Segment& segment, const std::vector<std::string>& texts) {
  std::map<std::string, std::set<uint32_t>> expected;
  for (const auto& [token, blocks] : tokens_in(segment, texts)) {
    expected[token.substr(0, max_term_size)].insert(blocks.begin(), blocks.end());
    if (token.size() > max_term_size)
      expected[std::string(long_token_term)].insert(blocks.begin(), blocks.end());
  }
  size_t stored = 0;
  for (Segment::Cursor cursor = segment.all_terms(); cursor.advance();)
    ++stored;
  EXPECT_EQ(stored, expected.size());
  for (const auto& [term, blocks] : expected)
    ASSERT_EQ(segment.blocks_with(term), BlockList(blocks.begin(), blocks.end())) << term;
}

Segment build(const Sandbox& box, const std::vector<std::string>& texts, SegmentLimits limits,
              const std::string& name = "segment") {
  SegmentBuilder builder(limits);
  for (const std::string& text : texts)
    builder.add_text(text, {});
  builder.write(box.path(name));
  return Segment(box.path(name));
}

TEST(Tokenizer, TheFastOneAgreesWithThePortableOne) {
  std::mt19937 random(1);
  for (size_t size = 0; size < 600; ++size) {
    std::string text;
    while (text.size() < size)
      text += static_cast<char>(random() % 3 == 0 ? 'a' + random() % 26 : random());
    std::vector<uint32_t> portable(edge_capacity(size));
    std::vector<uint32_t> fast(edge_capacity(size));
    portable.resize(2 * tokenize_portably(text, portable.data()));
    fast.resize(2 * best_tokenizer()(text, fast.data()));
    ASSERT_EQ(fast, portable);
  }
}

TEST(Tokenizer, FindsTokensUpToBothEnds) {
  std::vector<uint32_t> edges(edge_capacity(16));
  edges.resize(2 * tokenize_portably("i32 %a_1.x\xc3\xa9Z", edges.data()));
  EXPECT_EQ(edges, (std::vector<uint32_t>{0, 3, 5, 8, 9, 10, 12, 13}));
}

TEST(Segment, PostsEveryTokenToItsBlocksAndNoOthers) {
  const Sandbox box;
  std::mt19937 random(2);
  for (const size_t block_size : {0, 100, 1 << 15}) {
    std::vector<std::string> texts;
    for (const size_t tokens : {0, 1, 5, 3000, 200})
      texts.push_back(random_text(random, tokens));
    expect_postings_of(build(box, texts, {block_size}), texts);
  }
}

TEST(Segment, BlocksAreWholeLinesAndKnowTheirNumbers) {
  const Sandbox box;
  const Segment segment = build(box, {"a\nb\nlong line\nc", ""}, {2});
  std::vector<std::array<uint64_t, 4>> blocks;
  for (uint32_t number = 0; number < segment.block_count(); ++number) {
    const Block block = segment.block(number);
    blocks.push_back({block.document, block.offset, block.size, block.first_line});
  }
  EXPECT_EQ(blocks, (decltype(blocks){{0, 0, 4, 1}, {0, 4, 10, 3}, {0, 14, 1, 4}, {1, 0, 0, 1}}));
}

TEST(Segment, FragmentsFindTheBlocksOfEveryTokenThatHoldsThem) {
  const Sandbox box;
  std::mt19937 random(3);
  const std::vector<std::string> texts = {random_text(random, 4000)};
  const Segment segment = build(box, texts, {60});
  const Terms tokens = tokens_in(segment, texts);
  using enum Segment::Position;
  for (const std::string fragment : {"0", "z", "_b", "a9", "aaz", "zz", "q"}) {
    for (const auto position : {prefix, suffix, anywhere}) {
      std::set<uint32_t> expected;
      for (const auto& [token, blocks] : tokens)
        if (position == prefix ? token.starts_with(fragment)
                               : token.size() > max_term_size ||
                                     (position == suffix ? token.ends_with(fragment)
                                                         : token.find(fragment) != token.npos))
          expected.insert(blocks.begin(), blocks.end());
      EXPECT_EQ(segment.blocks_with_fragment(fragment, position),
                BlockList(expected.begin(), expected.end()))
          << fragment;
    }
  }
}

TEST(Segment, TheTrigramFilterLosesNoFragment) {
  const Sandbox box;
  std::mt19937 random(5);
  std::vector<std::string> tokens(6000);
  std::string text;
  for (std::string& token : tokens) {
    while (token.size() < 7)
      token += "abcdefghijklmnopqrstuvwxyz0123456789_"[random() % 37];
    text += token + '\n';
  }
  const Segment segment = build(box, {text}, {0});
  using enum Segment::Position;
  for (uint32_t block = 0; block < tokens.size(); ++block) {
    const std::string& token = tokens[block];
    EXPECT_TRUE(std::ranges::binary_search(
        segment.blocks_with_fragment(token.substr(block % 3, 4), anywhere), block))
        << token;
    EXPECT_TRUE(
        std::ranges::binary_search(segment.blocks_with_fragment(token.substr(3), suffix), block))
        << token;
  }
}

TEST(Segment, KeepsFactsApartFromTokensAndStoresTexts) {
  const Sandbox box;
  SegmentBuilder builder;
  builder.add_text("zext", {});
  builder.add_stored({"member.o", "icmp"}, std::vector<uint32_t>{'\n', (1 << fact_bits) - 1});
  builder.write(box.path("segment"));
  const Segment segment(box.path("segment"));
  EXPECT_EQ(segment.blocks_with(fact_term('\n')), BlockList{1});
  EXPECT_EQ(segment.blocks_with(fact_term((1 << fact_bits) - 1)), BlockList{1});
  EXPECT_EQ(segment.blocks_with(fact_term(0)), BlockList{});
  EXPECT_EQ(segment.blocks_with_fragment("ext", Segment::Position::anywhere), BlockList{0});
  EXPECT_EQ(segment.stored_text(0), std::nullopt);
  EXPECT_EQ(segment.stored_text(1), "icmp");
  EXPECT_EQ(segment.part(1), "member.o");
}

TEST(Segment, BlocksPastTheLimitOnTermsAreCandidatesForEverything) {
  const Sandbox box;
  const Segment segment = build(box, {"a b c\n", "d\n"}, {.max_terms = 2});
  EXPECT_EQ(segment.blocks_with("a"), (BlockList{0, 1}));
  EXPECT_EQ(segment.blocks_with("d"), BlockList{1});
  EXPECT_EQ(segment.blocks_with_fragment("d", Segment::Position::suffix), BlockList{1});
}

TEST(Segment, AMergeKeepsJustTheLiveDocuments) {
  const Sandbox box;
  std::mt19937 random(4);
  std::vector<std::string> texts(5);
  for (std::string& text : texts)
    text = random_text(random, 300);
  const Segment first = build(box, {texts[0], texts[1], texts[2]}, {50}, "first");
  const Segment second = build(box, {texts[3], texts[4]}, {50}, "second");
  const std::vector<MergeInput> inputs = {{&first, {true, false, true}}, {&second, {false, true}}};
  EXPECT_EQ(merge_segments(inputs, box.path("merged")).document_count, 3U);
  expect_postings_of(Segment(box.path("merged")), {texts[0], texts[2], texts[4]});
}

TEST(CheckedFile, NoticesEveryCutAndAFlipInEveryByte) {
  const Sandbox box;
  const std::array<std::string_view, 2> sections = {"one", ""};
  write_checked_file(box.path("file"), sections);
  const std::string whole = box.read("file");
  EXPECT_EQ(CheckedFile(box.path("file")).read(0), "one");
  EXPECT_THROW(CheckedFile(box.path("file")).read(0, 2, 2), DamagedData);
  for (size_t at = 0; at < whole.size(); at += at > 300 && at < whole.size() - 120 ? 97 : 1) {
    box.write("file", whole.substr(0, at));
    ASSERT_THROW(CheckedFile(box.path("file")), DamagedData) << at;
    std::string flipped = whole;
    flipped[at] = static_cast<char>(flipped[at] ^ 1 << at % 8);
    box.write("file", flipped);
    ASSERT_THROW(CheckedFile(box.path("file")).read(0), DamagedData) << at;
  }
}

TEST(Roots, SurviveOddNamesACutAndAFlip) {
  const Sandbox box;
  const std::string folder = box.path(".irscan");
  const std::vector<IndexRoot> roots = {{"/+elsewhere", {.shard = 2, .shard_count = 5}},
                                        {box.path()},
                                        {box.path("a b\nsum \xff"), {{"*.ll"}, {"x", ""}, true}}};
  const std::string whole = format_roots(roots, folder);
  box.write(".irscan/roots", whole.substr(0, whole.size() / 2));
  EXPECT_EQ(read_roots(folder), roots);
  for (size_t at = 0; at < whole.size(); ++at) {
    std::string flipped = whole;
    flipped[at] ^= 4;
    box.write(".irscan/roots", flipped);
    ASSERT_EQ(read_roots(folder), roots) << at;
  }
}

TEST(Roots, TheFirstFormatStillReads) {
  const Sandbox box;
  box.write(".irscan/roots",
            "root llvm/test\ninclude *.ll\nno-ignore\nshard 1/4\nsum 6acb6aa44fa2db61\n");
  const std::vector<IndexRoot> expected = {{box.path("llvm/test"), {{"*.ll"}, {}, true, 1, 4}}};
  EXPECT_EQ(read_roots(box.path(".irscan")), expected);
}

} // namespace
} // namespace irscan::testing
