// The page shows what the server knows, marks faults where they are, and fits a small screen.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { test } from "node:test";
import { browse, open, page, press, searchesFor, shows, texts } from "./browser.js";
import { BROKEN, SUM, Tree, VERIFIER, becomes, projectFile } from "./server.js";

const SELF_USE = "define i8 @f() {\n  %v = add i8 %v, 1\n  ret i8 %v\n}\n";
const wronglyCalled = (name) => `define void @f() {\n  %v = call i16 @llvm.${name}.i8(i8 1)\n  ret void\n}\n`;
const LONG_FOLDER = "AggressiveInstCombine";
const tree = new Tree({
  "t/a/few.txt": "rank\n",
  "t/a/most.txt": "rank\n".repeat(3),
  "t/b/some.txt": "rank\n".repeat(2),
  "t/a/sum.ll": SUM,
  "t/b/sum.ll": `${SUM}; CHECK: call i32 @llvm.umin.i32(\n`,
  "t/b/sub/other.ll": "define i8 @f(i8 %a) {\n  %b = call i8 @llvm.umin.i8(i8 %a, i8 1)\n  ret i8 %b\n}\n",
  "t/uses.ll": `${Array.from({ length: 2500 }, (_, line) => `!${line + 1} = !{!0}\n`).join("")}!0 = !{}\n`,
  "t/variables.ll": Buffer.from([
    "; RUN: opt -S %s | FileCheck %s --check-prefix=lower",
    "; lower: [[#A:]] [[#B:]]",
    "; lower: [[#A+B]] [[#mul(A,B)]]",
    "; lower: caf\xe9 \xe9 [[#B]]",
  ].join("\n"), "latin1"),
  "t/a/broken.ll": BROKEN,
  "t/b/a/broken.ll": BROKEN,
  "t/a/two-faults.ll": SELF_USE + BROKEN,
  "t/a/nul.ll": '@"a\0" = global i8 0\n',
  "t/a/dumps.log": [1, 2].map((pass) => `; *** IR Dump After P${pass} on f ***\n${SELF_USE}`).join(""),
  "t/c/declared.ll": "declare i8 @llvm.abs.i8(i8, i1)\n; declare i8 @llvm.fshl.i8(i8, i1)\ndeclare void @llvm.memcpy.inline.p0.p0.i8(ptr, ptr, i8, i1)\n",
  "t/c/abs.ll": wronglyCalled("abs"),
  "t/c/fshl.ll": wronglyCalled("fshl"),
  "t/c/fshl-declared.ll": `${wronglyCalled("fshl")}  declare i16 @llvm.fshl.i8(i8)\n`,
  "t/c/fshr.ll": wronglyCalled("fshr"),
  "t/c/checked.ll": "; CHECK: call i8 @llvm.smin.i8(\n",
  "t/c/machine.mir": "---\nname: f\nbody: |\n  bb.0:\n...\n",
  "t/c/with-ir.mir": "--- |\n  declare void @f()\n...\n",
  "t/c/mixed.log": `; *** IR Dump After P on f ***\n; *** IR Dump After P on early ***\n${SELF_USE}${BROKEN.replace("%second, 1", "1, 1")}`,
  "t/dead.ll": projectFile("tests/cases/dead-checks.ll"),
  [`t/${LONG_FOLDER}/wide.ll`]: `; ${"filler ".repeat(14)}sought ${"filler ".repeat(30)}\nnonsense\n`,
  ...Object.fromEntries(Array.from({ length: 200 }, (_, file) =>
    [`t/many/${100 + file}.ll`, `define i8 @f() {\n  %v = xor i8 1, 2\n  ret i8 %${file % 50 ? "v" : "w"}\n}\n`])),
  "Verifier.cpp": VERIFIER,
});
fs.symlinkSync("nowhere", tree.path("t/gone.ll"));
fs.symlinkSync("../Verifier.cpp", tree.path("t/outside.cpp"));
browse(tree, ["t", "--source", "Verifier.cpp", "--no-index"]);

test("files that are sorted by their lines stay in that order", async () => {
  await open("/search?full=rank&sort=relevancy");
  await shows(".result .count", ["3 lines", "2 lines", "1 line"]);
});

test("a definition is found after any number of uses, and all of those can be reached", async () => {
  await open("/xref/t/uses.ll#1200");
  await page.click('[data-line="1200"] .name:text-is("!0")');
  await shows(".references h3", ["Definition", "Uses: 2,500 lines"]);
  await shows(".references section:nth-of-type(1) .gutter", ["2501"]);
  await shows('[data-line="1200"] mark', ["!0"]);
  await page.click(".references .pager a:last-child");
  await shows(".references section:nth-of-type(2) .hit:last-child .gutter", ["2500"]);
  await shows(".chosen .gutter", ["1200"]);
});

test("every FileCheck variable can be clicked, whatever precedes it", async () => {
  await open("/xref/t/variables.ll");
  await shows(".source .name", ["A", "B", "A", "B", "A", "B", "B"]);
  for (const [number, name] of [[3, "B"], [4, "A"], [6, "B"]]) {
    await page.locator(".source .name").nth(number).click();
    await shows(".references h2", [name]);
    await shows(".references .gutter", name === "A" ? ["2", "3"] : ["2", "3", "4"]);
  }
});

test("each number of the overview is that of the search behind it", async () => {
  await open("/");
  await page.locator(".fill.unexpected").first().waitFor();
  const links = await page.locator(".tile, .legend a, a.fill, a:has(.fill.unexpected)").evaluateAll((all) => all.map((one) =>
    [one.pathname + one.search, /(\d+) files?$/.exec(one.title || one.textContent)[1]]));
  assert.ok(links.length > 15);
  for (const [address, files] of links) {
    await open(address);
    await shows("[role=status]", [{ 0: "Nothing matches", 1: "1 file" }[files] ?? `${files} files`]);
  }
});

test("the overview's causes are the terminal's, with its counts and in its order", async () => {
  const headings = [...tree.irscan("t", "--no-index").stdout.matchAll(/^== (.*): (\d+) modules?$/gm)];
  for (const intrinsic of ["abs", "fshl", "fshr"]) assert.ok(headings.some(([, name]) => name.endsWith(`, llvm.${intrinsic}`)));
  await open("/?causes=all");
  await shows(".chart-row:has(.unexpected) .chart-name", headings.map(([, name]) => name));
  assert.deepEqual((await texts(".chart-row:has(.unexpected) .figure")).map((figure) => figure.split(" ")[0]),
    headings.map(([, , modules]) => modules));
});

test("the overview says what its numbers leave out, and has the terminal's notes on unverified code", async () => {
  const summary = tree.irscan("t", "--no-index").stdout.split(/^Scanned /m)[1];
  const notes = [...summary.matchAll(/^ {2}(?:note|hint): +(.*)/gm)].map(([, note]) => note);
  assert.match(notes[0], /machine code is not verified/);
  await open("/");
  await shows(".caveat", [
    "the scan skipped 1 file, such as t/gone.ll (broken link)",
    "the counts leave out 1 file behind links that leave the tree",
    "threads have mixed their dumps in 1 log, such as t/c/mixed.log",
    ...notes,
  ]);
});

test("every page of a pattern counts the modules that irscan match could not read", async () => {
  const unread = /(\d+) modules/.exec(tree.irscan("match", "xor(1, 2)", "t", "--no-index").stderr)[1];
  for (const start of [0, 190]) {
    await open(`/match?pattern=xor(1,2)&n=2&start=${start}`);
    await shows(".caveat", [`${unread} modules that LLVM cannot parse could not be searched.`]);
  }
});

test("a fault is marked in the field that has it", async () => {
  const expected = [
    ["/match?pattern=zext(poson)", "pattern: ", "poson", /did you mean 'poison'/],
    ["/match?pattern=zext(_", "pattern: ", " ", /expected ','/],
    ["/match?pattern=zext(_)&where=a+op:zxet", "where: ", "zxet", /did you mean 'zext'/],
    ["/match?pattern=zext(_)&where=(a", "where: ", "(", /never closed/],
    ["/search?full=token&path=a+(b", "path: ", "(", /never closed/],
    ["/search?q=a+lang:lll&path=a", "q: ", "lll", /unknown language/],
  ];
  for (const [address, field, marked, message] of expected) {
    await open(address);
    await shows("[role=alert] pre > span, [role=alert] mark", [field, marked]);
    assert.match((await texts("[role=alert] strong"))[0], message);
  }
});

test("a completion replaces the whole word, and operands are completed", async () => {
  await open("/rules");
  await page.fill("#query", "intrinsic:masked.ld in:check");
  await page.locator("#query").evaluate((box) => box.setSelectionRange(18, 18));
  await press("o");
  await shows("#completions li:first-child code", ["intrinsic:masked.load"]);
  await press("Tab");
  await searchesFor("text", "intrinsic:masked.load in:check");
  for (const [typed, offered] of [["operand:ze", "operand:zeroinitializer"], ["operand1:poson", "operand1:poison"]]) {
    await page.fill("#query", typed);
    await shows("#completions code", [offered]);
  }
  await page.selectOption("#mode", "pattern");
  await page.fill("#query", "zext(poson");
  await shows("#completions li:first-child code", ["poison"]);
});

test("/rules lists every check by family, with its source and its tests", async () => {
  await open("/rules");
  await shows(".folder h2", ["intrinsic calls: 2 checks", "dominance: 1 check"]);
  await shows(".site .badge", ["not triggered", "not triggered", "triggered"]);
  await page.click("text=Not triggered");
  await shows(".site pre", ['Check(isSmall, "umin wants small numbers")', 'Check(rw < 2, "rw argument to llvm.prefetch must be 0-1")']);
  await page.click("text=All checks");
  await page.click('.chart-row:has-text("dominance")');
  await shows(".folder h2", ["dominance: 1 check"]);
  await shows(".site .faint span", ["Verifier.cpp:2, in Verifier::verifyDominatesUse"]);
  await shows(".tests a", ["t/a/broken.ll", "t/a/two-faults.ll", "t/b/a/broken.ll"]);
  await page.click(".tests a");
  await shows(".chosen .gutter", ["2"]);
});

test("the coverage's numbers are those of irscan rules, the ambiguous checks too", async (t) => {
  const twins = new Tree({ "t/broken.ll": BROKEN, "Verifier.cpp": VERIFIER.replace("umin wants small numbers", "Instruction does not dominate all uses!") });
  t.after(() => twins.remove());
  const words = ["t", "--source", "Verifier.cpp", "--no-index"];
  const [total, covered, ambiguous] = /^all +(\d+) +(\d+) +(\d+)/m.exec(twins.irscan("rules", ...words).stdout).slice(1).map(Number);
  assert.ok(ambiguous > 0);
  assert.deepEqual((await (await twins.serve(words)).json("/api/rules")).sites, { total, covered, ambiguous });
});

test("/lint has the findings of irscan lint, by rule", async () => {
  const { findings } = JSON.parse(tree.irscan("lint", "t", "--no-index", "--report=json").stdout);
  const places = (some) => some.map(({ path, line }) => `${path}:${line}`);
  await open("/lint");
  await shows(".site h3 a", places(findings));
  const rule = await page.textContent(".chart-name");
  const own = findings.filter((one) => one.rule === rule);
  assert.equal(await page.textContent(".chart .figure"), `${own.length}`);
  await page.click(".chart-row");
  await shows(".site h3 a", places(own));
  await page.click(".site h3 a");
  await shows(".chosen .gutter", [`${own[0].line}`]);
});

test("an intrinsic's page has its signature, its checks, and its uses by folder", async () => {
  await open("/xref/t/a/sum.ll");
  await page.click('.name:text-is("@llvm.umin.i32")');
  await page.click("text=About this intrinsic");
  await shows("h1", ["llvm.umin"]);
  await shows(".signature pre:last-of-type", ["declare i8 @llvm.umin.i8(i8, i8)"]);
  await shows(".site h3", ["umin wants small numbersnot triggered"]);
  await shows(".uses td", [
    "t/", "3 lines in 3 files", "1 line in 1 file",
    "b/", "2 lines in 2 files", "1 line in 1 file",
    "a/", "1 line in 1 file", "",
  ]);
  await page.click('.uses a:text-is("b/")');
  await shows(".uses td:first-child", ["t/b/", "sub/", "sum.ll"]);
  await page.click("text=2 lines in 2 files");
  await shows("[role=status]", ["2 lines in 2 files"]);
});

test("an intrinsic that no valid module calls is shown as the tree declares, calls or checks it", async () => {
  const expected = {
    abs: ["declare i8 @llvm.abs.i8(i8, i1)", "t/c/declared.ll:1"],
    fshl: ["declare i16 @llvm.fshl.i8(i8)", "t/c/fshl-declared.ll:5"],
    fshr: ["%v = call i16 @llvm.fshr.i8(i8 1)", "t/c/fshr.ll:2"],
    smin: ["; CHECK: call i8 @llvm.smin.i8(", "t/c/checked.ll:1"],
    memcpy: [],
  };
  for (const [name, lines] of Object.entries(expected)) {
    await open(`/intrinsic/${name}`);
    await shows("h1", [`llvm.${name}`]);
    await shows(".signature :is(pre, a)", lines);
  }
});

test("a diagnostic has the notes that the terminal gives it", async () => {
  const notes = [...tree.irscan("t/a/broken.ll", "--no-index").stdout.matchAll(/^ {2}note: (.*)/gm)].map(([, note]) => note);
  assert.notDeepEqual(notes, []);
  await open("/xref/t/a/broken.ll");
  await shows(".note pre ~ p", notes);
});

test("at 390 px the hits and the names can be read, and nothing scrolls sideways", async () => {
  await page.setViewportSize({ width: 390, height: 800 });
  await open("/search?full=sought");
  const hit = await page.locator("mark").boundingBox();
  assert.ok(hit.x > 0 && hit.x + hit.width < 380, JSON.stringify(hit));
  await open("/xref/t/");
  assert.ok((await page.locator(`text=${LONG_FOLDER}`).boundingBox()).height < 25);
  await open("/xref/t/uses.ll?at=25:9#25");
  await shows(".references h2", ["!0"]);
  const [row, panel] = [await page.locator(".row.chosen").boundingBox(), await page.locator(".references").boundingBox()];
  assert.ok(row.y + row.height <= panel.y, JSON.stringify({ row, panel }));
  for (const address of ["/", "/xref/t/", "/rules", "/lint", "/intrinsic/umin", "/match?pattern=zext(%25x)&where=path:a"]) {
    await open(address);
    await page.locator(".step").first().waitFor();
    await becomes(() => page.evaluate(() =>
      [...document.querySelectorAll("html, .scroller")].map((node) => node.scrollWidth)), [390, 390]);
  }
});
