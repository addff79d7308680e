# Each source here is a program of its own.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_custom_target(benchmarks)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE irscan_scanner engine_insides benchmark::benchmark)
  add_dependencies(benchmarks ${name})
endforeach()

# The baseline gets LLVM alone: none of irscan's allocator or hooks.
set_property(TARGET plain_loop PROPERTY LINK_LIBRARIES llvm_whole)
