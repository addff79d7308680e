// The linker is asked for just the functions that the engine calls, so until --passes needs them it
// leaves out the passes and the targets. That makes it quick, and those archives may be stale or
// missing.
#include "engine/choice/link.h"

#include "engine/any/library.h"
#include "support/error.h"
#include "support/file_contents.h"
#include "support/terminal.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Program.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace irscan {
namespace {

/// The value in a line such as "CMAKE_CXX_COMPILER:FILEPATH=/usr/bin/c++"; empty if there is none.
std::string cmake_setting(std::string_view cache, std::string_view name) {
  const size_t at = find_text(cache, fmt::format("\n{}:", name));
  std::string_view line = at == cache.npos ? "" : rest_of_line(cache, at + 1);
  take_until(line, '=');
  return std::string(trim(line));
}

/// The build's own compiler and linker where it names them: only they may know its objects, if
/// those hold bitcode for LTO or need libc++.
std::vector<std::string> linker_of(const FoundLlvm& found) {
  const FileContents cache(found.place + "/../CMakeCache.txt");
  std::string compiler = cmake_setting(cache.bytes(), "CMAKE_CXX_COMPILER");
  if (!llvm::sys::fs::can_execute(compiler)) {
    const llvm::ErrorOr<std::string> on_path = llvm::sys::findProgramByName("c++");
    if (!on_path)
      throw Error("it has only static libraries, and there is no c++ on the PATH to link them");
    compiler = *on_path;
  }
  std::vector<std::string> command = {compiler};
  const auto is_on = [&](std::string_view name) {
    const std::string value = llvm::StringRef(cmake_setting(cache.bytes(), name)).upper();
    return !value.empty() && value != "OFF" && value != "0" && value != "FALSE" && value != "NO";
  };
  if (is_on("LLVM_USE_LINKER"))
    command.push_back("-fuse-ld=" + cmake_setting(cache.bytes(), "LLVM_USE_LINKER"));
  if (is_on("LLVM_ENABLE_LLD"))
    command.emplace_back("-fuse-ld=lld");
  if (is_on("LLVM_ENABLE_LIBCXX"))
    command.emplace_back("-stdlib=libc++");
  if (is_on("LLVM_ENABLE_LTO"))
    command.emplace_back("-flto");
  return command;
}

/// The end of a linker's output says what went wrong, and the rest can be thousands of lines.
std::string last_lines(std::string_view text) {
  constexpr size_t most_bytes = 1500;
  if (text.size() > most_bytes)
    text.remove_prefix(line_start(text, text.size() - most_bytes));
  return std::string(trim(text));
}

} // namespace

void link_archives(const FoundLlvm& found, const std::string& output) {
  const std::string draft = output + ".new";
  const std::string exports = output + ".exports";
  const std::string log = output + ".log";
  const std::array<llvm::FileRemover, 3> removers = {
      llvm::FileRemover(draft), llvm::FileRemover(exports), llvm::FileRemover(log)};
  std::vector<std::string> symbols = any::symbols_to_link();
  if (found.wants_passes) {
    notice(fmt::format("linking the passes and targets in {}, once for each build", found.place));
    std::ranges::move(any::symbols_for_passes(targets_of(found)), std::back_inserter(symbols));
  }
  std::ofstream(exports) << fmt::format("{{ global: {}; local: *; }};\n", fmt::join(symbols, "; "));

  // Without its debug info, a debug build links in seconds.
  std::vector<std::string> command = linker_of(found);
  command.insert(command.end(),
                 {"-shared", "-pthread", "-o", draft, "-Wl,--gc-sections,--strip-debug", "-Xlinker",
                  "--version-script=" + exports,
                  fmt::format("-Wl,-u,{}", fmt::join(symbols, ",-u,")), "-Wl,--start-group"});
  command.insert(command.end(), found.archives.begin(), found.archives.end());
  command.emplace_back("-Wl,--end-group");

  const std::vector<llvm::StringRef> words(command.begin(), command.end());
  std::string failure;
  if (llvm::sys::ExecuteAndWait(words.front(), words, std::nullopt, {"", log, log}, 0, 0,
                                &failure) != 0)
    throw Error(fmt::format("{} cannot link its static libraries: {}\n{}", command.front(),
                            failure.empty() ? "it says" : failure,
                            last_lines(FileContents(log).bytes())));
  std::filesystem::rename(draft, output);
}

} // namespace irscan
