"""Simulates setpoints through the contact physics, and gives up on those that do harm."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import product

import mujoco
import numpy as np

from motorium.core.fields import Floats
from motorium.core.physics.servos import GRAVITY
from motorium.plugins.l2r.manipulation.hurdles import Failed, Hurdle
from motorium.plugins.l2r.manipulation.model import State
from motorium.plugins.l2r.manipulation.path import Arm

FRICTION_MARGIN = 0.7
"""A plan must work with only this much of the grip that there is."""
MAX_FORCE = 40.0
"""Newtons with which an arm of 1 m may press, beyond its load's weight. It scales with area."""

_BRUSHING, _PRESSING = 0.01, 0.01
"""The costs of a second in which the hand touches what it should not, and of the greatest force."""
_DROPPED = 0.05
"""Reaches by which a carried thing may move in the hand."""


@dataclass(frozen=True)
class Rollout:
    rows: Floats
    qpos: Floats
    qvel: Floats
    """Before each row, and after the last."""
    harm: float = 0.0

    @classmethod
    def frozen(cls, state: State, rows: Floats) -> "Rollout":
        """Rows during which nothing is expected to move."""
        count = (len(rows) + 1, 1)
        return cls(rows, np.tile(state.qpos, count), np.tile(0 * state.qvel, count))

    def state(self, row: int = -1) -> State:
        """As it is before a row."""
        row = len(self.rows) if row < 0 else min(row, len(self.rows))
        return State(self.qpos[row], self.qvel[row], self.rows[max(row - 1, 0)])

    def __add__(self, later: "Rollout") -> "Rollout":
        return Rollout(
            np.vstack([self.rows, later.rows]),
            np.vstack([self.qpos[:-1], later.qpos]),
            np.vstack([self.qvel[:-1], later.qvel]),
            self.harm + later.harm,
        )


class Simulator:
    """Counts its physics steps, by which the planner's time is measured."""

    def __init__(self, arm: Arm) -> None:
        self._arm, self.steps = arm, 0
        self.lasted = 0
        """The rows for which its rollouts have kept hold of things."""
        self._friction = arm.model.model.geom_friction[:, 0].copy()

    def roll(
        self,
        start: State,
        rows: Floats,
        handled: Collection[str],
        carrying: int = 0,
        strict: bool = True,
        fine: bool = False,
    ) -> Rollout:
        """The hand may touch `handled`, and must keep hold of them for `carrying` rows.

        Harm raises `Failed` if it is `strict`. A `fine` rollout takes half steps and full friction.
        """
        arm = self._arm.model
        model, data, dofs, reach = arm.model, arm.data, self._arm.kinematics.dofs, arm.reach.length
        substeps = arm.substeps * (1 + fine)
        model.opt.timestep = arm.row_time / substeps
        model.geom_friction[:, 0] = self._friction * (1 if fine else FRICTION_MARGIN)
        arm.load(start)
        bodies = [arm.items[name].body for name in handled]
        # A contact is judged by the sum of its two shapes' codes.
        free = np.isin(model.geom_bodyid, bodies)
        codes = np.select([arm.is_barrier, arm.is_arm, arm.is_hand, free], [32, 8, 2, 0], 1)
        barred = list(product(np.flatnonzero(arm.is_barrier), np.flatnonzero(free)))
        weight = GRAVITY * model.body_mass[bodies].sum()
        tool = data.site_xpos[arm.world.sites["tool"]]
        grasped = np.linalg.norm(data.xpos[bodies] - tool, axis=1)
        qpos, qvel = np.empty((len(rows) + 1, model.nq)), np.empty((len(rows) + 1, model.nv))
        qpos[0], qvel[0] = start.qpos, start.qvel
        brushed, greatest, limit = 0, 0.0, MAX_FORCE * reach**2
        data.warning.number[:] = 0
        for index, row in enumerate(rows):
            data.ctrl = row
            mujoco.mj_step(model, data, substeps)
            self.steps += substeps
            qpos[index + 1], qvel[index + 1] = data.qpos, data.qvel
            contacts = codes[data.contact.geom].sum(axis=1).tolist()
            brushed += 3 in contacts
            greatest = max(greatest, np.abs(data.qfrc_constraint[dofs]).max() / reach - weight)
            if strict and (worst := max(contacts, default=0)) >= 8:
                raise Failed(Hurdle.BARRED if worst >= 32 else Hurdle.COLLISION)
            if strict and any(
                mujoco.mj_geomDistance(model, data, *pair, 0.01, None) < 0 for pair in barred
            ):
                raise Failed(Hurdle.BARRED)
            if strict and greatest > limit:
                raise Failed(Hurdle.FORCE)
            self.lasted += index < carrying
            if index < carrying and index % 4 == 0:
                slid = np.linalg.norm(data.xpos[bodies] - tool, axis=1) - grasped
                if np.abs(slid).max() > _DROPPED * reach:
                    raise Failed(Hurdle.GRIP)
        if data.warning.number.any():
            raise Failed(Hurdle.FORCE)
        harm = _BRUSHING * brushed * arm.row_time + _PRESSING * greatest / limit
        return Rollout(rows, qpos, qvel, harm)
