// Every view follows from its address and its history entry, and shows every filter in force.
import assert from "node:assert/strict";
import { test } from "node:test";
import { back, browse, forward, open, page, press, reaches, searchesFor, server, shows } from "./browser.js";
import { SUM, Tree, becomes } from "./server.js";

const tree = new Tree({
  "t/one/sum.ll": SUM,
  "t/two/sum.ll": SUM,
  "t/long.ll": Array.from({ length: 3000 }, (_, line) => `@g${line + 1} = global i8 0\n`).join(""),
  ...Object.fromEntries(Array.from({ length: 20 }, (_, file) => [`t/many/${100 + file}.txt`, "needle\n".repeat(10)])),
});
browse(tree, ["t"]);

const scrollTo = (top) => page.locator(".scroller").evaluate((node, to) => node.scrollTo(0, to), top);
const isScrolledTo = (top) => becomes(() => page.locator(".scroller").evaluate((node) => Math.round(node.scrollTop)), top);
const entries = () => page.evaluate(() => history.length);

test("a line reached from a search keeps that search in the box", async () => {
  await open("/match?pattern=zext(_)&where=path:one");
  await page.click(".hit");
  await reaches("/xref/t/one/sum.ll#15");
  await page.reload();
  await searchesFor("pattern", "zext(_)", "where=path:one");
  await page.click(".brand");
  await searchesFor("text", "");
  await back();
  await searchesFor("pattern", "zext(_)", "where=path:one");
});

test("Reload, Back and Forward return to the latest scroll position of each entry", async () => {
  await open("/search?full=g1500");
  await page.click(".hit");
  await shows(".chosen .name", ["@g1500"]);
  await scrollTo(5000);
  await page.reload();
  await isScrolledTo(5000);
  await scrollTo(7000);
  await back();
  await shows("[role=status]", ["1 line in 1 file"]);
  await forward();
  await isScrolledTo(7000);

  await page.click('[data-line="360"] .name');
  await shows(".references h2", ["@g360"]);
  await scrollTo(200);
  await back();
  await isScrolledTo(7000);
  await forward();
  await isScrolledTo(200);
});

test("Back returns to the keyboard's place in the results", async () => {
  await open("/search?full=needle");
  await shows("[role=status]", ["200 lines in 20 files"]);
  await page.focus('.hit[href="/xref/t/many/112.txt#3"]');
  const top = await page.locator(".scroller").evaluate((node) => Math.round(node.scrollTop));
  assert.ok(top > 1000);
  await press("Enter");
  await shows(".chosen .gutter", ["3"]);
  await back();
  await isScrolledTo(top);
  await press("ArrowDown", "Enter");
  await reaches("/xref/t/many/112.txt#4");
});

test("the box and the results always belong to one query, and a second Enter adds no entry", async () => {
  await open("/search?full=token");
  await page.fill("#query", "needle");
  await reaches("/search?full=needle");
  await back();
  await shows("[role=status]", ["2 lines in 2 files"]);
  await searchesFor("text", "token");
  await forward();
  await shows("[role=status]", ["200 lines in 20 files"]);
  await searchesFor("text", "needle");
  const before = await entries();
  await page.focus("#query");
  await press("Enter", "Enter");
  assert.equal(await entries(), before);
});

test("a refined query keeps its order, its page size and, as a pattern, its path", async () => {
  await open("/search?q=zext&path=one&sort=relevancy&n=5");
  await shows("[role=status]", ["1 line in 1 file"]);
  const before = await entries();
  await page.press("#query", "Enter");
  await reaches("/search?full=zext&path=one&sort=relevancy&n=5");
  assert.equal(await entries(), before);
  await page.fill("#query", "zext(_)");
  await reaches("/search?q=zext(_)&path=one&sort=relevancy&n=5");
  await page.selectOption("#mode", "pattern");
  await reaches("/match?pattern=zext(_)&where=path:one");
});

test("an empty page of results and a query of the wrong mode offer a way on", async () => {
  const ways = {
    "/search?full=zext&type=java": "Search without filters",
    "/search?full=zext&start=50": "Go to the first",
    "/search?q=zext(icmp(_,+_))": "Match it as a pattern",
    "/match?pattern=op:zext": "Search for it as text",
  };
  for (const [address, way] of Object.entries(ways)) {
    await open(address);
    await page.click(`text=${way}`);
    await shows("[role=status]", ["2 lines in 2 files"]);
  }
});

test("Pattern stays chosen when the front page arrives", async () => {
  await open("/rules");
  await shows("h1", ["Rules"]);
  server.child.kill("SIGSTOP");
  try {
    await page.click(".brand");
    await page.selectOption("#mode", "pattern");
  } finally {
    server.child.kill("SIGCONT");
  }
  await page.locator(".tiles").waitFor();
  await searchesFor("pattern", "", "where=");
});

test("closing the references keeps the line", async () => {
  await open("/xref/t/one/sum.ll?at=7:3#7");
  await page.click('.references .hit[href$="#9"]');
  await shows(".chosen .gutter", ["9"]);
  await page.click(".close");
  await reaches("/xref/t/one/sum.ll#9");
});

test("a pattern is narrowed by its fields, which Enter keeps", async () => {
  await open("/match?pattern=icmp(0,_)");
  await shows("[role=status]", ["2 lines in 2 files"]);
  await page.fill("[name=where]", "path:two/");
  await shows("[role=status]", ["1 line in 1 file"]);
  await page.reload();
  await page.focus("#query");
  await press("Enter");
  await reaches("/match?pattern=icmp(0%2C_)&where=path:two/");
  await page.check("[name=ordered]");
  await shows("[role=status]", ["Nothing matches"]);
  await page.reload();
  await searchesFor("pattern", "icmp(0,_)", "where=path:two/", "ordered=true");
});

test("OpenGrok's fields are shown, kept, removed and explained", async () => {
  await open("/search?full=token&project=t/one&type=java");
  await searchesFor("text", "token", "type=java", "project=t/one");
  await page.focus("#query");
  await press("Enter");
  await reaches("/search?full=token&type=java&project=t/one");
  await shows("[role=status]", ["Nothing matches"]);
  await page.click('[aria-label="Remove type"]');
  await shows("[role=status]", ["1 line in 1 file"]);
  await page.fill("[name=project]", "three");
  await page.locator(".caveat", { hasText: "there is no project 'three'" }).waitFor();

  await open("/search?full=token&hist=fix");
  await page.locator("[role=alert]", { hasText: "does not index history" }).waitFor();
  await searchesFor("text", "token", "hist=fix");
});
