// The rules that a tree triggers, tied to the verifier's checks, and the coverage that follows.
// scanner/rules/coverage.h makes one from a scan.
#pragma once

#include "rules/module.h"
#include "rules/verifier/check_sites.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace irscan {

/// A diagnostic, and the module that got it.
struct Trigger {
  std::string path;
  std::string part;
  std::string variant;
  Diagnostic diagnostic;
  std::vector<uint32_t> sites; ///< the checks that may have printed it; the catalogue finds them
};

struct CatalogueRule {
  std::string id;
  std::string message;           ///< its check's if that is known, else its first trigger's
  std::vector<Trigger> triggers; ///< in the order given
  uint32_t files = 0;
  std::vector<uint32_t> sites; ///< the checks that may have printed it, as places in `sites`
};

enum class Coverage : uint8_t {
  uncovered,
  ambiguous, ///< its message was printed, but perhaps by another check with the same one
  covered,
};

struct CatalogueSite : CheckSite {
  std::string rule; ///< the id that its diagnostics have, or would have
  Coverage coverage = Coverage::uncovered;
  std::vector<uint32_t> same_message_lines; ///< of its file's other checks with this message
};

/// Finds the sites that can have printed a diagnostic.
class SiteFinder {
public:
  explicit SiteFinder(const std::vector<CatalogueSite>& sites) : sites_(sites) {}

  /// Both give places in the sites.
  std::vector<uint32_t> find(const Diagnostic& diagnostic);
  const std::vector<uint32_t>& with_message(const std::string& message);

private:
  const std::vector<CatalogueSite>& sites_;
  std::unordered_map<std::string, std::vector<uint32_t>> by_message_;
};

struct SiteCounts {
  uint32_t total = 0;
  uint32_t covered = 0; ///< includes the ambiguous ones
  uint32_t ambiguous = 0;
};

struct FamilyCoverage : SiteCounts {
  Family family = Family::other;
};

struct Catalogue {
  std::vector<CatalogueRule> rules; ///< the triggered ones, most often triggered first
  std::string source_path;          ///< empty without the verifier's source, and so is the rest
  std::vector<CatalogueSite> sites;
  SiteCounts counts;
  std::vector<FamilyCoverage> families; ///< most checks first
  uint64_t verifier_diagnostics = 0;
  uint64_t tied_diagnostics = 0; ///< those of them that some site can print

  /// The uncovered sites, gathered by rule in the order of the source; none has a trigger.
  std::vector<CatalogueRule> uncovered_rules() const;
};

/// `triggers` are in the order of their paths.
Catalogue make_catalogue(std::vector<Trigger> triggers, std::vector<CheckSite> sites);

} // namespace irscan
