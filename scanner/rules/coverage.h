// Makes the catalogue of rules for a scanned tree.
#pragma once

#include "rules/verifier/catalogue.h"
#include "scanner/scan/scan.h"

#include <string>

namespace irscan {

/// `source` is the path of Verifier.cpp, or of an LLVM checkout. If it is empty, the checkout that
/// holds the scanned tree is used, if there is one. Every Verifier*.cpp beside it is read too.
/// Throws Error if the source cannot be read or holds no check.
Catalogue catalogue_of(const ScanResult& scan, const std::string& source,
                       const Limits& limits = {});

/// Also finds a rule that nothing triggers, if the verifier's source has its check. Throws Error,
/// with some ids that contain `id`, if there is no such rule.
CatalogueRule rule_named(const Catalogue& catalogue, const std::string& id);

} // namespace irscan
