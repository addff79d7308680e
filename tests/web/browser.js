// One page in Chromium, for the tests of one file.
import assert from "node:assert/strict";
import { after, afterEach, before } from "node:test";
import { chromium } from "playwright-core";
import { becomes } from "./server.js";

export let page, server;

/** Serves `tree` for the file's tests. A test fails if the page throws, or asks another host. */
export function browse(tree, words) {
  let browser;
  const complaints = [];
  before(async () => {
    server = await tree.serve(words);
    const onlyTheServer = ["--no-proxy-server", `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${server.host}`];
    browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic", ...onlyTheServer] });
    page = await browser.newPage();
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => /Content.Security|Trusted/.test(message.text()) && complaints.push(message.text()));
    page.on("request", (request) => request.url().startsWith(server.origin) || complaints.push(request.url()));
  });
  afterEach(() => assert.deepEqual(complaints.splice(0), []));
  after(async () => {
    await browser?.close();
    await tree.remove();
  });
}

export const open = (address) => page.goto(server.origin + address);
export const texts = (selector) => page.locator(selector).allTextContents();
export const back = () => page.evaluate(() => history.back());
export const forward = () => page.evaluate(() => history.forward());

export const shows = (selector, expected) => becomes(() => texts(selector), expected);
export const reaches = (address) => becomes(() => page.evaluate(() => location.href), server.origin + address);

/** The mode, the text in the search box, and each filter as NAME=VALUE. */
export const searchesFor = (...expected) => becomes(() => page.evaluate(() => [
  ...[...document.querySelectorAll("#mode, #query")].map(({ value }) => value),
  ...[...document.querySelectorAll("#filters input:is(:not([type]), :checked)")].map(({ name, value }) => `${name}=${value}`),
]), expected);

export async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key);
}
