# Compiler and linker settings shared by every target.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffunction-sections -fdata-sections)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports these inside std::string and std::optional on correct code.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_compile_options(-Wno-deprecated-declarations) # reported inside libstdc++ 12's stable_sort
endif()

# A position-dependent program has no relocations to apply to LLVM's tables when it starts.
add_compile_options(-fno-pie)
add_link_options(-no-pie LINKER:--gc-sections LINKER:--as-needed LINKER:--build-id)

find_program(IRSCAN_MOLD mold)
if(IRSCAN_MOLD)
  add_link_options(-fuse-ld=mold)
endif()

if(IRSCAN_SANITIZE)
  include(cmake/sanitizers.cmake)
endif()
