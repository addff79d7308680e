// The FileCheck job. It reads no IR, so it is the same whichever engine runs.
#pragma once

#include "engine/jobs.h"

#include <string_view>

namespace irscan {

FileCheckJob::Reply run_file_check(const FileCheckJob& job, std::string_view input);

} // namespace irscan
