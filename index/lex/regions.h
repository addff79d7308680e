// Tells code from comments, CHECK lines and RUN lines. Every byte lies in exactly one of the four.
#pragma once

#include "index/lex/language.h"
#include "index/lex/machine_functions.h"

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

struct CheckDirective;

enum class Region : uint8_t { code, comment, check, run };
constexpr std::array<std::string_view, 4> region_names = {"code", "comment", "check", "run"};

class RegionSet {
public:
  constexpr RegionSet() = default;
  constexpr explicit RegionSet(Region region) { add(region); }

  constexpr void add(Region region) { bits_ |= 1U << unsigned(region); }
  constexpr bool has(Region region) const { return (bits_ >> unsigned(region) & 1) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr bool intersects(RegionSet other) const { return (bits_ & other.bits_) != 0; }

private:
  uint8_t bits_ = 0;
};

/// Works out only what it is asked, when it is first asked. Offsets count from the text's start.
class RegionMap {
public:
  RegionMap(std::string_view text, Language language) : text_(text), language_(language) {}

  std::string_view text() const { return text_; }
  Language language() const { return language_; }

  /// `offset` lies on `line`, which is without its ending.
  Region region_at(Span line, size_t offset);
  /// Those that hold more than blanks on `line`.
  RegionSet regions_on(Span line);

  /// The directive on `line`, under a prefix that the file's RUN lines enable.
  std::optional<CheckDirective> check_on(Span line);

  const std::vector<Span>& comments();
  const std::vector<Span>& ir_modules();
  /// The text to lex those in. It has the same offsets, but blanks for a CI job's timestamps.
  std::string_view ir_text();
  const MachineCode& machine_code();
  /// Sorted; just CHECK when no RUN line calls FileCheck.
  const std::vector<std::string>& prefixes();

private:
  /// The part of a line, from `begin` to its end, that is a RUN line or a check.
  struct Directive {
    size_t line = SIZE_MAX;
    size_t begin = SIZE_MAX;
    Region region = Region::code;
  };

  const Directive& directive_on(Span line);
  const Span* comment_at(size_t offset);

  std::string_view text_;
  Language language_;
  std::optional<std::vector<Span>> comments_;
  std::optional<std::vector<Span>> ir_modules_;
  std::string blanked_; ///< empty unless the modules have timestamps
  std::optional<MachineCode> machine_code_;
  std::vector<std::string> prefixes_;
  Directive last_directive_;
};

} // namespace irscan
