#!/usr/bin/env python3
"""Check irscan on real logs of clang -O2 -mllvm -print-after-all.

For each source file, with and without -print-module-scope: the log must be clean, and a fault
planted in one random dump must be reported there, on its line, and nowhere else.
"""
import argparse
import json
import random
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

BANNER = re.compile(r"(?:[;#] )?\*\*\* IR Dump After (.*) \*\*\*")
SCOPES: list[list[str]] = [[], ["-mllvm", "-print-module-scope"]]
FAULTS = ["  %planted = add i32 %planted, 1", "  %planted = add i32 %undefined, 1"]


def failures(irscan: Path, lines: list[str]) -> tuple[int, list[dict[str, Any]]]:
    command: list[str | Path] = [irscan, "-", "--no-index", "--report=json"]
    run = subprocess.run(command, input="\n".join(lines), stdout=subprocess.PIPE, text=True)
    modules = json.loads(run.stdout)["modules"]
    return len(modules), [module for module in modules if module["status"] != "ok"]


def returns_by_dump(lines: list[str]) -> list[tuple[str, int]]:
    """The title of each dump of whole functions, with the index of its first `ret`."""
    found, title, in_function = [], "", False
    for index, line in enumerate(lines):
        if banner := BANNER.match(line):
            title, in_function = banner[1], False
        in_function = in_function or line.startswith("define ")
        if title and in_function and line.startswith("  ret "):
            found.append((title, index))
            title = ""
    return found


def check_log(irscan: Path, lines: list[str], plantings: int) -> bool:
    dumps, failing = failures(irscan, lines)
    for module in failing[:3]:
        print(f"  not clean: {module['part']}: {module['diagnostics'][0]['message']}")
    named = 0
    for title, index in random.sample(returns_by_dump(lines), plantings):
        _, found = failures(irscan, [*lines[:index], random.choice(FAULTS), *lines[index:]])
        named += (
            len(found) == 1
            and found[0]["status"] == "unexpected"
            and found[0]["part"].startswith(title)
            and found[0]["diagnostics"][0]["line"] == index + 1
        )
    print(f"  {dumps} dumps, {len(failing)} failing; {named} of {plantings} planted faults named")
    return not failing and named == plantings


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, nargs="+", metavar="SOURCE")
    parser.add_argument("--irscan", type=Path, default=Path("build/irscan"))
    parser.add_argument("--clang", default="clang-22", help="the compiler, with any flags")
    parser.add_argument("--plantings", type=int, default=10)
    args = parser.parse_args()

    random.seed(1)
    passed = True
    for source in args.sources:
        for scope in SCOPES:
            print(source, *scope)
            flags = ["-O2", "-c", "-o", "/dev/null", "-mllvm", "-print-after-all", *scope]
            command = [*args.clang.split(), *flags, source]
            log = subprocess.run(command, stderr=subprocess.PIPE, text=True, check=True).stderr
            passed &= check_log(args.irscan.resolve(), log.split("\n"), args.plantings)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
