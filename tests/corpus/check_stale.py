#!/usr/bin/env python3
"""Measures lint/stale-check on tests that were written for LLVM 21, with irscan on LLVM 22.

Of the opt tests that it flags, 95% must fail in real lit. And it must flag 95% of the tests that
check the old signature of llvm.lifetime.start or llvm.masked.load, which regular expressions find.
With --own-llvm, the LLVM that the tests were written for must give fewer than 20 findings.
"""

import argparse
import re
import sys
from collections import Counter
from pathlib import Path

from lint_tools import is_opt_test, lint, lit_results, run_lines

ONLY_THIS_RULE = ("--disable=all", "--enable=stale-check")
OLD_SIGNATURE = re.compile(
    r"([\w-]+?)(-NEXT|-SAME|-DAG|-LABEL|-COUNT-\d+)?:.*@llvm\."
    r"(lifetime\.start[^(\s]*\(i64|masked\.load[^(\s]*\(.*, i32 [^,>]+, )"
)


def checks_old_signature(path: Path) -> bool:
    text = path.read_text(errors="replace")
    lines = [line for line in text.splitlines() if "@llvm.lifetime" in line or "@llvm.mask" in line]
    checkers = [line for line in run_lines(text) if "FileCheck" in line] if lines else []
    enabled: set[str] = set()
    for line in checkers:
        lists = re.findall(r"check-prefix(?:es)?[= ]['\"]?([\w,-]+)", line)
        enabled.update(",".join(lists or ["CHECK"]).split(","))
    checks = (OLD_SIGNATURE.match(line.lstrip("; \t#/")) for line in lines)
    return any(check and check[1] in enabled for check in checks)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--irscan", type=Path, default=Path("build/irscan"))
    parser.add_argument("--tools", type=Path, default=Path("/usr/lib/llvm-22/bin"))
    parser.add_argument("--own-llvm", help="as for irscan's --llvm")
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    tree: Path = arguments.tree

    flagged = {found["path"] for found in lint(arguments.irscan, tree, *ONLY_THIS_RULE)["findings"]}
    opt_tests = [path for path in flagged if is_opt_test(tree / path)]
    results = lit_results(tree, opt_tests, arguments.tools, arguments.jobs)
    counts = Counter(results.values())
    for path in sorted(path for path, result in results.items() if result == "PASS"):
        print(f"flagged, but passes: {path}")
    print(f"{len(flagged)} tests flagged; the opt tests among them: {dict(counts)}")
    is_good = counts["FAIL"] > 0 and counts["FAIL"] >= 0.95 * (counts["FAIL"] + counts["PASS"])

    files = (path for path in tree.rglob("*") if path.is_file())
    old = {str(path.relative_to(tree)) for path in files if checks_old_signature(path)}
    for path in sorted(old - flagged):
        print(f"missed: {path}")
    print(f"{len(old & flagged)} of the {len(old)} tests that check an old signature are flagged")
    is_good &= len(old & flagged) >= 0.95 * len(old)

    if arguments.own_llvm:
        report = lint(arguments.irscan, tree, *ONLY_THIS_RULE, f"--llvm={arguments.own_llvm}")
        for found in report["findings"]:
            print(f"{found['path']}:{found['line']}: {found['message']}")
        print(f"{len(report['findings'])} findings with LLVM {report['llvm']}")
        is_good &= len(report["findings"]) < 20
    return 0 if is_good else 1


if __name__ == "__main__":
    sys.exit(main())
