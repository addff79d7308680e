#include "index/store/index_writer.h"

#include "index/store/manifest_format.h"
#include "index/store/segment_builder.h"
#include "support/paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fcntl.h>
#include <filesystem>
#include <random>
#include <sys/file.h>
#include <unistd.h>

namespace irscan {
namespace {

constexpr std::string_view segment_suffix = ".segment";
constexpr std::string_view draft_name = "draft";
constexpr std::string_view lock_name = "lock";

// Each segment costs every search a little, and each merge costs one scan a little.
constexpr uint64_t small_segment_size = 4 << 20;
constexpr size_t most_small_segments = 8;
constexpr uint64_t most_bytes_merged = 256 << 20;

std::vector<std::string> names_in(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error))
    names.push_back(entry.path().filename());
  return names;
}

void write_file(const std::string& path, std::string_view bytes) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file || !write_all(file.get(), bytes))
    throw Error(last_error());
}

/// For each document of each segment, its file or `no_entry`.
std::vector<std::vector<uint32_t>> find_owners(const IndexContents& contents) {
  std::vector<std::vector<uint32_t>> owners;
  owners.reserve(contents.segments.size());
  for (const auto& segment : contents.segments)
    owners.emplace_back(segment.file.document_count, no_entry);
  for (uint32_t file = 0; file < contents.files.size(); ++file) {
    const FileEntry& entry = contents.files[file].entry;
    for (uint32_t document = 0; document < entry.document_count; ++document)
      owners.at(entry.segment).at(entry.first_document + document) = file;
  }
  return owners;
}

template <class Element>
void sort_by_path(std::vector<Element>& elements) {
  if (!std::ranges::is_sorted(elements, {}, &Element::path))
    std::ranges::stable_sort(elements, {}, &Element::path);
  elements.erase(std::ranges::unique(elements, {}, &Element::path).begin(), elements.end());
}

} // namespace

uint32_t IndexContents::add_segments_of(const Index& index) {
  const uint32_t first = segments.size();
  for (size_t number = 0; number < index.segments().size(); ++number) {
    const Segment& segment = index.segments()[number];
    segments.push_back(
        {{index.segment_names()[number], segment.file().identity(), segment.document_count()},
         &segment});
  }
  return first;
}

bool is_index_folder(const std::string& folder) {
  return !home_of_index(folder).empty() || access(join_path(folder, lock_name).c_str(), F_OK) == 0;
}

IndexWriter::IndexWriter(std::string folder, const std::function<void()>& on_wait)
    : folder_(std::move(folder)) {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  // Writing would replace a `.gitignore`, `manifest` or `roots` that is the user's own.
  if (!names_in(folder_).empty() && !is_index_folder(folder_))
    throw Error("it holds other files; name an empty or new folder");
  lock_ =
      Descriptor(open(join_path(folder_, lock_name).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!lock_) {
    errno = error ? error.value() : errno;
    throw Error(last_error());
  }
  if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno == EWOULDBLOCK)
      on_wait();
    if (flock(lock_.get(), LOCK_EX) != 0)
      throw Error(last_error());
  }
  replace(".gitignore", "*\n");
  std::random_device random;
  segment_prefix_ = fmt::format("{:08x}{:08x}-", random(), random());
}

IndexWriter::~IndexWriter() {
  if (!committed_ && segment_count_ > 0)
    remove_segments([&](std::string_view name) { return name.starts_with(segment_prefix_); });
}

std::string IndexWriter::new_segment_path() {
  return fmt::format("{}/{}{}{}", folder_, segment_prefix_, segment_count_++, segment_suffix);
}

std::string IndexWriter::copy_segment(const Segment& segment) {
  const std::string path = new_segment_path();
  write_file(path, segment.file().raw_bytes());
  return std::string(file_name(path));
}

void IndexWriter::commit(IndexContents contents) {
  sort_by_path(contents.files);
  sort_by_path(contents.folders);
  compact(contents);
  write_manifest(contents);
  committed_ = true;
  remove_segments([&](std::string_view name) {
    return std::ranges::none_of(contents.segments,
                                [&](const auto& segment) { return segment.file.name == name; });
  });
  keep_roots(contents.roots);
}

void IndexWriter::keep_roots(const std::vector<IndexRoot>& roots) {
  replace(roots_name, format_roots(roots, folder_));
}

void IndexWriter::compact(IndexContents& contents) {
  const auto owners = find_owners(contents);
  auto is_small = [](const IndexContents::NamedSegment& segment) {
    return segment.open != nullptr && segment.open->file().raw_bytes().size() < small_segment_size;
  };
  const bool many_small =
      std::cmp_greater(std::ranges::count_if(contents.segments, is_small), most_small_segments);

  std::vector<IndexContents::NamedSegment> kept;
  std::vector<MergeInput> inputs;
  std::vector<uint32_t> merged_files; // the owners of the inputs' live documents, in order
  uint64_t input_bytes = 0;
  auto adopt = [&](const std::vector<uint32_t>& files, IndexContents::NamedSegment segment) {
    for (uint32_t document = files.size(); document-- > 0;) {
      if (files[document] == no_entry)
        continue;
      contents.files[files[document]].entry.segment = kept.size();
      contents.files[files[document]].entry.first_document = document;
    }
    kept.push_back(std::move(segment));
  };
  auto merge = [&] {
    if (!inputs.empty())
      adopt(merged_files, {merge_segments(inputs, new_segment_path())});
    inputs.clear();
    merged_files.clear();
    input_bytes = 0;
  };

  for (size_t number = 0; number < contents.segments.size(); ++number) {
    const IndexContents::NamedSegment& segment = contents.segments[number];
    const size_t dead = std::ranges::count(owners[number], no_entry);
    if (dead == owners[number].size())
      continue;
    const bool mostly_dead = segment.open != nullptr && dead * 2 > owners[number].size();
    if (!mostly_dead && !(many_small && is_small(segment))) {
      adopt(owners[number], segment);
      continue;
    }
    inputs.push_back({segment.open});
    for (const uint32_t file : owners[number]) {
      inputs.back().live.push_back(file != no_entry);
      if (file != no_entry)
        merged_files.push_back(file);
    }
    input_bytes += segment.open->file().raw_bytes().size();
    if (input_bytes > most_bytes_merged)
      merge();
  }
  merge();
  contents.segments = std::move(kept);
}

void IndexWriter::write_manifest(const IndexContents& contents) {
  ManifestSummary summary{std::string(home_of_index(folder_)), contents.roots};
  for (const auto& segment : contents.segments)
    summary.segments.push_back(segment.file);

  std::vector<FileEntry> files;
  std::vector<FileEnds> file_ends(1);
  files.reserve(contents.files.size());
  file_ends.reserve(contents.files.size() + 1);
  for (const auto& file : contents.files) {
    files.push_back(file.entry);
    file_ends.push_back(
        {file_ends.back().path + file.path.size(), file_ends.back().record + file.record.size()});
  }
  std::string paths;
  std::string records;
  paths.reserve(file_ends.back().path);
  records.reserve(file_ends.back().record);
  for (const auto& file : contents.files) {
    paths += file.path;
    records += file.record;
  }
  std::string owners;
  for (const auto& of_segment : find_owners(contents))
    owners += bytes_of(of_segment);
  std::vector<FolderEntry> folders;
  std::string folder_texts;
  for (const auto& [path, stamp, listing] : contents.folders) {
    folders.push_back({stamp, folder_texts.size(), static_cast<uint32_t>(path.size()),
                       static_cast<uint32_t>(listing.size())});
    folder_texts.append(path).append(listing);
  }

  const std::string encoded_summary = encode(summary);
  const std::array<std::string_view, 10> sections = {
      encoded_summary, contents.notes, bytes_of(files),   bytes_of(file_ends), paths,
      records,         owners,         bytes_of(folders), folder_texts,        contents.intrinsics};
  write_checked_file(join_path(folder_, draft_name), sections);
  rename_into_place(manifest_name);
}

void IndexWriter::replace(std::string_view name, std::string_view text) {
  if (FileContents(join_path(folder_, name)).bytes() == text)
    return;
  write_file(join_path(folder_, draft_name), text);
  rename_into_place(name);
}

void IndexWriter::rename_into_place(std::string_view name) {
  if (rename(join_path(folder_, draft_name).c_str(), join_path(folder_, name).c_str()) != 0)
    throw Error(last_error());
}

void IndexWriter::remove_segments(const std::function<bool(std::string_view)>& unwanted) const {
  for (const std::string& name : names_in(folder_))
    if (name.ends_with(segment_suffix) && unwanted(name))
      unlink(join_path(folder_, name).c_str());
}

} // namespace irscan
