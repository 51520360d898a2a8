"""Turns the tagger's probabilities into the likeliest frames, and into their rivals."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby, pairwise
from typing import Self

import numpy as np

from motorium.plugins.l2r.language.builtin.frames import (
    REFUSALS,
    ROLES,
    SLOTS,
    Amount,
    Frame,
    Unclear,
)
from motorium.plugins.l2r.language.builtin.reading.encoder import Array
from motorium.plugins.l2r.language.builtin.reading.quantities import UNIT_WORDS, Word
from motorium.plugins.l2r.language.builtin.reading.tagger import Tags

_NEGLIGIBLE = 0.02
_NEARBY = 2
"""Words by which the start of a clause may be uncertain without being another clause."""
_MENTIONS = ("thing", "place", "source")
_TO = {"length": "height", "angle": "heading", "change": "percent"}
_HARMLESS_ASIDE = ("number", "time", "times", "change")


@dataclass(frozen=True)
class Reading:
    """One way to settle everything that the tagger gave odds on."""

    tags: Tags
    starts: tuple[int, ...]
    roles: tuple[str, ...]
    overruled: Mapping[tuple[int, str], str] = field(default_factory=dict)
    """For the clause at a word, a slot that does not take its likeliest choice."""

    @classmethod
    def likeliest(cls, tags: Tags) -> Self:
        starts = [0]
        for index in range(1, len(tags.words)):
            around = tags.starts[max(index - 1, 1) : index + 2]
            peak = tags.starts[index] == around.max() and around.sum() > 0.5
            if peak or tags.starts[index] > 0.8:
                starts.append(index)
        spans = pairwise([*starts, len(tags.words)])
        kept = [
            start for start, end in spans if not (start and _only_amounts(tags.words[start:end]))
        ]
        reading = cls(tags, tuple(kept), tuple(ROLES[best] for best in tags.roles.argmax(axis=1)))
        # A remark on the time of day says where the sun is.
        joined = {
            start
            for start, pair in zip(kept[1:], pairwise(reading.frames), strict=True)
            if "remark" in (it.act for it in pair) and "sun" in (it["compass"] for it in pair)
        }
        return replace(reading, starts=tuple(start for start in kept if start not in joined))

    @cached_property
    def frames(self) -> list[Frame]:
        return [self._frame(*span) for span in self._spans()]

    def checked(self) -> list[Frame]:
        """The frames. Raises Unclear if they leave a quantity out."""
        if not any(frame.act in REFUSALS for frame in self.frames):
            for frame, span in zip(self.frames, self._spans(), strict=True):
                self._check_quantities(frame, *span)
        return self.frames

    def rivals(self) -> Iterator[tuple[float, Self]]:
        """Each reading that differs in one decision, after the probability of that decision."""
        for start, end in self._spans():
            for slot, odds in self.tags.slots(start, end).items():
                for chance, choice in _runners_up(odds, SLOTS[slot]):
                    if start or slot != "joint":
                        yield chance, replace(self, overruled={(start, slot): choice})
        for index, odds in enumerate(self.tags.roles):
            for chance, role in _runners_up(odds, ROLES):
                roles = (*self.roles[:index], role, *self.roles[index + 1 :])
                yield chance, replace(self, roles=roles)
        for index in range(1, len(self.roles)):
            chance = float(self.tags.starts[index])
            if index in self.starts:
                chance = 1 - self.tags.starts[max(index - _NEARBY, 1) : index + _NEARBY + 1].sum()
            elif any(abs(index - start) <= _NEARBY for start in self.starts[1:]):
                continue
            if chance > _NEGLIGIBLE:
                yield float(chance), replace(self, starts=tuple(sorted({*self.starts} ^ {index})))

    def _spans(self) -> Iterator[tuple[int, int]]:
        return pairwise([*self.starts, len(self.roles)])

    def _frame(self, start: int, end: int) -> Frame:
        slots = {
            slot: self.overruled.get((start, slot), SLOTS[slot][odds.argmax()])
            for slot, odds in self.tags.slots(start, end).items()
        }
        mentions: dict[str, list[str]] = {role: [] for role in _MENTIONS}
        for role, run in groupby(range(start, end), self.roles.__getitem__):
            if role in mentions:
                indices = list(run)
                mentions[role].append(self.tags.said(indices[0], indices[-1] + 1))
        act, joint = slots.pop("act"), slots.pop("joint")
        return Frame(
            act,
            joint if start else "then",
            {slot: choice for slot, choice in slots.items() if choice},
            tuple(filter(None, map(self._amount, range(start, end)))),
            tuple(mentions["thing"]),
            tuple(mentions["place"]),
            tuple(mentions["source"]),
            self.tags.said(start, end),
        )

    def _amount(self, index: int) -> Amount | None:
        word, role = self.tags.words[index], self.roles[index]
        if not word.kind or not role or role in _MENTIONS:
            return None
        kind, value = word.kind, word.value
        if role in ("x", "y") and kind in ("number", "length", "change"):
            kind, value = role, value / 100 if kind == "change" else value
        elif role == "count" and kind == "number":
            kind = "time"
        elif role == "to":
            kind = _TO.get(kind, kind)
        return Amount(kind, value, self.tags.said(index, index + 1))

    def _check_quantities(self, frame: Frame, start: int, end: int) -> None:
        """A quantity goes unused only in an idiom or an aside, or where another replaces it."""
        scope = range(len(self.roles)) if frame.act == "remark" else range(start, end)
        used = {self.tags.words[index].kind for index in scope if self._amount(index)}
        for index, word in enumerate(self.tags.words[start:end], start):
            if frame.act == "remark":
                accounted = word.kind in _HARMLESS_ASIDE or not self._amount(index)
                accounted &= word.kind in (*_HARMLESS_ASIDE, *used) or word.may_be_idiom
            elif word.kind == "number":
                accounted = word.kind in used or bool(self.roles[index]) or word.may_be_idiom
            else:
                accounted = word.kind in used or word.may_be_idiom or bool(frame["not"])
            if word.shown in UNIT_WORDS and frame.act != "remark":
                raise Unclear(f"it finds no number for {word.shown!r}")
            if word.kind and not accounted:
                raise Unclear(f"it cannot tell what {self.tags.said(index, index + 1)!r} is for")


def _only_amounts(words: Sequence[Word]) -> bool:
    """Such words finish the clause before, as in "back away, 60 cm"."""
    return {bool(word.kind) for word in words if word.shown[0].isalnum()} == {True}


def _runners_up(odds: Array, choices: Sequence[str]) -> Iterator[tuple[float, str]]:
    for index in np.flatnonzero(odds > _NEGLIGIBLE).tolist():
        if index != odds.argmax():
            yield float(odds[index]), choices[index]
