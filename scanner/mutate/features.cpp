#include "scanner/mutate/features.h"

#include "scanner/scan/reopened_file.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <map>

namespace irscan::mutate {

using namespace edit;

namespace {

constexpr size_t uses_kept = 8;
constexpr size_t largest_module = 2 << 20; // without its comments

/// In a large tree the smaller files have all the features, and the rest would only take time.
std::vector<size_t> files_to_read(const ScanResult& scan) {
  constexpr uint64_t most_bytes = 400 << 20;
  std::vector<size_t> files;
  for (size_t file = 0; file < scan.files.size(); ++file)
    if (!scan.files[file].record.modules.empty())
      files.push_back(file);
  std::ranges::stable_sort(files, {}, [&](size_t file) { return scan.files[file].size; });
  uint64_t bytes = 0;
  std::erase_if(files, [&](size_t file) { return (bytes += scan.files[file].size) > most_bytes; });
  return files;
}

void keep_if_small(std::vector<FeatureUse>& uses, const FeatureUse& use) {
  const auto rank = [](const FeatureUse& one) {
    return std::tuple(one.module->size(), one.file, std::string_view(*one.module));
  };
  if (uses.size() == uses_kept && rank(uses.back()) < rank(use))
    return;
  uses.insert(std::ranges::upper_bound(uses, rank(use), {}, rank), use);
  uses.resize(std::min(uses.size(), uses_kept));
}

} // namespace

void for_each_feature(const Statement& statement, const IntrinsicNames& intrinsics,
                      const std::function<void(std::string_view)>& visit) {
  IrLexer lexer(statement.text);
  std::string_view node_kind;
  for (IrToken before; const IrToken token = lexer.next_code(); before = token) {
    const bool is_integer_type =
        token.text.starts_with('i') && token.text.size() > 1 && ascii::is_digit(token.text[1]);
    if (token.kind == Token::metadata && !is_numbered(token))
      visit(node_kind = token.text);
    else if ((token.kind == Token::word && !is_integer_type) || token.kind == Token::debug_record ||
             (token.kind == Token::string && before.kind != Token::label && !before.is("c")))
      visit(token.text);
    else if (token.kind == Token::label && !node_kind.empty())
      visit(std::string(node_kind) + " " + std::string(token.text));
    else if (token.text.starts_with("@llvm.") && statement.kind != Kind::declare)
      visit(intrinsics.base_name(token.text.substr(1)));
  }
}

std::vector<Feature> find_features(const ScanResult& scan, const ScanOptions& options,
                                   const IntrinsicNames& intrinsics,
                                   const std::function<bool(std::string_view)>& is_wanted) {
  using Uses = llvm::StringMap<std::vector<FeatureUse>>;
  tbb::enumerable_thread_specific<Uses> by_thread;
  const auto read_module = [&](std::string_view text, uint32_t file) {
    const auto module = std::make_shared<const std::string>(Draft(text).print().text);
    if (module->size() > largest_module)
      return;
    const Draft draft(*module);
    llvm::StringSet<> seen;
    Uses& uses = by_thread.local();
    for (uint32_t place = 0; place < draft.size(); ++place)
      for_each_feature(draft[place], intrinsics, [&](std::string_view name) {
        if (seen.insert(name).second && is_wanted(name))
          keep_if_small(uses[name], {module, draft[place], place, file});
      });
  };
  tbb::parallel_for_each(files_to_read(scan), [&](size_t file) {
    const ScannedFile& scanned = scan.files[file];
    const ReopenedFile reopened(scan, file, options);
    const char* last_read = nullptr; // variants may differ only in their flags
    for (const auto& [source, result] : llvm::zip(reopened.modules.sources, scanned.record.modules))
      if (result.verdict != Verdict::valid)
        continue;
      else if (source.is_bitcode)
        read_module(
            run_job(options.limits, PrintJob{.is_bitcode = true}, source.bytes()).attachment, file);
      else if (std::exchange(last_read, source.bytes().data()) != source.bytes().data())
        read_module(source.bytes(), file);
  });

  std::map<std::string, std::vector<FeatureUse>> merged;
  for (const Uses& uses : by_thread)
    for (const auto& [name, found] : uses)
      for (const FeatureUse& use : found)
        keep_if_small(merged[name.str()], use);
  std::vector<Feature> features;
  for (auto& [name, uses] : merged)
    features.push_back({name, std::move(uses)});
  return features;
}

} // namespace irscan::mutate
