"""Usage: generate.py IRSCAN FOLDER

Writes the man page and the shell completions into FOLDER. The program IRSCAN lists its own commands
and flags for them, so that they name exactly those that it has.
"""

import gzip
import sys
from pathlib import Path

import completions
from commands import read_program
from man_page import man_page


def generate(program: str, folder: Path) -> None:
    version, commands = read_program(program)
    frame = Path(__file__).with_name("irscan.1.in").read_text("utf-8")
    page = man_page(frame, version, commands).encode()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "irscan.1.gz").write_bytes(gzip.compress(page, mtime=0))
    (folder / "irscan.bash").write_text(completions.for_bash(commands), "utf-8")
    (folder / "_irscan").write_text(completions.for_zsh(commands), "utf-8")
    (folder / "irscan.fish").write_text(completions.for_fish(commands), "utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    generate(sys.argv[1], Path(sys.argv[2]))
