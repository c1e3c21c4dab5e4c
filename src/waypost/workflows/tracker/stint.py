"""One unbroken stretch of work on a unit: what the project was like when it began.

That describes this checkout and can be large, so it stays in `.waypost/local`. Where it is missing,
as in a new clone, a stint begins on the spot and adds to what the unit's file already says.
"""

from dataclasses import dataclass

from waypost.evidence import git
from waypost.session import scratch
from waypost.workflows.project import Project
from waypost.workflows.tracker.units import Files, Module, Unit

_FILE = "stint.json"


@dataclass
class Stint:
    owner: str
    commit: str | None
    digests: dict[str, str]
    # What earlier stints did.
    commits: list[str]
    files: dict[str, str]  # Path to created, modified or deleted.

    def record(self, project: Project, unit: Unit) -> None:
        moved = project.head and project.head.commit != self.commit
        made = git.commits_since(project.root, self.commit, unit.start_time) if moved else []
        since = [commit for commit, _ in made]
        unit.git_commits = list(dict.fromkeys([*self.commits, *reversed(since)]))
        if isinstance(unit, Module):
            fates = self._fates(project.tree.digests)
            for fate in Files.model_fields:
                setattr(unit.files, fate, [path for path in fates if fates[path] == fate])

    def _fates(self, digests: dict[str, str]) -> dict[str, str]:
        fates = dict(self.files)
        for path in sorted({path for path, _ in self.digests.items() ^ digests.items()}):
            existed = fates[path] != "created" if path in fates else path in self.digests
            if path in digests:
                fates[path] = "modified" if existed else "created"
            elif existed:
                fates[path] = "deleted"
            else:
                del fates[path]
        return fates


def begin(project: Project, unit: Unit) -> Stint:
    commit = project.head.commit if project.head else None
    stint = Stint(_owner(unit), commit, {}, unit.git_commits, {})
    if isinstance(unit, Module):
        stint.digests = project.tree.digests
        stint.files = {path: fate for fate in Files.model_fields for path in getattr(unit.files, fate)}
    if project.store.writable:
        scratch.keep(str(project.root), _FILE, vars(stint))
    return stint


def follow(project: Project, unit: Unit) -> None:
    """Note in a unit in progress its commits, and for a module its files."""
    saved = scratch.recall(str(project.root), _FILE)
    stint = Stint(**saved) if saved.get("owner") == _owner(unit) else begin(project, unit)
    stint.record(project, unit)


def _owner(unit: Unit) -> str:
    return f"{unit.id} {unit.start_time}"
