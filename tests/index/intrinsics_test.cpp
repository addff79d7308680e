// The list of intrinsics, held against LLVM's own table.
#include "index/match/vocabulary.h"
#include "scanner/inputs/intrinsic_names.h"

#include <gmock/gmock.h>
#include <llvm-c/Core.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <random>

namespace irscan {
namespace {

std::string name_that_llvm_finds(std::string_view name) {
  const unsigned id = LLVMLookupIntrinsicID(name.data(), name.size());
  return id == 0 ? "" : llvm::Intrinsic::getBaseName(id).str();
}

TEST(Intrinsics, AreFoundAsLlvmFindsThem) {
  const IntrinsicNames intrinsics = intrinsic_names({});
  const std::vector<std::string_view> names = intrinsics.names();
  ASSERT_EQ(names.size(), llvm::Intrinsic::num_intrinsics - 1);
  std::mt19937 random(3);
  for (const std::string_view known : names) {
    const std::string name(known);
    const std::string cut = name.substr(0, 5 + random() % (name.size() - 4));
    for (const std::string& tried : {name, name + ".i32", name + "x", name + ".", cut, cut + ".p0"})
      ASSERT_EQ(intrinsics.find(tried).name, name_that_llvm_finds(tried)) << tried;
  }
}

TEST(Intrinsics, TellTheSuffixOfOneThatLlvmLacks) {
  const IntrinsicNames intrinsics = intrinsic_names({});
  EXPECT_EQ(intrinsics.base_name("llvm.old.v2.sum.nxv4i32.p0i8"), "llvm.old.v2.sum");
  EXPECT_EQ(intrinsics.base_name("llvm.old.copy.p0s_struct.a.bs"), "llvm.old.copy");
  EXPECT_EQ(intrinsics.base_name("llvm.old.i32.add.512"), "llvm.old.i32.add.512");
  EXPECT_TRUE(read_type_suffix("i64.p0i8").has_typed_pointer);
  EXPECT_FALSE(read_type_suffix("p0.v4p1.i64").has_typed_pointer);
}

TEST(Intrinsics, CommuteWhereLlvmSaysSo) {
  llvm::LLVMContext context;
  llvm::Module module("", context);
  auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(context), false);
  for (const std::string_view name : intrinsic_names({}).names()) {
    const std::unique_ptr<llvm::CallInst, llvm::ValueDeleter> call(
        llvm::CallInst::Create(module.getOrInsertFunction(name, type)));
    ASSERT_EQ(is_commutative_intrinsic(name), call->isCommutative()) << name;
  }
}

} // namespace
} // namespace irscan
