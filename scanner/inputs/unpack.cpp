// An archive is taken apart one layer at a time: "a.tar.gz" gives a tar file, that gives its
// members, and a member may be packed in turn. All layers of a file draw on one budget, so an
// archive bomb ends at the limits however it is nested. Sizes that an archive claims are used only
// to give up early.
#include "scanner/inputs/unpack.h"

#include "index/lex/language.h"
#include "index/lex/printed_modules.h"
#include "scanner/inputs/containers.h"
#include "scanner/inputs/input.h"
#include "scanner/inputs/libarchive.h"
#include "scanner/inputs/logs.h"
#include "scanner/inputs/offloading.h"
#include "scanner/inputs/part_names.h"
#include "support/paths.h"
#include "support/terminal.h"
#include "support/text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Compression.h>

#include <algorithm>

namespace irscan {
namespace {

using Loss = Unpacked::Loss;
using Cause = Loss::Cause;

constexpr int most_layers = 8;
constexpr size_t longest_member_name = 1024;
/// Enough to tell what a file is.
constexpr size_t head_size = 8 << 10;
constexpr size_t step_size = 256 << 10;
/// In bytes that take as long. Without it, millions of empty archives would cost nothing.
constexpr uint64_t cost_of_a_layer = 4 << 10;
/// About what a module and its result take in memory. Millions of empty ones fit in a few MB.
constexpr uint64_t cost_of_a_member = 4 << 10;

/// macOS puts a "._a.ll" with the attributes of "a.ll" into its archives.
bool is_apple_double(std::string_view bytes) {
  return bytes.starts_with(std::string_view("\0\5\x16\7", 4));
}

bool is_worth_unpacking(std::string_view path, std::string_view head) {
  return !is_apple_double(head) &&
         (is_named_as_module(path) || is_named_as_archive(path) || starts_with_text(head) ||
          is_packed(head) || may_hold_bitcode(head));
}

/// Whether a file has modules, or text that a search should see as IR.
bool shows_ir(std::string_view path, std::string_view bytes, FileKind kind) {
  if (kind == FileKind::bitcode || is_named_as_module(path))
    return true;
  if (kind == FileKind::binary)
    return !open_binary(bytes).unreadable.empty();
  if (is_manual(path))
    return false;
  // A test may have parts that are IR, or decide the status of another member.
  const bool is_test_of_ir =
      contains_text(bytes, "RUN:") &&
      (contains_text(bytes, ".ll") || contains_text(bytes, ".bc") || has_line_of_ir(bytes));
  return is_test_of_ir || language_of_text(path, bytes) == Language::ll ||
         is_pass_log(path, bytes) || quotes_dumps(path, bytes) ||
         (has_suffix(path, ".ir") && has_line_of_ir(bytes));
}

class Unpacker {
public:
  explicit Unpacker(const Limits& limits) : limits_(limits), size_left_(limits.max_size) {}

  Unpacked run(std::string_view path, std::string_view bytes) && {
    open({.path = std::string(path)}, bytes);
    result_.size = held_;
    return std::move(result_);
  }

private:
  struct Place {
    std::string part;
    std::string path;
    int layers = 0; ///< around it
  };

  /// Why reading had to stop.
  struct Stop {
    Cause cause;
    std::string damage;
  };

  void open(const Place& archive, std::string_view bytes);
  void open_members(const Place& archive, std::string_view bytes, Packing packing);
  void open_bundle(const Place& place, const CompressedBundle& bundle);
  bool take_entry(const Place& place, ArchiveReader& reader, uint64_t claimed_size);
  void take_file(const Place& place, std::string bytes, std::optional<Stop> stop);
  std::optional<Stop> read(ArchiveReader& reader, std::string& bytes, uint64_t count);
  std::optional<Stop> check_room_for(uint64_t size) const;
  void lose(const Place& place, const Stop& stop, bool is_ir);

  /// A buffer that grows is copied to one of twice its size.
  uint64_t memory_left() const { return std::max(limits_.max_memory / 2, held_) - held_; }

  const Limits& limits_;
  uint64_t size_left_;
  uint64_t held_ = 0;
  PartNames names_;
  Unpacked result_;
};

std::optional<Unpacker::Stop> Unpacker::check_room_for(uint64_t size) const {
  if (size <= std::min(size_left_, memory_left()))
    return std::nullopt;
  return Stop{size_left_ <= memory_left() ? Cause::max_size : Cause::max_memory};
}

/// Appends `count` bytes, or all that the entry has left.
std::optional<Unpacker::Stop> Unpacker::read(ArchiveReader& reader, std::string& bytes,
                                             uint64_t count) {
  while (count > 0) {
    // One byte more than there is room for tells whether the entry exceeds it.
    const size_t wanted =
        std::min({count - 1, size_left_, memory_left(), uint64_t{step_size - 1}}) + 1;
    const size_t before = bytes.size();
    const bool is_sound = reader.read(bytes, wanted);
    const size_t got = bytes.size() - before;
    std::optional<Stop> stop = check_room_for(got);
    size_left_ -= std::min<uint64_t>(got, size_left_);
    held_ += got;
    if (!is_sound)
      return Stop{Cause::damage, reader.error()};
    if (stop || got < wanted)
      return stop;
    count -= got;
  }
  return std::nullopt;
}

void Unpacker::lose(const Place& place, const Stop& stop, bool is_ir) {
  std::string message;
  if (stop.cause == Cause::damage)
    message = stop.damage.empty()
                  ? std::string(damaged_archive_message)
                  : fmt::format("{} ({})", damaged_archive_message, trim(stop.damage));
  else if (stop.cause == Cause::depth)
    message = fmt::format("it is packed more than {} times over", most_layers);
  else if (stop.cause == Cause::max_size)
    message = fmt::format("the file unpacks to more than the limit (--max-size) of {}",
                          counted(limits_.max_size, "byte"));
  else
    message = fmt::format("unpacking the file takes more than the limit (--max-memory) of {}",
                          counted(limits_.max_memory, "byte"));
  held_ += cost_of_a_member;
  result_.losses.push_back({stop.cause, place.part, std::move(message), is_ir});
}

/// With a `stop`, `bytes` are only the start of the file.
void Unpacker::take_file(const Place& place, std::string bytes, std::optional<Stop> stop) {
  const FileKind kind = classify_file(place.path, bytes);
  const size_t size = bytes.size();
  if (kind == FileKind::archive) {
    const size_t files_before = result_.files.size();
    const size_t losses_before = result_.losses.size();
    open(place, bytes);
    if (stop) {
      // The members before the stop are kept. Those that it cut off are one loss, with its cause.
      const auto cut_off = std::span(result_.losses).subspan(losses_before);
      const bool is_ir = result_.files.size() > files_before || is_named_as_module(place.path) ||
                         std::ranges::any_of(cut_off, &Loss::is_ir);
      result_.losses.resize(losses_before);
      lose(place, *stop, is_ir);
    }
  } else if (stop) {
    lose(place, *stop, shows_ir(place.path, bytes, kind));
  } else if (shows_ir(place.path, bytes, kind)) {
    bytes.shrink_to_fit();
    held_ += cost_of_a_member;
    result_.files.push_back({place.part, place.path, std::move(bytes), kind});
    return;
  }
  held_ -= size;
}

/// False if a limit has been reached, so that later entries are lost too.
bool Unpacker::take_entry(const Place& place, ArchiveReader& reader, uint64_t claimed_size) {
  if (memory_left() == 0) {
    lose(place, {Cause::max_memory}, is_named_as_module(place.path));
    return false;
  }
  std::string bytes;
  std::optional<Stop> stop = read(reader, bytes, head_size);
  if (!stop && !is_worth_unpacking(place.path, bytes)) {
    held_ -= bytes.size();
    return true;
  }
  const uint64_t rest = claimed_size - std::min<uint64_t>(claimed_size, bytes.size());
  const bool is_refused = !stop && check_room_for(rest);
  if (is_refused)
    stop = check_room_for(rest);
  if (!stop && bytes.size() == head_size)
    stop = read(reader, bytes, UINT64_MAX);
  if (!stop && !reader.matches_checksum(bytes))
    stop = Stop{Cause::damage, "its checksum is wrong"};
  const bool can_go_on = !stop || is_refused || stop->cause == Cause::damage;
  take_file(place, std::move(bytes), std::move(stop));
  return can_go_on;
}

void Unpacker::open_members(const Place& archive, std::string_view bytes, Packing packing) {
  // A tar file's members are no larger than itself, and it has been counted already.
  const uint64_t size_left_before = size_left_;
  if (packing == Packing::tar)
    size_left_ += std::min<uint64_t>(bytes.size(), UINT64_MAX - size_left_);
  const size_t files_before = result_.files.size();
  const size_t losses_before = result_.losses.size();
  ArchiveReader reader(bytes, packing);
  while (const std::optional<ArchiveReader::Entry> entry = reader.next()) {
    std::string_view name = llvm::StringRef(entry->name).take_back(longest_member_name);
    consume(name, "./");
    const Place member{names_.unique(part_within(archive.part, name)),
                       normal_path(fmt::format("/{}/{}", archive.part, name)), archive.layers + 1};
    held_ += member.part.size(); // `names_` keeps it
    if (!take_entry(member, reader, entry->size)) {
      result_.losses.back().is_ir |= result_.files.size() > files_before;
      break;
    }
  }
  // If the archive breaks off within a member, that has the loss already.
  const bool is_known = result_.losses.size() > losses_before &&
                        result_.losses.back().cause == Cause::damage && result_.losses.back().is_ir;
  if (!reader.error().empty() && !is_known)
    lose({part_within(archive.part, "the rest")}, {Cause::damage, reader.error()},
         result_.files.size() > files_before);
  size_left_ = std::min(size_left_, size_left_before);
}

void Unpacker::open_bundle(const Place& place, const CompressedBundle& bundle) {
  namespace compression = llvm::compression;
  if (const std::optional<Stop> stop = check_room_for(bundle.unpacked_size))
    return lose(place, *stop, /*is_ir=*/is_named_as_module(place.path));
  if (const char* reason = compression::getReasonIfUnsupported(
          bundle.is_zstd ? compression::Format::Zstd : compression::Format::Zlib))
    throw Error(reason);
  size_t size = bundle.unpacked_size;
  size_left_ -= size;
  std::string bytes(size, '\0');
  const auto packed = llvm::arrayRefFromStringRef(bundle.packed);
  auto* const out = reinterpret_cast<uint8_t*>(bytes.data());
  if (llvm::Error error = bundle.is_zstd ? compression::zstd::decompress(packed, out, size)
                                         : compression::zlib::decompress(packed, out, size))
    return lose(place, {Cause::damage, llvm::toString(std::move(error))},
                is_named_as_module(place.path));
  bytes.resize(size);
  held_ += size;
  take_file(place, std::move(bytes), std::nullopt);
}

void Unpacker::open(const Place& archive, std::string_view bytes) {
  if (archive.layers == most_layers)
    return lose(archive, {Cause::depth}, is_named_as_module(archive.path));
  const std::optional<Packing> packing = packing_of(bytes);
  if (archive.layers > 0)
    size_left_ -= std::min(size_left_, cost_of_a_layer);
  if (packing && has_members(*packing))
    return open_members(archive, bytes, *packing);
  const Place inside{archive.part, std::string(without_compression_suffix(archive.path)),
                     archive.layers + 1};
  if (const std::optional<CompressedBundle> bundle = compressed_bundle_in(bytes))
    return open_bundle(inside, *bundle);
  if (!packing)
    return lose(archive, {Cause::damage, "it does not start as its name says"},
                is_named_as_module(archive.path));
  ArchiveReader reader(bytes, *packing);
  // libarchive takes some cut files of these two kinds for empty. An empty one ends in zeros, which
  // are its checksum or size.
  const bool may_be_empty = (packing != Packing::gzip || bytes.ends_with(std::string(8, '\0'))) &&
                            (packing != Packing::bzip2 || bytes.ends_with(std::string(4, '\0')));
  if (reader.next())
    take_entry(inside, reader, 0);
  else if (reader.error().empty() && may_be_empty)
    take_file(inside, "", std::nullopt);
  else
    lose(inside, {Cause::damage, reader.error()}, is_named_as_module(inside.path));
}

} // namespace

bool is_packed(std::string_view bytes) { return packing_of(bytes) || compressed_bundle_in(bytes); }

bool is_named_as_archive(std::string_view path) {
  return has_any_suffix(without_compression_suffix(path),
                        {".tar", ".tgz", ".txz", ".tzst", ".tbz2", ".zip"});
}

std::string_view without_compression_suffix(std::string_view path) {
  const bool has_one = has_any_suffix(path, {".gz", ".zst", ".zstd", ".xz", ".bz2", ".lz4"});
  return has_one ? path.substr(0, path.rfind('.')) : path;
}

std::string part_within(std::string_view outer, std::string_view inner) {
  return fmt::format("{}{}{}", outer, outer.empty() || inner.empty() ? "" : ", ", inner);
}

std::string Unpacked::problem() const {
  if (losses.empty())
    return {};
  const Loss& first = losses.front();
  return first.part.empty() ? first.message : first.part + ": " + first.message;
}

FileKind Unpacked::kind(std::string_view path) const {
  const bool has_ir = !files.empty() || std::ranges::any_of(losses, &Loss::is_ir);
  const auto is_limit = [](const Loss& loss) { return loss.cause != Cause::damage; };
  if ((has_ir || is_named_as_archive(path)) && std::ranges::any_of(losses, is_limit))
    return FileKind::too_large;
  return has_ir ? FileKind::archive : FileKind::binary;
}

Unpacked unpack(std::string_view path, std::string_view bytes, const Limits& limits) {
  return Unpacker(limits).run(path, bytes);
}

} // namespace irscan
