# Finds the libraries. Static ones are preferred: each shared one slows every start.
find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(zstd REQUIRED)
find_package(simdjson REQUIRED)
find_package(benchmark REQUIRED)
find_package(mimalloc REQUIRED)
find_package(Boost REQUIRED CONFIG) # only the headers, for Beast
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

find_library(IRSCAN_RE2 NAMES libre2.a re2 REQUIRED)
add_library(re2_static INTERFACE)
target_link_libraries(re2_static INTERFACE ${IRSCAN_RE2})
