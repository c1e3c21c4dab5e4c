"""Words, sentences and Flesch reading ease."""

import re
from collections import Counter

# Chinese and Japanese have no spaces; like a word processor, count each character.
_UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
_CANDIDATE = re.compile(rf"[{_UNSPACED}]|[^\s—{_UNSPACED}]++")
_SENTENCE_BREAK = re.compile(
    r"""(?<!\b[A-Z])(?<!\b(?:Dr|Mr|Ms|St|vs|al|cf|pp|No))(?<!\b(?:Mrs|Fig|e\.g|i\.e))(?<!\bProf)
    [.!?]["'”’)]*+\s++(?![a-z])(?=\S)""",
    re.VERBOSE,
)
_SILENT_ENDING = re.compile(r"(?:(?<![^aeiouy]l)e|(?<![td])ed|(?<![cgsxzh])es)$")


def words(text: str) -> list[str]:
    return [word for word in _CANDIDATE.findall(text.replace("---", "—")) if any(map(str.isalnum, word))]


def reading_ease(passages: list[str]) -> float:
    """Flesch's score for English, held to 0 (very hard) to 100 (very easy). 0 without any words."""
    uses = Counter(word for passage in passages for word in words(passage.lower()))
    if not uses:
        return 0.0
    import pyphen

    hyphenator = pyphen.Pyphen(lang="en_US")

    def syllables(word: str) -> int:
        # Hyphenation never splits off one letter ("a-bout", "man-y"), and vowel groups run
        # together ("cre-ate"). Both only fall short, so the larger is the better guess.
        letters = re.sub(r"[\W\d_]", "", word)[:40]
        groups = re.findall(r"[aeiouy]+", _SILENT_ENDING.sub("", letters))
        return max(len(hyphenator.positions(letters)) + 1, len(groups))

    sentences = sum(len(_SENTENCE_BREAK.findall(passage)) + 1 for passage in passages)
    per_word = sum(syllables(word) * count for word, count in uses.items()) / uses.total()
    score = 206.835 - 1.015 * uses.total() / sentences - 84.6 * per_word
    return round(min(max(score, 0.0), 100.0), 1)
