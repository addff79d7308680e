// A bitcode file is a magic number and a series of blocks, each of which starts with its kind and
// its length. A module is an identification block, a module block, and the next string table, which
// several modules may share. A linker joins whole files end to end, with zeros between them.
#include "scanner/inputs/containers.h"

#include "scanner/inputs/packaging.h"
#include "scanner/inputs/part_names.h"

#include <llvm/ADT/Twine.h>
#include <llvm/Bitcode/LLVMBitCodes.h>
#include <llvm/Support/Endian.h>

namespace irscan {
namespace {

using llvm::StringRef;
using llvm::support::endian::read32le;

constexpr StringRef magic = "BC\xC0\xDE";
constexpr StringRef wrapper_magic = "\xDE\xC0\x17\x0B";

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
  constexpr size_t wrapper_size = 20;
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
    source.part += (part.empty() ? "module " : ", module ") + std::to_string(i + 1);
    source.rewritten = (magic + modules[i].blocks + modules[i].strings).str();
    source.is_rewritten = true;
  }
}

/// Two levels reach the members of the archives in a universal file.
void collect_bitcode(std::vector<Member>& found, const Member& file, int levels_left = 2) {
  const StringRef bitcode = is_bitcode(file.bytes) ? file.bytes : bitcode_section(file.bytes);
  if (is_bitcode(bitcode))
    return found.push_back({file.name, bitcode});
  if (levels_left == 0)
    return;
  for (Member& member : members_of(file.bytes)) {
    if (!file.name.empty())
      member.name = file.name + ", " + member.name;
    const size_t earlier = found.size();
    collect_bitcode(found, member, levels_left - 1);
    // What is lost may have been modules too, so the member stays in the list to carry the error.
    if (member.is_broken_off && !found.empty()) {
      found.resize(earlier);
      found.push_back({member.name, file.bytes.substr(0, 0), /*is_broken_off=*/true});
    }
  }
}

} // namespace

bool holds_bitcode(std::string_view bytes) {
  std::vector<Member> found;
  collect_bitcode(found, {.bytes = bytes});
  return !found.empty();
}

std::vector<ModuleSource> find_bitcode_modules(std::string_view bytes) {
  std::vector<Member> found;
  collect_bitcode(found, {.bytes = bytes});
  std::vector<ModuleSource> sources;
  PartNames names;
  for (const Member& member : found) {
    add_modules(sources, member.bytes, names.unique(member.name));
    if (member.is_broken_off)
      sources.back().error = "the archive is cut short or damaged";
  }
  return sources;
}

} // namespace irscan
