"""What the checks of `irscan lint` on a real tree have in common."""

import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from check_lit import run_lit


def lint(irscan: Path, tree: Path, *flags: str) -> dict[str, Any]:
    """The JSON report, whose paths start from `tree`."""
    command = [str(irscan.resolve()), "lint", ".", "--no-index", "--report=json", *flags]
    run = subprocess.run(command, cwd=tree, stdout=subprocess.PIPE, check=False)
    if run.returncode not in (0, 1):
        raise RuntimeError(f"irscan lint ended with {run.returncode}")
    report: dict[str, Any] = json.loads(run.stdout)
    return report


def run_lines(text: str) -> list[str]:
    """With their continuations joined."""
    joined = "\n".join(re.findall(r"RUN:(.*)", text))
    return re.sub(r"\\\s*\n", " ", joined).splitlines()


def is_opt_test(path: Path) -> bool:
    """Whether it runs only opt and FileCheck and needs no other file, so that it runs anywhere."""
    if path.suffix != ".ll" or "Inputs" in path.parts:
        return False
    lines = run_lines(path.read_text(errors="replace"))
    tools = {part.split()[0] for line in lines for part in line.split("|") if part.strip()}
    return tools == {"opt", "FileCheck"} and not any(re.search("%[Sp]", line) for line in lines)


def lit_results(tree: Path, paths: Iterable[str], tools: Path, jobs: int) -> dict[str, str]:
    """Runs copies of these tests. One with a REQUIRES line is UNSUPPORTED."""
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        (work / "tests").mkdir()
        for path in paths:
            (work / "tests" / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(tree / path, work / "tests" / path)
        return run_lit(tools / "lit", work, tools, jobs)
