// What a history entry remembers besides its address: the search and the hit that led to it, the
// version of its file, and the user's place in it. The place is not in the entry's own state,
// because Back and Forward tell the page that an entry is left only once that state can no longer
// be written.
import { searchOf } from "./addresses.js";

const MOST_PLACES = 100;
const SCROLLERS = "main .scroller, main .references";
/** Links in a file's lines come and go as it scrolls, so they cannot be counted. */
const LINKS = "main a:not(.source a)";

/** @typedef {{scrolls: [number, number][], focus: number}} Position */

/** The entry whose view is on the screen; none while a view loads. */
let shownEntry = 0;
let hasUserMoved = false;

/** @returns {Search} */
export function currentSearch() {
  const url = new URL(location.href);
  const saysItself = /^\/(search|match|more\/.*)?$/.test(url.pathname);
  return saysItself ? searchOf(url) : (history.state?.search ?? { mode: "text", text: "", filters: [] });
}

/**
 * Goes to an address of the page without loading the page again.
 * @param {string} address
 * @param {{replace?: boolean, quoted?: string}} [how] `quoted` is what a link showed of its line
 */
export function go(address, { replace = false, quoted } = {}) {
  const search = currentSearch();
  if (replace || new URL(address, location.href).href === location.href)
    history.replaceState({ ...history.state, search, quoted }, "", address);
  else history.pushState({ search, quoted }, "", address);
  dispatchEvent(new Event("go"));
}

/**
 * A line and column mean something only in the text that the entry showed before. So if that has
 * changed, this takes the name's position out of the address.
 * @param {string | null} version of the file that the entry shows now
 */
export function addressForVersion(version) {
  const url = new URL(location.href);
  if ((history.state?.version ?? version) !== version) for (const name of ["at", "start"]) url.searchParams.delete(name);
  history.replaceState({ ...history.state, version }, "", url);
  return url;
}

/** @returns {Map<number, Position>} the latest last */
function savedPositions() {
  return new Map(JSON.parse(sessionStorage.getItem("positions") ?? "[]"));
}

/** Saves the user's place in the view that is on the screen. */
export function leave() {
  if (!shownEntry) return;
  const positions = savedPositions();
  positions.delete(shownEntry);
  positions.set(shownEntry, {
    scrolls: [...document.querySelectorAll(SCROLLERS)].map((node) => [node.scrollLeft, node.scrollTop]),
    focus: [...document.querySelectorAll(LINKS)].findIndex((one) => one === document.activeElement),
  });
  sessionStorage.setItem("positions", JSON.stringify([...positions].slice(-MOST_PLACES)));
  shownEntry = 0;
}

/** @param {Position} position */
function restore({ scrolls, focus }) {
  document.querySelectorAll(SCROLLERS).forEach((node, number) => node.scrollTo(...(scrolls[number] ?? [0, 0])));
  /** @type {HTMLElement | undefined} */ (document.querySelectorAll(LINKS)[focus])?.focus({ preventScroll: true });
}

/**
 * Call it once the current entry's view is on the screen.
 * @param {boolean} isReturn whether to put the user back in the saved place
 * @param {Promise<unknown>} [settled] the view grows until then, so the place is taken again
 */
export async function arrive(isReturn, settled) {
  if (!history.state?.entry) history.replaceState({ ...history.state, entry: 1 + Math.random() }, "");
  const entry = (shownEntry = history.state.entry);
  const position = isReturn && savedPositions().get(entry);
  if (!position) return;
  hasUserMoved = false;
  restore(position);
  await settled;
  if (entry === shownEntry && !hasUserMoved) restore(position);
}

history.scrollRestoration = "manual";
for (const type of ["keydown", "pointerdown", "wheel"]) addEventListener(type, () => (hasUserMoved = true));
addEventListener("pagehide", leave);
addEventListener("pageshow", ({ persisted }) => persisted && arrive(false));
