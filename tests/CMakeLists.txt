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
compile_by_folder(irscan_tests)
add_dependencies(irscan_tests irscan)
gtest_discover_tests(irscan_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)

# Never built: it tells clang-tidy how the fuzz targets compile.
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.cpp)
add_library(fuzz_sources OBJECT EXCLUDE_FROM_ALL ${fuzz_sources})
target_include_directories(fuzz_sources PRIVATE ${PROJECT_SOURCE_DIR})

add_subdirectory(corpus)
