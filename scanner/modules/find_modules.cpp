#include "scanner/modules/find_modules.h"

namespace irscan {

bool is_named_as_module(std::string_view path) {
  return path.ends_with(".ll") || path.ends_with(".bc") || path == "-";
}

FileModules find_modules(std::string_view path, std::string_view bytes, FileKind kind,
                         const VerifyOptions& options) {
  FileModules modules;
  if (!is_named_as_module(path))
    return modules;
  ModuleSource& source = modules.sources.emplace_back();
  source.in_file = bytes;
  source.is_bitcode = kind == FileKind::bitcode;
  source.reading.reader = path.ends_with(".ll") && !source.is_bitcode ? Reader::llvm_as : Reader::opt;
  source.reading.allow_incomplete_ir = options.allow_incomplete_ir;
  return modules;
}

FileRecord make_record(const FileModules&, std::vector<ModuleResult> results) {
  for (ModuleResult& result : results)
    result.status = result.verdict == Verdict::valid ? Status::ok : Status::unexpected;
  return {std::move(results)};
}

} // namespace irscan
