// Bar charts, made of links.
import { atom, searchIn } from "./addresses.js";
import { counted, element, link, withCommas } from "./dom.js";

/**
 * @template {HTMLElement} Bar
 * @param {Bar} bar
 * @param {number} share
 */
function sized(bar, share) {
  bar.style.width = `${100 * share}%`;
  return bar;
}

/**
 * @param {{name: string, href: string, value: number, whole?: number, note?: string, tone?: string}[]} rows
 *     one with a `whole` is drawn as a share of that; a `note` follows the number
 * @param {string} colour the class that colours the bars that have no `tone`
 */
export function barChart(rows, colour) {
  const most = Math.max(...rows.map(({ value, whole }) => whole ?? value));
  return element("div", "chart", rows.map(({ name, href, value, whole, note = whole ? ` / ${whole}` : "", tone = colour }) => {
    const bar = sized(element("span", `fill ${tone}`), value / (whole ?? most));
    return link(href, "chart-row step",
      element("span", { className: "chart-name", title: name }, name),
      element("span", "track", whole ? sized(element("span", "track whole", value > 0 && bar), whole / most) : bar),
      element("span", "figure", withCommas(value), note && element("span", "faint", note)));
  }));
}

/** @param {Counts} counts */
export function sum(counts) {
  return Object.values(counts).reduce((total, count) => total + count, 0);
}

/**
 * Verdicts and statuses are those of modules, but a search for them finds files.
 * @param {number} modules
 * @param {number} files
 */
export function modulesInFiles(modules, files) {
  return `${counted(modules, "module")} in ${counted(files, "file")}`;
}

/**
 * The shares of a folder's verdicts.
 * @param {Summary} folder
 */
export function verdictBar(folder) {
  return element("span", "track", Object.entries(folder.verdicts).map(([verdict, count]) => {
    const words = `${verdict}: ${modulesInFiles(count, folder.verdict_files[verdict])}`;
    const href = searchIn(folder, atom("verdict", verdict));
    const bar = element("a", { href, className: `fill ${verdict}`, title: words, ariaLabel: words });
    return sized(bar, count / sum(folder.verdicts));
  }));
}
