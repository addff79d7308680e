// A quicker way through LLVM's lexer, which otherwise takes a quarter of LLVM's time: it steps by
// bytes, and compares a word with one keyword after another.
//
// Punctuation, plain names and small numbers are read here. What a word means is asked of LLVM once
// and remembered. All else, every error included, is left to LLVM. A test holds the two to the same
// tokens.
#include "engine/tuned/hook.h"
#include "engine/tuned/tuned.h"
#include "support/characters.h"
#include "support/simd.h"

#include <llvm/AsmParser/LLLexer.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DerivedTypes.h>

#include <array>
#include <bit>
#include <utility>

namespace irscan::tuned {

using llvm::LLLexer;
using TokenKind = llvm::lltok::Kind;

constinit bool takes_lexer_shortcut = false;

TokenKind lex_with_llvm(LLLexer& lexer) __asm__("__real__ZN4llvm7LLLexer8LexTokenEv");

namespace {

struct LexerState {
  const char*& next;
  const char* end;
  const char*& start;
  std::string& text;
  unsigned& number;
  llvm::Type*& type;
  llvm::APSInt& integer;
  const bool& colon_is_a_token;
};
LexerState state_of(LLLexer& lexer);

// An explicit instantiation may name private members; its friend hands them out.
template <auto next, auto buffer, auto start, auto text, auto number, auto type, auto integer,
          auto colon>
struct LexerOpener {
  friend LexerState state_of(LLLexer& lexer) {
    return {lexer.*next,   (lexer.*buffer).end(), lexer.*start,   lexer.*text,
            lexer.*number, lexer.*type,           lexer.*integer, lexer.*colon};
  }
};
template struct LexerOpener<&LLLexer::CurPtr, &LLLexer::CurBuf, &LLLexer::TokStart,
                            &LLLexer::StrVal, &LLLexer::UIntVal, &LLLexer::TyVal,
                            &LLLexer::APSIntVal, &LLLexer::IgnoreColonInIdentifiers>;

#if LLVM_VERSION_MAJOR >= 22
void end_previous_token(LLLexer& lexer);
template <auto previous_end>
struct PreviousEndOpener {
  friend void end_previous_token(LLLexer& lexer) { lexer.*previous_end = state_of(lexer).next; }
};
template struct PreviousEndOpener<&LLLexer::PrevTokEnd>;
#else
void end_previous_token(LLLexer&) {}
#endif

/// Nearer than this to the end of the text nothing is read here, so whole lanes can be loaded.
constexpr int end_margin = 3 * lane_count;

int leading_blanks(Lanes bytes) { return leading_count((bytes == ' ') | (bytes == '\n')); }

int leading_name_bytes(Lanes bytes) {
  return leading_count(within(bytes | 32, 'a', 'z') | (within(bytes, '-', '9') & (bytes != '/')) |
                       (bytes == '_') | (bytes == '$'));
}

/// Where a run ends, or null if that is within the margin.
template <auto count_leading>
const char* end_of_run(const char* at, const char* end) {
  while (end - at >= end_margin) {
    const int count = count_leading(lanes_at(at));
    at += count;
    if (count < lane_count)
      return at;
  }
  return nullptr;
}

/// Reads at most nine digits, which always fit.
const char* read_digits(const char* at, uint32_t& value) {
  for (const char* limit = at + 9; at < limit && ascii::is_digit(*at); ++at)
    value = value * 10 + (*at - '0');
  return at;
}

/// What LLVM made of a word: a keyword or a type.
struct KnownWord {
  std::array<uint64_t, 2> spelling{};
  uint32_t number = 0; ///< an instruction's opcode, an integer type's width, or else 0
  uint16_t kind = 0;
  uint8_t type_id = 0;
};
constexpr int known_word_bits = 10;
constinit thread_local std::array<KnownWord, 1 << known_word_bits> known_words{};

[[gnu::noinline]] TokenKind learn_word(LLLexer& lexer, const char* stop, KnownWord& place,
                                       std::array<uint64_t, 2> spelling) {
  const LexerState state = state_of(lexer);
  const unsigned earlier_number = std::exchange(state.number, 0);
  const TokenKind kind = lex_with_llvm(lexer);
  KnownWord word{spelling, state.number, static_cast<uint16_t>(kind)};
  if (word.number == 0)
    state.number = earlier_number;
  if (kind == TokenKind::Type) {
    word.type_id = state.type->getTypeID();
    word.number = state.type->isIntegerTy() ? state.type->getIntegerBitWidth() : 0;
  }
  const bool is_keyword = kind > TokenKind::Error && kind < TokenKind::LabelID;
  if (state.next == stop && (is_keyword || kind == TokenKind::Type))
    place = word;
  return kind;
}

llvm::Type* type_of(const KnownWord& word, llvm::LLVMContext& context) {
  if (word.type_id == llvm::Type::IntegerTyID)
    return llvm::IntegerType::get(context, word.number);
  if (word.type_id == llvm::Type::PointerTyID)
    return llvm::PointerType::getUnqual(context);
  return llvm::Type::getPrimitiveType(context, static_cast<llvm::Type::TypeID>(word.type_id));
}

// Each of these reads the token at `at`, or has LLVM read it.

TokenKind take_token(LLLexer& lexer, const char* at, const char* stop, TokenKind kind) {
  end_previous_token(lexer);
  state_of(lexer).start = at;
  state_of(lexer).next = stop;
  return kind;
}

TokenKind read_numbered(LLLexer& lexer, const char* at, TokenKind kind) {
  uint32_t value = 0;
  const char* stop = read_digits(at + 1, value);
  if (ascii::is_digit(*stop))
    return lex_with_llvm(lexer);
  state_of(lexer).number = value;
  return take_token(lexer, at, stop, kind);
}

[[gnu::noinline]] TokenKind take_text(LLLexer& lexer, std::string_view text, TokenKind kind) {
  state_of(lexer).text.clear(); // quicker than assigning, which looks out for overlap
  state_of(lexer).text.append(text);
  return kind;
}

TokenKind read_named(LLLexer& lexer, const char* at, TokenKind kind) {
  const char* stop = end_of_run<leading_name_bytes>(at + 1, state_of(lexer).end);
  if (stop == nullptr || stop == at + 1 || *stop == '\\')
    return lex_with_llvm(lexer);
  return take_text(lexer, {at + 1, stop}, take_token(lexer, at, stop, kind));
}

/// An integer has the fewest bits that hold it, and a sign only if it is negative.
[[gnu::noinline]] TokenKind read_integer(LLLexer& lexer, const char* at) {
  const bool negative = *at == '-';
  uint32_t value = 0;
  const char* stop = read_digits(at + int{negative}, value);
  const bool ends_here = *stop == ' ' || *stop == ',' || *stop == '\n' || *stop == ')' ||
                         *stop == '>' || *stop == '}' || *stop == ']';
  if (!ends_here || (negative && value == 0))
    return lex_with_llvm(lexer);
  state_of(lexer).integer = llvm::APSInt(
      negative ? llvm::APInt(std::bit_width(value - 1) + 1, -int64_t{value}, /*isSigned=*/true)
               : llvm::APInt(std::bit_width(value | 1), value),
      /*isUnsigned=*/!negative);
  return take_token(lexer, at, stop, TokenKind::APSInt);
}

[[gnu::noinline]] TokenKind read_word(LLLexer& lexer, const char* at) {
  const LexerState state = state_of(lexer);
  const int size = leading_name_bytes(lanes_at(at));
  const char* stop = at + size;
  if (size == lane_count || (*stop == ':' && state.colon_is_a_token))
    return lex_with_llvm(lexer);
  if (*stop == ':')
    return take_text(lexer, {at, stop}, take_token(lexer, at, stop + 1, TokenKind::LabelStr));

  const auto spelling = std::bit_cast<std::array<uint64_t, 2>>(lanes_at(at) & first_lanes(size));
  KnownWord& known =
      known_words[(spelling[0] + size) * 0x9e3779b97f4a7c15 >> (64 - known_word_bits)];
  if (known.spelling[0] != spelling[0] || known.spelling[1] != spelling[1])
    return learn_word(lexer, stop, known, spelling);
  if (known.kind != TokenKind::Type)
    state.number = known.number != 0 ? known.number : state.number;
  else if (state.type != nullptr) // the lexer's context is reached through its last type
    state.type = type_of(known, state.type->getContext());
  else
    return lex_with_llvm(lexer);
  return take_token(lexer, at, stop, static_cast<TokenKind>(known.kind));
}

constexpr auto punctuation_kinds = [] {
  using enum TokenKind;
  std::array<uint8_t, 256> kinds{};
  for (const auto& [mark, kind] : {std::pair{',', comma},
                                   {'=', equal},
                                   {'(', lparen},
                                   {')', rparen},
                                   {'<', less},
                                   {'>', greater},
                                   {'[', lsquare},
                                   {']', rsquare},
                                   {'{', lbrace},
                                   {'}', rbrace}})
    kinds[mark] = kind;
  return kinds;
}();

} // namespace

IRSCAN_HOOK(TokenKind, lex_token, "_ZN4llvm7LLLexer8LexTokenEv", (LLLexer & lexer)) {
  using enum TokenKind;
  const char* at = state_of(lexer).next;
  if (!takes_lexer_shortcut || state_of(lexer).end - at < end_margin)
    return lex_with_llvm(lexer);
  at += int{*at == ' '};
  if (*at <= ' ' && (at = end_of_run<leading_blanks>(at, state_of(lexer).end)) == nullptr)
    return lex_with_llvm(lexer);

  if (ascii::is_letter(*at))
    return read_word(lexer, at);
  if (const uint8_t kind = punctuation_kinds[static_cast<uint8_t>(*at)])
    return take_token(lexer, at, at + 1, static_cast<TokenKind>(kind));
  if (ascii::is_digit(*at) || *at == '-')
    return read_integer(lexer, at);
  const bool has_number = ascii::is_digit(at[1]);
  switch (*at) {
  case '%':
    return has_number ? read_numbered(lexer, at, LocalVarID) : read_named(lexer, at, LocalVar);
  case '@':
    return has_number ? read_numbered(lexer, at, GlobalID) : read_named(lexer, at, GlobalVar);
  case '#':
    return has_number ? read_numbered(lexer, at, AttrGrpID) : lex_with_llvm(lexer);
  case '!':
    return has_number || at[1] == '{' ? take_token(lexer, at, at + 1, exclaim)
                                      : read_named(lexer, at, MetadataVar);
  default:
    return lex_with_llvm(lexer);
  }
}

} // namespace irscan::tuned
