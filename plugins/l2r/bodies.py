"""The two kinds of robot that L2R drives, behind one interface."""

from collections.abc import Sequence
from typing import Any, Protocol

from motorium.core import FEET, Action, Embodiment, Incompatible, Observation, Scene
from motorium.plugins.l2r.language.dialect import Dialect
from motorium.plugins.l2r.manipulation.controller import ArmController
from motorium.plugins.l2r.manipulation.dialect import ArmDialect
from motorium.plugins.l2r.manipulation.model import ArmModel
from motorium.plugins.l2r.manipulation.survey import workspace
from motorium.plugins.l2r.quadruped.body import Body
from motorium.plugins.l2r.quadruped.controller import QuadrupedController
from motorium.plugins.l2r.quadruped.dialect import QuadrupedDialect
from motorium.plugins.l2r.settings import ControllerSettings

SLOWEST_RATE = 20


class MotionController(Protocol):
    """Works through a plan's stages by optimising their rewards.

    One that cannot go on raises `Refused` or `SafetyStop` from `act`, and needs new stages.
    """

    @property
    def dialect(self) -> Dialect[Any]:
        """How the robot is spoken to, as things stand."""
        ...

    @property
    def current(self) -> Any:
        """The stage that a correction builds on."""
        ...

    @property
    def index(self) -> int:
        """Of the stage in force."""
        ...

    @property
    def done(self) -> bool: ...

    def follow(self, stages: Sequence[Any]) -> None:
        """Start on these stages at the next observation."""
        ...

    def act(self, observation: Observation) -> Action: ...


def has_four_feet(robot: Embodiment) -> bool:
    return robot.base == "legged" and set(FEET) <= set(robot.end_effectors)


def dialect_for(robot: Embodiment, scene: Scene) -> Dialect[Any]:
    """How a robot at home is spoken to."""
    if has_four_feet(robot):
        return QuadrupedDialect(Body.measure(robot))
    model = ArmModel(robot, scene, timestep=0.01)
    return ArmDialect(workspace(model, model.snapshot(model.home)))


def controller_for(
    robot: Embodiment, scene: Scene, settings: ControllerSettings, seed: int
) -> MotionController:
    if not has_four_feet(robot):
        return ArmController(robot, scene, settings.arm, seed)
    if scene.floor is None:
        raise Incompatible("l2r needs a scene with a floor.")
    if robot.control_rate < SLOWEST_RATE:
        raise Incompatible(
            f"l2r needs a control rate of {SLOWEST_RATE} Hz or more to keep the robot on its "
            f"feet, not {robot.control_rate:g}."
        )
    return QuadrupedController(robot, scene, settings, seed)
