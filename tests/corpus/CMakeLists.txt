# Checks that need a real tree of IR. Each source here is a program of its own.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX /check_machine_ir)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ..)
  target_link_libraries(${name} PRIVATE irscan_scanner engine_insides llvm_whole)
endforeach()

# This one needs all of LLVM's targets, so it takes the shared library, and none of the engine.
if(TARGET LLVM)
  add_executable(check_machine_ir check_machine_ir.cpp)
  target_link_libraries(check_machine_ir PRIVATE LLVM irscan_index llvm_whole)
endif()
