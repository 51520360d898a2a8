"""A compiled robot on a floor, and the views of it that the kernels work through."""

import itertools
from functools import cached_property
from typing import NamedTuple

import mujoco
import numpy as np
from numpy.typing import NDArray

from motorium.core.fields import Floats
from motorium.core.physics.embody import TOOLS, has_drives
from motorium.core.physics.legs import BASE
from motorium.plugins.codesign.spaces.parts import PULLEY, numbers

Indices = NDArray[np.int64]

FLOOR = "floor"
FEET = ("foot_", "sole_")
"""How the sites of feet that are balls, and of feet that lie flat, are named."""

_PHYSICS = '<option integrator="implicitfast" gravity="0 0 -9.81"/>'
_SOLID_PLANE = 'type="plane" size="0 0 0.1" contype="2147483647" conaffinity="2147483647"'
_LIMIT_MARGIN = 0.01
"""Of a joint's range. A plan keeps this far from the stops."""


class Mechanism(NamedTuple):
    """Arrays with no word of their own have an entry for each servo."""

    model: int
    data: int
    qpos: Floats
    qvel: Floats
    qacc: Floats
    ctrl: Floats
    force: Floats
    site_xpos: Floats
    site_xmat: Floats
    subtree_com: Floats
    xpos: Floats
    touches: Floats
    """Counts of contacts: within the robot, with the floor, and of each foot with the floor."""
    free: int
    """The root's degrees of freedom that no servo drives: 6 or none."""
    dofs: Indices
    """Those of a free root, then those of the servos."""
    weights: Floats
    """How loath the controller is to move each of `dofs`."""
    actuators: Indices
    positions: Indices
    lower: Floats
    upper: Floats
    home: Floats
    top_speed: Floats
    top_effort: Floats
    stiffness: Floats
    damping: Floats
    armature: Floats
    friction: Floats
    """The joint's own effort against each unit of speed."""
    feet: Indices
    """Sites."""
    foot_radii: Floats
    """Zero for a flat foot."""


def on_floor(mjcf: str, envelope: Floats | None = None) -> str:
    """The robot, with gravity, a floor, and unseen walls around a box given by two corners."""
    planes = [f'<geom name="{FLOOR}" {_SOLID_PLANE} rgba="0.8 0.82 0.85 1" group="0"/>']
    for side, axis in itertools.product(range(2), range(3)):
        if envelope is not None and ((side, axis) != (0, 2) or envelope[0, 2] > 0):
            place, inward = numbers(envelope[side]), numbers(np.eye(3)[axis] * (1 - 2 * side))
            planes.append(f'<geom {_SOLID_PLANE} pos="{place}" zaxis="{inward}" group="4"/>')
    start, end, rest = mjcf.rpartition("</mujoco>")
    return f"{start}{_PHYSICS}<worldbody>{''.join(planes)}</worldbody>{end}{rest}"


class Rig:
    def __init__(self, mjcf: str) -> None:
        """`mjcf` has a floor already."""
        spec = mujoco.MjSpec.from_string(mjcf)
        feet = [site for site in spec.sites if site.name.startswith(FEET)]
        _add_touch_sensors(spec, [foot.parent.name for foot in feet])
        spec.memory = 1 << 21
        self.model = model = spec.compile()
        self.data = data = mujoco.MjData(model)
        self.rest: Floats = (model.key_qpos[0] if model.nkey else model.qpos0).copy()
        self.tools = {name: site.id for name in TOOLS if (site := spec.site(name))}
        actuators = np.flatnonzero(model.actuator_trntype == mujoco.mjtTrn.mjTRN_JOINT.value)
        self.joints = joints = model.actuator_trnid[actuators, 0]
        self.slides = model.jnt_type[joints] == mujoco.mjtJoint.mjJNT_SLIDE.value
        self.levers = np.where(self.slides, PULLEY, 1.0)
        """What turns each servo's effort into its motor's torque."""
        self.wheeled = has_drives(model)
        free = 6 * int(model.jnt_type[0] == mujoco.mjtJoint.mjJNT_FREE.value)
        driven = model.jnt_dofadr[joints]
        dofs = np.concatenate([np.arange(free), driven])
        positions = model.jnt_qposadr[joints].astype(np.int64)
        lower, upper = model.jnt_range[joints].T
        margin, limited = _LIMIT_MARGIN * (upper - lower), model.jnt_limited[joints]
        self.mechanism = Mechanism(
            *(model._address, data._address, data.qpos, data.qvel, data.qacc, data.ctrl),
            *(data.actuator_force, data.site_xpos, data.site_xmat, data.subtree_com, data.xpos),
            touches=data.sensordata[-2 - len(feet) :],
            free=free,
            dofs=dofs,
            weights=((model.dof_M0[dofs] * 10) ** 0.75).clip(0.3, 100),
            actuators=actuators,
            positions=positions,
            lower=np.where(limited, lower + margin, -np.inf),
            upper=np.where(limited, upper - margin, np.inf),
            home=self.rest[positions],
            top_speed=model.actuator_user[actuators, 0],
            top_effort=model.actuator_forcerange[actuators, 1],
            stiffness=model.actuator_gainprm[actuators, 0],
            damping=-model.actuator_biasprm[actuators, 2],
            armature=model.dof_armature[driven],
            friction=model.dof_damping[driven],
            feet=np.array([foot.id for foot in feet], np.int64),
            foot_radii=np.array([f.size[0] * f.name.startswith(FEET[0]) for f in feet], float),
        )
        self.moves = self._moves()
        """For each tool's site, which servos move it."""

    @cached_property
    def joint_names(self) -> list[str]:
        return [self.model.joint(joint).name for joint in self.joints]

    @property
    def mass(self) -> float:
        return float(self.model.body_subtreemass[BASE])

    @cached_property
    def size(self) -> float:
        """The length of all the moving links, end to end."""
        model = self.model
        on_moving_parent = model.body_weldid[model.body_parentid] > 0
        jointed = model.body_pos[on_moving_parent & ~self._fingers()]
        ends = model.site_pos[[*self.tools.values(), *self.mechanism.feet]]
        return float(np.linalg.norm(np.concatenate([jointed, ends]), axis=1).sum())

    def site(self, tool: str) -> int:
        """A robot with two hands does a one-handed motion with its right."""
        return self.tools[tool if tool in self.tools else next(reversed(self.tools))]

    def _fingers(self) -> NDArray[np.bool_]:
        fingers = self.model.body_jntnum > 0
        fingers[self.model.jnt_bodyid[self.joints]] = False
        return fingers

    def _moves(self) -> dict[int, NDArray[np.bool_]]:
        model, moves = self.model, {}
        parents, carried = model.body_parentid.tolist(), model.jnt_bodyid[self.joints]
        for site in self.tools.values():
            chain, body = np.zeros(model.nbody, bool), int(model.site_bodyid[site])
            while body:
                chain[body], body = True, parents[body]
            moves[site] = chain[carried]
        return moves


def _add_touch_sensors(spec: mujoco.MjSpec, feet: list[str]) -> None:
    kinds, root = mujoco.mjtObj, spec.worldbody.first_body().name
    robot, floor = (kinds.mjOBJ_XBODY, root), (kinds.mjOBJ_BODY, "world")
    pairs = [(robot, robot), (floor, robot), *((floor, (kinds.mjOBJ_BODY, foot)) for foot in feet)]
    for (kind, name), (other_kind, other) in pairs:
        spec.add_sensor(
            type=mujoco.mjtSensor.mjSENS_CONTACT,
            objtype=kind,
            objname=name,
            reftype=other_kind,
            refname=other,
            intprm=[1, 0, 1],  # One slot, which holds the count.
        )
