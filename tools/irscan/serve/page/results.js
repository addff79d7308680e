// The results of a search or a pattern, by folder; and one file's "Lines Matching" listing.
import { describe, get } from "./api.js";
import { addressIn, fileAddress, intrinsicAddress, parameters, queryOf, searchOf, trail, withParameters } from "./addresses.js";
import { hitRow } from "./code.js";
import { badge, counted, element, link, sheet, withCommas } from "./dom.js";
import { guessLanguage } from "./tokens.js";

const FILES_A_PAGE = 25;
const LINES_A_LISTING = 5000;
const WIDTH = 135;
const ROUTES = /** @type {const} */ ({ text: "/api/search", pattern: "/api/match" });

/**
 * What a hit lies in, in the words of the command line.
 * @param {HitLine} [hit]
 */
function placeOf(hit) {
  const where = hit?.function ? `in @${hit.function}` : "outside functions";
  if (!hit?.dump) return where;
  return `${where}, ${hit.dump.startsWith("before ") ? "" : "after "}${hit.dump}`;
}

/**
 * @param {FileHits} file
 * @param {number} width
 */
function linesOf(file, width) {
  const language = guessLanguage(file.path);
  return file.lines.flatMap((hit, number) => {
    const row = hitRow(fileAddress(file, hit.line), hit, language, width);
    const bindings = Object.entries(hit.bindings ?? {}).map(([name, value]) => `${name} is ${value}`);
    if (bindings.length > 0) row.append(element("span", "bindings", bindings.join(", ")));
    const related = (hit.related ?? []).map((line) => {
      const other = hitRow(fileAddress(file, line.line), { ...line, hits: [] }, language, width);
      return Object.assign(other, { className: "hit related" });
    });
    const isElsewhere = placeOf(hit) !== placeOf(file.lines[number - 1]);
    return [...isElsewhere ? [element("p", "hit-place", placeOf(hit))] : [], ...related, row];
  });
}

/**
 * @param {FileHits} file
 * @param {string} query
 */
function fileResult(file, query) {
  const name = file.path.slice(file.path.lastIndexOf("/") + 1) + (file.part ? `(${file.part})` : "");
  const listing = `/more/${file.address}?${query}`;
  const more = file.count - file.lines.length;
  const diagnostics = (file.diagnostics ?? []).map(({ line, severity, message }) =>
    link(fileAddress(file, line), "hit step",
      element("span", "gutter", `${line ?? ""}`), badge(severity), element("span", "words", message)));
  return element("article", "result",
    element("h3", "",
      link(fileAddress(file), file.count + diagnostics.length > 0 ? "" : "step", name),
      file.count > 0 && link(listing, "count", counted(file.count, "line"))),
    linesOf(file, WIDTH),
    diagnostics,
    more > 0 && link(listing, "more step", `… ${withCommas(more)} more`));
}

/**
 * @param {FileHits[]} files
 * @param {string} query
 * @param {boolean} isRanked then a file may not move up to the others of its folder
 */
function byFolder(files, query, isRanked) {
  /** @type {{folder: string, node: HTMLElement}[]} */
  const sections = [];
  for (const file of files) {
    const folder = file.address.replace(/[^/]*$/, "");
    const name = file.path.replace(/[^/]*$/, "") || "./";
    let section = sections.slice(isRanked ? -1 : 0).find((one) => one.folder === folder);
    if (!section) {
      section = { folder, node: element("section", "folder", element("h2", "", link(`/xref/${folder}`, "", name))) };
      sections.push(section);
    }
    section.node.append(fileResult(file, query));
  }
  return sections.map(({ node }) => node);
}

/** @param {Pick<Results, "skipped" | "notices" | "unparsed">} results */
export function caveats({ skipped, notices, unparsed }) {
  const sentences = [...notices, ...skipped.slice(0, 5).map(({ path, reason }) => `${path} was left out: ${reason}`)];
  if (skipped.length > 5) sentences.push(`So were ${counted(skipped.length - 5, "other file")}.`);
  if (unparsed) sentences.push(`${counted(unparsed, "module")} that LLVM cannot parse could not be searched.`);
  return sentences.map((sentence) => element("p", "caveat", sentence));
}

/** @param {Results} results */
function totalInWords({ total: { files, lines } }) {
  if (!files) return "Nothing matches";
  return lines ? `${counted(lines, "line")} in ${counted(files, "file")}` : counted(files, "file");
}

/**
 * @param {URL} url
 * @param {Paged} page
 * @param {number} size
 */
export function pager(url, { start, next }, size) {
  return element("nav", "pager",
    start > 0 && link(withParameters(url, { start: Math.max(0, start - size) }), "step", "← Previous"),
    next !== null && link(withParameters(url, { start: next }), "step", "Next →"));
}

/**
 * @param {URL} url
 * @param {string} chosen
 */
function orderings(url, chosen) {
  const names = { fullpath: "path", relevancy: "most lines", lastmodtime: "newest" };
  return element("span", "orderings", "Sort by", Object.entries(names).map(([sort, name]) =>
    link(withParameters(url, { sort, start: null }), sort === chosen ? "chosen" : "", name)));
}

/**
 * @param {URL} url
 * @param {Results} results
 */
function whyEmpty(url, { start }) {
  if (start > 0) return element("p", "faint", "No file is on this page. ", link(withParameters(url, { start: null }), "step", "Go to the first"));
  const search = searchOf(url);
  const names = new Set(search.filters.map(({ name }) => name));
  return search.text && names.size > 0 && element("p", "faint", `This search is narrowed by ${[...names].join(" and ")}. `,
    link(`${url.pathname}?${queryOf({ ...search, filters: [] })}`, "step", "Search without filters"));
}

/**
 * The page comes first, and the totals when they have been counted. So does what was left out, of
 * which a page knows only as much as it had to read.
 * @param {URL} url
 * @param {AbortSignal} signal
 * @returns {Promise<View>}
 */
export async function resultsView(url, signal) {
  const search = searchOf(url);
  const route = ROUTES[search.mode];
  const query = queryOf(search);
  const limit = url.searchParams.get("n") || FILES_A_PAGE;
  const sort = (search.mode === "text" && url.searchParams.get("sort")) || "fullpath";
  const page = { start: url.searchParams.get("start"), limit, sort };
  const results = await get(route, parameters({ ...page, total: "none" }, query), signal);
  const total = element("h1", { role: "status" }, "Counting…");
  const leftOut = element("div", "", caveats({ ...results, unparsed: 0 }));
  const settled = get(route, parameters({ limit: 0, total: "lines" }, query), signal).then(
    (counts) => {
      total.replaceChildren(totalInWords(counts));
      leftOut.replaceChildren(...caveats(counts));
    },
    (error) => total.replaceChildren(`Not counted: ${describe(error)}`));

  const shown = new Set(results.files.map(({ address }) => address)).size;
  const range = shown > 0 && (results.start > 0 || results.next !== null) &&
    `files ${withCommas(results.start + 1)}–${withCommas(results.start + shown)} · `;
  const intrinsic = /(?:^| )intrinsic:([\w.]+)(?: |$)/.exec(search.text)?.[1];
  const node = sheet(
    element("header", "heading",
      total,
      element("span", "faint", range, `${results.milliseconds || "<1"} ms`),
      intrinsic && link(intrinsicAddress(intrinsic), "", `About ${intrinsic}`),
      search.mode === "text" && shown > 1 && orderings(url, sort)),
    leftOut,
    shown === 0 && whyEmpty(url, results),
    byFolder(results.files, query, sort !== "fullpath"),
    pager(url, results, Number(limit)));
  return { title: search.text || (results.query ?? ""), node, settled };
}

/**
 * @param {URL} url
 * @param {AbortSignal} signal
 * @returns {Promise<View>}
 */
export async function listingView(url, signal) {
  const address = addressIn(url);
  const lines = Number(url.searchParams.get("lines")) || LINES_A_LISTING;
  const search = searchOf(url);
  const results = await get(ROUTES[search.mode], parameters({ lines }, `${queryOf(search)}&file=${address}`), signal);
  const place = results.files[0] ?? { address, path: new URLSearchParams(`path=${address}`).get("path") };
  const title = `Lines Matching ${results.query ?? search.text}`;
  const node = sheet(
    element("header", "heading", element("h1", "", title, " in ", trail(place))),
    caveats(results),
    results.files.length === 0 && element("p", "faint", "No line matches."),
    results.files.map((file) => element("article", "folder result listing",
      file.part && element("h3", "", file.part),
      linesOf(file, 3 * WIDTH),
      file.count > lines && link(withParameters(url, { lines: file.count }), "more step",
        `… ${withCommas(file.count - lines)} more`))));
  return { title, node };
}
