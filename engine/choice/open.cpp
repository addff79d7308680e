// Opens an LLVM: finds it, links it if need be, has a worker try it, and hashes its files.
//
// That takes from a tenth of a second to a few seconds, and a search should take milliseconds. So
// what was learnt is kept in the user's cache folder, and holds while the files' stamps do. The
// identity is a hash of contents, not of stamps: a relink that changes nothing then costs no scan,
// and shards on several machines agree.
#include "engine/llvm.h"

#include "engine/choice/find.h"
#include "engine/choice/link.h"
#include "engine/engine.h"
#include "support/descriptor.h"
#include "support/hash.h"
#include "support/version.h"

#include <fmt/format.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <deque>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace irscan {
namespace {

struct LearntLlvm {
  std::string program; ///< another irscan may want other functions
  std::vector<StampedFile> sources;
  std::vector<StampedFile> files;
  std::string version;
  std::string identity;

  IRSCAN_FIELDS(program, sources, files, version, identity)
};

/// Never destroyed, since threads may run jobs until the process ends.
Llvm& new_llvm() {
  static auto* all = new std::deque<Llvm>;
  return all->emplace_back();
}

/// Empty if the user has none, or others can write there: libraries are loaded from it.
std::string cache_folder() {
  llvm::SmallString<128> folder;
  if (!llvm::sys::path::cache_directory(folder) || !folder.starts_with("/"))
    return {};
  folder += "/irscan";
  struct stat status{};
  const bool is_private =
      !llvm::sys::fs::create_directories(folder, true, llvm::sys::fs::owner_all) &&
      stat(folder.c_str(), &status) == 0 && status.st_uid == geteuid() &&
      (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
  return is_private ? std::string(folder) : "";
}

bool is_as_stamped(const StampedFile& file) { return StampedFile::of(file.path) == file; }

std::optional<LearntLlvm> recall_learnt(const std::string& path,
                                        const std::vector<StampedFile>& sources) {
  try {
    auto learnt = decode<LearntLlvm>(FileContents(path).bytes());
    if (learnt.program == build_id() && learnt.sources == sources &&
        std::ranges::all_of(learnt.files, is_as_stamped))
      return learnt;
  } catch (const DamagedData&) { // NOLINT(bugprone-empty-catch): it is learnt again
  }
  return std::nullopt;
}

LearntLlvm learn(const Llvm& llvm, std::vector<StampedFile> sources) {
  Hello hello = greet_engine({.llvm = &llvm});
  std::string hashes(build_id());
  for (const StampedFile& file : hello.files) {
    const FileContents contents(file.path);
    hashes += encode(hash_bytes(contents.bytes()));
    if (!contents || contents.shrank() || !is_as_stamped(file))
      throw Error(fmt::format("{} changed while it was loaded; let its build finish", file.path));
  }
  return {std::string(build_id()), std::move(sources), std::move(hello.files),
          std::move(hello.llvm_version), encode(hash_bytes(hashes))};
}

void open_found(Llvm& llvm, const FoundLlvm& found) {
  const bool is_static = !found.archives.empty();
  std::vector<StampedFile> sources;
  for (const std::string& path : is_static ? found.archives : found.libraries)
    sources.push_back(StampedFile::of(path));
  const std::string folder = cache_folder();
  const std::string stem = fmt::format("{}/llvm-{:016x}{}", folder, hash_bytes(found.place),
                                       found.wants_passes ? "-passes" : "");
  llvm.libraries = is_static ? std::vector{stem + ".so"} : found.libraries;

  // Shards that start together wait for the first to link.
  const Descriptor lock(
      folder.empty() ? -1 : open((stem + ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (is_static && !lock)
    throw Error("it has only static libraries, and there is no folder of your own to link them in; "
                "set XDG_CACHE_HOME to one");
  flock(lock.get(), LOCK_EX);
  std::optional<LearntLlvm> learnt = lock ? recall_learnt(stem, sources) : std::nullopt;
  if (!learnt) {
    if (is_static)
      link_archives(found, llvm.libraries.front());
    learnt = learn(llvm, std::move(sources));
    // Should this fail, the next command only takes as long as this one.
    if (lock)
      write_all(
          Descriptor(open(stem.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600)).get(),
          encode(*learnt));
  }
  llvm.version = std::move(learnt->version);
  llvm.identity = std::move(learnt->identity);
  llvm.files = std::move(learnt->files);
}

std::vector<const Llvm*>& chosen_list() {
  static auto* chosen = new std::vector{&builtin_llvm()};
  return *chosen;
}

} // namespace

StampedFile StampedFile::of(std::string path) {
  struct stat status{};
  const bool exists = stat(path.c_str(), &status) == 0;
  return {std::move(path), exists ? FileStamp::of(status) : FileStamp{}};
}

unsigned LlvmName::major_version() const {
  unsigned number = 0;
  llvm::StringRef(version).consumeInteger(10, number);
  return number;
}

std::string LlvmName::title() const {
  return is_builtin() ? "LLVM " + version : fmt::format("LLVM {} (--llvm {})", version, which);
}

const Llvm& open_llvm(const std::string& which) {
  if (which == builtin_name)
    return builtin_llvm();
  const FoundLlvm found = find_llvm(which);
  Llvm& llvm = new_llvm();
  llvm.which = which;
  llvm.place = found.place;
  try {
    open_found(llvm, found);
  } catch (const std::runtime_error& error) {
    throw Error(fmt::format("--llvm {}: {}{}", which, error.what(),
                            found.archives.empty() ? ""
                                                   : "\nIf its build is unfinished, 'ninja llvm-as "
                                                     "LLVMIRReader' makes all that irscan needs."));
  }
  return llvm;
}

const Llvm& with_passes(const Llvm& llvm) {
  const auto has_passes = [](const Llvm& tried) {
    return greet_engine({.llvm = &tried}).can_do(JobNumber::run_passes);
  };
  if (llvm.is_builtin()) {
    const unsigned major = llvm.major_version();
    if (std::ranges::count(installed_llvms(), major) == 0)
      throw Error(
          fmt::format("--passes: the built-in LLVM has no passes. Install the shared library "
                      "of LLVM {0} (on Debian, libllvm{0}), or name one with --llvm",
                      major));
    return with_passes(open_llvm(std::to_string(major)));
  }
  if (has_passes(llvm))
    return llvm; // NOLINT(bugprone-return-const-ref-from-parameter): each lasts as long as the
                 // process
  FoundLlvm found = find_llvm(llvm.which);
  Llvm& whole = new_llvm();
  whole.which = llvm.which;
  whole.place = found.place;
  try {
    if (llvm::sys::fs::is_directory(found.place)) {
      add_passes(found);
      open_found(whole, found);
      if (has_passes(whole))
        return whole;
    }
  } catch (const std::runtime_error& error) {
    throw Error(fmt::format("--llvm {}: {}\n'ninja opt' makes all that --passes needs.", llvm.which,
                            error.what()));
  }
  throw Error(fmt::format("--llvm {}: it lacks LLVMRunPasses, which --passes needs", llvm.which));
}

void choose_llvms(std::vector<const Llvm*> llvms) { chosen_list() = std::move(llvms); }

void choose_llvms_by_name(std::span<const LlvmName> names) {
  std::vector<const Llvm*> llvms;
  for (const LlvmName& name : names)
    llvms.push_back(&(new_llvm() = {name}));
  choose_llvms(std::move(llvms));
}

std::span<const Llvm* const> chosen_llvms() { return chosen_list(); }

} // namespace irscan
