"""The one gate evaluator: for a typed command, one that the model invokes, and `stage start`."""

from dataclasses import dataclass

from waypost.workflows.pipeline.definitions import Stage
from waypost.workflows.pipeline.engine import Pipeline


@dataclass(frozen=True)
class Verdict:
    allowed: bool
    message: str = ""


def pass_gate(pipeline: Pipeline, stage: Stage, forced: bool, reason: str | None = None) -> Verdict:
    """Start the stage unless strict mode forbids it. Going past a shut gate is always recorded."""
    mode = pipeline.project.settings.gates.mode
    if mode == "off":
        pipeline.start(stage)
        return Verdict(True)
    obstacles = " ".join(pipeline.obstacles(stage))
    lines = [obstacles, *pipeline.cautions(stage)] if obstacles else pipeline.cautions(stage)
    if obstacles and mode == "strict" and not forced:
        way = f"Gates are strict. To go on anyway, the user types: /{stage.command} --force"
        return Verdict(False, " ".join([*lines, way]))
    pipeline.start(stage, obstacles or None)
    if obstacles:
        how = "with --force" if forced else "past a warning"
        pipeline.note_override(stage, f"Started {stage.name} {how}. {obstacles}", reason)
        lines.append(f"{stage.name} goes ahead, and the override is recorded.")
    return Verdict(True, " ".join(lines))
