"""The manipulation suite: the eight tasks of Language to Rewards, for any arm with a hand."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from motorium.core import Robot
from motorium.hardware.sim.suites.goals import GoalEpisode
from motorium.hardware.sim.tabletop.layout import Setting, size_for, tabletop, tabletop_robot
from motorium.hardware.sim.tabletop.state import Table

SECONDS = 30.0
GRASPED = ("apple", "banana", "box", "can")

_ON_END = math.radians(10)


@dataclass(frozen=True)
class Trial:
    instruction: str
    holds: Callable[[Table], bool]
    setting: Setting = field(default_factory=Setting)


Task = Callable[[np.random.Generator, float], Trial]
"""Takes the things' size, as a part of their full size."""


def _pick(random: np.random.Generator, *choices: str) -> str:
    return str(random.choice(choices))


def _touch(random: np.random.Generator, size: float) -> Trial:
    name = _pick(random, *GRASPED, "bowl")
    return Trial(f"touch the {name}", lambda t: t.touched(name) and t.shift(name) < 0.03 * size)


def _lift(names: list[str], random: np.random.Generator, size: float) -> Trial:
    centimetres = round(random.uniform(20, 35) * size**2)

    def holds(table: Table) -> bool:
        errors = [table.position(name)[2] - centimetres / 100 for name in names]
        return all(map(table.carried, names)) and np.abs(errors).max() < 0.04 * size

    return Trial(f"lift the {' and the '.join(names)} to {centimetres} cm", holds)


def _lift_one(random: np.random.Generator, size: float) -> Trial:
    return _lift([_pick(random, *GRASPED)], random, size)


def _lift_two(random: np.random.Generator, size: float) -> Trial:
    return _lift(random.permutation(GRASPED)[:2].tolist(), random, size)


def move(random: np.random.Generator, size: float) -> Trial:
    name, place = _pick(random, *GRASPED), _pick(random, "bowl", "plate")
    said = f"put the {name} {'in' if place == 'bowl' else 'on'} the {place}"
    return Trial(said, lambda table: table.rests_on(name, place) and table.tilt(place) < _ON_END)


def _upright(random: np.random.Generator, size: float) -> Trial:
    name = _pick(random, "box", "can")
    return Trial(
        f"set the {name} upright",
        lambda table: table.tilt(name) < _ON_END and table.rests_on(name, "table"),
        Setting(lying=[name]),
    )


def _flip(random: np.random.Generator, size: float) -> Trial:
    name = _pick(random, "box", "can")
    return Trial(
        f"flip the {name} upside down",
        lambda table: table.tilt(name) > math.pi - _ON_END and table.rests_on(name, "table"),
    )


def _faucet(random: np.random.Generator, size: float) -> Trial:
    return Trial("turn on the faucet", lambda table: table.opening("faucet") > 0.85)


def drawer(random: np.random.Generator, size: float) -> Trial:
    return Trial("open the drawer", lambda table: table.opening("drawer") > 0.85)


@dataclass(frozen=True)
class ManipulationSuite:
    summary: str
    trials: Mapping[str, Task]
    robot: str = "sim/dexterous"

    @property
    def tasks(self) -> tuple[str, ...]:
        return tuple(self.trials)

    def begin(self, task: str, robot: Robot, seed: int) -> GoalEpisode:
        arm, random = tabletop_robot(robot), np.random.default_rng(seed)
        trial = self.trials[task](random, size_for(arm.embodiment))
        arm.stage(tabletop(arm.embodiment, random, trial.setting))
        arm.place(random)
        table = Table(arm)
        return GoalEpisode(arm, trial.instruction, SECONDS, lambda: trial.holds(table))


SUITE = ManipulationSuite(
    "Eight tasks for an arm, from touching a thing to lifting two at once.",
    {
        "touch": _touch,
        "lift": _lift_one,
        "move": move,
        "upright": _upright,
        "flip": _flip,
        "lift_two": _lift_two,
        "faucet": _faucet,
        "drawer": drawer,
    },
)
