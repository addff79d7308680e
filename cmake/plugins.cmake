# Each shared library that the program links slows the start of every command. So code that only one
# command needs one for is a shared object of its own. The program carries its bytes, from
# NAME_begin to NAME_end, and tools/irscan/plugins.h loads them.
function(add_plugin name source)
  add_library(${name} MODULE ${source})
  target_include_directories(${name} PRIVATE ${CMAKE_BINARY_DIR}/include/tools)
  target_link_libraries(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden)
  foreach(kind COMPILE_OPTIONS LINK_OPTIONS)
    get_target_property(options ${name} ${kind})
    list(REMOVE_ITEM options -fno-pie -no-pie)
    set_target_properties(${name} PROPERTIES ${kind} "${options}")
  endforeach()

  set(plugin ${CMAKE_BINARY_DIR}/lib${name}.so)
  set(bytes ${CMAKE_BINARY_DIR}/${name}_bytes.c)
  file(CONFIGURE OUTPUT ${bytes} @ONLY CONTENT [[
__asm__(".pushsection .rodata.plugins, \"a\"\n.globl @name@_begin, @name@_end\n"
        "@name@_begin: .incbin \"@plugin@\"\n@name@_end:\n.popsection");
]])
  set_source_files_properties(${bytes} PROPERTIES OBJECT_DEPENDS ${plugin})
  add_library(${name}_bytes STATIC ${bytes})
  add_dependencies(${name}_bytes ${name})
  target_link_libraries(irscan_tools PUBLIC ${name}_bytes ${CMAKE_DL_LIBS})
endfunction()

add_plugin(irscan_bench_plugin tools/irscan/bench/plugin.cpp benchmark::benchmark)
