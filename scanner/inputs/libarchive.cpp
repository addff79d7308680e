#include "scanner/inputs/libarchive.h"

#include "scanner/inputs/fields.h"
#include "support/error.h"

#include <archive.h>
#include <archive_entry.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CRC.h>

#include <cerrno>
#include <clocale>
#include <dlfcn.h>
#include <numeric>

namespace irscan {
namespace {

constexpr const char* libarchive_name = "libarchive.so.13";

void* libarchive_function(const char* name) {
  static void* const library = [] {
    void* loaded = dlopen(libarchive_name, RTLD_NOW | RTLD_LOCAL);
    if (loaded == nullptr)
      throw Error(std::string("libarchive is needed to unpack it: ") + dlerror());
    return loaded;
  }();
  void* function = dlsym(library, name);
  if (function == nullptr)
    throw Error(std::string(libarchive_name) + " has no " + name);
  return function;
}

/// The library's function of that name, with the type that its header gives it.
#define LIBARCHIVE(name) reinterpret_cast<decltype(&::name)>(libarchive_function(#name))

int enable(archive* reader, Packing packing) {
  switch (packing) {
  case Packing::gzip:
    return LIBARCHIVE(archive_read_support_filter_gzip)(reader);
  case Packing::zstd:
    return LIBARCHIVE(archive_read_support_filter_zstd)(reader);
  case Packing::xz:
    return LIBARCHIVE(archive_read_support_filter_xz)(reader);
  case Packing::bzip2:
    return LIBARCHIVE(archive_read_support_filter_bzip2)(reader);
  case Packing::lz4:
    return LIBARCHIVE(archive_read_support_filter_lz4)(reader);
  case Packing::tar:
    return LIBARCHIVE(archive_read_support_format_tar)(reader);
  case Packing::zip:
    // The other reader of zip files may unpack a member just to pass it, with no limit.
    return LIBARCHIVE(archive_read_support_format_zip_seekable)(reader);
  }
  return ARCHIVE_FATAL;
}

int filter_code(Packing packing) {
  constexpr int codes[] = {ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_ZSTD, ARCHIVE_FILTER_XZ,
                           ARCHIVE_FILTER_BZIP2, ARCHIVE_FILTER_LZ4};
  return codes[size_t(packing)];
}

/// The oldest form, which automake still writes, has no magic. So this goes by the checksum.
bool starts_with_tar_header(llvm::StringRef bytes) {
  constexpr size_t header_size = 512;
  const llvm::StringRef field = bytes.substr(148, 8);
  unsigned checksum = 0;
  if (bytes.size() < header_size || !field.contains('\0') ||
      field.trim(llvm::StringRef(" \0", 2)).getAsInteger(8, checksum))
    return false;
  const auto sum = [](llvm::StringRef of) {
    return std::accumulate(of.bytes_begin(), of.bytes_end(), 0U);
  };
  // The field itself counts as blanks.
  return sum(bytes.take_front(header_size)) - sum(field) + sum("        ") == checksum;
}

/// libarchive converts names to the thread's locale, and in irscan's "C" it drops all but ASCII.
int read_header_in_utf8(archive* reader, archive_entry*& entry, std::string& name) {
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(utf8);
  const int status = LIBARCHIVE(archive_read_next_header)(reader, &entry);
  const bool has_entry = status == ARCHIVE_OK || status == ARCHIVE_WARN;
  const char* path = has_entry ? LIBARCHIVE(archive_entry_pathname)(entry) : nullptr;
  name = path != nullptr ? path : "a member with no readable name";
  uselocale(before);
  return status;
}

} // namespace

std::optional<Packing> packing_of(std::string_view bytes) {
  using namespace std::string_view_literals;
  const auto has_at = [&](size_t offset, std::string_view magic) {
    return bytes.size() > offset && bytes.substr(offset).starts_with(magic);
  };
  // pzstd starts with a frame that is to be skipped.
  if (bytes.starts_with("\x28\xB5\x2F\xFD") || bytes.starts_with("\x50\x2A\x4D\x18"))
    return Packing::zstd;
  if (bytes.starts_with("\x1F\x8B\x08"))
    return Packing::gzip;
  if (bytes.starts_with("\3757zXZ\0"sv))
    return Packing::xz;
  if (bytes.starts_with("BZh") && (has_at(4, "1AY&SY") || has_at(4, "\x17rE8P\x90")))
    return Packing::bzip2;
  if (bytes.starts_with("\x04\x22\x4D\x18"))
    return Packing::lz4;
  if (bytes.starts_with("PK\3\4"))
    return Packing::zip;
  // The magic tells even a header that is damaged.
  if (has_at(257, "ustar\0"sv) || has_at(257, "ustar  \0"sv) || starts_with_tar_header(bytes))
    return Packing::tar;
  return std::nullopt;
}

ArchiveReader::ArchiveReader(std::string_view bytes, Packing packing)
    : gzip_file_(packing == Packing::gzip ? bytes : ""), archive_(LIBARCHIVE(archive_read_new)()),
      owner_(archive_, LIBARCHIVE(archive_read_free)) {
  // A libarchive that was built without a compressor only warns, and would then run a program.
  if (archive_ == nullptr || enable(archive_, packing) != ARCHIVE_OK)
    throw Error("this system's libarchive cannot unpack it");
  if (!has_members(packing)) {
    // Left to itself, the library would take off every such layer, and the caller could not count
    // the bytes between them.
    LIBARCHIVE(archive_read_append_filter)(archive_, filter_code(packing));
    LIBARCHIVE(archive_read_support_format_raw)(archive_);
    LIBARCHIVE(archive_read_support_format_empty)(archive_);
  }
  // Joining tar files with `cat` leaves the mark of an end between them.
  if (packing == Packing::tar)
    LIBARCHIVE(archive_read_set_options)(archive_, "read_concatenated_archives");
  // A stream that fails at its start opens as an empty one, but with a message.
  if (LIBARCHIVE(archive_read_open_memory)(archive_, bytes.data(), bytes.size()) != ARCHIVE_OK ||
      (!has_members(packing) && LIBARCHIVE(archive_error_string)(archive_) != nullptr)) {
    note_error();
    is_open_ = false;
  }
}

void ArchiveReader::note_error() {
  if (LIBARCHIVE(archive_errno)(archive_) == ENOMEM)
    throw std::bad_alloc();
  const char* message = LIBARCHIVE(archive_error_string)(archive_);
  error_ = message != nullptr ? message : "it ends too soon";
}

std::optional<ArchiveReader::Entry> ArchiveReader::next() {
  for (Entry found; is_open_;) {
    archive_entry* entry = nullptr;
    const int status = read_header_in_utf8(archive_, entry, found.name);
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
      // After a fatal error, the library has only a complaint about being called again.
      if (status == ARCHIVE_EOF)
        error_.clear();
      else if (error_.empty())
        note_error();
      return std::nullopt;
    }
    error_.clear();
    if (LIBARCHIVE(archive_entry_filetype)(entry) == AE_IFREG &&
        LIBARCHIVE(archive_entry_hardlink)(entry) == nullptr) {
      found.size = LIBARCHIVE(archive_entry_size)(entry);
      return found;
    }
  }
  return std::nullopt;
}

bool ArchiveReader::read(std::string& to, size_t count) {
  const size_t start = to.size();
  to.resize(start + count);
  size_t done = 0;
  la_ssize_t got = 1;
  while (done < count &&
         (got = LIBARCHIVE(archive_read_data)(archive_, &to[start + done], count - done)) > 0)
    done += got;
  to.resize(start + done);
  if (got < 0)
    note_error();
  return got >= 0;
}

bool ArchiveReader::matches_checksum(std::string_view whole) const {
  if (gzip_file_.empty())
    return true;
  const Fields trailer(llvm::StringRef(gzip_file_).take_back(8));
  const uint64_t size = trailer.number(4, 4);
  // If `cat` has joined several gzip files, the trailer speaks only of the last.
  const llvm::StringRef last = size == uint32_t(whole.size())
                                   ? llvm::StringRef(whole)
                                   : llvm::StringRef(whole).take_back(size);
  return llvm::crc32(llvm::arrayRefFromStringRef(last)) == trailer.number(0, 4);
}

} // namespace irscan
