// The shortcut through LLVM's lexer must give what the lexer itself gives.
#include "engine/tuned/tuned.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/AsmParser/LLLexer.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Support/SourceMgr.h>

#include <random>

namespace irscan {

llvm::lltok::Kind original_token(llvm::LLLexer&) __asm__("__real__ZN4llvm7LLLexer8LexTokenEv");

namespace {

/// All that a parser can learn from its lexer.
auto visible_state(const llvm::LLLexer& lexer, const llvm::SMDiagnostic& error) {
  const llvm::APSInt& integer = lexer.getAPSIntVal();
  return std::tuple(static_cast<const void*>(lexer.getLoc().getPointer()), lexer.getStrVal(),
                    lexer.getUIntVal(), static_cast<void*>(lexer.getTyVal()), integer.getBitWidth(),
                    integer.isSigned(), integer.getRawData()[0], error.getMessage().str());
}

void expect_llvms_tokens(const std::string& text, bool colon_is_a_token) {
  llvm::LLVMContext context;
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text), {});
  llvm::SMDiagnostic quick_error;
  llvm::SMDiagnostic original_error;
  llvm::LLLexer quick(text, sources, quick_error, context);
  llvm::LLLexer original(text, sources, original_error, context);
  quick.setIgnoreColonInIdentifiers(colon_is_a_token);
  original.setIgnoreColonInIdentifiers(colon_is_a_token);
  do {
    ASSERT_EQ(quick.Lex(), original_token(original)) << original.getLoc().getPointer();
    ASSERT_EQ(visible_state(quick, quick_error), visible_state(original, original_error))
        << original.getLoc().getPointer();
#if LLVM_VERSION_MAJOR >= 22
    ASSERT_EQ(quick.getPrevTokEndLineColumnPos(), original.getPrevTokEndLineColumnPos());
#endif
  } while (quick.getKind() != llvm::lltok::Eof);
}

TEST(Shortcuts, TokensAreThoseOfLlvm) {
  const llvm::SaveAndRestore shortcut(tuned::takes_lexer_shortcut, true);
  llvm::SmallVector<llvm::StringRef> pieces;
  llvm::SplitString(
      "% @ ! # $ ^ : , = ( ) < > [ ] { } * | . ... - + _ \\ \\41 \"s\" ; /* */ / x e E c cc cc10 "
      "u0x1F "
      "0x 0x7FF0 0xK1 0 1 7 007 128 255 256 999999999 1000000000 4294967296 1.5 i i0 i1 i32 i77 "
      "i99999999 ptr void half float double x86_fp80 label metadata token add ret call "
      "getelementptr "
      "define nsw align zeroinitializer inaccessiblemem inaccessiblememonly DW_TAG_member "
      "DIFlagZero "
      "FullDebug dbg_value unknown name.with-$_ a234567890123456 \x80 \xc3\xa9 \x01",
      pieces, " ");
  const std::vector<std::string> gaps = {"",   "",     " ",  " ",    "  ",
                                         "\n", "\r\n", "\t", {'\0'}, std::string(40, '\n')};
  std::mt19937 random(1);
  for (int round = 0; round < 600 && !HasFailure(); ++round) {
    std::string text;
    for (int piece = 0; piece < 300; ++piece)
      text.append(pieces[random() % pieces.size()]).append(gaps[random() % gaps.size()]);
    expect_llvms_tokens(text, round % 4 == 0);
  }
}

} // namespace
} // namespace irscan
