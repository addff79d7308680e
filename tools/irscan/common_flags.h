// The flags that several commands share.
#pragma once

#include "scanner/scan/scan.h"
#include "support/output.h"
#include "support/terminal.h"
#include "tools/irscan/command_line.h"

#include <cstdint>
#include <string>
#include <vector>

namespace irscan {

/// Whether a command takes --llvm more than once. With `one_per_file` it takes it once, and
/// without it the command itself asks each file's settings.
enum class Llvms : uint8_t { one, several, one_per_file };

/// --llvm, --index, --no-index, --no-config, -j and --color.
class CommonFlags {
public:
  CommonFlags(CommandLine& line, WorkspaceOptions& workspace, Llvms llvms = Llvms::one);

  /// How many of the first `words` are these flags and their values.
  static size_t count_leading(const std::vector<std::string>& words);

  /// Call it once the line is parsed: it chooses the LLVMs, and limits the threads, of all that
  /// follows.
  void apply() const;
  /// Whether the flag or the environment names an LLVM, which then wins over the settings.
  bool names_llvm() const;
  Palette palette(const Output& output) const;

private:
  const WorkspaceOptions& workspace_;
  Llvms takes_;
  bool no_config_ = false;
  std::vector<std::string> llvms_;
  uint32_t threads_ = 0;
  std::string color_ = "auto";
};

/// --report and -o.
struct ReportFlags {
  ReportFlags(CommandLine& line, const std::vector<std::string>& formats);

  std::string format = "text";
  std::string output_path;
};

/// Throws Error if --allow-incomplete-ir was given, and a chosen LLVM lacks it.
void check_incomplete_ir(const VerifyOptions& options);

/// --include, --exclude and --no-ignore.
void add_selection_flags(CommandLine& line, FileSelection& selection);

/// --timeout, --max-size, --max-memory and --in-process.
void add_limit_flags(CommandLine& line, Limits& limits);

} // namespace irscan
