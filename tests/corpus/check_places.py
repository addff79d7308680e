#!/usr/bin/env python3
"""Count the verifier's diagnostics in .ll files that have a line, and check those lines.

Where LLVM printed an instruction, the text at the reported place must start as one of the printed
instructions does: with the same name, or else the same opcode.
"""
import argparse
import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

ONLY_ENCLOSING = "the fault is somewhere in this function"
INSTRUCTION_START = re.compile(r'\s*(?:(%[-\w$.]+|%"[^"]*")\s*=\s*)?(#?\w+)')


def starts_alike(written: str, printed: str) -> bool:
    one, other = INSTRUCTION_START.match(written), INSTRUCTION_START.match(printed)
    if not one or not other:
        return False
    if one[1] and other[1] and not other[1][1].isdigit():
        return one[1] == other[1]
    # A call of llvm.dbg.* is printed as the record that it became.
    return one[2] == other[2] or (other[2].startswith("#dbg_") and "@llvm.dbg." in written)


def classify(diagnostic: dict[str, Any], lines: list[bytes]) -> str:
    if diagnostic["line"] is None:
        return "no line"
    if diagnostic.get("hint") == ONLY_ENCLOSING:
        return "the enclosing function"
    printed = [line for line in diagnostic.get("detail", "").split("\n") if line.startswith("  ")]
    if not printed:
        return "the construct"
    written = lines[diagnostic["line"] - 1][diagnostic["column"] - 1 :].decode(errors="replace")
    agrees = any(starts_alike(written, line) for line in printed)
    return "the construct, as printed" if agrees else "something else than was printed"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, metavar="ROOT")
    parser.add_argument("--irscan", type=Path, default=Path("build/irscan"))
    parser.add_argument("--list", action="store_true", help="list those not at their construct")
    args = parser.parse_args()

    command = [args.irscan.resolve(), ".", "--no-index", "--report=json", "--include", "*.ll"]
    report = json.loads(subprocess.run(command, cwd=args.root, stdout=subprocess.PIPE).stdout)
    counts: Counter[str] = Counter()
    for module in report["modules"]:
        if module["verdict"] not in ("invalid", "broken-debug-info"):
            continue
        lines = (args.root / module["path"]).read_bytes().split(b"\n")
        for diagnostic in module["diagnostics"]:
            if diagnostic["severity"] == "error":
                kind = classify(diagnostic, lines)
                counts[kind] += 1
                if args.list and not kind.startswith("the construct"):
                    print(f"{module['path']}:{diagnostic['line']}: {kind}: {diagnostic['message']}")
    for kind, count in counts.most_common():
        print(f"{count:6} {count / counts.total():6.1%}  {kind}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
