// The only file that includes toml++, which is slow to compile.
#include "scanner/settings/parse.h"

#include "engine/llvm.h"
#include "index/query/spelling.h"
#include "scanner/tree/path_filters.h"
#include "support/error.h"
#include "support/hash.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include <functional>

namespace irscan {
namespace {

class SettingsReader {
public:
  explicit SettingsReader(const std::string& path) : settings_{.path = path} {}

  Settings read(std::string_view text) {
    toml::table top;
    try {
      top = toml::parse(text);
    } catch (const toml::parse_error& error) {
      refuse(error.source(), error.description());
    }
    allow_only(top, {"llvm", "include", "exclude", "ir-suffixes", "lit", "lint"});
    read_llvm(top.get("llvm"));
    settings_.selection.include = globs(top, "include");
    settings_.selection.exclude = globs(top, "exclude");
    Conventions& conventions = settings_.conventions;
    conventions.ir_suffixes = strings(top, "ir-suffixes", [](const std::string& suffix) {
      if (!suffix.starts_with('.') || suffix.size() == 1 || suffix.find('/') != suffix.npos)
        throw Error(fmt::format("'{}' is no suffix such as \".ir.txt\"", suffix));
    });
    if (const toml::table* lit = table(top, "lit"))
      read_lit(*lit);
    if (const toml::table* lint = table(top, "lint"))
      read_lint(*lint);
    if (!conventions.ir_suffixes.empty() || !conventions.substitutions.empty())
      conventions.digest =
          hash_bytes(encode(conventions.ir_suffixes) + encode(conventions.substitutions)) | 1;
    return std::move(settings_);
  }

private:
  [[noreturn]] void refuse(const toml::source_region& place, std::string_view why) const {
    throw Error(
        fmt::format("{}:{}:{}: {}", settings_.path, place.begin.line, place.begin.column, why));
  }

  void allow_only(const toml::table& table, const std::vector<std::string_view>& keys) const {
    for (const auto& [key, value] : table)
      if (std::ranges::count(keys, key.str()) == 0)
        refuse(key.source(),
               describe_unknown("key", key.str(), keys,
                                fmt::format("the keys here are {}", fmt::join(keys, ", "))));
  }

  /// Null if the key is absent.
  const toml::table* table(const toml::table& parent, std::string_view key) const {
    const toml::node* node = parent.get(key);
    if (node != nullptr && !node->is_table())
      refuse(node->source(), fmt::format("'{}' takes a table", key));
    return node != nullptr ? node->as_table() : nullptr;
  }

  /// `check` is given each, and throws Error for a bad one.
  std::vector<std::string> strings(const toml::table& table, std::string_view key,
                                   const std::function<void(const std::string&)>& check) const {
    std::vector<std::string> values;
    const toml::node* list = table.get(key);
    if (list == nullptr)
      return values;
    const std::string wanted =
        fmt::format(R"('{}' takes a list of strings, as in ["a", "b"])", key);
    if (!list->is_array())
      refuse(list->source(), wanted);
    for (const toml::node& item : *list->as_array()) {
      if (!item.is_string())
        refuse(item.source(), wanted);
      try {
        check(values.emplace_back(item.as_string()->get()));
      } catch (const Error& error) {
        refuse(item.source(), error.what());
      }
    }
    return values;
  }

  std::vector<std::string> globs(const toml::table& table, std::string_view key) const {
    return strings(table, key,
                   [](const std::string& glob) { const Selector compiled({.include = {glob}}); });
  }

  RuleSwitches switches(const toml::table& table) const {
    RuleSwitches switches;
    strings(table, "enable", [&](const std::string& id) { switches.add(id, true); });
    strings(table, "disable", [&](const std::string& id) { switches.add(id, false); });
    return switches;
  }

  /// A path is refused because irscan would run its code, and anyone may have written this file.
  void read_llvm(const toml::node* node) {
    if (node == nullptr)
      return;
    const int64_t major = node->value_exact<int64_t>().value_or(0);
    if (major < oldest_llvm || major > UINT16_MAX)
      refuse(node->source(),
             fmt::format("'llvm' takes a major version from {} up, without quotes; only --llvm and "
                         "IRSCAN_LLVM take a path",
                         oldest_llvm));
    settings_.llvm = major;
  }

  void read_lit(const toml::table& lit) {
    allow_only(lit, {"runner-reads-checks", "substitutions"});
    Conventions& conventions = settings_.conventions;
    if (const toml::node* flag = lit.get("runner-reads-checks")) {
      if (!flag->is_boolean())
        refuse(flag->source(), "'runner-reads-checks' takes true or false");
      conventions.runner_reads_checks = flag->as_boolean()->get();
    }
    const toml::table* substitutions = table(lit, "substitutions");
    if (substitutions == nullptr)
      return;
    for (const auto& [name, value] : *substitutions) {
      if (!name.str().starts_with('%') || name.str().size() == 1)
        refuse(name.source(), R"(a substitution's name starts with %, as in "%not_opt")");
      if (name.str().size() == 2 && is_one_of(name.str()[1], "sStp%"))
        refuse(name.source(), fmt::format("'{}' is one of lit's own names", name.str()));
      if (!value.is_string() || value.as_string()->get().find('\n') != std::string::npos)
        refuse(value.source(), fmt::format("'{}' takes a string of one line", name.str()));
      conventions.substitutions.emplace_back(name.str(), value.as_string()->get());
    }
    std::ranges::stable_sort(conventions.substitutions, std::greater(),
                             [](const Substitution& entry) { return entry.first.size(); });
    // Else every test that uses such a name would get the status `unknown`, and pass.
    for (const auto& [name, value] : *substitutions)
      if (TestScript("RUN: " + std::string(name.str()), conventions.substitutions).oversized_line)
        refuse(name.source(),
               fmt::format("'{}' leads back to itself, or grows too large", name.str()));
  }

  void read_lint(const toml::table& lint) {
    allow_only(lint, {"enable", "disable", "paths"});
    settings_.lint = switches(lint);
    const toml::node* paths = lint.get("paths");
    if (paths == nullptr)
      return;
    if (!paths->is_array_of_tables())
      refuse(paths->source(), "'paths' takes tables, each under a line [[lint.paths]]");
    for (const toml::node& node : *paths->as_array()) {
      const toml::table& entry = *node.as_table();
      allow_only(entry, {"match", "enable", "disable"});
      const FileSelection matched{.include = globs(entry, "match")};
      if (matched.include.empty())
        refuse(entry.source(), "[[lint.paths]] needs 'match', a list of globs");
      settings_.lint_paths.push_back({std::make_shared<Selector>(matched), switches(entry)});
    }
  }

  Settings settings_;
};

} // namespace

Settings parse_settings(const std::string& path, std::string_view text) {
  return SettingsReader(path).read(text);
}

} // namespace irscan
