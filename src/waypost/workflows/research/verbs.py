"""`waypost frame`, `workspace`, `metadata`, `claims` and `export`."""

from pathlib import Path

import click

from waypost.errors import Refusal
from waypost.store.format import Json
from waypost.text import counted, listed, one_line, quoted
from waypost.workflows.pipeline.engine import locate
from waypost.workflows.pipeline.outputs import Outputs
from waypost.workflows.project import Project
from waypost.workflows.research import frames, stages, studies
from waypost.workflows.research.models import Frame
from waypost.workflows.verbs import TEXT, echo, echo_json, json_option, reading, writing

_reason = click.option("--reason", type=TEXT, help="Why; recorded in the decision trail.")


@click.group()
def frame() -> None:
    """Shift, restore and compare theoretical frames."""


def _framed(project: Project, study: studies.Study) -> list[str]:
    return frames.framed(stages.pipeline_of(project, study).stages.values())


@frame.command("new")
@_reason
def new_frame(reason: str | None) -> None:
    """Archive the frame and open the next. Exploration and patterns carry over."""
    with writing("research", settling=True) as project:
        study = studies.active(project)
        old, names = study.state.current_frame, _framed(project, study)
        frames.shift(study.state, names, project.now, reason)
        project.say(f"Frame {old} is archived and frame {study.state.current_frame} is open.")
        project.say(
            f"Pending again: {', '.join(names)}. No file was moved. To go back: waypost frame restore {old}"
        )


@frame.command()
@click.argument("number", type=int)
@_reason
def restore(number: int, reason: str | None) -> None:
    """Bring an archived frame back, with its progress."""
    with writing("research", settling=True) as project:
        study = studies.active(project)
        old = study.state.current_frame
        frames.restore(study.state, _framed(project, study), number, project.now, reason)
        project.say(f"Frame {number} is active again, with its progress. Frame {old} is archived.")


@frame.command("list")
@json_option
def list_frames(as_json: bool) -> None:
    """One line for each frame."""
    with reading() as project:
        described = frames.describe_all(studies.active(project).state)
    if as_json:
        return echo_json(described)
    for entry in described:
        title = entry["framing"] or entry["lens"] or entry["theory"]
        done = counted(len(entry["completed"]), "stage")
        shown = quoted(title) if title else "untitled"
        echo(f"Frame {entry['frame']} ({entry['status']}), {done} completed: {shown}")
    return None


@frame.command()
@click.argument("number", type=int, required=False)
@json_option
def show(number: int | None, as_json: bool) -> None:
    """One frame in full; by default the active one."""
    with reading() as project:
        state = studies.active(project).state
        described = frames.describe(state, state.current_frame if number is None else number)
    return echo_json(described) if as_json else _print_frames([described])


@frame.command()
@click.argument("numbers", type=int, nargs=-1)
@json_option
def compare(numbers: tuple[int, ...], as_json: bool) -> None:
    """Frames against each other, field by field; by default all."""
    with reading() as project:
        state = studies.active(project).state
        described = [frames.describe(state, number) for number in numbers] or frames.describe_all(state)
    return echo_json(described) if as_json else _print_frames(described)


def _print_frames(described: list[dict[str, Json]]) -> None:
    for entry in described:
        counts = f"{entry['supporting_count']} for, {entry['challenging_count']} against"
        rows = {
            **{field: entry[field] for field in frames.TITLES.values()},
            "files": entry["folder"],
            "completed": ", ".join(entry["completed"]),
            "evidence": counts if "audit_claims" in entry["completed"] else "not audited",
            "high concern": listed(entry["high_concern_claims"], 30),
            "left because": entry["archived_reason"],
        }
        echo(f"Frame {entry['frame']} ({entry['status']}), opened {entry['created_at'][:10]}")
        for label, value in rows.items():
            if value:
                echo(f"  {label:<13} {one_line(value)}")


@frame.command("set")
@click.option("--theory", type=TEXT)
@click.option("--lens", type=TEXT)
@click.option("--framing", type=TEXT)
def set_frame(**titles: str | None) -> None:
    """Name the active frame's theory, lens or framing by hand."""
    if not any(titles.values()):
        raise click.UsageError("Give --theory, --lens or --framing.")
    with writing("research") as project:
        state = studies.active(project).state
        current = state.frames.setdefault(str(state.current_frame), Frame(created_at=project.now))
        for field, title in titles.items():
            if title:
                setattr(current, field, title)
                project.say(f"Frame {state.current_frame}'s {field} is {quoted(title)}.")


@click.group()
def workspace() -> None:
    """Keep several research projects in one folder."""


@workspace.command()
@click.argument("name")
def add(name: str) -> None:
    """Add a project under projects/NAME. Only the first becomes active by itself."""
    with writing(create=True) as project:
        active = studies.add(project, name).active_project
        step = (
            "It is the active project."
            if active == name
            else f"To work on it: waypost workspace switch {name}"
        )
        project.say(f"Added {name} in projects/{name}. {step}")
        project.focus = "research" if active == name else ""


@workspace.command()
@click.argument("name")
def switch(name: str) -> None:
    """Make a project the active one."""
    with writing("research") as project:
        study = studies.switch(project, name)
        project.say(f"The active project is {study.name}, in {study.folder or 'the top folder'}.")


@workspace.command("list")
@json_option
def list_projects(as_json: bool) -> None:
    """One line for each project."""
    with reading() as project:
        found = studies.workspace_of(project)
    if found is None:
        raise Refusal("There is no workspace here. Start one: waypost workspace add NAME")
    if as_json:
        return echo_json(found.model_dump(mode="json"))
    for name, member in found.projects.items():
        echo(one_line(f"{'*' if name == found.active_project else '-'} {name} in {member.path}"))
    return None


@click.command()
@click.option("--target-journal", help="Whose conventions the draft follows. Empty clears it.")
@click.option("--domain", help="The field of study. Empty clears it.")
@click.option(
    "--anonymize", nargs=2, multiple=True, type=TEXT, metavar="REAL REPLACEMENT", help="Add a rule."
)
@click.option("--forget", multiple=True, metavar="REAL", help="Remove a rule.")
@json_option
def metadata(
    anonymize: list[tuple[str, str]], forget: list[str], as_json: bool, **fields: str | None
) -> None:
    """Show or set the target journal, the domain and the names that export replaces."""
    changes = {name: value.strip() or None for name, value in fields.items() if value is not None}
    with writing() if changes or anonymize or forget else reading() as project:
        found = studies.active(project).state.metadata
        for name, value in changes.items():
            setattr(found, name, value)
        for real in forget:
            if found.anonymization_rules.pop(real, None) is None:
                raise Refusal(f"There is no rule for {quoted(real)}. See the rules: waypost metadata")
        if anonymize and not (found.anonymization_rules or as_json):
            project.say("The rules, real names included, are kept in state.json. Share that file with care.")
        found.anonymization_rules |= dict(anonymize)
    if as_json:
        return echo_json(found.model_dump(mode="json"))
    echo(
        one_line(f"target_journal: {found.target_journal or '-'}")
        + "\n"
        + one_line(f"domain: {found.domain or '-'}")
    )
    for real, replacement in found.anonymization_rules.items():
        echo(f"export replaces {quoted(real)} with {quoted(replacement)}")
    return None


@click.command()
@json_option
def claims(as_json: bool) -> None:
    """Look up every quote of the frame's claims.jsonl in its source. Exits 1 if any is not counted."""
    from waypost.workflows.research.claims import audit

    with reading() as project:
        pipeline, _ = locate(project, "audit_claims", "research")
        study = next(study for study in studies.every(project) if study.folder == pipeline.folder)
        findings = audit(Outputs(project, study.folder), stages.claims_path(study))
    troubles = [*findings.faults, *findings.rejections()]
    if as_json:
        echo_json({"claims": [claim.as_json() for claim in findings.claims], "faults": findings.faults})
    for claim in [] if as_json else findings.claims:
        counts = f"{claim.count('supports')} for, {claim.count('challenges')} against"
        counts += ", HIGH CONCERN" * claim.high_concern
        echo(f"{one_line(claim.id)}: {counts}. {quoted(claim.claim, 200)}")
    if troubles:
        raise Refusal("\n".join(troubles))


@click.command()
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Default: review-frame-N.zip"
)
def export(output: Path | None) -> None:
    """Write a reviewer's zip, with the anonymization rules applied."""
    from waypost.workflows.research.export import bundle_of

    with reading() as project:
        study = studies.active(project)
        pipeline = stages.pipeline_of(project, study)
        bundle = bundle_of(pipeline, study)
        output = output or pipeline.files.file(f"review-frame-{study.state.current_frame}.zip")
    if output.exists() and output.suffix.lower() != ".zip":
        raise Refusal(f"{output} exists and is no zip, so it is left alone. Choose another name.")
    output.write_bytes(bundle.zipped())
    echo(f"Wrote {output}: {listed(list(bundle.files), 20)}.")
    if rules := study.state.metadata.anonymization_rules:
        echo(f"{counted(len(rules), 'rule')} made {counted(bundle.anonymiser.replaced, 'replacement')}.")
    else:
        echo("Nothing was anonymised. To add a rule: waypost metadata --anonymize REAL REPLACEMENT")
    for word, names in bundle.remnants().items():
        echo(f"Part of a real name remains: {quoted(word)} in {listed(names, 3)}. It may need its own rule.")
    for line in bundle.left_out:
        echo(f"Left out: {line}.")
