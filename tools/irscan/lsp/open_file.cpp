#include "tools/irscan/lsp/open_file.h"

#include "support/paths.h"
#include "support/text.h"

#include <filesystem>

namespace irscan {
namespace {

/// A URI such as "git:/src/a.mir?HEAD" stands for a version of that file. A buffer that has no file
/// yet gets a name in the current folder, by its language.
std::string path_of_item(Parameter item) {
  std::string_view uri = item["uri"].text();
  const bool is_file = take_until(uri, ':') == "file";
  if (consume(uri, "//"))
    uri.remove_prefix(std::min(uri.find('/'), uri.size())); // the host, which is mostly empty
  std::string path = percent_decoded(is_file ? uri : uri.substr(0, uri.find_first_of("?#")));
  if (path.starts_with('/') && (is_file || !suffix_of(path).empty()))
    return path;
  const Parameter language = item["languageId"];
  const bool is_mir = language.is_text() && contains_text(language.text(), "mir");
  return std::filesystem::absolute(is_mir ? "untitled.mir" : "untitled.ll");
}

} // namespace

OpenFile::OpenFile(Parameter item)
    : uri_(item["uri"].text()), version_(item["version"].integer()),
      buffer_(path_of_item(item), std::string(item["text"].text())) {}

void OpenFile::change(Parameter params) {
  names_.reset();
  version_ = params["textDocument"]["version"].integer();
  for (const Parameter change : params["contentChanges"].items()) {
    if (change["range"].is_given())
      buffer_.replace(change["range"].span_in(buffer_), change["text"].text());
    else
      buffer_ = Buffer(buffer_.path(), std::string(change["text"].text()));
  }
}

const BufferNames& OpenFile::names() {
  return names_ ? *names_ : names_.emplace(buffer_.path(), buffer_.text());
}

} // namespace irscan
