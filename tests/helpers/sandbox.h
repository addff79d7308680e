// A temporary folder in which a test writes files and runs the real irscan.
#pragma once

#include "engine/engine.h"

#include <llvm/Config/abi-breaking.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/JSON.h>

#if LLVM_VERSION_MAJOR >= 21
#include <llvm/Config/Targets.h>
#endif

#include <string>
#include <string_view>
#include <sys/types.h>
#include <vector>

/// Ends a test of something that a build without engine/tuned/ lacks.
#define SKIP_WITHOUT_TUNED_ENGINE()                                                                \
  if (!irscan::prefers_tuned_engine())                                                             \
  GTEST_SKIP() << "it needs the tuned engine"

/// Ends a test that needs something which came with a later LLVM than the linked one.
#define SKIP_BEFORE_LLVM(major, what)                                                              \
  if (irscan::llvm_major_version() < (major))                                                      \
  GTEST_SKIP() << "this LLVM lacks " << (what)

/// Before LLVM 22, only a target that was built knows the data layout of its triples.
#define SKIP_WITHOUT_LAYOUT_OF(target)                                                             \
  if (!LLVM_HAS_##target##_TARGET)                                                                 \
  SKIP_BEFORE_LLVM(22, "the target " #target)

#define SKIP_WITHOUT_A_HANG()                                                                      \
  if (irscan::testing::llvm_has_assertions)                                                        \
  GTEST_SKIP() << "it needs a module on which LLVM hangs"

namespace irscan::testing {

/// With assertions, one of them ends LLVM on tests/cases/hang-scope-cycle.ll before it can hang.
constexpr bool llvm_has_assertions = LLVM_ENABLE_ABI_BREAKING_CHECKS;

using Words = std::vector<std::string>;

struct RunResult {
  int exit_code = 0; ///< 128 + N after signal N
  std::string out;
  std::string err;

  /// Standard output parsed as a JSON object; throws if it is none.
  llvm::json::Object json() const;
};

/// A program that is running; it is killed if the test does not wait for it.
class Process {
public:
  Process(const Words& command, const std::string& folder, std::string_view input);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }
  /// What it has printed so far, standard output first.
  std::string printed() const;
  RunResult wait();

private:
  pid_t id_;
  int out_;
  int err_;
};

class Sandbox {
public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  std::string path(std::string_view relative = {}) const;
  /// Makes the folders on the way too.
  void write(std::string_view relative, std::string_view contents) const;
  std::string read(std::string_view relative) const;
  /// Copies a file of tests/cases/ here, under the same name.
  void copy_case(std::string_view name) const;
  /// Writes `text` as bitcode, without verifying it.
  void assemble(std::string_view relative, std::string_view text) const;

  RunResult irscan(const Words& arguments, std::string_view input = {}) const;
  Process start_irscan(const Words& arguments) const;
  /// Runs a line of bash, with irscan and the linked LLVM's tools first on the PATH.
  RunResult shell(const std::string& line) const;

private:
  std::string folder_;
};

/// A path in the project's source tree.
std::string source_path(std::string_view relative);

} // namespace irscan::testing
