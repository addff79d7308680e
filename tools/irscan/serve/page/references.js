// The panel with a name's definition and uses.
import { describe, get, inUnits } from "./api.js";
import { atom, fileAddress, parameters, searchAddress } from "./addresses.js";
import { hitRow } from "./code.js";
import { counted, element, link } from "./dom.js";

const WIDTH = 52;

/**
 * @param {SourceFile} file
 * @param {string} at "LINE:COLUMN"
 * @param {AbortSignal} signal
 * @returns {Promise<{nodes: Node[], marks: Map<number, Extent[]>}>}
 */
export async function referencesAt(file, at, signal) {
  const [line, column] = at.split(":");
  const close = Object.assign(link(fileAddress(file), "close", "×"), { ariaLabel: "Close" });
  let found;
  try {
    found = await get("/api/xref", parameters({ part: file.part, line, column }, `path=${file.address}`), signal);
  } catch (error) {
    return { nodes: [element("header", "", element("p", "faint", describe(error)), close)], marks: new Map() };
  }
  /**
   * @param {string} heading
   * @param {HitLine[]} lines
   */
  const section = (heading, lines) => element("section", "",
    element("h3", "", heading),
    lines.map((hit) => hitRow(fileAddress(file, hit.line, { at }), hit, file.language, WIDTH)));
  const definitions = found.lines.filter(({ definition }) => definition);
  const uses = found.lines.filter(({ definition }) => !definition);
  const useCount = found.total - definitions.length;
  const elsewhere = found.name.startsWith("@") &&
    link(searchAddress(atom("refs", found.name)), "elsewhere", "Search the tree");
  const nodes = [
    element("header", "", element("h2", "", found.name), elsewhere, close),
    section(definitions.length > 0 ? "Definition" : "No definition in this file", definitions),
    section(useCount > 0 ? `Uses: ${counted(useCount, "line")}` : "No uses", uses),
  ];
  if (found.next !== null) nodes.push(element("p", "faint", `The first ${counted(found.next, "line")} are shown.`));
  return { nodes, marks: new Map(found.lines.map((hit) => [hit.line, inUnits(hit.text, hit.hits)])) };
}
