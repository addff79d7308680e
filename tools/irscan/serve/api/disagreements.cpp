// The route that tells where several LLVMs judge a module differently.
#include "tools/irscan/serve/api/call.h"

#include "scanner/scan/disagreements.h"

#include <ranges>

namespace irscan {

Reply disagreements_route(const Call& call) {
  const Window window = Window::of(call.address, 100);
  const std::string_view cause = call.address.text("cause");
  const ScanResult& scan = *call.snapshot.scan();
  const std::vector<Disagreement> groups = find_disagreements(scan);
  std::vector<ComparedModule> modules;
  for (const Disagreement& group : groups)
    if (cause.empty() || group.cause(scan) == cause)
      modules.insert(modules.end(), group.modules.begin(), group.modules.end());

  return json_reply([&](JsonWriter& json) {
    json.values("llvms", scan.llvms | std::views::transform(&Llvm::title));
    json.objects("causes", groups, [&](const Disagreement& group) {
      json.member("name", group.cause(scan)).member("modules", group.modules.size());
      json.member("unexpected", group.is_unexpected);
    });
    json.objects("modules", window.cut(json, modules), [&](const ComparedModule& module) {
      write_path(json, module.file->path);
      json.objects("results", std::views::iota(size_t{0}, scan.llvms.size()),
                   [&](size_t llvm) { write_module_in_full(json, module.result(llvm)); });
    });
  });
}

} // namespace irscan
