// The matchers for op:, intrinsic:, operand: and type:. Each states the tokens that a hit implies,
// so that the index and the prefilter rule out most lines, and then looks at the statements on the
// rest.
#include "index/lex/ir_tokens.h"
#include "index/lex/machine_lexer.h"
#include "index/query/lexed_document.h"
#include "index/query/matcher.h"
#include "index/query/spelling.h"
#include "support/characters.h"
#include "support/text.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <array>

namespace irscan {
namespace {

using Token = IrToken::Kind;
using Hits = std::vector<std::string_view>;

class IrMatcher : public Matcher, public StatementFinder {
public:
  /// A quick test that spares the lexer most lines.
  virtual bool may_be_on(std::string_view /*line*/) const { return true; }

  bool find(const Line& line, Hits* hits) const final {
    if (!may_be_on(line.text))
      return false;
    Hits own;
    Hits& found = hits ? *hits : own;
    const size_t known = found.size();
    // `lang:mir` lets a log through for the sake of its machine functions alone.
    const bool is_log = machine_ir == MachineIr::by_language &&
                        line.document->regions().language() != Language::mir;
    const bool wants_ir = finds_ir && !is_log;
    if (wants_ir && regions.has(Region::code))
      line.document->find_in_code(*this, line.text, found);
    if (wants_ir && regions.has(Region::check))
      line.document->find_in_check(*this, line.text, found);
    const bool wants_machine_ir = always_finds_machine_ir || machine_ir != MachineIr::unasked;
    if (wants_machine_ir && regions.has(Region::code))
      line.document->find_in_machine_code(*this, line.text, found);
    if (wants_machine_ir && regions.has(Region::check) && !is_log)
      line.document->find_in_machine_check(*this, line.text, found);
    return found.size() > known;
  }

  RegionSet regions;
  MachineIr machine_ir = MachineIr::unasked;

protected:
  bool finds_ir = true;
  bool always_finds_machine_ir = false;
};

/// The tokens of a value in a query, to be compared with those of a statement.
class QueryTokens {
public:
  explicit QueryTokens(std::string text) : text_(std::move(text)) {
    IrLexer lexer(text_);
    while (const IrToken token = lexer.next())
      tokens_.push_back(token);
  }
  QueryTokens(const QueryTokens&) = delete;
  QueryTokens& operator=(const QueryTokens&) = delete;

  IrTokens tokens() const { return tokens_; }

  static bool same(IrTokens a, IrTokens b) {
    return std::ranges::equal(a, b, [](const IrToken& x, const IrToken& y) {
      const bool is_name = x.kind == Token::local || x.kind == Token::global;
      return x.kind == y.kind &&
             (is_name ? x.written_name() == y.written_name() : x.text == y.text);
    });
  }

  /// `[2 x i8]` may be written `[2x i8]`, so a count and its `x` need not be tokens of the index.
  Requirements requirements() const {
    Requirements required;
    for (size_t place = 0; place < tokens_.size(); ++place) {
      const IrToken& token = tokens_[place];
      const bool is_name = token.kind == Token::local || token.kind == Token::global;
      const std::string_view text = is_name ? token.written_name() : token.text;
      if (!text.empty() && !token.is("x") && !token_at(tokens_, place + 1).is("x"))
        required.push_back({whole_tokens(text)});
    }
    return required;
  }

private:
  std::string text_;
  std::vector<IrToken> tokens_;
};

class OpcodeMatcher : public IrMatcher {
public:
  OpcodeMatcher(const Atom& atom, MachineIr asked) : pattern_(ascii::lowered(atom.value)) {
    std::vector<std::string_view> names;
    Alternatives spellings;
    for (const Opcode& opcode : opcodes()) {
      names.push_back(opcode.name);
      if (matches_wildcards(pattern_, opcode.name)) {
        wanted_.push_back(&opcode);
        spellings.push_back(whole_tokens(opcode.name));
      }
    }
    // There is no list of machine opcodes, so it is the capitals that tell `COPY` from a slip.
    if (wanted_.empty() && asked != MachineIr::by_language &&
        std::ranges::none_of(atom.value, ascii::is_upper)) {
      // `g_add` is no slip for `add`.
      if (atom.value.find('_') == 1)
        names.clear();
      throw QueryError(
          describe_unknown("opcode", atom.value, names,
                           "write a machine opcode with its capitals, or add lang:mir"),
          atom.source);
    }
    finds_ir = !wanted_.empty();
    always_finds_machine_ir = wanted_.empty();
    requirements = finds_ir && asked == MachineIr::unasked ? Requirements{spellings}
                                                           : wildcard_requirements(pattern_);
  }

  void find_in(const MachineInstruction& instruction, Hits& hits) const override {
    if (matches_wildcards(pattern_, ascii::lowered(instruction.opcode())))
      hits.push_back(instruction.opcode());
  }

  void find_in(const IrStatement& statement, Hits& hits) const override {
    if (std::ranges::find(wanted_, statement.opcode) != wanted_.end())
      hits.push_back(statement.tokens[statement.opcode_place].text);
  }

private:
  std::string pattern_;
  std::vector<const Opcode*> wanted_;
};

class IntrinsicMatcher : public IrMatcher {
public:
  IntrinsicMatcher(const Atom& atom, IntrinsicNames intrinsics)
      : wanted_(full_intrinsic_name(atom.value)), has_wildcard_(atom.has_wildcard()),
        intrinsics_(intrinsics) {
    const IntrinsicNames::Entry known = intrinsics.find(wanted_);
    takes_any_suffix_ = known.name == wanted_ && known.is_overloaded &&
                        !intrinsics.has_name_starting_with(wanted_ + '.');
    requirements = wildcard_requirements(wanted_);
    always_finds_machine_ir = true;
  }

  void find_in(const IrStatement& statement, Hits& hits) const override {
    add_if_wanted(called_intrinsic(statement), hits);
  }
  void find_in_check(std::string_view pattern, Hits& hits) const override {
    for (const std::string_view name : checked_intrinsics(pattern, intrinsics_))
      add_if_wanted(name, hits);
  }
  void find_in(const MachineInstruction& instruction, Hits& hits) const override {
    add_if_wanted(called_intrinsic(instruction), hits);
  }

private:
  void add_if_wanted(std::string_view name, Hits& hits) const {
    if (!name.empty() && is_wanted(name))
      hits.push_back(name);
  }

  bool is_wanted(std::string_view name) const {
    if (has_wildcard_)
      return matches_wildcards(wanted_, name) ||
             matches_wildcards(wanted_, intrinsics_.base_name(name));
    // `llvm.memcpy` finds `llvm.memcpy.p0.p0.i64`, but not `llvm.memcpy.inline`, another intrinsic.
    return name == wanted_ ||
           (name.starts_with(wanted_) && name[wanted_.size()] == '.' &&
            (takes_any_suffix_ || intrinsics_.base_name(name).size() <= wanted_.size()));
  }

  std::string wanted_;
  bool has_wildcard_;
  bool takes_any_suffix_ = false; ///< which spares a look-up for each call
  IntrinsicNames intrinsics_;
};

std::string without_blanks(std::string_view text) {
  std::string rest(text);
  std::erase_if(rest, ascii::is_blank);
  return rest;
}

class OperandMatcher : public IrMatcher {
public:
  explicit OperandMatcher(const Atom& atom)
      : wanted_(atom.value), unspaced_(without_blanks(atom.value)), position_(atom.position) {
    const IrTokens tokens = wanted_.tokens();
    if (atom.has_wildcard()) {
      pattern_ = atom.value;
      // These wildcards stand for punctuation too, so only the pieces themselves are required.
      requirements = wildcard_requirements(pattern_);
    } else if (tokens.empty()) {
      throw QueryError("expected an operand", atom.source);
    } else {
      type_size_ = type_end(tokens, 0) < tokens.size() ? type_end(tokens, 0) : 0;
      requirements = wanted_.requirements();
    }
  }

  void find_in(const IrStatement& statement, Hits& hits) const override {
    const std::vector<IrOperand> operands = operands_of(statement);
    for (size_t position = 0; position < operands.size(); ++position)
      if (position_.value_or(position) == position && is_wanted(operands[position], operands[0]))
        hits.push_back(text_of(operands[position].value));
  }

  void find_in(const MachineInstruction& instruction, Hits& hits) const override {
    const std::vector<MachineOperand> operands = operands_of(instruction);
    for (size_t position = 0; position < operands.size(); ++position)
      if (position_.value_or(position) == position)
        find_in_operand(operands[position], hits);
  }

private:
  void find_in_operand(const MachineOperand& operand, Hits& hits) const {
    const size_t known = hits.size();
    find_among(operand.parts(), hits);
    const IrTokens value = operand.tokens.subspan(operand.value_place);
    if (hits.size() > known || value.empty())
      return;
    // `%bb.1.exit` is also `%bb.1`, and `intpred(eq)` also `eq`.
    if (value[0].kind == Token::local) {
      const auto [kind, name] = read_machine_name(value[0].text.substr(1));
      if (kind == MachineName::Kind::numbered)
        find_among(std::array{value[0].text.substr(0, name.size() + 1)}, hits);
    } else if (value.size() == 4 && value[1].is('(') &&
               (value[0].is("intpred") || value[0].is("floatpred") || value[0].is("intrinsic"))) {
      find_among(std::array{value[2].text}, hits);
    }
  }

  /// Any run of parts will do: `%0`, `gr32`, `%0:gr32`, `implicit $eax` or `i32 7`.
  void find_among(std::span<const std::string_view> parts, Hits& hits) const {
    constexpr size_t longest_run = 16;
    for (size_t first = 0; first < parts.size(); ++first) {
      if (!pattern_.empty() && matches_wildcards(pattern_, parts[first]))
        hits.push_back(parts[first]);
      if (!pattern_.empty() || parts[first][0] != unspaced_[0])
        continue;
      for (size_t last = first; last < std::min(parts.size(), first + longest_run); ++last)
        if (const std::string_view run(parts[first].begin(), parts[last].end());
            without_blanks(run) == unspaced_)
          hits.push_back(run);
    }
  }

  bool is_wanted(const IrOperand& operand, const IrOperand& first) const {
    if (!pattern_.empty())
      return matches_wildcards(pattern_, text_of(operand.value));
    const IrTokens tokens = wanted_.tokens();
    // The 0 of `add i32 %a, 0` has no type written, and takes the first operand's.
    return QueryTokens::same(tokens.subspan(type_size_), operand.value) &&
           (type_size_ == 0 || QueryTokens::same(tokens.first(type_size_),
                                                 operand.type.empty() ? first.type : operand.type));
  }

  QueryTokens wanted_;
  std::string unspaced_;
  std::optional<uint32_t> position_;
  std::string pattern_;
  size_t type_size_ = 0; ///< of `i32` in `operand:"i32 0"`
};

/// Turns `<4xi32>`, which a shell needs no quotes for, into what LLVM reads.
std::string space_out_counts(std::string_view type) {
  std::string spaced;
  for (size_t i = 0; i < type.size(); ++i) {
    const size_t word_start = spaced.find_last_not_of(' ') + 1;
    const std::string_view before = std::string_view(spaced).substr(0, word_start);
    const size_t count_start = without_trailing_digits(before).size();
    const bool follows_count =
        count_start < before.size() && count_start > 0 && is_one_of(before[count_start - 1], "<[ ");
    if (type[i] == 'x' && (follows_count || before.ends_with("<vscale")))
      spaced += " x ";
    else
      spaced += type[i];
  }
  return spaced;
}

class TypeMatcher : public IrMatcher {
public:
  TypeMatcher(const Atom& atom, MachineIr asked) : wanted_(space_out_counts(atom.value)) {
    const IrTokens tokens = wanted_.tokens();
    finds_ir = !tokens.empty() && type_end(tokens, 0) == tokens.size();
    if (!finds_ir && atom.value.find('*') != std::string::npos)
      throw QueryError("this is not an IR type; type: takes no wildcards, but 'irscan match' does",
                       atom.source);
    if (!finds_ir && is_low_level_type(tokens) && asked == MachineIr::unasked)
      throw QueryError("this is not an IR type; for a type of machine IR, add lang:mir",
                       atom.source);
    if (!finds_ir && !is_low_level_type(tokens))
      throw QueryError(
          atom.form == Atom::Form::quoted
              ? "this is not an IR type; without 'type:' it is found as text"
              : R"(this is not an IR type; write one in quotes, as in type:"<4 x i32>")",
          atom.source);
    requirements = wanted_.requirements();
  }

  /// The type's tokens must follow one another on the line. That test fails for `%"T"` and for
  /// `<4 x /* c */ i32>`, so types with names, and lines with such comments, always pass.
  bool may_be_on(std::string_view line) const override {
    const IrTokens tokens = wanted_.tokens();
    for (size_t at = 0; (at = line.find(tokens[0].text, at)) != line.npos; ++at) {
      std::string_view rest = line.substr(at);
      if (std::ranges::all_of(tokens, [&](const IrToken& token) {
            return consume(rest = trim_start(rest), token.text);
          }))
        return true;
    }
    return contains_text(line, "/*") ||
           std::ranges::count(tokens, Token::local, &IrToken::kind) > 0;
  }

  void find_in(const IrStatement& statement, Hits& hits) const override {
    find_within(types_of(statement), hits);
  }
  void find_in(const MachineInstruction& instruction, Hits& hits) const override {
    find_within(types_of(instruction), hits);
  }

private:
  void find_within(const std::vector<IrTokens>& types, Hits& hits) const {
    const IrTokens wanted = wanted_.tokens();
    for (const IrTokens type : types) {
      for (size_t place = 0; place + wanted.size() <= type.size(); ++place) {
        const IrTokens part = type.subspan(place, wanted.size());
        // `{i8}` is not the type `<{i8}>`, nor `ptr` the type `ptr addrspace(1)`.
        const bool is_packed = part[0].is('{') && token_at(type, place - 1).is('<');
        const bool has_address_space =
            part.back().is("ptr") && token_at(type, place + part.size()).is("addrspace");
        if (!is_packed && !has_address_space && QueryTokens::same(part, wanted))
          hits.push_back(text_of(part));
      }
    }
  }

  QueryTokens wanted_;
};

/// As it is written, up to any FileCheck pattern. Empty unless `callee` names an intrinsic.
std::string_view intrinsic_named_by(const IrToken* callee) {
  if (!callee || callee->kind != Token::global ||
      !callee->written_name().starts_with(intrinsic_prefix))
    return {};
  std::string_view name = callee->written_name();
  name = name.substr(0, std::min(name.find("{{"), name.find("[[")));
  return name.substr(0, name.find_last_not_of('.') + 1);
}

std::string_view checked_intrinsic(const IrStatement& statement) {
  if (const IrToken* callee = callee_of(statement))
    return is_plausible_ir(statement) ? intrinsic_named_by(callee) : "";
  // `@llvm.abs.i32(i32 %x)` and `[[X:%.*]] = {{.*}} @llvm.abs` are calls. `@llvm.used = ` is none,
  // nor is `{{declare.*}} @llvm.abs`.
  const IrTokens tokens = statement.tokens;
  const IrToken* defined = statement.defined();
  if (statement.opcode ||
      (defined && defined->kind != Token::local && defined->kind != Token::pattern))
    return {};
  for (size_t place = 0; place < tokens.size(); ++place) {
    if (contains_text(tokens[place].text, "declare") && tokens[place].kind != Token::global)
      break;
    if (const std::string_view name = intrinsic_named_by(&tokens[place]);
        !name.empty() && !token_at(tokens, place - 2).is("intrinsic"))
      return name;
  }
  return {};
}

/// The name in a check such as `llvm.abs` or `call {{.*}}llvm.abs(`, but not in the prose of
/// "llvm.abs must be called". Empty if there is none.
std::string_view name_without_sigil(std::string_view pattern) {
  const size_t start = std::min(find_text(pattern, intrinsic_prefix), pattern.size());
  const size_t end = ascii::run_end(pattern, start, is_name_character);
  const std::string_view before = trim_end(pattern.substr(0, start));
  if ((!before.empty() && !before.ends_with("}}")) || contains_text(before, "declare") ||
      (end < pattern.size() && !is_one_of(pattern[end], "({[")))
    return {};
  return llvm::StringRef(pattern).slice(start, end).rtrim('.');
}

} // namespace

std::string full_intrinsic_name(std::string_view typed) {
  if (typed.starts_with('@'))
    typed.remove_prefix(1);
  return std::string(typed.starts_with(intrinsic_prefix) ? "" : intrinsic_prefix).append(typed);
}

std::string_view called_intrinsic(const IrStatement& statement) {
  return intrinsic_named_by(callee_of(statement));
}

std::string_view called_intrinsic(const MachineInstruction& instruction) {
  return intrinsic_named_by(intrinsic_of(instruction));
}

std::vector<std::string_view> checked_intrinsics(std::string_view pattern,
                                                 IntrinsicNames intrinsics) {
  std::vector<std::string_view> names;
  if (!contains_text(pattern, intrinsic_prefix))
    return names;
  IrReader reader(pattern, IrDialect::check);
  while (const IrStatement* statement = reader.next())
    if (const std::string_view name = checked_intrinsic(*statement); !name.empty())
      names.push_back(name);
  // Without its `@` it may be anything, such as `llvm.loop`, so LLVM must know it.
  if (const std::string_view name = name_without_sigil(pattern);
      names.empty() && intrinsics.find(name))
    names.push_back(name);
  return names;
}

bool names_machine_opcode(const Atom& atom) {
  const std::string pattern = ascii::lowered(atom.value);
  return atom.field == Field::op && std::ranges::none_of(opcodes(), [&](const Opcode& opcode) {
           return matches_wildcards(pattern, opcode.name);
         });
}

std::unique_ptr<Matcher> make_ir_matcher(const Atom& atom, const MatcherSetting& setting) {
  std::unique_ptr<IrMatcher> matcher;
  if (atom.field == Field::op)
    matcher = std::make_unique<OpcodeMatcher>(atom, setting.machine_ir);
  else if (atom.field == Field::intrinsic)
    matcher = std::make_unique<IntrinsicMatcher>(atom, setting.intrinsics);
  else if (atom.field == Field::operand)
    matcher = std::make_unique<OperandMatcher>(atom);
  else
    matcher = std::make_unique<TypeMatcher>(atom, setting.machine_ir);
  matcher->regions = setting.ir_regions;
  matcher->machine_ir = setting.machine_ir;
  matcher->needs_document = true;
  return matcher;
}

} // namespace irscan
