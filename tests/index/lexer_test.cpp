// The lexers, held against LLVM's parser and against plainer ways to do the same.
#include "helpers/llvm_oracle.h"

#include "helpers/sandbox.h"
#include "index/lex/c_source.h"
#include "support/characters.h"

#include <gmock/gmock.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/Support/SourceMgr.h>

#include <random>

namespace irscan {
namespace {

using ::testing::ElementsAre;

constexpr std::string_view awkward_module = R"(
%add = type { i32, ptr }
%0 = type opaque
@"a b" = global i64 add (i64 ptrtoint (ptr @slot to i64), i64 1)
@slot = global ptr blockaddress(@flow, %ret)
@plain = global i32 0
declare i32 @personality(...)
declare i32 @llvm.ctpop.i32(i32)
declare void @llvm.memcpy.inline.p0.p0.i64(ptr, ptr, i64, i1)
define { i32, ptr } @one_line(%add %add, i32) prefix { i8 } { i8 1 } { add i32 %0, 1 %3 = add i32 %2, %2 ret { i32, ptr } poison }
define i32 @flow(ptr %"p\31", float nofpclass(nan sub) %f, ptr %callee) personality ptr @personality {
  %old = atomicrmw volatile add ptr %p1, i32 1 syncscope("x") seq_cst, align 4 ; %old = add
  %n = tail call i32 @llvm.ctpop.i32(i32 noundef
                                     %old) /* ret i32 %n
  %x = add i32 1, 2 */
  call void @llvm.memcpy.inline.p0.p0.i64(ptr @plain, ptr %p1, i64 4, i1 false)
  call void asm sideeffect "
    ret", "r"(i32 %n)
  %field = getelementptr inbounds %add, ptr %p1, i32 %n, i32 1
  switch i32 %n, label %ret [
    i32 0, label %call
    i32 1, label %ret ]
call:
  %r = invoke i32 (ptr, ...) %callee(ptr byval(%add) %field, float %f) [ "deopt"(i32 %old) ]
          to label %ret unwind label %"1"
"1":
  %pad = landingpad %add cleanup
          catch ptr @plain
  resume %add %pad
ret:
  %phi = phi i32 [ %n, %0 ], [ %n, %0 ], [ %r, %call ]
  ret i32 %phi
}
)";

TEST(Lexer, AgreesWithLlvmOnInstructionsAndUses) {
  SKIP_BEFORE_LLVM(21, "block comments");
  llvm::LLVMContext context;
  llvm::SMDiagnostic error;
  const auto module = llvm::parseAssemblyString(awkward_module, error, context);
  ASSERT_TRUE(module) << error.getLineNo() << ": " << error.getMessage().str();
  const oracle::Facts parsed = oracle::parsed_facts(*module);
  EXPECT_GT(parsed.size(), 25U);
  EXPECT_THAT(oracle::lexed_facts(awkward_module, *module, intrinsic_names({})),
              ::testing::ContainerEq(parsed));
}

TEST(Lexer, KnowsEveryOpcodeOfLlvm) {
  for (unsigned code = 1; code < llvm::Instruction::OtherOpsEnd; ++code)
    if (code != llvm::Instruction::UserOp1 && code != llvm::Instruction::UserOp2) {
      EXPECT_TRUE(find_opcode(llvm::Instruction::getOpcodeName(code))) << code;
    }
}

std::string random_text(std::mt19937& random, std::span<const std::string_view> pieces) {
  std::string text;
  for (size_t count = random() % 120; count > 0; --count)
    text += pieces[random() % pieces.size()];
  return text;
}

/// The statement that holds `offset`, or the first after it.
Span statement_at(IrReader& reader, std::string_view text, size_t offset) {
  while (const IrStatement* statement = reader.next())
    if (const Span span = Span::of(text_of(statement->tokens), text); span.end > offset)
      return span;
  return {};
}

TEST(Lexer, SkipsToTheStatementThatReadingWouldReach) {
  constexpr std::string_view pieces[] = {"\n%a = add i32 ",
                                         "\n",
                                         "\n",
                                         "\ncall ",
                                         "\ndefine ",
                                         "@f",
                                         "(",
                                         ")",
                                         "{",
                                         "}",
                                         "\"",
                                         ";",
                                         "/*",
                                         "*/",
                                         " ",
                                         "%b",
                                         ", ",
                                         "\r",
                                         "x: ",
                                         "\n!0 = ",
                                         "[",
                                         "]",
                                         "<2 x ",
                                         ">",
                                         "phi ",
                                         "=",
                                         "blockaddress",
                                         "[[",
                                         "{{"};
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): it must be repeatable
  for (int round = 0; round < 3000; ++round) {
    const std::string text = random_text(random, pieces);
    const size_t offset = line_start(text, random() % (text.size() + 1));
    IrReader reading(text);
    IrReader skipping(text);
    skipping.skip_towards(offset);
    ASSERT_EQ(statement_at(skipping, text, offset), statement_at(reading, text, offset)) << text;
    for (const Language language : {Language::ll, Language::c}) {
      RegionMap regions(text, language);
      for (const Occurrence& occurrence : find_symbols(regions).occurrences)
        ASSERT_LE(occurrence.span.end, text.size()) << text;
    }
  }
}

TEST(Literal, IsFoundWhereAPlainSearchFindsIt) {
  constexpr std::string_view pieces[] = {"a", "A",    "b", "ab",   "_",
                                         " ", "\x01", "!", "\xc1", "........"};
  std::mt19937 random(2); // NOLINT(bugprone-random-generator-seed): it must be repeatable
  for (int round = 0; round < 3000; ++round) {
    const std::string text = random_text(random, pieces) + 'a';
    const std::string lower = ascii::lowered(text);
    const std::string needle = lower.substr(random() % text.size(), 1 + random() % 5);
    const size_t from = random() % (text.size() + 2);
    ASSERT_EQ(LiteralFinder({needle}).find(text, from), lower.find(needle, from)) << text;
  }
}

TEST(CSource, FindsFunctionBodies) {
  const CSource source(R"(
    #define OPEN {
    namespace n { struct alignas(8) S : Base<decltype(x)> {
      S() : a{1}, b(2) { if (a) { } }
      bool operator()(int) const noexcept(true) { return '}'; }
      int field = f(1), list[2] = {g(), 2};
    };
    MACRO(x) auto S::go(std::function<void(int)> f) -> T<int> { auto l = [](int) { "}"; }; } })");
  std::vector<std::string> names;
  for (const CFunction& function : source.functions())
    names.push_back(function.qualified_name);
  EXPECT_THAT(names, ElementsAre("S", "operator()", "S::go"));
}

} // namespace
} // namespace irscan
