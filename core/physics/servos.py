"""Gives every driven joint its limits and a position servo, scaled to the body where unstated."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import mujoco
import numpy as np

from motorium.core.embodiment import Joint
from motorium.core.errors import InvalidInput
from motorium.core.physics.legs import hinges_and_slides

GRAVITY = 9.81


@dataclass(frozen=True)
class Scale:
    """The natural units of a body, from which unstated limits and gains follow."""

    mass: float
    length: float
    legged: bool

    @property
    def torque(self) -> float:
        return self.mass * GRAVITY * self.length

    @property
    def time(self) -> float:
        return math.sqrt(self.length / GRAVITY)

    @property
    def rotor_inertia(self) -> float:
        """Typical of a geared motor, seen from the joint."""
        return 0.0035 * self.mass * self.length**2


def driven_joints(model: mujoco.MjModel) -> dict[int, int | None]:
    """Each driven joint's actuator. In a model without any, all but mimic joints are driven."""
    simple = hinges_and_slides(model)
    if model.nu == 0:
        mimics = model.eq_obj1id[model.eq_type == mujoco.mjtEq.mjEQ_JOINT.value]
        return {int(joint): None for joint in np.flatnonzero(simple) if joint not in mimics}
    driven: dict[int, int | None] = {}
    for actuator in np.flatnonzero(model.actuator_trntype == mujoco.mjtTrn.mjTRN_JOINT.value):
        if simple[joint := int(model.actuator_trnid[actuator, 0])]:
            driven.setdefault(joint, int(actuator))
    if not driven:
        raise InvalidInput("none of its actuators drives a hinge or a slide directly")
    return driven


def describe_joint(
    model: mujoco.MjModel,
    joint: int,
    actuator: int | None,
    scale: Scale,
    speed_limits: Mapping[str, float],
) -> Joint:
    """The limits and gains that the file states, and defaults for the rest."""
    name = model.joint(joint).name
    lever = scale.length if model.jnt_type[joint] == mujoco.mjtJoint.mjJNT_SLIDE else 1.0
    efforts = [np.abs(model.jnt_actfrcrange[joint]).min()] * int(model.jnt_actfrclimited[joint])
    # A leg's servo yields on landing. An arm's must hold its own weight to a few millimetres.
    stiffness = scale.torque * (0.8 if scale.legged else 20.0) / lever**2
    damping = stiffness * 0.13 * scale.time
    if actuator is not None:
        gear, gain = abs(model.actuator_gear[actuator, 0]), model.actuator_gainprm[actuator, 0]
        _, position_bias, velocity_bias = model.actuator_biasprm[actuator, :3] * gear**2
        biased = model.actuator_biastype[actuator] == mujoco.mjtBias.mjBIAS_AFFINE
        if model.actuator_forcelimited[actuator]:
            efforts.append(gear * np.abs(model.actuator_forcerange[actuator]).max())
        if biased and position_bias < 0:
            stiffness = -position_bias
            passive = model.dof_damping[model.jnt_dofadr[joint]]
            damping = max(0.0, -velocity_bias) or (
                0.0 if passive else stiffness * 0.13 * scale.time
            )
        elif not biased and model.actuator_ctrllimited[actuator]:
            efforts.append(gear * gain * np.abs(model.actuator_ctrlrange[actuator]).max())
    lower, upper = model.jnt_range[joint] if model.jnt_limited[joint] else (None, None)
    return Joint(
        name=name,
        lower=lower,
        upper=upper,
        max_speed=speed_limits.get(name, lever * (4.5 / scale.time if scale.legged else 2.0)),
        max_effort=min(filter(None, efforts), default=0.5 * scale.torque / lever),
        stiffness=stiffness,
        damping=damping,
    )
