// These are a compiler's passes for reaching definitions and for liveness, with a bit for each
// FileCheck command where a compiler has one for each variable.
#include "index/xref/check_flow.h"

#include <algorithm>
#include <span>

namespace irscan {
namespace {

CheckFlow::Events keep_marked(const CheckFlow::Events& events, const std::vector<bool>& marks) {
  CheckFlow::Events kept;
  for (size_t i = 0; i < events.size(); ++i)
    if (marks[i])
      kept.push_back(events[i]);
  return kept;
}

} // namespace

class CheckFlow::CommandSet {
public:
  explicit CommandSet(const CheckFlow& flow) : flow_(flow), words_(flow.word_count_) {}

  bool has_a_reader_of(const Event& event) const {
    return std::ranges::any_of(readers_of(event),
                               [&](Commands some) { return (words_[some.word] & some.bits) != 0; });
  }
  void set_readers_of(const Event& event, bool are_in) {
    for (const auto [word, bits] : readers_of(event))
      words_[word] = are_in ? words_[word] | bits : words_[word] & ~bits;
  }

private:
  std::span<const Commands> readers_of(const Event& event) const {
    if (event.prefix >= flow_.readers_.size())
      return {};
    return flow_.readers_[event.prefix];
  }

  const CheckFlow& flow_;
  std::vector<uint64_t> words_;
};

void CheckFlow::enable(uint32_t command, uint32_t prefix) {
  readers_.resize(std::max<size_t>(readers_.size(), prefix + 1));
  std::vector<Commands>& readers = readers_[prefix];
  if (readers.empty() || readers.back().word != command / 64)
    readers.push_back({command / 64, 0});
  readers.back().bits |= uint64_t{1} << command % 64;
  word_count_ = command / 64 + 1;
}

CheckFlow::Events CheckFlow::events_of(uint32_t symbol) const {
  Events events;
  std::ranges::copy_if(events_, std::back_inserter(events),
                       [&](const Event& event) { return event.symbol == symbol; });
  return events;
}

/// Also marks each definition that reaches a marked use.
void CheckFlow::mark_definitions_reaching(const Events& events, std::vector<bool>& marks) const {
  CommandSet awaiting(*this); // those that read a marked use before the next definition
  for (size_t i = events.size(); i-- > 0;) {
    if (events[i].defines && awaiting.has_a_reader_of(events[i])) {
      marks[i] = true;
      awaiting.set_readers_of(events[i], false);
    } else if (!events[i].defines && marks[i]) {
      awaiting.set_readers_of(events[i], true);
    }
  }
}

/// Marks just those uses that a marked definition reaches.
void CheckFlow::mark_uses_reached(const Events& events, std::vector<bool>& marks) const {
  CommandSet holding(*this); // those whose last definition is marked
  for (size_t i = 0; i < events.size(); ++i)
    if (events[i].defines)
      holding.set_readers_of(events[i], marks[i]);
    else
      marks[i] = holding.has_a_reader_of(events[i]);
}

CheckFlow::Events CheckFlow::references_at(uint32_t symbol, size_t offset) const {
  const Events events = events_of(symbol);
  const size_t chosen =
      std::ranges::find_if(events,
                           [&](const Event& event) { return event.span.contains(offset); }) -
      events.begin();
  if (chosen == events.size())
    return {};
  std::vector<bool> marks(events.size());
  marks[chosen] = true;
  mark_definitions_reaching(events, marks);
  mark_uses_reached(events, marks);
  if (!marks[chosen]) {
    marks.assign(events.size(), true);
    mark_uses_reached(events, marks);
    marks.flip();
  }
  return keep_marked(events, marks);
}

CheckFlow::Events CheckFlow::with_definitions(uint32_t symbol,
                                              const std::function<bool(Span)>& is_wanted) const {
  const Events events = events_of(symbol);
  std::vector<bool> marks;
  for (const Event& event : events)
    marks.push_back(is_wanted(event.span));
  mark_definitions_reaching(events, marks);
  return keep_marked(events, marks);
}

} // namespace irscan
