#include "helpers/sandbox.h"

#include "support/descriptor.h"
#include "support/file_contents.h"
#include "support/paths.h"

#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <spawn.h>
#include <stdexcept>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace irscan::testing {
namespace {

int memory_file(std::string_view contents = {}) {
  const int file = memfd_create("test", MFD_CLOEXEC);
  write_all(file, contents);
  lseek(file, 0, SEEK_SET);
  return file;
}

std::string read_file(const std::string& path) {
  const FileContents contents(path);
  if (!contents)
    throw std::runtime_error(path + ": " + contents.error());
  return std::string(contents.bytes());
}

std::string read_memory_file(int file) {
  return read_file("/proc/self/fd/" + std::to_string(file));
}

Words irscan_command(Words arguments) {
  arguments.insert(arguments.begin(), IRSCAN_PROGRAM);
  return arguments;
}

} // namespace

llvm::json::Object RunResult::json() const {
  auto value = llvm::json::parse(out);
  if (!value || value->getAsObject() == nullptr)
    throw std::runtime_error("not a JSON object: " + out + err);
  return *value->getAsObject();
}

Process::Process(const Words& command, const std::string& folder, std::string_view input)
    : id_(0), out_(memory_file()), err_(memory_file()) {
  const Descriptor in(memory_file(input));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out_, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err_, STDERR_FILENO);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  // A test that was started in the background would hand down an ignored SIGINT.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all_signals;
  sigfillset(&all_signals);
  posix_spawnattr_setsigdefault(&attributes, &all_signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  std::vector<char*> arguments;
  for (const std::string& word : command)
    arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  const int error =
      posix_spawnp(&id_, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    throw std::runtime_error("cannot start " + command[0]);
}

Process::~Process() {
  if (id_ != 0) {
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }
  close(out_);
  close(err_);
}

std::string Process::printed() const { return read_memory_file(out_) + read_memory_file(err_); }

RunResult Process::wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
          read_memory_file(out_), read_memory_file(err_)};
}

Sandbox::Sandbox() : folder_(std::filesystem::temp_directory_path() / "irscan-test-XXXXXX") {
  if (mkdtemp(folder_.data()) == nullptr)
    throw std::runtime_error("cannot make " + folder_);
  folder_ = std::filesystem::canonical(folder_);
  // What irscan links or learns of an LLVM must not land in the user's own cache.
  setenv("XDG_CACHE_HOME", (folder_ + ".cache").c_str(), 1);
  unsetenv("IRSCAN_LLVM");
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
  std::filesystem::remove_all(folder_ + ".cache", ignored);
}

std::string Sandbox::path(std::string_view relative) const { return join_path(folder_, relative); }

void Sandbox::write(std::string_view relative, std::string_view contents) const {
  const std::string file = path(relative);
  std::filesystem::create_directories(folder_of(file));
  const Descriptor out(open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!out || !write_all(out.get(), contents))
    throw std::runtime_error("cannot write " + file);
}

std::string Sandbox::read(std::string_view relative) const { return read_file(path(relative)); }

void Sandbox::copy_case(std::string_view name) const {
  write(name, read_file(join_path(source_path("tests/cases"), name)));
}

void Sandbox::assemble(std::string_view relative, std::string_view text) const {
  const RunResult run =
      Process({IRSCAN_LLVM_TOOLS_DIR "/llvm-as", "-disable-verify", "-o", "-"}, folder_, text)
          .wait();
  if (run.exit_code != 0)
    throw std::runtime_error(run.err);
  write(relative, run.out);
}

RunResult Sandbox::irscan(const Words& arguments, std::string_view input) const {
  return Process(irscan_command(arguments), folder_, input).wait();
}

Process Sandbox::start_irscan(const Words& arguments) const {
  return {irscan_command(arguments), folder_, {}};
}

RunResult Sandbox::shell(const std::string& line) const {
  return Process({"bash", "-c", "PATH=$0:$1:$PATH; " + line, std::string(folder_of(IRSCAN_PROGRAM)),
                  IRSCAN_LLVM_TOOLS_DIR},
                 folder_, {})
      .wait();
}

std::string source_path(std::string_view relative) {
  return join_path(IRSCAN_SOURCE_DIR, relative);
}

} // namespace irscan::testing
