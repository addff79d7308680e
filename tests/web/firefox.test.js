// The page's main paths in Firefox. Puppeteer drives it, since Playwright needs a patched one.
import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { launch } from "puppeteer-core";
import { BROKEN, SUM, Tree, VERIFIER, becomes } from "./server.js";

const tree = new Tree({
  "t/sum.ll": SUM,
  "t/broken.ll": BROKEN,
  "t/long.ll": Array.from({ length: 30_000 }, (_, line) => `@g${line + 1} = global i8 0\n`).join(""),
  "Verifier.cpp": VERIFIER,
});
const errors = [];
let server, browser, page;

before(async () => {
  server = await tree.serve(["t", "--source", "Verifier.cpp"]);
  // With no proxy and no names, Firefox cannot call its makers' services.
  const extraPrefsFirefox = { "network.proxy.type": 0, "network.dns.disabled": true };
  browser = await launch({ browser: "firefox", executablePath: process.env.FIREFOX, timeout: 120_000, extraPrefsFirefox });
  page = await browser.newPage();
  page.on("pageerror", (error) => errors.push(error.message));
});
afterEach(() => assert.deepEqual(errors.splice(0), []));
after(async () => {
  await browser?.close();
  await tree.remove();
});

const open = (address) => page.goto(server.origin + address);
const click = (selector) => page.locator(selector).click();
const has = (selector, property, expected) => becomes(() =>
  page.$$eval(selector, (all, name) => all.map((one) => one[name]), property), expected);
const shows = (selector, expected) => has(selector, "textContent", expected);

test("the keyboard searches, completes, opens a hit and asks about a name", async () => {
  await open("/");
  await page.keyboard.type("/intrinsic:umi");
  await shows("#completions li:first-child code", ["intrinsic:umin"]);
  await page.keyboard.press("Tab");
  await shows("[role=status]", ["1 line in 1 file"]);
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await shows(".chosen .name", ["%least", "@llvm.umin.i32", "%total", "%top"]);
  await page.keyboard.press("Enter");
  await shows(".references .gutter", ["9", "10"]);
});

test("Reload, Back and Forward keep the search and the place in a long file", async () => {
  await open("/search?full=g25000");
  await click(".hit");
  await shows(".chosen .name", ["@g25000"]);
  await page.$eval(".source", (node) => node.scrollTo(0, 5000));
  await page.reload();
  await has("#query", "value", ["g25000"]);
  await has(".source", "scrollTop", [5000]);
  await page.evaluate(() => history.back());
  await has(".hit:focus", "hash", ["#25000"]);
  await page.evaluate(() => history.forward());
  await has(".source", "scrollTop", [5000]);
});

test("a pattern is narrowed, and its fault is marked", async () => {
  await open("/match?pattern=add(_,_)");
  await shows("[role=status]", ["3 lines in 2 files"]);
  await page.type("[name=where]", "path:sum");
  await shows("[role=status]", ["1 line in 1 file"]);
  await open("/match?pattern=zext(poson)");
  await shows("[role=alert] mark", ["poson"]);
});

test("the charts lead to a diagnostic, an intrinsic and the checks", async () => {
  await open("/");
  await click(".chart-row:has(.unexpected)");
  await click(".hit");
  await shows(".chosen + .note strong", ["Instruction does not dominate all uses!"]);
  await click(".brand");
  await click(".chart-row:has(.plain)");
  await shows(".signature pre:last-of-type", ["declare i32 @llvm.umin.i32(i32, i32)"]);
  await click('nav [href="/rules"]');
  await shows(".site .badge", ["not triggered", "not triggered", "triggered"]);
});

test("it offers to reload when the tree has changed", async () => {
  await open("/search?full=newcomer");
  await shows("[role=status]", ["Nothing matches"]);
  tree.write("t/new.txt", "newcomer\n");
  await click("#changed:not([hidden])");
  await shows("mark", ["newcomer"]);
});
