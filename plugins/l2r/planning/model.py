"""The coarse model that planners imagine with: ten times the timestep, and simple contacts."""

from dataclasses import dataclass

import mujoco
import numpy as np

from motorium.core import Embodiment, Scene
from motorium.core.physics.world import FLOOR, World

SERVO_LEAD = 0.5
"""A servo acts on its error in the middle of a step, on average."""
FRICTION_MARGIN = 0.8
"""Plans count on only this much of the grip that there is."""
CONTACT_IMPEDANCE = 0.8
"""Softer than life, so that the derivatives at a touchdown hold over a useful range."""
_SETTLING_TIME = 0.6

_DISABLED = (
    mujoco.mjtDisableBit.mjDSBL_EULERDAMP.value
    | mujoco.mjtDisableBit.mjDSBL_FRICTIONLOSS.value
    | mujoco.mjtDisableBit.mjDSBL_SENSOR.value
    | mujoco.mjtDisableBit.mjDSBL_ISLAND.value
    | mujoco.mjtDisableBit.mjDSBL_AUTORESET.value
)


@dataclass(frozen=True)
class PlanningModel:
    world: World
    resting_height: float
    """Of a foot's centre, once the robot's weight has pressed it into the floor."""


def planning_model(embodiment: Embodiment, scene: Scene, timestep: float) -> PlanningModel:
    """A model of a legged robot whose steps of `timestep` seconds follow its real motion."""
    real = World(embodiment, Scene(floor=scene.floor), mujoco.MjSpec.discard_visual)
    real.model.opt.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    real.model.opt.timestep = timestep / 10
    resting = _resting_height(real)

    def coarse(surroundings: Scene, floor_height: float) -> World:
        world = World(embodiment, surroundings, lambda s: _simplify(s, timestep, floor_height))
        _make_servos_implicit(world)
        return world

    # Soft contacts let the feet sink. Raising the floor brings them back to their true height.
    sunk = _resting_height(coarse(real.scene, 0.0))
    return PlanningModel(coarse(scene, resting - sunk), resting)


def _simplify(spec: mujoco.MjSpec, timestep: float, floor_height: float) -> None:
    spec.discard_visual()
    spec.fuse_static()
    gravity = spec.option.gravity.copy()
    spec.option = mujoco.MjSpec().option
    option = spec.option
    option.gravity, option.timestep, option.disableflags = gravity, timestep, _DISABLED
    option.iterations, option.tolerance = 12, 1e-6
    spec.geom(FLOOR).pos = [0, 0, floor_height]
    for geom in spec.geoms:
        if not geom.name.startswith("scene/"):  # The robot touches the scene, but not itself.
            geom.contype, geom.conaffinity = int(bool(geom.contype or geom.conaffinity)), 0
        geom.condim, geom.margin, geom.gap = min(geom.condim, 3), 0.0, 0.0
        geom.friction[0] *= FRICTION_MARGIN
        geom.solref, geom.solimp[:2] = [2 * timestep, 1], CONTACT_IMPEDANCE


def _make_servos_implicit(world: World) -> None:
    """Fold damping and stiffness into the inertia, so that the contact solver sees them.

    `implicitfast` adds them after contacts are solved, which at this timestep gives the wrong
    contact forces, and `discrete` is slower. Effort limits become limits on the controls.
    """
    model, servos, dofs = world.model, world.servos, world.velocities
    step = model.opt.timestep
    model.actuator_biasprm[servos, 2] += SERVO_LEAD * step * model.actuator_biasprm[servos, 1]
    model.dof_armature += step * model.dof_damping
    model.dof_armature[dofs] -= step * model.actuator_biasprm[servos, 2]
    model.actuator_forcelimited[servos] = False
    mujoco.mj_setConst(model, mujoco.MjData(model))


def _resting_height(world: World) -> float:
    data = world.at_home()
    mujoco.mj_step(world.model, data, round(_SETTLING_TIME / world.model.opt.timestep))
    return float(np.median(data.site_xpos[list(world.sites.values()), 2]))
