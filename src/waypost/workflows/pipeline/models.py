"""The stored progress of stages, and the state file of a workflow of the user's own."""

from typing import Annotated, Literal

from pydantic import Field

from waypost.store.format import Format
from waypost.store.model import AnyCase, Model, Time, added
from waypost.workflows.logbook import Logbook

Digests = dict[str, str]  # path -> hash


class Attempt(Model):
    """A start that has not yet led to a completion."""

    started_at: Time
    session: str
    checkout: str
    found: Digests  # The outputs that were there already.
    override: str | None = added()


class Evidence(Model):
    outputs: Digests
    built_on: dict[str, Digests]  # The outputs of every stage that it rests on, as they were.


class Record(Model):
    status: Annotated[Literal["pending", "in_progress", "completed"], AnyCase] = "pending"
    completed_at: Time | None = None
    outputs: list[str] = Field(default_factory=list)
    attempt: Attempt | None = added()
    evidence: Evidence | None = added()
    override: str | None = added()

    @property
    def done(self) -> bool:
        """A rerun leaves the earlier completion standing."""
        return self.status == "completed" or (self.status == "in_progress" and self.completed_at is not None)

    def cancel(self) -> None:
        """Go back to how things stood before the start."""
        self.status, self.attempt = "completed" if self.done else "pending", None

    def clear(self) -> None:
        for name, field in type(self).model_fields.items():
            setattr(self, name, field.get_default(call_default_factory=True))


class OwnState(Logbook):
    version: str = "1.0.0"
    project_name: str
    created_at: Time
    updated_at: Time
    workflow: dict[str, Record]

    def record_of(self, stage: str) -> Record:
        return self.workflow.setdefault(stage, Record())


FOLDER = ".waypost/workflows"
OWN_STATE = Format(
    "workflow", f"{FOLDER}/*.json", OwnState, version="1.0.0", version_key="version", updated_key="updated_at"
)
