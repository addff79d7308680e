// The checks in LLVM's verifier, each with its source and the tests that trigger it.
import { atom, fileAddress, intrinsicAddress, searchAddress } from "./addresses.js";
import { element, link } from "./dom.js";

const MOST_TESTS = 5;
const COVERAGE = { covered: "triggered", ambiguous: "perhaps triggered", uncovered: "not triggered" };

/** @param {string} code */
function unindented(code) {
  const indent = /^[ \t]*/.exec(code)?.[0] ?? "";
  return code.trimEnd().split("\n").map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line)).join("\n");
}

/** @param {Check} check */
export function checkArticle({ message, coverage, file, line, function: within, cases, same_message_lines: twins, code, rule, tests }) {
  return element("article", "result site",
    element("h3", "", message, element("span", `badge ${coverage}`, COVERAGE[coverage])),
    element("p", "faint",
      element("span", "", `${file.split("/").at(-1)}:${line}, in ${within}`),
      cases.map((name) => (name.startsWith("llvm.") ? link(intrinsicAddress(name), "", name) : element("span", "", name))),
      coverage === "ambiguous" && element("span", "", `The same message comes from line ${twins.join(", ")}.`)),
    element("pre", "", unindented(code)),
    tests.length > 0 && element("p", "tests",
      tests.slice(0, MOST_TESTS).map((test) => link(fileAddress(test, test.line), "step", test.path)),
      tests.length > MOST_TESTS && link(searchAddress(atom("rule", rule)), "step", "… all the files with this message")));
}

export function withoutSource() {
  return element("p", "faint", "To see the verifier's checks, give irscan serve LLVM's Verifier.cpp with --source.");
}
