"""`waypost section`."""

import click

from waypost.workflows.tracker import sources, steps
from waypost.workflows.tracker.units import SectionPhase
from waypost.workflows.tracker.verbs.shared import (
    changing,
    group,
    id_argument,
    name_option,
    needs_option,
    one_of,
    rename_option,
)
from waypost.workflows.tracker.writing import WritingBoard
from waypost.workflows.verbs import (
    TEXT,
    force_options,
)

section = group(WritingBoard)

_WORDS = click.IntRange(min=0)


@section.command("add")
@id_argument
@name_option
@click.option(
    "--file", type=TEXT, required=True, help="Its Markdown or LaTeX file, which need not exist yet."
)
@click.option("--target", type=_WORDS, default=0, metavar="WORDS", help="The length to aim for.")
@needs_option
def add_section(id: str, name: str, file: str, target: int, needs: tuple[str, ...]) -> None:
    """Add a section to the plan."""
    with changing(WritingBoard) as board:
        steps.add(board, id, name, needs)
        sources.assign(board, id, file)
        board.unit(id).content.target_word_count = target


@section.command("set")
@id_argument
@rename_option
@click.option("--file", type=TEXT, help="Its Markdown or LaTeX file.")
@click.option("--target", type=_WORDS, metavar="WORDS", help="The length to aim for.")
@click.option("--phase", type=one_of(SectionPhase))
@needs_option
def set_section(
    id: str,
    name: str | None,
    file: str | None,
    target: int | None,
    phase: SectionPhase | None,
    needs: tuple[str, ...],
) -> None:
    """Change a section's name, file, target or phase, or replace what it needs."""
    with changing(WritingBoard) as board:
        steps.amend(board, id, name, needs)
        unit = board.unit(id)
        unit.phase = phase or unit.phase
        if file:
            sources.assign(board, id, file)
        if target is not None:
            unit.content.target_word_count = target


@section.command("complete")
@id_argument
@click.option("--reviewed", is_flag=True, help="You attest that somebody else has read it.")
@force_options
def complete_section(id: str, reviewed: bool, force: bool, reason: str | None) -> None:
    """Complete a section, if it has text and every citation is in the bibliography."""
    with changing(WritingBoard) as board:
        board.unit(id).quality.reviewed = reviewed
        steps.complete(board, id, reason if force else None)
