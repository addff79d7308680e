# Finds LLVM, and offers it as three targets that show more and more of its headers:
#
#   llvm_support  containers, numbers, triples and the like, for every room
#   llvm_c        those, the C interface and FileCheck, for the engine
#   llvm_whole    all of it, for the engine's tuned/ and builtin_llvm.cpp, and for tests
if(NOT LLVM_DIR AND EXISTS /usr/lib/llvm-22/lib/cmake/llvm)
  set(LLVM_DIR /usr/lib/llvm-22/lib/cmake/llvm CACHE PATH "The folder of LLVMConfig.cmake")
endif()
find_package(LLVM REQUIRED CONFIG)
# LLVM 20 has the flag `samesign` but no C function that reads it, so `irscan match` would miss it.
if(LLVM_VERSION_MAJOR LESS 19 OR LLVM_VERSION_MAJOR EQUAL 20)
  message(FATAL_ERROR "irscan cannot be built with LLVM ${LLVM_PACKAGE_VERSION}; "
    "set LLVM_DIR to LLVM 19, 21 or 22")
elseif(LLVM_VERSION_MAJOR GREATER 22)
  message(WARNING "irscan has not been tested with LLVM ${LLVM_PACKAGE_VERSION}")
endif()

# LLVM's default build has no type information, which its headers would have us refer to.
if(NOT LLVM_ENABLE_RTTI)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
endif()

# Assertions change the names that the linker knows two of the hooked functions by.
set(IRSCAN_HAS_TUNED 0)
if(IRSCAN_TUNED AND LLVM_VERSION_MAJOR MATCHES "^(21|22)$" AND NOT LLVM_ENABLE_ASSERTIONS)
  set(IRSCAN_HAS_TUNED 1)
elseif(IRSCAN_TUNED)
  message(NOTICE "engine/tuned/ is left out: it is only for LLVM 21 and 22 without assertions. "
    "docs/building.md says what irscan then lacks.")
endif()

# The archives are named by path: LLVM's own targets would also bring Z3 and libxml2.
set(llvm_archives FileCheck IRReader AsmParser BitReader Core Remarks BitstreamReader
  BinaryFormat TargetParser Support Demangle)
list(TRANSFORM llvm_archives REPLACE ".+" "${LLVM_LIBRARY_DIR}/libLLVM\\0.a")
if(LLVM_VERSION_MAJOR LESS 22)
  # engine/builtin_llvm.cpp needs the targets, which need much of the rest.
  file(GLOB llvm_archives ${LLVM_LIBRARY_DIR}/libLLVM*.a)
  set(llvm_archives -Wl,--start-group ${llvm_archives} -Wl,--end-group)
endif()
find_library(IRSCAN_ZLIB NAMES libz.a z REQUIRED)

# Gives `target` a folder with links to these of LLVM's headers and no others. That also keeps out
# other versions of our libraries, which LLVM's prefix may hold.
function(show_llvm_headers target)
  add_library(${target} INTERFACE)
  # The version is in the name, or a compiler cache would take one LLVM's headers for another's.
  set(view ${CMAKE_BINARY_DIR}/include/${target}-${LLVM_PACKAGE_VERSION})
  foreach(include IN LISTS LLVM_INCLUDE_DIRS)
    file(REMOVE_RECURSE ${view})
    file(MAKE_DIRECTORY ${view})
    foreach(header IN LISTS ARGN)
      if(EXISTS ${include}/${header})
        cmake_path(GET header PARENT_PATH folder)
        file(MAKE_DIRECTORY ${view}/${folder})
        file(CREATE_LINK ${include}/${header} ${view}/${header} SYMBOLIC)
      endif()
    endforeach()
    target_include_directories(${target} SYSTEM INTERFACE ${view})
    string(APPEND view -generated) # LLVM's build folder keeps those apart from its sources
  endforeach()
endfunction()

show_llvm_headers(llvm_support llvm/ADT llvm/Config llvm/Demangle llvm/Support llvm/TargetParser
  llvm/Bitcode/LLVMBitCodes.h llvm/Bitstream
  llvm-c/DataTypes.h llvm-c/Error.h llvm-c/ExternC.h llvm-c/Types.h llvm-c/Visibility.h)
target_link_libraries(llvm_support INTERFACE ${llvm_archives} ${IRSCAN_ZLIB} zstd::libzstd_static)
show_llvm_headers(llvm_c llvm-c llvm/FileCheck)
target_link_libraries(llvm_c INTERFACE llvm_support)
show_llvm_headers(llvm_whole llvm)
target_link_libraries(llvm_whole INTERFACE llvm_c)
