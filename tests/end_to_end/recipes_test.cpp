// The part of the recipes that decides whether a shard may be merged.
#include "helpers/modules.h"
#include "helpers/sandbox.h"

#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

TEST(Recipes, AShardIsDoneOnlyIfItsIndexIsCurrent) {
  const Sandbox box;
  const auto is_done = [&](const std::string& program, const std::string& before = "") {
    const int exit_code =
        box.shell(before + "sh '" + source_path("recipes/shard.sh") + "' " + program + " t . 0 1 1")
            .exit_code;
    EXPECT_EQ(exit_code == 0, box.shell("test -e shard-0.done").exit_code == 0);
    return exit_code == 0;
  };
  box.write("t/a.ll", invalid_module());
  EXPECT_TRUE(is_done("irscan"));
  box.write("t/b.ll", valid_module());
  EXPECT_FALSE(is_done("irscan", "ulimit -f 8; "));
  EXPECT_TRUE(is_done("irscan"));
  for (const std::string end : {"echo part of a report; kill -KILL $$", "exit 2"}) {
    box.write("ends-early", "#!/bin/sh\n" + end);
    EXPECT_FALSE(is_done("./ends-early", "chmod +x ends-early; ")) << end;
  }
}

} // namespace
} // namespace irscan::testing
