// Finds the dumps in a log of -print-after-all and its kin.
#pragma once

#include "support/lines.h"

#include <optional>
#include <string>
#include <string_view>

namespace irscan {

/// A line such as "; *** IR Dump After SROAPass on f ***".
struct Banner {
  size_t start = 0;
  size_t end = 0;         ///< the start of the next line
  std::string_view title; ///< "Dump After SROAPass on f"
  std::string_view scope; ///< "(function: f)", which the legacy pass manager may add
  bool is_comment = false;
};

constexpr std::string_view machine_dump_opening = "# Machine code for function ";

std::optional<Banner> next_banner(std::string_view text, size_t from);

/// "SROAPass on f", or "before SROAPass on f".
std::string dump_name(const Banner& banner);

/// What a file's name suggests. Standard input may be `either`.
enum class NamedAs { log, either, module };

/// Nothing unless `text` is a log: a test may quote banners, and a module have them as comments.
std::optional<Banner> first_banner_of_log(std::string_view text, NamedAs name);

struct Dump {
  enum class Kind { nothing, module, functions, machine_code, partial };

  Kind kind = Kind::nothing;
  Span ir; ///< without what the compiler printed around it, such as a warning
};

/// `body` is what lies between a banner and the next.
Dump inspect_dump(std::string_view body);

} // namespace irscan
