"""Numbers as people write them, in figures or in words."""

import re
from collections.abc import Sequence

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: n for n, word in enumerate(_SMALL.split())} | {"nought": 0, "fourty": 40}
_VALUES |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "eighth": 8, "tenth": 10}
_FIGURES = re.compile(r"-?\.?\d[\d.,e+-]*")
_LARGEST = 1e12

WORDS = (*_VALUES, *_SCALES, *_PARTS)

Found = tuple[float, int]
"""A value, and the index of the token after it."""


def at(tokens: Sequence[str], index: int) -> str:
    return tokens[index] if 0 <= index < len(tokens) else ""


def in_figures(token: str) -> bool:
    return bool(_FIGURES.fullmatch(token))


def number(tokens: Sequence[str], start: int) -> Found | None:
    """The number that begins at a token."""
    if at(tokens, start) in ("minus", "negative") and (found := _unsigned(tokens, start + 1)):
        return -found[0], found[1]
    return _unsigned(tokens, start)


def and_a_part(tokens: Sequence[str], start: int) -> Found:
    """What "and a half" adds, which is zero if it is not there."""
    if at(tokens, start) == "and" and at(tokens, start + 1) == "a":
        return _fraction(tokens, start + 1) or (0, start)
    return 0, start


def _unsigned(tokens: Sequence[str], start: int) -> Found | None:
    if fraction := _fraction(tokens, start):
        return fraction
    whole = _whole(tokens, start)
    value, end = whole or (0, start + (at(tokens, start) == "oh"))
    if at(tokens, end) == "point" and (digits := _decimals(tokens, end + 1)):
        return value + digits[0], digits[1]
    if whole is None:
        return None
    mixed = _fraction(tokens, end) if at(tokens, end + 1) == "/" else None
    part, end = mixed or and_a_part(tokens, end)
    return value + part, end


def _whole(tokens: Sequence[str], start: int) -> Found | None:
    first, end = at(tokens, start), start + 1
    value: float
    if in_figures(first):
        plain = re.sub(r",(?=\d{3})", "", first).replace(",", ".")
        value = max(-_LARGEST, min(float(plain), _LARGEST))
    elif first in _SCALES or (first == "a" and at(tokens, end) in _SCALES):
        value, end = 1, start + (first == "a")
    elif small := _below_hundred(tokens, start):
        value, end = small
        if 0 < value < 10 and (rest := _below_hundred(tokens, end)) and rest[0] >= 20:
            return 100 * value + rest[0], rest[1]  # As in "one eighty".
    else:
        return None
    if scale := _SCALES.get(at(tokens, end)):
        rest = _below_hundred(tokens, end + 1 + (at(tokens, end + 1) == "and")) or (0, end + 1)
        return value * scale + rest[0], rest[1]
    return value, end


def _below_hundred(tokens: Sequence[str], start: int) -> Found | None:
    if (value := _VALUES.get(at(tokens, start))) is None:
        return None
    units = _VALUES.get(at(tokens, start + 1), 0)
    return (value + units, start + 2) if value >= 20 and 0 < units < 10 else (value, start + 1)


def _decimals(tokens: Sequence[str], start: int) -> Found | None:
    if at(tokens, start).isdecimal() and at(tokens, start + 1) != ",":
        return float(f"0.{tokens[start]}"), start + 1
    digits, end = "", start
    while found := (0, end + 1) if at(tokens, end) == "oh" else _below_hundred(tokens, end):
        digits, end = digits + str(found[0]), found[1]
    return (float(f"0.{digits}"), end) if digits else None


def _fraction(tokens: Sequence[str], start: int) -> Found | None:
    first, second, third = (at(tokens, start + step) for step in range(3))
    if first.isdecimal() and second == "/" and third.isdecimal() and len(first + third) < 9:
        return (int(first) / int(third), start + 3) if int(third) else None
    if first in ("half", "quarter"):
        return 1 / _PARTS[first], start + 1
    count = 1 if first in ("a", "an") else _VALUES.get(first)
    count = int(first) if first in ("1", "2", "3") else count
    parts = _PARTS.get(second.removesuffix("s"))
    return (count / parts, start + 2) if count and parts and count < parts else None
