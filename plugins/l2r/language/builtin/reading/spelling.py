"""Cuts text into tokens, and mends slips of the keyboard."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from string import ascii_lowercase

from motorium.plugins.l2r.language.builtin.reading import numbers
from motorium.plugins.l2r.language.builtin.reading.quantities import UNIT_WORDS

_TOKEN = re.compile(
    r"""(?:(?<![\w.])-)?(?:
          [1-9]\d{0,2}(?:,\d{3})+(?!\d)
          # A decimal comma before a unit. In "go to 1,2 m" it would be a place.
        | (?<!to\ )(?<![\d(,])\d+,\d{1,2}(?=\ ?(?:m|cm|km|s|rad|deg))
        | (?:\d+(?:\.\d+)?|(?<![\w.])\.\d+)(?:e[-+]?\d+)?
        )
    | [^\W\d_]+(?:'[a-z]+)?
    | (?<!\w)-+ | -+(?![^\W\d]) | \.+ | !+ | [^\s_-]""",
    re.VERBOSE,
)
_PLAIN = str.maketrans(
    {
        "\N{RIGHT SINGLE QUOTATION MARK}": "'",
        "\N{MINUS SIGN}": "-",
        "\N{FRACTION SLASH}": "/",
        "\N{EM DASH}": " - ",
        "\N{EN DASH}": " - ",
        "\N{MASCULINE ORDINAL INDICATOR}": "\N{DEGREE SIGN}",
        "\n": " ; ",
    }
    | {half: f" {half}" for half in "¼½¾"}
)
_VOWELS = set("aeiouy")
_COMMON = 150
_CLEAR_FAVOURITE = 2
"""How many times likelier than the next a word must be, to be taken as the one meant."""
_LONG_WORD, _LONGEST_WORD = 7, 24


def tokens(text: str) -> list[str]:
    """Words, numbers and marks, in lower case. A hyphen within a word is a space."""
    plain = unicodedata.normalize("NFKC", text.strip().translate(_PLAIN)).translate(_PLAIN).lower()
    return _TOKEN.findall("".join(char for char in plain if char.isprintable() or char.isspace()))


class Speller:
    """Mends only what is no word at all. A slip with two likely cures is left to the tagger."""

    def __init__(self, counts: Mapping[str, int], is_word: Callable[[str], bool]) -> None:
        self._counts, self._is_word = counts, is_word

    def mended(self, typed: Sequence[str]) -> list[str]:
        """Before a unit, a slip of a number is the likeliest thing."""
        mended = [self.mend(token) for token in typed]
        for index, unit in enumerate(mended[1:]):
            token = typed[index]
            if unit in UNIT_WORDS and token not in self._counts and len(token) <= _LONGEST_WORD:
                meant = {word for word, _ in _slips(token)} & {*numbers.WORDS}
                mended[index] = meant.pop() if len(meant) == 1 else mended[index]
        return mended

    def mend(self, token: str) -> str:
        if token in self._counts or not token.isalpha() or self._is_word(token):
            return token
        if not 2 < len(token) <= _LONGEST_WORD:
            return token
        odds = Counter[str]()
        for word, likelihood in _slips(re.sub(r"(.)\1\1+", r"\1\1", token)):
            if word in self._counts:
                odds[word] = max(odds[word], round(likelihood * self._counts[word] ** 0.5))
        if not odds:
            return self._split(token) or self._nearest(token)
        (best, most), (_, next_most), *_ = *odds.most_common(2), ("", 0)
        return best if most >= _CLEAR_FAVOURITE * next_most else token

    def _split(self, token: str) -> str | None:
        """Two words that were run together."""
        halves = ((token[:at], token[at:]) for at in range(2, len(token) - 1))
        common = (pair for pair in halves if all(self._counts.get(it, 0) > _COMMON for it in pair))
        return next(map(" ".join, common), None)

    def _nearest(self, token: str) -> str:
        alike = [word for word in self._counts if word[0] == token[0] and len(token) >= _LONG_WORD]
        return next(iter(get_close_matches(token, alike, n=1, cutoff=0.82)), token)


def _slips(typed: str) -> Iterator[tuple[str, int]]:
    """What may have been meant, with how readily each slip is made."""
    yield typed, 100
    for at in range(len(typed) + 1):
        head, tail, ease = typed[:at], typed[at:], 5 if at else 1
        yield head + tail[1:], ease * (20 if head[-1:] == tail[:1] else 2)
        yield head + tail[1:2] + tail[:1] + tail[2:], ease * 20
        for letter in ascii_lowercase:
            yield head + letter + tail, ease * 10
            if head:
                yield head + letter + tail[1:], 20 if {letter, tail[:1]} <= _VOWELS else 5
