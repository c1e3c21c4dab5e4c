"""What one step of a command line is: a test run, a build, something harmless, or unknown."""

import posixpath
import re
from dataclasses import dataclass
from typing import Literal

from waypost.evidence.runners.shell import Step, entered

Kind = Literal["test", "build"]

# Words that only launch what comes after them.
_LAUNCHER = re.compile(
    r"env|time|timeout|nice|exec|stdbuf|xvfb-run|cross-env|[{!]|if|then|do"
    r"|npx|bunx|uvx|c8|nyc|(ba|z)?sh|py|(python|pypy)[\d.]*"
    r"|(uv|poetry|pipenv|pdm|hatch|pixi|conda|coverage) run|(npm|pnpm|yarn|bundle) (exec|dlx)"
)
_ASSIGNMENT_OR_DURATION = re.compile(r"[A-Za-z_]\w*+=|[\d.]++[smh]?$")
_DIRECTORY_OPTIONS = {"-C", "--prefix", "--cwd", "--dir", "--directory", "--manifest-path"}
_VALUED_OPTIONS = _DIRECTORY_OPTIONS | {
    *("--with", "--extra", "--group", "--python", "--project", "--package", "--env-file", "--source"),
    *("--filter", "--workspace", "--name", "--signal", "-F", "-w", "-n", "-W", "-X"),
}
_RUNS_NOTHING = {
    *("-h", "--help", "--version", "--dry-run", "--no-run", "--list", "-list", "--listTests"),
    *("--collect-only", "--co", "--fixtures", "--markers", "--setup-plan", "--showConfig", "--init"),
}

# Each pattern is matched against the start of the step, and must end where a word ends.
_ARGS = r"(?: \S++)*?"
_OPTIONS = r"(?>(?: [-+]\S*+)*)"
_PACKAGE = rf"(npm|pnpm|yarn|bun){_OPTIONS}(?: workspace \S++)?(?: run| run-script)?{_OPTIONS}"
_MAKE = r"(make|just|task|rake)"
_PROGRAMS: list[tuple[Kind, str, str]] = [
    ("test", "pytest", r"py\.?test"),
    ("test", "unittest", r"unittest|(manage\.py|django-admin) test"),
    ("test", "jest", rf"(?:{_PACKAGE} )?jest|react-scripts test"),
    ("test", "vitest", rf"(?:{_PACKAGE} )?vitest(?! list| bench)"),
    ("test", "mocha", rf"(?:{_PACKAGE} )?mocha"),
    ("test", "node", rf"(node|tsx){_ARGS} --test"),
    ("test", "go", r"go test"),
    ("test", "cargo", rf"cargo{_OPTIONS} (test|t)"),
    ("build", "maven", rf"mvnw?{_ARGS} -D(skipTests|maven\.test\.skip)(=true)?"),
    ("test", "maven", rf"mvnw?{_ARGS} (test|verify)"),
    ("build", "gradle", rf"gradlew?{_ARGS} -x test"),
    ("test", "gradle", rf"gradlew?{_ARGS} (\S*:)?(test|check)"),
    ("test", "rspec", r"rspec"),
    ("test", "minitest", rf"rails test|ruby{_ARGS} (\S*_test|(\S*/)?test_[\w-]*)\.rb"),
    ("test", "", rf"{_PACKAGE} (t|test([:_-]\S*)?|coverage)"),
    ("test", "", rf"{_MAKE}{_ARGS} (tests?([:_-]\S*)?|spec|coverage)"),
    ("test", "", r"tox|nox|(run[_-]?)?tests?\.(sh|py)|test_\w*\.py|run[_-]?tests?|scripts?/tests?|bin/test"),
    ("build", "maven", rf"mvnw?{_ARGS} (compile|package|install)"),
    ("build", "gradle", rf"gradlew?{_ARGS} (\S*:)?(build|assemble)"),
    ("build", "", rf"{_PACKAGE} build(:\S*)?|(go|uv|poetry|vite|next|dotnet) build|tsc|build"),
    ("build", "", rf"cargo{_OPTIONS} (build|check)|cmake --build|make{_OPTIONS}( \d+)?$"),
    ("build", "", rf"{_MAKE}{_ARGS} (all|build)"),
]
_HARMLESS = re.compile(
    r"(cd|pushd|popd|pwd|ls|cat|head|tail|grep|egrep|rg|wc|sort|uniq|cut|tr|awk|sed|jq|tee|echo|printf"
    r"|true|false|exit|date|sleep|export|set|source|\.|\}|fi|done|else|waypost"
    r"|git(?>(?: -\S++)*) (add|commit|status|diff|log|show|push|tag|rev-parse)"
    r"|mypy|pyright|flake8|eslint|ruff check|go vet|cargo clippy|coverage report|.* --check)( |$)"
)
_REWRITES = re.compile(r"(^sed.* -[a-zA-Z]*i|--in-place|--fix)")


@dataclass(frozen=True)
class Program:
    kind: Kind
    name: str
    runner: str
    """Whose summary to expect. Empty for a script or a task, which may call any runner."""
    exit_code_suffices: bool


def launched(step: Step) -> tuple[list[str], str]:
    """The step's real program and arguments without what only launches them, and where it runs."""
    words: list[str] = []
    directory = step.directory
    pending = step.words[::-1]
    while pending:
        word = pending.pop()
        option, equals, value = word.partition("=")
        if option in _VALUED_OPTIONS:
            value = value if equals or not pending else pending.pop()
            if option in _DIRECTORY_OPTIONS:
                directory = entered(directory, value.removesuffix("Cargo.toml"))
        elif words:
            words.append(word)
        elif not word.startswith("-") and not _ASSIGNMENT_OR_DURATION.match(word):
            name = _name(word)
            if pending and _LAUNCHER.fullmatch(f"{name} {pending[-1]}"):
                pending.pop()
            elif not _LAUNCHER.fullmatch(name):
                words.append(name)
    return words, directory


def recognise(words: list[str]) -> Program | None:
    if _RUNS_NOTHING.isdisjoint(words):
        line = " ".join(words)
        for kind, runner, pattern in _PROGRAMS:
            if re.match(rf"(?:{pattern})(?: |$)", line):
                # Gradle prints no counts unless a test fails.
                return Program(kind, runner or words[0], runner, kind == "build" or runner == "gradle")
    return None


def is_harmless(step: Step) -> bool:
    """Whether the step leaves the project's source as it is."""
    words, _ = launched(step)
    line = " ".join(words)
    if step.writes or _REWRITES.search(line):
        return False
    if not words:
        return not any(_LAUNCHER.fullmatch(_name(word)) for word in step.words)
    return bool(_HARMLESS.match(line) or recognise(words))


def _name(path: str) -> str:
    folder, name = posixpath.split(path)
    # The folder is all that tells a project's `scripts/test` from the shell's own `test`.
    if name in ("test", "tests") and folder:
        return f"{posixpath.basename(folder)}/{name}"
    return re.sub(r"(\.exe|\.cmd|@[\w.]+)$", "", name)
