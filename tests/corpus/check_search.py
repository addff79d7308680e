#!/usr/bin/env python3
"""Ask seeded random queries of a tree in three ways, and count the lines that differ.

Each query is put to an index, to an index of tiny blocks with --cached, and to ripgrep where that
can ask the same, or else to irscan with no index. The queries are made from lines of the tree.
"""
import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

TOKEN = re.compile(r"[A-Za-z0-9_]+")
# Long enough to be rare: a query for `i32` would spend its time printing.
SHORTEST_KEY = 5


class Refused(Exception):
    """A command exited with an error, and printed this."""


class Query(NamedTuple):
    text: str
    regex: str | None = None  # for ripgrep, which then prints the same lines
    second_pass: Sequence[str] = ()  # its arguments to filter those lines, where one regex is not enough


class Sample(NamedTuple):
    """A line of the tree, and the place of one of its longer tokens."""

    path: Path
    line: str
    tokens: list[re.Match[str]]
    place: int

    @property
    def key(self) -> str:
        return self.tokens[self.place].group()

    def stretch(self, count: int) -> str:
        """The text from the key to the end of up to `count` tokens after it."""
        last = min(self.place + count, len(self.tokens) - 1)
        return self.line[self.tokens[self.place].start() : self.tokens[last].end()]


def escape(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]", lambda mark: f"\\x{ord(mark.group()):02x}", text)


def word(token: str) -> str:
    return rf"(?i)\b{token}\b"


class QueryMaker:
    def __init__(self, root: Path, seed: int) -> None:
        self.random = random.Random(seed)
        self.files = sorted(path for path in root.rglob("*") if path.is_file())
        self.used_keys: set[str] = set()  # else most queries would ask for `CHECK` or `define`

    def sample(self, pattern: str = "") -> Sample | None:
        for _ in range(200):
            path = self.random.choice(self.files)
            with path.open("rb") as file:
                text = file.read(1 << 18).decode("latin-1")
            lines = [line for line in text.split("\n") if line.isascii() and re.search(pattern, line)]
            line = self.random.choice(lines or [""]).rstrip("\r")
            tokens = list(TOKEN.finditer(line))
            places = [i for i, token in enumerate(tokens) if len(token.group()) >= SHORTEST_KEY
                      and (pattern or token.group() not in self.used_keys)]
            if places and "\0" not in text:
                sample = Sample(path, line, tokens, self.random.choice(places))
                self.used_keys.add(sample.key)
                return sample
        return None

    def text_query(self, sample: Sample, other: Sample) -> Query:
        key, pick = sample.key, self.random
        cut = pick.randrange(2, len(key) - 1)
        head, tail = key[:cut], key[cut:]
        near = pick.choice(sample.tokens).group().lower()
        phrase = sample.stretch(pick.randint(1, 3))
        quoted = phrase.replace("\\", "\\\\").replace('"', '\\"')
        spaced = r"[ \t]+".join(map(escape, phrase.split()))
        regex = pick.choice([
            escape(phrase[1:-1]),
            f"{head}.*{tail[1:]}",
            f"(?i){key.swapcase()}",
            f"({key}|{other.key})[ ,(]",
            rf"^\s*\S+ .*{key}\b",
            f"{head}[a-z0-9]?{tail[1:]}(xyz)?",
        ])
        has_near = ["-e", rf"^[^:]*:\d+:.*{word(near)}"]
        return pick.choice([
            Query(key.swapcase(), word(key)),
            Query(f"refs:{key}", rf"\b{key}\b"),
            Query(f'"{quoted}"', word(spaced)),
            Query(f"{head}*{tail[1:]}", word(rf"{head}\w*{tail[1:]}")),
            Query(f"*{key[1:]}", word(rf"\w*{key[1:]}")),
            Query(f"{head}?{tail[1:]}*", word(rf"{head}\w{tail[1:]}\w*")),
            Query(f"/{regex}/", regex),
            Query(f"/{regex}/", regex),
            Query(f"{key} {near}", word(key), has_near),
            Query(f"{key} -{near}", word(key), ["-v", *has_near]),
            Query(f"{key} OR {other.key}", word(f"({key}|{other.key})")),
            Query(f"{key} AND {near}"),
            Query(f"{key} AND NOT ({other.key} OR {near})"),
            Query(f"{key} in:{pick.choice(['code', 'comment', 'check', 'run'])}"),
            Query(f'{key} OR path:"{sample.path.name}" OR {other.key} lang:mir'),
            Query(f"defs:{key}"),
        ])

    def ir_query(self) -> Query | None:
        pattern, field = self.random.choice([
            (r"^[^;#]* call .*@llvm\.([\w.]+?)(?:\.(?:p\d+|(?:nxv|v)?\d*(?:i|b?f)\d+))*\(", "intrinsic"),
            (r"= (f\w+|[su]\w+to\w+|extractvalue|cmpxchg|landingpad|[su]rem) ", "op"),
            # Not `<4 x s32>`, which is a type of machine code.
            (r"(<(?:vscale x )?\d+ x (?:i\d+|ptr|float|double)>|\[\d+ x i\d+\]).* = ", "type"),
            (r" = \w+ .*(%[a-z]{5,}\w*|poison|-\d\d+),", self.random.choice(["operand", "operand0"])),
        ])
        sample = self.sample(pattern)
        found = sample and re.search(pattern, sample.line)
        if not sample or not found:
            return None
        narrowing = self.random.choice(["", " in:check", " in:code in:check", f" {sample.key}"])
        return Query(f'{field}:"{found.group(1)}"{narrowing}')

    def query(self) -> Query:
        sample, other = self.sample(), self.sample()
        if not sample or not other:
            sys.exit("found no text to make queries from")
        return (self.ir_query() if self.random.random() < 0.2 else None) or self.text_query(sample, other)


def run(command: Sequence[str | Path], root: Path, given: bytes | None = None) -> bytes:
    result = subprocess.run(command, cwd=root, capture_output=True, input=given or b"")
    if result.returncode not in (0, 1):
        raise Refused(result.stderr.decode(errors="replace"))
    return result.stdout


def ask_ripgrep(query: Query, regex: str, root: Path) -> bytes:
    ripgrep = ["rg", "--no-unicode", "--no-config"]
    lines = run([*ripgrep, "-n", "--no-heading", "--hidden", "--follow", "--no-require-git",
                 "-g", "!.git", "-g", "!.irscan", "-e", regex, "."], root)
    lines = (b"\n" + lines).replace(b"\n./", b"\n")[1:]
    return run([*ripgrep, "-a", *query.second_pass], root, lines) if query.second_pass else lines


def differing_lines(ours: bytes, theirs: bytes) -> set[bytes]:
    """In any order, which ripgrep does not keep. A line printed twice differs too."""
    if ours == theirs:
        return set()
    lines = ours.split(b"\n")
    distinct = set(lines)
    repeated = {line for line, count in Counter(lines).items() if count > 1} if len(distinct) < len(lines) else set()
    return distinct.symmetric_difference(theirs.split(b"\n")) | repeated


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, metavar="ROOT")
    parser.add_argument("--irscan", type=Path, default=Path("build/irscan"))
    parser.add_argument("--queries", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    irscan: Path = args.irscan.resolve()
    root: Path = args.root

    maker = QueryMaker(root, args.seed)
    totals: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for name, environment in (("usual", None), ("tiny", os.environ | {"IRSCAN_BLOCK_SIZE": "512"})):
            subprocess.run([irscan, ".", "--no-verify", "--index", f"{folder}/{name}"], cwd=root,
                           env=environment, check=True, capture_output=True)
        # ripgrep cannot read bitcode, and the two tools tell binaries by different rules.
        texts = set(run([irscan, "search", "-l", "--no-index", "NOT lang:bc"], root).split(b"\n"))
        with_nul = run(["rg", "-la", "--hidden", "--follow", r"\x00", "."], root).split(b"\n")
        texts -= {path.removeprefix(b"./") for path in with_nul}

        def compare(query: Query) -> dict[str, set[bytes]]:
            def ask(*flags: str) -> bytes:
                return run([irscan, "search", *flags, "--", query.text, "."], root)

            ours = ask("--index", f"{folder}/usual")
            totals["lines"] += ours.count(b"\n")
            differences = {"tiny blocks": differing_lines(ours, ask("--index", f"{folder}/tiny", "--cached"))}
            if not query.regex:
                return differences | {"no index": differing_lines(ours, ask("--no-index"))}
            totals["ripgrep"] += 1
            lines = differing_lines(ours, ask_ripgrep(query, query.regex, root))
            return differences | {"ripgrep": {line for line in lines if line.partition(b":")[0] in texts}}

        for _ in range(args.queries):
            query = maker.query()
            try:
                for name, lines in compare(query).items():
                    totals["differing"] += len(lines)
                    if lines:
                        print(f"{query.text}: {len(lines)} lines differ from {name}, such as {min(lines)[:200]!r}")
            except Refused as refusal:
                totals["refused"] += 1
                print(f"{query.text}: {refusal}")
    print(f"{args.queries} queries ({totals['ripgrep']} of ripgrep, {totals['refused']} refused) "
          f"found {totals['lines']} lines; {totals['differing']} differ")
    return 1 if totals["differing"] or totals["refused"] else 0


if __name__ == "__main__":
    sys.exit(main())
