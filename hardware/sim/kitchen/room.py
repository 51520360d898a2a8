"""Turns counters into a Scene around a robot, and starts the robot at one of them."""

from collections.abc import Mapping
from typing import Literal

import mujoco
import numpy as np

from motorium.core import Embodiment, Incompatible, Observation, Robot, Scene
from motorium.core.fields import Floats, origin
from motorium.core.geometry import compose, flat_pose, heading
from motorium.core.physics.inverse_kinematics import InverseKinematics
from motorium.core.physics.world import object_name
from motorium.core.scene import Floor, SceneObject
from motorium.hardware.sim.kitchen import furniture
from motorium.hardware.sim.kitchen.layout import Layout
from motorium.hardware.sim.kitchen.looks import CABINET, draw_look, paint, showroom
from motorium.hardware.sim.kitchen.state import CARRY, grip_height, pointing_down
from motorium.hardware.sim.kitchen.things import moved
from motorium.hardware.sim.robot import SimRobot

WHEELED_MOUNT = flat_pose(0, -0.19, furniture.HEIGHT)
"""Where `sim/mobile` carries its arm."""
_MISALIGNMENT = np.array([0.012, 0.012, 0.003, 0.02])
"""How far a counter may stand from its plan, in x, y, z and yaw."""
_START = np.array([[0.42, -0.1, CARRY - 0.02], [0.66, 0.34, CARRY + 0.05]])
_ANYWHERE = np.array([[0.22, -0.17, CARRY - 0.035], [0.72, 0.41, CARRY + 0.05]])
"""Where another skill may have left the tool."""


def kitchen_robot(robot: Robot) -> SimRobot:
    """The robot, if it can work in the kitchen."""
    body = robot.embodiment
    fits = "tool" in body.end_effectors and "gripper" in body.grippers and body.base != "legged"
    if not (fits and isinstance(robot, SimRobot)):
        raise Incompatible(
            "The kitchen needs a simulated arm with a gripper, such as sim/arm, sim/arm6 or "
            f"sim/mobile, and {body.name} is not one."
        )
    return robot


class Room:
    """Counters by station, each with the pose at which a base parks there."""

    def __init__(
        self,
        body: Embodiment,
        counters: Mapping[str, tuple[Floats, Layout]],
        random: np.random.Generator,
        style: Literal["familiar", "unfamiliar", "showroom"] = "familiar",
    ) -> None:
        self._random, self._counters = random, counters
        if style == "showroom":
            self.look, colour = showroom(), CABINET
        else:
            self.look, colour = draw_look(random, style == "familiar"), paint(random)
        wheeled = body.base == "wheeled"
        self._mount = WHEELED_MOUNT if wheeled else origin()
        self.frames: dict[str, Floats] = {}
        """Each counter's frame in the world."""
        fixtures, objects = {} if wheeled else furniture.stand(), dict[str, SceneObject]()
        for station, (parking, layout) in counters.items():
            askew = flat_pose(*random.uniform(-_MISALIGNMENT, _MISALIGNMENT))
            self.frames[station] = frame = compose(compose(parking, self._mount), askew)
            for name, solid in furniture.counter(layout.with_drawers).items():
                fixtures[f"{station} {name}"] = moved(solid, frame)
            drawers = furniture.drawers(layout.openings, colour) if layout.with_drawers else {}
            objects |= {name: moved(it, frame) for name, it in (layout.objects | drawers).items()}
        self.scene = Scene(
            floor=Floor() if wheeled else None,
            fixtures=fixtures,
            objects=objects,
            stations={name: pose for name, (pose, _) in counters.items()} if wheeled else {},
        )

    def admit(
        self, robot: SimRobot, kinematics: InverseKinematics, station: str, anywhere: bool = False
    ) -> None:
        """Start the robot at a station, with its tool somewhere above the counter."""
        random, (parking, layout) = self._random, self._counters[station]
        tool = np.array(
            [
                *random.uniform(*(_ANYWHERE if anywhere else _START)),
                *pointing_down(random.normal(0, 0.1)),
            ]
        )
        kinematics.start_from(Observation(time=0, base_pose=origin()), robot.embodiment.home)
        posture = kinematics.solve({"tool": compose(self._mount, tool)})
        robot.stage(self.scene, self.look)
        robot.place(
            random,
            (parking[0], parking[1]),
            heading(parking[3:]),
            jitter=0.0,
            posture=posture,
            prepare=lambda: _hand_over(robot, layout.held) if layout.held else None,
        )


def _hand_over(robot: SimRobot, name: str) -> None:
    """Before time zero, stand a thing between the fingers and shut them on it."""
    model, data, thing = robot.model, robot.data, robot.scene.objects[name]
    tool = robot.world.end_effector_pose(data, "tool")
    below = grip_height(thing.size[-1]) - thing.size[-1] / 2
    address = model.jnt_qposadr[model.body(object_name(name)).jntadr[0]]
    upright = np.array([0, 0, below, 0, 0, 1, 0])
    data.qpos[address : address + 7] = compose(tool, upright)
    width = thing.size[1] if thing.shape == "box" else thing.size[0]
    for finger in ("left_finger", "right_finger"):
        data.joint(finger).qpos = model.joint(finger).range[0] + width / 2
    robot.grip("gripper", 0.0)
    mujoco.mj_forward(model, data)
