"""Reads irscan's commands and flags from the JSON that `irscan --describe-commands` prints."""

import json
import subprocess
from dataclasses import dataclass
from typing import Any


@dataclass
class Argument:
    """An option, or a positional argument, whose one name has no dash."""

    names: list[str]
    value: str  # what the option takes, such as FILE or auto|always|never; "" for a flag
    help: str

    @property
    def is_option(self) -> bool:
        return self.names[0].startswith("-")

    @property
    def choices(self) -> list[str]:
        return self.value.split("|") if "|" in self.value else []

    @property
    def takes_folder(self) -> bool:
        return self.value == "DIR"

    @property
    def takes_file(self) -> bool:
        return self.value == "FILE" or "." in self.value  # such as OLD.json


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


def read_command(described: dict[str, Any]) -> Command:
    arguments = [Argument(each["names"], each["value"], each["help"]) for each in described["arguments"]]
    return Command(
        described["name"],
        described["summary"],
        described["usage"],
        positionals=[argument for argument in arguments if not argument.is_option],
        options=[argument for argument in arguments if argument.is_option],
        notes=[paragraph for paragraph in described["footer"].split("\n\n") if paragraph],
    )


def read_program(program: str) -> tuple[str, list[Command]]:
    """Returns its version and its commands. The first command runs when none is named."""
    described = json.loads(subprocess.check_output([program, "--describe-commands"]))
    return described["version"], [read_command(command) for command in described["commands"]]
