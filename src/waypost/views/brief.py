"""The brief: what a new session is told. It fits its budget however large the state grows."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from types import FrameType

from jinja2 import ChoiceLoader, DictLoader, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from waypost.errors import Refusal
from waypost.store.format import Json
from waypost.text import one_line, printable
from waypost.views import overview
from waypost.views.templates import BUILT_IN, environment
from waypost.workflows.project import Project
from waypost.workflows.protocol import Summary

TEMPLATE = "brief.md.j2"
OVERRIDE = f".waypost/templates/{TEMPLATE}"
MORE = "(Shortened. The rest: waypost status)"
_LARGEST_TEMPLATE, _MOST_STEPS = 64 * 1024, 3_000_000
# Lists and quotations shrink first: (entries in a list, characters in a quotation).
_DETAIL = ((5, 600), (3, 240), (2, 120), (1, 80))
# The client wraps the brief in such a tag, which stored text must not close.
_CLIENT_TAG = re.compile(r"<(?=\s{0,9}/?\s{0,9}system[-_ ]reminder)", re.IGNORECASE)


def brief(project: Project, summaries: list[Summary]) -> str:
    logbooks = project.logbooks()
    handoff = overview.last_handoff(logbooks)
    session = project.attempt(lambda: project.session)
    facts: dict[str, Json] = {
        "workflows": [summary.as_json() | {"package": summary.package} for summary in summaries],
        "handoff": overview.handoff_facts(handoff),
        "handoff_is_fresh": handoff
        and not project.attempt(lambda: _worked_since(project, handoff.timestamp)),
        "decisions": overview.decisions(logbooks, 6),
        "git": overview.since(project, handoff),
        "context": overview.context(project),
        "session": session and session.number,
        "problems": project.problems,
    }
    budget = project.settings.brief.max_chars
    return project.attempt(lambda: _own(project, facts, budget)) or _fit(environment(), facts, budget)


def _worked_since(project: Project, moment: datetime) -> bool:
    return any(s.started > moment and s.operations for s in project.activity.sessions.values())


def _own(project: Project, facts: dict[str, Json], budget: int) -> str | None:
    """The project's own template. It can extend or include `default/brief.md.j2`."""
    content = project.store.read(OVERRIDE)
    if content is None:
        return None
    try:
        if len(content) > _LARGEST_TEMPLATE:
            raise TemplateError("it is over the limit of 64 KB")
        sources = {TEMPLATE: content.decode("utf-8-sig")}
        sources[f"default/{TEMPLATE}"] = BUILT_IN.get_source(environment(), TEMPLATE)[0]
        sandbox = environment(ChoiceLoader([DictLoader(sources), BUILT_IN]))
        sandbox.intercepted_binops = frozenset({"*", "**"})
        sandbox.binop_table.update({"*": _small(lambda a, b: a * b), "**": _small(lambda a, b: a**b)})
        with _step_limit():
            return _fit(sandbox, facts, budget)
    except (
        TemplateError,
        ArithmeticError,
        LookupError,
        TypeError,
        ValueError,
        RecursionError,
        MemoryError,
    ) as error:
        line = f" at line {number}" if (number := getattr(error, "lineno", None)) else ""
        cause = one_line(str(error), 200)
        raise Refusal(
            f"{OVERRIDE} failed{line}: {cause}. The built-in brief is used until it is fixed."
        ) from None


@contextmanager
def _step_limit() -> Iterator[None]:
    """The sandbox bounds one loop, but not loops inside loops, and the project's lock is held."""
    steps, earlier = count(), sys.gettrace()

    def trace(frame: FrameType, *_: object) -> Json:
        if next(steps) > _MOST_STEPS:
            raise TemplateError("it runs too long")
        return trace if frame.f_code.co_filename == "<template>" else None

    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(earlier)


def _small(operation: Callable[[Json, Json], Json]) -> Callable[[Json, Json], Json]:
    def checked(*sides: Json) -> Json:
        if any(abs(side if isinstance(side, int | float) else len(side)) > 1000 for side in sides):
            raise OverflowError("* and ** take nothing larger than 1000")
        return operation(*sides)

    return checked


def _fit(jinja: SandboxedEnvironment, facts: dict[str, Json], budget: int) -> str:
    """Templates put the most important first, so what is still too long is cut from the end."""
    jinja.finalize = lambda value: one_line(str(value))
    for level, (most, width) in enumerate(_DETAIL):
        text = ""
        for piece in jinja.get_template(TEMPLATE).generate(facts, most=most, width=width):
            text += piece
            if len(text) > 4 * budget:
                break
        text = _CLIENT_TAG.sub("‹", printable(text)).strip()
        shortened = level > 0 or "…»" in text or len(facts["decisions"]) > most
        whole = f"{text}\n{MORE}" if shortened else text
        if len(whole) <= budget:
            return whole
    kept = text[: budget - len(MORE) - 3]
    if kept.count("\n") > 1:
        kept = kept.rpartition("\n")[0]
    elif kept.count("«") > kept.count("»"):
        kept += "…»"
    return f"{kept}\n{MORE}"
