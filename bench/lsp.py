#!/usr/bin/env python3
"""Times `irscan lsp` from a keystroke to its diagnostics, on the tests of a tree.

It takes the .ll tests that are nearest to 2,000 and to 50,000 lines. Those are mostly CHECK lines,
so it adds a test of each size that is all IR. In each it types an edit into the last function and
takes it back, again and again, and waits for the diagnostics each time. A parse error at the very
end and a verifier's error both make LLVM read the whole module.

Exits 1 if the slowest median of a size misses its target.
"""

import argparse
import itertools
import json
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

TARGET_SECONDS = {2_000: 0.030, 50_000: 0.500}
# What is typed on a line of its own before the last `ret`, and the rule that must then be reported.
EDITS = {"parser/": "oops\n", "verifier/": "%typed = add i8 %typed, 1\n"}

Json = dict[str, Any]


class Editor:
    def __init__(self, irscan: Path) -> None:
        self.server = subprocess.Popen([irscan, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.version = 0
        self.send({"id": 1, "method": "initialize", "params": {"capabilities": {}}})
        self.receive()

    def send(self, message: Json) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def receive(self) -> Json:
        assert self.server.stdout
        length = int(self.server.stdout.readline().partition(b":")[2])
        self.server.stdout.readline()
        message: Json = json.loads(self.server.stdout.read(length))
        return message

    def check(self, method: str, document: Json, **more: Any) -> tuple[float, list[Json]]:
        """Sends a new version, and gives the seconds until its diagnostics, and those."""
        self.version += 1
        started = time.perf_counter()
        self.send({"method": f"textDocument/{method}",
                   "params": {"textDocument": {**document, "version": self.version}, **more}})
        while (params := self.receive()["params"]).get("version") != self.version:
            pass
        return time.perf_counter() - started, params["diagnostics"]

    def replace_lines(self, uri: str, first: int, count: int, text: str) -> tuple[float, list[Json]]:
        lines = {"start": {"line": first, "character": 0}, "end": {"line": first + count, "character": 0}}
        return self.check("didChange", {"uri": uri}, contentChanges=[{"range": lines, "text": text}])

    def close(self) -> None:
        self.server.communicate()


def all_ir(lines: int) -> str:
    """Functions of ten lines. They call an intrinsic, so lint has LLVM read them too."""
    return "; RUN: opt -passes=instcombine %s\n" + "".join(f"""define i32 @f{number}(ptr %p, i32 %x) {{
  %address = getelementptr inbounds i32, ptr %p, i64 {number}
  %old = load i32, ptr %address, align 4
  %sum = add nsw i32 %old, %x
  %bits = call i32 @llvm.ctpop.i32(i32 %sum)
  %is_small = icmp ult i32 %bits, 5
  %new = select i1 %is_small, i32 %sum, i32 %old
  store i32 %new, ptr %address, align 4
  ret i32 %new
}}
""" for number in range(lines // 10)) + "declare i32 @llvm.ctpop.i32(i32)\n"


def time_keystrokes(editor: Editor, path: Path, text: str, rounds: int) -> dict[str, list[float]]:
    """By the state that they leave. Empty if the test is not valid, or the edits do not break it."""
    returns = [found.start() for found in re.finditer(r"^ +ret ", text, re.MULTILINE)]
    uri = path.resolve().as_uri()
    _, found = editor.check("didOpen", {"uri": uri, "languageId": "llvm", "text": text})
    if not returns or "RUN:" not in text or any(one["severity"] != 2 for one in found):
        return {}
    line = text.count("\n", 0, returns[-1])
    times: dict[str, list[float]] = {}
    for _ in range(rounds):
        for rule, typed in EDITS.items():
            seconds, found = editor.replace_lines(uri, line, 0, typed)
            if not any(one.get("code", "").startswith(rule) for one in found):
                return {}
            times.setdefault(rule, []).append(seconds)
            times.setdefault("valid", []).append(editor.replace_lines(uri, line, 1, "")[0])
    return times


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    parser.add_argument("--tests", type=int, default=10, help="of each size")
    parser.add_argument("--rounds", type=int, default=5, help="of each edit in each test")
    options = parser.parse_args()
    corpus: Path = options.corpus
    line_counts = {path: path.read_bytes().count(b"\n") for path in sorted(corpus.rglob("*.ll"))}

    editor = Editor(options.build / "irscan")
    meets_targets = True
    for size, target in TARGET_SECONDS.items():
        print(f"{'lines':>7} {'valid':>8} {'parser':>8} {'verifier':>8}  median milliseconds")
        medians: list[float] = []
        every_time: list[float] = []
        nearest = sorted(line_counts, key=lambda path: abs(line_counts[path] - size))
        tests = itertools.chain([(corpus / "(all IR).ll", all_ir(size))],
                                ((path, path.read_text(errors="replace")) for path in nearest))
        tests_left = options.tests + 1
        for path, text in tests:
            if not (times := time_keystrokes(editor, path, text, options.rounds)):
                continue
            row = [statistics.median(times[state]) for state in ("valid", *EDITS)]
            print(f"{len(text.splitlines()):7}", *(f"{seconds * 1000:8.1f}" for seconds in row),
                  f" {path.relative_to(corpus)}")
            medians += row
            every_time += sum(times.values(), [])
            if (tests_left := tests_left - 1) == 0:
                break
        is_met = max(medians) <= target
        meets_targets &= is_met
        print(f"about {size:,} lines: median {statistics.median(every_time) * 1000:.1f} ms, slowest "
              f"median {max(medians) * 1000:.1f} ms (target {target * 1000:.0f} ms"
              f"{'' if is_met else ', missed'})\n")
    editor.close()
    return 0 if meets_targets else 1


if __name__ == "__main__":
    sys.exit(main())
