"""`module_ID.json` and `section_ID.json`, and their rules. A unit is either of the two."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt

from waypost.store.model import AnyCase, Model, Time, added
from waypost.workflows.tracker.master import Breaches, Percentage, absent

Status = Literal["pending", "in_progress", "completed", "blocked"]
SectionPhase = Literal["outline", "draft", "revision", "final"]

_WORD_TOLERANCE = 0.05


class Override(Model):
    timestamp: Time
    reason: str
    missing: list[str]


class Files(Model):
    created: list[str] = Field(default_factory=list)
    modified: list[str] = Field(default_factory=list)
    deleted: list[str] = Field(default_factory=list)


class Tests(Model):
    total: NonNegativeInt = 0
    passing: NonNegativeInt = 0
    failing: NonNegativeInt = 0
    skipped: NonNegativeInt = 0


class ModuleDependencies(Model):
    units: list[str] = Field(default_factory=list, alias="modules")
    packages: list[str] = Field(default_factory=list)


class Validation(Model):
    code_complete: bool = False
    tests_passing: bool = False
    documented: bool = False
    reviewed: bool = False


class Module(Model):
    id: str = Field(alias="module_id")
    name: str = Field(alias="module_name")
    status: Annotated[Status, AnyCase]
    phase: str = "planning"
    start_time: Time | None = None
    end_time: Time | None = None
    duration_minutes: NonNegativeFloat = 0
    files: Files = Field(default_factory=Files)
    tests: Tests = Field(default_factory=Tests)
    dependencies: ModuleDependencies = Field(default_factory=ModuleDependencies)
    context_at_start: Percentage = 0
    context_at_end: Percentage = 0
    git_commits: list[str] = Field(default_factory=list)
    issues: list[str] = Field(default_factory=list)
    validation: Validation = Field(default_factory=Validation)
    notes: str = ""
    last_update: Time
    evidence: str | None = added()  # What was seen at completion.
    overrides: list[Override] = added(list)
    unknown: list[str] = added(list)  # Context fields whose 0 is no measurement.


class Content(Model):
    word_count: NonNegativeInt = 0
    target_word_count: NonNegativeInt = 0
    paragraph_count: NonNegativeInt = 0
    subsections: list[str] = Field(default_factory=list)
    words_by_subsection: dict[str, NonNegativeInt] = added(dict)
    measured: str | None = added()  # Identifies the text that the figures are of.
    fault: str | None = added()  # Why the file could not be measured.


class References(Model):
    cited: list[str] = Field(default_factory=list)
    to_cite: list[str] = Field(default_factory=list)
    total: NonNegativeInt = 0


class Quality(Model):
    draft_complete: bool = False
    reviewed: bool = False
    citations_valid: bool = True
    readability_score: Percentage = 0


class SectionDependencies(Model):
    units: list[str] = Field(default_factory=list, alias="sections")
    sources: list[str] = Field(default_factory=list)


class Section(Model):
    id: str = Field(alias="section_id")
    name: str = Field(alias="section_name")
    status: Annotated[Status, AnyCase]
    phase: Annotated[SectionPhase, AnyCase] = "outline"
    start_time: Time | None = None
    end_time: Time | None = None
    duration_minutes: NonNegativeFloat = 0
    content: Content = Field(default_factory=Content)
    references: References = Field(default_factory=References)
    quality: Quality = Field(default_factory=Quality)
    dependencies: SectionDependencies = Field(default_factory=SectionDependencies)
    context_at_start: Percentage = 0
    context_at_end: Percentage = 0
    git_commits: list[str] = Field(default_factory=list)
    issues: list[str] = Field(default_factory=list)
    notes: str = ""
    last_update: Time
    file: str | None = added()
    evidence: str | None = added()
    overrides: list[Override] = added(list)
    unknown: list[str] = added(list)


Unit = Module | Section


def module_rules(module: Module) -> Breaches:
    tests = module.tests
    if (total := tests.passing + tests.failing + tests.skipped) != tests.total:
        yield "tests.total", f"is {tests.total}; passing, failing and skipped add up to {total}"
    for check in Validation.model_fields:
        if module.status == "completed" and not getattr(module.validation, check):
            yield f"validation.{check}", "is false, but a completed module needs every check to be true"
    yield from _shared_rules(module)


def section_rules(section: Section) -> Breaches:
    content, references = section.content, section.references
    parts = sum(content.words_by_subsection.values())
    if content.words_by_subsection and abs(content.word_count - parts) > _WORD_TOLERANCE * parts:
        yield "content.word_count", f"is {content.word_count}; its subsections add up to {parts}"
    if references.total != len(references.cited):
        yield "references.total", f"is {references.total}; references.cited has {len(references.cited)}"
    yield from _shared_rules(section)


def _shared_rules(unit: Unit) -> Breaches:
    yield from absent(unit)
    if unit.start_time and unit.end_time:
        minutes = (unit.end_time - unit.start_time).total_seconds() / 60
        if minutes <= 0:
            yield "end_time", "is not after start_time"
        elif abs(unit.duration_minutes - minutes) >= 1:  # People write whole minutes.
            yield "duration_minutes", f"is {unit.duration_minutes:g}; start_time to end_time is {minutes:.1f}"
