#!/usr/bin/env python3
"""Has irscan write the verifier's missing tests, and runs them under LLVM's own lit.

The checks that they cover are counted by a plain `irscan rules`, before and after. The tree is only
read; the tests are temporary.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

LIT_CONFIG = """
import lit.formats
config.name = "written"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll"]
config.environment["PATH"] = {path!r}
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("irscan")
    parser.add_argument("tree")
    parser.add_argument("--llvm", required=True, type=Path, help="a prefix or build folder with its tools")
    parser.add_argument("--source", required=True, help="its Verifier.cpp")
    parser.add_argument("--lit", default="lit")
    parser.add_argument("--seconds", default="300")
    options = parser.parse_args()

    def rules(*arguments: str) -> dict[str, Any]:
        command = [options.irscan, "rules", options.tree, *arguments, "--no-index", "--report=json",
                   f"--llvm={options.llvm}", f"--source={options.source}"]
        report: dict[str, Any] = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        return report

    with tempfile.TemporaryDirectory() as folder:
        written = rules("--write-tests", folder, "--seconds", options.seconds)
        before, after = (report["sites"] for report in (rules(), rules(folder, "--exclude=crashes")))
        lines = [sum(1 for line in Path(test["path"]).read_text().splitlines() if line and line[0] != ";")
                 for test in written["tests"]]
        gained = after["covered"] - after["ambiguous"] - (before["covered"] - before["ambiguous"])
        print(f"{len(lines)} tests and {len(written['crashes'])} crashes in {written['tries']} tries; of "
              f"{after['total']} checks, {before['covered']} were covered and {after['covered']} are, "
              f"{gained} more for certain; lines of IR: median {statistics.median(lines):g}, most {max(lines)}", flush=True)
        tools = [str(options.llvm.resolve() / below) for below in ("bin", "libexec/llvm")]
        Path(folder, "lit.cfg").write_text(LIT_CONFIG.format(path=os.pathsep.join([*tools, os.defpath])))
        sys.exit(subprocess.run([options.lit, "-sv", "--no-progress-bar", folder]).returncode)


if __name__ == "__main__":
    main()
