#!/usr/bin/env python3
"""Runs `irscan lint --fix` on a copy of a tree, with the suffixes of intrinsics too.

No module's verdict may change, the patch of --diff must give the same files, and a second run must
change nothing. An opt test whose only fixes were suffixes must pass in real lit if it did before.
"""

import argparse
import filecmp
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from lint_tools import is_opt_test, lint, lit_results
from plant_faults import scan

SUFFIXES = "--enable=wrong-intrinsic-suffix"


def verdicts(irscan: Path, tree: Path) -> dict[str, set[tuple[str, str]]]:
    """A revived RUN line may add a variant, so each part has the set of its variants' verdicts."""
    return {
        path: {(module["part"] or "", module["verdict"]) for module in modules}
        for path, modules in scan(irscan, tree).items()
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--irscan", type=Path, default=Path("build/irscan"))
    parser.add_argument("--tools", type=Path, default=Path("/usr/lib/llvm-22/bin"))
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    irscan: Path = arguments.irscan.resolve()
    tree: Path = arguments.tree
    faults: list[str] = []

    with tempfile.TemporaryDirectory() as temporary:
        fixed, patched = Path(temporary, "fixed"), Path(temporary, "patched")
        shutil.copytree(tree, fixed, symlinks=True, copy_function=shutil.copyfile)
        subprocess.run(["chmod", "-R", "u+w", fixed], check=True)
        findings = lint(irscan, fixed)["findings"]
        diff = [str(irscan), "lint", ".", "--no-index", "--diff", SUFFIXES]
        patch = subprocess.run(diff, cwd=fixed, stdout=subprocess.PIPE, check=False).stdout
        report = lint(irscan, fixed, "--fix", SUFFIXES)
        paths = [entry["path"] for entry in report["fixed_files"]]
        fixes = sum(entry["fixes"] for entry in report["fixed_files"])
        print(f"{fixes} fixes in {len(paths)} files")
        again = lint(irscan, fixed, "--fix", SUFFIXES)["fixed_files"]
        faults += [f"fixed again: {entry['path']}" for entry in again]

        for path in paths:
            (patched / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(tree / path, patched / path)
        apply = ["git", "apply", "--whitespace=nowarn"]
        subprocess.run(apply, cwd=patched, input=patch, check=True)
        _, unlike, lost = filecmp.cmpfiles(fixed, patched, paths, shallow=False)
        faults += [f"the patch gives another text: {path}" for path in unlike + lost]

        before, after = verdicts(irscan, tree), verdicts(irscan, fixed)
        changed = [path for path in {*before, *after} if before.get(path) != after.get(path)]
        faults += [f"other verdicts: {path}" for path in changed]

        revived = {f["path"] for f in findings if "edits" in f and "suffix" not in f["rule"]}
        tests = [path for path in paths if path not in revived and is_opt_test(tree / path)]
        old = lit_results(tree, tests, arguments.tools, arguments.jobs)
        new = lit_results(fixed, tests, arguments.tools, arguments.jobs)
        faults += [f"fails now: {p}" for p in tests if old[p] == "PASS" and new[p] != "PASS"]
        outcomes = Counter(f"{old[path]} to {new[path]}" for path in tests)
        print(f"opt tests with only suffixes fixed: {dict(outcomes)}")

    print("\n".join(sorted(faults)) or "no faults")
    return 1 if faults or not paths else 0


if __name__ == "__main__":
    sys.exit(main())
