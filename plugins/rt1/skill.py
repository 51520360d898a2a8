"""One instruction being carried out."""

from collections.abc import Sequence
from dataclasses import dataclass

from motorium.core import Action, Observation, Refused
from motorium.core.data.channels import ARM, TERMINATE
from motorium.plugins.rt1.driver import Driver
from motorium.plugins.rt1.inference.engine import Answer, Memory

_DOUBTS = 4
"""Steps for which it waits, without moving, to see a way to begin."""
_ENDINGS = 2
"""Times in a row that the network must say that it has finished."""


@dataclass(frozen=True)
class Caution:
    affordance: float
    """The least at which a skill begins."""
    give_up: float | None
    """Seconds."""


class Skill:
    """Turns the network's answers into actions. Once finished it holds still."""

    def __init__(self, driver: Driver, instruction: str, caution: Caution) -> None:
        self.instruction, self.memory = instruction, driver.begin(instruction)
        self._channels = driver.channels
        self._give_up = caution.give_up
        self._least = caution.affordance if driver.card.judges_affordance else 0.0
        self._doubts = self._endings = 0
        self._steps = 0
        """Those in which it has acted."""

    @property
    def done(self) -> bool:
        return self._endings >= _ENDINGS

    @property
    def under_way(self) -> str | None:
        """Its instruction, if it has moved the arm and not finished."""
        return self.instruction if self._steps and not self.done else None

    def commit(self) -> None:
        """Begin whatever the affordance, which the caller has weighed."""
        self._least = 0.0

    def memories(self) -> list[Memory]:
        """What the network is to be run on for this step."""
        return [] if self.done else [self.memory]

    def explain(self) -> dict[str, str]:
        return {"skill": self.instruction}

    def act(self, answers: Sequence[Answer], observation: Observation) -> Action:
        if self.done:
            return self._channels.stillness(observation, done=True)
        (answer,) = answers
        if not self._steps and answer.affordance < self._least:
            self._doubts += 1
            if self._doubts >= _DOUBTS:
                raise Refused(
                    f"RT-1 sees no way to {self.instruction!r} from here, so it did not move. "
                    "Something that it needs is missing or in the way, or it has not learned this."
                )
            return self._channels.stillness(observation, done=False)
        self._steps += 1
        if self._give_up and self._steps > self._give_up * self._channels.rate:
            raise Refused(
                f"RT-1 did not manage to {self.instruction!r} in {self._give_up:g} s, so it "
                "stopped. For a longer task, raise give_up."
            )
        ending = round(answer.vector[-1]) == TERMINATE
        self._endings = self._endings + 1 if ending else 0
        vector = answer.vector.copy()
        vector[-1] = ARM if ending and not self.done else vector[-1]
        return self._channels.action(vector, observation)
