#include "scanner/editor/check_options.h"

#include "scanner/settings/settings.h"

#include <fmt/format.h>

#include <map>
#include <mutex>

namespace irscan {

Limits CheckOptions::limits_for(std::string_view path) const {
  if (limits.llvm != nullptr)
    return limits;
  const Settings& settings = settings_for(path);
  if (settings.llvm == 0 || settings.llvm == builtin_llvm().major_version())
    return limits.with(builtin_llvm());

  static constinit std::mutex mutex;
  static std::map<uint32_t, const Llvm*> opened;
  const std::scoped_lock lock(mutex);
  try {
    if (!opened.contains(settings.llvm))
      opened.emplace(settings.llvm, &open_llvm(std::to_string(settings.llvm)));
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", settings.path, error.what()));
  }
  return limits.with(*opened.at(settings.llvm));
}

} // namespace irscan
