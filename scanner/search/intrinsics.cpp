#include "scanner/search/intrinsics.h"

#include "index/query/matcher.h"
#include "index/query/spelling.h"
#include "support/characters.h"
#include "support/text.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/IR/Intrinsics.h>

#include <algorithm>

namespace irscan {
namespace {

constexpr std::string_view common_prefix = "llvm.";

/// Empty when LLVM does not know it.
std::string_view known_base_name(std::string_view name) {
  const llvm::Intrinsic::ID id = llvm::Intrinsic::lookupIntrinsicID(name);
  return id == llvm::Intrinsic::not_intrinsic ? "" : llvm::Intrinsic::getBaseName(id);
}

bool consume_numbered(std::string_view& text, std::string_view prefix) {
  const size_t end = ascii::run_end(text, prefix.size(), ascii::is_digit);
  if (!text.starts_with(prefix) || end == prefix.size())
    return false;
  text.remove_prefix(end);
  return true;
}

/// Whether `suffix` is all mangled types, such as "v4i32.p0i8". A structure's name may hold
/// anything.
bool is_type_suffix(std::string_view suffix) {
  while (!suffix.empty()) {
    std::string_view type = take_until(suffix, '.');
    bool is_whole = false;
    while (true) {
      if (consume_numbered(type, "p"))
        is_whole = true;
      else if (consume_numbered(type, "nxv") || consume_numbered(type, "v") ||
               consume_numbered(type, "a"))
        is_whole = false;
      else
        break;
    }
    if (type.starts_with("s_") || type.starts_with("sl_") || type.starts_with("f_"))
      return true;
    is_whole |= consume_numbered(type, "i") || consume_numbered(type, "f") ||
                consume(type, "bf16") || consume(type, "ppcf128") || consume(type, "x86mmx") ||
                consume(type, "isVoid");
    if (!is_whole || !type.empty())
      return false;
  }
  return true;
}

} // namespace

std::vector<std::string_view> intrinsic_names() {
  std::vector<std::string_view> names;
  for (llvm::Intrinsic::ID id = 1; id < llvm::Intrinsic::num_intrinsics; ++id)
    names.emplace_back(llvm::Intrinsic::getBaseName(id));
  std::ranges::sort(names);
  return names;
}

std::string_view intrinsic_base_name(std::string_view name) {
  if (const std::string_view known = known_base_name(name); !known.empty())
    return known;
  constexpr size_t longest_name = 256;
  for (size_t dot = common_prefix.size(); (dot = name.find('.', dot + 1)) < longest_name;)
    if (is_type_suffix(name.substr(dot + 1)))
      return name.substr(0, dot);
  return name;
}

bool is_known_intrinsic(std::string_view typed) {
  const std::string name = full_intrinsic_name(typed);
  const std::string_view known = known_base_name(name);
  return !known.empty() && is_type_suffix(name.substr(std::min(known.size() + 1, name.size())));
}

std::string_view nearest_intrinsic(std::string_view typed) {
  std::vector<std::string_view> names = intrinsic_names();
  for (std::string_view& name : names)
    name.remove_prefix(common_prefix.size());
  return nearest_name(full_intrinsic_name(typed).substr(common_prefix.size()), names);
}

} // namespace irscan
