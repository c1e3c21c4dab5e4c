"""Replacing real names, however they are spelt."""

import re
import unicodedata

from waypost.store.format import Json
from waypost.workflows.research.quotes import SPACED_LETTER

# One letter for one, so that a place in the plain text is the same place in the real one.
_NO_ACCENTS = {
    code: unicodedata.normalize("NFD", chr(code))[0] for code in [*range(0xC0, 0x250), *range(0x1E00, 0x1F00)]
}
_BETWEEN_WORDS = r"[\s_.*>'’-]"


def _bare(text: str) -> str:
    return unicodedata.normalize("NFC", text).translate(_NO_ACCENTS)


def _spellings(name: str) -> str:
    """Also as a file name spells it (`sean_obrien`), and across a wrapped or quoted line."""
    words = [word for word in re.split(_BETWEEN_WORDS, _bare(name)) if word] or [name]
    before = f"(?<!{SPACED_LETTER})" if re.match(SPACED_LETTER, words[0]) else ""
    after = f"(?!{SPACED_LETTER})" if re.match(SPACED_LETTER, words[-1][-1]) else ""
    return before + f"{_BETWEEN_WORDS}{{0,40}}".join(map(re.escape, words)) + after


class Anonymiser:
    """Replaces whole names in any case, with or without accents, the longest first and in one pass."""

    def __init__(self, rules: dict[str, str]) -> None:
        self._rules = sorted(
            (rule for rule in rules.items() if rule[0].strip()), key=lambda rule: -len(rule[0])
        )
        self._pattern = re.compile(
            "|".join(f"({_spellings(name)})" for name, _ in self._rules) or "(?!)", re.I
        )
        self.replaced = 0

    def text(self, text: str) -> str:
        text, pieces, done = unicodedata.normalize("NFC", text), [], 0
        for match in self._pattern.finditer(_bare(text)):
            pieces += [text[done : match.start()], self._rules[(match.lastindex or 1) - 1][1]]
            done = match.end()
            self.replaced += 1
        return "".join([*pieces, text[done:]])

    def data(self, value: Json) -> Json:
        if isinstance(value, dict):
            return {self.text(key): self.data(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(self.data, value))
        return self.text(value) if isinstance(value, str) else value

    def remnants(self, text: str) -> set[str]:
        """The single words of real names, such as a surname, that a text still holds."""
        real, invented = (_words(" ".join(rule[side] for rule in self._rules)) for side in (0, 1))
        return (real - invented) & _words(text)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]{3,}", _bare(text).lower())) - {"the", "and"}
