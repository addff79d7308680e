#include "scanner/bench/yardstick.h"

namespace irscan {

Yardstick::Yardstick() {
  for (uint32_t number = 0; number < 32; ++number) {
    names_.push_back("name." + std::to_string(number * 37));
    numbers_[names_.back()] = number;
  }
}

void Yardstick::run() {
  for (uint32_t round = 0; round < 16; ++round) {
    seen_.clear();
    for (const std::string& name : names_)
      seen_.insert(numbers_.at(name) + std::to_string(name.size() * 1000).size());
  }
}

} // namespace irscan
