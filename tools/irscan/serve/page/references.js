// The panel with a name's definition and uses.
import { describe, get, inUnits } from "./api.js";
import { atom, fileAddress, intrinsicAddress, parameters, searchAddress } from "./addresses.js";
import { hitRow } from "./code.js";
import { counted, element, link } from "./dom.js";
import { pager } from "./results.js";

const WIDTH = 47;
const LINES_A_PAGE = 1000;

/**
 * @param {SourceFile} file
 * @param {URL} url
 * @param {Asked} asked
 * @param {AbortSignal} signal
 * @returns {Promise<{nodes: Node[], marks: Map<number, Extent[]>}>}
 */
export async function referencesAt(file, url, asked, signal) {
  const [line, column] = `${asked.at}`.split(":");
  const page = { start: asked.start, near: line, limit: LINES_A_PAGE };
  const close = Object.assign(link(fileAddress(file), "close", "×"), { ariaLabel: "Close" });
  let found;
  try {
    found = await get("/api/xref",
      parameters({ part: file.part, version: file.version, line, column, ...page }, `path=${file.address}`), signal);
  } catch (error) {
    return { nodes: [element("header", "", element("p", "faint", describe(error)), close)], marks: new Map() };
  }
  /**
   * @param {string} heading
   * @param {HitLine[]} lines
   */
  const section = (heading, lines) => element("section", "",
    element("h3", "", heading),
    lines.map((hit) => hitRow(fileAddress(file, hit.line, asked), hit, file.language, WIDTH)));
  const { name, definitions, uses } = found;
  const isIntrinsic = name.startsWith("@llvm.") && !definitions.some(({ text }) => text.startsWith("@"));
  const elsewhere = isIntrinsic
    ? link(intrinsicAddress(name.slice(1)), "elsewhere", "About this intrinsic")
    : name.startsWith("@") && link(searchAddress(atom("refs", name)), "elsewhere", "Search the tree");
  const nodes = [
    element("header", "", element("h2", "", name), elsewhere, close),
    section(definitions.length > 0 ? "Definition" : "No definition in this file", definitions),
    section(uses > 0 ? `Uses: ${counted(uses, "line")}` : "No uses", found.lines.filter(({ definition }) => !definition)),
    pager(url, found, LINES_A_PAGE),
  ];
  return { nodes, marks: new Map([...definitions, ...found.lines].map((hit) => [hit.line, inUnits(hit.text, hit.hits)])) };
}
