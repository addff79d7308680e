// The text that searches see in a file: its own, the disassembly of its bitcode, or those of its
// members.
#pragma once

#include "engine/jobs.h"
#include "index/document.h"
#include "index/store/index.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

/// Why a file of kind `binary` has no documents.
constexpr std::string_view not_text = "binary or UTF-16: it has NUL bytes, and no bitcode";

class FileText {
public:
  /// Opens the file at `absolute`, or reads standard input. Never throws: see `problem`.
  /// A file that still has the stamp of `indexed` need not be looked at to tell its kind.
  FileText(const std::string& absolute, const Limits& limits, FileContents::Access access,
           const FileEntry* indexed = nullptr);

  /// Gives bitcode or an archive its documents: from `index` if that is up to date, else by LLVM
  /// and by unpacking.
  void disassemble(const Index* index = nullptr);

  struct View {
    std::string_view part;
    std::string_view text;
    Language language = Language::text;
  };
  /// One for text, one for each module of bitcode and text of an archive, and none for other files.
  std::vector<View> documents() const;

  FileKind kind() const { return kind_; }
  /// Each document of an archive has its own.
  Language language() const;
  /// Whether the blocks that the index has for the file are those of `documents()`.
  bool is_as_indexed() const { return indexed_.has_value(); }
  /// Why some or all of the text is missing. Ask after the last use of the text.
  std::string problem() const;
  /// Whether that is because LLVM met a limit, and not because the file is broken.
  bool met_limit() const { return met_limit_; }

private:
  std::string path_;
  Limits limits_;
  std::optional<FileEntry> indexed_;
  FileContents contents_;
  FileKind kind_ = FileKind::binary;
  std::vector<Document> modules_;
  std::string problem_;
  bool met_limit_ = false;
};

} // namespace irscan
