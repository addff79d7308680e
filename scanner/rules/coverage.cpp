#include "scanner/rules/coverage.h"

#include "rules/verifier/rule_id.h"
#include "scanner/inputs/intrinsic_names.h"
#include "support/file_contents.h"
#include "support/paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <unistd.h>

namespace irscan {
namespace {

constexpr size_t largest_source = size_t{16} << 20;

/// The path of Verifier.cpp. Empty unless `folder` is the top of a checkout, or its `llvm` folder.
std::string source_in(std::string_view folder) {
  for (const std::string_view below : {"lib/IR/Verifier.cpp", "llvm/lib/IR/Verifier.cpp"})
    if (std::string path = join_path(folder, below); access(path.c_str(), F_OK) == 0)
      return path;
  return {};
}

/// Finds Verifier.cpp in a checkout that holds one of the roots. The path is relative or absolute
/// as that root is: "llvm/test" gives "llvm/lib/IR/Verifier.cpp".
std::string source_around(const std::vector<Root>& roots) {
  for (const Root& root : roots)
    for (std::string_view folder = root.path; folder.size() > 1; folder = folder_of(folder))
      if (const std::string path = source_in(folder); !path.empty())
        return root.shown.starts_with('/')
                   ? path
                   : normal_path(join_path(root.shown, relative_path(path, root.path)));
  return {};
}

std::vector<CheckSite> sites_in(const std::string& path, const Limits& limits, const Index* index) {
  const FileContents source(path);
  if (!source)
    throw Error(fmt::format("cannot read {}: {}", path, source.error()));
  if (source.bytes().size() > largest_source)
    throw Error(fmt::format("{} is larger than the 16 MB that a verifier's source may be", path));
  std::vector<CheckSite> sites = read_check_sites(source.bytes(), intrinsic_names(limits, index));
  for (CheckSite& site : sites)
    site.file = path;
  return sites;
}

/// LLVM 23 keeps some checks beside Verifier.cpp, in such files as VerifierAMDGPU.cpp.
std::vector<std::string> sources_beside(const std::string& path) {
  std::vector<std::string> paths;
  if (file_name(path) != "Verifier.cpp")
    return paths;
  const std::string_view folder = folder_of(path);
  std::error_code unlisted;
  for (const auto& entry :
       std::filesystem::directory_iterator(folder.empty() ? "." : folder, unlisted))
    if (const std::string name = entry.path().filename();
        name.starts_with("Verifier") && name.ends_with(".cpp") && name != file_name(path))
      paths.push_back(join_path(folder, name));
  std::ranges::sort(paths);
  return paths;
}

std::vector<CheckSite> sites_of(const std::string& path, const Limits& limits, const Index* index) {
  std::vector<CheckSite> sites = sites_in(path, limits, index);
  if (sites.empty())
    throw Error(
        fmt::format("{} has no check in it: is it LLVM's lib/IR/Verifier.cpp, in UTF-8?", path));
  for (const std::string& other : sources_beside(path))
    std::ranges::move(sites_in(other, limits, index), std::back_inserter(sites));
  return sites;
}

std::vector<Trigger> triggers_of(const ScanResult& scan) {
  std::vector<Trigger> triggers;
  for (const ScannedFile& file : scan.files)
    for (const ModuleResult& module : file.record.modules)
      for (const Diagnostic& diagnostic : module.diagnostics)
        triggers.push_back({file.path, module.part, module.variant, diagnostic});
  return triggers;
}

} // namespace

Catalogue catalogue_of(const ScanResult& scan, const std::string& source, const Limits& limits) {
  std::string path = source.empty() ? source_around(scan.workspace.roots) : source_in(source);
  if (path.empty())
    path = source;
  Catalogue catalogue = make_catalogue(
      triggers_of(scan),
      path.empty() ? std::vector<CheckSite>() : sites_of(path, limits, scan.workspace.index.get()));
  catalogue.source_path = path;
  return catalogue;
}

CatalogueRule rule_named(const Catalogue& catalogue, const std::string& id) {
  const std::vector<CatalogueRule> uncovered = catalogue.uncovered_rules();
  std::vector<const CatalogueRule*> alike;
  for (const std::vector<CatalogueRule>* rules : {&catalogue.rules, &uncovered})
    for (const CatalogueRule& rule : *rules) {
      if (names_rule(id, rule.id))
        return rule;
      if (rule.id.find(id) != std::string::npos)
        alike.push_back(&rule);
    }
  std::string message = fmt::format("nothing in the tree triggers a rule '{}'", id);
  if (!catalogue.sites.empty())
    message += fmt::format(", and {} has no check for it", catalogue.source_path);
  alike.resize(std::min<size_t>(alike.size(), 10));
  for (const CatalogueRule* rule : alike)
    message +=
        fmt::format("{}\n  {}", rule == alike.front() ? "; these are like it:" : "", rule->id);
  throw Error(message);
}

} // namespace irscan
