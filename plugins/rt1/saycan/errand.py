"""A request being met, skill by skill."""

import math
from collections.abc import Callable, Mapping, Sequence

from motorium.core import Action, InvalidInput, Observation, Refused
from motorium.core.data.channels import ChannelMap
from motorium.core.fields import Floats
from motorium.plugins.rt1.inference.engine import Answer, Memory
from motorium.plugins.rt1.saycan.navigation import Trip, station_at
from motorium.plugins.rt1.saycan.repertoire import DONE, GO_TO
from motorium.plugins.rt1.saycan.scoring import Scorer
from motorium.plugins.rt1.skill import Skill

MOST_STEPS = 48

_UNSEEN = 0.5
"""The affordance of any skill at a station that has not been looked at since things last moved."""
_ELSEWHERE = 0.9
"""What is left of an affordance after the trip to it."""
_PAUSE = 50.0
"""Seconds of standing still that cover the wait for a chat model."""


class Errand:
    def __init__(
        self,
        scorer: Scorer,
        begin: Callable[[str], Skill],
        channels: ChannelMap,
        stations: Mapping[str, Floats],
        least: float,
    ) -> None:
        self._scorer, self._begin, self._channels = scorer, begin, channels
        self._stations, self._least = stations, least
        self._history: list[str] = []
        self._log: list[str] = []
        self._scores: dict[str, float] | None = None
        self._candidates: dict[str, Skill] = {}
        self._seen: dict[str | None, dict[str, float]] = {}
        """The candidates' affordances at each station that has been looked at."""
        self._worked_at: list[str | None] = []
        self._doing: Skill | Trip | None = None
        self.done = False
        self._score()

    @property
    def under_way(self) -> str | None:
        """The skill that has moved the arm and not finished."""
        return self._doing.under_way if isinstance(self._doing, Skill) else None

    def memories(self) -> list[Memory]:
        """What the network is to be run on for this step."""
        if isinstance(self._doing, Skill):
            return self._doing.memories()
        choosing = self._scores and not (self._doing or self.done)
        return [skill.memory for skill in self._candidates.values()] if choosing else []

    def act(self, answers: Sequence[Answer], observation: Observation) -> Action:
        try:
            return self._act(answers, observation)
        except Refused as error:
            raise Refused(f"{error} Steps done: {'; '.join(self._history) or 'none'}.") from None

    def _act(self, answers: Sequence[Answer], observation: Observation) -> Action:
        if isinstance(self._doing, Skill):
            return self._work(self._doing, answers, observation)
        if isinstance(self._doing, Trip):
            return self._travel(self._doing, observation)
        if self._scores is None:
            self._score()
            return self._pause(observation)
        if not self.done:
            self._choose(self._scores, answers, observation)
        return self._channels.stillness(observation, self.done)

    def explain(self) -> dict[str, str]:
        return {"description": "\n".join(self._log), "steps": "; ".join(self._history)}

    def _score(self) -> None:
        scores = self._scorer.scores(self._history)
        manual = [skill for skill in scores if skill != DONE and not skill.startswith(GO_TO)]
        self._scores, self._candidates = scores, {skill: self._begin(skill) for skill in manual}

    def _choose(
        self, scores: Mapping[str, float], answers: Sequence[Answer], observation: Observation
    ) -> None:
        if len(self._log) >= MOST_STEPS:
            raise Refused(f"The request is not met after {MOST_STEPS} steps, so RT-1 stopped.")
        base = self._base(observation) if self._stations else None
        here = None if base is None else station_at(base, self._stations)
        self._seen[here] = {
            skill: a.affordance for skill, a in zip(self._candidates, answers, strict=True)
        }
        for skill in self._candidates.values():
            skill.memory.frames.clear()
        options = [(s, here, self._seen[here].get(s, 1.0)) for s in scores]
        for other in self._in_order_of_promise(base, here):
            known = self._seen.get(other, dict.fromkeys(self._candidates, _UNSEEN / _ELSEWHERE))
            options += [(s, other, _ELSEWHERE * affordance) for s, affordance in known.items()]
        possible = [option for option in options if option[2] >= self._least]
        if not possible:
            tried = " or ".join(map(repr, list(scores)[:5]))
            raise Refused(f"RT-1 looked, and sees no way to {tried}, so it stopped.")
        name, station, affordance = max(possible, key=lambda option: scores[option[0]] * option[2])
        if station != here:
            assert base is not None and station is not None
            self._log.append(f"{GO_TO}{station}, to look")
            self._doing = Trip(base, self._stations, station)
            return
        self._log.append(f"{name} (language {scores[name]:.2f} x affordance {affordance:.2f})")
        if name == DONE:
            self.done = True
        elif name in self._candidates:
            self._doing = self._candidates[name]
            self._doing.commit()
            self._worked_at.append(here)
        else:
            self._doing = Trip(self._base(observation), self._stations, name.removeprefix(GO_TO))
            self._finish(name)

    def _in_order_of_promise(self, base: Floats | None, here: str | None) -> list[str]:
        """The other stations: first where it has worked, and then the nearest.

        There are none just after it was told where to go, since the next skill belongs there.
        """
        if base is None or (self._history and self._history[-1].startswith(GO_TO)):
            return []
        return sorted(
            (name for name in self._stations if name != here),
            key=lambda name: (
                name not in self._worked_at,
                math.dist(base[:2], self._stations[name][:2]),
            ),
        )

    def _work(self, skill: Skill, answers: Sequence[Answer], observation: Observation) -> Action:
        action = skill.act(answers, observation)
        if skill.done:
            self._doing = None
            self._finish(skill.instruction)
            return self._pause(observation)
        return action

    def _travel(self, trip: Trip, observation: Observation) -> Action:
        still = self._channels.stillness(observation, done=False)
        if (twist := trip.twist(self._base(observation), still.dt)) is None:
            self._doing = None
            return self._pause(observation)
        return still.model_copy(update={"base_velocity": twist[None]})

    def _finish(self, step: str) -> None:
        self._history.append(step)
        self._scores, self._seen = None, {}

    def _pause(self, observation: Observation) -> Action:
        return self._channels.stillness(observation, done=False).take(
            [0] * int(_PAUSE * self._channels.rate)
        )

    def _base(self, observation: Observation) -> Floats:
        if observation.base_pose is None:
            raise InvalidInput(
                "The observation lacks base_pose, which trips between stations need."
            )
        return observation.base_pose
