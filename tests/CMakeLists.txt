find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp helpers/*.cpp)
if(NOT IRSCAN_HAS_TUNED)
  list(FILTER sources EXCLUDE REGEX /tuned_test)
endif()
add_executable(irscan_tests ${sources})
target_compile_options(irscan_tests PRIVATE -O0) # halves the time that they take to build
target_include_directories(irscan_tests PRIVATE .)
target_link_libraries(irscan_tests PRIVATE irscan_tools engine_insides llvm_whole GTest::gmock)
set_property(SOURCE helpers/sandbox.cpp PROPERTY COMPILE_DEFINITIONS
  IRSCAN_PROGRAM="$<TARGET_FILE:irscan>" IRSCAN_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  IRSCAN_LLVM_TOOLS_DIR="${LLVM_TOOLS_BINARY_DIR}")
compile_by_folder(irscan_tests)
add_dependencies(irscan_tests irscan)
gtest_discover_tests(irscan_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)

# An irscan in which one hook is never called, for the test of the tuned engine's self-test.
if(IRSCAN_HAS_TUNED)
  add_executable(irscan_with_lost_hook engine/lost_hook.cpp ../tools/irscan/main.cpp)
  target_link_libraries(irscan_with_lost_hook PRIVATE irscan_tools engine_insides)
  target_link_options(irscan_with_lost_hook PRIVATE LINKER:--allow-multiple-definition)
  set_property(TARGET irscan_with_lost_hook PROPERTY RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(irscan_tests irscan_with_lost_hook)
endif()

# Never built: it tells clang-tidy how the fuzz targets compile.
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.cpp)
add_library(fuzz_sources OBJECT EXCLUDE_FROM_ALL ${fuzz_sources})
target_include_directories(fuzz_sources PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(fuzz_sources PRIVATE llvm_support)

add_subdirectory(corpus)
