// The pattern language, on modules parsed in this process.
#include "engine/any/jobs.h"
#include "engine/any/table.h"
#include "helpers/match_oracle.h"
#include "helpers/sandbox.h"
#include "index/match/facts.h"
#include "index/match/matcher.h"
#include "index/match/vocabulary.h"
#include "index/query/query.h"
#include "scanner/match/patterns.h"
#include "support/text.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>

#include <algorithm>
#include <map>
#include <random>

namespace irscan {
namespace {

using ::testing::HasSubstr;

bool holds(const FactQuery& query, const std::vector<Fact>& facts) {
  const size_t met =
      std::ranges::count_if(query.facts,
                            [&](Fact fact) { return llvm::is_contained(facts, fact); }) +
      std::ranges::count_if(query.parts, [&](const FactQuery& part) { return holds(part, facts); });
  return query.needs_all ? met == query.facts.size() + query.parts.size() : met > 0;
}

class Module {
public:
  explicit Module(const std::string& text) {
    llvm::SMDiagnostic error;
    module_ = llvm::parseAssemblyString(text, error, context_);
    if (!module_)
      throw Error(error.getMessage().str() + ": " + error.getLineContents().str());
  }

  bool is_candidate(const Pattern& pattern) const {
    return holds(facts_needed(pattern), any::facts_of(llvm::wrap(module_.get())));
  }
  bool is_candidate(std::string_view pattern) const {
    return is_candidate(compile_pattern(pattern, {}));
  }

  /// The names of the roots. Every search also checks that the index would not have missed them.
  std::string find(std::string_view pattern, bool ordered = false,
                   bool poison_lanes = false) const {
    std::string names;
    Pattern compiled = compile_pattern(pattern, {});
    if (poison_lanes)
      allow_poison_lanes(compiled);
    any::Tabulator tabulator(llvm::wrap(module_.get()));
    for (llvm::Function& function : *module_)
      for (const InstructionMatch& match :
           TableMatcher(tabulator.tabulate(llvm::wrap(&function)), compiled, ordered)
               .find_matches()) {
        const auto& root =
            *llvm::unwrap<llvm::Instruction>(tabulator.value(match.instructions.front()));
        EXPECT_TRUE(may_match_opcode(compiled, root.getOpcodeName())) << pattern;
        append(names, root);
      }
    EXPECT_TRUE(names.empty() || is_candidate(compiled)) << pattern;
    return names;
  }

  std::string find(const oracle::Twin& twin) const {
    std::string names;
    for (llvm::Function& function : *module_)
      for (llvm::Instruction& instruction : llvm::instructions(function))
        if (twin.matches(&instruction))
          append(names, instruction);
    return names;
  }

private:
  static void append(std::string& names, const llvm::Instruction& instruction) {
    names += names.empty() ? "" : " ";
    names += instruction.hasName() ? instruction.getName() : instruction.getOpcodeName();
  }

  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_;
};

Module function_of(const std::string& body, const std::string& top_level = "") {
  return Module(
      top_level +
      "\ndefine void @f(i32 %a, i32 %b, i8 %byte, i1 %c, float %r, ptr %p, <2 x i8> %v) {\n" +
      body + "\nret void\n}\n");
}

TEST(Match, CommutesUnlessOrdered) {
  const Module module = function_of(R"(
    %add = add i32 1, %a
    %sub = sub i32 1, %a
    %max = call i32 @llvm.smax.i32(i32 1, i32 %a)
    %shift = call i32 @llvm.sshl.sat.i32(i32 1, i32 %a)
    %less = icmp slt i32 1, %a
    %more = icmp sgt i32 %a, 1
    %other = icmp slt i32 %a, 1
    %real = fcmp olt float 1.0, %r)");
  EXPECT_EQ(module.find("add|sub|smax|sshl.sat(arg, 1)"), "add max");
  EXPECT_EQ(module.find("add|sub|smax|sshl.sat(arg, 1)", true), "");
  EXPECT_EQ(module.find("icmp sgt(_, 1)"), "less more");
  EXPECT_EQ(module.find("icmp sgt(_, 1)", true), "more");
  EXPECT_EQ(module.find("fcmp ogt(_, 1.0)"), "real");
}

TEST(Match, RevisitsAnInnerChoiceWhenANameFailsLater) {
  const Module module = function_of(R"(
    %and = and i32 %a, %b
    %first = sub i32 %and, %a
    %second = sub i32 %and, %b
    %neither = sub i32 %and, %and)");
  EXPECT_EQ(module.find("sub(and(%x, _), %x)"), "first second");
  EXPECT_EQ(module.find("sub(and(%x, _), %x)", true), "first");
  EXPECT_EQ(module.find("sub(%x | and(_, %x), %x)"), "first second neither");
  EXPECT_EQ(module.find("sub(%x = and, %x)"), "neither");
}

TEST(Match, FailsQuicklyOnADeepCommutativeTree) {
  std::string body = "%l0 = add i32 %a, %b\n%r0 = add i32 %b, %a\n";
  std::string pattern = "add(_, _)";
  for (int level = 1; level < 7; ++level) {
    body += fmt::format("%l{0} = add i32 %l{1}, %r{1}\n%r{0} = add i32 %r{1}, %l{1}\n", level,
                        level - 1);
    pattern = fmt::format("add({0}, {0})", pattern);
  }
  const Module module = function_of(body + "%top = sub i32 %l6, %a");
  EXPECT_EQ(module.find("sub(" + pattern + ", const)"), "");
  EXPECT_EQ(module.find("sub(" + pattern + ", arg)"), "top");
}

TEST(Match, Literals) {
  const Module module = function_of(R"(
    %narrow = and i8 %byte, -1
    %wide = and i32 %a, 255
    %ones = and i32 %a, -1
    %splat = and <2 x i8> %v, splat (i8 -1)
    %holed = and <2 x i8> %v, <i8 -1, i8 poison>
    %zeros = and <2 x i8> %v, zeroinitializer
    %bit = and i1 %c, true
    %one = and i8 %byte, 1
    %least = and i8 %byte, -128
    %huge = and i128 poison, 18446744073709551616
    %tenth = fadd float %r, 0x3FB99999A0000000
    %minus = fadd float %r, -0.0
    %endless = fadd float %r, 0x7FF0000000000000
    %nan = fadd float undef, 0x7FF8000000000000
    %null = icmp eq ptr %p, null)");
  EXPECT_EQ(module.find("and(_, 255)"), "narrow wide splat");
  EXPECT_EQ(module.find("and(_, 0xff)"), "narrow wide splat");
  EXPECT_EQ(module.find("and(_, -1)"), "narrow ones splat bit");
  EXPECT_EQ(module.find("and(_, 0)"), "zeros");
  EXPECT_EQ(module.find("and(_, 256)"), "");
  EXPECT_EQ(module.find("and(_, 1)"), "bit one");
  EXPECT_EQ(module.find("and(_, true)"), "bit");
  EXPECT_EQ(module.find("and(_, 128)"), "least");
  EXPECT_EQ(module.find("and(_, -128)"), "least");
  EXPECT_EQ(module.find("and(poison, 18446744073709551616)"), "huge");
  EXPECT_EQ(module.find("fadd(_, 0.1)"), "tenth");
  EXPECT_EQ(module.find("fadd(_, 0.0 | 1e40 | -1e-60 | -inf)"), "");
  EXPECT_EQ(module.find("fadd(_, -0.0 | inf | nan)"), "minus endless nan");
  EXPECT_EQ(module.find("and|fadd(undef, _)"), "nan");
  EXPECT_EQ(module.find("icmp(_, 0)"), "");
  EXPECT_EQ(module.find("icmp(_, null)"), "null");
  EXPECT_EQ(module.find("and|icmp(_, zeroinitializer)"), "zeros null");
}

TEST(Match, FlagsPredicatesAndAlternatives) {
  const Module module = function_of(R"(
    %nsw = add nsw i32 %a, %b
    %both = add nuw nsw i32 %a, %b
    %cut = trunc nuw i32 %a to i8
    %exact = lshr exact i32 %a, 1
    %apart = or disjoint i32 %a, %b
    %plus = zext nneg i32 %a to i64
    %fast = fmul fast float %r, %r
    %some = call nnan float @llvm.fabs.f32(float %r)
    %in = getelementptr inbounds i8, ptr %p, i32 %a
    %eq = icmp eq i32 %a, %b
    %ult = icmp ult i32 %a, %b
    %load = load volatile i32, ptr %p
    %swap = atomicrmw xchg ptr %p, i32 1 seq_cst
    %bump = atomicrmw add ptr %p, i32 1 seq_cst)");
  EXPECT_EQ(module.find("add nsw"), "nsw both");
  EXPECT_EQ(module.find("add nsw nuw"), "both");
  EXPECT_EQ(module.find("add nuw|nsw"), "nsw both");
  EXPECT_EQ(module.find("trunc nuw | lshr exact | or disjoint | zext nneg"),
            "cut exact apart plus");
  EXPECT_EQ(module.find("trunc nsw | load atomic | llvm.fabs fast"), "");
  EXPECT_EQ(module.find("fmul nnan | llvm.fabs nnan"), "fast some");
  EXPECT_EQ(module.find("getelementptr nusw | load volatile"), "in load");
  EXPECT_EQ(module.find("icmp eq|ne"), "eq");
  EXPECT_EQ(module.find("atomicrmw add|sub(_, 1)"), "bump");
}

TEST(Match, SameSign) {
  SKIP_BEFORE_LLVM(21, "samesign");
  const Module module =
      function_of("%eq = icmp eq i32 %a, %b\n%ult = icmp samesign ult i32 %a, %b");
  EXPECT_EQ(module.find("icmp samesign ult|eq"), "ult");
}

TEST(Match, OperandsAreAsWritten) {
  const Module module = function_of(R"(
    %mixed = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> zeroinitializer
    %pair = call {i32, i1} @llvm.sadd.with.overflow.i32(i32 %a, i32 %b)
    %carry = extractvalue {i32, i1} %pair, 1
    store i32 7, ptr @g
    br i1 %carry, label %loop, label %end
  loop:
    %i = phi i32 [0, %0], [%next, %loop]
    %next = add i32 %i, 1
    switch i32 %i, label %loop [i32 5, label %end]
  end:)",
                                    "@g = global i32 0");
  EXPECT_EQ(module.find("shufflevector(_, poison, 0)"), "mixed");
  EXPECT_EQ(module.find("br(extractvalue(sadd.with.overflow(arg, arg), 1), _, _)"), "br");
  EXPECT_EQ(module.find("extractvalue(_, 0) | br(_) | ret(_)"), "");
  EXPECT_EQ(module.find("store(7, @g) | ret()"), "store ret");
  EXPECT_EQ(module.find("%i = phi(0, add(%i, 1))"), "i");
  EXPECT_EQ(module.find("switch(phi, _, 5, ...)"), "switch");
}

TEST(Match, Callees) {
  const Module module = function_of(R"(
    call void @llvm.memcpy.p0.p0.i32(ptr %p, ptr %p, i32 4, i1 true)
    %inline = call i8 @"odd name"(ptr @use)
    call void @llvm.memcpy.inline.p0.p0.i32(ptr %p, ptr %p, i32 8, i1 true)
    %narrow = call i8 @llvm.ctpop.i8(i8 %byte)
    %wide = call i32 @llvm.ctpop.i32(i32 %a)
    %direct = call i8 @use(i32 %wide)
    %indirect = call i8 %p(i32 %wide)
    %thrown = invoke i8 @use(i32 1) to label %next unwind label %next
  next:)",
                                    "declare i8 @use(i32) declare i8 @\"odd name\"(ptr)");
  EXPECT_EQ(module.find("llvm.memcpy(_, _, const, true)"), "call");
  EXPECT_EQ(module.find("llvm.memcpy(_, _, 8, ...)"), "");
  EXPECT_EQ(module.find("llvm.ctpop"), "narrow wide");
  EXPECT_EQ(module.find("llvm.ctpop.i8"), "narrow");
  EXPECT_EQ(module.find("@llvm.ctpop.i32"), "wide");
  EXPECT_EQ(module.find("@use"), "direct thrown");
  EXPECT_EQ(module.find("invoke(1)"), "thrown");
  EXPECT_EQ(module.find("call(ctpop)"), "direct indirect");
  EXPECT_EQ(module.find(R"(@"odd\20name"(@use))"), "inline");
}

TEST(Match, Types) {
  const Module module = function_of(R"(
    %word = load i32, ptr %p
    %lanes = load <2 x i8>, ptr %p
    %scalable = load <vscale x 2 x i8>, ptr %p
    %named = load %pair, ptr %p
    %plain = load {i8, i8}, ptr %p
    %wider = zext i8 %byte to i32
    store i8 0, ptr %p)",
                                    "%pair = type {i8, i8}");
  EXPECT_EQ(module.find("load : <2  x i8 >"), "lanes");
  EXPECT_EQ(module.find("load : %pair"), "named");
  EXPECT_EQ(module.find("load : {i8,i8} | <vscale x 2 x i8>"), "scalable plain");
  EXPECT_EQ(module.find("_ : i32"), "word wider");
  EXPECT_EQ(module.find("(load : i8) | (zext(arg : i8) : i32)"), "wider");
  EXPECT_EQ(module.find("store(0 : i8, _ : ptr) : void"), "store");
}

TEST(Match, OneUse) {
  const Module module = function_of(R"(
    %once = add i32 %a, 1
    %twice = add i32 %once, 2
    %square = mul i32 %twice, %twice
    %callee = load ptr, ptr %p
    %bundled = add i8 %byte, 3
    %both = add i8 %bundled, 4
    call void %callee() ["deopt"(i8 %bundled, i8 %both)])");
  EXPECT_EQ(module.find("oneuse(_)"), "once callee both");
  EXPECT_EQ(module.find("add|mul(oneuse(add), _)"), "twice");
  EXPECT_EQ(module.find("add(oneuse(arg), _)"), "once bundled");
  EXPECT_EQ(module.find("!oneuse(_) : i*"), "twice square bundled");
}

TEST(Match, KindsOfIntegers) {
  const Module module = function_of(R"(
    %zero = sub i8 %byte, 0
    %one = sub i8 %byte, 1
    %six = sub i8 %byte, 6
    %seven = sub <2 x i8> %v, splat (i8 7)
    %eight = sub i32 %a, 8
    %sign = sub i8 %byte, -128
    %minus4 = sub i8 %byte, -4
    %ones = sub i8 %byte, -1
    %mixed = sub <2 x i8> %v, <i8 2, i8 4>
    %bit = sub i1 %c, true)");
  EXPECT_EQ(module.find("sub(_, pow2)"), "one eight sign bit");
  EXPECT_EQ(module.find("sub(_, negpow2)"), "sign minus4 ones bit");
  EXPECT_EQ(module.find("sub(_, mask)"), "one seven ones bit");
  EXPECT_EQ(module.find("sub(_, signmask)"), "sign bit");
  EXPECT_EQ(module.find("sub(_, 0..7)"), "zero one six seven bit");
  EXPECT_EQ(module.find("sub(_, -4..-2)"), "minus4");
  EXPECT_EQ(module.find("sub(_, 0x80..0xfc)"), "sign minus4");
  // Each alone, so that the facts of no other instruction let the module through.
  for (const char* kind : {"pow2", "negpow2", "mask", "signmask", "-200..200"})
    for (const char* value :
         {"i1 %c, true", "i8 %byte, -128", "i8 %byte, -4", "i8 %byte, -1", "i8 %byte, 7"})
      function_of(fmt::format("%x = sub {}", value)).find(fmt::format("sub(_, {})", kind));
}

TEST(Match, PoisonLanes) {
  const Module module = function_of(R"(
    %holed = sub <2 x i8> %v, <i8 4, i8 poison>
    %undef = sub <2 x i8> %v, <i8 4, i8 undef>
    %all = sub <2 x i8> %v, poison
    %zero = sub <2 x i8> %v, <i8 poison, i8 0>
    %two = sub <3 x i8> poison, <i8 4, i8 poison, i8 2>
    %real = fsub <2 x float> poison, <float poison, float 2.0>)");
  const auto find = [&](const char* pattern) { return module.find(pattern, false, true); };
  EXPECT_EQ(module.find("sub(_, 4|pow2|zeroinitializer)"), "");
  EXPECT_EQ(find("sub(_, 4)"), "holed");
  EXPECT_EQ(find("sub(_, pow2)"), "holed");
  EXPECT_EQ(find("sub(_, zeroinitializer)"), "zero");
  EXPECT_EQ(find("sub(_, poison)"), "all");
  EXPECT_EQ(find("fsub(_, 2.0)"), "real");
}

TEST(Match, KindsOfWideIntegers) {
  const Module module =
      function_of("%x = zext i32 %a to i1024\n%sign = and i1024 %x, u0x8" + std::string(255, '0') +
                  "\n%low = and i1024 %x, u0x" + std::string(200, 'f'));
  EXPECT_EQ(module.find("and(_, signmask)"), "sign");
  EXPECT_EQ(module.find("and(_, mask)"), "low");
}

TEST(Match, Negation) {
  const Module module = function_of(R"(
    %same = sub nuw i32 %a, %a
    %apart = sub nsw i32 %a, %b
    %one = sub i32 %same, 1
    %two = sub i32 %apart, 2)");
  EXPECT_EQ(module.find("sub(%x, !%x)"), "apart one two");
  EXPECT_EQ(module.find("sub(!%x, %x)"), "apart one two");
  EXPECT_EQ(module.find("sub(_, !1|arg)"), "two");
  EXPECT_EQ(module.find("sub(_, (!const)|1)"), "same apart one");
  EXPECT_EQ(module.find("sub(!sub(%y, %y), const)"), "two");
  EXPECT_EQ(module.find("sub(!sub(!%y, %y), const)"), "one");
  EXPECT_EQ(module.find("!sub"), "ret");
  EXPECT_EQ(module.find("sub !nsw"), "same one two");
  EXPECT_EQ(module.find("sub !nsw|nuw"), "one two");
  EXPECT_EQ(module.find("sub nuw !nsw"), "same");
}

TEST(Match, Families) {
  const Module module = function_of(R"(
    %add = add nsw i32 1, %a
    %sub = sub i32 1, %a
    %fdiv = fdiv float %r, %r
    %neg = fneg float %r
    %cut = trunc nsw i32 %a to i8
    %eq = icmp eq i32 %a, 1
    %lt = fcmp ult float %r, %r
    %max = call i32 @llvm.umax.i32(i32 1, i32 %a))");
  EXPECT_EQ(module.find("binop"), "add sub fdiv");
  EXPECT_EQ(module.find("binop|minmax(arg, 1)"), "add max");
  EXPECT_EQ(module.find("binop nsw | cast nsw"), "add cut");
  EXPECT_EQ(module.find("binop !nsw"), "sub fdiv");
  EXPECT_EQ(module.find("cmp"), "eq lt");
  EXPECT_EQ(module.find("cmp eq"), "eq");
  for (unsigned opcode = llvm::Instruction::TermOpsBegin; opcode < llvm::Instruction::OtherOpsEnd;
       ++opcode) {
    const std::string_view name = llvm::Instruction::getOpcodeName(opcode);
    EXPECT_EQ(is_one_of(name, members_of_family("binop")), llvm::Instruction::isBinaryOp(opcode));
    EXPECT_EQ(is_one_of(name, members_of_family("cast")), llvm::Instruction::isCast(opcode));
  }
}

TEST(Match, TypesWithWildcards) {
  const Module module = function_of(R"(
    %word = load i32, ptr %p
    %reals = load <4 x float>, ptr %p
    %scalable = load <vscale x 2 x float>, ptr %p
    %far = load ptr addrspace(3), ptr %p
    %near = load ptr, ptr %p
    %nested = load {{i8, i8}, i1}, ptr %p
    %bytes = getelementptr i8, ptr %p, i32 1
    %spread = getelementptr ptr, ptr %p, <2 x i8> %v
    %pairs = getelementptr [2 x %pair], ptr %p, i32 1)",
                                    "%pair = type {i8, i8}");
  EXPECT_EQ(module.find("_ : i*"), "word");
  EXPECT_EQ(module.find("load : <* x float>"), "reals");
  EXPECT_EQ(module.find("load : <vscale x * x *>"), "scalable");
  EXPECT_EQ(module.find("load : ptr addrspace(*) | {*, i1}"), "far nested");
  EXPECT_EQ(module.find("load : i8*"), "near");
  EXPECT_EQ(module.find("getelementptr : i8"), "bytes");
  EXPECT_EQ(module.find("load | getelementptr : [* x %pair] | i32"), "word pairs");
  EXPECT_EQ(module.find("getelementptr : ptr"), "bytes pairs");
}

TEST(Match, FactsRuleOutModules) {
  const Module module = function_of(R"(
    %test = icmp ult i32 %a, 7
    %wide = zext i1 %test to i32
    %less = sub i32 %wide, 1
    call void @f())");
  for (const char* pattern :
       {"mul", "zext(fcmp)", "zext(icmp eq)", "sub(_, zext)", "sub(_, 0)", "sub nsw", "zext : i64",
        "@g", "llvm.abs", "invoke", "icmp(_, poison)", "icmp(_, pow2)", "cast(binop)", "minmax",
        "binop nuw", "sub(oneuse(sext), _)"})
    EXPECT_FALSE(module.is_candidate(pattern)) << pattern;
}

/// Random instructions over few values, so that the oracle's patterns come up by chance.
class RandomModule {
public:
  explicit RandomModule(unsigned seed) : random_(seed) {}

  std::string text() {
    std::string text;
    for (int function = 0; function < 100; ++function) {
      type_ = pick({"i32", "<4 x i32>"});
      values_ = {{"int", {"%a", "%b"}}, {"test", {"poison"}}, {"real", {"%r"}}};
      text += fmt::format("define void @f{0}({1} %a, {1} %b, float %r, ptr %p, ptr %q) {{\n",
                          function, type_);
      const std::vector<std::string> theme = pick_theme();
      for (int count = 0; count < 40; ++count)
        text += instruction(pick(theme), fmt::format("%v{}.{}", function, count)) + "\n";
      text += "ret void\n}\n";
    }
    return text;
  }

private:
  std::string pick(const std::vector<std::string>& choices) {
    return choices[random_() % choices.size()];
  }

  std::vector<std::string> pick_theme() {
    const std::vector<std::vector<std::string>> themes = {
        {"icmp", "select", "zext"},
        {"add nsw", "add", "shl"},
        {"or", "and", "xor"},
        {"icmp", "add"},
        {"smax", "smin", "umax", "sub"},
        {"fadd", "fmul"},
        {"load", "store", "add", "sub"},
        {"memcpy", "shufflevector", "getelementptr"}};
    return themes[random_() % themes.size()];
  }

  std::string value(const std::string& kind) {
    const std::vector<std::string>& known = values_[kind];
    const unsigned choice = random_() % 8;
    if (choice < 2 && kind != "test") {
      const std::string number = pick({"0", "1", "2", "-1"});
      if (kind == "int" && type_ != "i32" && random_() % 4 == 0)
        return fmt::format("<i32 {0}, i32 poison, i32 {0}, i32 {0}>", number);
      return kind == "real"   ? number + ".0"
             : type_ == "i32" ? number
                              : "splat (i32 " + number + ")";
    }
    return choice < 5 ? known[random_() % std::min<size_t>(known.size(), 2)]
                      : known[known.size() - 1 - random_() % std::min<size_t>(known.size(), 3)];
  }

  std::string instruction(const std::string& op, const std::string& name) {
    const bool is_real = op == "fadd" || op == "fmul";
    const std::string kind = is_real ? "real" : "int";
    const bool of_arguments = !is_real && random_() % 4 == 0;
    const std::string x = of_arguments ? "%a" : value(kind);
    const std::string y = of_arguments ? "%b" : value(kind);
    const std::string test = (type_ == "i32" ? "i1 " : "<4 x i1> ") + value("test");
    const std::string pointer = pick({"%p", "%q"});
    if (op == "store")
      return fmt::format("store {} {}, ptr {}", type_, values_[kind].back(), pointer);
    if (op == "memcpy")
      return fmt::format("call void @llvm.memcpy(ptr %p, ptr %q, i32 {}, i1 {})",
                         type_ == "i32" ? x : "4", pick({"true", "false"}));
    if (op == "shufflevector")
      return fmt::format("{} = shufflevector <1 x i8> poison, <1 x i8> {}, <1 x i32> poison", name,
                         pick({"poison", "undef", "<i8 1>"}));
    if (op == "getelementptr")
      return fmt::format("{} = getelementptr {}, ptr %p, {} {}", name,
                         pick({"i8", "i16", "<vscale x 2 x i8>"}), type_, x);
    values_[op == "icmp" ? "test" : kind].push_back(name);
    if (op == "icmp")
      return fmt::format("{} = icmp {} {} {}, {}", name, pick({"eq", "ult", "ugt"}), type_, x, y);
    if (op == "select")
      return fmt::format("{0} = select {1}, {2} {3}, {2} {4}", name, test, type_, x, y);
    if (op == "zext")
      return fmt::format("{} = zext {} to {}", name, test, type_);
    if (op == "load")
      return random_() % 8 != 0
                 ? fmt::format("{} = load {}, ptr {}", name, type_, pointer)
                 : fmt::format("{0}.p = freeze ptr %p\n{0} = load {1}, ptr {0}.p", name, type_);
    if (op == "smax" || op == "smin" || op == "umax")
      return fmt::format("{0} = call {1} @llvm.{2}({1} {3}, {1} {4})", name, type_, op, x, y);
    return fmt::format("{} = {} {} {}, {}", name, op, is_real ? "float" : type_, x, y);
  }

  std::mt19937 random_;
  std::string type_;
  std::map<std::string, std::vector<std::string>> values_;
};

TEST(Match, AgreesWithPatternMatch) {
  std::map<std::string_view, int> modules_with_hits;
  for (unsigned seed = 0; seed < 12; ++seed) {
    const Module module(RandomModule(seed).text());
    for (const oracle::Twin& twin : oracle::twins) {
      const std::string expected = module.find(twin);
      EXPECT_EQ(module.find(twin.pattern, false, twin.poison_lanes), expected)
          << twin.pattern << ", seed " << seed;
      modules_with_hits[twin.pattern] += !expected.empty();
    }
  }
  for (const auto& [pattern, count] : modules_with_hits)
    EXPECT_GT(count, 0) << pattern;
}

std::string fault_in(const std::string& pattern) {
  try {
    compile_pattern(pattern, {});
  } catch (const QueryError& error) {
    return error.with_caret(pattern);
  }
  return "none";
}

TEST(Pattern, PointsAtTheFault) {
  EXPECT_EQ(fault_in("zext(icpm(_,\n_))"),
            "unknown opcode or intrinsic 'icpm'; did you mean 'icmp'?\n"
            "  zext(icpm(_, _))\n"
            "       ^");
  const std::pair<const char*, const char*> faults[] = {
      {"", "expected an opcode"},
      {"add(_, _", "expected ',' or ')'"},
      {"add(_, _))", "closes nothing"},
      {"add(_)", "add has 2 operands, not 1"},
      {"zext(_, _, ...)", "zext has 1 operand, not 2"},
      {"add(..., _)", "'...' comes last"},
      {"add exact(_, _)", "no flag or predicate of add"},
      {"icmp oeq", "no flag or predicate of icmp"},
      {"llvm.memcopy", "did you mean 'llvm.memcpy'"},
      {"add(x, _)", "a named value %x"},
      {"add(%, _)", "expected a name"},
      {"add(1x, _)", "not a number"},
      {"fmul(_, 2)", "floating-point"},
      {"poison", "only be an operand"},
      {"add : i32x", "not a type"},
      {"add :", "not a type"},
      {"load : %0", "numbered type"},
      {"@\"f", "not closed"},
      {"add(_, 7..0)", "range is empty"},
      {"add(_, 0..x)", "not a number"},
      {"oneuse add", "as in oneuse(add)"},
      {"add(_, oneuse(const))", "only instructions and arguments"},
      {"add(_, oneuse(1|2))", "only instructions and arguments"},
      {"add(%x, !%y)", "no other %y"},
      {"getelementptr : %struct.*", "not for part of a name"},
      {"icmp !eq", "write !icmp eq"},
      {"cast exact", "no flag or predicate of cast"},
      {"cast(_, _)", "cast has 1 operand"},
      {"load : <* x void>", "not a type"},
      {"load : <* x i8*>", "as LLVM prints it"},
  };
  for (const auto& [pattern, message] : faults)
    EXPECT_THAT(fault_in(pattern), HasSubstr(message)) << pattern;
}

TEST(Pattern, RefusesWhatIsPastItsLimits) {
  std::string wide = "call(_";
  for (size_t count = 0; count < max_pattern_terms; ++count)
    wide += ",_";
  EXPECT_THAT(fault_in(wide + ")"), HasSubstr("1,000 terms"));
  EXPECT_THAT(fault_in(std::string(10000, '(')), HasSubstr("64 deep"));
  EXPECT_THAT(fault_in(std::string(10000, '!')), HasSubstr("64 deep"));
  EXPECT_THAT(fault_in("_ : " + std::string(10000, '{')), HasSubstr("64 deep"));
  EXPECT_THAT(fault_in(std::string(20000, ' ')), HasSubstr("16,384 bytes"));
  EXPECT_THAT(fault_in("ret(" + std::string(101, '9') + ")"), HasSubstr("100 characters"));
}

} // namespace
} // namespace irscan
