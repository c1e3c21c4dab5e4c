"""Small files under `.waypost/local` that can always be worked out again, so are never synced."""

from __future__ import annotations

import json
import os

from waypost.session.locate import LOCAL, inside, local_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def recall(root: str, name: str) -> dict[str, Any]:
    try:
        with open(inside(root, f"{LOCAL}/{name}"), "rb") as file:
            content = json.loads(file.read())
    except (OSError, ValueError):
        return {}
    return content if isinstance(content, dict) else {}


def keep(root: str, name: str, content: dict[str, Any]) -> None:
    path = os.path.join(local_folder(root, os.path.dirname(name)), os.path.basename(name))
    draft = inside(root, f"{path}.{os.getpid()}")
    with open(draft, "w", encoding="ascii") as file:
        file.write(json.dumps(content))
    os.replace(draft, path)


def stamp(path: str) -> list[int]:
    """What changes when a file does; empty when there is no file."""
    try:
        status = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return []
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
