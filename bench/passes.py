#!/usr/bin/env python3
"""Measures `irscan --passes` against a loop of opt, and `irscan reduce --passes` against llvm-reduce.

For each pipeline it first compares the files that fail. Files that are not valid to begin with, and
modules that are only a part or an edited form of a file, are left out, since opt cannot read them.
It then times both without the files that hang, and reduces some of the failures with both reducers.
"""

import argparse
import json
import shlex
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

Module = dict[str, Any]
TIMED_OUT = "124"


def scan(irscan: Path, tree: Path, *flags: str) -> tuple[list[Module], float]:
    started = time.perf_counter()
    report = subprocess.run([irscan, tree, "--no-index", "--report=json", *flags], capture_output=True).stdout
    seconds = time.perf_counter() - started
    modules: list[Module] = json.loads(report)["modules"]
    return modules, seconds


def for_each(files: list[str], *command: str) -> str:
    xargs = ["xargs", "-d", "\n", "-P2", "-n1", *command]
    return subprocess.run(xargs, input="\n".join(files), text=True, capture_output=True).stdout


def failures_of(opt: list[str], files: list[str], timeout: int) -> dict[str, str]:
    """The exit code for each file that fails. xargs alone would give up after a crash."""
    said = for_each(files, "sh", "-c", f'timeout {timeout} {shlex.join(opt)} "$0" || echo "$? $0"')
    return {path: code for code, _, path in (line.partition(" ") for line in said.splitlines())}


def lines_of_ir(module: Path) -> int:
    lines = (line.strip() for line in module.read_text().splitlines())
    return sum(1 for line in lines if line and not line.startswith((";", "source_filename")))


def reduce_with_both(options: argparse.Namespace, pipeline: str, failure: Module) -> tuple[float, float]:
    """irscan's lines over llvm-reduce's, and llvm-reduce's time over irscan's."""
    diagnostic = failure["diagnostics"][0]
    words = "Stack dump" if diagnostic["message"].startswith("LLVM crashed") else diagnostic["message"]
    with tempfile.TemporaryDirectory() as folder:
        script, ours, theirs = (Path(folder, name) for name in ("test", "ours.ll", "theirs.ll"))
        script.write_text(f"#!/bin/sh\nLLVM_DISABLE_SYMBOLIZATION=1 timeout 5 {options.opt} -passes={shlex.quote(pipeline)} "
                          f'-disable-output "$1" 2>&1 | grep -qF {shlex.quote(words)}\n')
        script.chmod(0o755)
        seconds = []
        for command in ([options.irscan, "reduce", "--passes", pipeline, failure["path"], "-o", ours],
                        [options.llvm_reduce, f"--test={script}", failure["path"], "-o", theirs]):
            started = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True)
            seconds.append(time.perf_counter() - started)
        subprocess.run([script, ours], check=True)
        print(f"  {failure['path']}: {lines_of_ir(ours)} lines in {seconds[0]:.2f} s; "
              f"llvm-reduce {lines_of_ir(theirs)} in {seconds[1]:.1f} s", flush=True)
        return lines_of_ir(ours) / lines_of_ir(theirs), seconds[1] / seconds[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("irscan", type=Path)
    parser.add_argument("tree", type=Path)
    parser.add_argument("pipelines", nargs="+")
    parser.add_argument("--opt", default="opt")
    parser.add_argument("--llvm-reduce", default="llvm-reduce")
    parser.add_argument("--timeout", type=int, default=10)
    parser.add_argument("--reductions", type=int, default=5, help="for each pipeline")
    parser.add_argument("--timed", action="store_true", help="run opt again, to time it")
    options = parser.parse_args()

    plain, _ = scan(options.irscan, options.tree, "--ignore-run-lines")
    files = [module["path"] for module in plain
             if module["verdict"] in ("valid", "broken-debug-info") and module["path"].endswith(".ll")]
    ratios: list[tuple[float, float]] = []
    for pipeline in options.pipelines:
        opt = [options.opt, f"-passes={pipeline}", "-disable-output"]
        codes = failures_of(opt, files, options.timeout)
        failing, hanging = set(codes), {path for path, code in codes.items() if code == TIMED_OUT}
        if options.timed:
            started = time.perf_counter()
            for_each([path for path in files if path not in failing], *opt)
            print(f"{pipeline}: xargs -P2 opt takes {time.perf_counter() - started:.1f} s")
        hidden = [f"--exclude={Path(path).relative_to(options.tree)}" for path in hanging]
        modules, ours = scan(options.irscan, options.tree, "--passes", pipeline, *hidden)
        modules += [module for path in hanging for module in
                    scan(options.irscan, Path(path), "--passes", pipeline, f"--timeout={options.timeout}")[0]]
        failures = {module["path"]: module for module in modules if module["path"] in files and
                    any("|" not in diagnostic.get("command", "|") for diagnostic in module["diagnostics"])}
        print(f"{pipeline}: of {len(files)} files, {len(failing)} fail with opt and {len(failures)} with irscan, "
              f"which takes {ours:.1f} s", flush=True)
        for path in sorted(failing ^ failures.keys()):
            print(f"  only with {'opt' if path in failing else 'irscan'}: {path}")
        for path in sorted(failing & failures.keys() - hanging)[: options.reductions]:
            ratios.append(reduce_with_both(options, pipeline, failures[path]))
    if ratios:
        lines, speed = (statistics.median(column) for column in zip(*ratios))
        print(f"{len(ratios)} reductions: {lines:.2f} times llvm-reduce's lines, {speed:.0f} times as fast (medians)")


if __name__ == "__main__":
    main()
