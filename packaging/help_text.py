"""Reads irscan's commands and flags from what `irscan help` prints."""

import re
import subprocess
from dataclasses import dataclass


@dataclass
class Argument:
    """An option, or a positional argument, whose one name has no dash."""

    names: list[str]
    value: str  # what the option takes, such as FILE or auto|always|never; "" for a flag
    help: str

    @property
    def choices(self) -> list[str]:
        return self.value.split("|") if "|" in self.value else []

    @property
    def takes_folder(self) -> bool:
        return self.value == "DIR"

    @property
    def takes_file(self) -> bool:
        return self.value == "FILE" or "." in self.value


@dataclass
class Command:
    name: str
    summary: str
    usage: str
    positionals: list[Argument]
    options: list[Argument]
    notes: list[str]  # the paragraphs after the options

    @property
    def subjects(self) -> str:
        """The words that its first argument must be one of, if it has such a list."""
        return " ".join(self.positionals[0].choices) if self.positionals else ""


# Descriptions start in one column, on the next line when the names reach into it.
HELP_COLUMN = 28


def parse_arguments(paragraph: str) -> list[Argument]:
    arguments = []
    for entry in re.split(r"\n(?=  \S)", paragraph)[1:]:
        first, _, rest = entry.partition("\n")
        reaches_help = len(first) >= HELP_COLUMN and first[HELP_COLUMN - 1] != " "
        head, text = (first, "") if reaches_help else (first[:HELP_COLUMN], first[HELP_COLUMN:])
        # A long head can also have a blank just before the column, and then no text follows it.
        if rest and not reaches_help and first[HELP_COLUMN - 2 : HELP_COLUMN] != "  ":
            head, text = first, ""
        names, *value = [word for word in head.split() if word != "..."]
        arguments.append(Argument(names.split(","), "".join(value), " ".join(f"{text} {rest}".split())))
    return arguments


def parse_command(name: str, text: str) -> Command:
    heading, *paragraphs = re.split(r"\n\n+", text.strip("\n"))
    summary, usage = heading.split("\nUsage: ")
    command = Command(name, summary, usage, [], [], [])
    for paragraph in paragraphs:
        if paragraph.startswith("Positionals:\n"):
            command.positionals = parse_arguments(paragraph)
        elif paragraph.startswith("Options:\n"):
            command.options = parse_arguments(paragraph)
        else:
            command.notes.append(paragraph)
    return command


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def read_commands(program: str) -> list[Command]:
    """The first is the one that runs when none is named."""
    listing = output_of(program, "help").split("\nCommands (")[1].split("\n\n")[0]
    names = re.findall(r"^  (\w+) ", listing, re.MULTILINE)
    return [parse_command(name, output_of(program, "help", name)) for name in names]
