"""The claim audit: evidence counts only if its quote is really in its source."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field, ValidationError

from waypost.errors import Refusal
from waypost.store.format import Json, decode, explain
from waypost.store.model import AnyCase, Model
from waypost.text import one_line, quoted
from waypost.workflows.pipeline.outputs import Outputs
from waypost.workflows.research.quotes import occurs, plain

LARGEST_CLAIMS, LARGEST_SOURCE = 8 * 1024 * 1024, 64 * 1024 * 1024


class Evidence(Model):
    stance: Annotated[Literal["supports", "challenges"], AnyCase]
    source: str
    quote: str
    rejected: str | None = None  # Always set by the audit, whatever the file says.


class Claim(Model):
    id: Annotated[str, Field(coerce_numbers_to_str=True, min_length=1)]
    claim: str
    evidence: list[Evidence] = Field(default_factory=list)

    def count(self, stance: str) -> int:
        return sum(item.stance == stance and not item.rejected for item in self.evidence)

    @property
    def high_concern(self) -> bool:
        return self.count("challenges") >= self.count("supports")

    def as_json(self) -> dict[str, Json]:
        counts = {"supporting": self.count("supports"), "challenging": self.count("challenges")}
        return self.model_dump(mode="json") | counts | {"high_concern": self.high_concern}


@dataclass
class Findings:
    claims: list[Claim] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # Lines that are no claim.

    def count(self, stance: str) -> int:
        return sum(claim.count(stance) for claim in self.claims)

    @property
    def high_concern(self) -> list[str]:
        return [claim.id for claim in self.claims if claim.high_concern]

    def rejections(self) -> Iterator[str]:
        for claim in self.claims:
            for item in claim.evidence:
                if item.rejected:
                    yield one_line(
                        f"{claim.id[:80]}: {quoted(item.quote, 80)} not counted: {item.rejected}.", 400
                    )


def audit(files: Outputs, path: str) -> Findings:
    """Read a claims file and look up every quote. Each source is read once, and one at a time."""
    try:
        findings = read_claims(files.shown(path), _text(files, path, LARGEST_CLAIMS))
    except Refusal as refusal:
        return Findings(faults=[f"{refusal}."])
    by_source: dict[str, list[tuple[Claim, Evidence]]] = {}
    for claim in findings.claims:
        for item in claim.evidence:
            by_source.setdefault(_locate(files, item.source), []).append((claim, item))
    for source, items in by_source.items():
        try:
            text, fault = plain(_source(files, source)), None
        except Refusal as refusal:
            text, fault = "", str(refusal).partition(". Use")[0]
        seen: set[tuple[str, str, str]] = set()
        for claim, item in items:
            item.rejected = fault or (None if occurs(item.quote, text) else f"it is not in {item.source}")
            if (key := (claim.id, item.stance, plain(item.quote))) in seen:
                item.rejected = item.rejected or "it repeats earlier evidence"
            seen.add(key)
    return findings


def read_claims(name: str, text: str) -> Findings:
    if text.lstrip().startswith("["):
        return Findings(faults=[f"{name} is a JSON list; expected one claim on each line."])
    findings, ids = Findings(), set()
    for number, line in enumerate(text.split("\n"), 1):
        where = f"{name} line {number}"
        if not line.strip():
            continue
        try:
            raw = decode(where, line.encode())
            claim = Claim.model_validate(raw)
        except Refusal as refusal:
            findings.faults.append(str(refusal).partition("\n")[0].replace(" at line 1", ""))
        except ValidationError as error:
            findings.faults += explain(where, raw, error)
        else:
            if claim.id in ids:
                findings.faults.append(f"{where}: id {quoted(claim.id, 80)} is used twice.")
            else:
                findings.claims.append(claim)
            ids.add(claim.id)
    return findings


def _locate(files: Outputs, source: str) -> str:
    """A source is relative to the study's folder, or else to the workspace's root."""
    path = posixpath.normpath(source.strip().replace("\\", "/").replace("\0", "") or ".")
    in_study = posixpath.join(files.folder, path)
    return in_study if posixpath.lexists(files.project.root / in_study) or not files.folder else path


def _source(files: Outputs, path: str) -> str:
    whole = Outputs(files.project, "")
    written_here = files.project.path(files.shown("analysis/frames")).resolve()
    if whole.file(path).resolve().is_relative_to(written_here):
        raise Refusal(f"{path} is part of the argument, not data")
    return _text(whole, path, LARGEST_SOURCE)


def _text(files: Outputs, path: str, limit: int) -> str:
    file, name = files.file(path), files.shown(path)
    try:
        if not file.is_file():
            raise Refusal(f"{name} is not a file")
        if file.stat().st_size > limit:
            raise Refusal(f"{name} is over the limit of {limit >> 20} MB")
        text = file.read_text("utf-8-sig")
    except UnicodeError:
        text = "\0"
    except OSError as error:
        raise Refusal(f"{name} cannot be read: {error.strerror}") from None
    if "\0" in text or text.startswith("%PDF"):
        raise Refusal(f"{name} cannot be read as text; save it as plain UTF-8")
    return text
