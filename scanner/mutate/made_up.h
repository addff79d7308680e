// Types and numbers for mutants, beyond those that the tree has.
#pragma once

#include "scanner/mutate/random.h"

#include <string>
#include <string_view>

namespace irscan::mutate {

std::string any_type(Random& random);

/// Mostly one that differs from `type` in one way: its scalar, its length, or being a vector.
std::string type_near(std::string_view type, Random& random);

/// One that limits are often set at, or one beside `number`.
std::string number_near(std::string_view number, Random& random);

std::string constant_of(std::string_view type, Random& random);

} // namespace irscan::mutate
