// Turns a list into a sorted set.
#pragma once

#include <algorithm>
#include <vector>

namespace irscan {

/// Sorts `values`, and keeps one of each.
template <class T>
void sort_unique(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
}

} // namespace irscan
