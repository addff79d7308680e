"""Writes irscan(1): the frame in irscan.1.in, filled with each command's help."""

import re

from commands import Argument, Command


def escaped(text: str) -> str:
    """Keeps roff from reading any of `text` as markup, or changing its dashes and quotes."""
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    text = re.sub(r"[^\0-~]", lambda match: rf"\[u{ord(match[0]):04X}]", text)
    return re.sub(r"^\.", r"\\&.", text, flags=re.MULTILINE)


def describe_argument(argument: Argument) -> str:
    names = ", ".join(rf"\fB{escaped(name)}\fR" for name in argument.names)
    value = rf" \fI{escaped(argument.value)}\fR" if argument.value else ""
    return f".TP\n{names}{value}\n{escaped(argument.help)}"


def describe_note(paragraph: str) -> str:
    """Prose is filled; a paragraph with indented lines is a table or an example."""
    text = escaped(paragraph)
    return f".PP\n.nf\n{text}\n.fi" if re.search(r"^ ", text, re.MULTILINE) else f".PP\n{text}"


def describe_command(command: Command) -> str:
    options = [option for option in command.options if "--help" not in option.names]
    return "\n".join([
        f".SH IRSCAN {command.name.upper()}",
        f".B {escaped(command.usage)}",
        f".PP\n{escaped(command.summary)}.",
        *map(describe_argument, command.positionals + options),
        *map(describe_note, command.notes),
    ])


def man_page(frame: str, version: str, commands: list[Command]) -> str:
    summaries = (describe_argument(Argument([each.name], "", each.summary)) for each in commands)
    return (
        frame.replace("@VERSION@", version)
        .replace("@SUMMARIES@", "\n".join(summaries))
        .replace("@COMMANDS@", "\n".join(map(describe_command, commands)))
    )
