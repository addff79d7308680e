#include "index/lex/lit/substitutions.h"

#include "support/text.h"

#include <cstdint>
#include <utility>

namespace irscan {
namespace {

constexpr size_t npos = std::string_view::npos;

constexpr std::pair<std::string_view, std::string_view> synonyms[] = {
    {"%%", "%"},         {"%/s", "%s"},        {"%/S", "%S"},        {"%/p", "%S"},
    {"%/t", "%t"},       {"%p/", "%S/"},       {"%{s:real}", "%s"},  {"%{S:real}", "%S"},
    {"%{t:real}", "%t"}, {"%{/s:real}", "%s"}, {"%{/S:real}", "%S"}, {"%{/t:real}", "%t"},
    {"%{fs-sep}", "/"}};

/// Resolves every `%if CONDITION %{ ... %} %else %{ ... %}` for one choice of the conditions.
class BranchChooser {
public:
  /// Further conditions share the last one's value, which bounds the readings of a line.
  static constexpr size_t max_conditions = 4;

  std::string choose(std::string_view command, uint32_t false_conditions) {
    false_conditions_ = false_conditions;
    std::string out;
    copy_branch(command, 0, true, out);
    return out;
  }

  uint32_t choices() const { return 1U << conditions_.size(); }

private:
  bool holds(std::string_view condition) {
    size_t number = std::ranges::find(conditions_, condition) - conditions_.begin();
    if (number == conditions_.size() && number < max_conditions)
      conditions_.push_back(condition);
    number = std::min(number, max_conditions - 1);
    return (false_conditions_ >> number & 1) == 0;
  }

  /// Consumes `text` to the end of the branch that it starts in.
  void copy_branch(std::string_view& text, int depth, bool is_taken, std::string& out) {
    while (!text.empty()) {
      if (depth > 0 && consume(text, "%}"))
        return;
      if (depth < Substitutions::max_depth && consume(text, "%if ")) {
        const std::string_view condition = text.substr(0, text.find("%{"));
        text.remove_prefix(std::min(condition.size() + 2, text.size()));
        const bool is_true = holds(trim(condition));
        copy_branch(text, depth + 1, is_taken && is_true, out);
        std::string_view rest = trim_start(text);
        if (consume(rest, "%else")) {
          text = trim_start(rest);
          consume(text, "%{");
          copy_branch(text, depth + 1, is_taken && !is_true, out);
        }
        continue;
      }
      const std::string_view plain = text.substr(0, text.starts_with("%%") ? 2 : text.find('%', 1));
      if (is_taken)
        out += plain;
      text.remove_prefix(plain.size());
    }
  }

  std::vector<std::string_view> conditions_;
  uint32_t false_conditions_ = 0;
};

} // namespace

void Substitutions::define(std::string_view body) {
  const std::string_view name = trim(take_until(body, '='));
  if (name.starts_with("%{") && name.ends_with('}'))
    definitions_.insert_or_assign(std::string(name), trim(body));
}

bool Substitutions::expand(std::string_view command, std::string& out) {
  const size_t start = out.size();
  if (!substitute(command, 0, out)) {
    out.resize(start);
    return false;
  }
  if (!contains_text(command, "%if ") &&
      (definitions_.empty() || out.find("%if ", start) == npos)) {
    out += '\n';
    return true;
  }
  const std::string undecided = out.substr(start);
  out.resize(start);
  BranchChooser chooser;
  std::vector<std::string> readings;
  for (uint32_t choice = 0; choice < chooser.choices(); ++choice) {
    std::string reading = chooser.choose(undecided, choice);
    if (std::ranges::find(readings, reading) != readings.end())
      continue;
    out += reading;
    out += '\n';
    readings.push_back(std::move(reading));
  }
  growth_ += out.size() - start;
  return growth_ <= max_growth;
}

bool Substitutions::substitute(std::string_view text, int depth, std::string& out) {
  constexpr size_t longest_name = 256;
  for (size_t percent; (percent = text.find('%')) != npos;) {
    out += text.substr(0, percent);
    text.remove_prefix(percent);
    if (text.starts_with("%{")) {
      const std::string_view name = text.substr(0, text.substr(0, longest_name).find('}') + 1);
      if (const auto found = definitions_.find(name); found != definitions_.end()) {
        growth_ += found->second.size() + 1;
        if (depth == max_depth || growth_ > max_growth ||
            !substitute(found->second, depth + 1, out))
          return false;
        text.remove_prefix(name.size());
        continue;
      }
    }
    const auto* synonym = std::ranges::find_if(synonyms, [&](const auto& entry) {
      return text.size() > 1 && text[1] == entry.first[1] && text.starts_with(entry.first);
    });
    const bool is_synonym = synonym != std::end(synonyms);
    out += is_synonym ? synonym->second : "%";
    text.remove_prefix(is_synonym ? synonym->first.size() : 1);
  }
  out += text;
  return true;
}

} // namespace irscan
