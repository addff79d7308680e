// Says so when what the page shows may no longer be true. Every reply names the snapshot of the
// tree that it comes from, so a view is out of date once two have been named since it began to load.
import { byId } from "./dom.js";

export const reloadButton = byId("changed", HTMLButtonElement);
const away = byId("away", HTMLElement);
const refused = byId("refused", HTMLElement);

const snapshots = new Set();

export function forgetSnapshots() {
  snapshots.clear();
  reloadButton.hidden = true;
}

/**
 * @param {Response | null} response null if the server did not answer
 * @param {boolean} isForView a view that lacks a reply is out of date once the server is back
 */
export function hear(response, isForView) {
  const snapshot = response?.headers.get("Irscan-Snapshot");
  if (snapshot) snapshots.add(snapshot);
  if (response?.status === 409 || (!snapshot && isForView)) snapshots.add("another");
  away.hidden = response !== null;
  refused.hidden = response?.status !== 401;
  reloadButton.hidden = !snapshot || snapshots.size < 2;
}
