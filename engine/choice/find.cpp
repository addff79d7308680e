#include "engine/choice/find.h"

#include "engine/llvm.h"
#include "support/characters.h"
#include "support/paths.h"
#include "support/sort_unique.h"
#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

#include <cstdlib>
#include <filesystem>
#include <glob.h>
#include <map>

namespace irscan {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<std::string>;

/// Where Debian, Fedora, Arch, Alpine, Gentoo and `make install` put LLVM's library.
constexpr const char* system_folders[] = {
    "/usr/lib/llvm*/lib", "/usr/lib64/llvm*/lib*", "/usr/lib/llvm/*/lib*", "/usr/lib64",
    "/usr/lib",           "/usr/local/lib*"};

/// With BUILD_SHARED_LIBS, the C interface is spread over these.
constexpr const char* components[] = {"Support",   "TargetParser", "Core",    "AsmParser",
                                      "BitReader", "IRReader",     "Analysis"};

Paths matches_of(const std::string& pattern) {
  glob_t found{};
  glob(pattern.c_str(), 0, nullptr, &found);
  const Paths paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

/// For a pattern in which `path` stands for itself.
std::string escaped_for_glob(std::string_view path) {
  std::string escaped;
  for (const char c : path)
    escaped.append(is_one_of(c, "\\*?[") ? "\\" : "").push_back(c);
  return escaped;
}

/// Empty if there is no such file.
std::string real_path(const fs::path& path) {
  std::error_code absent;
  return fs::canonical(path, absent);
}

/// rustc has a linker script in the place of a link: "INPUT(libLLVM.so.22.1-rust-1.95.0-stable)".
std::string library_behind(const std::string& path) {
  constexpr uint64_t longest_script = 512;
  if (StampedFile::of(path).stamp.size <= longest_script) {
    const FileContents script(path);
    if (std::string_view text = script.bytes(); consume(text, "INPUT("))
      return real_path(fs::path(path).parent_path() / take_until(text, ')'));
  }
  return real_path(path);
}

/// Those that hold all of LLVM, and have its version in their names.
Paths whole_libraries_in(const std::string& folder_pattern) {
  Paths paths = matches_of(folder_pattern + "/libLLVM.so.[0-9]*");
  std::ranges::move(matches_of(folder_pattern + "/libLLVM-[0-9]*.so*"), std::back_inserter(paths));
  return paths;
}

/// A library for each major version. The environment comes before the system, but only with
/// absolute paths, since the current folder may be a tree that is not to be trusted.
std::map<unsigned, std::string> installed_libraries() {
  Paths patterns;
  for (const auto& [variable, below] : {std::pair("LD_LIBRARY_PATH", ""), {"CONDA_PREFIX", "/lib"}})
    if (const char* value = std::getenv(variable))
      for (std::string_view rest = value; !rest.empty();)
        if (const std::string_view folder = take_until(rest, ':'); folder.starts_with('/'))
          patterns.push_back(escaped_for_glob(folder) + below);
  // Beside this folder may lie one of 32-bit libraries.
  patterns.push_back(fmt::format("/usr/lib/{}-linux-*",
                                 llvm::Triple(llvm::sys::getProcessTriple()).getArchName().str()));
  patterns.insert(patterns.end(), std::begin(system_folders), std::end(system_folders));

  std::map<unsigned, std::string> libraries;
  for (const std::string& pattern : patterns)
    for (const std::string& path : whole_libraries_in(pattern)) {
      // The name of a link may not tell: Debian has libLLVM.so.1 for libLLVM.so.19.1.
      const std::string library = library_behind(path);
      llvm::StringRef number = llvm::StringRef(file_name(library)).drop_until(ascii::is_digit);
      if (unsigned major = 0; !number.consumeInteger(10, major))
        libraries.try_emplace(major, library);
    }
  return libraries;
}

/// Empty if the folder has none.
std::string whole_library_in(const std::string& folder, const std::string& which) {
  if (std::string plain = library_behind(folder + "/libLLVM.so"); !plain.empty())
    return plain;
  Paths libraries = whole_libraries_in(escaped_for_glob(folder));
  std::ranges::transform(libraries, libraries.begin(), library_behind);
  std::erase(libraries, "");
  sort_unique(libraries);
  if (libraries.size() > 1)
    throw Error(fmt::format("--llvm {}: it holds several LLVMs; name one of these:\n  {}", which,
                            fmt::join(libraries, "\n  ")));
  return libraries.empty() ? "" : libraries.front();
}

/// Each form in which `folder` has LLVM, the one that is best for an installed LLVM first.
std::vector<FoundLlvm> forms_in(const std::string& folder, const std::string& which) {
  std::vector<FoundLlvm> forms;
  if (const std::string library = whole_library_in(folder, which); !library.empty())
    forms.push_back({library, {library}});
  if (!real_path(folder + "/libLLVMCore.so").empty()) {
    FoundLlvm& split = forms.emplace_back(FoundLlvm{folder});
    for (const char* component : components)
      if (std::string path = real_path(fmt::format("{}/libLLVM{}.so", folder, component));
          !path.empty())
        split.libraries.push_back(std::move(path));
  }
  if (!real_path(folder + "/libLLVMCore.a").empty())
    forms.push_back({folder, {}, matches_of(escaped_for_glob(folder) + "/libLLVM*.a")});
  return forms;
}

int64_t time_of_build(const FoundLlvm& form) {
  int64_t latest = 0;
  for (const std::string& path : form.archives.empty() ? form.libraries : form.archives)
    latest = std::max(latest, StampedFile::of(path).stamp.modified_ns);
  return latest;
}

[[noreturn]] void refuse_as_missing(const std::string& which, std::string_view cause) {
  std::string list;
  for (const auto& [major, library] : installed_libraries())
    list += fmt::format("\n  {:<9}{}", major, library);
  throw Error(fmt::format("--llvm {}: {}. These were found:\n  {:<9}{}{}", which, cause,
                          builtin_name, builtin_llvm().title(), list));
}

FoundLlvm find_in_folder(const std::string& which) {
  for (const char* below : {"lib", "lib64", "."}) {
    const std::string folder = real_path(fs::path(which) / below);
    const std::vector<FoundLlvm> forms =
        folder.empty() ? std::vector<FoundLlvm>() : forms_in(folder, which);
    if (forms.empty())
      continue;
    // `ninja LLVMCore` leaves an older libLLVM.so behind, which would judge by the old verifier.
    const bool is_build = !real_path(folder + "/../CMakeCache.txt").empty();
    return is_build ? *std::ranges::max_element(forms, {}, time_of_build) : forms.front();
  }
  refuse_as_missing(which,
                    "it has no libLLVM.so, libLLVMCore.so or libLLVMCore.a, nor has its lib/");
}

} // namespace

std::vector<unsigned> installed_llvms() {
  std::vector<unsigned> majors;
  for (const auto& [major, library] : installed_libraries())
    majors.push_back(major);
  return majors;
}

std::vector<std::string> targets_of(const FoundLlvm& found) {
  const std::string suffix = found.archives.empty() ? ".so" : ".a";
  Paths targets;
  for (const std::string& path :
       matches_of(escaped_for_glob(found.place) + "/libLLVM*Desc" + suffix)) {
    const std::string target =
        llvm::StringRef(file_name(path)).drop_front(strlen("libLLVM")).rsplit("Desc").first.str();
    if (!real_path(fmt::format("{}/libLLVM{}CodeGen{}", found.place, target, suffix)).empty())
      targets.push_back(target);
  }
  return targets;
}

void add_passes(FoundLlvm& found) {
  found.wants_passes = true;
  if (real_path(found.place + "/libLLVMPasses" + (found.archives.empty() ? ".so" : ".a")).empty())
    throw Error("its passes are not built");
  if (!found.archives.empty())
    return;
  Paths wanted = {"Passes", "Target"};
  for (const std::string& target : targets_of(found))
    for (const char* part : {"Info", "Desc", "CodeGen", "AsmParser"})
      wanted.push_back(target + part);
  for (const std::string& component : wanted)
    if (std::string path = real_path(fmt::format("{}/libLLVM{}.so", found.place, component));
        !path.empty())
      found.libraries.push_back(std::move(path));
}

FoundLlvm find_llvm(const std::string& which) {
  std::error_code absent;
  if (unsigned major = 0; !llvm::StringRef(which).getAsInteger(10, major)) {
    if (const std::string library = installed_libraries()[major]; !library.empty())
      return {library, {library}};
    refuse_as_missing(which,
                      fs::exists(which, absent)
                          ? "that version is not installed (for the path, write ./" + which + ")"
                          : "that version is not installed");
  }
  if (fs::is_directory(which, absent))
    return find_in_folder(which);
  const std::string library = library_behind(which);
  if (library.empty())
    refuse_as_missing(which, "it is no file, folder or major version");
  if (!fs::is_regular_file(library, absent) || has_suffix(library, ".a"))
    refuse_as_missing(which, "it is no shared library; for static ones, name their build folder");
  return {library, {library}};
}

} // namespace irscan
