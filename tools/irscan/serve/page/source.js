// A file's numbered lines. They lie in blocks, and a block is plain text, which the browser can
// find words in but does not lay out, until it comes near the window and is coloured.
import { inUnits } from "./api.js";
import { colouredLine, diagnosticNote } from "./code.js";
import { element, link } from "./dom.js";

const LINES_A_BLOCK = 100;
const LINES_A_REQUEST = 10_000;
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
  /** @type {Map<number, number[][]>} by line: each name's column, and its extent in bytes */
  #names = new Map();
  /** @type {Set<number>} the starts of the stretches whose names have been asked for */
  #asked = new Set();
  #getNames;
  #language;
  #lastTop = 0;
  #pause = 0;

  /**
   * @param {string} text
   * @param {string} language
   * @param {Diagnostic[]} diagnostics
   * @param {(start: number, limit: number) => Promise<Replies["/api/names"]>} getNames
   */
  constructor(text, language, diagnostics, getNames) {
    this.#getNames = getNames;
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
    this.#redraw(changed);
  }

  /** @param {Iterable<number>} lines */
  #redraw(lines) {
    for (const line of lines) this.#rows.get(line)?.lastElementChild?.replaceWith(this.#code(line));
  }

  /** @param {number} line */
  async #learnNamesAround(line) {
    const start = line - 1 - ((line - 1) % LINES_A_REQUEST);
    if (this.#asked.has(start)) return;
    this.#asked.add(start);
    const { names } = await this.#getNames(start, LINES_A_REQUEST).catch(() => ({ names: [] }));
    for (const [number, ...name] of names) this.#names.get(number)?.push(name) ?? this.#names.set(number, [name]);
    this.#redraw(new Set(names.map(([number]) => number)));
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
    for (let number = this.#blockAt(scrollTop - clientHeight / 2); number <= last; number++) {
      this.#colour(number);
      this.#learnNamesAround(number * LINES_A_BLOCK + 1);
    }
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
    const text = this.lines[line - 1];
    const given = this.#names.get(line) ?? [];
    const names = inUnits(text, given.map(([, begin, end]) => [begin, end]))
      .map(([begin, end], number) => ({ begin, end, column: given[number][0] }));
    return colouredLine(text, this.#language, this.#marks.get(line) ?? [], { names });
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
