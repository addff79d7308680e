// Which definitions of FileCheck's variables reach which uses.
#pragma once

#include "support/lines.h"

#include <cstdint>
#include <functional>
#include <vector>

namespace irscan {

/// A variable lasts from its definition to the next one that the same FileCheck command reads, and
/// commands enable different prefixes. Thousands of definitions may each reach thousands of uses,
/// so those pairs are never listed: each question is answered by a pass over the variable's events.
class CheckFlow {
public:
  struct Event {
    Span span;
    uint32_t symbol = 0; ///< one for each name
    uint32_t prefix = 0;
    bool defines = false;
  };
  using Events = std::vector<Event>;

  /// Commands and prefixes are numbered from 0, and commands come in order.
  void enable(uint32_t command, uint32_t prefix);
  /// Events come in the order in which FileCheck takes them: in `[[#N:N+1]]`, the use is first.
  void add(const Event& event) { events_.push_back(event); }

  /// The definitions that the name at `offset` is or refers to, and all their uses. The uses that
  /// no definition reaches, as those of a variable from `-D`, belong together.
  Events references_at(uint32_t symbol, size_t offset) const;

  /// The events that `is_wanted`, and the definitions that reach any of those.
  Events with_definitions(uint32_t symbol, const std::function<bool(Span)>& is_wanted) const;

private:
  /// Up to 64 commands, as bits of one word in a set of all commands.
  struct Commands {
    uint32_t word;
    uint64_t bits;
  };
  class CommandSet;

  Events events_of(uint32_t symbol) const;
  void mark_definitions_reaching(const Events& events, std::vector<bool>& marks) const;
  void mark_uses_reached(const Events& events, std::vector<bool>& marks) const;

  Events events_;
  std::vector<std::vector<Commands>> readers_; ///< by prefix
  uint32_t word_count_ = 0;
};

} // namespace irscan
