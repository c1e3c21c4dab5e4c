"""Questions for git. No answer (no git, no repo, no commit yet, a timeout) is an ordinary result."""

import os
import re
import subprocess
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

TIMEOUT = 10
_MOST_COMMITS = 1000
# No index lock beside the user's own git, and none of the programs that a repo's config can name.
_GIT = ("git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}")
_COMMIT = re.compile(r"[0-9a-fA-F]{4,64}")
# Set inside a git hook or merge driver, these would point every question at that repo.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


@dataclass(frozen=True)
class Head:
    """`commit` is None before the first commit; `branch` is "HEAD" when detached."""

    branch: str
    commit: str | None


def git(folder: Path, *arguments: str, timeout: float = TIMEOUT) -> str | None:
    try:
        done = subprocess.run(
            [*_GIT, "-C", str(folder), *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=timeout,
            env={name: value for name, value in os.environ.items() if name not in _INHERITED},
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return done.stdout.decode("utf-8", "replace") if done.returncode == 0 else None


def head(folder: Path) -> Head | None:
    """None outside a repo."""
    if not any((parent / ".git").exists() for parent in (folder, *folder.parents)):
        return None
    if found := git(folder, "rev-parse", "HEAD", "--abbrev-ref", "HEAD"):
        commit, _, branch = found.strip().partition("\n")
        return Head(branch or "HEAD", commit)
    unborn = git(folder, "symbolic-ref", "--short", "HEAD")
    return Head(unborn.strip(), None) if unborn else None


def commits_since(
    folder: Path, start: str | None, made_after: datetime | None = None
) -> list[tuple[str, str]]:
    """Hash and subject of the commits after `start`, newest first. From None: all of them.

    `made_after` leaves out the old commits that a switch of branch brings into view.
    """
    if start is not None and not _COMMIT.fullmatch(start):
        return []
    span = f"{start}..HEAD" if start else "HEAD"
    limits = [f"--max-count={_MOST_COMMITS}", f"--max-age={int(made_after.timestamp()) if made_after else 0}"]
    log = git(folder, "log", "--no-show-signature", *limits, "--format=%H %s", span, "--") or ""
    return [(line.partition(" ")[0], line.partition(" ")[2]) for line in log.split("\n") if line]


def uncommitted(folder: Path) -> list[str]:
    """The paths under `folder` that differ from the last commit, relative to it."""
    status = git(folder, "status", "--porcelain", "-z", "--no-renames", "--ignore-submodules", ".")
    prefix = (git(folder, "rev-parse", "--show-prefix") or "").strip("\n") if status else ""
    return [
        entry[3:].removeprefix(prefix)
        for entry in (status or "").split("\0")
        if entry[3:] not in ("", prefix)
    ]
