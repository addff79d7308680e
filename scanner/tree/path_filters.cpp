#include "scanner/tree/path_filters.h"

#include "scanner/tree/repository.h"
#include "support/file_contents.h"
#include "support/hash.h"
#include "support/paths.h"
#include "support/text.h"

#include <fmt/format.h>
#include <llvm/Support/GlobPattern.h>

#include <algorithm>
#include <fnmatch.h>
#include <span>
#include <unistd.h>

namespace irscan {
namespace {

bool is_special(char c) { return c == '*' || c == '?' || c == '[' || c == ']' || c == '\\'; }

bool name_matches(const std::string& glob, std::string_view name) {
  // Each file is tried against dozens of rules. Most fail on their first or last character, as
  // "*.o" does for "a.ll", which saves the call to fnmatch.
  if (glob.empty() || name.empty() || (!is_special(glob.back()) && glob.back() != name.back()) ||
      (!is_special(glob.front()) && glob.front() != name.front()))
    return false;
  return fnmatch(glob.c_str(), std::string(name).c_str(), 0) == 0;
}

/// Matches "a/**/b.ll" one component at a time. A "**" first stands for no component; after a
/// mismatch it takes one more, and matching starts again behind it. Only the last "**" is ever
/// retried, which is enough, and keeps the time polynomial.
bool components_match(std::span<const std::string> globs, std::string_view path) {
  size_t next = 0;
  size_t after_stars = 0;
  std::string_view path_at_stars;
  while (!path.empty()) {
    if (next < globs.size() && globs[next] == "**") {
      after_stars = ++next;
      path_at_stars = path;
    } else if (next < globs.size() && name_matches(globs[next], take_until(path, '/'))) {
      ++next;
    } else if (after_stars > 0) {
      take_until(path_at_stars, '/');
      path = path_at_stars;
      next = after_stars;
    } else {
      return false;
    }
  }
  return next == globs.size();
}

/// "{a,b}.ll" gives "a.ll" and "b.ll". LLVM has checked the glob, so its braces do not nest.
std::vector<std::string> expand_braces(std::string_view glob) {
  std::vector<std::string> starts = {""};
  std::vector<std::string> choices = {""};
  const auto join_choices = [&] {
    for (const std::string& start : std::exchange(starts, {}))
      for (const std::string& choice : choices)
        starts.push_back(start + choice);
    choices = {""};
  };
  for (bool in_braces = false; !glob.empty();) {
    // In "\{" and "[{]", a brace is just a character.
    const size_t last = glob[0] == '\\' ? 1 : glob[0] == '[' ? glob.find(']', 2) : 0;
    const std::string_view piece = glob.substr(0, std::min(last, glob.size()) + 1);
    glob.remove_prefix(piece.size());
    if (piece == (in_braces ? "}" : "{")) {
      join_choices();
      in_braces = !in_braces;
    } else if (piece == "," && in_braces) {
      choices.emplace_back();
    } else {
      choices.back() += piece;
    }
  }
  join_choices();
  return starts;
}

} // namespace

PathPattern::PathPattern(std::string_view line) : folders_only_(line.ends_with('/')) {
  line.remove_suffix(folders_only_ ? 1 : 0);
  anchored_ = line.find('/') != line.npos;
  line.remove_prefix(line.starts_with('/') ? 1 : 0);
  do
    components_.emplace_back(take_until(line, '/'));
  while (!line.empty());
}

bool PathPattern::matches(std::string_view path, std::string_view name, bool is_folder) const {
  if (folders_only_ && !is_folder)
    return false;
  return anchored_ ? components_match(components_, path) : name_matches(components_[0], name);
}

std::optional<std::string_view> PathPattern::fixed_name() const {
  if (std::ranges::any_of(components_.back(), is_special))
    return std::nullopt;
  return components_.back();
}

IgnoreRules::Pointer IgnoreRules::extend(Pointer above, std::string_view folder,
                                         const std::string& file) {
  if (above && above->matches_all_)
    return above;
  const FileContents contents(file);
  std::string_view text = contents.bytes();
  text.remove_prefix(byte_order_mark_size(text));
  auto rules = std::make_shared<IgnoreRules>();
  uint32_t count = 0;
  while (!text.empty()) {
    std::string_view line = take_until(text, '\n');
    line.remove_suffix(line.ends_with('\r') ? 1 : 0);
    while (line.ends_with(' ') && !line.ends_with("\\ "))
      line.remove_suffix(1);
    if (line.empty() || line.starts_with('#'))
      continue;
    const bool negated = line.starts_with('!');
    const Rule rule{PathPattern(line.substr(negated ? 1 : 0)), negated, count++};
    const auto name = rule.pattern.fixed_name();
    (name ? rules->rules_by_name_[*name] : rules->other_rules_).push_back(rule);
  }
  if (count == 0)
    return above;
  rules->repository_ = above ? above->repository_ : nullptr;
  rules->above_ = std::move(above);
  rules->folder_ = folder;
  return rules;
}

IgnoreRules::Pointer IgnoreRules::of_repository(std::string_view top) {
  auto rules = std::make_shared<IgnoreRules>();
  rules->repository_ = std::make_shared<Repository>(top);
  rules->folder_ = top;
  return extend(rules, top, rules->repository_->exclude_file());
}

IgnoreRules::Pointer IgnoreRules::without_patterns(bool matches_all) const {
  auto rules = std::make_shared<IgnoreRules>();
  rules->repository_ = repository_;
  rules->matches_all_ = matches_all;
  rules->folder_ = folder_;
  return rules;
}

IgnoreRules::Pointer IgnoreRules::within(Pointer rules, std::string_view folder) {
  if (!rules || !rules->repository_ || !rules->matches(folder, true))
    return rules;
  // git tracks a link to a folder, or a submodule, as a whole.
  return rules->without_patterns(/*matches_all=*/!rules->repository_->tracks(folder));
}

IgnoreRules::Pointer IgnoreRules::from_above(std::string_view root, std::string_view outermost,
                                             Repositories& known) {
  std::vector<std::string_view> chain = {root}; // and then each folder above it
  auto is_repository = [](std::string_view folder) {
    return access(join_path(folder, ".git").c_str(), F_OK) == 0;
  };
  while (!is_repository(chain.back()) && chain.back() != "/")
    chain.push_back(folder_of(chain.back()));
  Pointer rules;
  if (is_repository(chain.back())) {
    Pointer& at_top = known[chain.back()];
    if (!at_top)
      at_top = of_repository(chain.back());
    rules = at_top;
  } else {
    std::erase_if(chain, [&](std::string_view folder) { return !is_within(folder, outermost); });
  }
  for (; chain.size() > 1; chain.pop_back()) {
    rules = extend(std::move(rules), chain.back(), join_path(chain.back(), ".gitignore"));
    // `irscan build/tests` is meant to read that folder, even if a .gitignore names "build".
    if (rules && rules->matches(chain[chain.size() - 2], true))
      rules = rules->without_patterns(/*matches_all=*/false);
  }
  return rules;
}

bool IgnoreRules::ignores(std::string_view path, bool is_folder) const {
  const auto is_tracked = [&] {
    return repository_->tracks(path) || (is_folder && repository_->tracks_something_in(path));
  };
  return matches(path, is_folder) && !(repository_ && is_tracked());
}

const IgnoreRules::Rule* IgnoreRules::last_match(std::string_view path, bool is_folder) const {
  const std::string_view name = file_name(path);
  const std::string_view below = path_below(path, folder_);
  const Rule* last = nullptr;
  const auto try_rules = [&](const std::vector<Rule>& rules) {
    for (auto rule = rules.rbegin(); rule != rules.rend() && (!last || rule->number > last->number);
         ++rule)
      if (rule->pattern.matches(below, name, is_folder))
        last = &*rule;
  };
  if (const auto named = rules_by_name_.find(name); named != rules_by_name_.end())
    try_rules(named->second);
  try_rules(other_rules_);
  return last;
}

bool IgnoreRules::matches(std::string_view path, bool is_folder) const {
  for (const IgnoreRules* level = this; level != nullptr; level = level->above_.get())
    if (const Rule* rule = level->last_match(path, is_folder))
      return !rule->negated;
  return matches_all_;
}

struct Selector::Glob {
  llvm::GlobPattern whole;
  std::vector<PathPattern> by_component; ///< one for each choice in braces

  static Glob compile(std::string_view text) {
    constexpr size_t most_alternatives = 256;
    text.remove_prefix(text.starts_with("./") ? 1 : 0);
    auto whole = llvm::GlobPattern::create(text, most_alternatives);
    if (!whole)
      throw Error(fmt::format("bad glob '{}': {}", text, llvm::toString(whole.takeError())));
    const std::vector<std::string> choices = expand_braces(text);
    return {std::move(*whole), {choices.begin(), choices.end()}};
  }

  bool matches(std::string_view path, bool is_folder) const {
    return whole.match(path) || std::ranges::any_of(by_component, [&](const PathPattern& pattern) {
             return pattern.matches(path, file_name(path), is_folder);
           });
  }
};

Selector::Selector(const FileSelection& selection) : selection_(selection) {
  // A GlobPattern points into its text, so that must be this object's own copy.
  for (const std::string& text : selection_.include)
    include_.push_back(Glob::compile(text));
  for (const std::string& text : selection_.exclude)
    exclude_.push_back(Glob::compile(text));
}

Selector::~Selector() = default;

bool Selector::any_takes(const std::vector<Glob>& globs, std::string_view path, bool is_folder) {
  for (; !globs.empty() && !path.empty(); path = folder_of(path), is_folder = true)
    for (const Glob& glob : globs)
      if (glob.matches(path, is_folder))
        return true;
  return false;
}

bool Selector::takes_file(std::string_view below_root) const {
  return (include_.empty() || any_takes(include_, below_root, false)) &&
         !any_takes(exclude_, below_root, false);
}

bool Selector::enters_folder(std::string_view below_root) const {
  return !any_takes(exclude_, below_root, true);
}

bool Selector::is_in_shard(std::string_view below_root) const {
  return selection_.shard_count <= 1 ||
         hash_bytes(below_root) % selection_.shard_count == selection_.shard;
}

} // namespace irscan
