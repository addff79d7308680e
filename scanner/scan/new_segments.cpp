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

SegmentBuilder& NewSegments::begin_file(FileEntry& entry, size_t document_count) {
  Draft& draft = drafts_->local();
  if (!draft.builder) {
    draft.builder = std::make_unique<SegmentBuilder>(limits_);
    const std::scoped_lock lock(mutex_);
    draft.place = files_.size();
    files_.emplace_back();
  }
  entry.segment = first_number_ + draft.place;
  entry.first_document = draft.builder->document_count();
  entry.document_count = document_count;
  return *draft.builder;
}

void NewSegments::add_text(FileEntry& entry, std::string_view text, bool is_plain,
                           std::span<const uint32_t> facts) {
  begin_file(entry, 1).add_text(text, facts, is_plain);
}

void NewSegments::add_documents(FileEntry& entry, std::span<const Document> documents,
                                std::span<const uint32_t> facts) {
  SegmentBuilder& builder = begin_file(entry, documents.size());
  for (const Document& document : documents)
    builder.add_stored(document, std::exchange(facts, {}));
}

void NewSegments::end_file(std::string_view table) {
  Draft& draft = drafts_->local();
  draft.builder->add_table(table);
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
