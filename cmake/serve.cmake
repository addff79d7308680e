# What `irscan serve` carries inside the program: its page, and the plugin that speaks HTTP.

# cpp-httplib is a shared library, and brings OpenSSL and brotli along.
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
add_plugin(irscan_http_plugin tools/irscan/serve/http/plugin.cpp PkgConfig::httplib)

file(GLOB embedded CONFIGURE_DEPENDS tools/irscan/serve/page/*.* tools/irscan/serve/openapi.yaml)
set(number 0)
foreach(path IN LISTS embedded)
  math(EXPR number "${number} + 1")
  cmake_path(GET path FILENAME name)
  string(APPEND EMBEDDED_BYTES "IRSCAN_EMBED(file${number}, \"${path}\")\n")
  string(APPEND EMBEDDED_TABLE "      {\"${name}\", {file${number}_begin, file${number}_end}},\n")
endforeach()
configure_file(tools/irscan/serve/embedded.cpp.in embedded.cpp @ONLY)
set_source_files_properties(${CMAKE_BINARY_DIR}/embedded.cpp PROPERTIES OBJECT_DEPENDS "${embedded}")
add_library(irscan_embedded STATIC ${CMAKE_BINARY_DIR}/embedded.cpp)
target_include_directories(irscan_embedded PRIVATE ${CMAKE_BINARY_DIR}/include/tools)
target_link_libraries(irscan_tools PUBLIC irscan_embedded)
