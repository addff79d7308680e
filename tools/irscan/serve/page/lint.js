// The lint findings of the whole tree: how many each rule has, and where they are.
import { ApiError, describe, get } from "./api.js";
import { fileAddress, parameters } from "./addresses.js";
import { barChart } from "./charts.js";
import { counted, element, link, sheet } from "./dom.js";
import { caveats, pager } from "./results.js";

const FINDINGS_A_PAGE = 100;

/**
 * A large tree takes longer to lint than a request may.
 * @param {string} query
 * @param {AbortSignal} signal
 */
async function linted(query, signal) {
  for (;;) {
    try {
      return await get("/api/lint", query, signal);
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 503)) throw error;
    }
  }
}

/** @param {Place & Diagnostic} finding */
function findingArticle(finding) {
  return element("article", "result site",
    element("h3", "",
      link(fileAddress(finding, finding.line), "step", `${finding.path}:${finding.line}`),
      element("span", "count", finding.rule)),
    element("p", "", finding.message),
    finding.hint && element("p", "faint", finding.hint));
}

/**
 * @param {URL} url
 * @param {Replies["/api/lint"]} lint
 */
function contents(url, lint) {
  const wanted = url.searchParams.get("rule");
  const rule = lint.rules.find(({ id }) => id === wanted || id === `lint/${wanted}`);
  const bars = lint.rules.map(({ id, findings }) => ({ name: id, href: `/lint?${parameters({ rule: id })}`, value: findings }));
  return element("div", "",
    element("header", "heading",
      element("h1", { role: "status" }, counted(lint.total, "lint finding"), wanted && ` of ${wanted}`),
      rule && element("span", "faint", `in ${counted(rule.files, "file")}`),
      wanted && link("/lint", "", "All rules")),
    caveats({ ...lint, notices: [] }),
    rule && element("section", "card", element("h2", "", rule.summary), element("p", "", rule.help)),
    !wanted && bars.length > 0 && element("section", "card", barChart(bars, "lint")),
    lint.findings.length > 0 && element("section", "folder", lint.findings.map(findingArticle)),
    pager(url, lint, FINDINGS_A_PAGE));
}

/**
 * @param {URL} url
 * @param {AbortSignal} signal
 * @returns {Promise<View>}
 */
export async function lintView(url, signal) {
  const given = url.searchParams;
  const waiting = element("h1", { role: "status" }, "Linting the tree…");
  const settled = linted(parameters({ rule: given.get("rule"), start: given.get("start"), limit: FINDINGS_A_PAGE }), signal).then(
    (lint) => waiting.replaceWith(contents(url, lint)),
    (error) => waiting.replaceChildren(`Not linted: ${describe(error)}`));
  return { title: "Lint", node: sheet(waiting), settled };
}
