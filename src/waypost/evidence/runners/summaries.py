"""The closing lines of each test runner, as counts.

Every pattern is tied to the start of a line, and lines are cut short first, so the cost is linear.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

_ANSI = re.compile(r"\x1b\[[0-9;?]*+[A-Za-z]")
_LONGEST_LINE = 300
_PASSING = {"passed", "pass", "passing", "xpassed"}
_FAILING = {"failed", "fail", "failing", "failure", "failures", "error", "errors", "cancelled"}
_SKIPPED = {"skipped", "skips", "xfailed", "ignored", "pending", "todo"}

# These report one package at a time, so output that stops early can look like a pass.
PIECEMEAL = {"go", "cargo"}


@dataclass(frozen=True)
class Tally:
    passing: int = 0
    failing: int = 0
    skipped: int = 0
    broken: bool = False
    """The run failed outside any one test: code that doesn't compile, a suite that doesn't load."""

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.passing + other.passing,
            self.failing + other.failing,
            self.skipped + other.skipped,
            self.broken or other.broken,
        )


def plain(output: str) -> str:
    return "\n".join(line.rstrip()[:_LONGEST_LINE] for line in _ANSI.sub("", output).splitlines())


def read(text: str, runners: set[str]) -> dict[str, Tally]:
    """The totals of each of these runners that left a summary. The empty name stands for them all."""
    tallies = {name: reader(text) for name, reader in _READERS.items() if runners & {name, ""}}
    return {name: sum(found, Tally()) for name, found in tallies.items() if found}


def coverage(text: str) -> float | None:
    number = r"(\d{1,3}(?:\.\d++)?)"
    totals = _lines(rf"TOTAL(?: ++\d++)+ ++{number}%", text)  # coverage.py
    totals += _lines(rf"(?:[#ℹ] )?[Aa]ll files *+\| *+{number}", text)  # Istanbul's table, and node's
    totals += _lines(rf"Statements *+: {number}%", text)
    # Go prints no total, only a share for each package.
    shares = totals[-1:] or _lines(rf"(?:(?:ok  )?\t.*\t)?coverage: {number}% of statements", text)
    return round(min(sum(map(float, shares)) / len(shares), 100) / 100, 4) if shares else None


def _lines(pattern: str, text: str) -> list[str]:
    return re.findall(f"^{pattern}", text, re.MULTILINE)


def _broken(pattern: str, text: str) -> list[Tally]:
    return [Tally(broken=True)] if _lines(pattern, text) else []


def _counts(line: str, total: int | None = None) -> Tally:
    """Reads `2 passed, 1 failed` and `failures=1`. Given a total, whatever is left of it passed."""
    pairs = re.findall(r"(?<![=\d])(\d++) ([a-z]++)", line)
    pairs += [(number, word.lower()) for word, number in re.findall(r"\b(\w++)(?:=|: )(\d++)", line)]
    passing, failing, skipped = (
        sum(int(number) for number, word in pairs if word in words)
        for words in (_PASSING, _FAILING, _SKIPPED)
    )
    return Tally(passing if total is None else max(total - failing - skipped, 0), failing, skipped)


def _totalled(pattern: str, text: str) -> list[Tally]:
    found = re.finditer(f"^{pattern}", text, re.MULTILINE)
    return [_counts(match[2].replace("expected failures", "xfailed"), int(match[1])) for match in found]


def _pytest(text: str) -> list[Tally]:
    lines = _lines(r"=*+ ?((?>(?:\d++ [a-z ]+(?:, )?)+)|no tests ran )(?:in )?\d[\d.]*+s\b", text)
    found = [_counts(line) for line in lines]
    if not found and _lines(r"[.sxXFE]++ *+\[100%\]$", text):
        # Under -qq the progress marks are all there is.
        marks = "".join(_lines(r"([.sxXFE]++) *+\[ *+\d++%\]$", text))
        passing, failing, skipped = (sum(map(marks.count, kind)) for kind in (".X", "FE", "sx"))
        found = [Tally(passing, failing, skipped)]
    return found + _broken(r"(!++ .*Interrupt|FAIL Required test coverage)", text)


def _unittest(text: str) -> list[Tally]:
    found = _totalled(r"Ran (\d++) tests? in .*\n\n((?:OK|FAILED|NO TESTS RAN).*)", text)
    return found + _broken(r"FAILED \(.*unexpected successes", text)


def _jest(text: str) -> list[Tally]:
    found = [_counts(line) for line in _lines(r"Tests: ++(.*\d total)$", text)]
    return found + _broken(r"(Test Suites: \d++ failed|Jest: .* threshold)", text)


def _vitest(text: str) -> list[Tally]:
    found = [_counts(line) for line in _lines(r" ++Tests  (.*\(\d++\)|no tests)$", text)]
    return found + _broken(r" ++(Test Files  \d++ failed|Errors  \d++ error)", text)


def _mocha(text: str) -> list[Tally]:
    return [_counts(line) for line in _lines(r"  (\d++ (?:passing \(\w++\)|failing|pending))$", text)]


def _node(text: str) -> list[Tally]:
    lines = _lines(r"[#ℹ] ((?:pass|fail|cancelled|skipped|todo) \d++)$", text)
    found = [_counts(line.replace(" ", "=")) for line in lines]
    return found if any(line.startswith("pass") for line in lines) else []


def _go(text: str) -> list[Tally]:
    packages = _lines(r"(?:ok  |FAIL|\?   )\t.*", text)
    if not packages:
        return []
    passing, failing, skipped = (len(_lines(f"--- {word}: ", text)) for word in ("PASS", "FAIL", "SKIP"))
    # Without -v, Go names no passing test, so a package that ran some counts as one.
    ran = sum(line.startswith("ok") and "[no tests to run]" not in line for line in packages)
    return [Tally(passing if passing or skipped else ran, failing, skipped), *_broken(r"FAIL\b", text)]


def _cargo(text: str) -> list[Tally]:
    found = [_counts(line) for line in _lines(r"test result: \w++\. (.*)", text)]
    return found + _broken(r"error: (could not compile|test failed|\d++ targets? failed)", text)


def _maven(text: str) -> list[Tally]:
    # A class's own line goes on with the time that it took, and is already part of these totals.
    found = _totalled(r"(?:\[\w++\] )?Tests run: (\d++), (Failures: [\w ,:]++)$", text)
    return found + _broken(r"\[INFO\] BUILD FAILURE", text)


def _rspec(text: str) -> list[Tally]:
    return _totalled(r"(\d++) examples?, (\d++ failure.*)", text)


def _minitest(text: str) -> list[Tally]:
    return _totalled(r"(\d++) runs, \d++ assertions, (.*)", text)


_READERS: dict[str, Callable[[str], list[Tally]]] = {
    "pytest": _pytest,
    "unittest": _unittest,
    "jest": _jest,
    "vitest": _vitest,
    "mocha": _mocha,
    "node": _node,
    "go": _go,
    "cargo": _cargo,
    "maven": _maven,
    "rspec": _rspec,
    "minitest": _minitest,
}
