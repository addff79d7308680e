// One intrinsic: its signature, its checks in the verifier, and where the tree uses it.
import { get } from "./api.js";
import { addressIn, atom, fileAddress, intrinsicAddress, parameters, searchIn } from "./addresses.js";
import { checkArticle, withoutSource } from "./checks.js";
import { colouredLine } from "./code.js";
import { counted, element, link, sheet } from "./dom.js";

/** @param {Intrinsic} intrinsic */
function signature({ known, overloaded, declarations, example }) {
  const lines = example ? [example.text.trim()] : declarations.flatMap((text) => text.split("\n"));
  return element("section", "card signature",
    element("h2", "", "Signature"),
    lines.map((line) => element("pre", "", colouredLine(line, "ll", []))),
    example && element("p", "faint", "As written in ",
      link(fileAddress(example, example.line), "", `${example.path}:${example.line}`), ". LLVM has not confirmed it."),
    lines.length === 0 && element("p", "faint", "No signature is known, since no file declares or calls this intrinsic."),
    !known && element("p", "faint", "LLVM has no intrinsic of this name."),
    overloaded && element("p", "faint", "It is overloaded: the types differ from call to call, and end its name."));
}

/**
 * @param {Intrinsic} intrinsic
 * @param {Place & Uses & {folder: boolean}} entry
 * @param {import("./dom.js").Child} heading
 */
function usesRow({ name }, entry, heading) {
  const called = atom("intrinsic", name.replace(/^llvm\./, ""));
  /**
   * @param {Tally} tally
   * @param {string} q
   */
  const cell = ({ lines, files }, q) => element("td", "figure", lines > 0 && (entry.folder
    ? link(searchIn(entry, q), "", `${counted(lines, "line")} in ${counted(files, "file")}`)
    : link(`/more/${entry.address}?${parameters({ q })}`, "", counted(lines, "line"))));
  return element("tr", "", element("td", "", heading), cell(entry.calls, called), cell(entry.checks, `${called} in:check`));
}

/** @param {Intrinsic} intrinsic */
function uses(intrinsic) {
  if (intrinsic.entries.length === 0) return element("p", "faint", "No file calls it or checks for it.");
  const rows = intrinsic.entries.toSorted((a, b) => b.calls.lines - a.calls.lines).map((entry) => {
    const href = entry.folder ? `${intrinsicAddress(intrinsic.name)}?path=${entry.address}` : `/xref/${entry.address}`;
    return usesRow(intrinsic, entry, link(href, "step", entry.path.split("/").at(-1), entry.folder && "/"));
  });
  return element("table", "uses",
    element("tr", "", element("th", "", "Where"), element("th", "figure", "Calls"), element("th", "figure", "CHECK lines")),
    usesRow(intrinsic, { ...intrinsic, folder: true }, element("strong", "", intrinsic.path ? `${intrinsic.path}/` : "The whole tree")),
    rows);
}

/**
 * @param {URL} url
 * @param {AbortSignal} signal
 * @returns {Promise<View>}
 */
export async function intrinsicView(url, signal) {
  const intrinsic = await get("/api/intrinsic", `${url.search.slice(1)}&name=${addressIn(url)}`, signal);
  const { checks, source } = await get("/api/checks", parameters({ intrinsic: intrinsic.name }), signal);
  const folder = url.searchParams.get("path");
  const node = sheet(
    element("header", "heading",
      element("h1", "", intrinsic.name),
      folder && element("span", "faint", `in ${folder}/`),
      folder && link(intrinsicAddress(intrinsic.name), "", "In the whole tree")),
    signature(intrinsic),
    source ? element("section", "folder",
      element("h2", "", `${counted(checks.length, "check")} under its case in the verifier; checks elsewhere may apply too`),
      checks.map(checkArticle)) : withoutSource(),
    uses(intrinsic));
  return { title: intrinsic.name, node };
}
