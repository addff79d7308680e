// The page's addresses, which are OpenGrok's. A file's `address` is its path, already encoded.
import { element, link } from "./dom.js";

/** @typedef {Record<string, string | number | null | undefined>} Values */

/** The parameters that say what is searched for, as opposed to which page of it is shown. */
const QUERY_NAMES = ["q", "full", "defs", "refs", "path", "type", "project", "pattern", "where", "ordered"];

/**
 * A query string of the values that are not empty, after the `encoded` one.
 * @param {Values} values
 */
export function parameters(values, encoded = "") {
  const pairs = Object.entries(values).flatMap(([name, value]) =>
    value || value === 0 ? [`${name}=${encodeURIComponent(value).replace(/%3A|%2F/g, decodeURIComponent)}`] : []);
  return [encoded, ...pairs].filter(Boolean).join("&");
}

/** @param {URL} url */
export function queryIn(url) {
  const wanted = [...url.searchParams].filter(([name, value]) => value && QUERY_NAMES.includes(name));
  return wanted.map(([name, value]) => parameters({ [name]: value })).join("&");
}

/**
 * One name means the same to OpenGrok's `full`; anything more needs irscan's own `q`.
 * @param {string} query
 */
export function searchAddress(query) {
  return `/search?${parameters(/^[\w.]+$/.test(query) ? { full: query } : { q: query })}`;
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
  return `${url.pathname}?${parameters(values, kept.toString())}`;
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

/**
 * Goes to an address of the page without loading the page again.
 * @param {string} address
 * @param {{replace?: boolean}} [how]
 */
export function go(address, { replace = false } = {}) {
  history.replaceState({ scroll: document.querySelector(".scroller")?.scrollTop }, "");
  if (replace) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}
