// One file: its modules' verdicts, its text, and the references of the name at `?at=LINE:COLUMN`.
import { get } from "./api.js";
import { addressIn, fileAddress, parameters, trail } from "./addresses.js";
import { diagnosticNote } from "./code.js";
import { badge, counted, element, link, sizeInWords } from "./dom.js";
import { addressForVersion, go } from "./history.js";
import { referencesAt } from "./references.js";
import { Source } from "./source.js";

const MOST_VALID_LISTED = 4;

/**
 * Where the LLVMs disagree on a module, there is a result for each opinion, which says whose it is.
 * @param {SourceFile} file
 * @returns {Judged[]}
 */
function resultsOf(file) {
  return file.modules.flatMap((module) =>
    (module.others.length > 0 ? [{ ...module, llvm: file.llvm }, ...module.others] : module));
}

/**
 * A file's modules may be variants of one text, and then share their diagnostics.
 * @param {SourceFile} file
 */
function diagnosticsOf(file) {
  const modules = resultsOf(file).filter(({ part }) =>
    file.part === null || part === file.part || (file.language !== "bc" && part?.startsWith(`${file.part}, `)));
  const own = modules.flatMap(({ llvm, diagnostics }) =>
    diagnostics.map((one) => (llvm ? { ...one, message: `${llvm}: ${one.message}` } : one)));
  const all = [...own, ...file.findings];
  return [...new Map(all.map((one) => [`${one.line} ${one.message} ${one.detail}`, one])).values()];
}

/**
 * @param {SourceFile} file
 * @param {Judged} module
 */
function moduleLine(file, { part, variant, verdict, status, reason, diagnostics, llvm }) {
  const line = diagnostics.find((diagnostic) => diagnostic.line)?.line;
  const place = { address: file.address, part: file.part && part };
  return element("li", "",
    badge(verdict),
    status !== "ok" && badge(status),
    llvm && element("span", "", `with ${llvm}`),
    (part || variant) && element("code", "", [part, variant].filter(Boolean).join(" · ")),
    reason && element("span", "faint", reason),
    line ? link(fileAddress(place, line), "", `Go to line ${line}`) : null);
}

/**
 * A log or an archive may hold hundreds of modules, and then only those that fail are listed.
 * @param {SourceFile} file
 */
function moduleLines(file) {
  const results = resultsOf(file);
  const failed = results.filter(({ verdict, status, llvm }) => verdict !== "valid" || status !== "ok" || llvm);
  const valid = results.length - failed.length;
  if (valid <= MOST_VALID_LISTED) return results.map((module) => moduleLine(file, module));
  return [
    element("li", "", badge("valid"), element("span", "faint", counted(valid, "module"))),
    ...failed.map((module) => moduleLine(file, module)),
  ];
}

/**
 * @param {SourceFile} file
 * @param {number} lines
 * @param {Diagnostic[]} unplaced
 */
function heading(file, lines, unplaced) {
  const finding = file.findings.find(({ line }) => line);
  return element("header", "file-heading",
    element("div", "heading",
      element("h1", "", trail(file)),
      element("span", "faint", lines > 0 && `${counted(lines, "line")} · `, sizeInWords(file.bytes),
        file.language === "bc" && " · disassembled"),
      finding && link(fileAddress(file, finding.line), "", counted(file.findings.length, "lint finding")),
      file.text !== null && link(`/raw/${file.address}?${parameters({ part: file.part })}`, "raw", "Raw")),
    element("div", "verdicts",
      file.parts.length > 1 && element("nav", "orderings", "Part", file.parts.map((part) =>
        link(fileAddress({ ...file, part }), part === file.part ? "chosen" : "", part))),
      file.changed && element("p", "caveat", "The file has changed since it was verified, so these verdicts are of an older text."),
      element("ul", "", moduleLines(file)),
      unplaced.map(diagnosticNote),
      file.problem && element("p", "caveat", `Not shown: ${file.problem}`)));
}

class FileView {
  #line = 0;
  /** @type {Asked} */
  #asked = { at: null, start: null };
  #panel = element("aside", { className: "references", hidden: true, ariaLabel: "References" });
  #lineNote = element("p", { className: "caveat", hidden: true });

  /**
   * @param {SourceFile} file
   * @param {URL} url
   * @param {AbortSignal} signal
   */
  constructor(file, url, signal) {
    const diagnostics = diagnosticsOf(file);
    const placed = diagnostics.filter(({ line }) => line && file.text);
    this.file = file;
    this.url = url;
    this.signal = signal;
    this.title = file.path;
    // A log or a split test holds IR among other text, as a .mir file does.
    const language = file.language === "text" && file.modules.length > 0 ? "mir" : file.language;
    this.source = new Source(file.text ?? "", language, placed, (start, limit) =>
      get("/api/names", parameters({ part: file.part, version: file.version, start, limit }, `path=${file.address}`), signal));
    this.source.node.hidden = !file.text;
    this.source.node.addEventListener("click", ({ target }) => {
      if (target instanceof Element && getSelection()?.isCollapsed) this.#ask(target.closest(".name"));
    });
    this.node = element("div", "file",
      heading(file, file.text ? this.source.lines.length : 0, diagnostics.filter((one) => !placed.includes(one))),
      this.source.node,
      this.#panel);
    this.node.querySelector(".verdicts")?.prepend(this.#lineNote);
  }

  /** @param {URL} url */
  holds(url) {
    return url.pathname === this.url.pathname && url.searchParams.get("part") === this.url.searchParams.get("part");
  }

  async follow() {
    const url = addressForVersion(this.file.version);
    this.#select(Number(url.hash.slice(1)) || 0);
    await this.#showReferences(url);
    for (const keepsLine of this.#panel.querySelectorAll("a"))
      if (keepsLine.matches(".close, .pager a")) keepsLine.hash = location.hash;
  }

  /**
   * Up and down move the chosen line, left and right go through its names, and Enter asks about one.
   * @param {string} key
   */
  press(key) {
    const current = this.source.node.querySelector(".current");
    if (key === "Escape" && this.#asked.at) {
      go(fileAddress(this.file, this.#line));
    } else if (!this.#line || document.activeElement !== this.source.node) {
      return false;
    } else if (key === "ArrowDown" || key === "ArrowUp") {
      const line = Math.min(this.#line + (key === "ArrowDown" ? 1 : -1), this.source.lines.length);
      this.source.row(line)?.scrollIntoView({ block: "nearest" });
      go(fileAddress(this.file, line || 1, this.#asked), { replace: true });
    } else if (key === "ArrowRight" || key === "ArrowLeft") {
      const names = [...(this.source.row(this.#line)?.querySelectorAll(".name") ?? [])];
      const place = current ? names.indexOf(current) + (key === "ArrowRight" ? 1 : -1) : 0;
      const next = names.at(place % names.length);
      current?.classList.remove("current");
      next?.classList.add("current");
      next?.scrollIntoView({ block: "nearest", inline: "nearest" });
    } else if (key === "Enter") {
      this.#ask(current ?? this.source.row(this.#line)?.querySelector(".name") ?? null);
    } else {
      return false;
    }
    return true;
  }

  /** @param {Element | null} name */
  #ask(name) {
    const row = name?.closest(".row");
    if (!(name instanceof HTMLElement && row instanceof HTMLElement)) return;
    const line = Number(row.dataset.line);
    go(fileAddress(this.file, line, { at: `${line}:${name.dataset.column}` }));
  }

  /** @param {number} line */
  #select(line) {
    this.source.node.querySelector(".current")?.classList.remove("current");
    this.source.row(this.#line)?.classList.remove("chosen");
    this.#line = line;
    const text = this.source.lines[line - 1];
    this.#lineNote.hidden = !line || !this.file.text || text?.includes(history.state.quoted ?? "");
    this.#lineNote.textContent = this.#lineNote.hidden ? ""
      : text === undefined ? `There is no line ${line}.` : `Line ${line} has changed since the search found it.`;
    this.source.row(line)?.classList.add("chosen");
    this.#revealLine();
  }

  #revealLine() {
    const row = this.source.row(this.#line);
    if (!row) return;
    const frame = this.source.node.getBoundingClientRect();
    const { top, bottom } = row.getBoundingClientRect();
    if (top < frame.top - 1 || bottom > frame.bottom + 1) this.source.node.scrollTop += top - frame.top - frame.height / 3;
  }

  /** @param {URL} url */
  async #showReferences(url) {
    const asked = { at: url.searchParams.get("at"), start: url.searchParams.get("start") };
    if (parameters(asked) === parameters(this.#asked)) return;
    this.#asked = asked;
    const found = asked.at ? await referencesAt(this.file, url, asked, this.signal) : { nodes: [], marks: new Map() };
    if (asked !== this.#asked) return;
    if (this.#panel.contains(document.activeElement)) this.source.node.focus();
    const isOpening = asked.at && this.#panel.hidden;
    this.#panel.hidden = !asked.at;
    this.#panel.replaceChildren(...found.nodes);
    this.#panel.scrollTop = 0;
    this.source.mark(found.marks);
    if (isOpening) this.#revealLine(); // on a small screen the panel takes the source's lower part
  }
}

/**
 * @param {URL} url
 * @param {AbortSignal} signal
 * @returns {Promise<View>}
 */
export async function fileView(url, signal) {
  const query = parameters({ part: url.searchParams.get("part") }, `path=${addressIn(url)}`);
  return new FileView(await get("/api/file", query, signal), url, signal);
}
