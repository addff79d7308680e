#include "scanner/inputs/input.h"

#include "index/lex/printed_modules.h"
#include "rules/lit/tools.h"
#include "scanner/inputs/containers.h"
#include "scanner/inputs/unpack.h"
#include "scanner/tree/workspace.h"
#include "support/paths.h"

namespace irscan {

bool is_named_as_module(std::string_view path) {
  return has_ir_suffix(without_compression_suffix(path)) || path == standard_input_path;
}

bool is_named_as_package(std::string_view path) {
  return has_any_suffix(without_compression_suffix(path),
                        {".ir", ".tar", ".tgz", ".txz", ".zip", ".a", ".lib", ".rlib", ".o"});
}

bool starts_with_text(std::string_view bytes) {
  constexpr size_t bytes_checked = 8000; // as git and grep decide it
  return bytes.substr(0, bytes_checked).find('\0') == std::string_view::npos;
}

FileKind classify_file(std::string_view path, std::string_view bytes) {
  if (holds_bitcode(bytes))
    return FileKind::bitcode;
  if (is_packed(bytes))
    return FileKind::archive;
  // To LLVM, a NUL in IR is a blank.
  const bool is_text =
      starts_with_text(bytes) || (is_named_as_module(path) && !has_suffix(path, ".bc") &&
                                  (starts_as_ir(bytes) || has_line_of_ir(bytes)));
  return is_text ? FileKind::text : FileKind::binary;
}

uint64_t Input::unpacked_size() const { return unpacked ? unpacked->size : 0; }

Input open_input(std::string_view path, std::string_view bytes, bool is_named,
                 const Limits& limits) {
  Input input{path, bytes, classify_file(path, bytes), is_named};
  if (input.kind != FileKind::archive)
    return input;
  try {
    input.unpacked = std::make_shared<Unpacked>(unpack(path, bytes, limits));
    return input;
  } catch (const Error& error) {
    input.error = error.what();
  } catch (const std::bad_alloc&) {
    input.error = "there is not enough memory to unpack it";
  }
  input.kind = FileKind::binary;
  return input;
}

} // namespace irscan
