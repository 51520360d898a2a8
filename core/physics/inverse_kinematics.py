"""Joint positions that put end effectors at given poses."""

from collections.abc import Mapping

import mink
import numpy as np

from motorium.core.embodiment import Embodiment
from motorium.core.fields import Floats
from motorium.core.observation import Observation
from motorium.core.physics.world import World
from motorium.core.scene import Scene

_ITERATIONS = 30
_SMALLEST_STEP = 1e-5
_LARGEST_STEP = 0.3
"""Radians an iteration. Longer steps can jump to another elbow configuration."""
_ORIENTATION_COST = 0.3
"""Metres of position error that weigh as much as a radian."""


class InverseKinematics:
    """Moves only the joints, within their limits. A pose out of reach gives the nearest one."""

    def __init__(self, embodiment: Embodiment) -> None:
        self._world = world = World(embodiment, Scene(floor=None))
        self._configuration = mink.Configuration(world.model, world.at_home().qpos)
        self._limits = [mink.ConfigurationLimit(world.model)]
        undriven = sorted(set(range(world.model.nv)) - set(world.velocities))
        self._frozen = [mink.DofFreezingTask(world.model, undriven)] if undriven else None
        # A foot is a point: a leg has no joints to spare for its orientation.
        turning = 0.0 if embodiment.base == "legged" else _ORIENTATION_COST
        self._tasks = {
            name: mink.FrameTask(name, "site", 1.0, turning, lm_damping=0.1) for name in world.sites
        }

    def start_from(self, observation: Observation, joint_positions: Floats) -> None:
        """Put the base where it was observed, and the joints at these positions."""
        data = self._configuration.data
        self._world.set_state(data, observation)
        data.qpos[self._world.positions] = joint_positions
        self._configuration.update()

    def pose(self, name: str) -> Floats:
        """Where an end effector is now."""
        return self._world.end_effector_pose(self._configuration.data, name)

    def solve(self, poses: Mapping[str, Floats]) -> Floats:
        """Move from the present positions to ones that reach the poses, and return those."""
        for name, pose in poses.items():
            self._tasks[name].set_target(mink.SE3(np.concatenate([pose[3:], pose[:3]])))
        tasks = [self._tasks[name] for name in poses]
        for _ in range(_ITERATIONS):
            step = mink.solve_ik(
                self._configuration,
                tasks,
                dt=1.0,
                solver="daqp",
                damping=1e-5,
                limits=self._limits,
                constraints=self._frozen,
            )
            size = np.abs(step).max()
            if size < _SMALLEST_STEP:
                break
            self._configuration.integrate_inplace(step, min(1.0, _LARGEST_STEP / size))
        positions: Floats = self._configuration.q[self._world.positions]
        return positions
