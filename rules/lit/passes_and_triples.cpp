#include "rules/lit/passes_and_triples.h"

#include "index/lex/lit/checks.h"
#include "rules/lit/tools.h"
#include "support/sort_unique.h"
#include "support/text.h"

namespace irscan {
namespace {

using Names = std::vector<std::string_view>;

/// Passes and pipelines that mean nothing without their parameter.
constexpr std::string_view named_by_parameter[] = {
    "print", "require", "invalidate",      "verify",       "default",
    "lto",   "thinlto", "fatlto-pre-link", "lto-pre-link", "thinlto-pre-link"};

constexpr std::pair<std::string_view, std::string_view> levels[] = {
    {"O0", "default<O0>"}, {"O1", "default<O1>"}, {"O2", "default<O2>"},
    {"O3", "default<O3>"}, {"Os", "default<Os>"}, {"Oz", "default<Oz>"}};

/// Flags of `opt` that are not passes, for command lines that name passes as flags.
constexpr std::string_view settings[] = {"S",       "o",           "f",     "q",
                                         "analyze", "mcpu",        "mattr", "load",
                                         "help",    "data-layout", "quiet", "unified-lto"};
constexpr std::string_view setting_starts[] = {"enable-", "disable-", "debug",   "module-",
                                               "stats",   "thinlto",  "verify-", "preserve-",
                                               "pass-",   "time-"};

void add_pipeline(std::string_view pipeline, Names& passes) {
  while (!pipeline.empty()) {
    size_t end = 0;
    for (int depth = 0; end < pipeline.size(); ++end) {
      const char c = pipeline[end];
      depth += (c == '<') - (c == '>');
      if (depth <= 0 && (c == ',' || c == '(' || c == ')'))
        break;
    }
    const std::string_view item = trim(pipeline.substr(0, end));
    const std::string_view name = item.substr(0, item.find('<'));
    if (!pipeline.substr(end).starts_with('(')) // `function(` and `loop(` only hold other passes
      passes.push_back(is_one_of(name, named_by_parameter) ? item : name);
    pipeline.remove_prefix(std::min(end + 1, pipeline.size()));
  }
}

bool is_no_op(std::string_view pass) { return pass.starts_with("no-op-"); }

bool is_setting(std::string_view flag) {
  const auto starts_flag = [&](std::string_view start) { return flag.starts_with(start); };
  return is_one_of(flag, settings) || std::ranges::any_of(setting_starts, starts_flag);
}

void add_names(const ShellCommand& command, Names& passes, Names& triples) {
  const bool is_opt = plain_tool_name(command.tool) == "opt";
  bool has_pipeline = false;
  Names flags;
  for (size_t i = 0; i < command.arguments.size(); ++i) {
    const auto [name, attached] = ShellOption(command.arguments[i]);
    if (name.empty())
      continue;
    const std::string_view value =
        attached.value_or(i + 1 < command.arguments.size() ? command.arguments[i + 1] : "");
    if (name == "mtriple" || name == "triple" ||
        (name == "target" && contains_text(command.tool, "clang"))) {
      triples.push_back(value);
    } else if (name == "passes" || name == "run-pass" || (name == "p" && is_opt)) {
      add_pipeline(value, passes);
      has_pipeline = true;
    } else if (is_opt && !attached && !has_pipeline && !is_setting(name)) {
      const auto* level = std::ranges::find(levels, name, [](auto entry) { return entry.first; });
      flags.push_back(level == std::end(levels) ? name : level->second);
    }
  }
  // Without a pipeline, the flags are passes in the old syntax: `opt -sroa -gvn`.
  if (!has_pipeline)
    passes.insert(passes.end(), flags.begin(), flags.end());
}

/// Names with a substitution, such as `%triple`, are unknown and left out.
std::string join_sorted(Names& names) {
  sort_unique(names);
  std::string joined;
  for (const std::string_view name : names)
    if (!name.empty() &&
        std::ranges::none_of(name, [](char c) { return c == '%' || is_white_space(c); }))
      append_item(joined, " ", name);
  return joined;
}

} // namespace

std::optional<Verification> find_verify_pass(std::string_view pipeline) {
  Names passes;
  add_pipeline(pipeline, passes);
  const auto verify = std::ranges::find(passes, "verify");
  if (verify == passes.end())
    return std::nullopt;
  if (!std::all_of(passes.begin(), verify, is_no_op))
    return Verification::after_changes;
  // A pipeline that starts with a pass for functions is one for functions as a whole.
  if (pipeline.starts_with("no-op-function"))
    return Verification::function_pass;
  int depth = 0;
  int function_depth = 0; // of the innermost open `function(`; 0 if there is none
  for (size_t at = 0; pipeline.data() + at != verify->data(); ++at)
    if (pipeline[at] == '(') {
      ++depth;
      const std::string_view before = pipeline.substr(0, at);
      if (before.ends_with("function") || before.ends_with("function<eager-inv>"))
        function_depth = depth;
    } else if (pipeline[at] == ')' && depth-- == function_depth) {
      function_depth = 0;
    }
  if (function_depth == 0)
    return Verification::module_pass;
  // What `function(verify)` lets through may still meet a later `verify`.
  return std::ranges::count(passes, "verify") == 1 ? Verification::function_pass
                                                   : Verification::after_changes;
}

bool changes_nothing(std::string_view pipeline) {
  Names passes;
  add_pipeline(pipeline, passes);
  return std::ranges::all_of(
      passes, [](std::string_view pass) { return pass == "verify" || is_no_op(pass); });
}

void record_passes_and_triples(const TestScript& script, FileRecord& record) {
  Names passes;
  Names triples;
  for (const ShellCommand& command : script.commands)
    if (!is_filecheck(command))
      add_names(command, passes, triples);
  record.passes = join_sorted(passes);
  record.triples = join_sorted(triples);
}

} // namespace irscan
