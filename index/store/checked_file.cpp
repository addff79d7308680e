#include "index/store/checked_file.h"

#include "support/descriptor.h"
#include "support/hash.h"
#include "support/paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fcntl.h>
#include <unistd.h>
#include <vector>

namespace irscan {

constexpr uint64_t page_size = 4096;
constexpr std::array<char, 8> magic = {'i', 'r', 's', 'c', 'a', 'n', '\0', '\n'};

struct CheckedFile::Header {
  struct Section {
    uint64_t offset;
    uint64_t size;
  };

  std::array<char, 8> magic;
  uint64_t version;
  uint64_t pages; ///< before the trailer
  uint64_t identity;
  std::array<Section, 14> sections;
};

static uint64_t round_up(uint64_t size, uint64_t unit) { return (size + unit - 1) / unit * unit; }

/// Sections start on pages so that each can be hashed and written from where it lies in memory.
uint64_t write_checked_file(const std::string& path, std::span<const std::string_view> sections) {
  static_assert(sizeof(CheckedFile::Header) == 256);
  CheckedFile::Header header{magic, index_format_version};
  std::vector<uint64_t> sums(1);
  std::string page;
  auto padded = [&](std::string_view bytes) -> std::string_view {
    if (bytes.size() == page_size)
      return bytes;
    page.assign(bytes).resize(page_size);
    return page;
  };
  for (size_t number = 0; number < sections.size(); ++number) {
    const std::string_view section = sections[number];
    header.sections.at(number) = {sums.size() * page_size, section.size()};
    for (size_t at = 0; at < section.size(); at += page_size)
      sums.push_back(hash_bytes(padded(section.substr(at, page_size))));
  }
  header.pages = sums.size();
  header.identity = hash_bytes(bytes_of(sums));
  const std::string_view first_page = padded(bytes_of(std::span(&header, 1)));
  sums[0] = hash_bytes(first_page);

  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  bool written = file && write_all(file.get(), first_page);
  for (const std::string_view section : sections) {
    page.assign(round_up(section.size(), page_size) - section.size(), '\0');
    written = written && write_all(file.get(), section) && write_all(file.get(), page);
  }
  if (written && write_all(file.get(), bytes_of(sums)))
    return header.identity;
  const std::string cause = last_error();
  unlink(path.c_str());
  throw Error(cause);
}

CheckedFile::CheckedFile(const std::string& path)
    : name_(file_name(path)), contents_(path, FileContents::Access::sparse) {
  if (!contents_)
    fail("cannot be read: " + contents_.error());
  const uint64_t size = raw_bytes().size();
  if (size < page_size)
    fail("is cut short");
  if (header().magic != magic)
    fail("is damaged");
  if (header().version != index_format_version)
    fail(fmt::format("has format version {}, not {}", header().version, index_format_version));
  if (header().pages > size || header().pages * (page_size + sizeof(uint64_t)) != size)
    fail("is cut short or damaged");
  page_checked_ = std::make_unique<std::atomic<bool>[]>(header().pages);
  check_range(0, page_size);
  const uint64_t end = header().pages * page_size;
  for (const auto& section : header().sections)
    if (section.offset % page_size != 0 || section.offset > end ||
        section.size > end - section.offset)
      fail("is damaged");
}

const CheckedFile::Header& CheckedFile::header() const {
  return *reinterpret_cast<const Header*>(raw_bytes().data());
}

uint64_t CheckedFile::size(size_t section) const { return header().sections[section].size; }

uint64_t CheckedFile::identity() const { return header().identity; }

std::string_view CheckedFile::read(size_t section, uint64_t offset, uint64_t size) const {
  const Header::Section& place = header().sections[section];
  if (offset > place.size || size > place.size - offset)
    fail("is damaged");
  check_range(place.offset + offset, size);
  return {raw_bytes().data() + place.offset + offset, size};
}

void CheckedFile::check_all() const { check_range(0, header().pages * page_size); }

void CheckedFile::check_range(uint64_t offset, uint64_t size) const {
  const char* bytes = raw_bytes().data();
  for (uint64_t page = offset / page_size; page * page_size < offset + size; ++page) {
    if (page_checked_[page].load(std::memory_order_relaxed))
      continue;
    const auto* sums = reinterpret_cast<const uint64_t*>(bytes + header().pages * page_size);
    if (hash_bytes({bytes + page * page_size, page_size}) != sums[page])
      fail("is damaged");
    page_checked_[page].store(true, std::memory_order_relaxed);
  }
}

void CheckedFile::fail(std::string_view problem) const {
  throw DamagedData(fmt::format("{} {}", name_, problem));
}

} // namespace irscan
