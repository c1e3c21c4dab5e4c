"""Splits a Bash command line into the programs that it runs. Nothing is expanded or executed."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_WORD = r"""(?>(?:\$\([^()]*+\)|[^\s|;&()<>'"\\]|\\.|'[^']*+'|"(?>(?:[^"\\]|\\.)*)")+)"""
_TOKEN = re.compile(
    rf"""[^\S\n]++ | \\\n | \#[^\n]*+
    | (?P<redirect>(?:\d?|&)(?:>>|>&|<&|<<<|<<-?|>\||>|<)) [ \t]*+ (?P<target>{_WORD})
    | (?P<operator>&&|\|\||\|&|[|;&\n()])
    | (?P<word>{_WORD})
    | ['"].*+""",
    re.VERBOSE | re.DOTALL,
)
_QUOTED = re.compile(r"""'([^']*+)'|"((?>(?:[^"\\]|\\.)*))"|\\\n|\\(.)""", re.DOTALL)
_HEREDOC = re.compile(r"""(?<!<)<<-?[ \t]*+['"\\]?([A-Za-z_][\w-]*+)""")


@dataclass
class Step:
    """One simple command."""

    words: list[str] = field(default_factory=list)
    directory: str = ""
    writes: bool = False
    """Its output is redirected to a file."""
    then: str = ""
    """What joins it to the next step: `&&`, `||`, `|`, `;` or `&`."""


def steps(command: str, directory: str = "") -> list[Step]:
    found: list[Step] = []
    step = Step()
    directories = [directory]  # One for each open subshell, since a `cd` ends with its subshell.
    for token in _TOKEN.finditer("\n".join(_without_heredocs(command)) + "\n"):
        if token["word"]:
            step.words.append(_unquoted(token["word"]))
        elif token["redirect"]:
            step.writes |= token["redirect"].endswith(">") and not token["target"].startswith("/dev/")
        elif operator := token["operator"]:
            if step.words or step.writes:
                step.directory = directories[-1]
                if step.words[:1] in (["cd"], ["pushd"]):
                    directories[-1] = entered(step.directory, step.words[-1] if step.words[1:] else "~")
                found += _opened(step)
                step = Step()
            if operator == "(":
                directories.append(directories[-1])
            elif operator == ")":
                directories = directories[:-1] or directories
            elif found and not found[-1].then:
                found[-1].then = {"\n": ";", "|&": "|"}.get(operator, operator)
    return found


def entered(directory: str, path: str) -> str:
    """Where `cd path` leads from `directory`. The shell's starting folder is the empty string."""
    joined = posixpath.normpath(posixpath.join(directory, posixpath.expanduser(path.replace("\0", ""))))
    return "" if joined == "." else joined


def _opened(step: Step) -> list[Step]:
    """The steps inside `bash -c '…'`, or else the step itself."""
    if not re.fullmatch(r"(ba|z)?sh -[a-z]*c", " ".join(step.words[:-1])):
        return [step]
    inner = steps(step.words[-1], step.directory)
    for last in inner[-1:]:
        last.then = ""
        last.writes |= step.writes
    return inner


def _without_heredocs(command: str) -> Iterator[str]:
    terminator = None
    for line in command.split("\n"):
        if terminator is None:
            yield line
            if opening := _HEREDOC.search(line):
                terminator = opening[1]
        elif line.strip() == terminator:
            terminator = None


def _unquoted(word: str) -> str:
    return _QUOTED.sub(lambda part: part[1] or part[2] or part[3] or "", word)
