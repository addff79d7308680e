// The first page: what the tree holds, and how LLVM judges it.
import { describe, get } from "./api.js";
import { atom, intrinsicAddress, parameters, searchAddress, trail } from "./addresses.js";
import { barChart, modulesInFiles, sum, verdictBar } from "./charts.js";
import { disagreementChart } from "./disagreements.js";
import { counted, element, link, sheet, sizeInWords, withCommas } from "./dom.js";
import { coverageChart } from "./rules.js";

const ROWS = 10;

const EXAMPLES = ["intrinsic:masked.load", "op:select operand:poison", "zext in:check", "/call.*memcpy.*i1 true/"];
const EXAMPLE_PATTERN = "select(icmp(%x, _), %x, _)";

/** @typedef {import("./dom.js").Child} Child */

/**
 * @param {string} title
 * @param {string} unit
 * @param {Child[] | Promise<Child[]>} content
 */
function card(title, unit, content) {
  const body = element("div", "", element("p", "faint", "Counting…"));
  Promise.resolve(content).then(
    (children) => body.replaceChildren(element("div", "", children)),
    (error) => body.replaceChildren(element("p", "caveat", describe(error))));
  return element("section", "card", element("header", "", element("h2", "", title), element("span", "faint", unit)), body);
}

/**
 * @param {Overview} overview
 * @param {number} most
 */
function causes({ groups, statuses, llvm }, most) {
  if (!statuses.unexpected) return [element("p", "faint", `No result of LLVM ${llvm} is unexpected.`)];
  if (groups.length === 0) return [element("p", "faint", "The LLVMs disagree on every unexpected result.")];
  const rows = groups.slice(0, most).map(({ name, modules, files }) =>
    ({ name, href: searchAddress("status:unexpected", { cause: name }), value: modules, note: ` in ${counted(files, "file")}` }));
  const rest = link("/?causes=all", "more", `All ${counted(groups.length, "cause")}`);
  return [element("div", "long-names", barChart(rows, "unexpected")), groups.length > most && rest];
}

/** @param {Disagreements} compared */
function disagreements({ llvms, causes: all, total }) {
  return [
    all.length > 0 ? disagreementChart(all.slice(0, ROWS / 2)) : element("p", "", "They agree on every module."),
    element("p", "faint", `${llvms.join(" · ")}. The other charts and searches go by the first.`),
    total > 0 && link("/disagreements", "more", `All ${counted(total, "module")}`),
  ];
}

/** @param {Overview} overview */
function folders(overview) {
  const largest = (overview.folders.length > 0 ? overview.folders : [overview])
    .filter(({ verdicts }) => sum(verdicts) > 0)
    .sort((a, b) => sum(b.verdicts) - sum(a.verdicts));
  const rows = largest.slice(0, ROWS).map((folder) => element("div", "chart-row",
    link(`/xref/${folder.address}/`, "chart-name step", `${folder.path.split("/").at(-1) || "."}/`),
    verdictBar(folder),
    element("span", "figure", withCommas(sum(folder.verdicts)))));
  const legend = Object.entries(overview.verdicts).map(([verdict, count]) =>
    link(searchAddress(atom("verdict", verdict)), "",
      element("span", `swatch ${verdict}`), `${verdict} `,
      element("span", "faint", modulesInFiles(count, overview.verdict_files[verdict]))));
  return [
    rows.length > 0 ? element("div", "chart", rows) : element("p", "faint", "The tree holds no module."),
    element("p", "legend", legend),
    largest.length > ROWS && link(`/xref/${overview.address}/`, "more", `All ${counted(overview.folders.length, "folder")}`),
  ];
}

/** @param {AbortSignal} signal */
async function intrinsics(signal) {
  const { counts } = await get("/api/top", parameters({ subject: "intrinsic", limit: ROWS }), signal);
  const rows = counts.map(({ name, count }) => ({ name, href: intrinsicAddress(name), value: count }));
  return [rows.length > 0 ? barChart(rows, "plain") : element("p", "faint", "No file calls an intrinsic.")];
}

/** @param {AbortSignal} signal */
async function coverage(signal) {
  const rules = await get("/api/rules", "", signal);
  const all = rules.sites ? counted(rules.sites.total, "check") : counted(rules.total, "triggered rule");
  return [...coverageChart(rules, ROWS), link("/rules", "more", `All ${all}`)];
}

/**
 * @param {URL} url
 * @param {AbortSignal} signal
 * @returns {Promise<View>}
 */
export async function overviewView(url, signal) {
  const [overview, compared] = await Promise.all([
    get("/api/overview", "", signal),
    get("/api/disagreements", parameters({ limit: 0 }), signal),
  ]);
  const statuses = ["unexpected", "unknown", "expected", "ok"].map((status) => {
    const count = overview.statuses[status] ?? 0;
    return link(searchAddress(atom("status", status)), `tile ${count > 0 ? status : ""}`,
      element("strong", "", withCommas(count)), status,
      element("small", "", `${count === 1 ? "module" : "modules"} in ${counted(overview.status_files[status] ?? 0, "file")}`));
  });
  const late = [intrinsics(signal), coverage(signal)];
  const node = sheet(
    element("header", "heading",
      element("h1", "", overview.path ? trail(overview) : "Overview"),
      element("span", "faint", `${counted(overview.files, "file")} · ${sizeInWords(overview.bytes)} · `,
        `${counted(sum(overview.verdicts), "module")}, judged by LLVM ${overview.llvm}`)),
    element("div", "tiles", statuses),
    overview.notices.map((sentence) => element("p", "caveat", sentence)),
    compared.llvms.length > 1 && card("Where the LLVMs disagree", "modules", disagreements(compared)),
    element("div", "cards",
      card("Unexpected failures by cause", "modules", causes(overview, url.searchParams.get("causes") === "all" ? Infinity : ROWS)),
      card("Verdicts by folder", "modules", folders(overview)),
      card("Most used intrinsics", "calls", late[0]),
      card("Rule coverage", "", late[1])),
    element("p", "examples", element("span", "faint", "Try"),
      EXAMPLES.map((query) => link(searchAddress(query), "", query)),
      link(`/match?${parameters({ pattern: EXAMPLE_PATTERN })}`, "", EXAMPLE_PATTERN)));
  return { title: "", node, settled: Promise.allSettled(late) };
}
