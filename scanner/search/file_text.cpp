#include "scanner/search/file_text.h"

#include "scanner/inputs/documents.h"
#include "scanner/inputs/unpack.h"
#include "scanner/scan/stored_file.h"
#include "scanner/tree/workspace.h"

#include <fmt/format.h>

namespace irscan {

FileText::FileText(const std::string& absolute, const Limits& limits, FileContents::Access access,
                   const FileEntry* indexed)
    : path_(absolute), limits_(limits),
      indexed_(indexed != nullptr ? std::optional(*indexed) : std::nullopt),
      contents_(absolute == standard_input_path ? FileContents::standard_input(limits.max_size)
                                                : FileContents(absolute, access)) {
  if (indexed && contents_.stamp() != indexed->stamp)
    indexed_.reset();
  if (!indexed_ && contents_.stamp().size > limits.max_size) {
    kind_ = FileKind::too_large;
    problem_ = fmt::format("larger than the limit of {} bytes", limits.max_size);
  } else if (!contents_) {
    problem_ = contents_.error();
  } else {
    kind_ = indexed_ ? indexed_->kind : classify_file(path_, contents_.bytes());
  }
}

void FileText::disassemble(const Index* index) {
  if (kind_ != FileKind::bitcode && kind_ != FileKind::archive)
    return;
  if (index && indexed_ && indexed_->document_count > 0) {
    try {
      modules_ = stored_documents(*index, *indexed_);
      return;
    } catch (const DamagedData&) {
      modules_.clear(); // the file itself still has all that the index lost
    }
  }
  indexed_.reset();
  const Input input = open_input(path_, contents_.bytes(), /*is_named=*/false, limits_);
  if (input.kind == FileKind::binary ||
      (input.unpacked && input.unpacked->files.empty() && input.unpacked->losses.empty())) {
    kind_ = FileKind::binary;
    problem_ = input.error;
    return;
  }
  Disassembly disassembly = input.unpacked ? documents_of(*input.unpacked, limits_)
                                           : irscan::disassemble(path_, contents_.bytes(), limits_);
  modules_ = std::move(disassembly.documents);
  problem_ = std::move(disassembly.error);
  met_limit_ = disassembly.met_limit;
}

std::vector<FileText::View> FileText::documents() const {
  if (kind_ == FileKind::text)
    return {{"", contents_.bytes(), language()}};
  std::vector<View> views;
  views.reserve(modules_.size());
  for (const Document& module : modules_)
    views.push_back({module.part, module.text, module.language});
  return views;
}

Language FileText::language() const {
  if (kind_ != FileKind::text)
    return language_of(path_, kind_ == FileKind::bitcode);
  return indexed_ ? indexed_->language : language_of_text(path_, contents_.bytes());
}

std::string FileText::problem() const {
  return problem_.empty() && contents_.shrank() ? FileContents::shrank_reason : problem_;
}

} // namespace irscan
