#!/usr/bin/env python3
"""Hold irscan's verdicts against those of LLVM's own tools.

VERDICTS.tsv has a line for each .ll and .bc file: its path below ROOT, the verdict of llvm-as (of
opt, for bitcode), the line of a parse error or 0, and the start of the first message.
"""
import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple


class Said(NamedTuple):
    verdict: str
    line: int
    message: str


def read_expected(table: Path) -> dict[str, Said]:
    rows = (line.split("\t") for line in table.read_text().split("\n") if line)
    return {path: Said(verdict, int(line), message) for path, verdict, line, message in rows}


def difference(module: dict[str, Any] | None, expected: Said) -> str | None:
    if module is None:
        return "not reported as one module"
    if module["verdict"] != expected.verdict:
        return f"{module['verdict']}, not {expected.verdict}"
    if expected.verdict in ("valid", "fatal"):
        return None
    errors = [d for d in module["diagnostics"] if d["severity"] == "error"]
    if expected.line and errors[0]["line"] != expected.line:
        return f"line {errors[0]['line']}, not {expected.line}"
    # The tools print a warning about dropped debug info before the first error.
    # irscan puts the producer of newer bitcode in its own words.
    start = expected.message.partition(" (Producer")[0]
    if "ignoring debug info" not in start and start not in errors[0]["message"]:
        return f"says {errors[0]['message']!r}, not {expected.message!r}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, metavar="ROOT")
    parser.add_argument("verdicts", type=Path, metavar="VERDICTS.tsv")
    parser.add_argument("--irscan", type=Path, default=Path("build/irscan"))
    parser.add_argument("--llvm", default="builtin", metavar="WHICH")
    args = parser.parse_args()

    command = [args.irscan.resolve(), ".", "--no-index", "--ignore-run-lines", "--report=json",
               "--llvm", args.llvm]
    report = json.loads(subprocess.run(command, cwd=args.root, stdout=subprocess.PIPE).stdout)
    modules = {module["path"]: module for module in report["modules"] if module["part"] is None}
    expected = read_expected(args.verdicts)
    differences = 0
    for path, said in expected.items():
        if text := difference(modules.get(path), said):
            print(f"{path}: {text}")
            differences += 1
    print(f"{differences} of {len(expected)} files differ in verdict, line or first message")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
