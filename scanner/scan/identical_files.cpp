#include "scanner/scan/identical_files.h"

#include "support/hash.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>

namespace irscan {
namespace {

// Smaller files are so many that their sizes meet by chance, and reading them twice does not pay.
constexpr uint64_t smallest_compared = 256 << 10;
constexpr size_t shortest_split_run = 8;

using FilesByKey = std::map<std::pair<uint64_t, uint64_t>, std::vector<uint32_t>, std::greater<>>;

/// The files that share their size with another, by size and hash.
FilesByKey hash_likely_copies(const Tree& tree, const std::vector<uint32_t>& files) {
  std::map<uint64_t, std::vector<uint32_t>> by_size;
  for (const uint32_t file : files)
    if (const uint64_t size = tree.files[file].stamp.size; size >= smallest_compared)
      by_size[size].push_back(file);
  std::vector<uint32_t> likely;
  for (const auto& [size, alike] : by_size)
    if (alike.size() > 1)
      likely.insert(likely.end(), alike.begin(), alike.end());

  std::vector<uint64_t> hashes(likely.size());
  tbb::parallel_for(size_t{0}, likely.size(), [&](size_t place) {
    hashes[place] = hash_bytes(FileContents(std::string(tree.files[likely[place]].path)).bytes());
  });
  FilesByKey by_contents;
  for (size_t place = 0; place < likely.size(); ++place)
    by_contents[{tree.files[likely[place]].stamp.size, hashes[place]}].push_back(likely[place]);
  return by_contents;
}

} // namespace

std::vector<std::vector<uint32_t>> take_identical_files(const Tree& tree,
                                                        std::vector<uint32_t>& files) {
  const size_t threads = tbb::this_task_arena::max_concurrency();
  std::vector<std::vector<uint32_t>> runs;
  std::vector<bool> taken(tree.files.size());
  for (const auto& [key, identical] : hash_likely_copies(tree, files)) {
    if (identical.size() == 1)
      continue;
    // Each copy is still indexed, so many of them are work for several threads.
    const size_t run_size =
        std::max(shortest_split_run, (identical.size() + threads - 1) / threads);
    for (size_t place = 0; place < identical.size(); ++place) {
      if (place % run_size == 0)
        runs.emplace_back();
      runs.back().push_back(identical[place]);
      taken[identical[place]] = true;
    }
  }
  std::erase_if(files, [&](uint32_t file) { return taken[file]; });
  return runs;
}

} // namespace irscan
