// LLVM writes a dump to standard error a few characters at a time, so another thread may break in
// anywhere. Tools that gather their children's output break in between lines. The signs are:
//
//   %a = add i8 %x, ; *** IR Dump After GVNPass on g ***    a banner within a function's line
//   ; *** IR Dump After ; *** IR Dump After GVNPass         or within another banner
//
//   define void @f() {                                      a function that is broken into,
//   ; *** IR Dump After GVNPass on g ***                    and that ends later
//
//   ; *** IR Dump After SROAPass on f ***                   a function under another's banner
//   ; *** IR Dump After GVNPass on g ***
//   define void @f() {
//
// A function that never ends is no sign, since a compiler that crashes leaves one.
#include "scanner/inputs/mixed_dumps.h"

#include "index/lex/timestamps.h"
#include "support/text.h"

#include <llvm/ADT/StringRef.h>

#include <string>

namespace irscan {
namespace {

constexpr llvm::StringLiteral start_of_banner = "*** IR Dump ";

/// "@f(" for a banner that ends in "on f ***"; empty for any other line.
std::string function_announced_by(llvm::StringRef line) {
  if (!line.contains(start_of_banner) || !line.consume_back(" ***") || !line.contains(" on "))
    return {};
  return "@" + line.rsplit(" on ").second.str() + "(";
}

} // namespace

uint32_t find_mixed_dumps(std::string_view log) {
  size_t open_functions = 0;
  uint32_t broken_into = 0;
  std::string announced; // by the last banner, until its function comes
  std::string overtaken; // by the banner before that, if nothing came between the two
  for (uint32_t number = 1; !log.empty(); ++number) {
    // Banners with only CRs between them are not on one line.
    std::string_view whole = take_until(log, '\n');
    whole.remove_prefix(timestamp_size(whole));
    const llvm::StringRef line = trim_end(take_until(whole, '\r'));
    const size_t banner = line.find(start_of_banner);
    const bool has_banner = banner != line.npos && line.take_front(banner).count('"') % 2 == 0;
    const bool starts_function = line.starts_with("define ");
    const bool is_within_line = !line.take_front(banner).ltrim("; #").empty();
    if (has_banner && (line.count(start_of_banner) > 1 ||
                       (is_within_line && (open_functions > 0 || starts_function))))
      return number;
    if (starts_function && !overtaken.empty() && overtaken != announced && line.contains(overtaken))
      return number - 1;

    if ((has_banner || starts_function) && open_functions > 0 && broken_into == 0)
      broken_into = number;
    if (starts_function)
      ++open_functions;
    else if (line == "}" && open_functions > 0 && --open_functions == 0 && broken_into != 0)
      return broken_into;

    if (has_banner) {
      overtaken = std::exchange(announced, function_announced_by(line));
    } else if (!line.empty() && !line.starts_with(";")) {
      announced.clear();
      overtaken.clear();
    }
  }
  return 0;
}

} // namespace irscan
