#include "scanner/tree/selector.h"

#include "scanner/tree/ignore_rules.h"
#include "support/hash.h"
#include "support/paths.h"

#include <fmt/format.h>
#include <llvm/Support/GlobPattern.h>

namespace irscan {

struct Selector::Glob {
  llvm::GlobPattern whole;
  PathPattern by_component;

  static Glob compile(std::string_view text) {
    constexpr size_t most_alternatives = 256;
    text.remove_prefix(text.starts_with("./") ? 1 : 0);
    auto whole = llvm::GlobPattern::create(text, most_alternatives);
    if (!whole)
      throw Error(fmt::format("bad glob '{}': {}", text, llvm::toString(whole.takeError())));
    return {std::move(*whole), PathPattern(text)};
  }
};

Selector::Selector(const FileSelection& selection) : selection_(selection) {
  for (const std::string& text : selection.include)
    include_.push_back(Glob::compile(text));
  for (const std::string& text : selection.exclude)
    exclude_.push_back(Glob::compile(text));
}

Selector::~Selector() = default;

bool Selector::any_takes(const std::vector<Glob>& globs, std::string_view path, bool is_folder) {
  for (; !globs.empty() && !path.empty(); path = folder_of(path), is_folder = true)
    for (const Glob& glob : globs)
      if (glob.whole.match(path) || glob.by_component.matches(path, file_name(path), is_folder))
        return true;
  return false;
}

bool Selector::takes_file(std::string_view below_root) const {
  return (include_.empty() || any_takes(include_, below_root, false)) &&
         !any_takes(exclude_, below_root, false) && is_in_shard(below_root);
}

bool Selector::enters_folder(std::string_view below_root) const {
  return !any_takes(exclude_, below_root, true);
}

bool Selector::is_in_shard(std::string_view below_root) const {
  return selection_.shard_count <= 1 ||
         hash_bytes(below_root) % selection_.shard_count == selection_.shard;
}

} // namespace irscan
