// What the routes answer, and how they follow the tree.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { BROKEN, SUM, Tree, eventually, projectFile } from "./server.js";

const WORDS = ["alpha", "Beta", "gamma_1", "42", "delta.x"];
const tree = new Tree({
  "t/sum.ll": SUM,
  "t/broken.ll": BROKEN,
  "t/notes/one.txt": "red green\nblue\n",
  "t/notes/two.txt": "red\nRED, blue\n",
  "t/notes/three.c": "int green(int reddish);\n",
  "t/crlf.txt": "\ufeffmarked first\r\nmarked last",
  "t/lint/dead.ll": projectFile("tests/cases/dead-checks.ll"),
  "t/lint/copy.ll": projectFile("tests/cases/dead-checks.ll"),
  "t/lint/lender.ll": "; RUN: opt -S %s | FileCheck %s\n; CHECK: ModuleID\n; LENT-NEXT: source_filename\n; LENT: x\n",
  "t/lint/borrower.ll": "; RUN: opt -S %s | FileCheck %S/lender.ll --check-prefix=LENT\n",
});
let server;

before(async () => {
  let seed = 1;
  const word = () => WORDS[(seed = (seed * 48271) % 2147483647) % 23] ?? "-";
  for (let file = 0; file < 300; file++)
    tree.write(`t/many/${file}.txt`, Array.from({ length: 4 }, () => `${word()} ${word()}\n`).join(""));
  tree.assemble("t/sum.bc", SUM);
  fs.writeFileSync(Buffer.from(`${tree.path("t")}/caf\xe9 #1?.txt`, "latin1"), Buffer.from("\xe9\xe9 latin\n", "latin1"));
  await sleep(100); // so that the index trusts the files' times
  server = await tree.serve(["t"]);
});
after(() => tree.remove());

async function opengrok(parameters) {
  const { results } = await server.json("/api/v1/search", { projects: "t/notes", ...parameters });
  return Object.keys(results).map((path) => /(\w+)\.\w+$/.exec(path)[1]).join(" ");
}

test("OpenGrok's reply has escaped lines with bold hits", async () => {
  const { time, ...reply } = await server.json("/api/v1/search", { full: "token" });
  assert.equal(typeof time, "number");
  const line = "  %total = icmp eq i32 %a, 0 ; naïve <b>Token</b> &lt;b&gt;&amp;";
  assert.deepEqual(reply, {
    resultCount: 1, startDocument: 0, endDocument: 0,
    results: { "/t/sum.ll": [{ line, lineNumber: "14", tag: null }] },
  });
});

test("OpenGrok's queries have OpenGrok's meaning", async () => {
  const expected = [
    [{ full: "red blue" }, "one two"],
    [{ full: "+red && !green" }, "two"],
    [{ full: "green NOT blue" }, "three"],
    [{ full: "(int || blue) -green" }, "two"],
    [{ full: "-green" }, ""],
    [{ full: '"red green"' }, "one"],
    [{ full: '"red,blue"' }, "two"],
    [{ full: "red*" }, "one three two"],
    [{ full: "/r.d/" }, "one two"],
    [{ full: "/red.*green/" }, ""],
    [{ full: "/[^R]e+n/" }, ""],
    [{ symbol: "RED" }, "two"],
    [{ def: "green" }, "three"],
    [{ full: "green path:ONE" }, "one"],
    [{ path: "/t/notes/t*" }, "three two"],
    [{ full: "green", type: "cxx" }, "three"],
    [{ full: "green", type: "plain" }, "one"],
    [{ full: "green", type: "java" }, ""],
    [{ full: "red", sort: "relevancy" }, "two one"],
    [{ full: "red", start: 1 }, "two"],
    [{ full: "red", projects: "elsewhere" }, ""],
  ];
  for (const [parameters, files] of expected) assert.equal(await opengrok(parameters), files, JSON.stringify(parameters));
  assert.equal((await server.send("/api/v1/search?full=b?u?")).json.resultCount, 2);
});

test("OpenGrok's maxresults has no limit of its own", async () => {
  assert.equal(await opengrok({ full: "red", maxresults: 2 ** 31 - 1 }), "one two");
});

test("a bad query or parameter gets 400 and the cause", async () => {
  const expected = {
    "/api/v1/search": /expected something/,
    "/api/v1/search?full=(a": /never closed/,
    "/api/v1/search?full=a+AND": /expected something/,
    "/api/v1/search?full=/[a/": /ends too early/,
    "/api/v1/search?full=/a)(/": /closes nothing/,
    "/api/v1/search?full=a~2": /fuzzy/,
    [`/api/v1/search?full=${"(".repeat(1000)}`]: /nest at most/,
    "/api/v1/search?full=a&hist=b": /history/,
    "/api/search?full=a&hist=b": /history/,
    "/api/search?full=a&limit=10001": /from 0 to 10000/,
    "/api/checks?family=none": /one of intrinsic calls/,
    "/api/lint?rule=none": /no lint rule 'none'/,
    "/api/lint?rule=disabled-run": /off by default/,
    "/api/intrinsic?name=masked.laod": /did you mean 'masked.load'/,
    "/api/search?q=a&start=-1": /'start' must be a number/,
    "/api/search?q=a&sort=size": /one of fullpath/,
    "/api/search?q=intrinsic:masked.laod": /did you mean 'masked.load'/,
    "/api/match?pattern=zext(": /expected an opcode/,
    "/api/xref?path=t/sum.ll": /'line' and 'column'/,
  };
  for (const [address, message] of Object.entries(expected)) {
    const reply = await server.send(address);
    assert.equal(reply.status, 400, address);
    assert.match(reply.json.error, message);
  }
  assert.deepEqual((await server.send("/api/search?q=a+op:zxet")).json.where, [5, 9]);
});

test("pages and totals agree with irscan search, however they are counted", async () => {
  for (const q of ["alpha", "BETA OR 42", "alpha AND gamma_1 path:1", "alpha Beta", "refs:beta", "delta.x", "42 AND NOT alpha", "/a -$/", "i32"]) {
    const lines = tree.irscan("search", q, "--no-index", "t").stdout.split("\n").filter(Boolean);
    const files = new Set(lines.map((line) => line.split(":")[0])).size;
    const paged = [];
    for (let start = 0; start !== null;) {
      const page = await server.json("/api/search", { q, start, limit: 7, lines: 1000, total: start % 2 ? "none" : "files" });
      paged.push(...page.files.flatMap((file) => file.lines.map(({ line, text }) => `${file.path}:${line}:${text}`)));
      assert.equal(page.total.files, start % 2 && page.next ? null : files, q);
      start = page.next;
    }
    assert.deepEqual(paged, lines, q);
    assert.deepEqual((await server.json("/api/search", { q, limit: 0, total: "lines" })).total, { files, lines: lines.length });
  }
});

test("hits are offsets in the text as it is given", async () => {
  for (const q of ["Token", "latin", "marked"]) {
    const { files: [file] } = await server.json("/api/search", { q });
    for (const { text, hits } of file.lines) assert.equal(Buffer.from(text).subarray(...hits[0]).toString(), q);
    assert.match((await server.send(`/api/file?path=${file.address}`)).json.text, new RegExp(q));
  }
});

test("match gives bindings, in text and in bitcode", async () => {
  const { files, total } = await server.json("/api/match", { pattern: "zext(icmp(%x, 0))", limit: 1, start: 1 });
  assert.equal(total.files, 2);
  assert.deepEqual(files.map(({ path }) => path), ["t/sum.ll"]);
  assert.deepEqual([files[0].lines[0].line, files[0].lines[0].related[0].line], [15, 14]);
  assert.match(files[0].lines[0].bindings["%x"], /%a/);
  assert.equal(files[0].lines[0].function, "flag");
});

test("xref keeps to the name's function", async () => {
  const { name, lines } = await server.json("/api/xref", { path: "/t/sum.ll", line: 9, column: 41 });
  assert.equal(name, "%total");
  assert.deepEqual(lines.map(({ line, definition }) => [line, definition]), [[7, true], [9, false]]);
});

test("names lie where the text is as it is given, and xref knows each by its column", async (t) => {
  const odd = new Tree({ "a.ll": Buffer.from('\xef\xbb\xbf@a = global i8 0\r\n@"\xe9" = global ptr @a', "latin1") });
  t.after(() => odd.remove());
  const live = await odd.serve();
  const { text, version } = await live.json("/api/file", { path: "a.ll" });
  const { names } = await live.json("/api/names", { path: "a.ll", version });
  const written = names.map(([line, , begin, end]) => Buffer.from(text.split("\n")[line - 1]).subarray(begin, end).toString());
  assert.deepEqual(written, ["@a", '@"\ufffd"', "@a"]);
  for (const [number, [line, column]] of names.entries())
    assert.equal((await live.json("/api/xref", { path: "a.ll", line, column })).name, written[number]);
  assert.deepEqual((await live.json("/api/names", { path: "a.ll", start: 1 })).names, names.slice(1));
  assert.equal((await live.send("/api/names?path=a.ll&version=0")).status, 409);
});

test("a file's lint findings are those that irscan lint gives it in the whole tree", async () => {
  const { findings } = JSON.parse(tree.irscan("lint", "t", "--report=json").stdout);
  assert.ok(findings.some(({ rule }) => rule === "lint/identical-test"));
  for (const path of ["t/lint/dead.ll", "t/lint/copy.ll", "t/lint/lender.ll"]) {
    const brief = ({ rule, line, message }) => [rule, line, message];
    assert.deepEqual((await server.json("/api/file", { path })).findings.map(brief), findings.filter((one) => one.path === path).map(brief));
  }
});

test("diagnostics, rules and the overview tell what the scan found", async () => {
  const rule = "verifier/instruction-does-not-dominate-all-uses";
  const { diagnostics } = await server.json("/api/diagnostics", { status: "unexpected" });
  assert.deepEqual(diagnostics.map((one) => [one.path, one.rule, one.line]), [["t/broken.ll", rule, 2]]);
  assert.equal((await server.json("/api/diagnostics", { rule: rule.split("/")[1] })).total, 1);
  assert.equal((await server.json("/api/rules")).rules[0].id, rule);
  assert.deepEqual((await server.json("/api/overview")).causes, [{ field: "rule", name: rule, files: 1 }]);
  const { entries, next } = await server.json("/api/files", { path: "t", start: 1, limit: 3 });
  assert.deepEqual([next, ...entries.map(({ path, files }) => `${path} ${files}`)], [4, "t/many 300", "t/notes 3", "t/broken.ll 1"]);
});

for (const flags of [[], ["--no-index"]]) {
  test(`it follows edits, new folders and deletions ${flags}`, async (t) => {
    const changing = new Tree({ "a.ll": SUM });
    t.after(() => changing.remove());
    const live = await changing.serve(flags);
    const finds = (q, paths) => eventually(async () => `${await live.pathsWith(q)}` === paths);
    changing.write("a.ll", BROKEN);
    await finds("verdict:invalid", "a.ll");
    changing.write("new/deep/b.ll", SUM);
    await finds("intrinsic:umin", "new/deep/b.ll");
    fs.renameSync(changing.path("new"), changing.path("moved"));
    changing.write("moved/deep/c.ll", SUM);
    await finds("umin", "moved/deep/b.ll,moved/deep/c.ll");
    fs.rmSync(changing.path("moved"), { recursive: true });
    await eventually(async () => (await live.json("/healthz")).files === 1);
    assert.equal(fs.existsSync(changing.path(".irscan")), flags.length === 0);
  });
}

test("edits made during a rescan are not lost", async (t) => {
  const changing = new Tree({ "walked.ll": "; first\n", "other.ll": "; first\n" });
  t.after(() => changing.remove());
  const live = await changing.serve(["-j1", "--timeout", "2"]);
  // The largest file is read first, and this one holds the rescan up between its walk and walked.ll.
  changing.write("walked.ll", "; second\n");
  changing.write("hang.ll", projectFile("tests/cases/hang-scope-cycle.ll") + ";\n".repeat(1 << 20));
  await eventually(async () => (await live.json("/healthz")).scanning);
  await sleep(500);
  changing.write("walked.ll", "; first\n; third\n");
  changing.write("other.ll", ";\n; first third\n");
  const { files } = await live.json("/api/search", { q: "first path:other" });
  assert.deepEqual(files[0].lines.map(({ line, text }) => [line, text]), [[2, "; first third"]]);
  await eventually(async () => `${await live.pathsWith("third OR verdict:timeout")}` === "hang.ll,other.ll,walked.ll");
  assert.deepEqual(await live.pathsWith("second"), []);
});

test("32 clients get right replies while the tree is rescanned", async () => {
  const expected = await server.pathsWith("alpha");
  const { generation } = await server.json("/healthz");
  let isDone = false;
  const clients = Array.from({ length: 32 }, async () => {
    while (!isDone) assert.deepEqual(await server.pathsWith("alpha"), expected);
  });
  await eventually(async () => {
    tree.write("t/churn.ll", `; ${Date.now()}\n`);
    return (await server.json("/healthz")).generation > generation + 2;
  }).finally(() => (isDone = true));
  await Promise.all(clients);
});

test("a root above the current folder, or an absolute one, has paths without dots", async () => {
  const above = await tree.serve(["../notes", "--no-index"], "t/many");
  assert.deepEqual(await above.pathsWith("reddish"), ["notes/three.c"]);
  const absolute = await tree.serve([tree.path("t/notes"), "--no-index"]);
  assert.equal((await absolute.send(`/raw${tree.path("t/notes/one.txt")}`)).text, "red green\nblue\n");
});

test("a change of the settings above the root is noticed", async () => {
  tree.write("set/t/a.ll", "; tuned\n");
  tree.write("set/t/b.ll", "; tuned\n");
  tree.write("set/.irscan.toml", "");
  const live = await tree.serve(["t", "--no-index"], "set");
  assert.deepEqual(await live.pathsWith("tuned"), ["t/a.ll", "t/b.ll"]);
  tree.write("set/.irscan.toml", 'exclude = ["t/a.ll"]\n');
  await eventually(async () => `${await live.pathsWith("tuned")}` === "t/b.ll");
});
