"""Reads a request by its likeness to worked examples, with the sentence encoder alone."""

import re
from collections.abc import Collection
from functools import cached_property
from itertools import product

import numpy as np

from motorium.core import Refused
from motorium.core.language.encoder import TextEncoder, Vectors
from motorium.plugins.rt1.saycan.clauses import DRAWER, ITEM, Clause, Splitter
from motorium.plugins.rt1.saycan.doubts import doubt
from motorium.plugins.rt1.saycan.repertoire import GO_TO, Examples, Repertoire

Goal = tuple[tuple[str, tuple[str, ...]], ...]
"""Ways to meet one part of a request: each a thing, and the steps to take with it."""

MOST_GOALS = 8

_LIKE, _THE_SAME = 0.5, 0.9
"""Likenesses to an example."""
_NAMES_SOMETHING = re.compile(
    r"\b(?:bring|get|fetch|give|hand|pass|want|like|love|have|need)(?: me| us)?"
    r" (?:an?|the|some|my) "
)
_TRIP = re.compile(r"(?:please )?(?:go|drive|come)(?: back)? to (?:the )?(.+?)(?:,? please)?\W*")


class Reader:
    def __init__(self, repertoire: Repertoire, encoder: TextEncoder) -> None:
        self._repertoire, self._encoder, self._splitter = repertoire, encoder, Splitter(repertoire)
        self._examples = [(text, group) for group in repertoire.examples for text in group.say]
        self._words = set(re.findall(r"\w+", " ".join(text for text, _ in self._examples).lower()))

    @cached_property
    def _meanings(self) -> Vectors:
        return np.array([self._encoder.sentence(text) for text, _ in self._examples])

    def is_one_skill(self, request: str) -> bool:
        """Whether it is like one of the examples of a single skill."""
        first, *others = self._splitter.clauses(request)
        nearest = self._nearest(first)
        return not others and nearest is not None and nearest[1].skill

    def goals(self, request: str, stations: Collection[str]) -> list[Goal]:
        """What a request asks for, in order. Nothing, if it is RT-1's own to do or refuse."""
        clauses, goals = self._splitter.clauses(request), list[Goal]()
        for clause in clauses:
            text, group = self._nearest(clause) or ("", None)
            if trip := _TRIP.fullmatch(clause.text):
                goals.append((("", (GO_TO + trip[1],)),))
            elif group and group.routine:
                if reason := doubt(clause, text, group, self._words, stations):
                    raise Refused(
                        f"{clause.text!r} {reason}, so RT-1 cannot follow it. "
                        "Say just what you want."
                    )
                found = self._goals(clause, group, stations)
                goals += [] if group.thing and found[0] in goals else found
            elif len(clauses) > 1:
                goals.append((("", (clause.text,)),))
        if len(goals) > MOST_GOALS:
            raise Refused(f"A request may ask for {MOST_GOALS} things.")
        for step in (step for goal in goals for step in goal[0][1] if step.startswith(GO_TO)):
            if (name := step.removeprefix(GO_TO)) not in stations:
                here = f"The stations here: {', '.join(stations)}." if stations else ""
                raise Refused(
                    f"{request!r} takes a trip to the {name}. "
                    + (here or "That needs wheels, and a scene that has `stations`.")
                )
        return goals

    def _nearest(self, clause: Clause) -> tuple[str, Examples] | None:
        likeness = self._meanings @ self._encoder.sentence(clause.outline)
        for index in np.argsort(-likeness):
            if likeness[index] < _LIKE:
                break
            text, group = self._examples[index]
            if _fits(clause, text, group, likeness[index] > _THE_SAME):
                return text, group
        return None

    def _goals(self, clause: Clause, group: Examples, stations: Collection[str]) -> list[Goal]:
        repertoire = self._repertoire
        routine, wanted, station = repertoire.routines[str(group.routine)], clause.wanted, None
        if group.thing:  # "I'm thirsty, bring a coke" narrows a need; "I spilled my coke" does not.
            serving = repertoire.members(group.thing)
            narrowed = (tuple(thing for thing in things if thing in serving) for things in wanted)
            wanted = tuple(filter(None, narrowed)) or (serving,)
        for name in () if group.thing else stations:
            if re.search(rf"\b(?:to|on|onto) (?:the )?{re.escape(name)}\b", clause.text):
                station = name
        drawers = (clause.drawer,) if clause.drawer else tuple(repertoire.drawers) or ("",)
        allowed = [name for name in repertoire.members(routine.only) if name not in clause.unwanted]
        goals = []
        for things in wanted[: MOST_GOALS + 1]:
            if not (fitting := [thing for thing in things if thing in allowed]):
                raise Refused(
                    f"RT-1 cannot {group.routine} the {things[0]}. "
                    f"It can for: {', '.join(allowed)}."
                )
            if wanted.count(things) > len(fitting):
                raise Refused(
                    f"{clause.text!r} asks for more than there are: {', '.join(fitting)}."
                )
            ways = (
                (t, routine.variant(t, drawer, station)) for t, drawer in product(fitting, drawers)
            )
            goals.append(tuple(dict.fromkeys(ways)))
        return goals


def _fits(clause: Clause, example: str, group: Examples, is_same: bool) -> bool:
    """An example with a blank suits only a request that can fill it, and the other way about."""
    if example.count(ITEM) > len(clause.wanted) or (DRAWER in example and not clause.drawer):
        return False
    if group.thing:  # Asking for a pizza is like being hungry, but an apple would not do.
        return bool(is_same or clause.wanted or not _NAMES_SOMETHING.search(clause.outline))
    if group.routine:
        return clause.outline.count(ITEM) == 1 and (DRAWER in example) == bool(clause.drawer)
    return clause.outline.count(ITEM) >= len(clause.wanted)  # One skill cannot take a list.
