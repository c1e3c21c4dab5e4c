"""Replacing several files so that all change or none does, whenever the writer dies.

1. The list of files goes to `preparing.json`, and each new content to a draft beside its file.
   A full disk or a read-only folder fails here, before anything is replaced.
2. The list is renamed to `committed.json`. From this moment the operation has happened.
3. Each draft is renamed over its file, and the list is removed.

The next holder of the lock finishes a committed list and clears away a prepared one.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from waypost.errors import Refusal
from waypost.session.locate import LOCAL, inside, is_state

_PREPARING, _COMMITTED = f"{LOCAL}/preparing.json", f"{LOCAL}/committed.json"


def replace_all(root: Path, contents: Mapping[str, bytes | None]) -> None:
    """Write each project-relative path, or remove it where the content is None."""
    plan = {
        path: {"remove": content is None, "replaces": _digest(_target(root, path))}
        for path, content in contents.items()
    }
    try:
        _write(_target(root, _PREPARING), json.dumps(plan).encode())
        for path, content in contents.items():
            target = _target(root, path)
            if target.exists() and not (os.access(target, os.W_OK) and os.access(target.parent, os.W_OK)):
                raise PermissionError(0, "It is read-only", path)
            if content is not None:
                _write(_draft(root, path), content)
                if target.exists():
                    shutil.copymode(target, _draft(root, path))
        _sync_folders(root, plan)
        os.replace(root / _PREPARING, root / _COMMITTED)
    except OSError:
        _abandon(root, plan)
        raise
    _sync_folders(root, [_COMMITTED])
    _finish(root, plan)


def recover(root: Path) -> None:
    if (root / _COMMITTED).exists():
        plan = json.loads(_target(root, _COMMITTED).read_bytes())
        for path, step in plan.items():
            target = _target(root, path)
            waiting = step["remove"] or _draft(root, path).exists()
            if waiting and _digest(target) not in ("", step["replaces"]):  # Edited since the crash.
                _write(_target(root, f"{LOCAL}/originals/{path}.{_digest(target)}"), target.read_bytes())
        _finish(root, plan)
    if (root / _PREPARING).exists():
        try:
            plan = json.loads(_target(root, _PREPARING).read_bytes())
        except ValueError:
            plan = {}  # The writer died in the list itself, before any draft.
        _abandon(root, plan)


def _finish(root: Path, plan: Mapping[str, Mapping[str, object]]) -> None:
    for path, step in plan.items():
        if step["remove"]:
            _target(root, path).unlink(missing_ok=True)
        elif _draft(root, path).exists():
            os.replace(_draft(root, path), _target(root, path))
    _sync_folders(root, plan)
    (root / _COMMITTED).unlink()


def _abandon(root: Path, paths: Iterable[str]) -> None:
    for file in [*(_draft(root, path) for path in paths), root / _PREPARING]:
        if file.exists():
            file.unlink()


def _target(root: Path, path: str) -> Path:
    # A cloned repo can ship a list of its own, so a list may name only state files.
    real = Path(inside(str(root), path)).resolve()
    if not is_state(real.relative_to(root).as_posix()) or ".git" in real.relative_to(root).parts:
        raise Refusal(f"{path} is not a place where Waypost keeps state, so it is not written.")
    return real


def _draft(root: Path, path: str) -> Path:
    target = _target(root, path)
    return Path(inside(str(root), str(target.with_name(f".{target.name}.draft"))))


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()[:16] if file.is_file() else ""


def _write(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.unlink(missing_ok=True)  # Never write through a link that somebody left in its place.
    with file.open("xb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())


def _sync_folders(root: Path, paths: Iterable[str]) -> None:
    if os.name == "nt":  # Windows cannot open a folder, and journals renames itself.
        return
    for folder in filter(Path.is_dir, {(root / path).parent for path in paths}):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
