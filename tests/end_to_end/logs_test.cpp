// Logs of -print-after-all, made by the linked LLVM's opt and llc.
#include "helpers/reports.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace irscan::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

// It has each thing that a dump of one function refers to and does not hold.
constexpr std::string_view program = R"(target triple = "x86_64-unknown-linux-gnu"
%Inner = type { i32, double }
%Outer = type { i8, %Inner }
$sum = comdat any
@count = thread_local global i32 0
@far = addrspace(1) global i32 0
@0 = private constant i8 7
declare void @use(ptr, ptr addrspace(1), ptr, ptr)
define linkonce_odr i32 @sum(ptr %p, i64 %n) comdat !dbg !3 {
entry:
  %local = alloca %Outer
  %mine = call ptr @llvm.threadlocal.address.p0(ptr @count)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  #dbg_value(i64 %i, !5, !DIExpression(), !4)
  %field = getelementptr %Outer, ptr %p, i64 %i, i32 1, i32 0
  call void @use(ptr %local, ptr addrspace(1) @far, ptr @0, ptr %mine), !dbg !4
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %v = load i32, ptr %field
  ret i32 %v
}
@keep = global ptr @sum
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "a.c", directory: "/")
!3 = distinct !DISubprogram(name: "sum", unit: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 1, scope: !3)
!5 = !DILocalVariable(name: "i", scope: !3, type: !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed))
)";

class Logs : public ::testing::Test {
protected:
  Logs() { box.write("a.ll", program); }

  std::string log_of(const std::string& command) const {
    return box.shell(command + " a.ll -o /dev/null").err;
  }
  RunResult scan(const std::string& log, const std::string& format = "json") const {
    box.write("passes.log", log);
    return box.irscan({"passes.log", "--no-index", "--report=" + format});
  }
  /// Returns the line of the fault.
  static long plant_fault(std::string& log, const std::string& pass) {
    const size_t at = log.find("  ret i32", log.find("IR Dump After " + pass));
    log.insert(at, "  %fault = add i8 %fault, 1\n");
    return 1 + std::count(log.begin(), log.begin() + at, '\n');
  }

  Sandbox box;
};

TEST_F(Logs, NameTheFirstPassWhoseOutputIsBroken) {
  for (const std::string scope : {"", " -print-module-scope"}) {
    std::string log = log_of("opt -O2 -print-after-all" + scope);
    const RunResult clean = scan(log);
    EXPECT_GT(json_each(clean, "modules", "status").size(), 50U);
    EXPECT_THAT(json_each(clean, "modules", "status"), Each("ok"));
    EXPECT_EQ(json_at(clean, "logs/0/first_broken"), "null");

    const long line = plant_fault(log, "GVNPass");
    plant_fault(log, "ADCEPass");
    EXPECT_EQ(json_at(scan(log), "logs/0/first_broken"), "GVNPass on sum");
    const RunResult text = scan(log, "text");
    EXPECT_THAT(text.out, HasSubstr("passes.log:" + std::to_string(line) + ":3: error: Only PHI"));
    EXPECT_THAT(text.out, HasSubstr("the first broken dump is GVNPass on sum"));
    EXPECT_EQ(text.exit_code, 1);
  }
}

TEST_F(Logs, CountWhatIsNotAModule) {
  const RunResult codegen = scan(log_of("llc -print-after=verify,x86-isel,finalize-isel"));
  EXPECT_EQ(json_at(codegen, "logs/0/machine_code_dumps"), "2");
  const RunResult loops = scan(log_of("opt -passes='loop(indvars)' -print-after=indvars"));
  EXPECT_EQ(json_at(loops, "logs/0/partial_dumps"), "1");
  EXPECT_THAT(json_each(loops, "modules", "part"), IsEmpty());
}

TEST_F(Logs, CountDiffsWithoutLabels) {
  for (const std::string change : {"-  %2 = add i8 %0, 0", "\33[32m+  ret i8 %0\33[0m"})
    EXPECT_EQ(json_at(scan("*** IR Dump After P on f ***\n \n" + change), "logs/0/partial_dumps"),
              "1");
}

TEST_F(Logs, OfOtherKindsAreClean) {
  for (const char* command :
       {"llc -print-after-all", "opt -O1 -print-changed", "opt -O1 -print-before-all",
        "opt -O1 -print-after-all -print-loop-func-scope"}) {
    if (std::string_view(command).ends_with("func-scope") && llvm_major_version() < 21)
      continue; // it has no such flag
    const RunResult result = scan(log_of(command));
    EXPECT_THAT(json_each(result, "modules", "status"), Not(IsEmpty())) << command;
    EXPECT_THAT(json_each(result, "modules", "status"), Each("ok")) << command;
  }
}

TEST_F(Logs, MayBeAFolderOfOneDumpAFile) {
  log_of("opt -O1 -print-after-all -ir-dump-directory=dumps");
  const RunResult result = box.irscan({"dumps", "--no-index"});
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_THAT(result.out,
              ::testing::ContainsRegex("\n[0-9]+ logs: [0-9]+ dumps of IR, none broken"));
}

TEST_F(Logs, NamedAsModulesAreTheSameToScanAndSearch) {
  const std::string banner = "; *** IR Dump After P on f ***\n";
  const std::string dumps = banner + "define void @f() {\n  ret void\n}\nret ignored\n" + banner;
  box.write("t/log.ll", "a.c:1:1: warning: unused\n" + dumps);
  box.write("t/module.ll", "define void @g() {\n  ret void\n}\n" + banner + banner);
  const RunResult result = box.irscan({"t", "--no-index", "--report=json"});
  EXPECT_THAT(json_each(result, "logs", "path"), ElementsAre("t/log.ll"));
  EXPECT_THAT(json_each(result, "modules", "verdict"), ElementsAre("valid", "valid"));
  EXPECT_EQ(box.irscan({"search", "op:ret", "t"}).out,
            "t/log.ll:4:  ret void\nt/module.ll:2:  ret void\n");
}

TEST_F(Logs, AreNeitherModulesNorTestsThatHaveABanner) {
  const std::string banner = "; *** IR Dump After P on g ***\n";
  const std::string broken = "define void @f() {\n  %x = add i8 %x, 1\n  ret void\n}\n";
  const std::pair<std::string, const char*> cases[] = {
      {broken + banner + "declare void @g()\n", "unexpected"},
      {banner + "; RUN: not llvm-as %s\n" + broken, "expected"}};
  for (const auto& [text, status] : cases)
    for (const char* name : {"-", "a.ll", "a-after.ll"}) {
      box.write(name, text);
      const RunResult result = box.irscan({name, "--no-index", "--report=json"}, text);
      EXPECT_THAT(json_each(result, "modules", "status"), ElementsAre(status)) << name;
    }
}

TEST_F(Logs, MayEndInTheToolsOwnOutput) {
  const std::string function = "define void @f() {\n  ret void\n}\n";
  const std::string module = "; ModuleID = 'a.ll'\nsource_filename = \"a.ll\"\n\n" + function;
  for (const std::string& dump : {function, module}) {
    const RunResult result =
        scan(std::string("; *** IR Dump After P on f ***\n").append(dump).append(module));
    EXPECT_THAT(json_each(result, "modules", "verdict"), ElementsAre("valid"));
  }
}

TEST_F(Logs, WithoutTheirTypesAreNotBlamed) {
  const RunResult result = scan(log_of("opt -passes=dce -print-after=dce"));
  EXPECT_THAT(json_each(result, "modules", "status"), ElementsAre("unknown"));
  EXPECT_THAT(json_at(result, "modules/0/reason"), HasSubstr("-print-module-scope"));
}

TEST_F(Logs, WithoutTheirAttributesAndDeclarationsAreNotBlamed) {
  box.write("a.ll", R"(declare void @throws(ptr swifterror)
define i32 @converges() convergent {
  call token @llvm.experimental.convergence.entry()
  ret i32 0
}
define void @catches(ptr swifterror %error) {
  call void @throws(ptr %error)
  ret void
})");
  std::string log = log_of("opt -passes=no-op-function -print-after=no-op-function");
  EXPECT_THAT(json_each(scan(log), "modules", "status"), ElementsAre("unknown", "unknown"));
  log.insert(log.find("  %1 = call token"), "  %fault = add i8 %fault, 1\n");
  EXPECT_THAT(json_each(scan(log), "modules", "status"), ElementsAre("unexpected", "unknown"));
}

TEST_F(Logs, MayHoldOtherOutputAndWindowsLineEndings) {
  const std::string dump =
      "; *** IR Dump After P on f ***\r\ndefine void @f() {\r\n ret void\r\n}\r\n";
  const RunResult result = scan("\xEF\xBB\xBF" + dump + "a.c:1:1: warning: unused\r\n" + dump +
                                "Stack dump:\r\n" + dump.substr(0, dump.size() - 3));
  EXPECT_THAT(json_each(result, "modules", "part"),
              ElementsAre("P on f", "P on f #2", "P on f #3"));
  EXPECT_THAT(json_each(result, "modules", "verdict"),
              ElementsAre("valid", "valid", "parse-error"));
}

} // namespace
} // namespace irscan::testing
