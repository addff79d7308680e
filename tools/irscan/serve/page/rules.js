// The verifier's checks by family, and the rules that the tree triggers.
import { get } from "./api.js";
import { atom, parameters, searchAddress, withParameters } from "./addresses.js";
import { barChart } from "./charts.js";
import { checkArticle, withoutSource } from "./checks.js";
import { counted, element, link, sheet, withCommas } from "./dom.js";

/** What the parameter `show` may be. */
const LISTS = { "": "All checks", covered: "Triggered", uncovered: "Not triggered", rules: "Rules by hits" };

/** @param {Coverage} coverage */
function coverageInWords({ total, covered, ambiguous }) {
  const doubt = ambiguous > 0 ? `, ${withCommas(ambiguous)} only perhaps, since other checks share the message` : "";
  return `${withCommas(covered)} of ${counted(total, "check")} in the verifier triggered${doubt}`;
}

/**
 * @param {Rules} rules
 * @param {number} rows
 */
export function coverageChart({ rules, sites, families }, rows) {
  if (!sites) {
    const most = rules.toSorted((a, b) => b.files - a.files).slice(0, rows)
      .map(({ id, files }) => ({ name: id, href: searchAddress(atom("rule", id)), value: files }));
    return [barChart(most, "plain"), element("p", "faint", "These rules are triggered in the most files."), withoutSource()];
  }
  const shares = families.slice(0, rows).map(({ name, covered, total }) =>
    ({ name, href: `/rules?${parameters({ family: name })}`, value: covered, whole: total }));
  return [barChart(shares, "valid"), element("p", "faint", `${coverageInWords(sites)}.`)];
}

/** @param {Rules["rules"]} rules */
function ruleTable(rules) {
  return element("table", "",
    element("tr", "", element("th", "", "Rule"), element("th", "figure", "Hits"), element("th", "figure", "Files")),
    rules.map(({ id, message, hits, files }) => element("tr", "",
      element("td", "", link(searchAddress(atom("rule", id)), "step", id), element("div", "faint", message)),
      element("td", "figure", withCommas(hits)),
      element("td", "figure", withCommas(files)))));
}

/**
 * @param {Rules["families"]} families
 * @param {Check[]} checks
 */
function byFamily(families, checks) {
  if (checks.length === 0) return element("p", "faint", "There is no such check.");
  return families.map(({ name }) => {
    const own = checks.filter(({ family }) => family === name);
    return own.length > 0 &&
      element("section", "folder", element("h2", "", `${name}: ${counted(own.length, "check")}`), own.map(checkArticle));
  });
}

/**
 * @param {URL} url
 * @param {AbortSignal} signal
 * @returns {Promise<View>}
 */
export async function rulesView(url, signal) {
  const name = url.searchParams.get("family");
  const show = url.searchParams.get("show") ?? "";
  const covered = { covered: "true", uncovered: "false" }[show];
  const [all, { checks }] = await Promise.all([
    get("/api/rules", parameters({ limit: 10000 }), signal),
    get("/api/checks", parameters({ family: name, covered }), signal),
  ]);
  const family = all.families.find((one) => one.name === name);
  const rules = all.rules.filter(({ id }) => !family || family.rules.includes(id));
  const sites = family ?? all.sites;
  const title = family ? `Rules for ${family.name}` : "Rules";
  const node = sheet(
    element("header", "heading",
      element("h1", "", title),
      element("span", "faint", `${counted(rules.length, "rule")} triggered`,
        sites && ` · ${coverageInWords(sites)}`),
      name && link(withParameters(url, { family: null }), "", "All families"),
      sites && element("nav", "orderings", Object.entries(LISTS).map(([list, words]) =>
        link(withParameters(url, { show: list }), list === show ? "chosen" : "", words)))),
    sites ? !name && !show && element("section", "card", coverageChart(all, Infinity)) : withoutSource(),
    sites && show !== "rules" ? byFamily(all.families, checks) : ruleTable(rules));
  return { title, node };
}
