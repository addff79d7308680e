// A page that is out of date says so, and never acts as if it were not.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { test } from "node:test";
import { back, browse, open, page, reaches, server, shows, texts } from "./browser.js";
import { BROKEN, SUM, Tree, eventually } from "./server.js";

const tree = new Tree({ "t/swapped.ll": SUM, "t/restarted.ll": SUM });
browse(tree, ["t"]);

test("a name is not looked up in a text that has changed", async () => {
  await open("/xref/t/swapped.ll");
  const name = page.locator('[data-line="7"] .name:text-is("%b")');
  await name.waitFor();
  tree.write("t/swapped.ll", SUM.replace("add i32 %a, %b", "add i32 %b, %a"));
  await name.click();
  await shows(".references header p", ["t/swapped.ll has changed since it was shown"]);
  assert.deepEqual(await texts(".references h2"), []);
  await page.click("#changed");
  await shows('[data-line="7"] .name', ["%total", "%b", "%a"]);
  await reaches("/xref/t/swapped.ll#7");
  assert.equal(await page.isVisible(".references"), false);
});

test("a hit whose line has changed says so, and so does a line that is not there", async () => {
  await open("/search?q=op:zext+path:swapped");
  await page.click(".hit");
  await shows(".chosen .gutter", ["15"]);
  assert.equal(await page.isVisible("text=since the search"), false);
  await back();
  await page.locator(".hit").waitFor();
  tree.write("t/swapped.ll", `\n${SUM}`);
  await page.click(".hit");
  await page.locator("text=Line 15 has changed since the search found it.").waitFor();
  await open("/xref/t/swapped.ll#999");
  await page.locator("text=There is no line 999.").waitFor();
});

test("it tells when the server is away, and offers to reload once another has started", async () => {
  await server.stop();
  const words = ["t", "--port", `${server.port}`];
  const first = await tree.serve(words);
  await open("/xref/t/restarted.ll");
  await shows(".verdicts .badge", ["valid"]);
  await first.stop();
  await page.locator("#away").waitFor();
  tree.write("t/restarted.ll", BROKEN);
  await tree.serve(words);
  await page.click("#changed");
  await shows(".verdicts .badge", ["invalid", "unexpected"]);
  assert.equal(await page.isVisible("#away"), false);
});

test("a change that inotify does not report is owned up to, and found within a minute", async () => {
  tree.write("t/linked.ll", SUM);
  // A write through a link in another folder raises no event in the folder that is watched.
  fs.linkSync(tree.path("t/linked.ll"), tree.path("unwatched.ll"));
  let last;
  await eventually(async () => {
    const { files, generation, scanning } = await server.json("/healthz");
    const isQuiet = files === 3 && !scanning && generation === last;
    last = generation;
    await page.waitForTimeout(2000);
    return isQuiet;
  });
  tree.write("unwatched.ll", BROKEN);
  await open("/xref/t/linked.ll");
  await page.locator(".caveat", { hasText: "has changed since it was verified" }).waitFor();
  await page.click("#changed", { timeout: 90_000 });
  await shows(".verdicts .badge", ["invalid", "unexpected"]);
  assert.deepEqual(await texts(".caveat:visible"), []);
});
