#include "scanner/inputs/packaging.h"

#include "scanner/inputs/fields.h"
#include "scanner/inputs/offloading.h"

namespace irscan {
namespace {

using llvm::StringRef;

constexpr uint64_t longest_section_name = 128;

/// Gathers what the sections of an object hold.
struct Sections {
  explicit Sections(StringRef object) : size_left(object.size()) {}

  void add(StringRef name, StringRef bytes) {
    // The first two are of -fembed-bitcode and rustc, and of -ffat-lto-objects.
    const bool is_own = name == ".llvmbc" || name == ".llvm.lto" || name == "__LLVM,__bitcode";
    const bool is_bundled = name.consume_front(bundle_magic);
    // Sections that overlap would multiply the work.
    if ((!is_own && !is_bundled && name != ".llvm.offloading") || bytes.size() > size_left)
      return;
    size_left -= bytes.size();
    if (is_own || is_bundled)
      members.push_back({is_own ? "" : name.str(), bytes});
    else
      std::ranges::move(offload_images(bytes), std::back_inserter(members));
  }

  uint64_t size_left;
  std::vector<Member> members;
};

void add_elf_sections(StringRef object, Sections& sections) {
  const bool is_64_bit = Fields(object).number(4, 1) == 2;
  const Fields file(object, /*is_little_endian=*/Fields(object).number(5, 1) == 1);
  const unsigned word = is_64_bit ? 8 : 4;
  const uint64_t table = file.number(24 + 2 * word, word);
  const uint64_t entry_size = is_64_bit ? 64 : 40;
  const auto offset_of = [&](uint64_t entry) { return file.number(entry + 8 + 2 * word, word); };
  const auto size_of = [&](uint64_t entry) { return file.number(entry + 8 + 3 * word, word); };

  // Numbers too large for the header are in the first entry.
  uint64_t count = file.number(36 + 3 * word, 2);
  uint64_t names_index = file.number(38 + 3 * word, 2);
  if (count == 0 && table != 0)
    count = std::min(size_of(table), object.size() / entry_size);
  if (names_index == 0xffff)
    names_index = file.number(table + 8 + 4 * word, 4);

  const uint64_t names = offset_of(table + names_index * entry_size);
  for (uint64_t i = 0; i < count; ++i) {
    const uint64_t entry = table + i * entry_size;
    sections.add(file.name(names + file.number(entry, 4), longest_section_name),
                 file.piece(offset_of(entry), size_of(entry)));
  }
}

void add_mach_o_sections(StringRef object, Sections& sections) {
  const bool is_64_bit = object[0] == '\xCF';
  const unsigned word = is_64_bit ? 8 : 4;
  const uint64_t segment_command = is_64_bit ? 0x19 : 0x1;
  const uint64_t section_size = is_64_bit ? 80 : 68;
  const Fields file(object);
  StringRef commands = file.piece(24 + word, file.number(20, 4));
  while (const uint64_t size = Fields(commands).number(4, 4)) {
    const StringRef bytes = commands.take_front(size);
    const Fields command(bytes);
    if (command.number(0, 4) == segment_command)
      for (uint64_t at = 40 + 4 * word; at < bytes.size(); at += section_size)
        sections.add(command.name(at + 16, 16).str() + ',' + command.name(at, 16).str(),
                     file.piece(command.number(at + 32 + 2 * word, 4),
                                command.number(at + 32 + word, word)));
    commands = commands.substr(size);
  }
}

/// COFF has no magic number; it starts with the machine.
bool is_coff(StringRef object) {
  const uint64_t machine = Fields(object).number(0, 2);
  return machine == 0x14c || machine == 0x8664 || machine == 0x1c4 || machine == 0xaa64 ||
         machine == 0xa641;
}

void add_coff_sections(StringRef object, Sections& sections) {
  const Fields file(object);
  const uint64_t table = 20 + file.number(16, 2);
  const uint64_t long_names = file.number(8, 4) + 18 * file.number(12, 4); // after the symbols
  for (uint64_t i = 0; i < file.number(2, 2); ++i) {
    const uint64_t entry = table + 40 * i;
    StringRef name = file.name(entry, 8);
    if (uint64_t offset = 0; name.starts_with("/") && !name.substr(1).getAsInteger(10, offset))
      name = file.name(long_names + offset, longest_section_name);
    sections.add(name, file.piece(file.number(entry + 20, 4), file.number(entry + 16, 4)));
  }
}

void add_wasm_sections(StringRef object, Sections& sections) {
  for (StringRef rest = object.substr(8); !rest.empty();) {
    uint64_t start = 1;
    const uint64_t size = Fields(rest).take_leb128(start);
    const StringRef section = rest.substr(start, size);
    uint64_t name_start = 0;
    const uint64_t name_size = Fields(section).take_leb128(name_start);
    if (rest[0] == 0)
      sections.add(section.substr(name_start, name_size), section.substr(name_start + name_size));
    rest = rest.substr(start + section.size());
  }
}

using SectionReader = void(StringRef object, Sections&);

/// Null unless `bytes` are an object.
SectionReader* section_reader_for(StringRef bytes) {
  if (bytes.starts_with("\177ELF"))
    return add_elf_sections;
  if (bytes.starts_with("\xCF\xFA\xED\xFE") || bytes.starts_with("\xCE\xFA\xED\xFE"))
    return add_mach_o_sections;
  if (bytes.starts_with(StringRef("\0asm", 4)))
    return add_wasm_sections;
  return is_coff(bytes) ? add_coff_sections : nullptr;
}

bool is_universal(StringRef bytes) {
  return bytes.starts_with("\xCA\xFE\xBA\xBE") || bytes.starts_with("\xCA\xFE\xBA\xBF");
}

/// Members that overlap would multiply the work, at each level of nesting again.
std::vector<Member> within_size(std::vector<Member> members, uint64_t size) {
  for (Member& member : members) {
    if (member.bytes.size() > size)
      member = {.name = member.name, .is_broken_off = true};
    size -= member.bytes.size();
  }
  return members;
}

std::vector<Member> archive_members(StringRef rest) {
  constexpr size_t header_size = 60;
  constexpr size_t longest_name = 4096;
  std::vector<Member> members;
  StringRef long_names;
  uint64_t size = 0;
  while (rest.size() >= header_size && !rest.substr(48, 10).trim().getAsInteger(10, size)) {
    StringRef name = rest.take_front(16).rtrim();
    StringRef bytes = rest.substr(header_size, size);
    const bool is_broken_off = bytes.size() < size;
    rest = rest.substr(header_size + size + size % 2);
    uint64_t number = 0;
    if (name == "//") {
      long_names = bytes;
    } else if (name.starts_with("#1/") && !name.substr(3).getAsInteger(10, number)) {
      name = Fields(bytes).name(0, number); // BSD puts it before the contents
      bytes = bytes.substr(number);
    } else if (name.starts_with("/") && !name.substr(1).getAsInteger(10, number)) {
      name = Fields(long_names).name(number, longest_name).split('\n').first;
    }
    name.consume_back("/");
    members.push_back({name.str(), bytes, is_broken_off});
  }
  if (!rest.trim(StringRef("\n\0", 2)).empty())
    members.push_back({.name = "the rest", .is_broken_off = true});
  return members;
}

std::vector<Member> universal_slices(StringRef bytes, bool is_64_bit) {
  constexpr uint64_t most_slices = 20; // a Java class has the same magic, and then a larger number
  const Fields file(bytes, /*is_little_endian=*/false);
  const unsigned word = is_64_bit ? 8 : 4;
  const uint64_t entry_size = is_64_bit ? 32 : 20;
  std::vector<Member> slices;
  const uint64_t count = file.number(4, 4);
  for (uint64_t i = 0; i < count && count <= most_slices; ++i) {
    const uint64_t place = 16 + i * entry_size;
    slices.push_back({"slice " + std::to_string(i + 1),
                      file.piece(file.number(place, word), file.number(place + word, word))});
  }
  return slices;
}

} // namespace

bool has_package_magic(std::string_view bytes) {
  return bytes.starts_with(archive_magic) || is_universal(bytes) ||
         bytes.starts_with(bundle_magic) || bytes.starts_with(offload_magic) ||
         section_reader_for(bytes) != nullptr;
}

std::vector<Member> members_of(std::string_view bytes) {
  if (bytes.starts_with(archive_magic))
    return archive_members(bytes.substr(archive_magic.size()));
  if (is_universal(bytes))
    return within_size(universal_slices(bytes, /*is_64_bit=*/bytes[3] == '\xBF'), bytes.size());
  if (bytes.starts_with(bundle_magic))
    return within_size(bundle_entries(bytes), bytes.size());
  if (bytes.starts_with(offload_magic))
    return offload_images(bytes);
  Sections sections(bytes);
  if (SectionReader* add_sections = section_reader_for(bytes))
    add_sections(bytes, sections);
  return std::move(sections.members);
}

} // namespace irscan
