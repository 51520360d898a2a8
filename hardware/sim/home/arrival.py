"""Puts a simulated arm at the table, with a depth camera beside it."""

import itertools
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from motorium.core import Incompatible, Robot
from motorium.core.language.encoder import text_encoder
from motorium.hardware.sim.home.layout import CLUTTER, Layout, NoRoom
from motorium.hardware.sim.home.room import Decor, camera_at, furnish
from motorium.hardware.sim.home.skills import SKILLS, Skill
from motorium.hardware.sim.home.state import State
from motorium.hardware.sim.robot import SimRobot

_EYE, _SUBJECT = np.array([0.06, 0.16, 0.62]), np.array([0.54, 0.0, 0.05])
_PARKED = -1.35
"""Radians by which the first joint is turned aside, out of the camera's way."""


@dataclass(frozen=True)
class Conditions:
    others: tuple[int, int] = (1, 2)
    """The fewest and the most things that the task does not need."""
    among: Sequence[str] = CLUTTER
    unseen: bool = False
    stacked: bool = False


def home_robot(robot: Robot) -> SimRobot:
    body = robot.embodiment
    if not (isinstance(robot, SimRobot) and body.base == "fixed" and body.grippers):
        raise Incompatible(
            f"The home needs a simulated fixed arm, such as sim/arm, and {body.name} is not one."
            if body.grippers
            else f"The home needs a gripper, and {body.name} has no position servo named `gripper`."
        )
    return robot


def set_table(robot: SimRobot, skill: Skill, conditions: Conditions, seed: int) -> State:
    """In a room, a layout and a camera position that depend on the seed."""
    random = np.random.default_rng([seed, 1])
    eye = _EYE + random.uniform(-0.04, 0.04, 3)
    for _ in itertools.count():
        with suppress(NoRoom):
            layout = Layout(random, eye, conditions.unseen)
            skill.set_out(layout, conditions.stacked)
            layout.clutter(
                conditions.among, int(random.integers(*conditions.others, endpoint=True))
            )
            break
    robot.stage(
        furnish(layout.things, camera_at(eye, _SUBJECT)), Decor.drawn(random, layout.things)
    )
    robot.place(random, posture=np.append(_PARKED, robot.embodiment.home[1:]))
    return State(robot, layout.things)


def at_home(robot: Robot, instruction: str, seed: int) -> Robot:
    """Moves the arm to a table that is set out for an instruction."""
    arm = home_robot(robot)
    set_table(arm, likeliest_skill(instruction), Conditions(), seed)
    arm.starts_in_place = True
    return arm


def likeliest_skill(instruction: str) -> Skill:
    """The one to set the table for, as someone would who had heard the instruction."""

    def words(text: str) -> set[str]:
        return set(re.findall(r"[a-z]{2,}", text.lower())) - {"the"}

    def suits(skill: Skill) -> float:
        said, own = words(instruction), words(skill.command)
        meaning = text_encoder().sentence(instruction) @ text_encoder().sentence(skill.command)
        return len(said & set(skill.things)) + len(said & own) / len(own) + 3 * float(meaning)

    return max(SKILLS.values(), key=suits)
