#!/usr/bin/env python3
"""Lists what LLVM's filecheck_lint.py reports in a folder and `irscan lint` does not.

irscan reports an unused prefix once, so that finding covers all the prefix's lines. Whether what
remains is real must be judged by reading it, so each line is printed.
"""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path

THEIR_FINDING = re.compile(r'^(.+?):(\d+):\d+-\d+: Found .* directive "([^"]*)"\.', re.M)
SUFFIX = re.compile(r"-(NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-\d+)$")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("script", type=Path, help="llvm/utils/filecheck_lint/filecheck_lint.py")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--irscan", type=Path, default=Path("build/irscan"))
    arguments = parser.parse_args()
    folder: Path = arguments.folder.resolve()

    command = [arguments.irscan, "lint", "--no-index", "--report=json", "--enable=all", folder]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    lines = {(finding["path"], finding["line"]) for finding in report["findings"]}
    prefixes = {
        (finding["path"], prefix)
        for finding in report["findings"]
        for prefix in re.findall(r"'([\w-]+)'", finding["message"])
    }

    tests = sorted(p for p in folder.rglob("*") if p.suffix in (".ll", ".mir", ".s", ".test"))
    output = subprocess.check_output([sys.executable, arguments.script, *tests], text=True)
    theirs = THEIR_FINDING.findall(output)
    only_theirs = [
        (path, int(line))
        for path, line, word in theirs
        if (path, int(line)) not in lines and (path, SUFFIX.sub("", word)) not in prefixes
    ]
    for path, line in only_theirs:
        text = Path(path).read_text().split("\n")[line - 1].strip()
        print(f"{Path(path).relative_to(folder)}:{line}: {text}")
    print(f"{len(only_theirs)} of filecheck_lint's {len(theirs)} findings are not irscan's")
    return 0


if __name__ == "__main__":
    sys.exit(main())
