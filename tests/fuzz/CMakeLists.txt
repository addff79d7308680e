# Each *_fuzz.cpp is a libFuzzer program. They are built from the readers alone, not from the rooms.
set(top ${PROJECT_SOURCE_DIR})
file(GLOB_RECURSE readers CONFIGURE_DEPENDS ${top}/support/*.cpp ${top}/index/*.cpp
  ${top}/rules/lit/*.cpp
  ${top}/engine/host/strip_comments.cpp)
list(FILTER readers EXCLUDE REGEX "/(support/version|lit/ask_file_check)\\.cpp$")
add_library(fuzzed STATIC ${readers} main.cpp)
compile_by_folder(fuzzed)
target_include_directories(fuzzed PUBLIC ${top})
target_compile_options(fuzzed PUBLIC -fsanitize=fuzzer-no-link)
target_link_libraries(fuzzed PUBLIC
  fmt::fmt PkgConfig::xxhash TBB::tbb re2_static zstd::libzstd_static llvm_support)

file(GLOB sources CONFIGURE_DEPENDS *_fuzz.cpp)
add_custom_target(fuzzers)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE fuzzed)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name})
endforeach()
