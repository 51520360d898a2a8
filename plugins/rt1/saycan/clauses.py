"""Cuts a request into its parts, and finds the things, kinds and drawers that each names."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from motorium.plugins.rt1.saycan.repertoire import Repertoire

ITEM, DRAWER = "item", "named drawer"
"""What stands for a thing and for a drawer in an outline."""

_COUNTS = {"two": 2, "2": 2, "couple of": 2, "three": 3, "3": 3}
_EXCEPT = r"(?:not|isn't|except|but|other than|apart from|instead of|no) (?:an? |the )?"
_JOINS = re.compile(r"[,;.]? (?:and then|then|after that,?|and also|and) |; ")
_LIST = re.compile(rf"{ITEM}(?:(?:,| and|, and)(?: an?| the| some)? {ITEM})+")
_LEANS_BACK = re.compile(
    rf"^(?:an? |the |some )?(?:{ITEM}\b|\w+$)|\b(?:it|them|on (?:the )?counter)\b"
)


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
            rf"\b({_EXCEPT})?(?:({_any_of(_COUNTS)}) )?(?<!thing to )"
            rf"({_any_of(self._things)})(?:e?s)?\b"
        )

    def clauses(self, request: str) -> list[Clause]:
        """Cut only where both sides say something of their own, unlike "get it and lift it"."""
        texts: list[str] = []
        for part in _JOINS.split(" ".join(request.lower().replace("\u2019", "'").split())):
            if texts and (
                _LEANS_BACK.search(self._clause(part).outline) or self._is_aside(texts[-1])
            ):
                texts[-1] += f" and {part}"
            else:
                texts.append(part)
        return [self._clause(text) for text in texts]

    def _is_aside(self, text: str) -> bool:
        """Such as "I just got home" or "go", which lead up to what follows."""
        clause = self._clause(text)
        return not clause.wanted and (" " not in text or text.startswith(("i ", "i'", "it's ")))

    def _clause(self, text: str) -> Clause:
        wanted: list[tuple[str, ...]] = []
        unwanted: set[str] = set()

        def blank(match: re.Match[str]) -> str:
            things = self._repertoire.members(self._things[match[3]])
            if match[1]:
                unwanted.update(things)
                return ""
            wanted.extend([things] * _COUNTS.get(match[2], 1))
            return ITEM

        drawer = self._drawer.search(text)
        outline = _LIST.sub(ITEM, self._thing.sub(blank, self._drawer.sub(DRAWER, text)))
        named = self._drawers[drawer[0]] if drawer else None
        return Clause(text, outline, tuple(wanted), frozenset(unwanted), named)
