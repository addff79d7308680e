# Finds LLVM.
if(NOT LLVM_DIR AND EXISTS /usr/lib/llvm-22/lib/cmake/llvm)
  set(LLVM_DIR /usr/lib/llvm-22/lib/cmake/llvm CACHE PATH "The folder of LLVMConfig.cmake")
endif()
find_package(LLVM REQUIRED CONFIG)
if(LLVM_VERSION_MAJOR LESS 21)
  message(FATAL_ERROR "irscan needs LLVM 21 or later, not ${LLVM_PACKAGE_VERSION}; set LLVM_DIR")
endif()

# The archives are named by path: LLVM's own targets would also bring Z3 and libxml2.
set(llvm_archives AsmParser BitReader Core Remarks BitstreamReader BinaryFormat TargetParser Support
  Demangle)
list(TRANSFORM llvm_archives REPLACE ".+" "${LLVM_LIBRARY_DIR}/libLLVM\\0.a")
if(LLVM_VERSION_MAJOR LESS 22)
  # scanner/modules/llvm_versions.cpp needs the targets, which need much of the rest.
  file(GLOB llvm_archives ${LLVM_LIBRARY_DIR}/libLLVM*.a)
  set(llvm_archives -Wl,--start-group ${llvm_archives} -Wl,--end-group)
endif()
find_library(IRSCAN_ZLIB NAMES libz.a z REQUIRED)
add_library(llvm_static INTERFACE)
target_link_libraries(llvm_static INTERFACE ${llvm_archives} ${IRSCAN_ZLIB} zstd::libzstd_static)

# Only LLVM's own folders are exposed, for its prefix may hold other versions of our libraries.
# The version is in the name, or a compiler cache would take one LLVM's headers for another's.
set(llvm_headers ${CMAKE_BINARY_DIR}/include/llvm-${LLVM_PACKAGE_VERSION})
foreach(include IN LISTS LLVM_INCLUDE_DIRS)
  file(MAKE_DIRECTORY ${llvm_headers})
  foreach(folder llvm llvm-c)
    file(CREATE_LINK ${include}/${folder} ${llvm_headers}/${folder} SYMBOLIC)
  endforeach()
  target_include_directories(llvm_static SYSTEM INTERFACE ${llvm_headers})
  string(APPEND llvm_headers -generated) # LLVM's build folder keeps those apart from its sources
endforeach()
