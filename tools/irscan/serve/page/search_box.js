// The search box: it searches as one types, and completes the word at the caret.
import { get } from "./api.js";
import { atom, parameters, queryOf, searchOf } from "./addresses.js";
import { byId, element } from "./dom.js";
import { filterRow, showFilters, typedFilters } from "./filters.js";
import { go } from "./history.js";

const PAUSE_MS = 90;
const PLACEHOLDERS = {
  text: "Search: token, op:select, intrinsic:memcpy, /regex/ …",
  pattern: "Match instructions: zext(icmp(_, _))",
};

const form = byId("search", HTMLFormElement);
const mode = byId("mode", HTMLSelectElement);
const list = byId("completions", HTMLUListElement);
export const box = byId("query", HTMLInputElement);

/** @type {string[]} */
let completions = [];
let chosen = -1;
let pause = 0;
let asking = new AbortController();
/** The address that typing last led to. The next key replaces it, so Back skips half-typed queries. */
let typedAddress = "";

const isPattern = () => mode.value === "pattern";

/** @returns {Extent} */
function wordAtCaret() {
  const caret = box.selectionStart ?? 0;
  const word = (isPattern() ? /(?<![%@\w.])[\w.]*$/ : /\w[\w.:/-]*$/).exec(box.value.slice(0, caret));
  return [word?.index ?? caret, caret];
}

/** @returns {Search} */
function typedSearch() {
  return { mode: isPattern() ? "pattern" : "text", text: box.value.trim(), filters: typedFilters() };
}

/** The order and the size of a page stay as they were chosen. */
function search() {
  const url = new URL(location.href);
  const path = isPattern() ? "/match" : "/search";
  const query = queryOf(typedSearch());
  const isRefining = url.pathname === path;
  const kept = isRefining ? { sort: url.searchParams.get("sort"), n: url.searchParams.get("n") } : {};
  const replace = url.href === typedAddress || (isRefining && query === queryOf(searchOf(url)));
  go(query ? `${path}?${parameters(kept, query)}` : "/", { replace });
  typedAddress = location.href;
}

function searchSoon() {
  clearTimeout(pause);
  pause = setTimeout(search, PAUSE_MS);
}

/** @param {Event} event */
function submit(event) {
  event.preventDefault();
  offer([]);
  search();
  typedAddress = "";
}

/** @param {number} place -1 for none */
function choose(place) {
  chosen = place;
  [...list.children].forEach((item, number) => (item.ariaSelected = `${number === place}`));
  box.setAttribute("aria-activedescendant", list.children[place]?.id ?? "");
}

/** @param {Replies["/api/complete"]["completions"]} offered */
function offer(offered) {
  asking.abort();
  completions = offered.map(({ text }) => text);
  list.replaceChildren(...offered.map(({ text, note }, place) =>
    element("li", { id: `completion-${place}`, role: "option", onclick: () => accept(place) },
      element("code", "", text), element("span", "faint", note))));
  list.hidden = offered.length === 0;
  box.ariaExpanded = `${!list.hidden}`;
  choose(-1);
}

function complete() {
  const word = box.value.slice(...wordAtCaret());
  if (!word && (box.value || isPattern())) return offer([]);
  asking.abort();
  asking = new AbortController();
  get("/api/complete", parameters({ word, pattern: `${isPattern()}` }), asking.signal).then(
    (reply) => offer(reply.completions[0]?.text === word ? [] : reply.completions),
    () => undefined); // the search itself says so if the server is gone
}

/** @param {number} place */
function accept(place) {
  const text = completions[place];
  const [begin, caret] = wordAtCaret();
  const tail = (text.endsWith(":") ? /^\w*:?/ : /^[\w./-]*/).exec(box.value.slice(caret))?.[0] ?? "";
  box.setRangeText(text, begin, caret + tail.length, "end");
  offer([]);
  if (text.endsWith(":")) complete();
  if (!box.value.endsWith(":")) search();
}

/**
 * @param {string} key
 * @returns {boolean} whether the completions took it
 */
function steer(key) {
  if (list.hidden) return false;
  if (key === "ArrowDown" && chosen < completions.length - 1) choose(chosen + 1);
  else if (key === "ArrowUp") choose(Math.max(chosen - 1, -1));
  else if (key === "Tab" || (key === "Enter" && chosen >= 0)) accept(Math.max(chosen, 0));
  else if (key === "Escape") offer([]);
  else return false;
  return true;
}

/** @param {Filter[]} filters */
function showMode(filters) {
  box.placeholder = PLACEHOLDERS[typedSearch().mode];
  showFilters({ ...typedSearch(), filters });
}

/**
 * Makes the box and the filters say what a history entry searches for. If they say so already, they
 * are left as they were typed.
 * @param {Search} wanted
 */
export function showSearch(wanted) {
  clearTimeout(pause);
  if (location.href !== typedAddress) typedAddress = "";
  if (queryOf(wanted) === queryOf(typedSearch())) return;
  offer([]);
  box.value = wanted.text;
  mode.value = wanted.mode;
  showMode(wanted.filters);
}

export function startSearchBox() {
  showMode([]);
  box.addEventListener("input", () => {
    if (box.value.endsWith(":")) clearTimeout(pause); // a field without its value is an error
    else searchSoon();
    complete();
  });
  box.addEventListener("keydown", (event) => {
    if (!event.isComposing && !event.shiftKey && steer(event.key)) event.preventDefault();
  });
  box.addEventListener("blur", () => offer([]));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the focus
  mode.addEventListener("change", () => {
    const hadSearch = Boolean(queryOf(typedSearch()));
    const path = typedFilters().find(({ name, value }) => name === "path" && /^[\w./-]+$/.test(value));
    showMode(path ? [{ name: "where", value: atom("path", path.value) }] : []);
    box.focus();
    if (hadSearch) search();
  });
  form.addEventListener("submit", submit);
  filterRow.addEventListener("input", searchSoon);
  filterRow.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target instanceof HTMLInputElement) submit(event);
  });
}
