#include "index/lex/mangled_names.h"

#include "support/characters.h"
#include "support/interruptible.h"
#include "support/text.h"

#include <llvm/ADT/StringRef.h>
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

/// Rust's older mangling is C++'s, with a hash at the end, and escapes for all but letters and
/// digits.
std::string without_rust_escapes(std::string name) {
  const size_t hash = name.rfind("::h");
  if (hash == name.npos || ascii::run_end(name, hash + 3, ascii::is_word) != hash + 19)
    return name;
  constexpr std::pair<std::string_view, std::string_view> escapes[] = {
      {"..", "::"},  {"$LT$", "<"}, {"$GT$", ">"}, {"$LP$", "("}, {"$RP$", ")"},
      {"$RF$", "&"}, {"$BP$", "*"}, {"$SP$", "@"}, {"$C$", ","}};
  std::string plain;
  for (std::string_view rest = name; !rest.empty();) {
    const auto* const escape =
        std::ranges::find_if(escapes, [&](const auto& one) { return rest.starts_with(one.first); });
    if (escape != std::end(escapes)) {
      plain += escape->second;
      rest.remove_prefix(escape->first.size());
    } else if (uint8_t code = 0; rest.starts_with("$u") && rest.find('$', 1) == 4 &&
                                 !llvm::StringRef(rest.substr(2, 2)).getAsInteger(16, code)) {
      plain += char(code);
      rest.remove_prefix(5);
    } else {
      // A `_` is put before an escape that would start a part of the path.
      if (!rest.starts_with("_$") || !(plain.empty() || plain.ends_with("::")))
        plain += rest[0];
      rest.remove_prefix(1);
    }
  }
  return plain;
}

/// Empty if `name` is not mangled.
std::string demangled(std::string_view name) {
  consume(name, "\1");
  if (name.size() < 3 || name.size() > max_mangled_size || !is_one_of(name[0], "_?"))
    return {};
  std::string result = demangle_within_limits(name);
  // Assembly has `_Z1fv$local`.
  if (const size_t dollar = name.rfind('$'); result.empty() && dollar != name.npos)
    result = demangle_within_limits(name.substr(0, dollar));
  return without_rust_escapes(std::move(result));
}

/// The first place from `from` on that has `wanted` outside any `<...>`; else the size of `name`.
size_t find_outside_angles(std::string_view name, size_t from, std::string_view wanted) {
  for (size_t depth = 0; from < name.size(); ++from) {
    if (name.substr(from).starts_with("->"))
      ++from;
    else if (depth == 0 && name.substr(from).starts_with(wanted))
      return from;
    else if (name[from] == '<')
      ++depth;
    else if (name[from] == '>' && depth > 0)
      --depth;
  }
  return name.size();
}

/// "T::f" and "Trait::f" for `<T as Trait>::f` and `m::<impl Trait for T>::f`; "T::f" for `<T>::f`.
std::vector<std::string> paths_of_rust_method(std::string_view name) {
  if (!consume(name, "<")) {
    const size_t impl = find_outside_angles(name, 0, "<impl ");
    if (!consume(name = name.substr(impl), "<impl "))
      return {};
  }
  const size_t end = find_outside_angles(name, 0, ">");
  const std::string method(name.substr(std::min(end + 1, name.size())));
  const std::string_view owners = name.substr(0, end);
  for (const std::string_view word : {" as ", " for "})
    if (const size_t at = find_outside_angles(owners, 0, word); at < end)
      return {std::string(owners.substr(0, at)) + method,
              std::string(owners.substr(at + word.size())) + method};
  return {std::string(owners) + method};
}

/// "::std::vector::size()" for "std::__1::vector<int>::size()", and "::f" for Rust's "f::<i32>".
std::string as_people_write(std::string_view name) {
  std::string plain = "::";
  for (size_t at = 0; at < name.size(); ++at) {
    // The `<` of `operator<<` opens nothing.
    if (name[at] == '<' && at > 0 && !plain.ends_with("operator") && !plain.ends_with('<')) {
      at = find_outside_angles(name, at + 1, ">");
      plain.resize(plain.size() - (plain.ends_with("::") ? 2 : 0));
      continue;
    }
    plain += name[at];
    for (const std::string_view unwritten :
         {"::__1::", "::__cxx11::", "::__ndk1::", "::(anonymous namespace)::"})
      if (name[at] == ':' && plain.ends_with(unwritten))
        plain.resize(plain.size() - unwritten.size() + 2);
  }
  return plain;
}

} // namespace

Span find_mangled_name(std::string_view text, size_t from) {
  for (; (from = text.find_first_of("_?", from)) != std::string_view::npos; ++from) {
    const std::string_view before = text.substr(0, from);
    const std::string_view rest = text.substr(from);
    // IR writes `\01` before a name that takes no prefix, and assembly `.L` before a local one.
    if (from > 0 && ascii::is_word(before.back()) && !before.ends_with("\\01") &&
        !before.ends_with(".L"))
      continue;
    if (rest[0] == '?')
      return {from, ascii::run_end(text, from, is_microsoft_character)};
    if (rest.starts_with("_Z") || rest.starts_with("__Z") || rest.starts_with("_R"))
      return {from, ascii::run_end(text, from, is_mangled_character)};
  }
  return {};
}

std::vector<std::string> demangled_spellings(std::string_view mangled) {
  const std::string whole = demangled(mangled);
  if (whole.empty())
    return {};
  std::vector<std::string> spellings{whole, as_people_write(whole)};
  for (const std::string& path : paths_of_rust_method(whole))
    spellings.push_back(as_people_write(path));
  return spellings;
}

bool is_demangled_name(std::string_view typed, std::string_view mangled) {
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
  return !typed.empty() && std::ranges::any_of(demangled_spellings(mangled), holds_name);
}

} // namespace irscan
