#!/usr/bin/env python3
"""Runs every command on inputs of many shapes, each at two sizes, and prints how its cost grows.

Exits 1 if ten times the input costs more than 12 times the processor time or the memory.
"""
import argparse
import multiprocessing
import os
import shlex
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from growth_shapes import SHAPES, Shape
from timing import Command, Usage, usage

FACTOR = 10
LIMIT = 12
MOST_SECONDS = 30
MOST_ROUNDS = 3


@dataclass
class Row:
    name: str
    words: str  # PATHS stands for the shape's PATH arguments
    remove_first: str = ""
    needs: tuple[str, ...] = ()  # commands that run first, and are not measured


def rows_of(shape: Shape) -> Iterator[Row]:
    yield Row("scan", "scan PATHS", remove_first=".irscan")
    yield Row("rescan", "scan PATHS")
    for report in ("json", "sarif", "junit"):
        yield Row(report, f"scan PATHS --report={report}")
    yield Row("baseline", "scan PATHS --baseline old.json", needs=("scan PATHS --report=json -o old.json",))
    yield Row("search", "search 'add OR /v[0-9]+/' --format=json")
    yield Row("search --cached", "search add --cached PATHS")
    yield Row("search IR", "search 'op:add operand:1 OR defs:x OR add in:check'")
    yield Row("match", "match 'add(_, 1)'")
    yield Row("top", "top type")
    for target in shape.xref:
        yield Row(f"xref {target}", f"xref {target} {'' if shape.file in target else shape.file}")
    yield Row("lint", "lint --enable all --report=sarif")
    yield Row("rules", "rules")
    yield Row("merge", "merge shard0 shard1 --index whole", remove_first="whole",
              needs=tuple(f"scan PATHS --shard {i}/2 --index shard{i}" for i in (0, 1)))


def generate(shape: Shape, size: int, folder: Path) -> None:
    """In a process of its own, since this one's peak memory would count as that of each command."""
    def write() -> None:
        os.chdir(folder)
        shape.write(size)

    (folder / ".irscan").mkdir(parents=True)  # so that no index above it is used
    writer = multiprocessing.get_context("fork").Process(target=write)
    writer.start()
    writer.join()
    if writer.exitcode != 0:
        sys.exit(f"cannot write the shape {shape.name}")


@dataclass
class Input:
    irscan: Path
    folder: Path
    paths: list[str]

    def run(self, line: str, remove_first: str = "") -> Usage:
        words: list[str | Path] = [self.irscan]
        for word in shlex.split(line):
            words += self.paths if word == "PATHS" else [word]
        if remove_first:
            shutil.rmtree(self.folder / remove_first, ignore_errors=True)
            (self.folder / remove_first).mkdir()
        command = Command(words)
        used = usage(command, self.folder, MOST_SECONDS)
        if used.exit_code not in command.exit_codes and used.seconds < MOST_SECONDS - 1:
            sys.exit(f"in {self.folder.name}, irscan {line} exited with {used.exit_code}")
        return used


@dataclass
class Growth:
    small: Usage
    large: Usage

    def time(self) -> float:
        return self.large.seconds / self.small.seconds

    def memory(self) -> float:
        return self.large.memory / self.small.memory

    def has_ended(self) -> bool:
        return self.small.exit_code in (0, 1) and self.large.exit_code in (0, 1)

    def holds(self) -> bool:
        return self.has_ended() and max(self.time(), self.memory()) <= LIMIT


def measure(row: Row, inputs: list[Input]) -> Growth:
    """Noise only adds time, so a row that narrowly fails runs again, and its best times count."""
    for one in inputs:
        for line in row.needs:
            one.run(line)
    runs: list[list[Usage]] = [[] for _ in inputs]
    while True:
        for one, its_runs in zip(inputs, runs):
            its_runs.append(one.run(row.words, row.remove_first))
        growth = Growth(*(min(its_runs, key=lambda used: used.seconds) for its_runs in runs))
        if growth.holds() or growth.time() > 2 * LIMIT or len(runs[0]) == MOST_ROUNDS:
            return growth


def check(shape: Shape, irscan: Path, scale: float) -> int:
    """Prints the shape's rows, and returns how many fail."""
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        inputs = []
        for size in (round(shape.size * scale), round(shape.size * scale) * FACTOR):
            folder = Path(scratch, f"{shape.name}-{size}")
            generate(shape, size, folder)
            paths = sorted(str(path.relative_to(folder)) for path in folder.glob(shape.paths))
            inputs.append(Input(irscan, folder, paths))
        time.sleep(0.05)  # a rescan reads a file again that was this new at the scan
        for row in rows_of(shape):
            growth = measure(row, inputs)
            remark = ("" if growth.holds() else "in LLVM" if row.name in shape.in_llvm
                      else "TOO STEEP" if growth.has_ended() else "STOPPED")
            failures += remark.isupper()
            small, large = growth.small, growth.large
            print(f"{shape.name:21} {row.name:22} {small.seconds:6.3f} {large.seconds:7.3f} "
                  f"{growth.time():6.1f} {small.memory >> 20:6} {large.memory >> 20:6} "
                  f"{growth.memory():6.1f}  {remark}".rstrip(), flush=True)
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--irscan", type=Path, default=Path(__file__).parent.parent / "build/irscan")
    parser.add_argument("--only", nargs="+", choices=[shape.name for shape in SHAPES], metavar="SHAPE",
                        help="any of %(choices)s")
    parser.add_argument("--scale", type=float, default=1,
                        help="multiplies both sizes; larger inputs show smaller quadratic costs")
    options = parser.parse_args()
    print(f"{'shape':21} {'command':22} {'1x s':>6} {'10x s':>7} {'ratio':>6} "
          f"{'1x MB':>6} {'10x MB':>6} {'ratio':>6}")
    failures = sum(check(shape, options.irscan.resolve(), options.scale) for shape in SHAPES
                   if not options.only or shape.name in options.only)
    print(f"rows above {LIMIT}: {failures}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
