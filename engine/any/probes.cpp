#include "engine/any/probes.h"

#include "engine/any/instructions.h"
#include "support/descriptor.h"
#include "support/error.h"

#include <llvm/ADT/StringRef.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace irscan::any {
namespace {

/// Runs `work` in a child, and returns what it wrote on standard output before it ended or crashed.
std::string output_of_copy(void (*work)()) {
  std::array<int, 2> ends{-1, -1};
  const pid_t child = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  const Descriptor readable(ends[0]);
  Descriptor writable(ends[1]);
  if (child < 0)
    throw Error("cannot start a process: " + last_error());
  if (child == 0) {
    for (const int crash : {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGTRAP})
      signal(crash, [](int) { _exit(0); });
    std::set_terminate([] { _exit(0); });
    close(STDERR_FILENO);
    if (dup2(writable.get(), STDOUT_FILENO) < 0)
      _exit(1);
    [&]() noexcept { work(); }();
    _exit(0);
  }
  writable = Descriptor();
  std::string output;
  std::array<char, 4096> piece{};
  ssize_t size = 0;
  while ((size = TEMP_FAILURE_RETRY(read(readable.get(), piece.data(), piece.size()))) > 0)
    output.append(piece.data(), size);
  if (int status = 0; TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0 || status != 0 || size < 0)
    throw Error("a process that asked LLVM about itself was cut off");
  return output;
}

} // namespace

std::string printed_version() {
  const std::string output = output_of_copy([] {
    const std::array<const char*, 2> words = {"irscan", "--version"};
    api.ParseCommandLineOptions(words.size(), words.data(), "");
  });
  return llvm::StringRef(output)
      .split("LLVM version ")
      .second.take_while([](char c) { return c == '.' || (c >= '0' && c <= '9'); })
      .str();
}

unsigned count_intrinsics_by_trial() {
  const std::string marks = output_of_copy([] {
    for (unsigned id = 1;; ++id) {
      const std::string name = intrinsic_name(id);
      if (!name.starts_with("llvm.") || api.LookupIntrinsicID(name.data(), name.size()) != id)
        return;
      if (!write_all(STDOUT_FILENO, "."))
        _exit(1);
    }
  });
  return marks.size() + 1;
}

} // namespace irscan::any
