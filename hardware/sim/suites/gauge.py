"""Measures a simulated quadruped from the simulator's own state and contacts."""

import math
from dataclasses import dataclass

import mujoco
import numpy as np
from numpy.typing import NDArray

from motorium.core import FEET
from motorium.core.fields import Floats
from motorium.core.geometry import heading, wrap_angle
from motorium.core.physics.legs import BASE, chain, leg_length
from motorium.core.physics.world import FLOOR
from motorium.hardware.sim.robot import SimRobot

_PAW_SIZE = 0.2
"""A contact within this many leg lengths of a foot's centre is the foot's."""


@dataclass(frozen=True)
class Reading:
    """One moment. Arrays of four are in the order of FEET."""

    time: float
    location: Floats
    heading: float
    """Counts whole turns, so it never jumps."""
    up: float
    """1 upright, -1 on its back."""
    pitch: float
    hips: Floats
    """Each hip's height, as a fraction of its height when standing."""
    lifts: Floats
    """Each foot's height above its resting height, in leg lengths."""
    planted: NDArray[np.bool_]
    grounded: bool
    """Something other than a foot touches the floor."""
    fallen: bool
    """The torso touches the floor."""


class Gauge:
    """Takes readings of one robot, against its home pose."""

    def __init__(self, robot: SimRobot) -> None:
        self._robot, model, data = robot, robot.model, robot.world.at_home()
        self._sites = [robot.world.sites[foot] for foot in FEET]
        chains = [list(chain(model, model.site_bodyid[site])) for site in self._sites]
        self._hips = [joints[0] for joints in chains]
        self.leg = leg_length(data.xanchor[chains[0]], data.site_xpos[self._sites[0]])
        self._standing_hips = data.xanchor[self._hips, 2]
        self._resting_feet = data.site_xpos[self._sites, 2]
        self._heading = 0.0

    def read(self) -> Reading:
        model, data = self._robot.model, self._robot.data
        mujoco.mj_kinematics(model, data)
        feet, contact = data.site_xpos[self._sites], data.contact
        on_floor = (contact.geom == model.geom(FLOOR).id).any(axis=1)
        distance = np.linalg.norm(contact.pos[on_floor, None] - feet, axis=2)
        at_foot = distance < _PAW_SIZE * self.leg
        touching = model.body_weldid[model.geom_bodyid[contact.geom[on_floor]]]
        self._heading += wrap_angle(heading(data.xquat[BASE]) - self._heading)
        forward_z, _, up_z = data.xmat[BASE, 6:]
        return Reading(
            time=self._robot.time,
            location=data.xpos[BASE, :2].copy(),
            heading=self._heading,
            up=up_z,
            pitch=math.asin(min(max(forward_z, -1), 1)),
            hips=data.xanchor[self._hips, 2] / self._standing_hips,
            lifts=(feet[:, 2] - self._resting_feet) / self.leg,
            planted=at_foot.any(axis=0),
            grounded=not at_foot.any(axis=1).all(),
            fallen=bool((touching == BASE).any()),
        )
