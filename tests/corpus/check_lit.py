#!/usr/bin/env python3
"""Compares irscan's statuses with what real lit makes of the same tests.

A test that fails in lit must have an unexpected module, and one that passes must have none. There
is one exception, in which irscan is stricter than lit on purpose: a test that passes although the
tools drop its broken debug info, and nothing checks why. Those are counted apart.

The tests are generated, or else copied from the folders given, such as llvm/test/Verifier. The tools
must be of the LLVM that irscan uses. The script fails if a status is wrong, or if more than 5% of
the tests are unknown.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from lit_generator import make_test
from plant_faults import scan

CONFIGURATION = """
import lit.formats
config.name = "tests"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".ll", ".test", ".mir"]
config.excludes = ["Inputs"]
config.environment["PATH"] = {tools!r} + ":/usr/bin:/bin"
config.environment["LLVM_DISABLE_SYMBOLIZATION"] = "1"
config.test_exec_root = {output!r}
"""


def run_lit(lit: Path, work: Path, tools: Path, jobs: int) -> dict[str, str]:
    """Each test's result, such as PASS, by its path below work/tests."""
    results = work / "lit.json"
    if not results.exists():
        text = CONFIGURATION.format(tools=str(tools), output=str(work / "output"))
        (work / "tests/lit.cfg").write_text(text)
        command = [str(lit), f"-j{jobs}", "-o", str(results), str(work / "tests")]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=False)
    tests = json.loads(results.read_text())["tests"]
    return {test["name"].removeprefix("tests :: "): test["code"] for test in tests}


def has_unchecked_debug_info(module: dict[str, Any]) -> bool:
    return module["verdict"] == "broken-debug-info" and "nothing checks why" in module["reason"]


def compare(result: str, modules: list[dict[str, Any]]) -> str:
    fails = result in ("FAIL", "XPASS", "UNRESOLVED")
    unexpected = [module for module in modules if module["status"] == "unexpected"]
    if not unexpected and any(module["status"] == "unknown" for module in modules):
        return "unknown"
    if fails == bool(unexpected):
        return "agrees"
    if result == "PASS" and all(map(has_unchecked_debug_info, unexpected)):
        return "stricter on purpose"
    return "wrong"


def write_tests(tests: Path, folders: list[Path], count: int, seed: int) -> None:
    tests.mkdir(parents=True)
    for folder in folders:
        shutil.copytree(folder, tests / folder.name, ignore=shutil.ignore_patterns("lit.local.cfg"))
    for number in range(0 if folders else count):
        (tests / f"{number:04}.ll").write_text(make_test(seed, number))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="*")
    parser.add_argument("--irscan", type=Path, default=Path("build/irscan"))
    parser.add_argument("--llvm", default="builtin", help="as for irscan; --tools must be its own")
    parser.add_argument("--lit", type=Path, default=Path("/usr/lib/llvm-22/bin/lit"))
    parser.add_argument("--tools", type=Path, default=Path("/usr/lib/llvm-22/bin"))
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--keep", type=Path, help="a folder for tests and lit's results, to reuse")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as temporary:
        work = (arguments.keep or Path(temporary)).resolve()
        if not (work / "tests").exists():
            write_tests(work / "tests", arguments.folders, arguments.count, arguments.seed)
        results = run_lit(arguments.lit, work, arguments.tools, arguments.jobs)
        files = scan(arguments.irscan, work / "tests", f"--llvm={arguments.llvm}")

    outcomes: Counter[str] = Counter()
    for path, result in sorted(results.items()):
        modules = files.get(path, [])
        outcome = compare(result, modules)
        outcomes[outcome] += 1
        if outcome != "agrees":
            seen = "; ".join(f"{module['status']}: {module['reason']}" for module in modules)
            print(f"{outcome}: {path}: lit says {result}; {seen or 'no module'}")
    print(f"lit: {dict(Counter(results.values()).most_common())}")
    print(f"irscan: {dict(outcomes.most_common())}")
    return 1 if outcomes["wrong"] > 0 or outcomes["unknown"] > len(results) / 20 else 0


if __name__ == "__main__":
    sys.exit(main())
