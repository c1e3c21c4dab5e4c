"""Reading the repository into the answer key, and opening a game on it."""

import hashlib
from collections import Counter
from pathlib import Path

from waypost.evidence.files import list_files
from waypost.evidence.git import git
from waypost.evidence.survey import Survey, survey
from waypost.evidence.survey.paths import is_own, language_of
from waypost.store.format import Json
from waypost.text import counted, quoted
from waypost.workflows.game import knowledge, models
from waypost.workflows.game.knowledge import KNOWLEDGE, Knowledge, load_knowledge
from waypost.workflows.game.models import STATE, Game, new_game
from waypost.workflows.project import Project

RECENT_COMMITS, MOST_CHANGED = 500, 10
_MOST_CHANGED_KEY = "mostChangedFiles"


def prepare(project: Project) -> Game:
    """Safe to repeat: the facts are read again, and all that was played or added stays."""
    store, known = project.store, project.store.exists(models.PATH)
    game = store.load(STATE, models.PATH) if known else store.create(STATE, models.PATH, new_game())
    if not store.exists(knowledge.PATH):
        store.create(KNOWLEDGE, knowledge.PATH, Knowledge())
    if not store.exists(ignore := f"{models.FOLDER}/.gitignore"):
        store.put(ignore, b"*\n")

    files = project.once(list_files)
    found, key = survey(project.root, files), load_knowledge(project)
    key.analyzed_at = project.now
    _replace_facts(key, found, _most_changed(project.root, files))

    game.repo.id = game.repo.id or hashlib.sha256(bytes(project.root)).hexdigest()[:12]
    game.repo.path, game.repo.name = str(project.root), found.identity.name
    game.player.started_at = game.player.started_at or project.now
    game.context.prepared, game.context.prepared_at = True, project.now
    game.context.context_files = found.analyzed_files

    outcome = "The answer key is refreshed, and progress is kept." if known else "The Monster stirs."
    project.say(f"Surveyed {counted(len(files), 'file')} of {quoted(game.repo.name, 80)}. {outcome}")
    project.notices += found.notes
    return game


def _replace_facts(key: Knowledge, found: Survey, most_changed: list[Json]) -> None:
    facts = found.model_dump(exclude_defaults=True) | {_MOST_CHANGED_KEY: most_changed}
    for name in (*Survey().model_dump(), _MOST_CHANGED_KEY):
        if facts.get(name):
            setattr(key, name, facts[name])
        elif name in (key.model_extra or {}):
            delattr(key, name)


def _most_changed(root: Path, files: list[str]) -> list[Json]:
    """Code only: a changelog or a lock file changes most, and teaches least."""
    options = ("--no-show-signature", "--no-renames", "--format=", "--name-only", "--relative", "-z")
    log = git(root, "log", f"--max-count={RECENT_COMMITS}", *options, "--", ".") or ""
    code = {path for path in files if language_of(path) and is_own(path)}
    counts = Counter(path for path in log.split("\0") if path in code)
    return [{"path": path, "commits": commits} for path, commits in counts.most_common(MOST_CHANGED)]
