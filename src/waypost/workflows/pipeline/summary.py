"""A pipeline as the views see it."""

from waypost.text import listed
from waypost.workflows.pipeline.definitions import Stage
from waypost.workflows.pipeline.engine import Pipeline
from waypost.workflows.protocol import Item, Summary


def summarise(pipeline: Pipeline, title: str) -> Summary:
    stale = pipeline.staleness()
    items = [_item(pipeline, stage, stale) for stage in pipeline.stages.values()]
    done = [name for name in pipeline.stages if pipeline.record(name).done]
    current = _current(pipeline, stale)
    position = f"{len(done)}/{len(items)} stages" + (f", at {current.name}" if current else "")
    return Summary(
        workflow=pipeline.name,
        title=title,
        position=position,
        next=_next(pipeline, current, stale),
        items=items,
        stale=[f"{name}: {cause}" for name, cause in stale.items()],
        facts={
            "completed": done,
            "current_stage": current and current.name,
            "unverified": [item.id for item in items if "unverified" in item.flags],
            "overridden": [item.id for item in items if "overridden" in item.flags],
        },
        package="pipeline",
    )


def _item(pipeline: Pipeline, stage: Stage, stale: dict[str, str]) -> Item:
    record = pipeline.record(stage.name)
    waiting = [name for name in stage.requires if name in stale or not pipeline.record(name).done]
    flags = {
        "stale": stage.name in stale,
        "blocked": record.status == "pending" and waiting,
        "unverified": record.done and (record.evidence is None or (stage.outputs and not record.outputs)),
        "overridden": record.override or (record.attempt and record.attempt.override),
    }
    if stage.name in stale:
        detail = stale[stage.name]
    elif flags["blocked"]:
        detail = f"needs {listed(waiting)}"
    else:
        detail = listed(record.outputs, 2) if record.done else ""
    return Item(
        stage.name,
        record.status,
        f"/{stage.command}",
        [f for f, on in flags.items() if on],
        stage.requires,
        detail,
    )


def _current(pipeline: Pipeline, stale: dict[str, str]) -> Stage | None:
    """The stage started last, or else the first that is stale or not done."""
    records = [(stage, pipeline.record(stage.name)) for stage in pipeline.stages.values()]
    running = [(stage, record) for stage, record in records if record.status == "in_progress"]
    running.sort(key=lambda pair: -pair[1].attempt.started_at.timestamp() if pair[1].attempt else 0)
    open_ = [(stage, record) for stage, record in records if stage.name in stale or not record.done]
    return next((stage for stage, _ in [*running, *open_]), None)


def _next(pipeline: Pipeline, stage: Stage | None, stale: dict[str, str]) -> str:
    if stage is None:
        return (
            "Every stage is complete."
            if pipeline.stages
            else "No command defines a stage. Run: waypost check"
        )
    record = pipeline.record(stage.name)
    if record.status != "in_progress":
        return f"/{stage.command}" + (f" again, because {stale[stage.name]}." if stage.name in stale else "")
    lacking = pipeline.lacking(stage)
    if lacking:
        onward = f"Continue {stage.name} (/{stage.command}): {'; '.join(lacking)}."
        skipped = (n for n in pipeline.foundations(stage) if n in stale or not pipeline.record(n).done)
        if pipeline.obstacles(stage, stale) and (first := next(skipped, None)):
            return f"/{pipeline.stages[first].command}, which {stage.name} needs. Then: {onward}"
        return onward + f" To keep the earlier result: waypost stage cancel {stage.name}" * record.done
    if record.attempt and (stage.outputs or stage.tests):
        return f"{stage.name} has its evidence, and completes when the turn ends."
    return f"Finish {stage.name} (/{stage.command}), then run: waypost stage complete {stage.name}"
