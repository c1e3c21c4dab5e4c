"""Merging two clones' versions of a state file against their common ancestor."""

import json
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from waypost.store.format import Format, Invalid, Json
from waypost.store.model import parse_time
from waypost.text import listed

ABSENT: Json = object()
_BASE, _OURS, _THEIRS = range(3)


@dataclass
class Merge:
    """`sides` is the merged document three times: at each conflict as base, ours and theirs have it."""

    sides: list[Json]
    conflicts: list[str]


def merge(format: Format[Any], path: str, base: Json, ours: Json, theirs: Json) -> Merge:
    known = {
        breach for side in (ours, theirs) for breach in format.breaches(path, format.validate(path, side))
    }
    for moved, other in () if base is ABSENT else ((ours, theirs), (theirs, ours)):
        if moved != other and (names := format.changed_in_scope(format.in_scope(moved, base), other)):
            clash = f"{path}: one side changed {format.scope[0]} while the other worked on {listed(names)}."
            return Merge([base, ours, theirs], [clash])
    later = _THEIRS if _time(theirs, format.updated_key) > _time(ours, format.updated_key) else _OURS
    # Measurements from two sides may not add up; then all of them come from the later one.
    for only_later in (False, True):
        mergers = [_Merger(format, later, only_later, favoured) for favoured in (_BASE, _OURS, _THEIRS)]
        sides = [merger.value((), base, ours, theirs) for merger in mergers]
        if fields := mergers[_OURS].conflicts:
            return Merge(sides, [f"{path}: both sides changed {name}, differently." for name in fields])
        try:
            breaches = [
                b for b in format.breaches(path, format.validate(path, sides[_OURS])) if b not in known
            ]
        except Invalid as error:
            breaches = error.faults
        if not breaches:
            return Merge(sides, [])
    return Merge([base, ours, theirs], [f"Merged, {breach}" for breach in breaches])


@dataclass
class _Merger:
    format: Format[Any]
    later: int
    only_later: bool
    favoured: int
    conflicts: list[str] = field(default_factory=list)

    def value(self, keys: tuple[str, ...], *sides: Json) -> Json:
        base, ours, theirs = sides
        measured = self.format.is_bookkeeping(keys)
        if measured and self.only_later:
            return sides[self.later]
        if ours == theirs:
            return ours
        both = dict if isinstance(ours, dict) else list
        nested = isinstance(ours, both) and isinstance(theirs, both)
        if base in (ours, theirs) and not (self.only_later and nested and both is dict):
            return theirs if ours == base else ours
        if nested and both is list:
            return _unite(base if isinstance(base, list) else [], ours, theirs)
        if measured and not nested:
            return sides[self.later]
        if not nested:
            self.conflicts.append(".".join(keys))
            return sides[self.favoured]
        if "timestamp" in ours and "timestamp" in theirs:  # A handoff: the newer replaces the older.
            return max(ours, theirs, key=lambda side: _time(side, "timestamp"))
        parents = (base if isinstance(base, dict) else {}, ours, theirs)
        merged = {
            key: self.value((*keys, key), *(p.get(key, ABSENT) for p in parents)) for key in ours | theirs
        }
        return {key: value for key, value in merged.items() if value is not ABSENT}


def _unite(base: list[Json], ours: list[Json], theirs: list[Json]) -> list[Json]:
    """What either side added, less what either removed. Dated entries end up in order of time."""
    before, mine, other = (Counter(map(_identity, side)) for side in (base, ours, theirs))
    wanted = {
        key: (max if min(mine[key], other[key]) >= before[key] else min)(mine[key], other[key])
        for key in mine | other
    }
    united = []
    for item in [*ours, *theirs]:
        if wanted[key := _identity(item)]:
            wanted[key] -= 1
            united.append(item)
    dated = all(_time(item, "timestamp") for item in united)
    return sorted(united, key=lambda item: _time(item, "timestamp")) if dated else united


def _identity(item: Json) -> str:
    return json.dumps(item, sort_keys=True)


def _time(document: Json, key: str) -> float:
    try:
        return parse_time(document[key]).timestamp()
    except (ValueError, LookupError, TypeError):
        return 0
