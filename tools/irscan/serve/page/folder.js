// A folder's entries, with their verdicts.
import { get } from "./api.js";
import { addressIn, parameters, searchIn, trail } from "./addresses.js";
import { verdictBar } from "./charts.js";
import { badge, counted, element, link, sheet, sizeInWords, withCommas } from "./dom.js";
import { fileView } from "./file.js";
import { pager } from "./results.js";

const ENTRIES_A_PAGE = 1000;

/** @param {Entry} entry */
function row(entry) {
  const slash = entry.folder ? "/" : "";
  const unexpected = entry.status_files.unexpected ?? 0;
  const failures = Object.keys(entry.verdicts).filter((verdict) => verdict !== "valid");
  return element("tr", "",
    element("td", "", link(`/xref/${entry.address}${slash}`, "step", entry.path.split("/").at(-1) + slash)),
    element("td", "figure", unexpected > 0 && (entry.folder
      ? link(searchIn(entry, "status:unexpected"), "badge unexpected", counted(unexpected, "unexpected file"))
      : badge("unexpected"))),
    element("td", "shares", entry.folder ? verdictBar(entry) : failures.map(badge)),
    element("td", "figure faint", entry.folder ? counted(entry.files, "file") : sizeInWords(entry.bytes)));
}

/**
 * An address names a folder or a file, with or without a final slash.
 * @param {URL} url
 * @param {AbortSignal} signal
 * @returns {Promise<View>}
 */
export async function pathView(url, signal) {
  const address = addressIn(url);
  const page = { start: url.searchParams.get("start"), limit: ENTRIES_A_PAGE };
  const listing = await get("/api/files", parameters(page, `path=${address}`), signal);
  const path = new URLSearchParams(`path=${address}`).get("path") ?? "";
  if (listing.entries[0]?.path === path) return fileView(url, signal);
  const node = sheet(
    element("header", "heading",
      element("h1", "", path ? trail({ path, address }) : "Files"),
      element("span", "faint", `${withCommas(listing.total)} ${listing.total === 1 ? "entry" : "entries"}`)),
    element("table", "entries", listing.entries.map(row)),
    pager(url, listing, ENTRIES_A_PAGE));
  return { title: path || "Files", node };
}
