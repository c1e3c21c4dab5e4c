"""A snapshot of a project's files, to tell what changed and when."""

import hashlib
import os
import stat
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from waypost.evidence.files import is_source, list_files
from waypost.evidence.hashes import Hashes

_LARGEST_HASHED = 4 * 1024 * 1024  # Larger files are data; their size and time stand for them.


class Tree:
    """`digests` maps every file to a hash of its content; `lines` is their total."""

    def __init__(self, root: Path, remember: bool = True) -> None:
        self._top = f"{root}{os.sep}"
        self.digests: dict[str, str] = {}
        self.lines = 0
        self._changed_at: dict[str, float] = {}
        hashes = Hashes(root, "tree.json")
        listed = list_files(root)
        linked = _linked_folders(self._top, listed)
        for path in listed:
            if not (linked and path.startswith(linked)):
                self._add(path, hashes)
        self._gone = [path for path in hashes.known if path not in self.digests]
        hashes.forget(self._gone)
        if remember:
            hashes.save()

    def _add(self, path: str, hashes: Hashes) -> None:
        try:
            status = os.lstat(self._top + path)
            if not stat.S_ISREG(status.st_mode):
                return
            large = status.st_size > _LARGEST_HASHED
            digest, lines = (
                (f"{status.st_size}:{status.st_mtime_ns}", 0) if large else hashes.of(path, status)
            )
        except OSError:
            return  # Deleted, or not ours to read.
        self.digests[path] = digest
        self.lines += lines
        self._changed_at[path] = status.st_ctime

    @cached_property
    def _sources(self) -> list[str]:
        return list(filter(is_source, self.digests))

    @cached_property
    def fingerprint(self) -> str:
        """One hash of all source files. Committing them, or editing the docs, leaves it alone."""
        listing = "\0".join([f"{path}\0{self.digests[path]}" for path in self._sources])
        return hashlib.sha256(listing.encode()).hexdigest()[:16]

    def changed_after(self, moment: float) -> list[str]:
        """The source files, or for an unseen deletion the folders, that changed after `moment`."""
        changed = [path for path in self._sources if self._changed_at[path] > moment]
        changed += [path for path in self._gone if is_source(path) and self._touched(path) > moment]
        return changed or [
            f"{folder or '.'}/" for folder in _folders(self._sources) if self._lost_a_file(folder, moment)
        ]

    def _touched(self, path: str) -> float:
        """When the nearest surviving folder of a deleted file last gained or lost an entry."""
        return next(folder for folder in Path(self._top + path).parents if folder.is_dir()).stat().st_mtime

    def _lost_a_file(self, folder: str, moment: float) -> bool:
        # A folder's time moves when an entry comes or goes. If none is new, one went.
        if os.stat(self._top + folder).st_mtime <= moment:
            return False
        return all(e.stat(follow_symlinks=False).st_ctime <= moment for e in os.scandir(self._top + folder))


def _folders(paths: Iterable[str]) -> set[str]:
    found = level = {path.rpartition("/")[0] for path in paths}
    while level := {folder.rpartition("/")[0] for folder in level} - found:
        found = found | level
    return found


def _linked_folders(top: str, paths: list[str]) -> tuple[str, ...]:
    """git still lists a tracked file after its folder became a symlink to somewhere else."""
    return tuple(f"{folder}/" for folder in _folders(paths) if folder and os.path.islink(top + folder))
