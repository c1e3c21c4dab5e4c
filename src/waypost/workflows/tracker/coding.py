"""A coding project: modules finish on a passing test run."""

from typing import TYPE_CHECKING, get_args

from waypost.evidence.activity import OWN_TREE, Run
from waypost.text import quoted
from waypost.workflows.tracker import stint
from waypost.workflows.tracker.board import Board
from waypost.workflows.tracker.formats import MODULE
from waypost.workflows.tracker.master import UNKNOWN, VERSION, CodingMaster, CodingPhase
from waypost.workflows.tracker.units import Module, Validation

if TYPE_CHECKING:
    from waypost.evidence.survey import Identity

_NO_RUNNER = 'If Waypost does not know the runner, name it in .waypost/config.toml: [tests] commands = ["…"]'


class CodingBoard(Board[CodingMaster, Module]):
    kind, noun, phases = "coding", "module", get_args(CodingPhase)
    format = MODULE

    def detect(self) -> str:
        master, identity = self.master, self._identify()
        version = VERSION.match(identity.version)
        master.project, master.version = identity.name, version[0] if version else master.version
        if master.language == UNKNOWN:
            return "no source files yet"
        return ", ".join(filter(None, [master.language, master.framework]))

    def observe(self) -> None:
        master, tree = self.master, self.project.tree
        master.metrics.total_files, master.metrics.total_lines = len(tree.digests), tree.lines
        for run in self._runs():
            master.tests_passing, master.tests_total = run.passing, run.passing + run.failing + run.skipped
            if run.coverage is not None:
                master.metrics.test_coverage = run.coverage
        for id in master.in_progress[:1]:
            if self.card(id).status == "in_progress":
                self._follow(self.unit(id))

    def begin(self, id: str) -> None:
        unit = self.unit(id)
        unit.phase = "implementation"
        _validate(unit, False)

    def lacking(self, id: str) -> list[str]:
        unit = self.unit(id)
        lacking = []
        if objection := self.project.objection_to_tests():
            lacking.append(objection if self._runs() else f"{objection}. {_NO_RUNNER}")
        if not unit.validation.documented:
            lacking.append("--documented was not given. Give it once the docs describe the change")
        if not unit.validation.reviewed:
            lacking.append("--reviewed was not given. Give it once the change has been read through")
        return lacking

    def finish(self, id: str) -> str:
        unit = self.unit(id)
        unit.phase = "complete"
        if self.master.language == UNKNOWN:  # The project began in an empty folder.
            self._identify()
        # The format wants every check true in a completed module, also after an override.
        _validate(unit, True)
        for run in self._runs()[-1:]:
            _count(unit, run)
            counts = f", {run.passing} of {unit.tests.total}" if unit.tests.total else ""
            early = ", before the module began" if unit.start_time and run.at < unit.start_time else ""
            return f"{run.runner} {run.outcome}{counts}, in {quoted(run.command, 80)}{early}"
        return "no test run"

    def _identify(self) -> "Identity":
        from waypost.evidence.survey import survey

        identity = survey(self.project.root, list(self.project.tree.digests)).identity
        self.master.language = identity.language.lower() or UNKNOWN
        self.master.framework = self.master.framework or identity.framework.lower()
        return identity

    def _runs(self) -> list[Run]:
        """The test runs of this branch, or of this very source, that had a result. Oldest first."""
        project = self.project
        branch = project.head.branch if project.head else None
        return [
            run
            for run in project.activity.runs
            if (run.kind, run.worktree) == ("test", OWN_TREE) and run.outcome != "unknown"
            if run.branch in (branch, None) or run.fingerprint == project.tree.fingerprint
        ]

    def _follow(self, module: Module) -> None:
        stint.follow(self.project, module)
        for run in self._runs()[-1:]:
            if module.start_time is None or run.at >= module.start_time:
                _count(module, run)
                module.phase = "testing"
                module.validation.tests_passing = self.project.objection_to_tests() is None


def _count(module: Module, run: Run) -> None:
    tests = module.tests
    tests.passing, tests.failing, tests.skipped = run.passing, run.failing, run.skipped
    tests.total = run.passing + run.failing + run.skipped


def _validate(module: Module, value: bool) -> None:
    for check in Validation.model_fields:
        setattr(module.validation, check, value)
