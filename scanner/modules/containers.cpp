#include "scanner/modules/containers.h"

namespace irscan {

bool holds_bitcode(std::string_view bytes) {
  return bytes.starts_with("BC\xC0\xDE") || bytes.starts_with("\xDE\xC0\x17\x0B");
}

std::vector<ModuleSource> find_bitcode_modules(std::string_view bytes) {
  return {{.reading = {.reader = Reader::opt}, .is_bitcode = true, .in_file = bytes}};
}

} // namespace irscan
