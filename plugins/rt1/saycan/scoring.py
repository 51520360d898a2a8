"""Language scores: how well each skill would serve a request, after the steps taken so far."""

import re
from collections.abc import Collection, Sequence
from typing import Protocol

from motorium.core import Refused
from motorium.core.language.chat import Chat, Message
from motorium.plugins.rt1.saycan.reading import Goal
from motorium.plugins.rt1.saycan.repertoire import DONE, GO_TO, Repertoire

_CHOICES = 5
_FALL = 0.7
"""A chat model's later choices score this much of the one before."""


class Scorer(Protocol):
    def scores(self, history: Sequence[str]) -> dict[str, float]:
        """From 0 to 1, for the skills worth a look."""
        ...


class ByExample:
    """Scores 1 for each step that carries on one of the ways to meet the goals."""

    def __init__(self, goals: Sequence[Goal]) -> None:
        self._goals = goals

    def scores(self, history: Sequence[str]) -> dict[str, float]:
        taken, used = tuple(history), set[str]()
        for goal in self._goals:
            ways = [way for way in goal if way[0] not in used] or list(goal)
            ways = [way for way in ways if way[1][: len(taken)] == taken[: len(way[1])]]
            thing, steps = ways[0]
            if len(taken) < len(steps):
                return {steps[len(taken)]: 1.0 for _, steps in ways}
            taken, used = taken[len(steps) :], used | {thing}
        return {DONE: 1.0}


class ByChat:
    """Has a chat model rank the next step. Nothing that it says but a skill's name is used."""

    def __init__(
        self, chat: Chat, repertoire: Repertoire, request: str, stations: Collection[str]
    ) -> None:
        self._chat, self._request = chat, request
        self._skills = repertoire.skills() | {GO_TO + name for name in stations} | {DONE}
        self._lesson = _lesson(repertoire, stations)

    def scores(self, history: Sequence[str]) -> dict[str, float]:
        reply = self._chat.reply([*self._lesson, _question(self._request, history)], 16 * _CHOICES)
        lines = (re.sub(r"^[\W\d]+|\bthe |\W+$", "", line.lower()) for line in reply.splitlines())
        ranked = list(dict.fromkeys(line for line in lines if line in self._skills))
        if not ranked or (ranked[0] == DONE and not history):
            raise Refused(f"The chat model finds no skill of RT-1's that serves {self._request!r}.")
        return {skill: _FALL**rank for rank, skill in enumerate(ranked[:_CHOICES])}


def _question(request: str, history: Sequence[str]) -> Message:
    return Message(
        role="user", content=f"Request: {request}\nSteps so far: {'; '.join(history) or 'none'}"
    )


def _lesson(repertoire: Repertoire, stations: Collection[str]) -> list[Message]:
    forms = {step for routine in repertoire.routines.values() for step in routine.steps}
    rules = (
        "You choose a kitchen robot's next step. It holds one thing at a time, and finds things by "
        f"itself. Steps: {'; '.join(sorted(forms))}; {DONE}. "
        f"Things: {', '.join(repertoire.things)}. "
        f"Drawers: {', '.join(repertoire.drawers)}. Stations: {', '.join(stations) or 'none'}. "
        f"Reply with the next step. If several would do, give up to {_CHOICES}, best first, one a "
        "line. If the steps cannot meet the request, reply: impossible"
    )
    lesson, things = [Message(role="system", content=rules)], list(repertoire.things)
    for name, routine in repertoire.routines.items():
        for group in [g for g in repertoire.examples if g.routine == name and not g.thing][:1]:
            thing, drawer = (
                (repertoire.members(routine.only) or things)[0],
                (*repertoire.drawers, "")[0],
            )
            request = group.say[0].replace("item", thing).replace("named drawer", drawer)
            steps = (*routine.variant(thing, drawer, None), DONE)
            for count, step in enumerate(steps):
                lesson += [
                    _question(request, steps[:count]),
                    Message(role="assistant", content=step),
                ]
    return lesson
