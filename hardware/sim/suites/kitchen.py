"""Kitchen suites of one skill an episode. Each draws its skills equally often."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from motorium.core import Robot
from motorium.core.fields import Floats, origin
from motorium.core.physics.inverse_kinematics import InverseKinematics
from motorium.hardware.sim.kitchen import goals
from motorium.hardware.sim.kitchen.layout import lay_out
from motorium.hardware.sim.kitchen.room import Room, kitchen_robot
from motorium.hardware.sim.kitchen.state import State
from motorium.hardware.sim.kitchen.tasks import Task, by_skill
from motorium.hardware.sim.kitchen.wording import phrase
from motorium.hardware.sim.robot import SimRobot
from motorium.hardware.sim.suites import home
from motorium.hardware.sim.suites.goals import GoalEpisode

SECONDS = 20.0


class SkillEpisode(GoalEpisode):
    def __init__(self, robot: SimRobot, instruction: str, task: Task, frame: Floats) -> None:
        self.task, self._frame = task, frame
        super().__init__(robot, instruction, SECONDS, lambda: goals.achieved(task, self.read()))

    def read(self) -> State:
        return State(self._robot, self._frame)


@dataclass(frozen=True)
class KitchenSuite:
    summary: str
    seen: bool = True
    distractors: tuple[int, int] = (2, 4)
    """The fewest and the most."""
    style: Literal["familiar", "unfamiliar"] = "familiar"
    reworded: bool = False
    robot: str = "sim/arm"
    filmed: home.HomeSuite | None = None

    @property
    def tasks(self) -> tuple[str, ...]:
        # Setting down what is already in hand takes no choice, so it would flatter the score.
        return tuple(skill for skill in by_skill(self.seen) if skill != "put_down")

    def begin(self, task: str, robot: Robot, seed: int) -> SkillEpisode:
        arm, random = kitchen_robot(robot), np.random.default_rng(seed)
        choices = next(tasks for skill, tasks in by_skill(self.seen).items() if skill == task)
        chosen = choices[random.integers(len(choices))]
        layout = lay_out(chosen, random, int(random.integers(*self.distractors, endpoint=True)))
        room = Room(arm.embodiment, {"counter": (origin(), layout)}, random, self.style)
        room.admit(arm, InverseKinematics(arm.embodiment), "counter")
        text = phrase(chosen, random, trained=False) if self.reworded else chosen.instruction
        return SkillEpisode(arm, text, chosen, room.frames["counter"])


SEEN = KitchenSuite("Kitchen instructions that RT-1 was trained on, in new layouts.")
UNSEEN = KitchenSuite(
    "Skills with things that they were never paired with.", seen=False, filmed=home.UNSEEN
)
DISTRACTORS = KitchenSuite(
    "The seen tasks among five to nine other things.", distractors=(5, 9), filmed=home.CLUTTERED
)
BACKGROUNDS = KitchenSuite(
    "The seen tasks on unseen surfaces, in unseen light.", style="unfamiliar"
)
REWORDED = KitchenSuite("The seen tasks in words that training never used.", reworded=True)
