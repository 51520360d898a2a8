"""The measurements of a quadruped, from which all its targets and weights are scaled."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Self

import mujoco
import numpy as np

from motorium.core import FEET, Embodiment, Incompatible, Scene
from motorium.core.fields import Floats
from motorium.core.physics.legs import BASE, chain, leg_length
from motorium.core.physics.servos import Scale
from motorium.core.physics.world import World
from motorium.plugins.l2r.quadruped.rewards import Stepping, Torso

GAITS = {
    # The steps per unit of the body's time, the air ratio, and each foot's phase.
    "trot": (0.5, 0.45, (0.0, 0.5, 0.5, 0.0)),
    "walk": (0.35, 0.24, (0.5, 0.0, 0.75, 0.25)),
    "pace": (0.6, 0.4, (0.0, 0.5, 0.0, 0.5)),
    "bound": (0.6, 0.4, (0.0, 0.0, 0.5, 0.5)),
    "hop": (0.5, 0.4, (0.0, 0.0, 0.0, 0.0)),
}
_ON_HIND_LEGS = (0.5, 0.45, (0.0, 0.0, 0.5, 0.0))
DIAGONALS = ({"front_left", "back_right"}, {"front_right", "back_left"})
MAX_DEGREES_OF_FREEDOM = 60
LYING_EXTENSION = 0.27
_STEP_HEIGHT = 0.16
"""In leg lengths."""


@dataclass(frozen=True)
class Body:
    """Arrays have a row per foot, in the order of FEET, measured at the home pose."""

    scale: Scale
    """Its length is a leg's."""
    standing_height: float
    hips: Floats
    """Where each leg swings from, in the base's frame."""
    feet: Floats
    """In the base's frame."""

    @classmethod
    def measure(cls, embodiment: Embodiment) -> Self:
        world = World(embodiment, Scene(floor=None), mujoco.MjSpec.discard_visual)
        model, data = world.model, world.at_home()
        if model.nv > MAX_DEGREES_OF_FREEDOM:
            raise Incompatible(f"l2r plans for up to {MAX_DEGREES_OF_FREEDOM} degrees of freedom.")
        chains = [list(chain(model, model.site_bodyid[world.sites[foot]])) for foot in FEET]
        if min(map(len, chains)) < 2:
            raise Incompatible(f"l2r needs two or more joints in each leg of {embodiment.name}.")
        feet = data.site_xpos[[world.sites[foot] for foot in FEET]]
        anchors = [data.xanchor[joints] for joints in chains]
        length = float(np.mean([leg_length(*leg) for leg in zip(anchors, feet, strict=True)]))
        hips = np.array([points[int(len(points) > 2)] for points in anchors])
        hips[:, 1] = feet[:, 1]
        return cls(
            scale=Scale(float(model.body_subtreemass[BASE]), length, legged=True),
            standing_height=float(data.xpos[BASE, 2]),
            hips=hips - data.xpos[BASE],
            feet=feet - data.xpos[BASE],
        )

    @property
    def leg(self) -> float:
        """A leg's length in metres."""
        return self.scale.length

    @property
    def speed(self) -> float:
        """The speed at a Froude number of one. Bodies move alike at equal fractions of it."""
        return self.scale.length / self.scale.time

    @property
    def cruising_speed(self) -> float:
        return 0.25 * self.speed

    @property
    def fastest_walk(self) -> float:
        """Past this, a walk breaks into a trot."""
        return 0.2 * self.speed

    @property
    def turning_speed(self) -> float:
        return 0.31 / self.scale.time

    @property
    def lying_height(self) -> float:
        return self.height_on_hind_legs(0, LYING_EXTENSION)

    @property
    def standing_torso(self) -> Torso:
        return Torso(self.standing_height)

    def can_walk(self, torso: Torso) -> bool:
        """Whether the legs have room to step under a torso in this posture."""
        level = max(abs(torso.pitch), abs(torso.roll)) <= math.radians(15.1)
        return level and torso.height >= self.height_on_hind_legs(0, 0.45)

    def gait(self, name: str, lifted: Collection[str] = ()) -> dict[str, Stepping]:
        """The stepping rewards of a gait, for the feet that are not held up."""
        rearing = set(lifted) == set(FEET[:2])
        if set(lifted) not in DIAGONALS and len(lifted) > 1 and not rearing:
            return {}
        # Short of a foot, only a trot still has a diagonal pair to stand on.
        rate, air_ratio, phases = _ON_HIND_LEGS if rearing else GAITS["trot" if lifted else name]
        rhythm = {foot: at for foot, at in zip(FEET, phases, strict=True) if foot not in lifted}
        frequency = round(rate / self.scale.time, 1)
        height = round(_STEP_HEIGHT * self.leg, 3)
        return {foot: Stepping(frequency, air_ratio, rhythm[foot], height) for foot in rhythm}

    def name_of_gait(self, stepping: Mapping[str, Stepping]) -> str:
        """The gait with these phases, or else a trot."""
        phases = tuple(stepping[foot].phase for foot in FEET if foot in stepping)
        return next((name for name, gait in GAITS.items() if gait[2] == phases), "trot")

    def height_on_hind_legs(self, pitch: float, extension: float) -> float:
        """The torso's height at a pitch, with the hind hips `extension` leg lengths up."""
        x, _, z = self.hips[2]
        return float(extension * self.leg - x * math.sin(pitch) - z * math.cos(pitch))
