#include "scanner/mutate/made_up.h"

#include "scanner/edit/phrases.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

namespace irscan::mutate {
namespace {

constexpr std::string_view scalars[] = {"i1",    "i4",     "i8",  "i16",  "i24",
                                        "i32",   "i32",    "i64", "i128", "half",
                                        "float", "double", "ptr", "ptr",  "ptr addrspace(1)"};
constexpr std::string_view shapes[] = {"<1 x ",  "<2 x ",          "<3 x ",         "<4 x ",
                                       "<16 x ", "<vscale x 2 x ", "<vscale x 4 x "};

} // namespace

std::string any_type(Random& random) {
  constexpr std::string_view others[] = {
      "void",         "token",          "metadata",          "label",
      "{}",           "{ i32, ptr }",   "[2 x i32]",         "x86_amx",
      "void ()",      "i32 (i32, ...)", "[8589934592 x i8]", "{ <vscale x 1 x i32> }",
      "target(\"a\")"};
  if (random.percent(25))
    return std::string(random.one_of(others));
  const std::string_view scalar = random.one_of(scalars);
  return random.percent(30) ? fmt::format("{}{}>", random.one_of(shapes), scalar)
                            : std::string(scalar);
}

std::string type_near(std::string_view type, Random& random) {
  const size_t last_x = type.rfind(" x ");
  const bool is_vector = type.starts_with('<') && last_x != type.npos;
  const std::string_view shape = is_vector ? type.substr(0, last_x + 3) : "";
  const std::string_view scalar = type.substr(shape.size(), type.size() - shape.size() - is_vector);
  switch (random.below(is_vector ? 5 : 4)) {
  case 0:
    return any_type(random);
  case 1:
    return fmt::format("{}{}>", random.one_of(shapes), scalar);
  case 4:
    return std::string(scalar);
  default:
    return fmt::format("{}{}{}", shape, random.one_of(scalars), is_vector ? ">" : "");
  }
}

std::string number_near(std::string_view number, Random& random) {
  constexpr std::string_view limits[] = {"0",  "0",  "1",   "2",     "3",          "4",
                                         "5",  "7",  "8",   "-1",    "-2",         "16",
                                         "33", "64", "255", "65536", "4294967295", "4294967296"};
  if (int32_t value = 0; !llvm::StringRef(number).getAsInteger(10, value) && random.percent(25))
    return std::to_string(int64_t{value} + (random.percent(50) ? 1 : -1));
  return std::string(random.one_of(limits));
}

std::string constant_of(std::string_view type, Random& random) {
  if (type == "metadata")
    return random.percent(50) ? "!{}" : "!\"a\"";
  if (type.starts_with('i') && type != "i1" && random.percent(50))
    return number_near("", random);
  return random.percent(50) ? "poison" : edit::zero_of(type);
}

} // namespace irscan::mutate
