// The instruction table of a whole module, as the index keeps it, so that `irscan match` need not
// have LLVM read a large module again.
//
// It is kept in columns, each compressed by itself. A search unpacks a column only once it needs
// it, and most functions are ruled out by `operations` alone.
//
//   dictionary   the parts of an InstructionTable that its functions share, and how LLVM prints
//                each shared value
//   operations   for each function, its `instructions`
//   operands     for each function, its `argument_types`, `block_sizes`, `other_uses` and
//                `operands`
//   names        for each function, the name of each of its own values, by ValueId
//   lines        for each function, the line of each instruction, as the gap from the last
//
// All numbers are varints, and each function's share of a column starts with its size in bytes.
#pragma once

#include "index/match/instruction_table.h"
#include "support/codec.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// A table as LLVM's side can make it: without `lines`, and not compressed.
struct DraftTable {
  std::string dictionary;
  std::string operations;
  std::string operands;
  std::string names;

  /// Adds the table's current function. `name_of` gives "" for a value that has no name.
  void add_function(const InstructionTable& table,
                    llvm::function_ref<std::string_view(ValueId)> name_of);
  /// Call it last. `texts` has one for each shared value, or "" where that is not known.
  void add_dictionary(const InstructionTable& table, const std::vector<std::string>& texts);

  IRSCAN_FIELDS(dictionary, operations, operands, names)
};

/// Finds the lines in `text`, and gives the bytes to store. The text is the module's disassembly,
/// or its own if that is a plain module; see index/lex/plain_module.h.
std::string finish_table(const DraftTable& draft, std::string_view text);

/// Steps through the functions of a stored table. Throws DamagedData.
class StoredTable {
public:
  /// `bytes` must outlive it.
  explicit StoredTable(std::string_view bytes);

  /// The shared parts, and the current function.
  const InstructionTable& table() const { return table_; }
  /// Moves to the first or next function, and fills in only its `instructions`. False at the end.
  bool next_function();
  /// Fills in the rest of the current function.
  void read_operands();

  // These are for a function whose operands have been read.

  /// 0 if it is not known.
  uint32_t line_of(ValueId instruction);
  /// As LLVM prints it as an operand, without its type. Empty if that is not known.
  std::string text_of(ValueId value);

private:
  class Column {
  public:
    std::string_view compressed;

    /// Functions must be asked for in order. Nothing after the last.
    std::optional<std::string_view> share_of(size_t function);

  private:
    std::optional<std::string> bytes_;
    std::string_view rest_;
    std::string_view share_;
    size_t taken_ = 0;
  };

  void read_names();

  std::string dictionary_;
  std::vector<std::string_view> shared_texts_;
  Column operations_;
  Column operands_;
  Column names_;
  Column lines_;
  InstructionTable table_;
  size_t functions_ = 0; ///< so far, with the current one

  // Of the current function, by ValueId. Each is empty until it is needed.
  std::vector<uint32_t> own_lines_;
  std::vector<std::string_view> own_names_;
  std::vector<uint32_t> own_numbers_; ///< of those without a name
};

} // namespace irscan
