"""A robot simulated by MuJoCo."""

import math
import time
from collections.abc import Callable

import mujoco
import numpy as np

from motorium.core import (
    Action,
    Embodiment,
    InvalidInput,
    Observation,
    RobotSetup,
    SafetyStop,
    Scene,
)
from motorium.core.embodiment import JointArrays
from motorium.core.fields import Floats
from motorium.core.geometry import heading as heading_of
from motorium.core.geometry import yaw_quaternion
from motorium.core.physics.legs import BASE
from motorium.core.physics.world import FLOOR, World, object_name
from motorium.hardware.sim.cameras import Cameras
from motorium.hardware.sim.look import Look

MAX_TIMESTEP = 0.002
MAX_ARM_TIMESTEP = 0.005
"""Without footfalls to resolve, a model may ask for longer steps."""
SETTLING_TIME = 0.4
"""Seconds of physics before time zero, in which the robot comes to rest on its servos."""
START_JITTER = 0.02
"""Radians by which the seed moves each joint from home."""

_OVERLAP = 0.01
_DIVERGED = [mujoco.mjtWarning.mjWARN_BADQACC.value, mujoco.mjtWarning.mjWARN_BADQVEL.value]


class SimRobot:
    """Runs in lock-step, or on the clock if `setup.realtime` is set."""

    def __init__(
        self, embodiment: Embodiment, setup: RobotSetup | None = None, look: Look | None = None
    ) -> None:
        setup = setup or RobotSetup()
        self.embodiment = embodiment
        self.lockstep = not setup.realtime
        self.starts_in_place = False
        """Whether `connect` leaves it where `place` has put it."""
        self._seed, self._joints = setup.seed, JointArrays(embodiment.joints)
        self._cameras = Cameras(embodiment.cameras)
        self.stage(setup.scene or Scene(), look)

    def stage(self, scene: Scene, look: Look | None = None) -> None:
        """Move to other surroundings. Call `place` next.

        `world.scene` is all of them. If they must be seen, `scene` tells of no fixture or object.
        """
        untold: dict[str, object] = {"fixtures": {}, "objects": {}}
        self.scene = scene.model_copy(update=untold) if scene.perception else scene
        self.look = look or Look()
        self.world = World(self.embodiment, scene, self.look.apply)
        self.model, self.data = self.world.model, self.world.at_home()
        option, period = self.model.opt, self.embodiment.control_period
        longest = MAX_TIMESTEP if self.world.floating else MAX_ARM_TIMESTEP
        self._substeps = math.ceil(period / min(option.timestep, longest) - 1e-9)
        option.timestep = period / self._substeps
        if option.integrator in (
            mujoco.mjtIntegrator.mjINT_EULER,
            mujoco.mjtIntegrator.mjINT_RK4,
        ):  # These cannot take the servos' damping.
            option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
        if scene.objects:  # Things at rest cost nothing until they are touched.
            option.enableflags |= mujoco.mjtEnableBit.mjENBL_SLEEP
        self._ticks = 0
        self._clock_zero: float | None = None
        self._by_torque = False

    @property
    def time(self) -> float:
        """Simulated seconds since the start."""
        return self._ticks / (self._substeps * self.embodiment.control_rate)

    def connect(self) -> None:
        if self.starts_in_place:
            return
        start = next(iter(self.scene.stations.values()), self.embodiment.home_base_pose)
        self.place(np.random.default_rng(self._seed), (start[0], start[1]), heading_of(start[3:]))

    def place(
        self,
        random: np.random.Generator,
        location: tuple[float, float] = (0.0, 0.0),
        heading: float = 0.0,
        jitter: float = START_JITTER,
        posture: Floats | None = None,
        prepare: Callable[[], None] = lambda: None,
    ) -> None:
        """Start again at time zero, at rest near a posture, by default the home pose.

        `prepare` may change the state before it settles.
        """
        self.stop()
        self.data = data = self.world.at_home()
        start = self.embodiment.home if posture is None else posture
        start = start + random.uniform(-jitter, jitter, len(start))
        start = start.clip(self._joints.lower, self._joints.upper)
        data.qpos[self.world.positions] = data.ctrl[self.world.servos] = start
        if self.world.floating:
            data.qpos[:2], data.qpos[3:7] = location, yaw_quaternion(heading)
        if self.world.drives:
            data.qpos[:3] = *location, heading
        self._check_room()
        prepare()
        self._advance(round(SETTLING_TIME / self.model.opt.timestep))
        self._ticks, self._clock_zero = 0, None

    def observe(self) -> Observation:
        observation = self.glance()
        if not (self.embodiment.cameras or self.scene.cameras):
            return observation
        frames = self._cameras.take(self.model, self.data, observation.time, self.scene)
        return observation.model_copy(update={"cameras": frames or None})

    def glance(self) -> Observation:
        self._catch_up()
        world, data = self.world, self.data
        mujoco.mj_kinematics(self.model, data)
        things = {name: data.body(object_name(name)) for name in self.scene.objects}
        opened = {
            name: _fraction(data.joint(object_name(name)).qpos[0], 0, joint.travel)
            for name, thing in self.scene.objects.items()
            if (joint := thing.joint)
        }
        grippers = {
            name: _fraction(data.actuator_length[servo], *self.model.actuator_ctrlrange[servo])
            for name, servo in world.grippers.items()
        }
        return Observation.model_construct(  # Validating would cost more than the physics.
            time=self.time,
            joint_positions=data.qpos[world.positions],
            joint_velocities=data.qvel[world.velocities],
            joint_efforts=data.qfrc_actuator[world.velocities],
            grippers=grippers or None,
            base_pose=np.concatenate([data.xpos[BASE], data.xquat[BASE]]),
            base_velocity=world.base_velocity(data) if world.floating or world.drives else None,
            end_effectors={n: world.end_effector_pose(data, n) for n in world.sites} or None,
            objects={n: np.concatenate([b.xpos, b.xquat]) for n, b in things.items()} or None,
            object_joints=opened or None,
        )

    def apply(self, action: Action) -> None:
        self._catch_up()
        self._command(action.values[0], by_torque=action.space == "joint_torque")
        for name, opening in (action.grippers or {}).items():
            self.grip(name, opening[0])
        self._drive(np.zeros(6) if action.base_velocity is None else action.base_velocity[0])
        if self.lockstep:
            self._advance(self._substeps)

    def grip(self, gripper: str, opening: float) -> None:
        """Tell a gripper how far to open."""
        servo = self.world.grippers[gripper]
        shut, wide = self.model.actuator_ctrlrange[servo]
        self.data.ctrl[servo] = shut + opening * (wide - shut)

    def stop(self) -> None:
        self._drive(np.zeros(6))
        if self._by_torque:
            self._command(self.data.qpos[self.world.positions], by_torque=False)

    def close(self) -> None:
        self._clock_zero = None

    def shove(self, velocity: Floats) -> None:
        """Strike the base with the impulse that gives the whole robot this world velocity."""
        impulse = np.zeros(self.model.nv)
        impulse[:3] = self.model.body_subtreemass[BASE] * velocity
        mujoco.mj_forward(self.model, self.data)
        mujoco.mj_fullM(self.model, self.data, inertia := np.zeros((self.model.nv,) * 2))
        self.data.qvel += np.linalg.solve(inertia, impulse)

    def _check_room(self) -> None:
        """A body that starts inside another would be thrown out of it."""
        model, data = self.model, self.data
        mujoco.mj_fwdPosition(model, data)
        for pair in data.contact.geom[data.contact.dist < -_OVERLAP]:
            own = model.body_rootid[model.geom_bodyid[pair]] == BASE
            if own.sum() == 1 and (name := model.geom(pair[~own][0]).name) != FLOOR:
                raise InvalidInput(
                    f"{self.embodiment.name} would start inside {name.split('/', 2)[2]}. "
                    "Move that in the scene."
                )

    def _command(self, values: Floats, by_torque: bool) -> None:
        servos, joints = self.world.servos, self._joints
        if by_torque != self._by_torque:
            feedback = np.column_stack([joints.stiffness, joints.damping])
            self.model.actuator_gainprm[servos, 0] = 1.0 if by_torque else joints.stiffness
            self.model.actuator_biasprm[servos, 1:3] = 0.0 if by_torque else -feedback
            self._by_torque = by_torque
        self.data.ctrl[servos] = values

    def _drive(self, twist: Floats) -> None:
        if self.world.drives:
            along = self.data.xmat[BASE].reshape(3, 3) @ twist[:3]
            self.data.ctrl[self.world.drives] = *along[:2], twist[5]

    def _catch_up(self) -> None:
        """On the clock, simulate the time that has passed under the last command."""
        if self.lockstep:
            return
        if self._clock_zero is None:
            self._clock_zero = time.perf_counter()
        elapsed = time.perf_counter() - self._clock_zero
        self._advance(int(elapsed / self.model.opt.timestep) - self._ticks)

    def _advance(self, ticks: int) -> None:
        if ticks <= 0:
            return
        mujoco.mj_step(self.model, self.data, ticks)
        self._ticks += ticks
        if self.data.warning.number[_DIVERGED].any():
            raise SafetyStop(
                f"The simulation of {self.embodiment.name} blew up, so it stopped. Check the "
                "model's masses and gains, and that nothing in the scene overlaps it."
            )


def _fraction(value: float, low: float, high: float) -> float:
    return min(max(float((value - low) / (high - low)), 0.0), 1.0)
