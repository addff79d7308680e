// Builds elements. Strings only ever become text nodes, so no file or name can become markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} properties a string is the class
 * @param {(Child | Child[])[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = document.createElement(tag);
  if (typeof properties !== "string") Object.assign(made, properties);
  else if (properties) made.className = properties;
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

/**
 * @param {string} href
 * @param {string} className with "step", the arrow keys stop at it
 * @param {(Child | Child[])[]} children
 */
export function link(href, className, ...children) {
  return element("a", { href, className }, ...children);
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page lacks #${id}`);
  return found;
}

/**
 * A column of content that scrolls.
 * @param {(Child | Child[])[]} children
 */
export function sheet(...children) {
  return element("div", { className: "scroller", tabIndex: -1 }, element("div", "sheet", ...children));
}

/** @param {string} name a verdict, status or severity */
export function badge(name) {
  return element("span", `badge ${name}`, name);
}

/** @param {number} number */
export function withCommas(number) {
  return number.toLocaleString("en-US");
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun) {
  return `${withCommas(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {number} bytes */
export function sizeInWords(bytes) {
  if (bytes < 1e3) return counted(bytes, "byte");
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
