// What the tree's own statements have in each kind of place, for mutants to be made of. So the
// mutator needs no list of attributes, fields or keywords, and knows those of any release.
#pragma once

#include "scanner/edit/phrases.h"
#include "scanner/mutate/features.h"
#include "scanner/mutate/random.h"

#include <llvm/ADT/StringMap.h>

#include <span>
#include <string>
#include <vector>

namespace irscan::mutate {

/// A place in a statement at which modifiers or elements can stand.
struct Slot {
  std::string context; ///< equal for places that take the same things
  size_t offset = 0;
  bool takes_elements = false;
};

/// A statement, taken apart once for many mutants.
struct Anatomy {
  explicit Anatomy(const edit::Statement& statement);

  edit::Lexed lexed;
  std::vector<edit::Phrase> phrases;
  std::vector<Slot> slots;
  std::vector<std::string> phrase_contexts; ///< that of the slot of each phrase, or empty

  /// Equal for words and strings that may take each other's place.
  std::string context_of(const IrToken& token) const;
};

class Vocabulary {
public:
  // Contexts that are no slot's.
  static constexpr std::string_view any_modifier = "modifier";
  static constexpr std::string_view any_word = "word";
  static constexpr std::string_view attachment_name = "attachment";
  static constexpr std::string_view lone_node = "node"; ///< one that refers to no other

  void learn(const edit::Statement& statement);

  /// Empty if nothing is known for that context.
  std::string_view pick(std::string_view context, Random& random) const;

private:
  void add(std::string_view context, std::string_view key, std::string_view text);

  /// Choices are grouped by their first token, so that a hundred ways to write `align` count once.
  struct Group {
    std::string key;
    std::vector<std::string> texts;
  };
  llvm::StringMap<std::vector<Group>> by_context_;
};

} // namespace irscan::mutate
