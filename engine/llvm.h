// The LLVMs that irscan can judge by: the one that is built in, and any that `--llvm` names.
#pragma once

#include "support/codec.h"
#include "support/file_contents.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irscan {

constexpr std::string_view builtin_name = "builtin";

/// The major version of the oldest that can be loaded.
constexpr unsigned oldest_llvm = 13;

/// A command may choose this many, and an index keeps the verdicts of as many.
constexpr size_t most_llvms = 12;

/// All that reports and the index know of an LLVM. Nothing can be loaded by it.
struct LlvmName {
  std::string which;    ///< as the user named it: "builtin", "23" or "build"
  std::string version;  ///< such as "22.1.8"
  std::string identity; ///< differs whenever a job's reply might, so stored replies go by it
  std::string place;    ///< stays the same when it is rebuilt; empty for the built-in one

  IRSCAN_FIELDS(which, version, identity, place)

  bool is_builtin() const { return place.empty(); }
  unsigned major_version() const;
  /// "LLVM 22.1.8" for the built-in one, and such as "LLVM 23.1.0 (--llvm build)" for another.
  std::string title() const;
  /// For a command that irscan advises: " --llvm build", or nothing for the built-in one.
  std::string flag() const { return is_builtin() ? "" : " --llvm " + which; }
};

struct StampedFile {
  std::string path;
  FileStamp stamp; ///< all zeros if there was no such file

  static StampedFile of(std::string path);
  bool operator==(const StampedFile&) const = default;
  IRSCAN_FIELDS(path, stamp.size, stamp.modified_ns, stamp.changed_ns, stamp.inode)
};

/// Each lasts as long as the process.
struct Llvm : LlvmName {
  std::vector<std::string> libraries; ///< what a worker loads; none for the built-in one
  std::vector<StampedFile> files;     ///< those, and the others of LLVM's that they bring along

  /// Before LLVM 22 only a target knows its data layout, and it aborts on a triple that it refuses.
  bool finding_a_layout_may_abort() const { return major_version() < 22; }
  bool can_read_incomplete_ir() const { return major_version() >= 18; }
};

const Llvm& builtin_llvm();

/// `which` is "builtin", a major version, a library, an install prefix or a build folder. It must
/// come from the user, never from a tree or an index, since its code is run. Throws Error if it is
/// not found or cannot be loaded.
const Llvm& open_llvm(const std::string& which);

/// The same LLVM with its passes and targets, which the built-in one lacks and a static build is
/// first linked without. Throws Error, with what to install or build, if they are not to be had.
const Llvm& with_passes(const Llvm& llvm);

/// One of its programs, as a command: "opt-22", or a path. Empty if that very LLVM's is not found.
std::string own_tool(const Llvm& llvm, std::string_view name);

/// The tool frees all that it has built, which irscan may not, and so meets more of LLVM's bugs.
/// A hang counts too. False if the tool is not found.
bool crashes_llvm_as(const Llvm& llvm, std::string_view text);

/// The major versions that `open_llvm` can find, in rising order.
std::vector<unsigned> installed_llvms();

/// Sets the LLVMs of this command. Call it before other threads start.
void choose_llvms(std::vector<const Llvm*> llvms);
/// The same, for a command that only reports what these have found earlier.
void choose_llvms_by_name(std::span<const LlvmName> names);

/// Until some are chosen, just the built-in one.
std::span<const Llvm* const> chosen_llvms();
/// The one that jobs go to, unless their `Limits` name another.
inline const Llvm& first_llvm() { return *chosen_llvms().front(); }

} // namespace irscan
