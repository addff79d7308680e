# Functions of LLVM and of the C++ runtime whose calls the linker routes to __wrap_NAME.
function(wrap_symbols)
  list(TRANSFORM ARGN PREPEND "LINKER:--wrap=")
  target_link_options(irscan_engine INTERFACE ${ARGN})
  # Wanted from the start, since the callers come later on the link line than the hooks.
  list(TRANSFORM ARGN REPLACE "--wrap=" "--undefined=__wrap_")
  target_link_options(irscan_engine INTERFACE ${ARGN})
endfunction()

# engine/tuned/load.cpp
wrap_symbols(_ZN4llvm16UpgradeDebugInfoERNS_6ModuleE
  _ZNK4llvm9SourceMgr16getLineAndColumnENS_5SMLocEj)

# engine/tuned/common_tokens.cpp
wrap_symbols(_ZN4llvm7LLLexer8LexTokenEv)

# engine/tuned/known_floats.cpp
wrap_symbols(_ZNK4llvm6detail9IEEEFloat8toStringERNS_15SmallVectorImplIcEEjjb
  _ZN4llvm7APFloatC1ERKNS_12fltSemanticsENS_9StringRefE)

# engine/tuned/no_fuzzy_match.cpp
wrap_symbols(_ZNK4llvm9StringRef13edit_distanceES0_bj)

# engine/tuned/verifier_hooks.cpp
wrap_symbols(
  _ZNK4llvm5Twine5printERNS_11raw_ostreamE
  _ZNK4llvm5Value5printERNS_11raw_ostreamEb
  _ZNK4llvm5Value5printERNS_11raw_ostreamERNS_17ModuleSlotTrackerEb
  _ZNK4llvm5Value14printAsOperandERNS_11raw_ostreamEbRNS_17ModuleSlotTrackerE
  _ZNK4llvm8Metadata5printERNS_11raw_ostreamERNS_17ModuleSlotTrackerEPKNS_6ModuleEb
  _ZNK4llvm9DbgRecord5printERNS_11raw_ostreamERNS_17ModuleSlotTrackerEb
  _ZNK4llvm11NamedMDNode5printERNS_11raw_ostreamERNS_17ModuleSlotTrackerEb
  _ZN4llvm26GenericConvergenceVerifierINS_17GenericSSAContextINS_8FunctionEEEE5clearEv)

# engine/tuned/source_map.cpp
wrap_symbols(
  _ZN4llvm10BasicBlockC1ERNS_11LLVMContextERKNS_5TwineEPNS_8FunctionEPS0_
  _ZN4llvm11Instruction10insertIntoEPNS_10BasicBlockENS_21ilist_iterator_w_bitsINS_12ilist_detail12node_optionsIS0_Lb0ELb0EvLb1ES1_EELb0ELb0EEE
  _ZN4llvm10BasicBlock21insertDbgRecordBeforeEPNS_9DbgRecordENS_21ilist_iterator_w_bitsINS_12ilist_detail12node_optionsINS_11InstructionELb0ELb0EvLb1ES0_EELb0ELb0EEE)

# engine/tuned/allocator.cpp; sanitizers bring an allocator of their own.
if(NOT IRSCAN_SANITIZE)
  wrap_symbols(malloc calloc realloc free __cxa_guard_acquire __cxa_guard_release __cxa_guard_abort
    _ZNK4llvm17ManagedStaticBase21RegisterManagedStaticEPFPvvEPFvS1_E)
endif()
