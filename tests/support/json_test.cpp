#include "support/json.h"

#include "helpers/sandbox.h"
#include "support/file_contents.h"
#include "support/output.h"
#include "support/utf8.h"

#include <gtest/gtest.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/JSON.h>

#include <limits>
#include <vector>

namespace irscan::testing {
namespace {

std::string json_of(const auto& value) {
  JsonWriter json;
  json.value(value);
  return json.take();
}

std::string nested_document(JsonLayout layout) {
  JsonWriter json(layout);
  json.document([&] {
    json.values("z", std::vector{1, 2});
    json.objects("a", std::vector{3}, [&](int item) { json.member("n", item); });
    json.key("none").array([] {});
    json.key("empty").object([] {});
  });
  return json.take();
}

std::string repaired_by_llvm(const std::string& text) {
  return llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text);
}

std::string quoted_by_llvm(const std::string& text) {
  std::string json;
  llvm::raw_string_ostream(json) << llvm::json::Value(repaired_by_llvm(text));
  return json;
}

TEST(JsonWriter, EachLayoutKeepsTheOrderOfMembers) {
  EXPECT_EQ(nested_document({}), R"({"z":[1,2],"a":[{"n":3}],"none":[],"empty":{}})"
                                 "\n");
  EXPECT_EQ(nested_document({.spaced = true}),
            R"({"z": [1, 2], "a": [{"n": 3}], "none": [], "empty": {}})"
            "\n");
  EXPECT_EQ(nested_document(JsonLayout::indented(2)), R"({
  "z": [
    1,
    2
  ],
  "a": [
    {
      "n": 3
    }
  ],
  "none": [],
  "empty": {}
}
)");
}

TEST(JsonWriter, ALineBreakAppliesToTheNextItemOfItsOwnArrayOnly) {
  JsonWriter json({.spaced = true});
  json.document([&] {
    json.key("a").array([&] {
      json.break_line(2).value(1);
      json.value(2);
      json.break_line(2).value(3);
      json.break_line(2);
    });
    json.member("b", 4).break_line(1).member("c", 5);
  });
  EXPECT_EQ(json.take(), "{\"a\": [\n  1, 2,\n  3], \"b\": 4,\n \"c\": 5}\n");
}

TEST(JsonWriter, WritesEveryKindOfValue) {
  EXPECT_EQ(json_of(INT64_MIN), "-9223372036854775808");
  EXPECT_EQ(json_of(UINT64_MAX), "18446744073709551615");
  EXPECT_EQ(json_of(0.1), "0.10000000000000001");
  EXPECT_EQ(json_of(2.0), "2");
  EXPECT_EQ(json_of(1e-7), "9.9999999999999995e-08");
  EXPECT_EQ(json_of(std::numeric_limits<double>::infinity()), "null");
  EXPECT_EQ(json_of(std::numeric_limits<double>::quiet_NaN()), "null");
  EXPECT_EQ(json_of(false), "false");
  EXPECT_EQ(json_of("true"), "\"true\"");
  EXPECT_EQ(json_of(std::string_view()), "\"\"");
  EXPECT_EQ(json_of(std::optional(0)), "0");
  EXPECT_EQ(json_of(std::optional<int>()), "null");

  JsonWriter json;
  json.object([&] {
    json.member_or_null("a", "").member_or_null("b", "x").member_or_null("c", 0U);
    json.verbatim(R"("d": 1.50)");
    json.member_or_null("\"\xff", 7U);
  });
  EXPECT_EQ(json.take(), "{\"a\":null,\"b\":\"x\",\"c\":null,\"d\": 1.50,\"\\\"\uFFFD\":7}");
}

TEST(JsonWriter, EscapesAsLlvmDoesAtEveryPlaceOfATextOfAnyLength) {
  for (int byte = 0; byte < 256; ++byte)
    ASSERT_EQ(json_of(std::string(5, char(byte))), quoted_by_llvm(std::string(5, char(byte))));
  const std::string letters = "abcdefghijklmnopqrstuvwxyz0123456789";
  for (const char* odd : {"", "\"", "\\", "\x1f", "\x7f", "\x80", "\u00e9", "\xe2\x80"})
    for (size_t size = 0; size <= letters.size(); ++size)
      for (size_t place = 0; place <= size; ++place) {
        const std::string text = letters.substr(0, size).insert(place, odd);
        ASSERT_EQ(json_of(text), quoted_by_llvm(text));
      }
}

TEST(JsonWriter, CarriesOnAfterItsBufferIsEmptied) {
  const Sandbox box;
  const std::string lines(100'000, '\n');
  Output output(box.path("out.json"));
  JsonWriter json;
  json.document([&] {
    json.member("a", lines).send(output);
    EXPECT_EQ(json.size(), 0U);
    json.member("b", 1);
    output.write(json.take());
  });
  json.document([] {});
  json.send(output);
  output.flush();
  EXPECT_EQ(FileContents(box.path("out.json")).bytes(),
            "{\"a\":" + quoted_by_llvm(lines) + ",\"b\":1}\n{}\n");
}

TEST(Utf8, MalformedBytesAreReplacedAsLlvmReplacesThem) {
  for (int lead = 0x7f; lead < 256; ++lead)
    for (const int second : {0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0, 0xc2})
      for (const char* rest : {"", "a", "\x80", "\x80z", "\xbf\xbf", "\x80\x80\x80"}) {
        const std::string text = std::string{char(lead), char(second)} + rest;
        const std::string repaired = repaired_by_llvm(text);
        llvm::SmallVector<llvm::UTF16> units;
        ASSERT_TRUE(llvm::convertUTF8ToUTF16String(repaired, units));
        ASSERT_EQ(as_utf8(text), repaired);
        ASSERT_EQ(is_utf8(text), text == repaired);
        ASSERT_EQ(utf16_size(text), units.size());
      }
  EXPECT_EQ(first_character("\U0001F600!").code_point, U'\U0001F600');
}

} // namespace
} // namespace irscan::testing
