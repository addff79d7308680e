// What the server refuses, and what it survives.
import assert from "node:assert/strict";
import { once } from "node:events";
import * as fs from "node:fs";
import { after, before, test } from "node:test";
import { SUM, Tree, eventually, projectFile } from "./server.js";

const TOKEN = "abc+DEF/0123456789=";
const tree = new Tree({
  "t/sum.ll": SUM,
  "t/swapped.txt": "define harmless\n",
  "t/.gitignore": "ignored.txt\n",
  "t/ignored.txt": "hush\n",
  "t/crash.ll": projectFile("tests/cases/crash-stack-smash.ll"),
  "t/hang.ll": projectFile("tests/cases/hang-scope-cycle.ll"),
  "private/secret.ll": "; hush\ndefine void @f() {\n  call void @llvm.hush()\n  %a = add i8 1, 1\n  ret void\n}\n",
  token: `${TOKEN}\r\n`,
});
let server;

before(async () => {
  fs.symlinkSync("../private/secret.ll", tree.path("t/file-link.ll"));
  fs.symlinkSync("../private", tree.path("t/folder-link"));
  fs.symlinkSync("sum.ll", tree.path("t/inner-link.ll"));
  server = await tree.serve(["t", "--timeout", "1"]);
});
after(() => tree.remove());

test("only indexed files within the roots are served", async () => {
  const paths = [
    "private/secret.ll", "t/../private/secret.ll", "t/%2e%2e/private/secret.ll", "t%2f..%2fprivate%2fsecret.ll",
    "t/%252e%252e/private/secret.ll", "t\\..\\private\\secret.ll", tree.path("private/secret.ll"), "t/sum.ll%00",
    "t/ignored.txt", ".irscan/roots", "t/file-link.ll", "t/folder-link/secret.ll", "token",
  ];
  for (const path of paths)
    for (const route of ["/raw/", "/xref/", "/static/", "/api/file?path=", "/api/xref?name=a&path=", "/api/names?path=", "/api/search?q=a&file="])
      assert.equal((await server.send(route + path)).status, 404, route + path);
  assert.equal((await server.send("/raw/t/inner-link.ll")).text, SUM);
  assert.match(server.printed, /not serving 2 files behind links/);
});

test("no route tells of what lies behind a link out of the tree", async () => {
  assert.equal((await server.json("/api/v1/search", { full: "hush", maxresults: 0 })).resultCount, 0);
  for (const address of ["/api/top", "/api/match?pattern=add(1,1)", "/api/files?path=t", "/api/diagnostics", "/api/lint", "/api/overview"])
    assert.doesNotMatch((await server.send(address)).text, /hush|secret|file-link/);

  fs.rmSync(tree.path("t/swapped.txt"));
  fs.symlinkSync("../private/secret.ll", tree.path("t/swapped.txt"));
  const replies = await Promise.all([server.send("/raw/t/swapped.txt"), server.send("/api/search?q=define+OR+hush")]);
  assert.equal(replies[0].status, 404);
  assert.doesNotMatch(JSON.stringify(replies[1].json.files), /hush/);
});

test("on loopback a foreign Host is refused", async () => {
  const statusFor = async (host) => (await server.send("/healthz", { headers: { host } })).status;
  for (const host of ["localhost", "LOCALHOST:1", "127.0.0.1:8080", "[::1]:80"]) assert.equal(await statusFor(host), 200, host);
  for (const host of ["other.example", "localhost.other.example", "127.0.0.1.other.example:80", "localhost:80@other.example"])
    assert.equal(await statusFor(host), 403, host);
  assert.equal((await server.send("/", { setHost: false })).status, 403);
});

test("a server that has a token answers only those who give it", async () => {
  const open = await tree.serve(["t/sum.ll", "--no-index", "--token-file", "token"]);
  const statusWith = async (headers, path = "/api/search?q=sum") => (await open.send(path, { headers })).status;
  for (const path of ["/", "/healthz", "/raw/t/sum.ll", "/?token=wrong"]) assert.equal(await statusWith({}, path), 401);
  for (const wrong of [TOKEN.slice(1), TOKEN + TOKEN, ""]) assert.equal(await statusWith({ authorization: `Bearer ${wrong}` }), 401);
  assert.equal(await statusWith({ authorization: `Bearer ${TOKEN}` }), 200);

  assert.equal(await statusWith({}, `/?${new URLSearchParams({ token: `${TOKEN} ` })}`), 303);
  const { headers } = await open.send(`//search?full=a&token=${TOKEN}`);
  assert.equal(headers.location, "/search?full=a");
  assert.match(headers["set-cookie"][0], /HttpOnly/);
  assert.equal(await statusWith({ cookie: `other=1; ${headers["set-cookie"][0].split(";")[0]}` }), 200);
});

test("every reply has the content security policy, and files are plain text", async () => {
  for (const path of ["/", "/raw/t/sum.ll", "/nowhere", `/${"x".repeat(9000)}`]) {
    const { headers } = await server.send(path);
    assert.match(headers["content-security-policy"], /^default-src 'none'; script-src 'self';/);
    assert.equal(headers["x-content-type-options"], "nosniff");
  }
  assert.equal((await server.send("/raw/t/sum.ll")).headers["content-type"], "text/plain; charset=utf-8");
});

test("a request past a limit gets an error that names it", async () => {
  for (const size of [9000, 500_000]) {
    const reply = await server.send(`/api/search?q=${"x".repeat(size)}`);
    assert.equal(reply.status, 414);
    assert.match(reply.json.error, /at most 8192 bytes/);
  }
  assert.equal((await server.send("/api/search?q=a", { method: "POST" })).status, 405);

  tree.write("wide/lines.txt", "x\n".repeat(1_000_000));
  const wide = await tree.serve(["wide", "--no-index", "--request-timeout", "60"]);
  assert.match((await wide.send("/api/v1/search?full=x")).json.error, /limit of 64 MB/);
  const hasty = await tree.serve(["wide", "--no-index", "--request-timeout", "0.001"]);
  const late = await hasty.send("/api/search?q=x");
  assert.equal(late.status, 503);
  assert.match(late.json.error, /time limit of 0.001 s/);
});

test("files that crash or hang LLVM do not take it down", async () => {
  tree.write("t/second-crash.ll", projectFile("tests/cases/crash-stack-smash.ll"));
  await eventually(async () => (await server.pathsWith("verdict:fatal")).length === 2);
  assert.equal((await server.json("/api/file", { path: "t/crash.ll" })).modules[0].verdict, "fatal");
  assert.equal((await server.json("/api/file", { path: "t/hang.ll" })).modules[0].verdict, "timeout");
  assert.equal((await server.json("/api/match", { pattern: "zext(_)" })).total.files, 2);
});

test("it says why it cannot start", () => {
  const expected = [
    [["t/sum.ll", "--port", `${server.port}`], /address already in use/],
    [["missing", "--port", "0"], /cannot serve missing: no such file/],
    [["-", "--port", "0"], /standard input/],
    [["t", "--token-file", "t/sum.ll"], /must hold one token/],
  ];
  for (const [words, message] of expected) {
    const { status, stderr } = tree.irscan("serve", "--no-index", ...words);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});

test("it ends cleanly when told to", async () => {
  server.child.kill("SIGINT");
  assert.deepEqual(await once(server.child, "exit"), [0, null]);
});
