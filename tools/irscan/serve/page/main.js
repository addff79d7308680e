// Shows the view that the address asks for, and handles the keys and links that all views share.
import { ApiError, describe, get, inUnits } from "./api.js";
import { go, queryIn } from "./addresses.js";
import { colouredLine } from "./code.js";
import { byId, element, sheet } from "./dom.js";
import { pathView } from "./folder.js";
import { overviewView } from "./overview.js";
import { listingView, resultsView } from "./results.js";
import { rulesView } from "./rules.js";
import { box, showQuery, startSearchBox } from "./search_box.js";

const SECONDS_BETWEEN_CHECKS = 3;

/** @type {Record<string, (url: URL, signal: AbortSignal) => Promise<View>>} */
const VIEWS = {
  "": overviewView,
  search: (url, signal) => (queryIn(url) ? resultsView : overviewView)(url, signal),
  match: (url, signal) => (queryIn(url) ? resultsView : overviewView)(url, signal),
  more: listingView,
  xref: pathView,
  rules: rulesView,
};

const main = byId("view", HTMLElement);
const changed = byId("changed", HTMLButtonElement);

/** @type {View | undefined} */
let view;
let loading = new AbortController();
let shownGeneration = 0;

/**
 * @param {URL} url
 * @param {unknown} error
 * @returns {View}
 */
function errorView({ searchParams: given }, error) {
  const query = given.get("pattern") || given.get("q") || given.get("full") || undefined;
  const where = error instanceof ApiError && error.where;
  const text = `${query} `; // a fault may lie at its end
  const node = sheet(element("div", { className: "note error", role: "alert" },
    element("p", "", element("strong", "", describe(error))),
    query && where && element("pre", "", colouredLine(text, "text", inUnits(text, [where])))));
  return { title: "Error", query, node };
}

async function show() {
  const url = new URL(location.href);
  if (view?.follow?.(url)) return;
  view = undefined;
  loading.abort();
  const { signal } = (loading = new AbortController());
  main.ariaBusy = "true";
  checkForChanges(true);
  const next = await VIEWS[url.pathname.split("/")[1]](url, signal).catch((error) => errorView(url, error));
  if (signal.aborted) return;
  view = next;
  main.ariaBusy = "false";
  main.replaceChildren(view.node);
  document.title = view.title ? `${view.title} – irscan` : "irscan";
  showQuery(view.query);
  const scroller = main.querySelector(".scroller");
  if (scroller instanceof HTMLElement && document.activeElement !== box) scroller.focus();
  view.follow?.(url);
  if (scroller && history.state?.scroll) scroller.scrollTop = history.state.scroll;
}

/** @param {boolean} isNewView */
async function checkForChanges(isNewView) {
  const health = await get("/healthz", "").catch(() => undefined);
  if (health && isNewView) shownGeneration = health.generation;
  changed.hidden = !health || health.generation === shownGeneration;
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
  const isTyping = document.activeElement === box;
  if (key === "/" && !isTyping) {
    box.focus();
    box.select();
    return true;
  }
  if (key === "Escape" && isTyping) {
    /** @type {HTMLElement | null} */ (main.querySelector(".scroller"))?.focus();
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
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  if (!Object.hasOwn(VIEWS, anchor.pathname.split("/")[1])) return;
  event.preventDefault();
  go(anchor.href);
  if (anchor.matches(".row > .gutter")) /** @type {HTMLElement | null} */ (anchor.closest(".scroller"))?.focus();
});

changed.addEventListener("click", () => {
  history.replaceState({ scroll: main.querySelector(".scroller")?.scrollTop }, "");
  view = undefined;
  show();
});

const root = document.documentElement;
root.dataset.theme = localStorage.getItem("theme") ?? "";
byId("theme", HTMLButtonElement).addEventListener("click", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const wanted = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = wanted === system ? "" : wanted;
  localStorage.setItem("theme", root.dataset.theme);
});

addEventListener("popstate", show);
setInterval(() => document.hidden || checkForChanges(false), SECONDS_BETWEEN_CHECKS * 1000);
startSearchBox();
show();
