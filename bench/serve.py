#!/usr/bin/env python3
"""Measure irscan serve on a tree with wrk: first pages beside rg, load during rescans, and memory.

It needs wrk and rg, and room for a copy of the tree, whose files it keeps editing during the load.
The server has no cache of search replies. Exits 1 if a target is missed.
"""
import argparse
import json
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from peers import PROJECT, QUERIES
from timing import Command, medians

CLIENTS = 32
FILES_AN_EDIT = 200
LEAST_SPEED_UP = 50
MOST_MEGABYTES = 300


class Load(NamedTuple):
    replies: int
    failed: int
    wrong: int
    median_us: int
    slowest_percent_us: int


def address_of(query: str) -> str:
    return "/api/search?" + urlencode({"q": query})


class Server:
    def __init__(self, irscan: Path, tree: Path, scratch: Path) -> None:
        self.scratch = scratch
        self.process = subprocess.Popen([irscan, "serve", tree, "--port", "0", "--index", scratch / "index"],
                                        stdout=subprocess.PIPE, text=True)
        assert self.process.stdout
        self.origin = self.process.stdout.readline().split()[-1].rstrip("/")
        self.replies = {query: self.get(address_of(query)) for query in QUERIES}

    def get(self, address: str) -> str:
        with build_opener(ProxyHandler({})).open(self.origin + address) as reply:
            return str(reply.read().decode())

    def scans(self) -> int:
        return int(json.loads(self.get("/healthz"))["generation"])

    def load(self, queries: list[str], clients: int, seconds: int) -> Load:
        expected = self.scratch / "expected"
        steady = {query: self.replies[query].partition(',"generation":')[0] for query in queries}
        expected.write_text("".join(f"{address_of(query)}\n{reply}\n" for query, reply in steady.items()))
        printed = subprocess.check_output(["wrk", "-t1", f"-c{clients}", f"-d{seconds}s", "-s",
                                           PROJECT / "bench/serve.lua", self.origin, "--", expected], text=True)
        return Load(*map(int, printed.splitlines()[-1].split()))

    def megabytes_at_rest(self) -> float:
        """Resident, with its workers and the pages of the index that it has mapped."""
        time.sleep(3)
        tasks = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        ids = [str(self.process.pid), *(child for task in tasks for child in task.read_text().split())]
        return sum(int(line.split()[1]) for id in ids for line in Path(f"/proc/{id}/status").read_text().splitlines()
                   if line.startswith("VmRSS:")) * 1024 / 1e6


def first_pages(server: Server, irscan: Path, tree: Path, seconds: int) -> bool:
    print("| First page, with the number of files | Files | Median | `rg -n` | Times faster |")
    print("| --- | --- | --- | --- | --- |")
    ratios, is_right = [], True
    for query in QUERIES:
        page = json.loads(server.replies[query])
        files = subprocess.run([irscan, "search", "-l", "--no-index", query, tree], capture_output=True,
                               text=True).stdout.splitlines()
        load = server.load([query], 1, seconds)
        [rg] = medians(3, Command(["rg", "-n" if query.startswith("/") else "-nF", query.strip("/"), tree]))
        is_right &= (load.failed + load.wrong == 0 and page["total"]["files"] == len(files)
                     and ["/" + file["path"] for file in page["files"]] == files[:25])
        ratios.append(rg * 1e6 / load.median_us)
        print(f"| `{query}` | {len(files):,} | {load.median_us / 1e3:.2f} ms | {rg * 1e3:.0f} ms | {ratios[-1]:.0f} |")
    print(f"\nMedian: {statistics.median(ratios):.0f} times faster (target {LEAST_SPEED_UP}); the pages "
          f"{'agree' if is_right else 'DO NOT agree'} with a search without the index.")
    return is_right and statistics.median(ratios) >= LEAST_SPEED_UP


def load_during_rescans(server: Server, tree: Path, seconds: int) -> bool:
    """A blank line at the end of a file has it verified and indexed again, and changes no reply."""
    files = sorted(path for path in tree.rglob("*.ll") if not path.is_symlink())
    chance, scans_before = random.Random(1), server.scans()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(server.load, QUERIES, CLIENTS, seconds)
        while not running.done():
            for path in chance.sample(files, min(FILES_AN_EDIT, len(files))):
                with path.open("a") as file:
                    file.write("\n")
            time.sleep(1)
    load, rescans = running.result(), server.scans() - scans_before
    print(f"{CLIENTS} clients for {seconds} s, during {rescans} rescans: {load.replies:,} replies, "
          f"{load.failed} failed, {load.wrong} wrong; median {load.median_us / 1e3:.0f} ms, "
          f"99% within {load.slowest_percent_us / 1e3:.0f} ms.")
    return rescans > 0 and load.replies > 0 and load.failed + load.wrong == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--irscan", type=Path, default=PROJECT / "build/irscan")
    parser.add_argument("--query-seconds", type=int, default=3, help="of wrk for each query")
    parser.add_argument("--load-seconds", type=int, default=60)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tree = shutil.copytree(arguments.tree, Path(scratch) / "tree", symlinks=True)
        server = Server(arguments.irscan, tree, Path(scratch))
        try:
            before = server.megabytes_at_rest()
            is_fast = first_pages(server, arguments.irscan, tree, arguments.query_seconds)
            is_steady = load_during_rescans(server, tree, arguments.load_seconds)
            after = server.megabytes_at_rest()
        finally:
            server.process.terminate()
            server.process.wait()
    print(f"Memory at rest, with workers: {before:.0f} MB after the first scan, {after:.0f} MB after the "
          f"load (target {MOST_MEGABYTES}).")
    return 0 if is_fast and is_steady and max(before, after) < MOST_MEGABYTES else 1


if __name__ == "__main__":
    raise SystemExit(main())
