#!/usr/bin/env python3
"""Compares `irscan bench` with itself, to count false alarms and to see a planted slowdown caught.

Usage: check_bench_baseline.py IRSCAN [ARGUMENTS OF irscan bench...]

Each of ten runs has the one before as its baseline. In that baseline one benchmark, chosen at
random, is made 1.3 times faster, so the run must report that one as slower, and no other.
"""

import json
import random
import subprocess
import sys
import tempfile
from typing import Any

RUNS = 10
SLOWDOWN = 1.3

Report = dict[str, Any]


def run_bench(command: list[str]) -> Report:
    done = subprocess.run([*command, "--report=json"], stdout=subprocess.PIPE, check=False)
    if done.returncode not in (0, 1):
        sys.exit(done.returncode)
    report: Report = json.loads(done.stdout)
    return report


def plant_slowdown(baseline: Report, chance: random.Random) -> str:
    name: str = chance.choice(sorted({run["run_name"] for run in baseline["benchmarks"]}))
    for run in baseline["benchmarks"]:
        if run["run_name"] == name:
            run["real_time"] /= SLOWDOWN
            run["cpu_time"] /= SLOWDOWN
    return name


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    command = [sys.argv[1], "bench", *sys.argv[2:]]
    chance = random.Random(1)
    false_alarms = caught = 0
    report = run_bench(command)
    for _ in range(RUNS):
        planted = plant_slowdown(report, chance)
        with tempfile.NamedTemporaryFile("w", suffix=".json") as baseline:
            json.dump(report, baseline)
            baseline.flush()
            report = run_bench([*command, "--baseline", baseline.name])
        comparison = report["baseline"]
        slower = {change["name"] for change in comparison["slower"]}
        caught += planted in slower
        false_alarms += bool(slower - {planted})
        print(
            f"{comparison['compared']} compared, machine x{comparison['machine_ratio']:.2f}, "
            f"planted {planted}, slower {sorted(slower)}",
            flush=True,
        )
    print(f"{RUNS} runs: {false_alarms} with a false alarm, {caught} caught the slowdown")
    return 0 if false_alarms <= 1 and caught >= RUNS - 1 else 1


if __name__ == "__main__":
    sys.exit(main())
