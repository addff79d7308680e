#include "tools/irscan/plugins.h"

#include "support/descriptor.h"
#include "support/error.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/mman.h>

namespace irscan {

void* load_plugin(std::string_view bytes, const char* entry, std::string_view what) {
  const Descriptor memory(memfd_create(entry, MFD_CLOEXEC));
  if (!memory || !write_all(memory.get(), bytes))
    throw Error(fmt::format("cannot load {}: {}", what, last_error()));
  void* plugin = dlopen(fmt::format("/proc/self/fd/{}", memory.get()).c_str(), RTLD_NOW);
  void* function = plugin != nullptr ? dlsym(plugin, entry) : nullptr;
  if (function == nullptr)
    throw Error(fmt::format("cannot load {}: {}", what, dlerror()));
  return function;
}

} // namespace irscan
