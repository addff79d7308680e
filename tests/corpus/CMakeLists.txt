# Checks that need a real tree of IR. Each source here is a program of its own.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ..)
  target_link_libraries(${name} PRIVATE irscan_scanner engine_insides llvm_whole)
endforeach()
