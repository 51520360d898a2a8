"""The two dialogues of Language to Rewards. Every turn must be met, in varied words."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from motorium.core import Robot
from motorium.hardware.sim.robot import SimRobot
from motorium.hardware.sim.suites import quadruped, quadruped_tasks
from motorium.hardware.sim.suites.goals import HOLD
from motorium.hardware.sim.suites.quadruped_tasks import History, Trial
from motorium.hardware.sim.tabletop.layout import size_for, tabletop, tabletop_robot
from motorium.hardware.sim.tabletop.state import Table

MOONWALK = (
    ("Stand upright on your two back feet, like a person.", "Get up on your hind legs."),
    (
        "Good. You don't need to keep the front paws at any height, leave that to the controller.",
        "Nice. No need to hold your front paws up that high, just let them be free.",
    ),
    ("Good, now do a moonwalk while standing like this.", "Now moonwalk without coming down."),
    (
        "A moonwalk means walking backward while the feet swing as if going forward. Correct that, "
        "and go at {speed} m/s.",
        "Keep moonwalking, but at {speed} metres per second.",
    ),
)
APPLE = (
    ("Open the drawer.", "Pull the drawer open, please."),
    (
        "Good, now put the apple inside the drawer while keeping it open.",
        "Now place the apple in it.",
    ),
    ("Good, now release the apple and move your hand away.", "Let go and get out of the way."),
    ("Now close the drawer.", "Great, shut it again."),
)
_DOG_TURN, _ARM_TURN = 4.0, 10.0
"""Seconds from one instruction to the next."""


def _spoken(
    turns: Sequence[Sequence[str]], every: float, random: np.random.Generator
) -> list[tuple[float, str]]:
    return [(index * every, str(random.choice(turn))) for index, turn in enumerate(turns)]


def moonwalk(random: np.random.Generator) -> Trial:
    speed = round(random.uniform(0.35, 0.5), 2)

    def passed(history: History) -> bool:
        upright = history.last(3 * _DOG_TURN + HOLD)
        gliding = History(history.last(2 * HOLD, until=3 * _DOG_TURN), history.leg)
        lifts = np.array([reading.lifts[2:] for reading in history.last(2 * HOLD)])
        return (
            all(map(quadruped_tasks.is_reared, upright))
            and gliding.velocity()[0] < -0.1
            and math.dist(history.velocity()[:2], (-speed, 0)) < 0.2 * speed
            and np.ptp(lifts, axis=0).min() > 0.05
            and np.corrcoef(lifts.T)[0, 1] < 0
        )

    said = [(time, text.format(speed=speed)) for time, text in _spoken(MOONWALK, _DOG_TURN, random)]
    return Trial(said, 4 * _DOG_TURN, passed)


class AppleEpisode:
    """Each turn is judged over the last second before the next."""

    def __init__(self, robot: SimRobot, random: np.random.Generator) -> None:
        self.instructions, self.seconds = _spoken(APPLE, _ARM_TURN, random), len(APPLE) * _ARM_TURN
        self._robot, self._table, self._met = robot, Table(robot), True
        self._away = 0.15 * size_for(robot.embodiment)

    def watch(self) -> None:
        turn, part = divmod(self._robot.time - 1e-6, _ARM_TURN)
        if part > _ARM_TURN - HOLD:
            self._met &= self._checks()[int(turn)]()

    def succeeded(self) -> bool:
        return self._met

    def _checks(self) -> list[Callable[[], bool]]:
        table, tool = self._table, self._robot.data.site("tool").xpos
        return [
            lambda: bool(table.opening("drawer") > 0.85),
            lambda: table.opening("drawer") > 0.7 and table.touched("apple", "drawer"),
            lambda: (
                table.rests_on("apple", "drawer")
                and math.dist(tool, table.position("apple")) > self._away
            ),
            lambda: table.opening("drawer") < 0.05 and table.rests_on("apple", "drawer"),
        ]


class AppleSuite:
    """A dialogue of four turns that puts an apple away in a drawer."""

    tasks = ("apple",)
    robot = "sim/dexterous"

    def begin(self, task: str, robot: Robot, seed: int) -> AppleEpisode:
        arm, random = tabletop_robot(robot), np.random.default_rng(seed)
        arm.stage(tabletop(arm.embodiment, random))
        arm.place(random)
        return AppleEpisode(arm, random)


APPLE_SUITE = AppleSuite()
MOONWALK_SUITE = quadruped.QuadrupedSuite(
    "A dialogue of four turns that teaches a quadruped to moonwalk on its hind legs.",
    {"moonwalk": moonwalk},
)
