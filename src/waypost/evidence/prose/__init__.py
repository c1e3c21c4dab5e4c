"""Measures Markdown and LaTeX as a reader meets it: no markup, code, maths, comments or frontmatter.

The parsers are slow to import, so each is loaded only when a file of its kind is read.
"""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from waypost.errors import Unreadable
from waypost.evidence.prose.manuscript import Block, Manuscript
from waypost.evidence.prose.reading import reading_ease, words

MARKDOWN = (".md", ".markdown", ".mdx", ".qmd", ".rmd", ".txt")
LATEX = (".tex", ".ltx")
LARGEST = 16 * 1024 * 1024  # Several times a book of 500,000 words.

OPENING = "(opening)"
"""Stands for whatever comes before the first subsection."""


@dataclass(frozen=True)
class Measure:
    parts: dict[str, int]
    """Words in the opening and in each subsection, in order."""
    paragraphs: int
    readability: float
    cited: list[str]
    mentioned: list[str]
    """Keys in a bare `@key`, which is a citation in a paper and somebody's handle in a manual."""
    is_empty: bool
    """There is no text, or nothing but headings."""

    @property
    def words(self) -> int:
        return sum(self.parts.values())

    @property
    def subsections(self) -> list[str]:
        return [name for name in self.parts if name != OPENING]


def measure(path: Path) -> Measure:
    manuscript = _parse(path)
    blocks = [block for block in manuscript.blocks if any(map(str.isalnum, block.text))]
    return Measure(
        parts=_parts(blocks),
        paragraphs=sum(block.is_paragraph for block in blocks),
        readability=reading_ease([block.text for block in blocks if block.level is None]),
        cited=list(dict.fromkeys(manuscript.cited)),
        mentioned=list(dict.fromkeys(manuscript.mentioned)),
        is_empty=all(block.level is not None for block in blocks),
    )


def bibliography_keys(path: Path) -> list[str]:
    from pybtex.database.input.bibtex import LowLevelParser

    # Only keys are wanted, so an undefined abbreviation or a faulty field costs no entry its key.
    parser = LowLevelParser(
        re.sub(r"(?m)^[ \t]*+%.*", "", _read(path)), macros={}, handle_error=lambda _: None
    )
    return [body[0] for kind, body in parser if kind.lower() not in ("string", "preamble") and body[0]]


def _read(path: Path) -> str:
    if path.stat().st_size > LARGEST:
        raise Unreadable(f"{path.name} is over the limit of {LARGEST >> 20} MB. Split it.")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise Unreadable(f"{path.name} is not UTF-8 text. Save it as UTF-8.") from None


def _parse(path: Path) -> Manuscript:
    if path.suffix.lower() not in LATEX:
        from waypost.evidence.prose import markdown

        return markdown.parse(_read(path))
    from waypost.evidence.prose import latex

    try:
        return latex.parse(_read(path))
    except RecursionError:
        raise Unreadable(f"{path.name} opens too many braces or environments. Close them.") from None


def _parts(blocks: list[Block]) -> dict[str, int]:
    levels = [block.level for block in blocks if block.level is not None]
    # A heading that opens the file and outranks all others is the section's own title.
    titled = bool(levels) and blocks[0].level is not None and all(level > levels[0] for level in levels[1:])
    top = min(levels[titled:], default=None)
    parts = {OPENING: 0}
    name = OPENING
    seen: Counter[str] = Counter()
    for block in blocks:
        if top is not None and block.level == top:
            slug = "_".join(re.findall(r"\w+", block.text.lower()))
            seen[slug] += 1
            name = slug if seen[slug] == 1 else f"{slug}-{seen[slug]}"
        parts[name] = parts.get(name, 0) + len(words(block.text))
    return parts
