// The page's addresses, which are OpenGrok's. A file's `address` is its path, already encoded.
import { element, link } from "./dom.js";

/** @typedef {Record<string, string | number | null | undefined>} Values */

/** For each kind of search, the parameters that narrow it besides what the search box holds. */
const FILTERS = {
  text: ["full", "defs", "refs", "path", "type", "project", "cause", "hist"],
  pattern: ["where", "ordered", "poison_lanes"],
};

/** One name means the same to OpenGrok's `full` as to irscan's own `q`. */
const ONE_NAME = /^[\w.]+$/;

/**
 * A query string of the values that are not empty, after the `encoded` one.
 * @param {Values} values
 */
export function parameters(values, encoded = "") {
  const pairs = Object.entries(values).flatMap(([name, value]) =>
    value || value === 0 ? [`${name}=${encodeURIComponent(value).replace(/%3A|%2F/g, decodeURIComponent)}`] : []);
  return [encoded, ...pairs].filter(Boolean).join("&");
}

/**
 * What an address searches for, as opposed to which page of it is shown.
 * @param {URL} url
 * @returns {Search}
 */
export function searchOf({ pathname, searchParams: given }) {
  const mode = pathname === "/match" || given.has("pattern") ? "pattern" : "text";
  const text = given.get(mode === "pattern" ? "pattern" : "q") ?? "";
  const filters = FILTERS[mode].flatMap((name) => given.getAll(name).filter(Boolean).map((value) => ({ name, value })));
  const isInBox = !text && filters[0]?.name === "full" && ONE_NAME.test(filters[0].value);
  return isInBox ? { mode, text: filters[0].value, filters: filters.slice(1) } : { mode, text, filters };
}

/**
 * Its parameters, which are the same for the page and for the API.
 * @param {Search} search
 */
export function queryOf({ mode, text, filters }) {
  const isFull = ONE_NAME.test(text) && !filters.some(({ name }) => name === "full");
  const first = parameters({ [mode === "pattern" ? "pattern" : isFull ? "full" : "q"]: text });
  return filters.reduce((query, { name, value }) => parameters({ [name]: value }, query), first);
}

/**
 * @param {string} text
 * @param {Values} [filters]
 */
export function searchAddress(text, filters = {}) {
  return `/search?${parameters(filters, queryOf({ mode: "text", text, filters: [] }))}`;
}

/**
 * Searches one folder. The filter `path:` would also find others whose paths contain its own.
 * @param {Place} folder
 * @param {string} text
 */
export function searchIn({ address }, text) {
  return searchAddress(text) + (address && `&project=${address}/`);
}

/** @param {string} name */
export function intrinsicAddress(name) {
  return `/intrinsic/${encodeURIComponent(name)}`;
}

/**
 * @param {string} field
 * @param {string} value
 */
export function atom(field, value) {
  return `${field}:${/^[\w./-]+$/.test(value) ? value : `"${value.replace(/["\\]/g, "\\$&")}"`}`;
}

/**
 * @param {{address: string, part?: string | null}} file
 * @param {number | null} [line]
 * @param {Values} [values]
 */
export function fileAddress(file, line, values) {
  const query = parameters({ part: file.part, ...values });
  return `/xref/${file.address}${query && `?${query}`}${line ? `#${line}` : ""}`;
}

/**
 * The address of the file or folder in a page's address.
 * @param {URL} url
 */
export function addressIn(url) {
  const path = url.pathname.replace(/^\/\w+\/*|\/+$/g, "");
  return path.replace(/[&+]/g, encodeURIComponent);
}

/**
 * @param {URL} url
 * @param {Values} values
 */
export function withParameters(url, values) {
  const kept = new URLSearchParams(url.search);
  for (const name of Object.keys(values)) kept.delete(name);
  const query = parameters(values, kept.toString());
  return url.pathname + (query && `?${query}`);
}

/**
 * A path in which each folder leads to its listing.
 * @param {Place} place
 */
export function trail({ path, address }) {
  const addresses = address.split("/");
  const names = path.split("/");
  const folders = names.slice(0, -1).flatMap((name, depth) =>
    [link(`/xref/${addresses.slice(0, depth + 1).join("/")}/`, "", name), "/"]);
  return element("span", "trail", folders, element("strong", "", names.at(-1)));
}
