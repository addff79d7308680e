#include "engine/jobs.h"

#include <gmock/gmock.h>

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
  irscan::become_worker_if_asked(argc, argv);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
