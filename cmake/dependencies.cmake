# Finds the libraries other than LLVM. Static ones are preferred, since each shared one slows every
# start of the program.
find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(zstd REQUIRED)
find_package(benchmark REQUIRED)
find_package(mimalloc REQUIRED)
find_package(Boost REQUIRED CONFIG) # only its headers, for Beast
find_package(LibArchive 3.4 REQUIRED) # only its headers; it is loaded when first needed
# Only its headers, as its CMake package would link a shared library.
find_path(IRSCAN_TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

find_package(simdjson REQUIRED)
add_library(simdjson_static INTERFACE)
target_link_libraries(simdjson_static INTERFACE
  $<IF:$<TARGET_EXISTS:simdjson::simdjson_static>,simdjson::simdjson_static,simdjson::simdjson>)

# From 2023 on, RE2 needs some sixty libraries of Abseil. pkg-config lists them, each after those
# that need it, along with system libraries such as rt, which must stay shared.
pkg_check_modules(re2 REQUIRED re2)
add_library(re2_static INTERFACE)
target_include_directories(re2_static SYSTEM INTERFACE ${re2_INCLUDE_DIRS})
foreach(name IN LISTS re2_STATIC_LIBRARIES)
  if(name MATCHES "^(re2|absl_.*)$")
    find_library(IRSCAN_LIB_${name} NAMES lib${name}.a ${name} HINTS ${re2_LIBRARY_DIRS} REQUIRED)
    mark_as_advanced(IRSCAN_LIB_${name})
    set(name ${IRSCAN_LIB_${name}})
  endif()
  target_link_libraries(re2_static INTERFACE ${name})
endforeach()
