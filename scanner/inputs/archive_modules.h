// The modules of an archive. Each member is read as a file of its name would be in a folder.
#pragma once

#include "scanner/inputs/find_modules.h"
#include "scanner/inputs/unpack.h"

namespace irscan {

struct ArchiveModules {
  struct Member {
    const Unpacked::File* file = nullptr;
    FileModules modules;
    size_t first_source = 0; ///< the place of its sources among those of the whole archive
  };

  std::shared_ptr<const Unpacked> unpacked;
  std::vector<Member> members;

  const Member& member_with(size_t source) const;
};

/// `find_modules` and `make_record` for the kind `archive`.
void add_archive_modules(FileModules& modules, const Input& input, const VerifyOptions& options,
                         const Conventions& conventions);
FileRecord make_archive_record(const FileModules& modules, std::vector<ModuleResult> results,
                               const Limits& limits);

} // namespace irscan
