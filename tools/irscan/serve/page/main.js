// Shows the view that the address asks for, and handles the keys and links that all views share.
import { ApiError, describe, get, inUnits } from "./api.js";
import { parameters, queryOf, searchAddress, searchOf } from "./addresses.js";
import { colouredLine } from "./code.js";
import { disagreementsView } from "./disagreements.js";
import { byId, element, link, sheet } from "./dom.js";
import { pathView } from "./folder.js";
import { forgetSnapshots, reloadButton } from "./freshness.js";
import { arrive, currentSearch, go, leave } from "./history.js";
import { intrinsicView } from "./intrinsic.js";
import { lintView } from "./lint.js";
import { overviewView } from "./overview.js";
import { listingView, resultsView } from "./results.js";
import { rulesView } from "./rules.js";
import { box, showSearch, startSearchBox } from "./search_box.js";

const MS_BETWEEN_CHECKS = 3000;
const MS_FOR_A_CHECK = 10_000;

/** @typedef {(url: URL, signal: AbortSignal) => Promise<View>} MakeView */

/** @type {MakeView} */
function searchView(url, signal) {
  const { mode, text, filters } = searchOf(url);
  return (text || (mode === "text" && filters.length > 0) ? resultsView : overviewView)(url, signal);
}

/** @type {Record<string, MakeView>} */
const VIEWS = {
  "": searchView,
  search: searchView,
  match: searchView,
  more: listingView,
  xref: pathView,
  rules: rulesView,
  lint: lintView,
  disagreements: disagreementsView,
  intrinsic: intrinsicView,
};

const main = byId("view", HTMLElement);

/** @type {View | undefined} */
let view;
let loading = new AbortController();

/**
 * A pattern is easily typed as a query, and a query as a pattern.
 * @param {string} parameter
 * @param {string} value
 */
function otherMode(parameter, value) {
  if (parameter === "pattern") return /^\w+:/.test(value) && link(searchAddress(value), "", "Search for it as text");
  return parameter === "q" && /^[\w.]+\(/.test(value) && link(`/match?${parameters({ pattern: value })}`, "", "Match it as a pattern");
}

/**
 * @param {URL} url
 * @param {unknown} error
 * @returns {View}
 */
function errorView(url, error) {
  const { parameter, where } = error instanceof ApiError ? error : {};
  const value = parameter && new URLSearchParams(queryOf(searchOf(url))).get(parameter);
  const text = `${value} `; // a fault may lie at its end
  const node = sheet(element("div", { className: "note error", role: "alert" },
    element("p", "", element("strong", "", describe(error))),
    value && element("pre", "",
      element("span", "faint", `${parameter}: `),
      colouredLine(text, "text", inUnits(text, where ? [where] : []))),
    value && otherMode(parameter, value)));
  return { title: "Error", node };
}

/** @param {boolean} isReturn whether the user has been at this history entry before */
async function show(isReturn) {
  const url = new URL(location.href);
  leave();
  showSearch(currentSearch());
  if (!view?.holds?.(url)) {
    view = undefined;
    loading.abort();
    const { signal } = (loading = new AbortController());
    main.ariaBusy = "true";
    forgetSnapshots();
    const next = await VIEWS[url.pathname.split("/")[1]](url, signal).catch((error) => errorView(url, error));
    if (signal.aborted) return;
    view = next;
    main.ariaBusy = "false";
    main.replaceChildren(view.node);
    document.title = view.title ? `${view.title} – irscan` : "irscan";
    if (!document.activeElement?.matches("input, select")) focusView();
  }
  arrive(isReturn, view.follow?.() ?? view.settled);
}

function focusView() {
  /** @type {HTMLElement | null} */ (main.querySelector(".scroller"))?.focus();
}

/** The reply does not matter here: `get` takes note of its snapshot, or of its absence. */
async function keepChecking() {
  if (!document.hidden) await get("/healthz", "", AbortSignal.timeout(MS_FOR_A_CHECK)).catch(() => undefined);
  setTimeout(keepChecking, MS_BETWEEN_CHECKS);
}

/**
 * Moves the focus to the next or the previous result; before the first comes the search box.
 * @param {1 | -1} direction
 */
function step(direction) {
  const steps = [...main.querySelectorAll("a.step")];
  const place = steps.findIndex((one) => one === document.activeElement);
  const next = place + direction < 0 ? box : (steps[place + direction] ?? steps.at(-1));
  if (steps.length > 0 && next instanceof HTMLElement) next.focus();
  return steps.length > 0;
}

/**
 * @param {string} key
 * @returns {boolean} whether it was taken
 */
function press(key) {
  const isTyping = document.activeElement instanceof HTMLInputElement;
  if (key === "/" && !isTyping) {
    box.focus();
    box.select();
    return true;
  }
  if (key === "Escape" && isTyping) {
    focusView();
    return true;
  }
  if (!isTyping && view?.press?.(key)) return true;
  return (key === "ArrowDown" || key === "ArrowUp") && step(key === "ArrowDown" ? 1 : -1);
}

addEventListener("keydown", (event) => {
  const isOurs = !event.ctrlKey && !event.metaKey && !event.altKey && !(event.target instanceof HTMLSelectElement);
  if (isOurs && !event.defaultPrevented && !event.isComposing && press(event.key)) event.preventDefault();
});

addEventListener("click", (event) => {
  const anchor = event.target instanceof Element && event.target.closest("a");
  if (!anchor || anchor.target || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  if (!Object.hasOwn(VIEWS, anchor.pathname.split("/")[1])) return;
  event.preventDefault();
  go(anchor.href, { quoted: anchor.dataset.quoted });
  if (anchor.matches(".row > .gutter")) focusView();
});

reloadButton.addEventListener("click", () => {
  view = undefined;
  show(true);
});

const root = document.documentElement;
root.dataset.theme = localStorage.getItem("theme") ?? "";
byId("theme", HTMLButtonElement).addEventListener("click", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const wanted = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = wanted === system ? "" : wanted;
  localStorage.setItem("theme", root.dataset.theme);
});

addEventListener("go", () => show(false));
addEventListener("popstate", () => show(true));
startSearchBox();
show(true);
setTimeout(keepChecking, MS_BETWEEN_CHECKS);
