# The engine's room. Other rooms see only its jobs.h and llvm.h, and within it only tuned/ and
# builtin_llvm.cpp see LLVM's C++ interface to IR.
set(view ${CMAKE_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${view}/engine/engine ${view}/engine_insides)
foreach(header jobs.h llvm.h)
  file(CREATE_LINK ${CMAKE_SOURCE_DIR}/engine/${header} ${view}/engine/engine/${header} SYMBOLIC)
endforeach()
file(CREATE_LINK ${CMAKE_SOURCE_DIR}/engine ${view}/engine_insides/engine SYMBOLIC)

add_library(engine_insides INTERFACE)
target_include_directories(engine_insides INTERFACE ${view}/engine_insides)
target_compile_definitions(engine_insides INTERFACE IRSCAN_TUNED=${IRSCAN_HAS_TUNED})
target_link_libraries(engine_insides INTERFACE irscan_index llvm_c)

add_library(engine_builtin OBJECT engine/builtin_llvm.cpp)
target_link_libraries(engine_builtin PRIVATE engine_insides llvm_whole)

file(GLOB sources CONFIGURE_DEPENDS engine/engine.cpp engine/any/*.cpp engine/choice/*.cpp
  engine/host/*.cpp engine/file_check.cpp engine/match_table.cpp)
add_library(irscan_engine STATIC ${sources} $<TARGET_OBJECTS:engine_builtin>)
target_include_directories(irscan_engine INTERFACE ${view}/engine)
target_link_libraries(irscan_engine PUBLIC irscan_index PRIVATE engine_insides)
compile_by_folder(irscan_engine)

# Sanitizers bring an allocator of their own.
if(NOT IRSCAN_SANITIZE)
  target_link_libraries(irscan_engine PUBLIC mimalloc)
endif()

if(IRSCAN_HAS_TUNED)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS engine/tuned/*.cpp)
  target_sources(engine_builtin PRIVATE ${sources})
  if(NOT IRSCAN_SANITIZE)
    target_link_libraries(engine_builtin PRIVATE mimalloc)
  endif()
  compile_by_folder(engine_builtin)
  include(cmake/hooks.cmake)
endif()
