"""Taking back the last deliberate operation, and nothing else."""

from collections.abc import Iterable
from typing import Any

from waypost.errors import Refusal
from waypost.store import history
from waypost.store.changes import differences, take_back
from waypost.store.format import Format, decode
from waypost.store.history import FileChange, Operation
from waypost.store.store import Store
from waypost.text import listed


def undo_last(store: Store, formats: Iterable[Format[Any]]) -> Operation:
    """Stage the reversal in `store`. Refuses if that would overwrite anything newer."""
    operation = _last_standing(store)
    by_name = {format.name: format for format in formats}
    for change in operation.files:
        if since := _reverse(store, change, by_name.get(change.format)):
            raise Refusal(
                f"Cannot undo {operation.by}: {change.path} has changed since ({listed(since, 3)}), "
                "by a hand edit or later work. Nothing was changed.\n  See what happened: waypost log"
            )
    return operation


def _last_standing(store: Store) -> Operation:
    undone = set()
    for operation in history.newest_first(store.root):
        if operation.undoes:
            undone.add(operation.undoes)
        elif operation.deliberate and operation.number not in undone:
            return operation
    raise Refusal("There is nothing to undo.")


def _reverse(store: Store, change: FileChange, format: Format[Any] | None) -> list[str]:
    """Returns what has changed since, if that stands in the way."""
    path, content = change.path, store.read(change.path)
    if format is None:
        store.put(path, None if change.before is None else change.before.encode())
        return [] if (content and content.decode("utf-8", "replace")) == change.after else ["its text"]
    store.load(format, path)  # Refuses a file that is missing, damaged or too new.
    raw = format.upgrade(path, decode(path, content or b""))
    if change.changes is None:  # The operation made the file.
        store.put(path, None)
        later = differences(decode(path, (change.after or "").encode()), raw)
        return [
            ".".join(c.keys)
            for c in later
            if not format.is_bookkeeping(c.keys) and c.after not in ([[]], [{}])
        ]
    since = format.changed_in_scope(change.scope, raw) or take_back(
        raw, change.changes, format.is_bookkeeping
    )
    if not since:
        store.revise(format, path, raw)
    return since
