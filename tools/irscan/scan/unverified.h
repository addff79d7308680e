// Reports what looked like IR and was not verified, so that a clean result does not cover it.
#pragma once

#include "scanner/scan/scan.h"
#include "support/json.h"

#include <string>

namespace irscan {

/// A line of the text summary for each kind, with its count of files and the first few.
std::string notes_on_unverified(const ScanResult& scan);

/// The member `not_verified`, if there is any such file.
void write_unverified(JsonWriter& json, const ScanResult& scan);

} // namespace irscan
