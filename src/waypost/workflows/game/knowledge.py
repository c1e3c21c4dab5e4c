"""`.onboardme/context/repo-knowledge.json`: the answer key, and what the player has found out."""

import re
from typing import Annotated, Literal

from pydantic import Field

from waypost.errors import Refusal
from waypost.session.locate import is_state
from waypost.store.format import Format
from waypost.store.model import AnyCase, Time, added
from waypost.text import counted
from waypost.workflows.game.models import FOLDER, Camel, Tier
from waypost.workflows.project import Project

PATH = f"{FOLDER}/context/repo-knowledge.json"
HUNT = f"{FOLDER}/hunt"
_LINES = re.compile(r"(:\d+(-\d+)?)?$")


class Insight(Camel):
    """What the model adds to the key by reading the code."""

    chapter: Annotated[str, AnyCase]
    fact: str
    evidence: str = ""


class Discovery(Insight):
    tier: Annotated[Tier, AnyCase] = "correct"
    timestamp: Time | Literal[""] = ""


class PlantedBug(Camel):
    bug: str
    planted_at: Time
    commit: Annotated[str, Field(pattern="^[0-9a-f]+$")]


class Knowledge(Camel):
    """The survey's facts are further keys. Each `game prepare` replaces them, and no rule reads them."""

    schema_version: int = 1
    analyzed_at: Time | Literal[""] = ""
    discoveries: list[Discovery] = Field(default_factory=list)
    insights: list[Insight] = added(list)
    planted_bug: PlantedBug | None = added()


KNOWLEDGE = Format("repo-knowledge", PATH, Knowledge, version_key="schemaVersion")


def load_knowledge(project: Project) -> Knowledge:
    if not project.store.exists(PATH):
        raise Refusal(f"The game has no answer key ({PATH}). Run: waypost game prepare")
    return project.store.load(KNOWLEDGE, PATH)


def cite(project: Project, typed: str) -> str:
    """`PATH` or `PATH:LINE` as it is stored: relative to the project, and known to exist."""
    path, lines = _split(typed.strip())
    path = project.relative(path).removeprefix(f"{HUNT}/")
    if not evidence_exists(project, path):
        raise Refusal(
            f"{typed} is not a file or folder of this project. Give the evidence as PATH or PATH:LINE."
        )
    file, first = project.path(path), int(lines[1:].partition("-")[0][:9] or 0)
    if first and file.is_file() and first > (length := project.hashes.of(path, file.stat())[1]):
        raise Refusal(f"{path} has {counted(length, 'line')}, so line {first} can't be the evidence.")
    return path + lines


def evidence_exists(project: Project, evidence: str) -> bool:
    path, _ = _split(evidence)
    try:
        full = project.path(path).resolve()
        return full != project.root and full.exists() and not is_state(f"{full.relative_to(project.root)}/")
    except (Refusal, OSError):
        return False


def _split(evidence: str) -> tuple[str, str]:
    path = _LINES.sub("", evidence)
    return path, evidence[len(path) :]
