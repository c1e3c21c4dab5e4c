"""Decisions and the handoff, which every workflow keeps in its main state file."""

from datetime import datetime

from waypost.store.model import Model, Time, added, iso


class Decision(Model):
    """Every field is optional, because an adopted file's decisions may have any shape."""

    timestamp: str | None = added()
    kind: str | None = added()  # decision, override, frame_shift
    decision: str | None = added()
    why: str | None = added()
    subject: str | None = added()  # The stage, module or section concerned.

    @property
    def text(self) -> str:
        others = (value for value in (self.model_extra or {}).values() if isinstance(value, str))
        return self.decision or "; ".join(others)


class Handoff(Model):
    timestamp: Time
    summary: str
    next: str
    blockers: list[str] = added(list)
    branch: str | None = added()
    commit: str | None = added()


class Logbook(Model):
    """A workflow's main document inherits these two keys."""

    decisions: list[Decision | str] = added(list)
    handoff: Handoff | None = added()

    def record(
        self, at: datetime, kind: str, text: str, why: str | None = None, subject: str | None = None
    ) -> None:
        self.decisions.append(Decision(timestamp=iso(at), kind=kind, decision=text, why=why, subject=subject))

    def trail(self) -> list[Decision]:
        return [Decision(decision=entry) if isinstance(entry, str) else entry for entry in self.decisions]
