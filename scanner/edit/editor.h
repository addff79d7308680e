// Gathers edits to a draft, and makes a new draft of them that is likely to parse: what has lost a
// comma, a value or a block is mended.
#pragma once

#include "scanner/edit/draft.h"
#include "scanner/edit/mend.h"

#include <map>
#include <string>
#include <vector>

namespace irscan::edit {

/// Places are those of the draft that it was made with. Of edits that overlap, the outer one
/// counts.
class Editor {
public:
  explicit Editor(const Draft& draft) : draft_(draft) {}

  const Draft& draft() const { return draft_; }

  /// Only that statement. The focus is never removed.
  void remove(size_t place) { changes_[place].is_removed = true; }
  void replace(size_t place, std::string text) { replace(place, {0, SIZE_MAX}, std::move(text)); }
  /// An empty `span` inserts.
  void replace(size_t place, Span span, std::string text);
  /// `place` may be the draft's size.
  void insert_before(size_t place, Statement statement);
  /// It moves as it is, without other edits to it.
  void move_before(size_t goal, size_t place);
  void dispose(size_t place) { changes_[place].is_disposed = true; }
  /// Throughout the function around `place`, `text` takes the place of the uses of a local.
  void substitute(size_t place, Name local, std::string text);

  Mending mending;

  /// It collects no garbage.
  Draft finish();

private:
  struct Change {
    std::vector<std::pair<Span, std::string>> replacements;
    std::vector<Statement> before;
    Substitutions substitutions;
    bool is_removed = false;
    bool is_moved = false;
    bool is_disposed = false;
  };

  void apply(size_t place, Change& change, std::vector<Statement>& out) const;

  const Draft& draft_;
  std::map<size_t, Change> changes_;
};

/// `statement` with these parts of its text replaced, and without stray commas and blanks.
Statement edited(const Statement& statement,
                 std::vector<std::pair<Span, std::string>> replacements);

} // namespace irscan::edit
