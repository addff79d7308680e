// The results of a search or a pattern, by folder; and one file's "Lines Matching" listing.
import { describe, get } from "./api.js";
import { addressIn, fileAddress, parameters, queryIn, trail, withParameters } from "./addresses.js";
import { hitRow } from "./code.js";
import { badge, counted, element, link, sheet, withCommas } from "./dom.js";
import { guessLanguage } from "./tokens.js";

const FILES_A_PAGE = 25;
const LINES_A_LISTING = 5000;
const WIDTH = 120;

/** @param {URL} url */
function routeOf(url) {
  return url.searchParams.has("pattern") ? "/api/match" : "/api/search";
}

/**
 * @param {URL} url
 * @param {Results} results
 */
function typedQuery({ searchParams: given }, results) {
  const fields = ["q", "full", "defs", "refs", "path", "type"].filter((name) => given.get(name));
  const only = (fields.length === 1 && given.get(fields[0])) || "";
  const isAsTyped = fields[0] === "q" || (fields[0] === "full" && /^[\w.]+$/.test(only));
  return given.get("pattern") || (isAsTyped && only) || results.query;
}

/** @param {FileHits} file */
function linesOf(file) {
  const language = guessLanguage(file.path);
  return file.lines.flatMap((hit) => {
    const row = hitRow(fileAddress(file, hit.line), hit, language, WIDTH);
    const bindings = Object.entries(hit.bindings ?? {}).map(([name, value]) => `${name} is ${value}`);
    if (bindings.length > 0) row.append(element("span", "bindings", bindings.join(", ")));
    const related = (hit.related ?? []).map((line) => {
      const other = hitRow(fileAddress(file, line.line), { ...line, hits: [] }, language, WIDTH);
      return Object.assign(other, { className: "hit related" });
    });
    return [...related, row];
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
    linesOf(file),
    diagnostics,
    more > 0 && link(listing, "more step", `… ${withCommas(more)} more`));
}

/**
 * @param {FileHits[]} files
 * @param {string} query
 */
function byFolder(files, query) {
  /** @type {Map<string, HTMLElement>} */
  const sections = new Map();
  for (const file of files) {
    const folder = file.address.replace(/[^/]*$/, "");
    const name = file.path.replace(/[^/]*$/, "") || "./";
    const section = sections.get(folder) ??
      element("section", "folder", element("h2", "", link(`/xref/${folder}`, "", name)));
    section.append(fileResult(file, query));
    sections.set(folder, section);
  }
  return [...sections.values()];
}

/** @param {Results} results */
function caveats({ skipped, unparsed }) {
  const sentences = skipped.slice(0, 5).map(({ path, reason }) => `${path} was not searched: ${reason}`);
  if (skipped.length > 5) sentences.push(`Nor were ${counted(skipped.length - 5, "other file")}.`);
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

/** @param {URL} url */
function orderings(url) {
  const chosen = url.searchParams.get("sort") || "fullpath";
  const names = { fullpath: "path", relevancy: "most lines", lastmodtime: "newest" };
  return element("span", "orderings", "Sort by", Object.entries(names).map(([sort, name]) =>
    link(withParameters(url, { sort, start: null }), sort === chosen ? "chosen" : "", name)));
}

/**
 * The page comes first, and the totals when they have been counted.
 * @param {URL} url
 * @param {AbortSignal} signal
 * @returns {Promise<View>}
 */
export async function resultsView(url, signal) {
  const route = routeOf(url);
  const query = queryIn(url);
  const limit = url.searchParams.get("n") || FILES_A_PAGE;
  const page = { start: url.searchParams.get("start"), limit, sort: url.searchParams.get("sort") };
  const results = await get(route, parameters({ ...page, total: "none" }, query), signal);
  const total = element("h1", { role: "status" }, "Counting…");
  get(route, parameters({ limit: 0, total: "lines" }, query), signal).then(
    (counts) => total.replaceChildren(totalInWords(counts)),
    (error) => total.replaceChildren(`Not counted: ${describe(error)}`));

  const shown = new Set(results.files.map(({ address }) => address)).size;
  const range = shown > 0 && (results.start > 0 || results.next !== null) &&
    `files ${withCommas(results.start + 1)}–${withCommas(results.start + shown)} · `;
  const typed = typedQuery(url, results);
  const node = sheet(
    element("header", "heading",
      total,
      element("span", "faint", range, `${results.milliseconds || "<1"} ms`),
      route === "/api/search" && shown > 1 && orderings(url)),
    caveats(results),
    byFolder(results.files, query),
    pager(url, results, Number(limit)));
  return { title: typed ?? "", query: typed, node };
}

/**
 * @param {URL} url
 * @param {AbortSignal} signal
 * @returns {Promise<View>}
 */
export async function listingView(url, signal) {
  const address = addressIn(url);
  const lines = Number(url.searchParams.get("lines")) || LINES_A_LISTING;
  const results = await get(routeOf(url), parameters({ lines }, `${queryIn(url)}&file=${address}`), signal);
  const place = results.files[0] ?? { address, path: new URLSearchParams(`path=${address}`).get("path") };
  const title = `Lines Matching ${results.query ?? url.searchParams.get("pattern")}`;
  const node = sheet(
    element("header", "heading", element("h1", "", title, " in ", trail(place))),
    caveats(results),
    results.files.length === 0 && element("p", "faint", "No line matches."),
    results.files.map((file) => element("article", "folder result listing",
      file.part && element("h3", "", file.part),
      linesOf(file),
      file.count > lines && link(withParameters(url, { lines: file.count }), "more step",
        `… ${withCommas(file.count - lines)} more`))));
  return { title, query: typedQuery(url, results), node };
}
