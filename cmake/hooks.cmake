# Functions of LLVM and of the C++ runtime whose calls the linker routes to __wrap_NAME.
function(wrap_symbols)
  list(TRANSFORM ARGN PREPEND "LINKER:--wrap=")
  target_link_options(irscan_scanner INTERFACE ${ARGN})
  # Wanted from the start, since the callers come later on the link line than the hooks.
  list(TRANSFORM ARGN REPLACE "--wrap=" "--undefined=__wrap_")
  target_link_options(irscan_scanner INTERFACE ${ARGN})
endfunction()

# scanner/modules/load.cpp
wrap_symbols(_ZN4llvm16UpgradeDebugInfoERNS_6ModuleE)

# scanner/fence/allocator.cpp; sanitizers bring an allocator of their own.
if(NOT IRSCAN_SANITIZE)
  target_link_libraries(irscan_scanner PUBLIC mimalloc)
  wrap_symbols(__cxa_guard_acquire __cxa_guard_release __cxa_guard_abort
    _ZNK4llvm17ManagedStaticBase21RegisterManagedStaticEPFPvvEPFvS1_E)
endif()
