// Reads small files, maps large ones, and survives a file that is truncated while it is mapped, as
// happens when a build rewrites a .ll file during a scan.
//
// Touching a mapped page that now lies past the end of its file raises SIGBUS. The handler maps a
// page of zeros there, records its address in `lost_pages`, and returns, so the reader carries on
// with zeros. When the reader has finished, `shrank` looks for a recorded page within its mapping.
//
// A cut within the last page raises no signal: the kernel just zeroes the rest of that page. So
// `shrank` also compares the last eight bytes with what they were when the file was mapped.
#include "support/file_contents.h"

#include "support/descriptor.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <ctime>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace irscan {
namespace {

constexpr int64_t second_ns = 1'000'000'000;

/// A mapping costs more than a read of a small file, but less so if few of its pages are touched.
constexpr size_t smallest_mapped_whole = 512 << 10;
constexpr size_t smallest_mapped_sparsely = 64 << 10;

/// The pages that were lost under mappings that still exist. A free slot is null.
constinit std::array<std::atomic<char*>, 1024> lost_pages{};
constinit std::atomic<bool> any_page_lost{false};

/// The handler of SIGBUS, which is why the table is lock-free and of a fixed size.
void replace_lost_page(int signal_number, siginfo_t* fault, void*) {
  const size_t page_size = getpagesize();
  char* page = static_cast<char*>(fault->si_addr);
  page -= reinterpret_cast<uintptr_t>(page) % page_size;
  // Any other bus error ends the program as it would have without the handler.
  if (fault->si_code != BUS_ADRERR ||
      mmap(page, page_size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != page) {
    signal(signal_number, SIG_DFL);
    raise(signal_number);
    return;
  }
  any_page_lost = true;
  for (auto& slot : lost_pages) {
    char* known = nullptr;
    if (slot.compare_exchange_strong(known, page))
      return;
    // A reader goes on to lose the next page too. Moving the slot along keeps one long file from
    // filling the table.
    if (known + page_size == page && slot.compare_exchange_strong(known, page))
      return;
  }
}

void catch_lost_pages() {
  [[maybe_unused]] static const int installed = [] {
    struct sigaction action{};
    action.sa_sigaction = replace_lost_page;
    action.sa_flags = SA_SIGINFO;
    return sigaction(SIGBUS, &action, nullptr);
  }();
}

uint64_t tail_of(std::string_view bytes) {
  uint64_t tail = 0;
  std::memcpy(&tail, bytes.data() + bytes.size() - sizeof tail, sizeof tail);
  return tail;
}

/// Reads until `size` bytes are in or the file ends; -1 on an error.
ssize_t read_up_to(int descriptor, char* buffer, size_t size) {
  size_t done = 0;
  while (done < size) {
    const ssize_t count = read(descriptor, buffer + done, size - done);
    if (count == 0)
      break;
    if (count < 0 && errno != EINTR)
      return -1;
    done += std::max<ssize_t>(count, 0);
  }
  return static_cast<ssize_t>(done);
}

} // namespace

FileStamp FileStamp::of(const struct stat& status) {
  auto nanoseconds = [](const timespec& time) {
    // Unsigned, so that a date centuries away wraps around.
    return static_cast<int64_t>(static_cast<uint64_t>(time.tv_sec) * second_ns + time.tv_nsec);
  };
  return {static_cast<uint64_t>(status.st_size), nanoseconds(status.st_mtim),
          nanoseconds(status.st_ctim), status.st_ino};
}

bool is_racy(const FileStamp& stamp, int64_t read_at_ns) {
  // The kernel's file clock ticks at least every 10 ms; a time in whole seconds suggests a file
  // system such as FAT, which keeps only every other second.
  const int64_t tick_ns = stamp.changed_ns % second_ns == 0 ? 2 * second_ns : second_ns / 50;
  return stamp.changed_ns > read_at_ns - tick_ns;
}

int64_t wall_clock_ns() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  return now.tv_sec * second_ns + now.tv_nsec;
}

FileContents::FileContents(const std::string& path, Access access) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) {
    error_ = last_error();
  } else if (!S_ISREG(status.st_mode)) {
    error_ = "not a regular file";
  } else {
    stamp_ = FileStamp::of(status);
    load(file.get(), access);
  }
}

void FileContents::load(int descriptor, Access access) {
  const size_t size = stamp_.size;
  const bool whole = access == Access::whole;
  if (size >= (whole ? smallest_mapped_whole : smallest_mapped_sparsely)) {
    catch_lost_pages();
    void* mapping =
        mmap(nullptr, size, PROT_READ, MAP_PRIVATE | (whole ? MAP_POPULATE : 0), descriptor, 0);
    if (mapping == MAP_FAILED) {
      error_ = last_error();
      return;
    }
    data_ = {static_cast<char*>(mapping), Release{size}};
    size_ = size;
    mapped_tail_ = tail_of(bytes());
    return;
  }
  data_ = {new char[size], Release{0}};
  const ssize_t count = read_up_to(descriptor, data_.get(), size);
  if (count < 0)
    error_ = last_error();
  else
    size_ = count;
}

FileContents FileContents::standard_input(uint64_t max_size) {
  static const FileContents kept = read_standard_input(max_size);
  FileContents view;
  view.data_ = {kept.data_.get(), Release{.is_borrowed = true}};
  std::tie(view.size_, view.stamp_, view.error_) = std::tie(kept.size_, kept.stamp_, kept.error_);
  return view;
}

FileContents FileContents::read_standard_input(uint64_t max_size) {
  FileContents input;
  for (size_t capacity = 64 << 10;; capacity *= 2) {
    // At most one byte more than the limit, which is enough to tell that the input exceeds it.
    capacity = std::min<uint64_t>(capacity - 1, max_size) + 1;
    decltype(data_) grown(new char[capacity], Release{0});
    std::copy_n(input.data_.get(), input.size_, grown.get());
    input.data_ = std::move(grown);
    const ssize_t count =
        read_up_to(STDIN_FILENO, input.data_.get() + input.size_, capacity - input.size_);
    if (count < 0) {
      input.error_ = last_error();
      return input;
    }
    input.stamp_.size = input.size_ += count;
    if (input.size_ > max_size)
      input.error_ = fmt::format("longer than the limit of {} bytes", max_size);
    if (!input || input.size_ < capacity)
      return input;
  }
}

bool FileContents::shrank() const {
  if (size_ < stamp_.size || (mapped_tail_ != 0 && tail_of(bytes()) != mapped_tail_))
    return true;
  return any_page_lost && std::ranges::any_of(lost_pages, [&](const char* page) {
           return page >= data_.get() && page < data_.get() + size_;
         });
}

void FileContents::Release::operator()(char* data) const {
  if (is_borrowed)
    return;
  if (mapped_size == 0) {
    delete[] data;
    return;
  }
  if (any_page_lost)
    for (auto& slot : lost_pages)
      if (char* page = slot; page >= data && page < data + mapped_size)
        slot = nullptr;
  munmap(data, mapped_size);
}

} // namespace irscan
