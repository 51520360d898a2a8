"""The camera suite: pick-and-place and the drawer from pictures alone, with the physics off."""

import numpy as np

from motorium.core import Robot, Scene
from motorium.core.physics.legs import BASE
from motorium.core.physics.world import object_name
from motorium.hardware.sim.robot import SimRobot
from motorium.hardware.sim.suites import manipulation
from motorium.hardware.sim.suites.goals import GoalEpisode
from motorium.hardware.sim.tabletop.layout import size_for, tabletop, tabletop_robot
from motorium.hardware.sim.tabletop.state import Table
from motorium.hardware.sim.tabletop.watched import parked, stage_watched

FACTORS = (0.7, 1.3)
"""Each mass and each friction is its nominal value times one of these."""

_TRIALS = {"move": manipulation.move, "drawer": manipulation.drawer}


class CameraSuite:
    summary = "Pick-and-place and a drawer from camera images, with mass and friction off by 30%."
    robot = "sim/arm"
    tasks = tuple(_TRIALS)

    def begin(self, task: str, robot: Robot, seed: int) -> GoalEpisode:
        arm, random = tabletop_robot(robot), np.random.default_rng(seed)
        trial = _TRIALS[task](random, size_for(arm.embodiment))
        nominal = tabletop(arm.embodiment, random, trial.setting)
        objects = {
            name: thing.model_copy(update={"mass": thing.mass * random.choice(FACTORS)})
            for name, thing in nominal.objects.items()
        }
        stage_watched(arm, nominal.model_copy(update={"objects": objects}), random)
        _vary_friction(arm, nominal, random)
        arm.place(random, posture=parked(arm.embodiment))
        table = Table(arm)
        return GoalEpisode(arm, trial.instruction, manipulation.SECONDS, lambda: trial.holds(table))


def _vary_friction(arm: SimRobot, nominal: Scene, random: np.random.Generator) -> None:
    """A contact takes the greater friction of its two shapes, so the fixtures get the lesser."""
    model, bodies = arm.model, arm.model.geom_bodyid
    model.geom_friction[bodies == 0] *= min(FACTORS)
    model.geom_friction[model.body_rootid[bodies] == BASE] *= random.choice(FACTORS)
    for name, thing in nominal.objects.items():
        model.geom_friction[bodies == model.body(object_name(name)).id] *= random.choice(FACTORS)
        if thing.joint:  # Its friction was made in proportion to its changed mass.
            as_nominal = thing.mass / arm.world.scene.objects[name].mass
            model.joint(object_name(name)).frictionloss *= as_nominal * random.choice(FACTORS)


SUITE = CameraSuite()
