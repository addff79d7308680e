find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp helpers/*.cpp)
add_executable(irscan_tests ${sources})
target_compile_options(irscan_tests PRIVATE -O0) # halves the time that they take to build
target_include_directories(irscan_tests PRIVATE .)
target_link_libraries(irscan_tests PRIVATE irscan_tools GTest::gmock)
set_property(SOURCE helpers/sandbox.cpp PROPERTY COMPILE_DEFINITIONS
  IRSCAN_PROGRAM="$<TARGET_FILE:irscan>" IRSCAN_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  IRSCAN_LLVM_TOOLS_DIR="${LLVM_TOOLS_BINARY_DIR}")
add_dependencies(irscan_tests irscan)
gtest_discover_tests(irscan_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)
