"""The writer's files: the text of each section, and the project's bibliography."""

import stat
from dataclasses import dataclass, field

from waypost.errors import Refusal, Unreadable
from waypost.evidence import prose
from waypost.evidence.files import list_files
from waypost.session import scratch
from waypost.workflows.project import Project
from waypost.workflows.tracker.board import Board
from waypost.workflows.tracker.master import WritingMaster
from waypost.workflows.tracker.units import Section

_KEYS = "bibliography.json"


@dataclass
class Bibliography:
    """Every `.bib` file that git does not ignore."""

    files: list[str] = field(default_factory=list)
    keys: set[str] = field(default_factory=set)
    faults: list[str] = field(default_factory=list)

    def unknown(self, cited: list[str]) -> list[str]:
        return [key for key in cited if key not in self.keys]


def bibliography(project: Project) -> Bibliography:
    found = Bibliography()
    saved = scratch.recall(str(project.root), _KEYS)
    by_digest: dict[str, list[str]] = {}
    for file in project.once(list_files):
        try:
            if file.lower().endswith(".bib") and (digest := digest_of(project, file)):
                by_digest[digest] = saved.get(digest) or prose.bibliography_keys(project.path(file))
                found.files.append(file)
                found.keys.update(by_digest[digest])
        except Refusal as refusal:
            found.faults.append(str(refusal))
    if by_digest != saved and project.store.writable:
        scratch.keep(str(project.root), _KEYS, by_digest)
    return found


def digest_of(project: Project, file: str) -> str | None:
    """None if there is no such file yet. Refuses a path that leads outside the project."""
    try:
        status = project.path(file).stat()
        return project.hashes.of(file, status)[0] if stat.S_ISREG(status.st_mode) else None
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise Unreadable(f"{file} can't be read: {error.strerror}.") from None


def assign(board: Board[WritingMaster, Section], id: str, typed: str) -> None:
    """Make this the file of a section."""
    file = board.project.relative(typed)
    if not file.lower().endswith(prose.MARKDOWN + prose.LATEX) or board.project.path(file).is_dir():
        raise Refusal(f"{typed} is not a Markdown or LaTeX file. Name one that ends in .md or .tex.")
    if owner := next((other for other in board.ids if other != id and board.card(other).file == file), None):
        raise Refusal(
            f"{file} belongs to section {owner}, and would count twice. Give {id} a file of its own."
        )
    section = board.unit(id)
    section.file, section.content.measured = file, None
