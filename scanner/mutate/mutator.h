// Makes mutants of one seed: each has a few small edits, most of them at the seed's focus.
#pragma once

#include "scanner/edit/editor.h"
#include "scanner/mutate/seeds.h"
#include "scanner/mutate/vocabulary.h"

#include <deque>
#include <string>
#include <vector>

namespace irscan::mutate {

class Mutator {
public:
  /// `aimed` holds only what the check in view mentions, and is preferred to `all`.
  Mutator(JoinedSeeds base, const Vocabulary& all, const Vocabulary& aimed, Random& random);

  edit::Draft next();

private:
  /// The statement that an edit is made to.
  struct Target {
    edit::Editor& editor;
    size_t place;
    const Anatomy& anatomy;

    void replace(IrTokens tokens, std::string text) const {
      editor.replace(place, anatomy.lexed.span_of(tokens), std::move(text));
    }
    void insert(size_t offset, const std::string& text) const {
      editor.replace(place, {offset, offset}, text);
    }
  };

  // Each gives false if the statement has nothing of the kind.
  bool swap_token(const Target& target);
  bool drop_phrase(const Target& target);
  bool change_list(const Target& target);
  bool fill_slot(const Target& target);
  bool attach(const Target& target);
  bool add_bundle(const Target& target);
  bool change_type(const Target& target);
  bool change_value(const Target& target);
  bool change_statements(const Target& target);

  size_t pick_statement();
  const edit::Phrase* pick_phrase(const Anatomy& anatomy,
                                  std::initializer_list<edit::Phrase::Role> roles);
  std::string pick_text(std::string_view context);
  /// `token`, if there is no other of its kind. A local comes from the function around `place`.
  std::string other_name(const IrToken& token, size_t place);
  std::string any_metadata(size_t place);
  std::string typed_value(const Target& target);
  std::string value_of(std::string_view type, const Target& target);
  bool reaches(size_t from, size_t to) const;

  edit::Draft draft_;
  std::optional<size_t> other_focus_;
  const Vocabulary& all_;
  const Vocabulary& aimed_;
  Random& random_;
  std::deque<Anatomy> anatomies_;
  std::vector<std::vector<size_t>> references_; ///< from each statement to those at the top level
  size_t focus_ = 0;
  std::vector<size_t> near_focus_;
  std::vector<size_t> nodes_;
  uint32_t names_made_ = 0;
};

} // namespace irscan::mutate
