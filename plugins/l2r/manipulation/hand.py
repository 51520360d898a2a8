"""Synergies: any hand, however many joints it has, as a few shapes that each open and close."""

from dataclasses import dataclass

import mujoco
import numpy as np

from motorium.core import Incompatible, Scene
from motorium.core.embodiment import JointArrays
from motorium.core.fields import Floats
from motorium.core.physics.legs import chain, shape_points
from motorium.core.physics.world import World
from motorium.plugins.l2r.manipulation.model import ArmModel

_SQUEEZE = 0.27
"""A fingertip presses with the force that would move it this far in, were nothing there."""
_WIDTHS = np.array([0.0, 0.35, 0.7, 1.05, 1.45])
_AHEAD, _TUCKED = 0.1, (0.6, -0.35)
"""In finger lengths from the tool's origin: a working fingertip's z, and an idle one's y and z."""
_LEAN = 0.3
"""Radians by which a finger's last link points inward."""


@dataclass(frozen=True)
class Synergy:
    """Tables by the gap between the fingers, narrowest first."""

    widths: Floats
    middles: Floats
    """Where the gap's middle is along the tool's y."""
    controls: Floats
    squeezes: Floats
    """The setpoints that grip a thing of each width."""
    postures: Floats

    def middle(self, width: float) -> float:
        return float(np.interp(width, self.widths, self.middles))

    def opened(self, width: float) -> Floats:
        return _row(width, self.widths, self.controls)

    def gripping(self, width: float) -> Floats:
        return _row(width, self.widths, self.squeezes)

    def posture(self, width: float) -> Floats:
        return _row(width, self.widths, self.postures)


def _row(at: float, keys: Floats, table: Floats) -> Floats:
    index = float(np.interp(at, keys, np.arange(len(keys))))
    low = min(int(index), len(keys) - 2)
    return table[low] + (index - low) * (table[low + 1] - table[low])


class Hand:
    """Measured from the robot's model: a gripper by opening it, and fingers by solving for them."""

    def __init__(self, arm: ArmModel) -> None:
        embodiment = arm.world.embodiment
        world = World(embodiment, Scene(floor=None), mujoco.MjSpec.discard_visual)
        model = world.model
        wrist = arm.arm[-1]
        joints = [
            j for j in range(wrist + 1, model.njnt) if wrist in chain(model, model.jnt_bodyid[j])
        ]
        self.addresses = model.jnt_qposadr[joints]
        """Of the fingers' joints in `qpos`."""
        driven = np.isin(world.positions, self.addresses)
        self.is_gripper = "gripper" in world.grippers
        geoms = arm.hand_geoms.tolist()
        if self.is_gripper:
            self.servos = np.array([world.grippers["gripper"]])
            self.synergies = [_gripper(world, self.addresses)]
        elif driven.any() and driven.sum() == len(joints):
            self.servos = world.servos[driven][np.argsort(world.positions[driven])]
            self.synergies = _Fingers(world, joints).synergies()
        else:
            self.synergies = []
        if not self.synergies or len(self.synergies[0].widths) < 2:
            raise Incompatible(
                f"l2r needs a gripper or driven fingers that close along the tool's y axis, and "
                f"{embodiment.name} has none. Robots that fit: sim/dexterous, sim/arm, sim/so101."
            )
        self.widest = float(self.synergies[0].widths[-1])
        arm.load(arm.home)
        tips = [shape_points(arm.model, arm.data, geom) for geom in geoms]
        along = [
            ((points - arm.rest.position) @ arm.rest.axes[:, 2]).max() + r for points, r in tips
        ]
        self.overhang = max(*along, 0.01)
        """How far the fingers reach past the tool's origin."""

    def gap(self, qpos: Floats) -> float:
        """Roughly how far apart the fingers are."""
        synergy = self.synergies[0]
        widths = np.linspace(synergy.widths[0], self.widest, 24)
        misses = [np.abs(synergy.posture(width) - qpos[self.addresses]).sum() for width in widths]
        return float(widths[np.argmin(misses)])

    def posture_at(self, control: float) -> Floats:
        """A gripper's joints when nothing holds it back from a setpoint."""
        synergy = self.synergies[0]
        return _row(control, synergy.controls[:, 0], synergy.postures)


def _gripper(world: World, addresses: np.ndarray) -> Synergy:
    """Opens it step by step, for as long as both fingers stand beside the tool's origin."""
    model, data, servo = world.model, world.at_home(), world.grippers["gripper"]
    model.opt.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    site, (shut, wide) = world.sites["tool"], model.actuator_ctrlrange[servo]
    rows: list[tuple[float, float, float, Floats]] = []
    for control in np.linspace(shut, wide, 13):
        data.ctrl[servo] = control
        mujoco.mj_step(model, data, round((0.2 if rows else 0.6) / model.opt.timestep))
        _, across, ahead = data.site_xmat[site].reshape(3, 3).T
        start = data.site_xpos[site] - 0.005 * ahead
        left, right = (
            mujoco.mj_ray(model, data, start, side * across, None, True, -1, None)
            for side in (1, -1)
        )
        if not rows:
            rows.append((0.0, left, control, data.qpos[addresses]))
        elif min(left, right) > 0 and left + right > rows[-1][0]:
            rows.append((left + right, (left - right) / 2, control, data.qpos[addresses]))
    widths, middles, controls, postures = map(np.array, zip(*rows, strict=True))
    middles[0] = middles[min(1, len(rows) - 1)]
    return Synergy(widths, middles, controls[:, None], np.full((len(rows), 1), shut), postures)


class _Fingers:
    """Solves for postures that put the fingertips on two facing planes about the tool's origin."""

    def __init__(self, world: World, joints: list[int]) -> None:
        self._model, self._data = model, data = world.model, world.at_home()
        self._addresses, self._dofs = model.jnt_qposadr[joints], model.jnt_dofadr[joints]
        limited = model.jnt_limited[joints, None] > 0
        self._limits = np.where(limited, model.jnt_range[joints], [-np.pi, np.pi]).T
        stiffness = JointArrays(world.embodiment.joints).stiffness
        self._stiffness = stiffness[[world.velocities.tolist().index(dof) for dof in self._dofs]]
        self._home, site = data.qpos[self._addresses], world.sites["tool"]
        self._origin, self._axes = (
            data.site_xpos[site].copy(),
            data.site_xmat[site].reshape(3, 3).copy(),
        )
        links = set(model.jnt_bodyid[joints].tolist())
        self._ends = sorted(
            links - set(model.body_weldid[model.body_parentid[list(links)]].tolist())
        )
        tips, self._radii = map(np.array, zip(*map(self._tip, self._ends), strict=True))
        self._offsets = [
            (tip - data.xpos[b]) @ data.xmat[b].reshape(3, 3)
            for tip, b in zip(tips, self._ends, strict=True)
        ]
        roots = [data.xanchor[next(j for j in chain(model, b) if j in joints)] for b in self._ends]
        self._length = float(np.median(np.linalg.norm(tips - roots, axis=1)))
        self._across, sides = ((tips - self._origin) @ self._axes)[:, :2].T
        self._sides = np.sign(sides)
        for side in (-1, 1):
            self._across[self._sides == side] -= np.median(self._across[self._sides == side])

    def _tip(self, body: int) -> tuple[Floats, float]:
        model, data = self._model, self._data
        geoms = np.flatnonzero(model.body_weldid[model.geom_bodyid] == body).tolist()
        outlines = [shape_points(model, data, geom) for geom in geoms] or [
            (data.xipos[[body]], 0.0)
        ]
        points = np.vstack([points for points, _ in outlines])
        distances = np.linalg.norm(points - data.xpos[body], axis=1)
        radius = max(radius for _, radius in outlines) or 0.008
        return points[distances >= 0.9 * distances.max()].mean(axis=0), radius

    def synergies(self) -> list[Synergy]:
        """The whole hand, and a narrow pinch with the outer fingers tucked away."""
        if len(set(self._sides)) < 2:
            return []
        inner = np.abs(self._across) < max(0.6 * np.abs(self._across).max(), 1e-3)
        opposed = len(set(self._sides[inner])) > 1
        return [self._synergy(working) for working in [inner | True, inner][: 1 + opposed]]

    def _synergy(self, working: np.ndarray) -> Synergy:
        widths = _WIDTHS * self._length
        postures, squeezes = map(
            np.array, zip(*(self._solve(w, working) for w in widths), strict=True)
        )
        return Synergy(widths, 0 * widths, postures, squeezes, postures)

    def _solve(self, width: float, working: np.ndarray) -> tuple[Floats, Floats]:
        """The posture for a gap, and the setpoints with which it presses straight inward."""
        posture, length = self._home.copy(), self._length
        out = np.where(working, width / 2 + self._radii, max(_TUCKED[0] * length, width / 2))
        ahead = np.where(working, _AHEAD, _TUCKED[1]) * length
        targets = np.column_stack([self._across, self._sides * out, ahead])
        for _ in range(12):
            tips, leans, moving, turning = self._tips(posture)
            jacobian = np.vstack([*moving / length, 0.06 * turning, 0.03 * np.eye(len(posture))])
            error = np.concatenate(
                [
                    *(targets - tips) / length,
                    0.06 * (-self._sides * _LEAN - leans),
                    0.03 * (self._home - posture),
                ]
            )
            gradient = jacobian.T @ error
            free = np.where(gradient < 0, posture > self._limits[0], posture < self._limits[1])
            normal = (jacobian * free).T @ (jacobian * free) + 0.003 * np.eye(len(posture))
            step = np.linalg.solve(normal, gradient * free).clip(-0.4, 0.4)
            posture = (posture + step).clip(*self._limits)
        inward = -self._sides[working, None] * moving[working, 1]
        yields = inward / self._stiffness
        squeeze = (
            _SQUEEZE * length * (yields / (yields * inward).sum(axis=1, keepdims=True)).sum(axis=0)
        )
        return posture, (posture + squeeze).clip(*self._limits)

    def _tips(self, posture: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """In the tool's frame: each fingertip, its link's lean, and the Jacobians of the two."""
        model, data, parts = self._model, self._data, []
        data.qpos[self._addresses] = posture
        mujoco.mj_kinematics(model, data)
        mujoco.mj_comPos(model, data)
        for body, offset in zip(self._ends, self._offsets, strict=True):
            link, jacobians = data.xmat[body].reshape(3, 3) @ offset, np.empty((2, 3, model.nv))
            mujoco.mj_jac(model, data, *jacobians, data.xpos[body] + link, body)
            moving, turning = self._axes.T @ jacobians[:, :, self._dofs]
            tip = (data.xpos[body] + link - self._origin) @ self._axes
            parts.append((tip, np.arctan2(*(link @ self._axes)[1:]), moving, -turning[0]))
        tips, leans, moving, turning = map(np.array, zip(*parts, strict=True))
        return tips, leans, moving, turning
