"""Cuts a request into its parts, and finds the things, kinds and drawers that each names."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from motorium.plugins.rt1.saycan.repertoire import Repertoire

ITEM, DRAWER = "item", "named drawer"
"""What stands for a thing and for a drawer in an outline."""

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNTS = {word: n for n, word in enumerate(_NUMBERS, 1)} | {"couple of": 2, "few": 3, "dozen": 12}
_EXCEPT = (
    r"(?:not|isn't|except|but|without|other than|apart from|instead of|no) (?:an? |the |any )?"
)
_JOINS = re.compile(r"[,;.]? (?:and then|then|after that,?|and also|and) |; ")
_LIST = re.compile(rf"{ITEM}(?:(?:,| and|, and)(?: an?| the| some)? {ITEM})+")
_FRAGMENT = re.compile(rf"^(?:an? |the |some )?(?:{ITEM}\b|\w+$)|^place on (?:the )?counter")
_TAKES_HOLD = re.compile(r"\b(?:pick|take|grab|get|lift|find|fetch)\b(?! me)")
_IT = re.compile(r"\b(?:it|them)\b")


@dataclass(frozen=True)
class Clause:
    text: str
    outline: str
    """The text with its things and drawers blanked, as the examples are."""
    wanted: tuple[tuple[str, ...], ...]
    """For each thing asked for, those that would do."""
    unwanted: frozenset[str]
    drawer: str | None


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"


class Splitter:
    def __init__(self, repertoire: Repertoire) -> None:
        self._repertoire = repertoire
        things = {name: kind.words for name, kind in repertoire.kinds.items()} | repertoire.things
        self._things, self._drawers = (
            {word.lower(): name for name, words in table.items() for word in (name, *words)}
            for table in (things, repertoire.drawers)
        )
        self._drawer = re.compile(rf"\b(?:{_any_of(self._drawers)})\b")
        self._thing = re.compile(  # "Something to drink" names nothing.
            rf"\b({_EXCEPT})?(?:(\d+|{_any_of(_COUNTS)}) )?(?<!thing to )"
            rf"({_any_of(self._things)})(?:e?s)?\b"
        )

    def clauses(self, request: str) -> list[Clause]:
        """Cut only where both sides say something of their own, unlike "get it and lift it"."""
        first, *parts = _JOINS.split(" ".join(request.lower().replace("\u2019", "'").split()))
        clauses = [self._clause(first)]
        for part in parts:
            before, is_about_drawer = clauses[-1], re.match("open|close|shut", part)
            carries_on = (
                _IT.search(part) and _TAKES_HOLD.search(before.text) and not is_about_drawer
            )
            if carries_on or _is_aside(before) or _FRAGMENT.search(self._clause(part).outline):
                clauses[-1] = self._clause(f"{before.text} and {part}")
                continue
            thing = self._thing.search(before.text)
            if meant := before.drawer if is_about_drawer else thing and thing[3]:
                part = _IT.sub(f"the {meant}", part)
            clauses.append(self._clause(part))
        return clauses

    def _clause(self, text: str) -> Clause:
        wanted: list[tuple[str, ...]] = []
        unwanted: set[str] = set()

        def blank(match: re.Match[str]) -> str:
            things, count = self._repertoire.members(self._things[match[3]]), match[2] or "1"
            if match[1] or unwanted:  # As in "no milk or coke".
                unwanted.update(things)
                return ""
            wanted.extend([things] * (_COUNTS.get(count) or int(count[:3])))
            return ITEM

        drawer = self._drawer.search(text)
        outline = _LIST.sub(ITEM, self._thing.sub(blank, self._drawer.sub(DRAWER, text)))
        named = self._drawers[drawer[0]] if drawer else None
        return Clause(text, outline, tuple(wanted), frozenset(unwanted), named)


def _is_aside(clause: Clause) -> bool:
    """Such as "I just got home" or "go", which lead up to what follows."""
    text = clause.text
    return not clause.wanted and (
        " " not in text or text.startswith(("i ", "i'", "it's ", "be ", "do me "))
    )
