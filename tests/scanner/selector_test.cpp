// Choosing files by globs.
#include "scanner/tree/path_filters.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace irscan {
namespace {

TEST(Selector, KeepsItsGlobsWhenTheCallersAreGone) {
  FileSelection globs{.include = {"CodeGen/*.ll"}, .exclude = {"CodeGen/*old.ll"}};
  const Selector selector(globs);
  std::ranges::fill(globs.include.front(), 'x');
  std::ranges::fill(globs.exclude.front(), 'x');
  EXPECT_TRUE(selector.takes_file("CodeGen/X86/a.ll"));
  EXPECT_FALSE(selector.takes_file("CodeGen/X86/old.ll"));
}

} // namespace
} // namespace irscan
