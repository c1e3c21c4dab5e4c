"""The texts made from templates: the Monster's guide, and what victory leaves behind."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined

from waypost.evidence.files import list_files
from waypost.evidence.survey import survey
from waypost.text import counted, one_line, quoted
from waypost.workflows.game import proofs
from waypost.workflows.game.knowledge import load_knowledge
from waypost.workflows.game.models import FOLDER, Game
from waypost.workflows.game.script import script
from waypost.workflows.game.summary import summarise
from waypost.workflows.project import Project

ARTIFACTS = ("CERTIFICATE.md", "CODEBASE_KNOWLEDGE.md")
_RECENT_QUESTIONS = 12
# An underscore within a word is no emphasis, and escaping it would spoil every file name.
_MARKUP = re.compile(r"[\\`*\[\]<>|&#~]|(?<![^\W_])_|_(?![^\W_])")


def guide(project: Project, game: Game) -> str:
    """All that the model needs to play the Monster now, except the answers."""
    playing = game.context.prepared and not game.won
    return _render(
        "guide.md",
        summary=summarise(game),
        voice=script("voice"),
        rubric=script("rubric"),
        chapter=script("chapters")[game.progress.current_chapter],
        playing=playing,
        objection=playing and project.attempt(lambda: proofs.objection(project, game)),
        alternative=playing and proofs.has_alternative(project, game),
        asked=game.progress.question_history[-_RECENT_QUESTIONS:],
    )


def write_artifacts(project: Project, game: Game) -> list[str]:
    """Returns their paths."""
    values = {
        "summary": summarise(game),
        "day": project.now.date(),
        "chapters": script("chapters"),
        "farewell": script("voice")["moods"]["peaceful"]["lines"][game.preferences.monster_tone]["greeting"],
        "survey": survey(project.root, project.once(list_files)),
        "discoveries": load_knowledge(project).discoveries,
    }
    paths = {f"{FOLDER}/artifacts/{name}": name for name in ARTIFACTS}
    for path, name in paths.items():
        project.store.put(path, _render(name, **values).encode())
    return list(paths)


def _render(name: str, **values: object) -> str:
    jinja = Environment(
        loader=PackageLoader("waypost.workflows.game"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters.update(quoted=quoted, counted=counted, text=_as_text, code=_as_code)
    return jinja.get_template(f"{name}.j2").render(values).strip() + "\n"


def _as_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))


def _as_code(text: str) -> str:
    return _as_text(text) if "`" in text else f"`{one_line(text)}`"
