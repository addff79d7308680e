#!/usr/bin/env python3
"""Time irscan beside its peers on a tree, and print a table of medians against the targets.

It needs cindex and csearch (Debian's codesearch), rg and llvm-as-22, and for `plain` the program
that `cmake --build build --target plain_loop` makes. `scale` needs ten times the tree's size on
disk. The groups `large-*` are for a tree of compiler output, which has each module as bitcode in
bc/ and as text in ll/. Exits 1 if a target is missed.
"""
import argparse
import os
import random
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from match import ask_oracle
from timing import Command, medians, peak_memory

PROJECT = Path(__file__).resolve().parent.parent
QUERIES = ["llvm.call.preallocated.setup", "read_register", "token", "extractvalue",
           "/call.*memcpy.*i1 true/"]
LLVM_AS_SAMPLE = 500
# Each query of IR, and the nearest that rg can look for.
IR_QUERIES = {"intrinsic:ctpop": "llvm.ctpop", "op:freeze": "= freeze ",
              "op:urem operand:10": "urem .*, 10\\b", "op:mul operand:10": "mul .*, 10\\b",
              "op:shl operand:13": "shl .*, 13\\b"}
FORMS = {"ll": "text", "bc": "bitcode"}


class Row(NamedTuple):
    what: str
    ours: float
    peer: str
    theirs: float
    most: float  # the largest ratio of ours to theirs that meets the target
    unit: str = "s"

    def met(self) -> bool:
        return self.ours <= self.most * self.theirs

    def amount(self, value: float) -> str:
        if self.unit == "bytes":
            return f"{value / 1e6:,.0f} MB"
        return f"{value:.2f} s" if value >= 1 else f"{value * 1e3:.1f} ms"

    def __str__(self) -> str:
        return (f"| {self.what} | {self.amount(self.ours)} | {self.peer} | {self.amount(self.theirs)} "
                f"| {self.ours / self.theirs:.3f} | {self.most:.3f}{'' if self.met() else ' (missed)'} |")


class Bench:
    def __init__(self, irscan: Path, tree: Path, scratch: Path, rounds: int) -> None:
        self.irscan, self.tree, self.scratch, self.rounds = irscan, tree, scratch, rounds
        self.index = scratch / "index"
        self.peer_index = scratch / "csearchindex"
        os.environ["CSEARCHINDEX"] = str(self.peer_index)

    def scan(self, *words: str | Path, fresh: bool = False, index: Path | None = None) -> Command:
        index = index or self.index
        return Command([self.irscan, "scan", *words, "--index", index, "--report=json", "-o",
                        self.scratch / "report.json"], index if fresh else None)

    def search(self, *words: str, index: Path | None = None) -> Command:
        return Command([self.irscan, "search", *words, "--index", index or self.index], exit_codes=(0,))

    def cindex(self) -> Command:
        return Command(["cindex", self.tree], self.peer_index, exit_codes=(0,))

    def loop(self, files: list[Path], *tool: str) -> Command:
        listing = self.scratch / f"files-for-{tool[0]}"
        listing.write_bytes(b"\0".join(map(bytes, files)))
        return Command(["xargs", "-0", "-a", listing, "-P2", "-n1", *tool], exit_codes=(0, 123))

    def index_size(self) -> int:
        return sum(file.stat().st_size for file in self.index.iterdir())

    def warm_up(self, with_peer: bool = False) -> None:
        Command(["rg", "-uuc", "^$", self.tree]).run()  # brings every file into the page cache
        self.scan(self.tree).run()
        if with_peer and not self.peer_index.exists():
            self.cindex().run()

    def first_scan(self) -> Iterator[Row]:
        ours, theirs = medians(self.rounds, self.scan(self.tree, fresh=True), self.cindex())
        yield Row("Verify and index, from nothing", ours, "`cindex`", theirs, 0.65)
        yield Row("Index size", self.index_size(), "`cindex`", self.peer_index.stat().st_size, 1, "bytes")
        yield Row("Peak memory, with workers", peak_memory(self.scan(self.tree, fresh=True)),
                  "limit", 400e6, 1, "bytes")

    def rescan(self) -> Iterator[Row]:
        to_pipe = Command([self.irscan, "scan", self.tree, "--index", self.index, "--report=json"])
        ours, theirs = medians(self.rounds * 3, to_pipe,
                               Command(["find", self.tree, "-printf", "%s"]))
        yield Row("Rescan, nothing changed", ours, "`find -printf %s`", theirs, 1)

    def threads(self) -> Iterator[Row]:
        one, two = self.scan(self.tree, "-j1", fresh=True), self.scan(self.tree, "-j2", fresh=True)
        cores = sorted(os.sched_getaffinity(0))
        one.cores, two.cores = set(cores[:1]), set(cores[:2])
        ours, theirs = medians(self.rounds, two, one)
        yield Row("Two threads", ours, "one, pinned", theirs, 1 / 1.8)

    def llvm_as(self) -> Iterator[Row]:
        files = sorted(self.tree.rglob("*.ll"))
        sample = random.Random(1).sample(files, min(LLVM_AS_SAMPLE, len(files)))
        loop = self.loop(sample, "llvm-as-22", "-disable-output")
        ours, theirs = medians(self.rounds, self.scan(self.tree, "--no-index", "-j2"), loop)
        yield Row("`--no-index`", ours, f"`xargs -P2 llvm-as-22`, scaled from {len(sample)} files",
                  theirs * len(files) / len(sample), 1 / 50)

    def plain(self) -> Iterator[Row]:
        ours, theirs = medians(
            self.rounds, self.scan(self.tree, "--no-index", "--ignore-run-lines", "-j2"),
            Command([self.irscan.parent / "bench/plain_loop", self.tree], exit_codes=(0,)))
        yield Row("`--no-index --ignore-run-lines -j2`", ours, "`plain_loop`", theirs, 0.42)

    def start(self) -> Iterator[Row]:
        ours, theirs = medians(self.rounds * 20, Command([self.irscan, "--version"]),
                               Command(["csearch", "-n", QUERIES[0]]))
        yield Row("`irscan --version`", ours, "`csearch`, rare term", theirs, 0.5)

    def searches(self) -> Iterator[Row]:
        for query in QUERIES:
            is_regex = query.startswith("/")
            pattern = query.strip("/")
            cached, csearch = medians(self.rounds * 4, self.search(query, "--cached"),
                                      Command(["csearch", "-n", pattern]))
            yield Row(f"`--cached {query}`", cached, "`csearch -n`", csearch,
                      1 / 3 if query == "extractvalue" else 1)
            fresh, rg = medians(self.rounds * 2, self.search(query),
                                Command(["rg", "-n" if is_regex else "-nF", pattern, self.tree]))
            yield Row(f"`search {query}`", fresh, "`rg -n`", rg, 1 / 4)

    def crashes(self) -> Iterator[Row]:
        """Each follows a valid module: a crash in a worker that has been used is tried again."""
        folder = self.scratch / "crashes"
        folder.mkdir()
        crash = (PROJECT / "tests/cases/crash-stack-smash.ll").read_text()
        for number in range(200):
            (folder / f"{number}.ll").write_text(f"{crash}; {number}\n")
            (folder / f"{number}-valid.ll").write_text(f"declare void @f{number}()\n")
        ours, theirs = medians(self.rounds, self.scan(self.tree, folder, fresh=True),
                               self.scan(self.tree, fresh=True))
        yield Row("With 200 crashing files", ours, "without", theirs, 1.2)

    def scale(self) -> Iterator[Row]:
        """Each copy of a text file ends in blank lines of its own; bitcode cannot be varied so."""
        large, large_index = self.scratch / "tenfold", self.scratch / "tenfold-index"
        for copy in range(10):
            def vary(source: str, target: str, copy: int = copy) -> None:
                data = Path(source).read_bytes()
                Path(target).write_bytes(data if b"\0" in data else data + b"\n" * (copy + 1))
            shutil.copytree(self.tree, large / str(copy), symlinks=True, copy_function=vary)
        (large / "0/needle.ll").write_text("; a_term_in_just_one_file\n")
        os.sync()
        tenfold = self.scan(large, fresh=True, index=large_index)
        yield Row("Ten times the files: memory", peak_memory(tenfold), "limit", 1e9, 1, "bytes")
        ours, theirs = medians(min(self.rounds, 3), tenfold, self.scan(large / "0", fresh=True))
        yield Row("Ten times the files", ours, "once", theirs, 11)
        rare = ("a_term_in_just_one_file", "--cached")
        ours, theirs = medians(self.rounds * 20, self.search(*rare, index=large_index), self.search(*rare))
        yield Row("Ten times the files: rare term", ours, "once", theirs, 2)

    def large_scans(self) -> Iterator[Row]:
        texts, codes = (sorted((self.tree / form).iterdir()) for form in FORMS)
        peers = {"ll": ("`llvm-as` loop", [self.loop(texts, "llvm-as-22", "-o", os.devnull)]),
                 "bc": ("`opt` and `llvm-dis` loops",
                        [self.loop(codes, "opt-22", "-passes=verify", "-disable-output"),
                         self.loop(codes, "llvm-dis-22", "-o", os.devnull)])}
        for form, (peer, loops) in peers.items():
            scan = self.scan(self.tree / form, fresh=True)
            ours, *theirs = medians(self.rounds, scan, *loops)
            yield Row(f"First scan, {FORMS[form]}", ours, peer, sum(theirs), 0.35)
            yield Row(f"Index size, {FORMS[form]}", self.index_size(), "the text",
                      sum(file.stat().st_size for file in texts), 0.25, "bytes")
            yield Row(f"Peak memory, {FORMS[form]}", peak_memory(scan), "limit", 600e6, 1, "bytes")

    def large_matches(self) -> Iterator[Row]:
        """bench/match.py checks that the hits are the same."""
        patterns = ask_oracle(self.irscan.parent / "tests/corpus/match_oracle", str(self.scratch))
        for form, name in FORMS.items():
            self.scan(self.tree / form, fresh=True).run()
            rows = []
            for pattern in list(patterns)[:10]:
                words: list[str | Path] = [self.irscan, "match", pattern, self.tree / form]
                [ours] = medians(self.rounds, Command([*words, "--index", self.index]))
                [theirs] = medians(1, Command([*words, "--no-index"]))
                rows.append(Row("", ours, "`--no-index`", theirs, 1 / 30))
            rows.sort(key=lambda row: row.ours / row.theirs)
            yield rows[len(rows) // 2]._replace(what=f"`match`, median pattern, {name}")
            yield rows[-1]._replace(what=f"`match`, slowest pattern, {name}", most=1 / 8)

    def large_searches(self) -> Iterator[Row]:
        for form, name in FORMS.items():
            self.scan(self.tree / form, fresh=True).run()
            for query, regex in IR_QUERIES.items():
                ours, theirs = medians(
                    self.rounds * 4, Command([self.irscan, "search", query, "--index", self.index]),
                    Command(["rg", "-n", regex, self.tree / "ll"]))
                yield Row(f"`search {query}`, {name}", ours, "`rg -n`", theirs, 0.5)


GROUPS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "scan": Bench.first_scan, "rescan": Bench.rescan, "threads": Bench.threads,
    "llvm-as": Bench.llvm_as, "plain": Bench.plain, "start": Bench.start, "search": Bench.searches,
    "crashes": Bench.crashes, "scale": Bench.scale, "large-scan": Bench.large_scans,
    "large-match": Bench.large_matches, "large-search": Bench.large_searches}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="such as llvm/test")
    parser.add_argument("--only", nargs="+", choices=GROUPS, help="the default is all that fit the tree, but scale")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--irscan", type=Path, default=PROJECT / "build/irscan")
    arguments = parser.parse_args()
    is_compiler_output = all((arguments.tree / form).is_dir() for form in FORMS)
    groups = arguments.only or [group for group in GROUPS if group != "scale"
                                and group.startswith("large-") == is_compiler_output]
    subprocess.run([arguments.irscan, "--version"], check=True)
    print("\n| What | irscan | Compared with | | Ratio | Target |\n| --- | --- | --- | --- | --- | --- |")
    all_met = True
    with tempfile.TemporaryDirectory(prefix="irscan-peers-") as scratch:
        bench = Bench(arguments.irscan, arguments.tree, Path(scratch), arguments.rounds)
        for group in groups:
            if not group.startswith("large-"):
                bench.warm_up(with_peer=group in ("start", "search"))
            for row in GROUPS[group](bench):
                print(row, flush=True)
                all_met &= row.met()
    return 0 if all_met else 1


if __name__ == "__main__":
    raise SystemExit(main())
