#include "index/query/matcher.h"

#include <gmock/gmock.h>

namespace irscan {
namespace {

using Hits = std::vector<std::string_view>;

std::unique_ptr<Matcher> regex_for(std::string pattern, Cancelled cancelled) {
  return make_regex_matcher({Field::full, std::move(pattern), Atom::Form::regex},
                            std::move(cancelled));
}

TEST(Regex, FindsTheSameOnALongLineWhetherOrNotItCanBeCancelled) {
  std::string text(1 << 20, '-');
  for (size_t place = 0; place < text.size(); place += 40)
    text[place] = 'x';
  for (const auto& [pattern, count] :
       {std::pair("x|y{900}", 26'215), {"y{900}", 0}, {"$|y{900}", 1}}) {
    const auto matcher = regex_for(pattern, [] { return false; });
    Hits hits;
    Hits expected;
    EXPECT_EQ(matcher->find({text, nullptr}, nullptr), count > 0);
    EXPECT_EQ(matcher->find({text, nullptr}, &hits), count > 0);
    regex_for(pattern, {})->find({text, nullptr}, &expected);
    const auto span = [&](std::string_view hit) { return Span::of(hit, text); };
    EXPECT_EQ(hits.size(), count);
    EXPECT_TRUE(std::ranges::equal(hits, expected, {}, span, span)) << pattern;
  }
}

TEST(Regex, GivesUpWithinALineOnceItIsCancelled) {
  // Each of the hits reads the line to its end.
  const std::string text(4 << 20, 'a');
  for (const size_t size : {size_t{1} << 20, text.size()}) {
    int polls = 0;
    Hits hits;
    regex_for("a.*b|a", [&] { return ++polls > 3; })->find({{text.data(), size}, nullptr}, &hits);
    EXPECT_EQ(polls, 4);
    EXPECT_LE(hits.size(), 3);
  }
}

} // namespace
} // namespace irscan
