cmake_minimum_required(VERSION 3.22)
project(irscan VERSION 0.2.0 LANGUAGES C CXX
  DESCRIPTION "Verifies, indexes and searches trees of LLVM IR")

option(IRSCAN_TUNED "Build engine/tuned/, if this LLVM is one that it was tested with" ON)
option(IRSCAN_TESTS "Build the tests" OFF)
option(IRSCAN_BENCHMARKS "Build the programs in bench/" OFF)
option(IRSCAN_FUZZERS "Build the fuzzers, which takes Clang" OFF)
option(IRSCAN_UNITY "Compile each folder as one file, which halves the first build" OFF)
set(IRSCAN_SANITIZE "" CACHE STRING "Sanitizers to build with, as given to -fsanitize=")

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/llvm.cmake)
include(cmake/unity.cmake)

# A room is a library of every source in its folder. It sees the headers of the rooms that it links
# and no others, so includes can only point one way.
function(add_room room)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${room}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/tools/irscan/main\\.cpp$")
  set(view ${CMAKE_BINARY_DIR}/include/${room})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${CMAKE_SOURCE_DIR}/${room} ${view}/${room} SYMBOLIC)
  add_library(irscan_${room} STATIC ${sources})
  target_include_directories(irscan_${room} PUBLIC ${view})
  target_link_libraries(irscan_${room} PUBLIC ${ARGN})
  compile_by_folder(irscan_${room})
endfunction()

add_room(support fmt::fmt PkgConfig::xxhash)
add_room(index irscan_support TBB::tbb re2_static zstd::libzstd_static llvm_support)
include(cmake/engine.cmake)
add_room(rules irscan_engine)
add_room(scanner irscan_rules)
target_include_directories(irscan_scanner SYSTEM PRIVATE ${LibArchive_INCLUDE_DIRS}
  ${IRSCAN_TOML_INCLUDE_DIR})
add_room(tools irscan_scanner simdjson_static benchmark::benchmark Boost::headers)

set_property(SOURCE support/version.cpp PROPERTY COMPILE_DEFINITIONS
  IRSCAN_VERSION="${PROJECT_VERSION}")
include(cmake/serve.cmake)

add_executable(irscan tools/irscan/main.cpp)
target_link_libraries(irscan PRIVATE irscan_tools)

add_subdirectory(packaging)
if(IRSCAN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(IRSCAN_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()
if(IRSCAN_BENCHMARKS)
  add_subdirectory(bench)
endif()
