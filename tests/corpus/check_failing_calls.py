#!/usr/bin/env python3
"""Make each system call that starts a worker or writes the index fail in turn, with strace.

The troubled scan must give the right report, or fail with a message. A healthy scan and search must
then give what they give with a fresh index. TREE should be small, with text, bitcode and a crash.
"""
import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

ERRORS = {"ENOMEM": "shmget shmat shmctl socketpair pipe2 execve sendto sendmsg recvfrom recvmsg poll",
          "EAGAIN": "clone clone3 timer_create timer_settime",
          "EMFILE": "openat dup2 fcntl",
          "ENOSPC": "mkdir write pwrite64 writev ftruncate flock rename renameat renameat2 unlink"}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("irscan", type=Path)
    parser.add_argument("tree", type=Path, metavar="TREE")
    options = parser.parse_args()
    scratch = Path(tempfile.mkdtemp())
    index, log = scratch / "index", scratch / "log"

    def run(*words: str | Path, under: tuple[str | Path, ...] = ()) -> subprocess.CompletedProcess[str]:
        return subprocess.run([*under, options.irscan, *words, "--index", index, "-j1"],
                              capture_output=True, text=True, timeout=50, check=False)

    def scan(*faults: str) -> subprocess.CompletedProcess[str]:
        return run(options.tree, "--report=json", under=("strace", "-f", "-o", log, *faults) if faults else ())

    def healthy() -> tuple[object, ...]:
        return (json.loads(scan().stdout)["modules"], run("search", "op:ret", "--cached").stdout,
                run("match", "ret(_)").stdout)

    scan("-q")
    # strace counts the calls of each thread apart.
    most: Counter[str] = Counter()
    for (_, call), count in Counter(re.findall(r"^(\d+) +(\w+)\(", log.read_text(), re.M)).items():
        most[call] = max(most[call], count)
    shutil.rmtree(index)
    fresh = healthy()

    faults = [f"{call}:error={error}:when={number}" for error, calls in ERRORS.items()
              for call in calls.split() for number in range(1, most[call] + 1)]
    wrong = 0
    for fault in faults:
        shutil.rmtree(index, ignore_errors=True)
        troubled = scan("-e", "inject=" + fault)
        is_right = troubled.returncode == 1 and troubled.stdout.endswith("}\n") and \
            json.loads(troubled.stdout)["modules"] == fresh[0]
        if not is_right and not (troubled.returncode >= 0 and troubled.stderr):
            print(f"{fault}: exit {troubled.returncode} with a wrong report: {troubled.stderr}")
            wrong += 1
        elif healthy() != fresh:
            print(f"{fault}: the next scan or search is wrong")
            wrong += 1
    shutil.rmtree(scratch)
    print(f"{wrong} of {len(faults)} failed calls led to a wrong result")
    return 1 if wrong or not faults else 0


if __name__ == "__main__":
    sys.exit(main())
