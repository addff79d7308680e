#!/usr/bin/env python3
"""Plants one fault in each of some random passing tests, and counts those that irscan pins down.

Half the faults are for the parser and half for the verifier, and a tenth go into tests that run
under `not llc`, where a failure must not be excused. A fault is found when a module of its file is
unexpected and has an error on the planted line. The tree is only read; the copies are temporary.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PARSER_FAULT = b"  %planted = frobnicate i32 0, 1\n"
VERIFIER_FAULT = b"  %planted = add i32 %planted, 1\n"

# A function's header, and the label of its entry block if it has one.
ENTRY = re.compile(
    rb'^define .*\{[ \t]*\n(?:(?:[ \t]*(?:;.*)?\n)*[ \t]*(?:[-\w.$]+|".*"):[ \t]*(?:;.*)?\n)?', re.M
)
UNDER_NOT_LLC = re.compile(rb"RUN:\s*not (?:--crash )?llc\b")


@dataclass
class Fault:
    path: str
    line: int
    text: bytes


def scan(irscan: Path, root: Path, *flags: str) -> dict[str, list[dict[str, Any]]]:
    """The modules of each file, by its path below `root`."""
    command = [str(irscan.resolve()), "scan", "--no-index", "--report=json", *flags, "."]
    run = subprocess.run(command, cwd=root, stdout=subprocess.PIPE, check=False)
    if run.returncode > 1:
        sys.exit(f"irscan failed on {root}")
    files: dict[str, list[dict[str, Any]]] = {}
    for module in json.loads(run.stdout)["modules"]:
        files.setdefault(module["path"], []).append(module)
    return files


def is_own_input(text: bytes) -> bool:
    """Whether some command other than FileCheck is given the test's own file."""
    script = b"\n".join(re.findall(rb"RUN:(.*)", text)).replace(b"\\\n", b"")
    return re.search(rb"%s(?![.\w])", re.sub(rb"FileCheck[^|\n]*", b"", script)) is not None


def takes_any_failure(text: bytes) -> bool:
    """Whether the test would pass with a fault too: it is XFAIL, or checks nothing under `not`."""
    unchecked = UNDER_NOT_LLC.search(text) is not None and b"FileCheck" not in text
    return unchecked or re.search(rb"XFAIL:\s*\*", text) is not None


def plant(path: str, text: bytes, fault: bytes, chance: random.Random) -> Fault:
    place = chance.choice(list(ENTRY.finditer(text))).end()
    return Fault(path, text.count(b"\n", 0, place) + 1, text[:place] + fault + text[place:])


def choose_faults(root: Path, passing: list[str], count: int, seed: int) -> list[Fault]:
    chance = random.Random(seed)
    chance.shuffle(passing)
    wanted = {True: count // 10, False: count - count // 10}
    faults: list[Fault] = []
    for path in passing:
        text = (root / path).read_bytes()
        under_not = UNDER_NOT_LLC.search(text) is not None
        is_fit = is_own_input(text) and not takes_any_failure(text) and ENTRY.search(text)
        if wanted[under_not] > 0 and is_fit:
            wanted[under_not] -= 1
            fault = VERIFIER_FAULT if wanted[under_not] % 2 else PARSER_FAULT
            faults.append(plant(path, text, fault, chance))
        if len(faults) == count:
            return faults
    sys.exit(f"{root} has too few passing tests for {count} faults")


def is_found(fault: Fault, modules: list[dict[str, Any]]) -> bool:
    return any(
        module["status"] == "unexpected" and diagnostic["line"] == fault.line
        for module in modules
        for diagnostic in module["diagnostics"]
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", type=Path, help="a tree of lit tests, such as llvm/test")
    parser.add_argument("--irscan", type=Path, default=Path("build/irscan"))
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    passing = [
        path
        for path, modules in scan(arguments.irscan, arguments.tests).items()
        if path.endswith(".ll") and all(module["status"] == "ok" for module in modules)
    ]
    faults = choose_faults(arguments.tests, passing, arguments.count, arguments.seed)
    with tempfile.TemporaryDirectory() as folder:
        for fault in faults:
            copy = Path(folder, fault.path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(fault.text)
        results = scan(arguments.irscan, Path(folder))

    missed = [fault for fault in faults if not is_found(fault, results[fault.path])]
    for fault in missed:
        seen = "; ".join(f"{each['status']}: {each['reason']}" for each in results[fault.path])
        print(f"missed {fault.path}:{fault.line}: {seen}")
    print(f"{len(faults) - len(missed)} of {len(faults)} faults are unexpected, on the planted line")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
