"""`waypost merge-driver`: letting git merge state files by their meaning."""

import shlex
from collections.abc import Callable
from pathlib import Path

import click

from waypost.errors import Refusal
from waypost.evidence.git import git
from waypost.host.commands import PLUGIN_ROOT
from waypost.store.format import decode, encode
from waypost.store.merge import ABSENT, merge
from waypost.workflows import registry
from waypost.workflows.verbs import echo, project_root, reading

_ATTRIBUTE = " merge=waypost"
_file = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group("merge-driver")
def merge_driver() -> None:
    """Let git merge the state of two clones."""


@merge_driver.command()
def enable() -> None:
    """Use the driver in this clone. Nothing that git tracks is changed."""
    with reading() as project:
        documents = project.from_each(lambda workflow: list(workflow.documents(project)))
        patterns = [format.pattern for workflow in project.workflows() for format in workflow.FORMATS]
    prefix = _ask(project.root, "rev-parse", "--show-prefix")
    paths = dict.fromkeys([*patterns, "projects/*/state.json", *(path for path, _ in documents)])
    lines = ['"/' + f"{prefix}{path}".replace('"', '\\"') + f'"{_ATTRIBUTE}' for path in paths]
    _set_attributes(project.root, lambda old: list(dict.fromkeys([*old, *lines])))
    launcher = shlex.quote(Path(PLUGIN_ROOT, "bin", "waypost").as_posix()).replace("%", "%%")
    _ask(project.root, "config", "merge.waypost.driver", f"sh {launcher} merge-driver run %O %A %B %P")
    echo("git now merges Waypost's state files by their meaning. Each clone enables this for itself.")


@merge_driver.command()
def disable() -> None:
    """Go back to git's line-by-line merge."""
    root = project_root()
    _set_attributes(root, lambda old: [line for line in old if not line.endswith(_ATTRIBUTE)])
    git(root, "config", "--remove-section", "merge.waypost")
    echo("git merges Waypost's state files line by line again.")


@merge_driver.command(hidden=True)
@click.argument("files", type=_file, nargs=3)
@click.argument("path")
def run(files: tuple[Path, Path, Path], path: str) -> None:
    """Called by git with the ancestor's, our and their version. The result replaces ours."""
    base, ours, theirs = files
    try:
        format = registry.format_of(path)
        if format is None:
            raise Refusal(f"{path} is not a Waypost state file.")
        contents = [file.read_bytes() for file in files]
        sides = [format.upgrade(path, decode(path, c)) if c or i else ABSENT for i, c in enumerate(contents)]
        result = merge(format, path, *sides)
    except Refusal as refusal:
        conflicts = [str(refusal).partition("\n")[0]]
    else:
        conflicts = result.conflicts
        for file, side in zip(files, result.sides, strict=True):
            file.write_bytes(b"" if side is ABSENT else encode(side))
    if conflicts:
        git(
            Path.cwd(),
            "merge-file",
            "-L",
            "ours",
            "-L",
            "base",
            "-L",
            "theirs",
            str(ours),
            str(base),
            str(theirs),
        )
        raise Refusal("\n".join([*conflicts, f"  Choose by hand in {path}, then run: waypost check"]))


def _ask(root: Path, *arguments: str) -> str:
    answer = git(root, *arguments)
    if answer is None:
        raise Refusal(f"git {arguments[0]} failed in {root}. The merge driver needs a git repo: git init")
    return answer.rstrip("\n")


def _set_attributes(root: Path, change: Callable[[list[str]], list[str]]) -> None:
    file = root / _ask(root, "rev-parse", "--git-path", "info/attributes")
    old = file.read_text("utf-8-sig").splitlines() if file.exists() else []
    file.parent.mkdir(exist_ok=True)
    file.write_text("".join(f"{line}\n" for line in change(old)), "utf-8")
