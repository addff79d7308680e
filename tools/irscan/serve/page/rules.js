// The rules that the tree triggers, and how many of the verifier's checks they cover.
import { get } from "./api.js";
import { atom, parameters, searchAddress } from "./addresses.js";
import { barChart } from "./charts.js";
import { counted, element, link, sheet, withCommas } from "./dom.js";

/**
 * @param {Rules} rules
 * @param {number} rows
 */
export function coverageChart({ rules, sites, families }, rows) {
  if (!sites) {
    const most = rules.slice(0, rows).map(({ id, hits }) => ({ name: id, href: searchAddress(atom("rule", id)), value: hits }));
    return [
      barChart(most, "plain"),
      element("p", "faint", "These rules are triggered most. To see which checks are not, give irscan serve LLVM's Verifier.cpp with --source."),
    ];
  }
  const shares = families.slice(0, rows).map(({ name, covered, total }) =>
    ({ name, href: `/rules?${parameters({ family: name })}`, value: covered, whole: total }));
  const words = `${withCommas(sites.covered)} of the verifier's ${counted(sites.total, "check")} are triggered.`;
  return [barChart(shares, "valid"), element("p", "faint", words)];
}

/**
 * @param {URL} url
 * @param {AbortSignal} signal
 * @returns {Promise<View>}
 */
export async function rulesView(url, signal) {
  const all = await get("/api/rules", parameters({ limit: 10000 }), signal);
  const family = all.families.find(({ name }) => name === url.searchParams.get("family"));
  const rules = all.rules.filter(({ id }) => !family || family.rules.includes(id));
  const sites = family ?? all.sites;
  const title = family ? `Rules for ${family.name}` : "Rules";
  const rows = rules.map(({ id, message, hits, files }) => element("tr", "",
    element("td", "", link(searchAddress(atom("rule", id)), "step", id), element("div", "faint", message)),
    element("td", "figure", withCommas(hits)),
    element("td", "figure", withCommas(files))));
  const node = sheet(
    element("header", "heading",
      element("h1", "", title),
      element("span", "faint", `${withCommas(rules.length)} triggered`,
        sites && `, covering ${withCommas(sites.covered)} of ${counted(sites.total, "check")}`)),
    element("table", "",
      element("tr", "", element("th", "", "Rule"), element("th", "figure", "Hits"), element("th", "figure", "Files")),
      rows));
  return { title, node };
}
