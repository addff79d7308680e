// A file's numbered lines. They lie in blocks, and a block is plain text, which the browser can
// find words in but does not lay out, until it comes near the window and is coloured.
import { colouredLine, diagnosticNote } from "./code.js";
import { element, link } from "./dom.js";

const LINES_A_BLOCK = 100;
const PAUSE_MS = 60;

export class Source {
  /** @type {Map<number, Extent[]>} */
  #marks = new Map();
  /** @type {Map<number, HTMLElement>} the lines that are coloured */
  #rows = new Map();
  /** @type {Map<number, Diagnostic[]>} */
  #notes = new Map();
  /** @type {HTMLElement[]} */
  #blocks = [];
  #language;
  #lastTop = 0;
  #pause = 0;

  /**
   * @param {string} text
   * @param {string} language
   * @param {Diagnostic[]} diagnostics
   */
  constructor(text, language, diagnostics) {
    this.#language = language;
    this.lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
    this.node = element("div", { className: "scroller source", tabIndex: 0, ariaLabel: "Source" });
    this.node.addEventListener("scroll", () => this.#followScrolling());

    const longest = this.lines.reduce((most, line) => Math.max(most, line.replaceAll("\t", "        ").length), 0);
    this.node.style.setProperty("--columns", `${longest}`);
    for (let first = 0; first < this.lines.length; first += LINES_A_BLOCK) {
      const lines = this.lines.slice(first, first + LINES_A_BLOCK);
      const block = this.node.appendChild(element("div", "block", element("pre", "", lines.join("\n") + "\n")));
      block.style.setProperty("--lines", `${lines.length}`);
      this.#blocks.push(block);
    }
    for (const diagnostic of diagnostics) {
      const line = Math.min(diagnostic.line ?? 1, this.lines.length);
      this.#notes.set(line, [...(this.#notes.get(line) ?? []), diagnostic]);
    }
    // Notes add height, which must be known before anything below them is scrolled to.
    for (const line of this.#notes.keys()) this.row(line)?.parentElement?.classList.add("noted");
    this.#colour(0);
    new ResizeObserver(() => this.#colourNearWindow()).observe(this.node);
  }

  /** @param {number} line from 1 */
  row(line) {
    this.#colour(Math.floor((line - 1) / LINES_A_BLOCK));
    return this.#rows.get(line);
  }

  /** @param {Map<number, Extent[]>} marks by line; they replace all others */
  mark(marks) {
    const changed = new Set([...this.#marks.keys(), ...marks.keys()]);
    this.#marks = marks;
    for (const line of changed) this.#rows.get(line)?.lastElementChild?.replaceWith(this.#code(line));
  }

  /** While the scroll bar is dragged, what flies past stays plain. */
  #followScrolling() {
    const isLeap = Math.abs(this.node.scrollTop - this.#lastTop) > this.node.clientHeight;
    this.#lastTop = this.node.scrollTop;
    clearTimeout(this.#pause);
    if (isLeap) this.#pause = setTimeout(() => this.#colourNearWindow(), PAUSE_MS);
    else this.#colourNearWindow();
  }

  #colourNearWindow() {
    const { scrollTop, clientHeight } = this.node;
    if (clientHeight === 0) return;
    const last = this.#blockAt(scrollTop + 1.5 * clientHeight);
    for (let number = this.#blockAt(scrollTop - clientHeight / 2); number <= last; number++) this.#colour(number);
  }

  /** @param {number} top in pixels */
  #blockAt(top) {
    let [first, end] = [0, this.#blocks.length];
    while (end - first > 1) {
      const middle = (first + end) >> 1;
      if (this.#blocks[middle].offsetTop <= top) first = middle;
      else end = middle;
    }
    return first;
  }

  /** @param {number} line */
  #code(line) {
    return colouredLine(this.lines[line - 1], this.#language, this.#marks.get(line) ?? []);
  }

  /** @param {number} number */
  #colour(number) {
    const block = this.#blocks[number];
    const first = number * LINES_A_BLOCK + 1;
    if (!block || this.#rows.has(first)) return;
    block.replaceChildren();
    for (let line = first; line < first + LINES_A_BLOCK && line <= this.lines.length; line++) {
      const notes = this.#notes.get(line) ?? [];
      const gutter = Object.assign(link(`#${line}`, "gutter", `${line}`), { tabIndex: -1 });
      const row = element("div", `row ${notes[0]?.severity ?? ""}`, gutter, this.#code(line));
      row.dataset.line = `${line}`;
      this.#rows.set(line, row);
      block.append(row, ...notes.map(diagnosticNote));
    }
  }
}
