// Decides which construct a complaint of the verifier is about.
#pragma once

#include "engine/tuned/source_map.h"
#include "engine/tuned/verifier_hooks.h"

#include <optional>
#include <string>

namespace irscan::tuned {

struct Culprit {
  const char* place = nullptr;    ///< in the module's text; null when unknown
  bool is_only_enclosing = false; ///< the place is that of the function around the fault
  std::string function;
  std::string callee; ///< see `Complaint::callee`
};

class Blamer {
public:
  /// Without `map`, no culprit has a place.
  Blamer(const llvm::Module& module, const SourceMap* map) : module_(module), map_(map) {}

  Culprit blame(const FailedCheck& complaint);
  /// See `Complaint::renumbered_detail`.
  std::string renumber(std::string_view detail);

private:
  /// Where things without a definition of their own, such as inline metadata, are first written.
  using Mentions = llvm::DenseMap<const void*, const char*>;

  const char* find_place(const FailedCheck& complaint, const llvm::Function* function);
  const char* find_mention(Subject subject, const llvm::Function* function);
  void add_mentions(Mentions& mentions, Subject root, const char* place) const;
  void add_mentions(Mentions& mentions, const llvm::Function& function) const;
  Mentions top_level_mentions() const;

  const llvm::Module& module_;
  const SourceMap* map_;
  /// For each function that was needed; the rest of the module is under null.
  llvm::DenseMap<const llvm::Function*, Mentions> mentions_;
  std::optional<llvm::StringMap<std::string>> metadata_names_; ///< once they are needed
};

} // namespace irscan::tuned
