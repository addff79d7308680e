// The fields beneath the search box: one for each filter that is in force.
import { byId, element } from "./dom.js";

export const filterRow = byId("filters", HTMLElement);

/** @param {Filter} filter */
function field({ name, value }) {
  const input = element("input", { name, value, autocomplete: "off", autocapitalize: "off", spellcheck: false });
  if (name === "where") input.placeholder = "only files that this query finds: path:X86";
  const label = element("label", "", name, input);
  const remove = () => {
    label.remove();
    filterRow.dispatchEvent(new Event("input"));
  };
  if (name === "ordered" || name === "poison_lanes") Object.assign(input, { type: "checkbox", value: "true", checked: value === "true" });
  else if (name !== "where") label.append(element("button", { ariaLabel: `Remove ${name}`, onclick: remove }, "×"));
  return label;
}

/**
 * A pattern's filters are offered even when they are empty.
 * @param {Pick<Search, "mode" | "filters">} search
 */
export function showFilters({ mode, filters }) {
  const offered = ["where", "ordered", "poison_lanes"].map((name) => filters.find((one) => one.name === name) ?? { name, value: "" });
  filterRow.replaceChildren(...(mode === "pattern" ? offered : filters).map(field));
}

/** @returns {Filter[]} */
export function typedFilters() {
  return [...filterRow.querySelectorAll("input")]
    .filter(({ type, checked, value }) => (type === "checkbox" ? checked : value.trim()))
    .map(({ name, value }) => ({ name, value: value.trim() }));
}
