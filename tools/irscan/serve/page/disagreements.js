// The modules that the LLVMs of --llvm A --llvm B judge differently, by cause.
import { get } from "./api.js";
import { fileAddress, parameters } from "./addresses.js";
import { barChart } from "./charts.js";
import { badge, counted, element, link, sheet } from "./dom.js";
import { pager } from "./results.js";

const MODULES_A_PAGE = 100;

/**
 * A cause is red if it is unexpected with some LLVM.
 * @param {Disagreements["causes"]} causes
 */
export function disagreementChart(causes) {
  const rows = causes.map(({ name, modules, unexpected }) =>
    ({ name, href: `/disagreements?${parameters({ cause: name })}`, value: modules, tone: unexpected ? "unexpected" : undefined }));
  return element("div", "long-names", barChart(rows, "plain"));
}

/**
 * @param {Disagreements["modules"][number]} module
 * @param {string[]} llvms
 */
function moduleArticle({ path, address, results }, llvms) {
  const line = results.flatMap(({ diagnostics }) => diagnostics).find((one) => one.line)?.line;
  return element("article", "result site",
    element("h3", "",
      link(fileAddress({ address }, line), "step", path),
      element("span", "count", [results[0].part, results[0].variant].filter(Boolean).join(" · "))),
    results.map(({ verdict, status, diagnostics }, number) => element("p", "",
      element("span", "faint", llvms[number]),
      badge(verdict),
      status !== "ok" && badge(status),
      (diagnostics.find(({ severity }) => severity === "error") ?? diagnostics[0])?.message)));
}

/**
 * @param {URL} url
 * @param {AbortSignal} signal
 * @returns {Promise<View>}
 */
export async function disagreementsView(url, signal) {
  const cause = url.searchParams.get("cause");
  const page = { start: url.searchParams.get("start"), limit: MODULES_A_PAGE };
  const found = await get("/api/disagreements", parameters({ cause, ...page }), signal);
  const node = sheet(
    element("header", "heading",
      element("h1", "", found.llvms.length < 2 ? "Only one LLVM is in use" : `The LLVMs disagree on ${counted(found.total, "module")}`),
      element("span", "faint", cause || found.llvms.join(" · ")),
      cause && link("/disagreements", "", "All causes")),
    found.llvms.length < 2 && element("p", "faint", "To compare LLVMs, give irscan serve --llvm more than once."),
    !cause && found.causes.length > 0 && element("section", "card", disagreementChart(found.causes)),
    found.modules.length > 0 && element("section", "folder", found.modules.map((module) => moduleArticle(module, found.llvms))),
    pager(url, found, MODULES_A_PAGE));
  return { title: "Disagreements", node };
}
