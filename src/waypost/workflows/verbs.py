"""What every CLI verb shares: finding and opening the project, and printing."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path

import click

from waypost.errors import Refusal
from waypost.session.locate import NO_PROJECT, find_root, lost_markers
from waypost.text import printable
from waypost.workflows.project import Project, open_project

LONGEST_TEXT = 200_000


class _Text(click.ParamType[str]):
    """Free text from a user: not blank, and within the limit."""

    name = "text"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        if not value.strip():
            self.fail("it is blank.", param, ctx)
        if len(value) > LONGEST_TEXT:
            self.fail(f"it is over the limit of {LONGEST_TEXT:,} characters.", param, ctx)
        return value


TEXT = _Text()
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def force_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `--force` and `--reason`, and refuses the first without the second."""

    @click.option("--force", is_flag=True, help="Go on despite what is missing.")
    @click.option("--reason", type=TEXT, help="Why; recorded with the override.")
    @wraps(command)
    def checked(**options: object) -> None:
        if options["force"] and not options["reason"]:
            raise click.UsageError("--force needs --reason, which is recorded with the override.")
        command(**options)

    return checked


def echo(text: str = "", error: bool = False) -> None:
    click.echo(printable(text), err=error)


def echo_json(value: object) -> None:
    click.echo(printable(json.dumps(value, indent=2, ensure_ascii=False)))


def project_root(create: bool = False) -> Path:
    """The project that the current folder is in. With `create`, the folder itself if there is none."""
    root = find_root(os.getcwd())
    if root is None and not create:
        lost = " and ".join(lost_markers(os.getcwd()))
        raise Refusal(
            f"{lost} is missing. To restore the last good copy: waypost repair" if lost else NO_PROJECT
        )
    return Path(root or os.getcwd()).resolve()


@contextmanager
def opened(root: Path, reading: bool = False) -> Iterator[Project]:
    """The project under its lock, exactly as it is on disk."""
    verb = click.get_current_context().command_path.partition(" ")[2]
    with open_project(
        root, f"waypost {verb}", os.environ.get("CLAUDE_CODE_SESSION_ID", ""), reading
    ) as project:
        yield project


@contextmanager
def reading() -> Iterator[Project]:
    """For a verb that changes nothing but the bookkeeping."""
    with opened(project_root(), reading=True) as project:
        project.catch_up()
        yield project


@contextmanager
def writing(focus: str = "", create: bool = False, settling: bool = False) -> Iterator[Project]:
    """One deliberate operation. Prints `project.notices` and the next step once it is on disk.

    `focus` names the workflow or package whose next step matters. Raise `Refusal` to change nothing.
    """
    with opened(project_root(create)) as project:
        if project.settings_fault:
            raise Refusal(project.settings_fault)
        project.focus, project.settling = focus, settling
        project.catch_up()
        said = len(project.notices)
        yield project
        project.attempt(project.save_place)
        project.commit(deliberate=True, note=" ".join(project.notices[said : said + 1])[:300])
        summaries = project.summaries()
        project.leave_glance(summaries)
    for notice in project.notices:
        echo(notice)
    for summary in summaries:
        if project.focus in (summary.package, summary.workflow):
            echo(f"Next: {summary.next}")
    for problem in project.problems:
        echo(problem, error=True)
