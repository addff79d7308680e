#!/usr/bin/env python3
"""Plants verifier faults in large modules of text, and measures `irscan reduce` on each.

LLVM's own llvm-as is the judge: the first message that it gives for the planted module must also be
the first that it gives for the reduced one. The tree is only read; the copies are temporary.
"""

import argparse
import random
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# Each is a pattern for one place, and what it becomes.
FAULTS: dict[str, tuple[str, str]] = {
    "use before definition": (r"^  (%\S+) = load (i\d+|ptr),", r"  %planted = freeze \2 \1\n\g<0>"),
    "own operand": (r"^  (%\S+) = (add|and|xor) (i\d+) %[^,]+,", r"  \1 = \2 \3 \1,"),
    "phi lacks an entry": (r"^(  %\S+ = phi \w+ )\[[^\]]*\], ", r"\1"),
    "phi below the top": (r"^  %\S+ = phi ", r"  %planted = add i8 1, 2\n\g<0>"),
    "odd atomic size": (r"^  store \w+ \S+, (ptr[^,]*),.*", r"  store atomic i24 0, \1 monotonic, align 4"),
    "empty range": (r"^  %\S+ = load i32, [^!\n]*$", r"\g<0>, !range !{i32 1, i32 1}"),
    "nonnull integer": (r"^  %\S+ = load i\d+, [^!\n]*$", r"\g<0>, !nonnull !{}"),
    "attribute on a wrong type": (r"^(define [^(\n]*\(i\d+) ", r"\1 nonnull "),
    "clashing attributes": (r"^attributes #\d+ = \{ ", r"\g<0>alwaysinline noinline "),
    "variable immarg": (r"^(  .*call .*@llvm\.(?:ctlz|cttz|abs|memcpy)\..*, i1 )(true|false)", r"\1undef"),
    "musttail in mid-block": (r"^(  %\S+ = )(?:tail )?call (?!.*@llvm\.)", r"\1musttail call "),
    "common with contents": (r"^(@\S+ = )(?:private|internal) (.*constant .* c\")", r"\1common \2"),
    "call without a location": (r"^(  .*(?:call|invoke) (?!.*@llvm\.).*), !dbg !\d+", r"\1"),
    "location without a scope": (r"^(!\d+ = !DILocation\(.*scope: )!\d+", r"\1!{}"),
    "member of no type": (r"^(!\d+ = !DIDerivedType\(.*baseType: )!\d+", r"\1!{}"),
    "variable of no type": (r"^(!\d+ = !DILocalVariable\(.*type: )!\d+", r"\1!{}"),
    "subprogram without a unit": (r"^(!\d+ = distinct !DISubprogram\(.*), unit: !\d+", r"\1"),
}


def first_message(llvm_as: str, module: Path) -> str:
    """Empty unless the verifier complains."""
    said = subprocess.run([llvm_as, "-disable-output", module], capture_output=True, text=True).stderr
    lines = [line for line in said.splitlines() if "does not verify as correct" not in line]
    return "" if not lines or ": error: " in lines[0] else lines[0]


def plant(text: str, fault: str, rng: random.Random) -> str | None:
    pattern, replacement = FAULTS[fault]
    place = re.compile(pattern, re.M).search(text, rng.randrange(len(text)))
    if place is None:
        return None
    return text[: place.start()] + place.expand(replacement) + text[place.end() :]


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("irscan")
    parser.add_argument("tree", type=Path)
    parser.add_argument("--llvm-as", default="llvm-as")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder for the reduced modules")
    options = parser.parse_args()

    rng = random.Random(options.seed)
    modules = sorted(options.tree.rglob("*.ll"))
    # By size alone, nearly all would go to the few largest.
    weights = [module.stat().st_size ** 0.5 for module in modules]
    lines: list[int] = []
    seconds: list[float] = []
    messages: set[str] = set()
    wrong = 0
    with tempfile.TemporaryDirectory() as folder:
        planted, reduced = Path(folder, "planted.ll"), Path(folder, "reduced.ll")
        for attempt in range(100 * options.count):
            if len(lines) == options.count:
                break
            fault = list(FAULTS)[(len(lines) + attempt // 200) % len(FAULTS)]
            [module] = rng.choices(modules, weights)
            text = plant(module.read_text(), fault, rng)
            if text is None:
                continue
            planted.write_text(text)
            message = first_message(options.llvm_as, planted)
            if not message:
                continue
            start, cpu = time.monotonic(), cpu_of_children()
            subprocess.run([options.irscan, "reduce", planted, "-o", reduced], check=True, stderr=subprocess.DEVNULL)
            seconds.append(time.monotonic() - start)
            cpu = cpu_of_children() - cpu
            lines.append(len(reduced.read_text().splitlines()))
            messages.add(message)
            is_same = first_message(options.llvm_as, reduced) == message
            wrong += not is_same
            print(f"{len(text) / 1e6:5.1f} MB {seconds[-1]:5.1f} s (CPU {cpu:4.1f}) {lines[-1]:3} lines  {fault}"
                  f"{'' if is_same else '  DIFFERS'}", flush=True)
            if options.keep:
                (options.keep / f"{len(lines)}.ll").write_text(reduced.read_text())
    print(f"{len(lines)} faults with {len(messages)} messages, {wrong} reduced to another; "
          f"lines: median {statistics.median(lines):g}, most {max(lines)}; "
          f"seconds: median {statistics.median(seconds):.1f}, most {max(seconds):.1f}")
    sys.exit(wrong > 0 or len(lines) < options.count)


if __name__ == "__main__":
    main()
