#!/usr/bin/env python3
"""Checks `irscan match` on a tree against PatternMatch.h and --no-index, and times it.

Exits 1 if any hits or notices differ, or if the index's median gain is under ten times.
"""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

TARGET_SPEEDUP = 10


@dataclass
class Run:
    output: bytes
    notices: bytes
    seconds: float

    def places(self) -> set[bytes]:
        return set(re.findall(rb"^(.*?:\d+):", self.output, re.MULTILINE))


def run(command: list[str]) -> Run:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"{' '.join(command)} failed: {done.stderr.decode(errors='replace')}")
    return Run(done.stdout, done.stderr, time.perf_counter() - start)


def ask_oracle(oracle: Path, corpus: str) -> dict[str, set[bytes]]:
    hits: dict[str, set[bytes]] = {}
    places: set[bytes] = set()
    for line in run([str(oracle), corpus]).output.splitlines():
        if line.startswith(b"\t"):
            places.add(line[1:])
        else:
            places = hits.setdefault(line.decode(), set())
    return hits


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    parser.add_argument("--runs", type=int, default=3, help="of each command, taken in turns")
    options = parser.parse_args()
    corpus = str(options.corpus.resolve())
    irscan = str(options.build / "irscan")

    speedups: list[float] = []
    all_agree = True
    print(f"{'pattern':50} {'hits':>7} {'index':>8} {'no index':>9} {'gain':>6}")
    with tempfile.TemporaryDirectory() as index:
        run([irscan, "scan", corpus, "--index", index])
        for pattern, expected in ask_oracle(options.build / "tests/corpus/match_oracle", corpus).items():
            command = [irscan, "match", *pattern.split("\t"), corpus, "--format=grep"]
            pairs = [
                (run([*command, "--index", index]), run([*command, "--no-index"]))
                for _ in range(options.runs)
            ]
            fast, slow = (statistics.median(one.seconds for one in runs) for runs in zip(*pairs))
            speedups.append(slow / fast)
            indexed, direct = pairs[0]
            found = indexed.places()
            print(f"{pattern.expandtabs(1):50} {len(found):7} {fast:7.3f}s {slow:8.3f}s {slow / fast:5.1f}x")
            if (indexed.output, indexed.notices) != (direct.output, direct.notices):
                all_agree = False
                print("  the index and --no-index differ")
            for place in sorted(found ^ expected):
                all_agree = False
                finder = "irscan" if place in found else "the oracle"
                print(f"  only {finder} finds {place.decode(errors='replace')}")
    median = statistics.median(speedups)
    print(f"median gain {median:.1f}x (target {TARGET_SPEEDUP}x); hits {'agree' if all_agree else 'DIFFER'}")
    return 0 if all_agree and median >= TARGET_SPEEDUP else 1


if __name__ == "__main__":
    sys.exit(main())
