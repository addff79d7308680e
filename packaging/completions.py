"""Writes completions for bash, zsh and fish.

Each script first finds the command on the line, which is `scan` if none is named, and then offers
that command's flags. A flag's value completes as one of its choices, a folder, a file or not at
all. Positional arguments without a list of choices complete as files.
"""

import re
from shlex import quote

from commands import Argument, Command

HELP_SUMMARY = "Describe a command"


def names_of(commands: list[Command]) -> str:
    return " ".join(command.name for command in commands)


def any_of(words: str) -> str:
    """Turns "a b" into the pattern "a|b"."""
    return words.replace(" ", "|")


def bash_case(command: Command) -> str:
    """Sets `options` to the command's flags, and `source` to compgen's arguments for a value."""
    names = " ".join(name for option in command.options for name in option.names)
    lines = [f"  {command.name})", f"    options={quote(names)}", "    case $previous in"]
    for option in command.options:
        if option.choices:
            source = f"(-W {quote(' '.join(option.choices))})"
        elif option.takes_folder or option.takes_file:
            source = "(-d)" if option.takes_folder else "(-f)"
        elif option.value:
            source = "(-W '')"
        else:
            continue
        lines.append(f"    {'|'.join(option.names)}) source={source} ;;")
    if command.subjects:
        # `irscan top <Tab>` offers the subjects, until one of them is on the line.
        taken = f"$word == -* || \" ${{COMP_WORDS[*]:0:COMP_CWORD}} \" =~ \\ ({any_of(command.subjects)})\\ "
        lines.append(f"    *) [[ {taken} ]] || source=(-W {quote(command.subjects)}) ;;")
    return "\n".join([*lines, "    esac", "    ;;"])


def for_bash(commands: list[Command]) -> str:
    cases = "\n".join(map(bash_case, commands))
    return f"""\
_irscan() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}}
  local commands='{names_of(commands)}' command=${{COMP_WORDS[1]}} options source=() place=1
  # Bash splits --report=json into three words.
  if [[ $word == = ]]; then
    word=
  elif [[ $previous == = ]]; then
    previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  fi
  # Flags may come before the command.
  while [[ ${{COMP_WORDS[1]}} == -* && $place -lt $COMP_CWORD && " $commands " != *" $command "* ]]; do
    command=${{COMP_WORDS[++place]}}
  done
  [[ $COMP_CWORD -gt $place && " $commands help " == *" $command "* ]] || command={commands[0].name}
  case $command in
{cases}
  help) source=(-W "$commands") ;;
  esac
  if ((${{#source[@]}} == 0)); then
    case $COMP_CWORD:$word in
    1:-*) source=(-W "$options --version") ;;
    1:*) source=(-W "$commands help" -f) ;;
    *:-*) source=(-W "$options") ;;
    *) source=(-f) ;;
    esac
  fi
  [[ ${{source[-1]}} != -[df] ]] || compopt -o filenames 2>/dev/null
  mapfile -t COMPREPLY < <(compgen "${{source[@]}}" -- "$word")
}}
complete -F _irscan irscan
"""


def zsh_specs(option: Argument) -> list[str]:
    """For zsh's _arguments, one for each name, such as '*--index=[Use the index]:DIR:_files -/'."""
    description = re.sub(r"([][:\\])", r"\\\1", option.help)
    if option.choices:
        value = f":value:({' '.join(option.choices)})"
    elif option.takes_folder or option.takes_file:
        value = f":{option.value}:_files{' -/' if option.takes_folder else ''}"
    else:
        value = option.value and f":{option.value.replace(':', ' ')}: "
    joiners = [("=" if name.startswith("--") else "+") if value else "" for name in option.names]
    return [quote(f"*{n}{joiner}[{description}]{value}") for n, joiner in zip(option.names, joiners)]


def zsh_case(command: Command) -> str:
    specs = [spec for option in command.options for spec in zsh_specs(option)]
    if command.subjects:
        specs.append(quote(f"1:subject:({command.subjects})"))
    arguments = " \\\n    ".join([*specs, "'*:file:_files'"])
    return f"{command.name})\n  _arguments -S \\\n    {arguments}\n  ;;"


def for_zsh(commands: list[Command]) -> str:
    described = " ".join(quote(f"{command.name}:{command.summary}") for command in commands)
    cases = "\n".join(map(zsh_case, commands))
    return f"""\
#compdef irscan
local command={commands[0].name}
local -a described=({described} 'help:{HELP_SUMMARY}')
# Flags may come before the command.
local -i place=${{words[(i)({any_of(names_of(commands))})]}}
if [[ $words[2] == -* ]] && ((place < CURRENT)); then
  words[2,place-1]=()
  ((CURRENT -= place - 2))
fi
if ((CURRENT == 2)); then
  [[ $PREFIX == -* ]] && compadd -- --version || _describe command described
elif ((${{described[(I)${{(b)words[2]}}:*]}})); then
  command=$words[2]
  shift words
  ((CURRENT--))
fi
case $command in
{cases}
help) _describe command described ;;
esac
"""


def fish_quoted(text: str) -> str:
    return "'" + re.sub(r"(['\\])", r"\\\1", text) + "'"


def fish_line(command: Command, option: Argument) -> str:
    words = [f"complete -c irscan -n '__irscan_runs {command.name}'"]
    words += [f"-l {name[2:]}" if name[1] == "-" else f"-s {name[1:]}" for name in option.names]
    if option.choices:
        words.append(f"-x -a {fish_quoted(' '.join(option.choices))}")
    elif option.takes_folder:
        words.append("-x -a '(__fish_complete_directories)'")
    elif option.value:
        words.append("-r" if option.takes_file else "-x")
    return " ".join([*words, "-d", fish_quoted(option.help)])


def for_fish(commands: list[Command]) -> str:
    first = "complete -c irscan -n 'test (count (commandline -opc)) = 1'"
    lines = [
        "function __irscan_runs",
        "    set -l words (commandline -opc)",
        # Flags may come before the command.
        "    string match -q -- '-*' $words[2]",
        f"    and set words irscan (string match -r -- '^(?:{any_of(names_of(commands))})$' $words)",
        f'    contains -- "$words[2]" {names_of(commands)} help; or set words[2] {commands[0].name}',
        "    test $words[2] = $argv[1]",
        "end",
        f"{first} -l version -d 'Show the versions of irscan and LLVM'",
        f"{first} -a help -d '{HELP_SUMMARY}'",
        f"complete -c irscan -n '__irscan_runs help' -f -a '{names_of(commands)}'",
    ]
    for command in commands:
        lines.append(f"{first} -a {command.name} -d {fish_quoted(command.summary)}")
        lines += [fish_line(command, option) for option in command.options]
        if command.subjects:
            wanted = f"__irscan_runs {command.name}; and not __fish_seen_subcommand_from {command.subjects}"
            lines.append(f"complete -c irscan -n '{wanted}' -f -a '{command.subjects}'")
    return "\n".join(lines) + "\n"
