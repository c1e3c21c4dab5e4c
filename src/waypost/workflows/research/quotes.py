"""Looking a quotation up in its source."""

import re
import unicodedata

_SAME = str.maketrans(
    {**dict.fromkeys("‘’‚‛′`´", "'"), **dict.fromkeys("“”„‟″«»", '"'), **dict.fromkeys("‐‑‒–—−", "-")}
)
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\ufeff"))
_ELISION = re.compile(r"[\[(] ?\.(?: ?\.){2,3} ?[\])]|\.(?: ?\.){2,3}")
# An elision shortens a passage. It may not stitch together words from all over a file.
LONGEST_GAP = 2000
_MOST_PLACES = 10_000  # Of a common word: past that many, the search stops.
# Chinese, Japanese and Thai put no spaces between words, so any place in them is a boundary.
SPACED_LETTER = r"[^\W_\u0e00-\u1dff\u2e80-\U0010ffff]"
# "can" is not in "can't", and "5" is in neither "12.5" nor "-5".
_INSIDE_WORD = re.compile(
    rf"(?<={SPACED_LETTER})(?={SPACED_LETTER})|(?<=n)(?='t)|(?<=\d)(?=\.\d)|(?<=\d\.| -)(?=\d)"
)


def plain(text: str) -> str:
    """Text without the differences that retyping brings: spacing, quote marks, dashes and case."""
    text = unicodedata.normalize("NFKC", text.translate(_SAME).translate(_INVISIBLE))
    # A CSV file doubles the quote marks inside a field.
    return " ".join(text.replace('""', '"').casefold().split())


def occurs(quote: str, source: str) -> bool:
    """Whether `quote` is in `source`, which is `plain` already, as whole words and in order."""
    parts = [part for piece in _ELISION.split(plain(quote).strip("\"' ")) if (part := piece.strip(" .,;:"))]
    if not any(character.isalnum() for part in parts for character in part):
        return False
    ends = [place + len(parts[0]) for place in _places(parts[0], source, 0, len(source))]
    for part in parts[1:]:
        ends, searched, earlier = [], 0, ends
        for end in earlier:
            ends += [
                place + len(part) for place in _places(part, source, max(end, searched), end + LONGEST_GAP)
            ]
            searched = end + LONGEST_GAP + 1
    return bool(ends)


def _places(part: str, source: str, first: int, last: int) -> list[int]:
    """Where `part` starts, from `first` to `last`, without beginning or ending inside a word."""
    places: list[int] = []
    place = first - 1
    while len(places) < _MOST_PLACES and (place := source.find(part, place + 1, last + len(part))) >= 0:
        end = place + len(part)
        if not (_INSIDE_WORD.match(source, place) or _INSIDE_WORD.match(source, end)):
            places.append(place)
    return places
