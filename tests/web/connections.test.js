// How the server treats connections and the bytes on them, below the level of routes.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { connect } from "node:net";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { SUM, Tree, eventually } from "./server.js";

const MB = 1 << 20;
const tree = new Tree({ "t/sum.ll": SUM, "large/lines.txt": Buffer.alloc(64 * MB + 2, "x\n"), "large/fits.txt": Buffer.alloc(32 * MB, " \n") });
let server, large;

before(async () => {
  server = await tree.serve(["t", "--no-index"]);
  large = await tree.serve(["large", "--no-index", "--request-timeout", "600"]);
});
after(() => tree.remove());

/** A connection that sends exactly the bytes that it is given. */
class Client {
  received = "";

  constructor(bytes = "", port = server.port) {
    this.socket = connect({ host: "127.0.0.1", port, noDelay: true });
    this.socket.on("data", (text) => (this.received += text));
    this.ended = once(this.socket, "end");
    this.socket.write(bytes);
  }

  get statuses() {
    return [...this.received.matchAll(/HTTP\/1\.1 (\d+) /g)].map((match) => Number(match[1]));
  }
}

function request(path, headers = "", method = "GET") {
  return `${method} ${path} HTTP/1.1\r\nHost: localhost\r\n${headers}\r\n`;
}

const CLOSE = "Connection: close\r\n";

/** Sends `bytes`, and waits for the server to end the connection. */
async function exchange(bytes) {
  const client = new Client(bytes);
  await client.ended;
  return client;
}

/** A header of `size` bytes, with its line end. */
function header(size) {
  return `A: ${"x".repeat(size - 5)}\r\n`;
}

test("requests may follow each other, and may arrive in pieces", async () => {
  const client = new Client(request("/healthz") + request("/nowhere"));
  for (const byte of request("/raw/t/sum.ll", CLOSE)) {
    client.socket.write(byte);
    await sleep(1);
  }
  await client.ended;
  assert.deepEqual(client.statuses, [200, 404, 200]);
  assert.ok(client.received.endsWith(`\r\n\r\n${SUM}`));
});

test("HEAD gets the size of the body, but not the body", async () => {
  const { received } = await exchange(request("/raw/t/sum.ll", CLOSE, "HEAD"));
  assert.match(received, new RegExp(`Content-Length: ${Buffer.byteLength(SUM)}\r\n`));
  assert.equal(received.indexOf("\r\n\r\n"), received.length - 4);
});

test("a body is never taken for the next request", async () => {
  const body = request("/nowhere");
  const expected = [
    [request("/healthz", `Content-Length: ${body.length}\r\n`), 200],
    [request("/healthz", "Transfer-Encoding: chunked\r\n"), 200],
    [request("/healthz", "Content-Length: 99999999999\r\n", "POST"), 405],
    ["GET /healthz HTTP/1.0\r\nHost: localhost\r\n\r\n", 200],
  ];
  for (const [head, status] of expected) {
    const client = await exchange(head + body);
    assert.deepEqual(client.statuses, [status], head);
    assert.ok(client.received.includes(CLOSE), head);
  }
});

test("a malformed request gets 400 and ends the connection", async () => {
  for (const head of ["hello\r\n\r\n", "\r\n\r\n", request("/a b"), request("/", "", "BREW"), "GET / HTTP/2.0\r\n\r\n"]) {
    const client = await exchange(head + request("/healthz"));
    assert.deepEqual(client.statuses, [400], head);
    assert.match(client.received, /the request is malformed/);
  }
});

test("a line may have 8,192 bytes, and all of them 64 kB", async () => {
  const firstLine = (size) => request(`/healthz?${"x".repeat(size - "GET /healthz? HTTP/1.1\r\n".length)}`, CLOSE);
  const headers = CLOSE + header(8000).repeat(8);
  const head = (size) => request("/healthz", headers + header(size - request("/healthz", headers).length));
  const expected = [
    [firstLine(8192), 200],
    [firstLine(8193), 414],
    [request("/healthz", CLOSE + header(8192)), 200],
    [request("/healthz", CLOSE + header(8193)), 400],
    [head(65_536), 200],
    [head(65_537), 400],
  ];
  for (const [bytes, status] of expected) assert.deepEqual((await exchange(bytes)).statuses, [status], `${bytes.length} bytes`);
});

test("a file's text may have 64 MB", async () => {
  const reply = await large.send("/api/xref?path=large/lines.txt&name=x");
  assert.equal(reply.status, 422);
  assert.match(reply.json.error, /larger than the limit of 64 MB/);
});

test("a request's work ends when its client hangs up", { timeout: 60_000 }, async () => {
  // This client closes only its own half of the connection, so that it can still read the reply.
  const client = new Client(request("/api/search?q=x&total=lines"), large.port);
  client.socket.end();
  await client.ended;
  assert.deepEqual(client.statuses, [503]);
});

test("a slow expression ends at the time limit, or when its client hangs up", { timeout: 60_000 }, async () => {
  // RE2 needs minutes for either file. No "a" stands 901 places before the "c".
  const letters = Array.from(randomBytes(16 * MB), (byte) => "ab"[byte & 1]).join("");
  const end = `${"b".repeat(901)}c\n`;
  tree.write("slow/one-line.txt", letters + end);
  tree.write("slow/lines.txt", letters.replace(/.{8192}/g, `$&${end}`));
  const hasty = await tree.serve(["slow", "--no-index", "--request-timeout", "0.5"]);
  const patient = await tree.serve(["slow", "--no-index", "--request-timeout", "600"]);
  for (const file of ["one-line", "lines"]) {
    const address = `/api/search?q=${encodeURIComponent(`/a[ab]{900}c/ path:${file}`)}`;
    assert.match((await hasty.send(address)).json.error, /time limit of 0.5 s/);
    const client = new Client(request(address), patient.port);
    await sleep(200);
    client.socket.end();
    await client.ended;
    assert.deepEqual(client.statuses, [503]);
  }
});

test("a client that hangs up before a long reply does not take the server down", async () => {
  const { socket } = new Client(request("/raw/large/fits.txt"), large.port);
  socket.destroySoon();
  await once(socket, "close");
  for (let round = 0; round < 2; ++round) assert.equal((await large.send("/raw/large/fits.txt")).text.length, 32 * MB);
});

test("the 257th client waits, until idle ones are closed after 10 seconds", async () => {
  const start = performance.now();
  const silent = new Client();
  const unfinished = new Client("GET /healthz");
  const answered = Array.from({ length: 254 }, () => new Client(request("/healthz")));
  await eventually(() => answered.every((client) => client.statuses.length === 1));

  const waiting = new Client(request("/healthz", CLOSE));
  const secondsUntilEnd = (client) => client.ended.then(() => (performance.now() - start) / 1000);
  const seconds = await Promise.all([silent, unfinished, ...answered, waiting].map(secondsUntilEnd));
  assert.ok(Math.min(...seconds) > 9.9, `one ended after ${Math.min(...seconds)} s`);
  assert.ok(Math.max(...seconds) < 19, `one ended after ${Math.max(...seconds)} s`);
  assert.deepEqual(waiting.statuses, [200]);
});
