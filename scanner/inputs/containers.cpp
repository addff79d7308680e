// A bitcode file is a magic number and a series of blocks, each of which starts with its kind and
// its length. A module is an identification block, a module block, and the next string table, which
// several modules may share. A linker joins whole files end to end, with zeros between them.
#include "scanner/inputs/containers.h"

#include "scanner/inputs/embedded_objects.h"
#include "scanner/inputs/offloading.h"
#include "scanner/inputs/part_names.h"
#include "scanner/inputs/unpack.h"
#include "support/text.h"

#include <llvm/ADT/Twine.h>
#include <llvm/Bitcode/LLVMBitCodes.h>
#include <llvm/Support/Endian.h>

namespace irscan {
namespace {

using llvm::StringRef;
using llvm::support::endian::read32le;

constexpr StringRef magic = "BC\xC0\xDE";
constexpr StringRef wrapper_magic = "\xDE\xC0\x17\x0B";
constexpr size_t wrapper_size = 20;

bool is_bitcode(StringRef bytes) {
  return bytes.starts_with(magic) || bytes.starts_with(wrapper_magic);
}

struct Piece {
  StringRef blocks;
  StringRef strings;
};

/// None when the blocks do not add up; LLVM is then left to say what is wrong.
std::vector<Piece> split_modules(StringRef rest) {
  constexpr size_t header_size = 8;
  std::vector<Piece> modules;
  size_t first_without_strings = 0;
  const char* identification = nullptr;
  while ((rest = rest.ltrim('\0')).size() >= header_size) {
    if (is_bitcode(rest)) {
      rest = rest.substr(rest.starts_with(magic) ? magic.size() : wrapper_size);
      first_without_strings = modules.size();
      continue;
    }
    const uint32_t start = read32le(rest.data());
    const uint64_t size = header_size + uint64_t{4} * read32le(rest.data() + 4);
    if ((start & 3) != llvm::bitc::ENTER_SUBBLOCK || size > rest.size())
      return {};
    const unsigned kind = (start >> 2) & 0xff;
    if (kind == llvm::bitc::MODULE_BLOCK_ID) {
      const char* first = identification ? identification : rest.data();
      modules.push_back({.blocks = {first, size_t(rest.data() + size - first)}});
    } else if (kind == llvm::bitc::STRTAB_BLOCK_ID) {
      for (; first_without_strings < modules.size(); ++first_without_strings)
        modules[first_without_strings].strings = rest.take_front(size);
    }
    identification = kind == llvm::bitc::IDENTIFICATION_BLOCK_ID ? rest.data() : nullptr;
    rest = rest.substr(size);
  }
  return modules;
}

/// Each module gets its own copy of a shared string table, which must not run away.
bool is_affordable(const std::vector<Piece>& modules, size_t file_size) {
  uint64_t total = 0;
  for (const Piece& module : modules)
    total += module.strings.size();
  return total <= 16 * file_size + (64 << 20);
}

void add_modules(std::vector<ModuleSource>& sources, StringRef bitcode, const std::string& part) {
  const ModuleSource whole{
      .part = part, .reading = {.reader = Reader::opt}, .is_bitcode = true, .in_file = bitcode};
  const std::vector<Piece> modules = split_modules(bitcode);
  if (modules.size() < 2 || !is_affordable(modules, bitcode.size()))
    return sources.push_back(whole);
  for (size_t i = 0; i < modules.size(); ++i) {
    ModuleSource& source = sources.emplace_back(whole);
    source.part = part_within(part, "module " + std::to_string(i + 1));
    source.rewritten = (magic + modules[i].blocks + modules[i].strings).str();
    source.is_rewritten = true;
  }
}

struct Contents {
  std::vector<Member> bitcode;
  std::vector<Unverified> unreadable;
};

/// The levels reach the bitcode in a device's object, in a host's object, in an archive, in a
/// universal file.
void collect_bitcode(Contents& contents, const Member& file, int levels_left = 4) {
  std::vector<Member>& found = contents.bitcode;
  if (is_bitcode(file.bytes))
    return found.push_back({file.name, file.bytes});
  if (const std::optional<Unverified> format = unreadable_device_format(file.bytes))
    return contents.unreadable.push_back(*format);
  if (levels_left == 0)
    return;
  for (Member& member : members_of(file.bytes)) {
    member.name = part_within(file.name, member.name);
    const size_t earlier = found.size();
    collect_bitcode(contents, member, levels_left - 1);
    // What is lost may have been modules too, so the member stays in the list to carry the error.
    // An `.a` may break off before its first bitcode.
    const bool is_archive = file.bytes.starts_with(archive_magic);
    if (member.is_broken_off &&
        (!found.empty() || (is_archive && contains_text(file.bytes, magic)))) {
      found.resize(earlier);
      found.push_back({member.name, file.bytes.substr(0, 0), /*is_broken_off=*/true});
    } else if (member.is_broken_off && !is_archive) {
      contents.unreadable.push_back(Unverified::damaged_archive);
    }
  }
}

Contents contents_of(std::string_view bytes) {
  Contents contents;
  collect_bitcode(contents, {.bytes = bytes});
  return contents;
}

void add_member(BitcodeModules& modules, PartNames& names, const Member& member) {
  add_modules(modules.sources, member.bytes, names.unique(member.name));
  if (member.is_broken_off)
    modules.sources.back().error = damaged_archive_message;
}

/// Adds the modules that the last ones, from `first_host` on, embed for their devices.
void add_device_modules(BitcodeModules& modules, PartNames& names, size_t first_host) {
  const size_t hosts_end = modules.sources.size();
  for (size_t host = first_host; host < hosts_end; ++host) {
    const std::string part = modules.sources[host].part;
    const StringRef bytes = modules.sources[host].bytes();
    const StringRef in_file = modules.sources[host].in_file;
    for (const std::string& binary :
         embedded_offload_binaries(bytes.substr(bytes.starts_with(magic) ? 0 : wrapper_size))) {
      Contents contents;
      collect_bitcode(contents, {part, binary});
      std::ranges::copy(contents.unreadable, std::back_inserter(modules.unreadable));
      const size_t first = modules.sources.size();
      for (const Member& member : contents.bitcode)
        add_member(modules, names, member);
      // `binary` is a copy, which does not last.
      for (ModuleSource& device : std::span(modules.sources).subspan(first)) {
        device.rewritten = std::string(device.bytes());
        device.is_rewritten = true;
        device.in_file = in_file;
      }
    }
  }
}

} // namespace

bool holds_bitcode(std::string_view bytes) { return !contents_of(bytes).bitcode.empty(); }

bool may_hold_bitcode(std::string_view head) {
  return is_bitcode(head) || has_package_magic(head) || head.starts_with("DXBC") ||
         head.starts_with("MTLB");
}

BitcodeModules open_binary(std::string_view bytes) {
  Contents contents = contents_of(bytes);
  BitcodeModules modules{.unreadable = std::move(contents.unreadable)};
  PartNames names;
  for (const Member& member : contents.bitcode) {
    const size_t first = modules.sources.size();
    add_member(modules, names, member);
    add_device_modules(modules, names, first);
  }
  return modules;
}

std::vector<ModuleSource> find_bitcode_modules(std::string_view bytes) {
  return open_binary(bytes).sources;
}

} // namespace irscan
