// Runs the real irscan on a temporary tree.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const SUM = `; RUN: opt -S %s | FileCheck %s
; CHECK: [[TOTAL:%.*]] = add i32
; CHECK: ret i32 [[TOTAL]]
@limit = global i32 7

define i32 @sum(i32 %a, i32 %b) {
  %total = add i32 %a, %b
  %top = load i32, ptr @limit, !range !0
  %least = call i32 @llvm.umin.i32(i32 %total, i32 %top)
  ret i32 %least
}

define i32 @flag(i32 %a) {
  %total = icmp eq i32 %a, 0 ; naïve Token <b>&
  %wide = zext i1 %total to i32
  ret i32 %wide
}

!0 = !{i32 0, i32 8}
`;

export const BROKEN = `define i32 @early() {
  %first = add i32 %second, 1
  %second = add i32 1, 1
  ret i32 %first
}
`;

// LLVM 20 brought `samesign`.
export const NEWER = "define i1 @f(i8 %a) {\n  %b = icmp samesign ult i8 %a, 1\n  ret i1 %b\n}\n";

export const VERIFIER = `void Verifier::verifyDominatesUse() {
  Check(dominates, "Instruction does not dominate all uses!");
}
void Verifier::visitIntrinsicCall() {
  switch (ID) {
  case Intrinsic::umin:
    Check(isSmall, "umin wants small numbers");
    break;
  case Intrinsic::prefetch:
    Check(rw < 2, "rw argument to llvm.prefetch must be 0-1");
    break;
  }
}
`;

export function projectFile(path) {
  return fs.readFileSync(new URL(`../../${path}`, import.meta.url));
}

export async function eventually(isDone, seconds = 30) {
  const deadline = Date.now() + 1000 * seconds;
  while (!(await isDone())) {
    if (Date.now() > deadline) throw new Error(`it never came true: ${isDone}`);
    await sleep(25);
  }
}

/** Asserts that `read` gives `expected`, now or soon. */
export async function becomes(read, expected) {
  await eventually(async () => JSON.stringify(await read()) === JSON.stringify(expected)).catch(() => {});
  assert.deepEqual(await read(), expected);
}

export class Tree {
  #processes = [];

  constructor(files = {}) {
    this.folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "irscan-web-")));
    for (const [path, contents] of Object.entries(files)) this.write(path, contents);
  }

  path(relative) {
    return join(this.folder, relative);
  }

  write(relative, contents) {
    fs.mkdirSync(dirname(this.path(relative)), { recursive: true });
    fs.writeFileSync(this.path(relative), contents);
  }

  assemble(relative, text) {
    this.write(relative, execFileSync(process.env.LLVM_AS, { input: text }));
  }

  irscan(...words) {
    return spawnSync(process.env.IRSCAN, words, { cwd: this.folder, encoding: "utf8", timeout: 30_000 });
  }

  /** `launcher` is a command that ends by becoming irscan. */
  async serve(words = [], cwd = ".", launcher = []) {
    const port = words.includes("--port") ? [] : ["--port", "0"];
    const [program, ...rest] = [...launcher, process.env.IRSCAN, "serve", ...port, ...words];
    const child = spawn(program, rest, { cwd: this.path(cwd) });
    this.#processes.push(child);
    const server = new Server(child);
    await eventually(() => server.port || child.exitCode !== null);
    if (!server.port) throw new Error(server.printed);
    return server;
  }

  async remove() {
    for (const child of this.#processes) if (child.kill()) await once(child, "exit");
    fs.rmSync(this.folder, { recursive: true });
  }
}

class Server {
  printed = "";

  constructor(child) {
    this.child = child;
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (this.printed += text));
  }

  get port() {
    return Number(/ at http:\/\/[\d.]+:(\d+)\/\n/.exec(this.printed)?.[1]);
  }

  get host() {
    return / at http:\/\/([\d.]+):/.exec(this.printed)[1].replace("0.0.0.0", "127.0.0.1");
  }

  get origin() {
    return `http://${this.host}:${this.port}`;
  }

  async stop() {
    if (this.child.kill()) await once(this.child, "exit");
  }

  /** Sends `path` exactly as it is written, which fetch would not. */
  async send(path, options = {}) {
    const [response] = await once(request({ host: this.host, port: this.port, path, ...options }).end(), "response");
    const text = Buffer.concat(await response.toArray()).toString();
    const isJson = response.headers["content-type"] === "application/json" && text;
    return { status: response.statusCode, headers: response.headers, text, json: isJson ? JSON.parse(text) : undefined };
  }

  async json(route, parameters = {}) {
    const reply = await this.send(`${route}?${new URLSearchParams(parameters)}`);
    if (reply.status !== 200) throw new Error(`${reply.status}: ${reply.text}`);
    return reply.json;
  }

  async pathsWith(q) {
    return (await this.json("/api/search", { q })).files.map(({ path }) => path);
  }
}
