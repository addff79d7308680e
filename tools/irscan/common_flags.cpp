#include "tools/irscan/common_flags.h"

#include <fmt/format.h>
#include <tbb/global_control.h>

#include <cstdlib>

namespace irscan {

constexpr uint32_t most_threads = 1024;

static void choose_llvm_of_settings(const WorkspaceOptions& workspace) {
  const std::vector<const Settings*> all = settings_of_roots(workspace);
  const auto major_of = [](const Settings* settings) {
    return settings->llvm != 0 ? settings->llvm : builtin_llvm().major_version();
  };
  const Settings* chosen = *std::ranges::max_element(all, {}, &Settings::llvm);
  for (const Settings* other : all)
    if (major_of(other) != major_of(chosen))
      throw Error(fmt::format("{} asks for LLVM {}, but another PATH takes LLVM {}; run them "
                              "apart, or give --llvm",
                              chosen->path, chosen->llvm, major_of(other)));
  if (chosen->llvm == 0 || chosen->llvm == builtin_llvm().major_version())
    return;
  try {
    choose_llvms({&open_llvm(std::to_string(chosen->llvm))});
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", chosen->path, error.what()));
  }
}

static std::string llvm_of_environment() {
  const char* setting = std::getenv("IRSCAN_LLVM");
  return setting != nullptr ? setting : "";
}

static void choose_llvms_named(std::vector<std::string> names) {
  const bool is_from_setting = names.empty();
  if (is_from_setting)
    names.push_back(llvm_of_environment());
  std::vector<const Llvm*> llvms;
  for (const std::string& name : names) {
    if (name.empty())
      throw Error("--llvm takes a major version, a library or a folder, not ''");
    try {
      llvms.push_back(&open_llvm(name));
    } catch (const Error& error) {
      throw Error((is_from_setting ? "IRSCAN_LLVM: " : "") + std::string(error.what()));
    }
  }
  choose_llvms(std::move(llvms));
}

CommonFlags::CommonFlags(CommandLine& line, WorkspaceOptions& workspace, Llvms llvms)
    : workspace_(workspace), takes_(llvms) {
  line.list("--llvm", llvms_, "WHICH",
            llvms != Llvms::several
                ? "Use this LLVM: a major version, a libLLVM, a prefix or a build folder"
                : "Use this LLVM: a major version, a libLLVM, a prefix or a build folder; repeat "
                  "it to compare");
  line.path("--index", workspace.index_folder, "DIR",
            "Use the index in DIR, not the nearest .irscan");
  line.flag("--no-index", workspace.no_index, "Neither read nor write an index");
  line.flag("--no-config", no_config_, "Read no .irscan.toml");
  line.number("-j,--threads", threads_, 1, most_threads,
              "Use at most N threads (default: one for each core)");
  line.choice("--color", color_, {"auto", "always", "never"},
              "When to use colour (default: on a terminal, unless NO_COLOR is set)");
}

size_t CommonFlags::count_leading(const std::vector<std::string>& words) {
  size_t place = 0;
  while (place < words.size()) {
    const std::string& word = words[place];
    if (word == "--index" || word == "-j" || word == "--threads" || word == "--color" ||
        word == "--llvm")
      place += 2;
    else if (word == "--no-index" || word == "--no-config" || word.starts_with("--index=") ||
             word.starts_with("-j") || word.starts_with("--threads=") ||
             word.starts_with("--color=") || word.starts_with("--llvm="))
      place += 1;
    else
      break;
  }
  return place;
}

bool CommonFlags::names_llvm() const { return !llvms_.empty() || !llvm_of_environment().empty(); }

void CommonFlags::apply() const {
  if (llvms_.size() > 1 && takes_ != Llvms::several)
    throw Error("this command takes one --llvm; scan, serve and bench can compare several");
  if (llvms_.size() > most_llvms)
    throw Error(fmt::format("--llvm may be given at most {} times", most_llvms));
  if (no_config_)
    ignore_settings_files();
  if (names_llvm())
    choose_llvms_named(llvms_);
  else if (takes_ != Llvms::one_per_file)
    choose_llvm_of_settings(workspace_);
  if (threads_ == 0)
    return;
  // Never destroyed: lifting the limit at exit would start the threads that it held back.
  [[maybe_unused]] static const auto* limit =
      new tbb::global_control(tbb::global_control::max_allowed_parallelism, threads_);
}

Palette CommonFlags::palette(const Output& output) const {
  const char* no_color = std::getenv("NO_COLOR");
  const bool unwanted = no_color != nullptr && *no_color != '\0';
  return Palette::make(color_ == "auto" ? output.is_terminal() && !unwanted : color_ == "always");
}

ReportFlags::ReportFlags(CommandLine& line, const std::vector<std::string>& formats) {
  line.choice("--report", format, formats, "The report's format");
  line.path("-o,--output", output_path, "FILE", "Write the report to FILE");
}

void check_incomplete_ir(const VerifyOptions& options) {
  for (const Llvm* llvm : chosen_llvms())
    if (options.allow_incomplete_ir && !llvm->can_read_incomplete_ir())
      throw Error(llvm->title() + " lacks --allow-incomplete-ir, which came with LLVM 18");
}

void add_selection_flags(CommandLine& line, FileSelection& selection) {
  line.list("--include", selection.include, "GLOB",
            "Take only files whose path below the root matches; may be repeated");
  line.list("--exclude", selection.exclude, "GLOB",
            "Leave out files and folders that match; wins over --include");
  line.flag("--no-ignore", selection.no_ignore, "Take what .gitignore files name, too");
}

void add_limit_flags(CommandLine& line, Limits& limits) {
  line.seconds(
      "--timeout", limits.timeout_seconds,
      fmt::format("Time limit for one module (default: {:g})", limits.timeout_seconds).c_str());
  line.bytes("--max-size", limits.max_size, "Size limit for one file (default: 1G)");
  line.bytes("--max-memory", limits.max_memory, "Memory limit for one module (default: 4G)");
  line.flag("--in-process", limits.in_process,
            "Run LLVM inside irscan, for debuggers: a crash or a hang then stops it");
}

} // namespace irscan
