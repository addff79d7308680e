// The input is a list of edits to a small index. The checksums are then made right again, so the
// readers of the segment and the manifest meet the damage; they may only throw DamagedData.
#include "tests/fuzz/fuzz.h"

#include "index/store/index_writer.h"
#include "index/store/manifest_format.h"
#include "index/store/segment_builder.h"

#include <filesystem>

namespace irscan {
namespace {

using Sections = std::vector<std::string>;
constexpr size_t sections_per_file = 14;

Sections sections_of(const std::string& path) {
  const CheckedFile file(path);
  Sections sections;
  for (size_t number = 0; number < sections_per_file; ++number)
    sections.emplace_back(file.read(number));
  return sections;
}

uint64_t write_sections(const std::string& path, const Sections& sections) {
  return write_checked_file(path, std::vector<std::string_view>(sections.begin(), sections.end()));
}

/// A sound index of a text file and a disassembled module.
struct Original {
  Original() {
    require(mkdtemp(folder.data()) != nullptr, "a temporary folder can be made");
    std::string text;
    for (int line = 0; line < 40; ++line)
      text += "%v" + std::to_string(line) + " = add i32 %a, 1\n";
    SegmentBuilder builder({.block_size = 128});
    builder.add_text(text, std::vector<uint32_t>{7}, /*is_plain=*/true);
    builder.add_table("a table");
    builder.add_stored({.part = "member.o", .text = text}, {});

    IndexWriter writer(folder, [] {});
    segment_path = writer.new_segment_path();
    writer.commit(
        {.roots = {{.path = "/tree"}},
         .segments = {{builder.write(segment_path)}},
         .files = {{"/tree/a.ll", {.segment = 0, .document_count = 1}, "record"},
                   {"/tree/b.bc", {.segment = 0, .first_document = 1, .document_count = 1}}},
         .folders = {{.path = "/tree", .listing = "listing"}}});
    manifest_path = folder + '/' + std::string(manifest_name);
    segment = sections_of(segment_path);
    manifest = sections_of(manifest_path);
  }
  ~Original() { std::filesystem::remove_all(folder); }

  std::string folder = std::filesystem::temp_directory_path() / "irscan-fuzz-XXXXXX";
  std::string segment_path;
  std::string manifest_path;
  Sections segment;
  Sections manifest;
};

/// An edit is four bytes: a file, a kind and a section; two of offset; and a value.
void apply_edits(std::string_view edits, bool to_manifest, Sections& sections) {
  for (; edits.size() >= 4; edits.remove_prefix(4)) {
    const auto byte = [&](size_t place) { return static_cast<uint8_t>(edits[place]); };
    std::string& section = sections[(byte(0) >> 3) % sections_per_file];
    if ((byte(0) & 1) != to_manifest || section.empty())
      continue;
    const size_t offset = (byte(1) | byte(2) << 8) % section.size();
    const int kind = byte(0) >> 1 & 3;
    if (kind == 0)
      section.resize(offset);
    else if (kind == 1)
      section.insert(offset, 1, edits[3]);
    else
      section[offset] = edits[3];
  }
}

/// Damage that stops one reader must not hide the next from the fuzzer.
void attempt(const std::function<void()>& read) {
  try {
    read();
  } catch (const DamagedData& error) {
    touch(error.what());
  }
}

void read_segment(const Segment& segment, const std::string& merged_path) {
  const auto read_blocks = [&](const BlockList& blocks) {
    for (const uint32_t number : blocks)
      touch(segment.part(segment.block(number).document));
  };
  for (const char* term : {"add", "v17", "zzz", "1"})
    attempt([&] { read_blocks(segment.blocks_with(term)); });
  using enum Segment::Position;
  for (const Segment::Position position : {prefix, suffix, anywhere})
    for (const char* fragment : {"v", "3"})
      attempt([&] { read_blocks(segment.blocks_with_fragment(fragment, position)); });
  attempt([&] {
    for (uint32_t document = 0; document < segment.document_count(); ++document) {
      segment.first_block(document);
      segment.is_plain(document);
      touch(segment.table(document));
      touch(segment.stored_text(document).value_or(""));
    }
  });
  attempt([&] {
    std::string text;
    for (size_t place = 0; segment.document_count() > 1 && place < segment.blocks_of(1).size();)
      segment.append_stored_block(text, 1, place++);
  });
  attempt([&] {
    const MergeInput input{&segment, std::vector(segment.document_count(), true)};
    merge_segments({&input, 1}, merged_path);
  });
}

void read_manifest(const Index& index) {
  for (uint32_t file = 0; file < index.file_count(); ++file)
    attempt([&] {
      touch(index.path(file));
      touch(index.record(file));
    });
  for (uint32_t folder = 0; folder < index.folder_count(); ++folder)
    attempt([&] { touch(index.folder(folder).listing); });
  attempt([&] { index.files_within("/tree"); });
  attempt([&] { index.find_folder("/tree"); });
  for (uint32_t segment = 0; segment < index.segments().size(); ++segment)
    attempt([&] { index.file_of(segment, 1); });
}

} // namespace

void fuzz(std::string_view input) {
  static const Original original;
  Sections segment = original.segment;
  apply_edits(input, false, segment);
  Sections manifest = original.manifest;
  auto summary = decode<ManifestSummary>(manifest[manifest_section::summary]);
  summary.segments.at(0).identity = write_sections(original.segment_path, segment);
  manifest[manifest_section::summary] = encode(summary);
  apply_edits(input, true, manifest);
  write_sections(original.manifest_path, manifest);

  attempt([&] { read_segment(Segment(original.segment_path), original.folder + "/merged"); });
  attempt([&] { read_manifest(*Index::open(original.folder)); });
}

} // namespace irscan
