#include "support/version.h"

#include <link.h>
#include <span>

namespace irscan {

std::string_view irscan_version() { return IRSCAN_VERSION; }

std::string_view build_id() {
  std::string_view id;
  // The first object that the loader lists is the program itself.
  dl_iterate_phdr(
      [](dl_phdr_info* program, size_t, void* result) {
        for (const auto& header : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
          if (header.p_type != PT_NOTE)
            continue;
          // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers
          const char* notes = reinterpret_cast<const char*>(program->dlpi_addr + header.p_vaddr);
          auto padded = [](size_t size) { return (size + 3) & ~size_t{3}; };
          for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= header.p_memsz;) {
            const auto* note = reinterpret_cast<const ElfW(Nhdr)*>(notes + at);
            at += sizeof *note + padded(note->n_namesz);
            if (note->n_type == NT_GNU_BUILD_ID)
              *static_cast<std::string_view*>(result) = {notes + at, note->n_descsz};
            at += padded(note->n_descsz);
          }
        }
        return 1;
      },
      &id);
  return id;
}

} // namespace irscan
