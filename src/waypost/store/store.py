"""The one way to read and change state: load documents, change them in place, commit."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from waypost.errors import Refusal, Unreadable
from waypost.session.locate import LARGEST_STATE, LOCAL, inside, local_folder
from waypost.store import atomic, history
from waypost.store.changes import carry, differences
from waypost.store.format import REPAIR, Format, Invalid, Json, M, decode, encode
from waypost.store.history import FileChange, Operation
from waypost.store.model import now

GOOD = f"{LOCAL}/good"
ORIGINALS = f"{LOCAL}/originals"
_LOCK_SECONDS = 45


@dataclass
class _Document:
    format: Format[Any]
    model: Any
    content: bytes | None = None  # On disk; None for a new document.
    stored: Json = None  # The same, parsed and migrated.
    loaded: Json = None  # The model's view of that.
    breaches: list[str] = field(default_factory=list)
    loose: bool = False
    revised: Json = None


class Store:
    """Holds the project's lock. Nothing reaches the disk until `commit`."""

    def __init__(self, root: Path, writable: bool = True) -> None:
        self.root, self.writable = root, writable
        self._documents: dict[str, _Document] = {}
        self._files: dict[str, bytes | None] = {}

    def read(self, path: str) -> bytes | None:
        """A file's bytes, up to one past the size limit, or None if it is absent."""
        full = inside(str(self.root), path)
        if not os.path.isfile(full):
            return None
        with open(full, "rb") as file:
            return file.read(min(os.path.getsize(full), LARGEST_STATE) + 1)

    def exists(self, path: str) -> bool:
        return path in self._documents or os.path.lexists(self.root / path)

    def load(self, format: Format[M], path: str) -> M:
        """The document, the same object on every call. A loose form is converted for reading."""
        if path not in self._documents:
            content = self.read(path)
            if content is None:
                raise Unreadable(f"{path} is missing.\n  Restore it from git, or run: waypost repair")
            document = _parse(format, path, content)
            self._documents[path] = document
            if not document.loose and self.read(f"{GOOD}/{path}") != content:
                self._files[f"{GOOD}/{path}"] = content
        return cast(M, self._documents[path].model)

    def is_loose(self, path: str) -> bool:
        """Whether a loaded document is in a loose form, which only `repair` may rewrite."""
        return self._documents[path].loose

    def refuse_if_loose(self, path: str) -> None:
        if self.is_loose(path):
            raise Refusal(f"{path} is in a loose form that Waypost reads but doesn't write.\n  {REPAIR}")

    def create(self, format: Format[M], path: str, model: M) -> M:
        if self.exists(path):
            raise Refusal(f"{path} already exists and is left alone. Move it away first.")
        if earlier := self.read(f"{GOOD}/{path}"):  # The only copy left of a file that was deleted.
            self.keep_original(path, earlier)
        self._documents[path] = _Document(format, model)
        return model

    def revise(self, format: Format[M], path: str, raw: Json) -> None:
        """Replace a document by an edit of its stored form, checked like any other change."""
        self.load(format, path)
        document = self._documents[path]
        document.model, document.revised = format.validate(path, raw), raw

    def put(self, path: str, content: bytes | None) -> None:
        """Write or remove a whole file under a state folder, as part of the next commit."""
        self._documents.pop(path, None)
        self._files[path] = content
        if content is None and not path.startswith(LOCAL):
            self._files[f"{GOOD}/{path}"] = None  # A file removed on purpose is not one to restore.

    def keep_original(self, path: str, content: bytes) -> str:
        """Set aside, with the next commit, content that is about to be replaced. Returns where."""
        kept = f"{ORIGINALS}/{path}.{now():%Y%m%dT%H%M%S%f}"
        self.put(kept, content)
        return kept

    def discard(self) -> None:
        """Forget every change since the last commit. Documents must be loaded again."""
        self._files = {}
        self._documents = {path: d for path, d in self._documents.items() if _dump(d.model) == d.loaded}

    def commit(self, operation: Operation) -> bool:
        """Validate and write all that changed, whole or not at all. Says whether anything did."""
        writes, self._files = self._files, {}
        operation.files = [
            FileChange(path=path, before=_text(self.read(path)), after=_text(content))
            for path, content in writes.items()
            if not path.startswith(LOCAL) and self.read(path) != content
        ]
        written = {}
        for path, old in self._documents.items():
            if _dump(old.model) == old.loaded:
                continue
            self.refuse_if_loose(path)
            new = written[path] = _revise(path, old, operation)
            writes[path] = writes[f"{GOOD}/{path}"] = new.content
            if old.format.backup:
                writes[old.format.backup] = old.content or new.content
            if not path.startswith(LOCAL):
                operation.files.append(_describe(path, old, new, operation.deliberate))
        if operation.files:
            writes |= history.entry(self.root, operation)
        if writes and self.writable:
            atomic.replace_all(self.root, writes)
        self._documents |= written
        return bool(operation.files)


@contextmanager
def open_store(root: Path) -> Iterator[Store]:
    from filelock import FileLock, Timeout

    lock = FileLock(inside(str(root), os.path.join(local_folder(str(root)), "lock")))
    try:
        lock.acquire(timeout=_LOCK_SECONDS, poll_interval=0.01)
    except Timeout:
        raise Refusal(
            f"Another Waypost process has held {LOCAL}/lock for {_LOCK_SECONDS} s. Try again."
        ) from None
    try:
        atomic.recover(root)
        yield Store(root)
    finally:
        lock.release()


def _parse(format: Format[Any], path: str, content: bytes) -> _Document:
    stored = format.upgrade(path, decode(path, content))
    try:
        model, loose = format.validate(path, stored), False
    except Invalid:
        if (tight := format.tighten(stored)) == stored:
            raise
        model, loose = format.validate(path, tight), True
    return _Document(format, model, content, stored, _dump(model), format.breaches(path, model), loose)


def _revise(path: str, old: _Document, operation: Operation) -> _Document:
    format, model = old.format, old.model
    base = (old.stored, old.loaded) if old.revised is None else (old.revised, _dump(model))
    if format.updated_key:
        setattr(getattr(model, "root", model), format.updated_key, operation.at)
    loaded = _dump(model)
    stored = loaded if old.content is None else carry(*base, loaded)
    try:
        breaches = format.breaches(path, format.validate(path, stored))
    except Invalid as error:
        breaches = error.faults
    known = {_field(breach) for breach in old.breaches}
    if new := [breach for breach in breaches if _field(breach) not in known]:
        raise Refusal(f"Nothing was changed, because the result would be invalid. {new[0]}")
    content = encode(stored)
    if len(content) > LARGEST_STATE:
        raise Refusal(f"Nothing was changed: {path} would pass the limit of {LARGEST_STATE >> 20} MB.")
    return _Document(format, model, content, stored, loaded, breaches)


def _describe(path: str, old: _Document, new: _Document, deliberate: bool) -> FileChange:
    change = FileChange(path=path, format=old.format.name)
    if old.content is None:
        change.after = _text(new.content) if deliberate else ""
        return change
    changes = list(differences(old.stored, new.stored))
    change.fields = list(dict.fromkeys(".".join(c.keys[:3]) or "entries" for c in changes))
    if deliberate:
        change.changes, change.scope = changes, dict(old.format.in_scope(old.stored, new.stored))
    return change


def _field(breach: str) -> str:
    return breach.split(": ", 1)[-1].split(" ")[0]


def _dump(model: Any) -> Json:
    return model.model_dump(mode="json", by_alias=True, warnings=False)


def _text(content: bytes | None) -> str | None:
    return None if content is None else content.decode("utf-8", "replace")
