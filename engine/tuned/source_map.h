// Where in a module's text each of its objects was written.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Module.h>

#include <deque>
#include <string_view>

namespace llvm {
class LLParser;
class SourceMgr;
} // namespace llvm

namespace irscan::tuned {

/// Watches a parser on this thread. A place is a pointer into the text.
class SourceMap {
public:
  SourceMap(llvm::LLParser& parser, llvm::SourceMgr& sources, std::string_view text);
  SourceMap(const SourceMap&) = delete;
  SourceMap& operator=(const SourceMap&) = delete;

  /// Call it before the parser is destroyed.
  void stop_watching();

  /// Adds globals and metadata, once the whole text is parsed and while the parser lives.
  void add_top_level(const llvm::Module& module);

  /// Where a Value, Metadata, DbgRecord or NamedMDNode is defined; null if it has no place of its
  /// own. What an upgrade made has the place of what it replaced.
  const char* definition(const void* object) const { return places_.lookup(object); }

  /// The text's name for each metadata node, such as "!7", by the name that the verifier prints.
  llvm::StringMap<std::string> metadata_names(const llvm::Module& module) const;

  // What the parser is seen to do.
  void body_begun();
  void instruction_added(const llvm::Instruction& instruction);
  void record_added(const llvm::DbgRecord& record);

private:
  llvm::LLParser& parser_;
  llvm::SourceMgr& sources_;
  std::string_view text_;
  llvm::DenseMap<const void*, const char*> places_;
  const char* statement_ =
      nullptr; ///< where the next instruction starts, or its label or debug records
  std::deque<const char*> pending_records_;
};

} // namespace irscan::tuned
