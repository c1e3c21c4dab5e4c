"""An open project: the lock is held, the journals are folded and every workflow is current."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar, cast

from waypost.errors import Refusal
from waypost.evidence import activity, git, runs
from waypost.evidence.activity import ACTIVITY, Activity, Figure, Place, Session, Turn
from waypost.evidence.fold import Fold
from waypost.evidence.hashes import Hashes
from waypost.evidence.tree import Tree
from waypost.session import journal, scratch
from waypost.session.limits import GLANCE, Limits
from waypost.session.locate import inside, is_state
from waypost.session.meter import Meter, Reading
from waypost.store.history import Operation
from waypost.store.model import now
from waypost.store.settings import Settings, load_settings
from waypost.store.store import Store, open_store
from waypost.workflows import registry
from waypost.workflows.logbook import Logbook
from waypost.workflows.protocol import Summary, Workflow

T = TypeVar("T")


class Project:
    """What a workflow's rules may look at. Evidence is gathered on first use, and once."""

    def __init__(self, store: Store, by: str, session_id: str = "") -> None:
        self.store, self.root, self.by = store, store.root, by
        self.session_id = journal.file_name(session_id) if session_id else ""
        self.now = now()
        self.settling = False  # True when no turn is under way, so that outputs can be judged.
        self.focus = ""  # The workflow whose next step a verb prints.
        # A workflow whose format holds these offers them in its `sync`.
        self.stored_thresholds: tuple[float, float] | None = None
        self.stored_turns: Callable[[], list[Turn]] = list
        self.notices: list[str] = []  # Shown to the user once the change is on disk.
        self.problems: list[str] = []
        self._done: dict[object, object] = {}
        self.settings = self.attempt(lambda: load_settings(self.root)) or Settings.model_construct()
        self.settings_fault = "".join(self.problems)

    def say(self, text: str) -> None:
        self.notices.append(text)

    def attempt(self, step: Callable[[], T]) -> T | None:
        """Run a step whose refusal is a problem to report, not a reason to stop."""
        try:
            return step()
        except Refusal as refusal:
            if str(refusal) not in self.problems:
                self.problems.append(str(refusal))
            return None

    def once(self, work: Callable[[Path], T]) -> T:
        """`work(root)`, done at most once while the project is open."""
        if work not in self._done:
            self._done[work] = work(self.root)
        return cast(T, self._done[work])

    def path(self, relative: str) -> Path:
        """A project file. Refuses a path or symlink that leads outside."""
        return Path(inside(str(self.root), relative))

    def relative(self, typed: str) -> str:
        """A path typed in the current folder, as state stores it."""
        start = Path.cwd() if Path.cwd().is_relative_to(self.root) else self.root
        here, from_root = (folder / typed.replace("\\", "/") for folder in (start, self.root))
        full = from_root if from_root.exists() and not here.exists() else here
        if not full.resolve().is_relative_to(self.root):
            raise Refusal(f"{typed} leads outside the project. Use a path inside it, with no symlink out.")
        return full.resolve().relative_to(self.root).as_posix()

    @property
    def activity(self) -> Activity:
        if not self.store.exists(activity.PATH):
            return self.store.create(ACTIVITY, activity.PATH, Activity())
        return self.store.load(ACTIVITY, activity.PATH)

    @property
    def session(self) -> Session | None:
        """The calling session, or else the latest."""
        sessions = self.activity.sessions
        return sessions.get(self.session_id) or max(
            sessions.values(), key=lambda s: s.last_seen, default=None
        )

    @property
    def reading(self) -> Reading | None:
        session = self.session
        return session.figure.reading if session and session.figure else None

    @property
    def limits(self) -> Limits:
        return Limits(vars(self.settings.context), self.stored_thresholds)

    def turns(self) -> list[Turn]:
        """The meter's history, with sessions by number. A stored one reaches back to other machines."""
        numbers = {name: str(session.number) for name, session in self.activity.sessions.items()}
        local = [
            turn.model_copy(update={"session": numbers.get(turn.session, "?")})
            for turn in self.activity.turns
        ]
        by_time = {turn.at: turn for turn in [*local, *(self.attempt(self.stored_turns) or ())]}
        return [by_time[at] for at in sorted(by_time)]

    @cached_property
    def head(self) -> git.Head | None:
        return git.head(self.root)

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.root, remember=self.store.writable)

    @cached_property
    def hashes(self) -> Hashes:
        return Hashes(self.root, "hashes.json")

    def objection_to_tests(self) -> str | None:
        """Why there is no fresh passing run of the project's tests; None when there is one."""
        return runs.objection(self.activity.last_test(), lambda: self.tree)

    def workflows(self) -> list[Workflow]:
        return [entry.load() for entry in registry.in_use(self.root)]

    def summaries(self) -> list[Summary]:
        return self.from_each(lambda workflow: workflow.summaries(self))

    def logbooks(self) -> list[Logbook]:
        return self.from_each(lambda workflow: workflow.logbooks(self))

    def from_each(self, ask: Callable[[Workflow], list[T]]) -> list[T]:
        return [
            answer for workflow in self.workflows() for answer in self.attempt(partial(ask, workflow)) or []
        ]

    def commit(self, deliberate: bool = False, note: str = "", undoes: int | None = None) -> bool:
        """A deliberate operation is one that `undo` takes back; the rest is bookkeeping."""
        by, session = self.by if deliberate else f"{self.by} (bookkeeping)", self.session_id or None
        operation = Operation(
            at=self.now, by=by, session=session, deliberate=deliberate, note=note, undoes=undoes
        )
        return self.store.commit(operation)

    def catch_up(self) -> None:
        """Fold the journals, then let each workflow mirror the result."""
        self._bookkeeping(self._fold)
        for workflow in self.workflows():
            self._bookkeeping(partial(workflow.sync, self))

    def _bookkeeping(self, step: Callable[[], None]) -> None:
        said = len(self.notices)

        def whole() -> bool:
            step()
            self.commit(note=" ".join(self.notices[said:]))
            return True

        if not self.attempt(whole):
            self.store.discard()
            del self.notices[said:]

    def _fold(self) -> None:
        own_commands = self.settings.tests.commands
        fold = Fold(
            self.root,
            self.activity,
            lambda: self.tree,
            lambda: self.head,
            own_commands,
        )
        for path in fold.run():
            self.store.put(path, None)
        if self.session_id:
            fold.session(self.session_id, self.now)
        if session := self.session:
            meter = Meter(str(self.root), session.id, self.limits)
            if meter.has_transcript:
                session.figure = Figure.of(meter.read())

    def save_place(self, thorough: bool = False) -> None:
        """Note the branch, the commit and what the session changed; `thorough` also asks git."""
        changed = [
            *(self.session.edited if self.session else ()),
            *(git.uncommitted(self.root) if thorough else ()),
        ]
        self.activity.place = Place(
            at=self.now,
            branch=self.head and self.head.branch,
            commit=self.head and self.head.commit,
            changed=[path for path in dict.fromkeys(changed) if not is_state(path)][:50],
        )

    def leave_glance(self, summaries: list[Summary]) -> None:
        """Leave for the frequent hooks and the status line what they can't afford to work out."""
        session = self.attempt(lambda: self.session)
        glance = {
            "position": " | ".join(f"{summary.workflow}: {summary.position}" for summary in summaries),
            "thresholds": self.stored_thresholds and list(self.stored_thresholds),
            "session": session.id if session else "",
        }
        if self.store.writable and glance != scratch.recall(str(self.root), GLANCE):
            scratch.keep(str(self.root), GLANCE, glance)
        if self.store.writable and "hashes" in vars(self):
            self.hashes.save()


@contextmanager
def open_project(root: Path, by: str, session_id: str = "", reading: bool = False) -> Iterator[Project]:
    """With `reading`, a folder that is read-only or no project yet is shown from memory."""
    frozen = reading and not (os.access(root, os.W_OK) and registry.in_use(root))
    with nullcontext(Store(root, writable=False)) if frozen else open_store(root) as store:
        yield Project(store, by, session_id)
