// Files as editors and other systems save them give the clean file's results, or a clear message.
#include "helpers/modules.h"
#include "helpers/reports.h"

#include <gmock/gmock.h>

namespace irscan::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class SavedFiles : public ::testing::Test, public Sandbox {
protected:
  /// A test whose check matches the verifier's message, and whose last directive is dead.
  const std::string clean = "; RUN: not llvm-as %s 2>&1 \\\n; RUN:   | FileCheck %s\n"
                            "; CHECK: may reference their own value!{{$}}\n" +
                            invalid_module() + "; CHECK-NXET: %a\n";

  /// What each command says of the folder t, without the names and the lines' text.
  std::string results() const {
    return shell(R"(
      irscan t --report=json | jq -c '.modules[] | [.verdict, .status, .diagnostics[].line]'
      irscan lint t --report=json | jq -c '.findings[] | [.rule, .line, .column]'
      hits() { irscan "$@" --format=json | jq 'select(.type == "match").data.line_number' | xargs; }
      for index in --cached --no-index; do hits search 'op:add OR /i32 0$/ OR %a' t $index; done
      hits match 'add(_, 1)' t
      hits xref %a t/* --function f)")
        .out;
  }
};

TEST_F(SavedFiles, GiveTheCleanFilesVerdictFindingsAndHits) {
  write("t/a.ll", clean);
  const std::string wanted = "[\"invalid\",\"expected\",5]\n[\"lint/misspelt-directive\",8,3]\n"
                             "5 6 8\n5 6 8\n5\n5\n";
  EXPECT_EQ(results(), wanted);
  for (const std::string change :
       {R"(sed -i 's/$/\r/' t/a.ll)", R"(sed -i '1~2s/$/\r/' t/a.ll)", "truncate -s -1 t/a.ll",
        R"(sed -i 's/, 1$/& ; caf\xe9 \xff/' t/a.ll)", R"(sed -i 's/^  /\t/' t/a.ll)",
        "mv t/a.ll 't/-a b.ll'", R"(mv t/a.ll $'t/\xe9\n"<&.ll')"}) {
    shell("rm t/*");
    write("t/a.ll", clean);
    ASSERT_EQ(shell("export LC_ALL=C; " + change).exit_code, 0);
    EXPECT_EQ(results(), wanted) << change;
  }
}

TEST_F(SavedFiles, AnEmptyOneIsAValidModule) {
  write("a.ll", "");
  EXPECT_THAT(json_each(irscan({".", "--report=json"}), "modules", "verdict"),
              ElementsAre("valid"));
  EXPECT_EQ(irscan({"search", "/^/"}).exit_code, 1);
}

TEST_F(SavedFiles, InAnEncodingThatLlvmRejectsAreNamedForIt) {
  write("clean", valid_module());
  shell(R"(printf '\xef\xbb\xbf' | cat - clean >UTF-8.ll
           for name in UTF-16 UTF-16LE UTF-16BE; do iconv -t $name clean >$name.ll; done)");
  EXPECT_THAT(json_each(irscan({".", "--report=json"}), "modules", "diagnostics/0/message"),
              ElementsAre(HasSubstr("UTF-16 with a byte-order mark"), HasSubstr("is UTF-16"),
                          HasSubstr("is UTF-16"), HasSubstr("UTF-8 byte-order mark")));
}

TEST_F(SavedFiles, WithAnyBytesLeaveJsonAndXmlWellFormed) {
  // Latin-1, a surrogate, a non-character, controls, and what JSON and XML must escape.
  const std::string odd = "\xe9\xed\xa0\x80\xef\xbf\xbf\x01\x1b\x7f<&']]>\\";
  write("t/" + odd + "\"\n.ll", "; RUN: opt %s | FileCheck %s\n; CHECK-NXET: " + odd + "\n" +
                                    invalid_module('"' + odd + '"'));
  write("t/parts.ll", "; RUN: split-file %s %t\n;--- " + odd + ".ll\n@g = alias i8, ptr @\"" + odd +
                          "\" ; " + odd + "\n");
  write("t/binary" + odd, std::string(4, '\0'));
  const RunResult result = shell(R"sh(
    for format in json sarif junit; do
      irscan t --report=$format >scan.$format
      irscan lint t --report=$format >lint.$format
    done
    irscan t --baseline scan.json --report=json >baseline.json
    irscan search 'op:add OR in:comment /./ OR define' --format=json >search.lines
    python3 -c '
import json, sys, xml.dom.minidom
for name in sys.argv[1:]:
    text = open(name, encoding="utf-8").read()
    parse = xml.dom.minidom.parseString if name.endswith("junit") else json.loads
    for document in text.rstrip("\n").split("\n") if name.endswith("lines") else [text]:
        parse(document)
    print(name, "\ufffd" in text or "%E9" in text or "lines" in name and "\"bytes\"" in text)
' scan.* lint.* baseline.json search.lines >checked && grep -c True checked)sh");
  EXPECT_EQ(result.out, "8\n") << result.err << read("checked");
  EXPECT_EQ(shell("jq -c .baseline baseline.json").out,
            "{\"new\":[],\"fixed\":[],\"changed\":[]}\n");
}

} // namespace
} // namespace irscan::testing
