// With several --llvm, the page shows where they disagree.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { browse, open, page, server, shows, texts } from "./browser.js";
import { BROKEN, NEWER, SUM, Tree } from "./server.js";

describe("the built-in LLVM beside LLVM 19", { skip: /LLVM 19\./.test(process.env.IRSCAN_VERSION) && "they are the same" }, () => {
  const tree = new Tree({ "t/newer.ll": NEWER, "t/also.ll": `\n${NEWER}`, "t/sum.ll": SUM, "t/broken.ll": BROKEN });
  const words = ["t", "--llvm", "builtin", "--llvm", "19"];
  browse(tree, words);

  test("the first page charts the terminal's causes, which lead to the modules and their lines", async () => {
    const { llvms, causes: [cause] } = await server.json("/api/disagreements");
    assert.deepEqual([cause.modules, cause.unexpected], [2, true]);
    assert.ok(tree.irscan(...words, "--no-index").stdout.includes(cause.name));
    await open("/");
    await shows(".long-names .chart-row", [`${cause.name}2`, "verifier/instruction-does-not-dominate-all-uses1 in 1 file"]);
    await page.click(".long-names .chart-row");
    await shows(".site h3 a", ["t/also.ll", "t/newer.ll"]);
    await shows(".site:last-child .badge", ["valid", "parse-error", "unexpected"]);
    await page.click("text=t/newer.ll");
    await shows(".verdicts .badge", ["valid", "parse-error", "unexpected"]);
    assert.ok((await texts(".chosen + .note strong"))[0].startsWith(`${llvms[1]}: expected`));
  });

  test("a module on which they agree is shown once", async () => {
    await open("/xref/t/broken.ll");
    await shows(".verdicts .badge", ["invalid", "unexpected"]);
  });
});
