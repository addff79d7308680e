// Each function is looked up by its name, so the version of a library matters only where the C
// interface gives no other way to tell. What a library lacks, or does differently, is made up for
// here, so that the rest of the engine sees one interface.
#include "engine/any/library.h"

#include "engine/any/api.h"
#include "engine/any/layouts.h"
#include "engine/any/probes.h"
#include "engine/any/targets.h"
#include "support/error.h"
#include "support/paths.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <dlfcn.h>
#include <filesystem>
#include <link.h>

namespace irscan::any {
namespace {

/// A class of values, with the function that tests for it. A subclass comes before its base.
struct ValueClass {
  const char* test_name;
  LLVMValueKind kind;
  LLVMValueRef (*test)(LLVMValueRef value);
};

constinit ValueClass value_classes[] = {
    {"LLVMIsAInstruction", LLVMInstructionValueKind},
    {"LLVMIsAArgument", LLVMArgumentValueKind},
    {"LLVMIsABasicBlock", LLVMBasicBlockValueKind},
    {"LLVMIsAInlineAsm", LLVMInlineAsmValueKind},
    {"LLVMIsAFunction", LLVMFunctionValueKind},
    {"LLVMIsAGlobalAlias", LLVMGlobalAliasValueKind},
    {"LLVMIsAGlobalIFunc", LLVMGlobalIFuncValueKind},
    {"LLVMIsAGlobalVariable", LLVMGlobalVariableValueKind},
    {"LLVMIsAConstantExpr", LLVMConstantExprValueKind},
    {"LLVMIsAConstantVector", LLVMConstantVectorValueKind},
    {"LLVMIsAConstantDataVector", LLVMConstantDataVectorValueKind},
    {"LLVMIsAConstantAggregateZero", LLVMConstantAggregateZeroValueKind},
    {"LLVMIsAConstantInt", LLVMConstantIntValueKind},
    {"LLVMIsAConstantFP", LLVMConstantFPValueKind},
    {"LLVMIsAConstantPointerNull", LLVMConstantPointerNullValueKind},
    {"LLVMIsAPoisonValue", LLVMPoisonValueValueKind},
    {"LLVMIsAUndefValue", LLVMUndefValueValueKind}};

constexpr const char* existing_metadata_symbol =
    "_ZN4llvm15ValueAsMetadata11getIfExistsEPNS_5ValueE";

unsigned (*own_value_kind)(LLVMValueRef value) = nullptr;
LLVMValueRef (*element_of_data)(LLVMValueRef vector, unsigned lane) = nullptr;

/// Releases number the kinds of values differently: 23 put one for bytes in the middle. So each
/// number is learnt from the first value that has it.
LLVMValueKind value_kind(LLVMValueRef value) {
  static constinit std::array<std::atomic<const ValueClass*>, 256> by_number{};
  auto& known = by_number[own_value_kind(value) % by_number.size()];
  if (const ValueClass* found = known.load(std::memory_order_relaxed))
    return found->kind;
  for (const ValueClass& tried : value_classes)
    if (tried.test(value) != nullptr)
      return (known = &tried)->kind;
  return api.IsConstant(value) != 0 ? LLVMBlockAddressValueKind : LLVMMetadataAsValueValueKind;
}

/// LLVMGetAggregateElement came with LLVM 15. The engine asks it only for the lanes of a vector.
LLVMValueRef lane_of(LLVMValueRef vector, unsigned lane) {
  const LLVMValueKind kind = kind_of(vector);
  if (kind == LLVMConstantDataVectorValueKind)
    return element_of_data(vector, lane);
  return kind == LLVMConstantVectorValueKind ? api.GetOperand(vector, lane) : nullptr;
}

class Binder {
public:
  explicit Binder(Libraries libraries) : libraries_(libraries) {}

  template <class Function>
  void operator()(Function*& function, const char* name) {
    if (!look_up(libraries_, function, name))
      append_item(missing_, ", ", name);
  }
  /// The names that were not found since the last call.
  std::string take_missing() { return std::exchange(missing_, {}); }

private:
  Libraries libraries_;
  std::string missing_;
};

void* open_library(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr && contains_text(dlerror(), "undefined symbol")) {
    // Static libraries do not say what they need, so one that irscan linked from them names none.
    for (const char* name : {"libz.so.1", "libzstd.so.1", "libtinfo.so.6"})
      dlopen(name, RTLD_NOW | RTLD_GLOBAL);
  }
  if (library == nullptr && (library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) == nullptr)
    throw Error(fmt::format("cannot load {}", dlerror()));
  return library;
}

/// Adds those of LLVM's libraries that the others have brought along.
void add_loaded_files(std::vector<StampedFile>& files) {
  dl_iterate_phdr(
      [](dl_phdr_info* object, size_t, void* argument) {
        auto& known = *static_cast<std::vector<StampedFile>*>(argument);
        std::error_code gone;
        if (file_name(object->dlpi_name).starts_with("libLLVM"))
          if (std::string path = std::filesystem::weakly_canonical(object->dlpi_name, gone);
              std::ranges::count(known, path, &StampedFile::path) == 0)
            known.push_back(StampedFile::of(std::move(path)));
        return 0;
      },
      &files);
}

std::string version_of(Libraries libraries) {
  void (*get_version)(unsigned* major, unsigned* minor, unsigned* patch) = nullptr;
  if (!look_up(libraries, get_version, "LLVMGetVersion")) // it came with LLVM 16
    return printed_version();
  std::array<unsigned, 3> parts{};
  get_version(parts.data(), &parts[1], &parts[2]);
  return fmt::format("{}.{}.{}", parts[0], parts[1], parts[2]);
}

#define IRSCAN_BIND(name) bind_function(api.name, "LLVM" #name);

void bind_what_verdicts_need(Libraries libraries) {
  Binder bind_function(libraries);
  IRSCAN_LLVM_FUNCTIONS(IRSCAN_BIND)
  IRSCAN_BIND(VerifyModule)
  IRSCAN_BIND(VerifyFunction)
  if (!look_up(libraries, api.ParseIRInContext2, "LLVMParseIRInContext2"))
    IRSCAN_BIND(ParseIRInContext)
  look_up(libraries, api.existing_metadata_for, existing_metadata_symbol);
  bind_function(own_value_kind, "LLVMGetValueKind");
  api.GetValueKind = value_kind;
  for (ValueClass& value_class : value_classes)
    bind_function(value_class.test, value_class.test_name);
  const std::string missing = bind_function.take_missing();
  if (api.ContextCreate == nullptr)
    throw Error("it is no libLLVM: it has no function LLVMContextCreate");
  if (!missing.empty())
    throw Error("it lacks these functions of LLVM's C interface: " + missing);
}

void bind_what_patterns_need(Libraries libraries) {
  Binder bind_function(libraries);
  IRSCAN_LLVM_FUNCTIONS_FOR_PATTERNS(IRSCAN_BIND)
  if (!look_up(libraries, api.GetAggregateElement, "LLVMGetAggregateElement")) {
    bind_function(element_of_data, "LLVMGetElementAsConstant");
    api.GetAggregateElement = lane_of;
  }
  if (api.major_version >= 14)
    IRSCAN_BIND(GetGEPSourceElementType)
  if (api.major_version >= 22)
    IRSCAN_BIND(GetSwitchCaseValue)
  static const std::string missing = bind_function.take_missing();
  api.missing_for_patterns = missing;

  IRSCAN_LLVM_FUNCTIONS_FOR_FLAGS(IRSCAN_BIND)
  if (api.major_version >= 20)
    IRSCAN_BIND(GetICmpSameSign)
  api.reads_flags = bind_function.take_missing().empty();
}

void bind_what_passes_need(Libraries libraries) {
  Binder bind_function(libraries);
  IRSCAN_LLVM_FUNCTIONS_FOR_PASSES(IRSCAN_BIND)
  api.has_passes = bind_function.take_missing().empty();
  IRSCAN_LLVM_FUNCTIONS_FOR_TARGETS(IRSCAN_BIND)
  if (bind_function.take_missing().empty())
    use_targets_of(libraries);
}

#undef IRSCAN_BIND

} // namespace

LoadedLibrary load_library(std::span<const std::string> paths) {
  LoadedLibrary loaded;
  std::vector<void*> libraries;
  // The stamps come first, so that a library which is relinked meanwhile is seen to have changed.
  for (const std::string& path : paths)
    loaded.files.push_back(StampedFile::of(path));
  for (const std::string& path : paths)
    libraries.push_back(open_library(path));
  add_loaded_files(loaded.files);

  const Api builtin = std::exchange(
      api, {.count_intrinsics = count_intrinsics_by_trial, .producer_of = api.producer_of});
  bind_what_verdicts_need(libraries);
  loaded.version = version_of(libraries);
  api.major_version = LlvmName{.version = loaded.version}.major_version();
  if (api.major_version < oldest_llvm)
    throw Error(
        fmt::format("it is LLVM {}, and irscan needs {} or later", loaded.version, oldest_llvm));
  bind_what_patterns_need(libraries);
  bind_what_passes_need(libraries);
  api.data_layout_for = find_layouts(libraries, builtin.data_layout_for);
  return loaded;
}

std::vector<std::string> symbols_to_link() {
  std::vector<std::string> symbols = {"LLVMVerifyModule",         "LLVMVerifyFunction",
                                      "LLVMParseIRInContext",     "LLVMParseIRInContext2",
                                      "LLVMGetVersion",           "LLVMGetAggregateElement",
                                      "LLVMGetElementAsConstant", "LLVMGetSwitchCaseValue",
                                      "LLVMGetICmpSameSign",      "LLVMGetGEPSourceElementType"};
  symbols.insert(symbols.end(),
                 {make_triple_symbol, compute_layout_symbol, existing_metadata_symbol});
#define IRSCAN_NAME(name) symbols.emplace_back("LLVM" #name);
  IRSCAN_LLVM_FUNCTIONS(IRSCAN_NAME)
  IRSCAN_LLVM_FUNCTIONS_FOR_PATTERNS(IRSCAN_NAME)
  IRSCAN_LLVM_FUNCTIONS_FOR_FLAGS(IRSCAN_NAME)
  for (const ValueClass& value_class : value_classes)
    symbols.emplace_back(value_class.test_name);
  return symbols;
}

std::vector<std::string> symbols_for_passes(std::span<const std::string> targets) {
  std::vector<std::string> symbols;
  IRSCAN_LLVM_FUNCTIONS_FOR_PASSES(IRSCAN_NAME)
  IRSCAN_LLVM_FUNCTIONS_FOR_TARGETS(IRSCAN_NAME)
#undef IRSCAN_NAME
  for (const std::string& target : targets)
    for (const char* part : parts_of_a_target)
      symbols.push_back(fmt::format("LLVMInitialize{}{}", target, part));
  return symbols;
}

} // namespace irscan::any
