#include "support/paths.h"

#include "support/characters.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <filesystem>
#include <strings.h>
#include <unistd.h>

namespace irscan {

std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view folder_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? "" : path.substr(0, std::max<size_t>(slash, 1));
}

std::string_view suffix_of(std::string_view path) {
  const std::string_view name = file_name(path);
  return name.substr(std::min(name.rfind('.'), name.size()));
}

bool has_suffix(std::string_view path, std::string_view suffix) {
  const std::string_view tail = path.substr(path.size() - std::min(suffix.size(), path.size()));
  return tail.size() == suffix.size() && tail[0] == suffix[0] &&
         strncasecmp(tail.begin(), suffix.begin(), suffix.size()) == 0;
}

bool has_any_suffix(std::string_view path, std::initializer_list<std::string_view> suffixes) {
  return std::ranges::any_of(suffixes, [&](auto suffix) { return has_suffix(path, suffix); });
}

std::string join_path(std::string_view folder, std::string_view rest) {
  std::string path;
  path.reserve(folder.size() + 1 + rest.size());
  path += folder;
  if (!folder.empty() && !rest.empty() && !folder.ends_with('/'))
    path += '/';
  path += rest;
  return path;
}

std::string normal_path(std::string_view path) {
  std::string normal = std::filesystem::path(path).lexically_normal();
  if (normal.size() > 1 && normal.ends_with('/'))
    normal.pop_back();
  return normal == "." ? "" : normal;
}

bool is_within(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && (path.size() == folder.size() || folder.empty() ||
                                      folder.ends_with('/') || path[folder.size()] == '/');
}

std::string_view path_below(std::string_view path, std::string_view folder) {
  path.remove_prefix(folder.size());
  return path.substr(path.starts_with('/') && !folder.empty() ? 1 : 0);
}

std::string relative_path(std::string_view path, std::string_view from) {
  if (is_within(path, from))
    return std::string(path_below(path, from));
  return std::filesystem::path(path).lexically_relative(from);
}

bool is_gone(const std::string& path) {
  return access(path.c_str(), F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

std::string percent_encoded(std::string_view path) {
  static constexpr auto is_plain = ascii::Set::alphanumeric_and("/-._~");
  std::string encoded;
  for (const char c : path)
    encoded +=
        is_plain(c) ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  return encoded;
}

std::string percent_decoded(std::string_view text, char plus) {
  std::string bytes;
  for (size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const char* digits = text.data() + at + 1;
    if (text[at] == '%' && at + 2 < text.size() &&
        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      bytes += char(byte);
      at += 2;
    } else {
      bytes += text[at] == '+' ? plus : text[at];
    }
  }
  return bytes;
}

} // namespace irscan
