#include "scanner/inputs/input.h"

#include "index/lex/printed_modules.h"
#include "rules/lit/tools.h"
#include "scanner/inputs/containers.h"
#include "scanner/inputs/logs.h"
#include "scanner/inputs/unpack.h"
#include "scanner/tree/workspace.h"
#include "support/paths.h"

namespace irscan {
namespace {

/// Without members, a tar file is all zeros, and a zip file is only the record that ends it.
bool is_empty_archive(std::string_view bytes) {
  return bytes.find_first_not_of('\0') == bytes.npos || bytes.starts_with("PK\5\6");
}

} // namespace

bool is_named_as_module(std::string_view path) {
  return has_ir_suffix(without_compression_suffix(path)) || path == standard_input_path;
}

bool is_named_as_package(std::string_view path) {
  return is_named_as_archive(path) ||
         has_any_suffix(without_compression_suffix(path), {".ir", ".a", ".lib", ".rlib", ".o"});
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
  // A failed download leaves an empty "a.ll.gz", which no compressor writes.
  if (bytes.empty() && without_compression_suffix(path) != path &&
      (is_named_as_module(path) || is_named_as_archive(path)))
    return FileKind::archive;
  if (starts_with_text(bytes))
    return FileKind::text;
  // It has lost its start, which unpacking will report.
  if (is_named_as_archive(path) && !is_empty_archive(bytes))
    return FileKind::archive;
  // A log has whatever else its programs printed.
  if (has_suffix(path, ".log") && is_pass_log(path, bytes))
    return FileKind::text;
  // To LLVM, a NUL in IR is a blank.
  const bool may_be_ir =
      (is_named_as_module(path) && !has_suffix(path, ".bc")) || has_suffix(path, ".ir");
  return may_be_ir && (starts_as_ir(bytes) || has_line_of_ir(bytes)) ? FileKind::text
                                                                     : FileKind::binary;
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
