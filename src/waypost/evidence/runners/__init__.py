"""Recognises a test run or a build from a Bash command and its output.

The command says whether tests ran, and the runner's own summary says how it went. So `cat old.log`
is no test run, and `pytest | tail -3` fails when its summary does, whatever the exit code.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from waypost.evidence.runners import programs, shell, summaries
from waypost.evidence.runners.programs import Kind, Program
from waypost.evidence.runners.shell import Step
from waypost.evidence.runners.summaries import Tally

Outcome = Literal["passed", "failed", "unknown"]

_COULD_NOT_START = (126, 127)


@dataclass(frozen=True)
class Observed:
    kind: Kind
    runner: str
    outcome: Outcome
    passing: int = 0
    failing: int = 0
    skipped: int = 0
    coverage: float | None = None
    """From 0 to 1, where the run printed it."""
    directory: str = ""
    """Where the runner ran: absolute, or relative to the folder that the shell started in."""
    followed: bool = False
    """A later part of the same command line could have changed files."""


def observe(
    command: str, output: str, exit_code: int | None, own_commands: Sequence[str] = ()
) -> Observed | None:
    """What the command line shows about the project's tests or build, if it ran either.

    `exit_code` is that of the whole line, and None if the line did not run to its end.
    `own_commands` are the user's test commands, which may pass on their exit code alone.
    """
    steps = shell.steps(command)
    own = [programs.launched(step)[0] for line in own_commands for step in shell.steps(line)[-1:]]
    found = {at: program for at, step in enumerate(steps) if (program := _program(step, own))}
    runs = {at: program for at, program in found.items() if program.kind == "test"} or found
    if not runs:
        return None
    last = max(runs)
    program, later = runs[last], steps[last + 1 :]
    expected = {run.runner for run in runs.values()}
    text = summaries.plain(output)
    tallies = summaries.read(text, expected) if program.kind == "test" else {}
    total = sum(tallies.values(), Tally())
    by_exit = _by_exit_code(steps, last, exit_code, started=bool(tallies))

    outcome: Outcome
    if tallies:
        cut = exit_code is None or any(step.words[:1] == ["head"] for step in later)
        whole = expected - {""} <= tallies.keys() and not (cut and summaries.PIECEMEAL & tallies.keys())
        outcome = _by_summary(total, by_exit, whole)
    elif by_exit == "passed" and not program.exit_code_suffices:
        outcome = "unknown"  # Most runners also succeed when they find no tests.
    else:
        outcome = by_exit
    return Observed(
        kind=program.kind,
        runner="+".join(tallies) or program.name,
        outcome=outcome,
        passing=total.passing,
        failing=total.failing,
        skipped=total.skipped,
        coverage=summaries.coverage(text) if tallies else None,
        directory=programs.launched(steps[last])[1],
        followed=not all(map(programs.is_harmless, later)),
    )


def _program(step: Step, own: list[list[str]]) -> Program | None:
    words, _ = programs.launched(step)
    for command in filter(None, own):
        # Options may follow, but `make clean` is not the user's `make`.
        rest = words[len(command) :]
        if words[: len(command)] == command and (not rest or rest[0].startswith("-")):
            return Program("test", " ".join(command), runner="", exit_code_suffices=True)
    return programs.recognise(words)


def _by_summary(total: Tally, by_exit: Outcome, whole: bool) -> Outcome:
    if total.failing or total.broken:
        return "failed"
    if not total.passing:
        return "unknown"
    if by_exit == "failed":
        return "failed"
    return "passed" if whole else "unknown"


def _by_exit_code(steps: list[Step], at: int, exit_code: int | None, started: bool) -> Outcome:
    """What the line's exit code proves about the step at this position."""
    if exit_code is None or exit_code in _COULD_NOT_START or steps[-1].then == "&":
        return "unknown"
    if exit_code == 0:
        optional = at > 0 and steps[at - 1].then == "||"
        return "passed" if not optional and all(step.then == "&&" for step in steps[at:-1]) else "unknown"
    # In `lint && test`, a failure may mean that the tests never began.
    guarded = any(step.then == "&&" and step.words[:1] != ["cd"] for step in steps[:at])
    return "failed" if at == len(steps) - 1 and (started or not guarded) else "unknown"
