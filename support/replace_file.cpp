#include "support/replace_file.h"

#include "support/descriptor.h"
#include "support/file_contents.h"
#include "support/paths.h"

#include <fmt/format.h>

#include <cerrno>
#include <fcntl.h>
#include <filesystem>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

namespace irscan {
namespace {

std::string folder_holding(const std::string& path) { return join_path(folder_of(path), "."); }

/// /dev/stdout leads to /proc/self/fd/1, a link that stands for an open file. The shell would go
/// on writing to the old file if that were replaced.
bool lies_in_proc(const std::string& path) {
  struct statfs system{};
  return statfs(folder_holding(path).c_str(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

/// A network file system may report a full disk only when the file is closed.
bool write_and_close(int descriptor, std::string_view bytes) {
  const bool is_written = write_all(descriptor, bytes);
  return close(descriptor) == 0 && is_written;
}

void copy_permissions(const struct stat& old, int descriptor) {
  // Each may be refused, as on FAT, and that is no reason to lose the report.
  std::ignore = fchown(descriptor, -1, old.st_gid);
  std::ignore = fchown(descriptor, old.st_uid, -1);
  fchmod(descriptor, old.st_mode & ALLPERMS);
}

bool rename_draft_over(const std::string& path, std::string_view bytes) {
  const std::string draft =
      join_path(folder_of(path), fmt::format(".irscan-draft-{}-{}", getpid(), wall_clock_ns()));
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  const int descriptor =
      open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
  if (descriptor < 0)
    return false;
  if (exists)
    copy_permissions(old, descriptor);
  if (write_and_close(descriptor, bytes) && rename(draft.c_str(), path.c_str()) == 0)
    return true;
  const int cause = errno;
  unlink(draft.c_str());
  errno = cause;
  return false;
}

} // namespace

std::string replaceable_file(std::string path) {
  namespace fs = std::filesystem;
  constexpr int most_links = 40; // as in Linux
  std::error_code error;
  for (int links = 0; links <= most_links && !lies_in_proc(path); ++links) {
    const fs::file_type type = fs::symlink_status(path, error).type();
    if (type != fs::file_type::symlink)
      return type == fs::file_type::regular || type == fs::file_type::not_found ? path : "";
    path = fs::path(path).parent_path() / fs::read_symlink(path, error);
  }
  return {};
}

bool may_write(const std::string& path) {
  const auto is_writable = [](const std::string& name) {
    return faccessat(AT_FDCWD, name.c_str(), W_OK, AT_EACCESS) == 0;
  };
  return is_writable(path) || (errno == ENOENT && is_writable(folder_holding(path)));
}

bool replace_file(const std::string& path, std::string_view bytes) {
  if (rename_draft_over(path, bytes))
    return true;
  // The folder may be read-only or sticky, or the file be mounted by itself into a container.
  if (errno != EACCES && errno != EPERM && errno != EROFS && errno != EBUSY)
    return false;
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  return descriptor >= 0 && write_and_close(descriptor, bytes);
}

} // namespace irscan
