// The server on an address that is not loopback. tests/web/isolated provides that address.
import assert from "node:assert/strict";
import { test } from "node:test";
import { browse, open, page, press, reaches, server, shows } from "./browser.js";
import { SUM, Tree } from "./server.js";

const TOKEN = "abc+DEF/0123456789=";
const tree = new Tree({ "t/sum.ll": SUM, token: TOKEN, "other-token": "another" });
const words = ["t", "--host", process.env.REMOTE_ADDRESS];
browse(tree, [...words, "--token-file", "token"]);

test("a program needs the token, and the server needs one to start", async () => {
  assert.equal(server.host, process.env.REMOTE_ADDRESS);
  assert.match((await server.send("/healthz")).json.error, /needs its token/);
  assert.equal((await server.send("/healthz", { headers: { authorization: `Bearer ${TOKEN}` } })).status, 200);
  assert.match(tree.irscan("serve", ...words, "--port", "0").stderr, /a token is required/);
});

test("on every address at once it needs the token too, and then answers to any name", async () => {
  const everywhere = ["t", "--no-index", "--host", "0.0.0.0"];
  const refused = tree.irscan("serve", ...everywhere, "--port", "0");
  assert.equal(refused.status, 2);
  assert.match(refused.stderr, /a token is required/);
  const live = await tree.serve([...everywhere, "--token-file", "token"]);
  assert.equal((await live.send("/healthz")).status, 401);
  assert.equal((await live.send("/healthz", { headers: { authorization: `Bearer ${TOKEN}`, host: "build.example" } })).status, 200);
});

test("a browser is asked for the token, and then gets where it was going", async () => {
  const address = `/search?q=${encodeURIComponent('"<b>&"')}`;
  await open(address);
  await page.fill("[name=token]", "wrong");
  await press("Enter");
  await page.locator("[role=alert]").waitFor();
  await page.fill("[name=token]", TOKEN);
  await press("Enter");
  await page.locator("mark").waitFor();
  await shows("mark", ["<b>&"]);
  await reaches(address);
  await page.click(".hit");
  await page.click('[data-line="14"] .name');
  await shows(".references .gutter", ["14", "15"]);
});

test("an open page tells when its token is refused", async () => {
  await server.stop();
  await tree.serve([...words, "--token-file", "other-token", "--port", `${server.port}`]);
  await page.locator("#refused").waitFor();
});
