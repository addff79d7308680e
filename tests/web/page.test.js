// The page's main paths, in Chromium.
import assert from "node:assert/strict";
import { test } from "node:test";
import { back, browse, open, page, press, reaches, searchesFor, server, shows, texts } from "./browser.js";
import { BROKEN, SUM, Tree, projectFile } from "./server.js";

const MARKUP = '<img src=x onerror="document.title=1">';
const tree = new Tree({
  "t/sum.ll": SUM,
  "t/bad/broken.ll": BROKEN,
  "t/bad/dead.ll": projectFile("tests/cases/dead-checks.ll"),
  "t/passes.log": [1, 2, 3, 4, 5, 6].map((pass) =>
    `; *** IR Dump After P${pass} on f ***\ndefine i8 @f() {\n  %v = add i8 ${pass < 6 ? 1 : "%v"}, 1\n  ret i8 %v\n}\n`).join(""),
  "t/code.mir": "---\nname: copies\nbody: |\n  bb.0:\n    %0:gr32 = COPY $edi\n    $eax = COPY %0\n",
  "t/long.ll": Array.from({ length: 60_000 }, (_, line) => `@g${line + 1} = global i8 0\n`).join(""),
  [`t/${MARKUP} &+#?%41.ll`]: `; planted </code>${MARKUP}\n`,
  ...Object.fromEntries(Array.from({ length: 30 }, (_, file) => [`t/many/${100 + file}.txt`, "needle\n".repeat(12)])),
});
browse(tree, ["t"]);

test("the keyboard alone searches, completes, opens a hit and asks about a name", async () => {
  await open("/");
  await press("/");
  await page.keyboard.type("intr");
  await shows("#completions code", ["intrinsic:"]);
  await press("Tab");
  await page.keyboard.type("umi");
  await shows("#completions li:first-child code", ["intrinsic:umin"]);
  await press("ArrowDown", "Enter");
  await shows("[role=status]", ["1 line in 1 file"]);
  await reaches("/search?q=intrinsic:umin");
  assert.match((await texts("mark"))[0], /llvm\.umin/);

  await press("ArrowDown", "Enter");
  await reaches("/xref/t/sum.ll#9");
  await shows(".chosen .gutter", ["9"]);
  await shows(".chosen .name", ["%least", "@llvm.umin.i32", "%total", "%top"]);
  await press("ArrowUp", "ArrowRight", "ArrowRight", "Enter");
  await shows(".references h2", ["@limit"]);
  await press("Escape");
  await reaches("/xref/t/sum.ll#8");
});

test("hits say what they lie in, and machine IR has colours and names", async () => {
  await open("/search?q=operand1:1+operand0:%25v+path:passes");
  await shows(".hit-place", ["in @f, after P6 on f"]);
  await open("/search?q=op:COPY");
  await shows(".hit-place", ["in @copies"]);
  await shows(".hit .opcode", ["COPY", "COPY"]);
  await page.click(".hit");
  await page.click(".chosen .name");
  await shows(".references h2", ["%0"]);
  await shows(".references .gutter", ["5", "6"]);
});

test("Back passes over half-typed queries", async () => {
  await open("/rules");
  await page.locator("#query").pressSequentially("needle", { delay: 120 });
  await shows("[role=status]", ["360 lines in 30 files"]);
  await reaches("/search?full=needle");
  await back();
  await shows("h1", ["Rules"]);
});

test("results come by folder, 25 files a page and 10 lines a file, with a listing of all", async () => {
  await open("/search?full=needle+OR+early&defs=&refs=&path=&type=");
  await shows(".folder h2", ["t/bad/", "t/many/"]);
  await searchesFor("text", "", "full=needle OR early");
  assert.equal(await page.locator(".result").count(), 25);
  await page.click("text=Next");
  await shows(".result:last-child h3 a:first-child", ["129.txt"]);
  assert.equal(await page.locator(".result:last-child .hit").count(), 10);
  await page.click(".result:last-child .more");
  await shows("h1", ["Lines Matching full:needle OR full:early in t/many/129.txt"]);
  assert.equal(await page.locator(".hit mark").count(), 12);
});

test("a hit after other than ASCII is marked where it is", async () => {
  await open("/more/t/sum.ll?full=token");
  await shows("mark", ["Token"]);
});

test("a pattern shows its related lines, and a bad query its fault", async () => {
  await open("/match?pattern=zext(icmp(%25x,0))");
  await shows(".hit .gutter", ["14", "15"]);
  assert.equal(await page.inputValue("#mode"), "pattern");
  await open("/search?q=op:zxet");
  await shows("[role=alert] mark", ["zxet"]);
  assert.match((await texts("[role=alert]"))[0], /did you mean 'zext'/);
});

test("a click on a name shows its definition and uses, at an address of their own", async () => {
  await open("/xref/t/sum.ll");
  for (const [line, name, definition, use] of [[9, "%total", 7, 9], [8, "@limit", 4, 8], [8, "!0", 19, 8], [3, "TOTAL", 2, 3]]) {
    await page.click(`[data-line="${line}"] .name:text-is("${name}")`);
    await shows(".references h2", [name]);
    await shows(".references section:nth-of-type(1) .gutter", [`${definition}`]);
    await shows(".references section:nth-of-type(2) .gutter", [`${use}`]);
  }
  await page.reload();
  await shows(".source mark", ["TOTAL", "TOTAL"]);
  await back();
  await shows(".references h2", ["!0"]);
});

test("diagnostics and lint findings stand at their lines", async () => {
  await open("/xref/t/bad/broken.ll");
  await shows('[data-line="2"] + .note strong', ["Instruction does not dominate all uses!"]);
  await shows('[data-line="2"] .opcode', ["add"]);
  const { findings: [first] } = await server.json("/api/file", { path: "t/bad/dead.ll" });
  await open("/xref/t/bad/dead.ll");
  await shows(`[data-line="${first.line}"] + .note .rule`, [first.rule]);
});

test("a log is shown as IR, with only its broken dumps listed", async () => {
  await open("/xref/t/passes.log");
  await shows(".verdicts li :nth-child(2)", ["5 modules", "unexpected"]);
  await page.click('[data-line="9"] .name');
  await shows(".references .gutter", ["8", "9"]);
});

test("a long file opens at its anchor, and only what is near the window is coloured", async () => {
  await open("/xref/t/long.ll#45000");
  await shows(".chosen .name", ["@g45000"]);
  await page.locator('[data-line="45010"]').waitFor();
  const { y } = await page.locator(".chosen").boundingBox();
  assert.ok(y > 100 && y < 600, `${y}`);
  assert.ok((await page.locator(".row").count()) < 600);
  await page.locator(".source").evaluate((node) => node.scrollTo(0, node.scrollHeight));
  await shows('[data-line="60000"] .name', ["@g60000"]);
});

test("each chart of the overview leads to the files that it counts", async () => {
  const expected = {
    "Unexpected failures by cause": [".step", ".result h3", "broken.ll"],
    "Verdicts by folder": ["a.invalid", ".result h3", "broken.ll"],
    "Most used intrinsics": [".step", ".uses td", "sum.ll"],
    "Rule coverage": [".step", ".result h3", "broken.ll"],
  };
  for (const [title, [bar, place, file]] of Object.entries(expected)) {
    await open("/");
    await page.locator(".card", { hasText: title }).locator(bar).first().click();
    await page.locator(place, { hasText: file }).waitFor();
  }
});

test("markup in a file or its name stays text", async () => {
  await open("/search?full=planted");
  await page.click(".hit");
  await shows(".row code", [`; planted </code>${MARKUP}`]);
  await page.reload();
  await shows("h1", [`t/${MARKUP} &+#?%41.ll`]);
  await page.click("h1 a");
  await page.locator("td", { hasText: MARKUP }).waitFor();
  assert.equal(await page.locator("main img").count(), 0);
});

test("it is light or dark as the system is, until it is switched", async () => {
  const brightness = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
  await open("/");
  assert.ok((await brightness()) > 200);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.ok((await brightness()) < 50);
  await page.click("#theme");
  await page.reload();
  assert.ok((await brightness()) > 200);
});

test("it offers to reload when the tree has changed", async () => {
  await open("/search?full=newcomer");
  await shows("[role=status]", ["Nothing matches"]);
  tree.write("t/new.txt", "newcomer\n");
  await page.click("#changed");
  await shows("mark", ["newcomer"]);
});
