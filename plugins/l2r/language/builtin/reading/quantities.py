"""Joins a number and its unit into one word, so that the tagger need only say what it is for."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from motorium.plugins.l2r.language.builtin.reading import numbers
from motorium.plugins.l2r.language.builtin.reading.numbers import at

_UNITS: dict[tuple[str, str], dict[float, str]] = {
    # Under the kind and the word that the tagger is shown, each size and its spellings.
    ("length", "meters"): {
        1: "m metre meter mtr",
        0.9144: "yard yd",
        1000: "km kilometre kilometer",
        1609.344: "mile",
    },
    ("length", "cm"): {
        0.1: "dm decimetre decimeter",
        0.01: "cm centimetre centimeter",
        0.001: "mm millimetre millimeter",
        0.0254: 'inch inches in "',
    },
    ("length", "feet"): {0.3048: "foot feet"},
    ("length", "ft"): {0.3048: "ft"},
    ("speed", "mph"): {1: "mps", 1 / 3.6: "kph kmh kmph", 0.44704: "mph"},
    ("rate", "rpm"): {6: "rpm", 1: "dps"},
    ("angle", "degrees"): {1: "degree deg \N{DEGREE SIGN}", 180 / math.pi: "radian rad"},
    ("angle", "turns"): {360: "turn revolution rev rotation"},
    ("angle", "circles"): {360: "circle lap loop"},
    ("angle", "spins"): {360: "spin twirl"},
    ("times", "times"): {1: "time"},
    ("time", "seconds"): {
        1: "s sec second",
        0.001: "ms millisecond",
        60: "min minute",
        3600: "h hr hour",
        86400: "day",
    },
    ("steps", "steps"): {1: "step paces stride"},
    ("frequency", "hz"): {1: "hz hertz"},
    ("change", "percent"): {1: "% percent pct"},
}
_SPELLINGS = {
    spelling + plural: (kind, shown, size)
    for (kind, shown), sizes in _UNITS.items()
    for size, spellings in sizes.items()
    for spelling in spellings.split()
    for plural in ("", "s")[: 1 + (len(spelling) > 1 and spelling != "in")]
}
_PER_TIME = {"length": ("speed", "mph"), "angle": ("rate", "rpm")}
_PER_TIME |= dict.fromkeys(("steps", "times"), ("frequency", "hz"))
_PER = ("/", "per", "a", "an", "each", "every")
_WHOLE = {"full", "whole", "complete", "single", "entire"}
_BETWEEN = _WHOLE | {"more", "extra", "further", "small", "little", "big", "quick", "slow", "short"}
_BETWEEN |= {"tiny", "careful", "side", "good"}
_VAGUE = {"a": 1, "an": 1, "another": 1, "couple": 2, "few": 3}
_ALONE = {"once": ("times", 1), "twice": ("times", 2), "thrice": ("times", 3)}
_ALONE |= {"halfway": ("change", 50), "midway": ("change", 50)}
_SHOWN = {1: "one", 2: "two", 3: "three", 4: "four", 5: "five", 0.5: "half"}
_SHOWN |= {0: "0", 90: "90", 180: "180", 360: "360"}

UNIT_WORDS = {
    spelling
    for spelling, (kind, shown, _) in _SPELLINGS.items()
    if shown in ("meters", "cm", "mph", "rpm", "degrees", "seconds", "percent")
} - {"in", '"', "s", "m", "h", "second", "minute", "inch", "day", "days", "hour", "yard"}
"""Those that mean nothing without a number."""
WORDS = (*numbers.WORDS, *_ALONE, *filter(str.isalpha, _SPELLINGS))


@dataclass(frozen=True)
class Word:
    shown: str
    """What the tagger reads."""
    start: int
    end: int
    """The range of its tokens."""
    kind: str = ""
    """Of a quantity, in the terms of `frames.AMOUNTS`."""
    value: float = 0.0
    may_be_idiom: bool = False
    """It may measure nothing, as in "on two feet", "high five" and "at once"."""


def words(tokens: Sequence[str]) -> Iterator[Word]:
    index = 0
    while index < len(tokens):
        word = _quantity(tokens, index) or Word(tokens[index], index, index + 1)
        yield word
        index = word.end


def _quantity(tokens: Sequence[str], start: int) -> Word | None:
    first = tokens[start]
    if first in _ALONE:
        kind, size = _ALONE[first]
        return Word(first, start, start + 1, kind, size, first == "once")
    if found := numbers.number(tokens, start):
        return _measured(tokens, start, *found) or _bare(tokens, start, *found)
    if first in _WHOLE:
        return _measured(tokens, start, 1, start)
    if first not in _VAGUE:
        return None
    end = start + 1 + (first in ("a", "another") and at(tokens, start + 1) in ("couple", "few"))
    word = _measured(tokens, start, _VAGUE[tokens[end - 1]], end)
    # "A turn" and "a circle" say what to do, and not how much.
    counts = word and (word.kind != "angle" or end > start + 1 or first == "couple")
    return word if counts or _WHOLE & {at(tokens, end)} else None


def _bare(tokens: Sequence[str], start: int, value: float, end: int) -> Word:
    is_decimal = "point" in tokens[start:end] or "." in tokens[start]
    if 0 < value < 1 and not is_decimal:
        return Word("half", start, end, "change", 100 * value)
    following = at(tokens, end)
    counts_a_noun = following.isalpha() and following not in ("and", "then")
    heads_an_item = following in (".", ")", ":") and "1" in tokens[:2]
    is_noun = value == 1 or at(tokens, start - 1) in ("high", "me", "us", "gimme", "all", "the")
    idiom = value in (1, 2, 3, 4, 5) and (counts_a_noun or heads_an_item or is_noun)
    return Word(_SHOWN.get(value, "20"), start, end, "number", value, idiom)


def _measured(tokens: Sequence[str], start: int, value: float, end: int) -> Word | None:
    """The quantity, if a unit follows the number that ends at `end`."""
    figures, between = numbers.in_figures(at(tokens, end - 1)), []
    end += at(tokens, end) == "of"
    end += at(tokens, end) in ("a", "an") and value < 1
    while at(tokens, end) in _BETWEEN:
        between.append(tokens[end])
        end += 1
    unit = at(tokens, end)
    if unit == "per" and at(tokens, end + 1) == "cent":
        unit, end = "percent", end + 1
    unit = "times" if unit == "x" and figures and at(tokens, end + 1) in ("", ",", ".") else unit
    if unit not in _SPELLINGS or (unit in ("in", '"', "s", "m", "h") and tokens[start] in _VAGUE):
        return None
    if unit in ("in", '"') and (not figures or at(tokens, end + 1) in ("the", "a", "place")):
        return None
    kind, shown, size = _SPELLINGS[unit]
    part, end = numbers.and_a_part(tokens, end + 1)
    count, value = value + part, (value + part) * size
    period = _SPELLINGS.get(at(tokens, end + 1), ("", "", 0))
    if kind in _PER_TIME and period[0] == "time" and at(tokens, end) in _PER:
        (kind, shown), value, end = _PER_TIME[kind], value / period[2], end + 2
    idiom = shown == "feet" and count in (1, 2, 3, 4)
    idiom |= kind in ("time", "times") and count == 1 and not figures
    shown = " ".join([_SHOWN.get(count, "20"), *between, "foot" if unit == "foot" else shown])
    if tokens[start] in ("a", "another") and count == 1:
        shown = tokens[start] + shown.removeprefix("one")
    return Word(shown, start, end, kind, value, idiom)
