#include "index/lex/mangled_names.h"

#include "support/characters.h"
#include "support/interruptible.h"
#include "support/text.h"

#include <llvm/Demangle/Demangle.h>

#include <algorithm>
#include <csignal>
#include <sys/time.h>
#include <unistd.h>

namespace irscan {
namespace {

constexpr auto is_mangled_character = ascii::Set::alphanumeric_and("_$.");
constexpr auto is_microsoft_character = ascii::Set::alphanumeric_and("_$?@<>-");

/// At most. They look like `S_`, `T3_` and `B1a_`, and Microsoft's are digits.
size_t count_back_references(std::string_view name) {
  if (name[0] == '?')
    return std::ranges::count_if(name, ascii::is_digit);
  const std::string_view starts = name.starts_with("_R") ? "B" : "ST";
  size_t count = 0;
  bool is_open = false;
  for (const char c : name) {
    count += is_open && c == '_' ? 1 : 0;
    is_open = is_one_of(c, starts) || (is_open && c != '_');
  }
  return count;
}

/// Ends this process without output once it has worked for a while, or runs out of memory.
void give_up_soon() {
  for (const int signal : {SIGVTALRM, SIGABRT})
    std::signal(signal, [](int) { _exit(0); });
  const itimerval limit{.it_value = {.tv_usec = 100'000}};
  setitimer(ITIMER_VIRTUAL, &limit, nullptr);
}

/// Each back reference may make the result half as long again, so a short name can stand for
/// terabytes. One that has many is demangled in a process of its own.
std::string demangle_within_limits(std::string_view name) {
  constexpr size_t most_harmless_references = 32;
  const auto demangle = [&] {
    std::string result = llvm::demangle(name);
    return result == name ? std::string() : result;
  };
  if (count_back_references(name) <= most_harmless_references)
    return demangle();
  const auto demangle_in_child = [&, parent = getpid()] {
    if (getpid() == parent) // there is no child
      return std::string();
    give_up_soon();
    return demangle();
  };
  return run_interruptibly(demangle_in_child, [] { return false; }).value_or("");
}

} // namespace

Span find_mangled_name(std::string_view text, size_t from) {
  for (; (from = text.find_first_of("_?", from)) != std::string_view::npos; ++from) {
    const std::string_view rest = text.substr(from);
    const char before = from > 0 ? text[from - 1] : ' ';
    if (rest[0] == '?' && before == '"')
      return {from, ascii::run_end(text, from, is_microsoft_character)};
    if (!ascii::is_word(before) &&
        (rest.starts_with("_Z") || rest.starts_with("__Z") || rest.starts_with("_R")))
      return {from, ascii::run_end(text, from, is_mangled_character)};
  }
  return {};
}

std::string demangled(std::string_view name) {
  if (name.size() < 3 || name.size() > max_mangled_size || !is_one_of(name[0], "_?"))
    return {};
  std::string result = demangle_within_limits(name);
  // Assembly has `_Z1fv$local`.
  if (const size_t dollar = name.rfind('$'); result.empty() && dollar != name.npos)
    result = demangle_within_limits(name.substr(0, dollar));
  return result;
}

std::string without_template_arguments(std::string_view name) {
  std::string plain;
  size_t depth = 0;
  for (const char c : name) {
    // The `<` of `operator<<` opens nothing, nor does that of Rust's `<T as Trait>::f`.
    const bool opens =
        c == '<' &&
        (depth > 0 || (!plain.empty() && !plain.ends_with("operator") && !plain.ends_with('<')));
    if (opens)
      ++depth;
    else if (depth == 0)
      plain += c;
    else if (c == '>')
      --depth;
  }
  return plain;
}

bool is_demangled_name(std::string_view typed, std::string_view mangled) {
  const std::string whole = demangled(mangled);
  const auto holds_name = [&](std::string_view name) {
    constexpr std::string_view anonymous = "(anonymous namespace)";
    // What follows the first parenthesis are the types of the parameters.
    size_t parameters = name.find('(');
    while (parameters != name.npos && name.substr(parameters).starts_with(anonymous))
      parameters = name.find('(', parameters + 1);
    for (size_t at = 0; (at = name.find(typed, at)) < parameters; ++at) {
      std::string_view rest = name.substr(at + typed.size());
      // Rust ends a name with "::h" and a hash of 16 digits.
      const bool is_hash = consume(rest, "::h") && ascii::run_end(rest, 0, ascii::is_word) == 16;
      const bool ends_name = rest.size() == name.size() - at - typed.size() &&
                             (rest.empty() || typed.ends_with(')') || is_one_of(rest[0], "(["));
      if ((at == 0 || is_one_of(name[at - 1], ": *&")) && (is_hash || ends_name))
        return true;
    }
    return false;
  };
  return !whole.empty() && !typed.empty() &&
         (holds_name(whole) || holds_name(without_template_arguments(whole)));
}

} // namespace irscan
