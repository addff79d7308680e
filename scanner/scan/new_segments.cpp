#include "scanner/scan/new_segments.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/task_group.h>

#include <cstdlib>

namespace irscan {

struct NewSegments::Draft {
  std::unique_ptr<SegmentBuilder> builder;
  uint32_t place = 0; ///< in `files_`
};

struct NewSegments::Drafts : tbb::enumerable_thread_specific<Draft> {};

NewSegments::NewSegments(IndexWriter& writer, uint32_t first_number)
    : writer_(writer), first_number_(first_number), drafts_(std::make_unique<Drafts>()) {
  // Tiny blocks let tests reach every boundary with small files.
  if (const char* size = std::getenv("IRSCAN_BLOCK_SIZE"))
    limits_.block_size = std::strtoul(size, nullptr, 10);
}

NewSegments::~NewSegments() = default;

void NewSegments::add(FileEntry& entry, std::string_view bytes, std::span<const Document> documents,
                      std::span<const uint32_t> facts) {
  if (entry.kind != FileKind::text && documents.empty())
    return;
  Draft& draft = drafts_->local();
  if (!draft.builder) {
    draft.builder = std::make_unique<SegmentBuilder>(limits_);
    const std::scoped_lock lock(mutex_);
    draft.place = files_.size();
    files_.emplace_back();
  }
  entry.segment = first_number_ + draft.place;
  entry.first_document = draft.builder->document_count();
  if (entry.kind == FileKind::text)
    draft.builder->add_text(bytes, facts);
  for (const Document& document : documents)
    draft.builder->add_stored(document, std::exchange(facts, {}));
  entry.document_count = draft.builder->document_count() - entry.first_document;
  if (draft.builder->is_full())
    write(draft);
}

void NewSegments::write(Draft& draft) {
  try {
    SegmentFile file = std::exchange(draft.builder, nullptr)->write(writer_.new_segment_path());
    const std::scoped_lock lock(mutex_);
    files_[draft.place] = std::move(file);
  } catch (const Error& error) {
    const std::scoped_lock lock(mutex_);
    failure_ = error.what();
  }
}

std::vector<SegmentFile> NewSegments::finish() {
  tbb::task_group tasks;
  for (Draft& draft : *drafts_)
    if (draft.builder)
      tasks.run([this, &draft] { write(draft); });
  tasks.wait();
  if (!failure_.empty())
    throw Error(failure_);
  return std::move(files_);
}

} // namespace irscan
