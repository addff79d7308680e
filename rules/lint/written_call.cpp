// The lexer for IR is of no use here, since a pattern has holes and may stop anywhere. Whatever is
// in doubt is left unknown.
#include "rules/lint/written_call.h"

#include "index/lex/lit/checks.h"
#include "support/characters.h"
#include "support/text.h"

#include <fmt/format.h>

namespace irscan {
namespace {

constexpr bool is_mask(char c) { return c == any_text || c == one_word; }

/// 1 for a bracket that opens, -1 for one that closes, else 0.
constexpr int nesting_of(char c) {
  return is_one_of(c, "([{<") ? 1 : is_one_of(c, ")]}>") ? -1 : 0;
}

/// Just past the bracket that closes the one at `open`; npos if there is none.
size_t past_brackets(std::string_view text, size_t open) {
  int depth = 0;
  for (size_t at = open; at < text.size(); ++at)
    if ((depth += nesting_of(text[at])) == 0)
      return at + 1;
  return text.npos;
}

/// The type that an argument starts with. `is_whole` says that nothing of the argument is cut off.
std::string_view leading_type(std::string_view argument, bool is_whole) {
  if (argument.starts_with("..."))
    return "...";
  size_t end = ascii::run_end(argument, 0, ascii::is_word);
  if (argument.substr(end).starts_with(" addrspace("))
    end = argument.find('(');
  if (end < argument.size() && nesting_of(argument[end]) > 0)
    end = past_brackets(argument, end);
  end = ascii::run_end(argument, end, [](char c) { return c == '*'; });
  const std::string_view type = argument.substr(0, end);
  // `i1{{.*}}` may be i16, but only `ptr` starts with "ptr".
  const bool has_ended = end < argument.size() ? ascii::is_blank(argument[end]) || type == "ptr"
                                               : end == argument.size() && is_whole;
  return has_ended && std::ranges::none_of(type, is_mask) ? type : "";
}

/// The type that `text` ends with, as in `%x = tail call nnan <2 x float>`.
std::string_view trailing_type(std::string_view text) {
  size_t start = text.size();
  for (int depth = 0; start > 0; --start) {
    const char c = text[start - 1];
    if (depth == 0 && (is_mask(c) || ascii::is_blank(c)))
      break;
    depth -= nesting_of(c);
  }
  if (text.substr(start).starts_with("addrspace(") && text.substr(0, start).ends_with("ptr "))
    start -= 4;
  const std::string_view type = text.substr(start);
  // `call void (...) @llvm.f` has the function's type there, and `call @llvm.f` has none.
  const bool is_other = type.starts_with('(') || type == "call" || type == "declare";
  return is_other || leading_type(type, true) != type ? "" : type;
}

/// `text` is what follows the opening parenthesis. False if its brackets make no sense.
bool read_parameters(std::string_view text, WrittenCall& call) {
  bool has_gap = false;
  const auto add = [&](std::string_view argument, bool is_whole) {
    const std::string_view type = leading_type(argument, is_whole);
    call.parameters.emplace_back(type);
    call.placed += has_gap ? 0 : 1;
    has_gap |= argument.find(any_text) != argument.npos;
    const std::string_view value = trim_start(argument.substr(type.size()));
    call.may_hide_a_space |= type == "ptr" && (value.empty() ? !is_whole : is_mask(value[0]));
  };
  size_t start = 0;
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') {
      at = std::min(text.find('"', at + 1), text.size());
    } else if (depth == 0 && text[at] == ',') {
      add(trim(text.substr(start, at - start)), true);
      start = at + 1;
      // In `@llvm.f(i8 {{.*}}, !dbg !1`, the list has ended within the regular expression.
      if (trim_start(text.substr(start)).starts_with('!'))
        return true;
    } else if ((depth += nesting_of(text[at])) < 0) {
      if (const std::string_view last = trim(text.substr(start, at - start)); !last.empty())
        add(last, true);
      call.may_have_more = has_gap;
      // In `(ptr getelementptr {{.*}}, i64 1), i8 0)`, a bracket has opened within it.
      const std::string_view after = text.substr(at + 1);
      return text[at] == ')' && std::ranges::count(after, ')') <= std::ranges::count(after, '(');
    }
  }
  if (const std::string_view last = trim_start(text.substr(start)); !last.empty() || start != 0)
    add(last, false);
  return true;
}

bool are_same_types(std::string written, std::string declared, bool may_hide_a_space) {
  if (written.empty() || declared.empty() ||
      (may_hide_a_space && written == "ptr" && declared.starts_with("ptr")))
    return true;
  std::erase_if(written, ascii::is_blank);
  std::erase_if(declared, ascii::is_blank);
  return written == declared;
}

} // namespace

std::string masked_pattern(std::string_view pattern) {
  std::string masked(pattern);
  for (size_t at = 0; at + 1 < pattern.size(); ++at) {
    if (pattern[at] != pattern[at + 1] || (pattern[at] != '{' && pattern[at] != '['))
      continue;
    const bool is_variable = pattern[at] == '[';
    const std::string_view rest = pattern.substr(at + 2);
    if (is_variable && rest.starts_with('['))
      continue; // FileCheck reads `[[[X]]` as a bracket and a variable
    std::string_view regex =
        rest.substr(0, is_variable ? find_variable_end(rest) : rest.find("}}"));
    const size_t size = std::min(regex.size() + 4, pattern.size() - at);
    if (is_variable)
      take_until(regex, regex.starts_with('#') ? '\n' : ':');
    masked.replace(at, size, size,
                   regex.find_first_of(".^, \\:") != regex.npos ? any_text : one_word);
    if (regex.starts_with('%'))
      masked[at] = '%';
    at += size - 1;
  }
  return masked;
}

WrittenCall read_written_call(std::string_view line, size_t offset) {
  const size_t name_end = ascii::run_end(line, offset + 1, is_in_global_name);
  WrittenCall call{.name = std::string(line.substr(offset + 1, name_end - offset - 1))};
  const size_t open =
      ascii::run_end(line, name_end, [](char c) { return is_mask(c) || is_in_global_name(c); });
  if (!line.substr(open).starts_with('('))
    return call;
  call.is_whole_name = open == name_end;
  call.result = trailing_type(trim_end(line.substr(0, offset)));
  if (WrittenCall with_parameters = call; read_parameters(line.substr(open + 1), with_parameters))
    return with_parameters;
  return call;
}

bool WrittenCall::has_all_types() const {
  return !result.empty() && std::ranges::none_of(parameters, &std::string::empty);
}

bool WrittenCall::fits_types_of(const WrittenCall& declared) const {
  const bool is_variadic = !declared.parameters.empty() && declared.parameters.back() == "...";
  const size_t count = declared.parameters.size() - (is_variadic ? 1 : 0);
  if ((parameters.size() > count && !is_variadic) || (parameters.size() < count && !may_have_more))
    return false;
  // With as many as are declared, no regular expression can have stood for one.
  const size_t in_place = parameters.size() == count && !is_variadic ? count : placed;
  for (size_t i = 0; i < std::min(in_place, count); ++i)
    if (!are_same_types(parameters[i], declared.parameters[i], may_hide_a_space))
      return false;
  return are_same_types(result, declared.result, false);
}

std::string WrittenCall::signature() const {
  std::string list;
  for (const std::string& type : parameters)
    append_item(list, ", ", type.empty() ? "ptr" : type);
  return fmt::format("{} @{}({})", result.empty() ? "void" : result, name, list);
}

} // namespace irscan
