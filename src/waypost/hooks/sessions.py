"""The hooks at the edges of a session or turn, which run the full stack."""

from functools import partial
from pathlib import Path

from waypost.host.events import Event, Reply
from waypost.text import one_line
from waypost.workflows.project import open_project


def on_start(root: str, event: Event) -> Reply:
    from waypost.views.brief import brief

    with open_project(Path(root), "SessionStart", event.session) as project:
        project.settling = event.source != "compact"  # A compaction can come in the middle of a turn.
        project.catch_up()
        summaries = project.summaries()
        project.leave_glance(summaries)
        text = brief(project, summaries)
    places = [f"{summary.workflow}, {summary.position}. Next: {summary.next}" for summary in summaries]
    line = one_line(" ".join([*project.notices, " | ".join(places)]), 300)
    return Reply(line and f"Waypost: {line}", text, problems=project.problems)


def on_pause(name: str, root: str, event: Event) -> Reply:
    """The end of a turn or session, or a compaction: save the place with no help from the model."""
    with open_project(Path(root), name, event.session) as project:
        project.settling = name != "PreCompact"
        project.catch_up()
        project.attempt(partial(project.save_place, thorough=name != "Stop"))
        project.commit()
        summaries = project.summaries()
        project.leave_glance(summaries)
    steps = [f"Next: {summary.next}" for summary in summaries if summary.workflow == project.focus]
    line = project.notices and "Waypost: " + " ".join([*project.notices, *steps])
    return Reply(line or "", problems=project.problems)


HANDLERS = {"SessionStart": on_start} | {
    name: partial(on_pause, name) for name in ("Stop", "PreCompact", "SessionEnd")
}
