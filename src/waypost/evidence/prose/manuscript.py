"""What is left of a source file once its markup is gone."""

import re
from dataclasses import dataclass, field

_NOTES = r"(?>(?:\s*+(?:\[[^\[\]]*+\]|<[^<>]*+>)){0,3})"
_KEYS = r"\s*+\{[^{}]*+\}"

# All of natbib's and biblatex's commands. The plural ones, such as \parencites, take several lists.
CITE = re.compile(
    rf"""\\(?:[a-zA-Z]{{0,12}}[cC]ites\*?(?:\([^()]*+\)){{0,2}}(?>(?:{_NOTES}{_KEYS})+)
    | (?!(?:set)?citestyle|citetext|defcitealias)[a-zA-Z]{{0,12}}[cC]ite[a-zA-Z]*+\*?{_NOTES}{_KEYS})""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Block:
    text: str
    is_paragraph: bool = False
    """False for a heading, a list item, a table cell or a note."""
    level: int | None = None
    """A heading's depth."""


@dataclass
class Manuscript:
    blocks: list[Block] = field(default_factory=list)
    cited: list[str] = field(default_factory=list)
    mentioned: list[str] = field(default_factory=list)


def cite_keys(command: str) -> list[str]:
    """The keys in one match of `CITE`."""
    lists = re.findall(r"\[[^\[\]]*+\]|\{([^{}]*+)\}", re.sub(r"(?<!\\)%.*", "", command))
    keys = (key.strip() for names in lists for key in names.split(","))
    return [key for key in keys if key not in ("", "*") and not key.startswith("#")]
