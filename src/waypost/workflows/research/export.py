"""A reviewer's zip: outputs, claims and the decision trail, with real names replaced throughout."""

import io
import json
import re
import unicodedata
import zipfile
from dataclasses import dataclass, field

from waypost.errors import Refusal
from waypost.store.format import Json, decode, encode
from waypost.text import one_line
from waypost.workflows.pipeline.engine import Pipeline
from waypost.workflows.research import frames, stages
from waypost.workflows.research.claims import LARGEST_SOURCE, audit
from waypost.workflows.research.quotes import SPACED_LETTER
from waypost.workflows.research.studies import Study


class Anonymiser:
    """Replaces whole names in any letter case, the longest first and in one pass."""

    def __init__(self, rules: dict[str, str]) -> None:
        names = sorted((name for name in rules if name.strip()), key=len, reverse=True)
        self._replacements = [rules[name] for name in names]
        self._pattern = re.compile(
            "|".join(f"({_spellings(name)})" for name in names) or "(?!)", re.IGNORECASE
        )
        self.replaced = 0

    def text(self, text: str) -> str:
        text, count = self._pattern.subn(
            lambda match: self._replacements[(match.lastindex or 1) - 1], unicodedata.normalize("NFC", text)
        )
        self.replaced += count
        return text

    def data(self, value: Json) -> Json:
        if isinstance(value, dict):
            return {self.text(key): self.data(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(self.data, value))
        return self.text(value) if isinstance(value, str) else value


def _spellings(name: str) -> str:
    """Also as a file name spells it (`ada_byrne`), and across a wrapped or quoted line."""
    words = re.split(r"[\s_-]+", unicodedata.normalize("NFC", name.strip()))
    body = r"[\s_.*>-]{0,40}".join(re.sub("['’]", "['’]", re.escape(word)) for word in words if word)
    before = f"(?<!{SPACED_LETTER})" if re.match(SPACED_LETTER, name.strip()) else ""
    after = f"(?!{SPACED_LETTER})" if re.match(SPACED_LETTER, name.strip()[-1]) else ""
    return before + (body or re.escape(name)) + after


@dataclass
class Bundle:
    anonymiser: Anonymiser
    files: dict[str, bytes] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)

    def add(self, path: str, content: bytes) -> None:
        name = "/".join(
            self.anonymiser.text(part).replace("/", "-").strip(".") or "_" for part in path.split("/")
        )
        while name in self.files:  # Two real names can share a replacement.
            name = re.sub(r"(\.\w+)?$", r"_\1", name, count=1)
        self.files[name] = content

    def add_text(self, path: str, text: str) -> None:
        if path.endswith((".json", ".jsonl")):
            # In JSON a name can hide behind escapes, and a replacement's quote marks need them.
            pieces = text.split("\n") if path.endswith(".jsonl") else [text]
            self.add(path, "\n".join(map(self._json_text, pieces)).encode())
        else:
            self.add(path, self.anonymiser.text(text).encode())

    def _json_text(self, text: str) -> str:
        try:
            return json.dumps(self.anonymiser.data(decode("", text.encode())), ensure_ascii=False)
        except Refusal:
            return self.anonymiser.text(text)

    def zipped(self) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in self.files.items():
                archive.writestr(name, content)
        return buffer.getvalue()


def bundle_of(pipeline: Pipeline, study: Study) -> Bundle:
    state, files = study.state, pipeline.files
    bundle = Bundle(Anonymiser(state.metadata.anonymization_rules))
    recorded = [path for record in state.workflow.records().values() for path in record.outputs]
    declared = [pattern for stage in pipeline.stages.values() for pattern in pipeline.patterns(stage)]
    outputs = files.all_matching([*declared, *recorded])
    bundle.left_out = [
        f"{path} is missing, empty or outside the project" for path in recorded if path not in outputs
    ]
    for path in outputs:
        file = files.file(path)
        try:
            text = file.read_text("utf-8-sig") if file.stat().st_size <= LARGEST_SOURCE else "\0"
        except UnicodeError:
            text = "\0"
        if "\0" in text:
            bundle.left_out.append(f"{path} cannot be read as UTF-8 text, so cannot be anonymised")
        else:
            bundle.add_text(path, text)
    claims = [claim.as_json() for claim in audit(files, stages.claims_path(study)).claims]
    trail = [decision.model_dump(mode="json") for decision in state.trail()]
    for name, value in (
        ("claims.json", claims),
        ("decisions.json", trail),
        ("frames.json", frames.describe_all(state)),
    ):
        bundle.add(name, encode(bundle.anonymiser.data(value)))
    bundle.add_text("README.md", _cover(pipeline, study, bundle.left_out))
    return bundle


def _cover(pipeline: Pipeline, study: Study, left_out: list[str]) -> str:
    state, stale = study.state, pipeline.staleness()
    lines = [
        f"# {one_line(state.project_name)}",
        "",
        f"Frame {state.current_frame}. Raw data is not included.",
        "",
    ]
    for name in pipeline.stages:
        record = pipeline.record(name)
        doubts = [f"stale: {stale[name]}"] if name in stale else []
        doubts += [f"overridden: {record.override}"] if record.override else []
        lines.append(f"- {name}: {'; '.join([record.status.replace('_', ' '), *doubts])}")
    lines += ["", "`claims.json` has each claim's evidence; `rejected` says why a quote was not counted."]
    lines += ["`frames.json` has every frame that was tried.", "", "## Decision trail", ""]
    for decision in state.trail():
        why = f" Why: {decision.why}" if decision.why else ""
        lines.append(one_line(f"- {(decision.timestamp or 'undated')[:10]}: {decision.text}{why}"))
    lines += ["", "## Left out", "", *(f"- {line}" for line in left_out)] if left_out else []
    return "\n".join(lines) + "\n"
