// Turns a line of code into coloured nodes, with its hits marked.
import { inUnits } from "./api.js";
import { badge, counted, element, link } from "./dom.js";
import { atom, parameters, searchAddress } from "./addresses.js";
import { tokensOf, withNames } from "./tokens.js";

/**
 * A name's node has its column in `data-column`.
 * @param {string} text
 * @param {string} language
 * @param {Extent[]} marks in order
 * @param {{shown?: Extent, names?: Name[]}} [more] what is not shown gives way to "…"
 */
export function colouredLine(text, language, marks, { shown: [first, last] = [0, text.length], names = [] } = {}) {
  const line = element("code", "", /\S/.test(text.slice(0, first)) && "…");
  let done = first;
  let next = 0;
  /**
   * @param {HTMLElement} parent
   * @param {number} end
   */
  const fill = (parent, end) => {
    while (done < end) {
      while (next < marks.length && marks[next][1] <= done) next++;
      const [begin, markEnd] = marks[next] ?? [end, end];
      const stop = Math.min(end, begin > done ? begin : markEnd);
      parent.append(begin > done ? text.slice(done, stop) : element("mark", "", text.slice(done, stop)));
      done = stop;
    }
  };
  for (const token of withNames(tokensOf(text, language), names)) {
    if (token.end <= first || token.begin >= last) continue;
    fill(line, token.begin);
    const node = line.appendChild(element("span", token.kind));
    if (token.column) node.dataset.column = `${token.column}`;
    fill(node, Math.min(token.end, last));
  }
  fill(line, last);
  if (last < text.length) line.append("…");
  return line;
}

/**
 * A numbered line that leads to its place, cut around its first hit. What is left may wrap.
 * @param {string} href
 * @param {Pick<HitLine, "line" | "text" | "hits">} hit
 * @param {string} language
 * @param {number} width about how many characters to keep
 */
export function hitRow(href, { line, text, hits }, language, width) {
  const marks = inUnits(text, hits);
  const [begin, end] = marks[0] ?? [0, 0];
  const indent = Math.min(Math.max(text.search(/\S/), 0), marks.length > 0 ? begin : Infinity);
  const first = end - indent < width ? indent : Math.max(indent, begin - Math.floor(width / 3));
  const last = Math.min(text.length, Math.max(first + width, end), first + 3 * width);
  const code = colouredLine(text, language, marks, { shown: [first, last] });
  const row = link(href, "hit step", element("span", "gutter", `${line}`), code);
  row.dataset.quoted = text.slice(first, last);
  return row;
}

/** @param {Diagnostic} diagnostic */
export function diagnosticNote({ rule, severity, message, hint, demangled, source, notes, left_out: leftOut, ...details }) {
  const detail = details.renumbered_detail ?? details.detail;
  const isLint = rule.startsWith("lint/");
  return element("div", `note ${severity}`,
    element("p", "",
      badge(isLint ? "lint" : severity),
      element("strong", "", message),
      link(isLint ? `/lint?${parameters({ rule })}` : searchAddress(atom("rule", rule)), "rule", rule)),
    detail && element("pre", "", detail.trimEnd()),
    demangled && element("p", "", `Function: ${demangled}`),
    source && element("p", "", `Source: ${source}`),
    notes.map((note) => element("p", "", note.line ? link(`#${note.line}`, "", note.message) : note.message)),
    leftOut > 0 && element("p", "faint", `${counted(leftOut, "later diagnostic")} of this rule not shown`),
    hint && element("p", "hint", hint));
}
