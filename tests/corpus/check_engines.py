#!/usr/bin/env python3
"""Hold irscan's two engines against each other on a tree.

They must give each module the same verdict and status, and lint must find the same. Modules with a
summary (`^0 = ...`) are only counted, since the engine for any LLVM does not read those lines.
"""
import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

UNREAD_SUMMARY = "parser/the-summary-was-not-checked"


def report(program: Path, engine: str, llvm: str, *words: str | Path) -> dict[str, Any]:
    run = subprocess.run([program, *words, "--no-index", "--report=json"], stdout=subprocess.PIPE,
                         env={**os.environ, "IRSCAN_ENGINE": engine, "IRSCAN_LLVM": llvm}, check=False)
    parsed: dict[str, Any] = json.loads(run.stdout)
    return parsed


def outcome(module: dict[str, Any]) -> tuple[Any, ...]:
    rules = [diagnostic["rule"] for diagnostic in module["diagnostics"]]
    return module["path"], module["verdict"], module["status"], rules


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("irscan", type=Path, help="a build that has engine/tuned/")
    parser.add_argument("tree", type=Path)
    parser.add_argument("--untuned", type=Path,
                        help="a build without it; by default, irscan with IRSCAN_ENGINE=any")
    parser.add_argument("--llvm", default="builtin", metavar="WHICH",
                        help="a library of the built-in release, for the other engine to load")
    options = parser.parse_args()
    engines = [(options.irscan, "tuned", "builtin"),
               (options.untuned or options.irscan, "any", options.llvm)]

    tuned, other = (report(*engine, "scan", options.tree)["modules"] for engine in engines)
    differing = summaries = diagnostics = same_line = same_function = 0
    for ours, theirs in zip(tuned, other, strict=True):
        if UNREAD_SUMMARY in outcome(theirs)[-1]:
            summaries += 1
        elif outcome(ours) != outcome(theirs):
            differing += 1
            print(f"tuned: {outcome(ours)}\nany:   {outcome(theirs)}")
        else:
            for first, second in zip(ours["diagnostics"], theirs["diagnostics"]):
                if first["rule"].startswith("verifier/") and first["line"]:
                    diagnostics += 1
                    same_line += first["line"] == second["line"]
                    same_function += first["function"] == second["function"]
    print(f"{differing} of {len(tuned):,} modules differ; {summaries} with a summary are left aside")
    print(f"of {diagnostics:,} diagnostics that the verifier gave a line, {same_line:,} have the same "
          f"line and {same_function:,} the same function")

    findings = [{json.dumps(finding) for finding in
                 report(*engine, "lint", options.tree, "--enable", "all")["findings"]}
                for engine in engines]
    for finding in sorted(findings[0] ^ findings[1]):
        print("only tuned:" if finding in findings[0] else "only any:  ", finding)
    print(f"{len(findings[0] ^ findings[1])} of {len(findings[0]):,} lint findings differ")
    return 0 if tuned and differing == 0 and findings[0] == findings[1] else 1


if __name__ == "__main__":
    sys.exit(main())
