// Reading check sites, and tying diagnostics to them.
#include "rules/verifier/catalogue.h"

#include <gmock/gmock.h>

namespace irscan {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::vector<std::string> messages_in(const std::string& body) {
  std::vector<std::string> messages;
  for (const CheckSite& site : read_check_sites("void Verifier::visitX() {\n" + body + "\n}\n"))
    messages.push_back(site.message);
  return messages;
}

TEST(CheckSites, ReadsTheMacrosOfEveryVersion) {
  EXPECT_THAT(messages_in(R"(
    Assert2(a, "one", x, y); AssertDI(f(b, c), "two"); Check(d, "three", &I);
    CheckTBAA(e, "four"); CheckFailed("five", V); DebugInfoCheckFailed("six");
    CheckParam("no", 1); assert(x && "no"); // Check(a, "no")
  )"),
              ElementsAre("one", "two", "three", "four", "five", "six"));
}

TEST(CheckSites, KeepsTheFixedPartsOfAMessage) {
  EXPECT_THAT(
      messages_in(R"(
    Check(a == "x", "joined " "here\n");
    Check(a, Twine("bad ") + G.getName("no") + " member", V);
    Check(a, ("in \"brackets\""), V);
    Check(a, "either " + (b ? "this" : "that") + " one");
    Check(a, Name + ": " + Twine(N->size()));
  )"),
      ElementsAre("joined here", "bad … member", "in \"brackets\"", "either … one", "…: …"));
}

TEST(CheckSites, TellsChecksInMacrosFromTheMacrosThatCheck) {
  const auto sites = read_check_sites(R"(void CheckFailed(const Twine &M) { Other->CheckFailed(M); }
#define Check(C, ...) do { if (!(C)) { CheckFailed(__VA_ARGS__); return; } } while (false)
void Verifier::verifyAttrs() {
#define EACH(NAME) \
  CheckFailed("bad '" #NAME "' value");
  Check(a, "later");
})");
  ASSERT_EQ(sites.size(), 2U);
  EXPECT_EQ(sites[0].message, "bad '…' value");
  EXPECT_EQ(sites[0].line, 5U);
  EXPECT_EQ(sites[0].function, "Verifier::verifyAttrs");
  EXPECT_EQ(sites[0].family, Family::attributes);
  EXPECT_EQ(sites[1].line, 6U);
  EXPECT_EQ(sites[1].code, R"(  Check(a, "later"))");
}

TEST(CheckSites, KnowsTheCasesAboveACheck) {
  const auto sites = read_check_sites(R"(void Verifier::visitIntrinsicCall() {
    switch (ID) {
    case Intrinsic::masked_load:
    case Intrinsic::vastart: {
      switch (CC) { case CallingConv::C: Check(a, "inner"); }
      [[fallthrough]];
    }
    case Intrinsic::long_gone: Check(a, "fallen into"); break;
    case Instruction::FAdd: Check(a, "opcode"); break;
    default: Check(a, "default");
    case Intrinsic::trap: break;
    }
    Check(a, "after");
  })",
                                      IntrinsicNames("llvm.masked.load*\nllvm.va_start*\n"));
  ASSERT_EQ(sites.size(), 5U);
  EXPECT_THAT(sites[0].cases, ElementsAre("llvm.masked.load", "llvm.va_start"));
  EXPECT_THAT(sites[1].cases, ElementsAre("llvm.masked.load", "llvm.va_start", "llvm.long.gone"));
  EXPECT_THAT(sites[2].cases, ElementsAre("fadd"));
  EXPECT_THAT(sites[3].cases, IsEmpty());
  EXPECT_THAT(sites[4].cases, IsEmpty());
}

TEST(CheckSites, ASourceCutAnywhereGivesOnlyWholeChecks) {
  const std::string source =
      R"(void f() { switch (x) { case Intrinsic::a: Check(g(y), "m" + z); } })";
  for (size_t size = 0; size <= source.size(); ++size)
    EXPECT_EQ(read_check_sites(source.substr(0, size)).size(), size > source.find(");") ? 1U : 0U);
}

const char* const source = R"(
  void Verifier::visitDIFile() { CheckDI(a, "wrong tag"); }
  void Verifier::visitDILabel() { CheckDI(a, "wrong tag"); }
  void Verifier::visitIntrinsicCall() {
    switch (ID) {
    case Intrinsic::trap: Check(a, "bad operand"); break;
    case Intrinsic::assume: Check(a, "bad operand"); break;
    }
    Check(a, Name + " operand");
  })";

Catalogue catalogue_with(Diagnostic diagnostic) {
  diagnostic.rule = "verifier/some-rule";
  return make_catalogue({{.path = "a.ll", .diagnostic = diagnostic}}, read_check_sites(source));
}

TEST(Catalogue, ASharedMessageCoversItsSitesAmbiguously) {
  const Catalogue catalogue = catalogue_with({.message = "wrong tag"});
  EXPECT_THAT(catalogue.rules.at(0).sites, ElementsAre(0, 1));
  EXPECT_THAT(catalogue.sites[0].same_message_lines, ElementsAre(3));
  EXPECT_EQ(catalogue.counts.covered, 2U);
  EXPECT_EQ(catalogue.counts.ambiguous, 2U);
}

TEST(Catalogue, TheNodeOrIntrinsicTellsSharedSitesApart) {
  const Catalogue by_node = catalogue_with({.message = "wrong tag", .detail = "!1 = !DILabel()"});
  EXPECT_THAT(by_node.rules.at(0).sites, ElementsAre(1));
  EXPECT_EQ(by_node.sites[0].coverage, Coverage::uncovered);
  EXPECT_EQ(by_node.sites[1].coverage, Coverage::covered);
  EXPECT_THAT(catalogue_with({.message = "bad operand", .intrinsic = "llvm.assume"}).rules[0].sites,
              ElementsAre(3));
}

TEST(Catalogue, AGapMayBeEmpty) {
  const Diagnostic diagnostic{.rule = "verifier/bad-value", .message = "bad value: "};
  const auto sites = read_check_sites(R"(void f() { Check(a, "bad value: " + S); })");
  EXPECT_EQ(make_catalogue({{.diagnostic = diagnostic}}, sites).tied_diagnostics, 1U);
}

TEST(Catalogue, AGapFitsOnlyWhatNoFixedMessageDoes) {
  EXPECT_THAT(catalogue_with({.message = "bad operand"}).rules[0].sites, ElementsAre(2, 3));
  EXPECT_THAT(catalogue_with({.message = "odd operand"}).rules[0].sites, ElementsAre(4));
  const Catalogue untied = catalogue_with({.message = "odd operand!"});
  EXPECT_EQ(untied.verifier_diagnostics, 1U);
  EXPECT_EQ(untied.tied_diagnostics, 0U);
}

} // namespace
} // namespace irscan
