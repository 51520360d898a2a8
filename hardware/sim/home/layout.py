"""Sets things out on the table at random."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from motorium.core.fields import Floats
from motorium.core.geometry import compose, flat_pose
from motorium.hardware.sim.home.parts import Thing
from motorium.hardware.sim.home.things import THINGS, riser
from motorium.hardware.sim.kitchen.looks import paint

AREA = np.array([[0.38, -0.32], [0.72, 0.32]])
"""The corners between which the things of a task are gripped."""
CLUTTER = ("mug", "bottle", "orange", "book", "plant", "remote")
"""No skill uses these."""

_WIDER = np.array([[0.33, -0.42], [0.88, 0.42]])
_BY_THE_RIGHT_HAND = np.array([[0.38, -0.27], [0.7, 0.15]])
_FACING = math.radians(35)
"""How far a thing with a front may turn it from the robot. Others lie at any yaw."""
_FINGER_ROOM = 0.045


class NoRoom(Exception):
    """Start the layout again."""


@dataclass(frozen=True)
class Claim:
    centre: Floats
    radius: float
    height: float


class Layout:
    """No thing of a task is hidden from `eye` by another."""

    def __init__(
        self, random: np.random.Generator, eye: Floats, unseen: bool = False, handy: bool = False
    ) -> None:
        """`handy` puts things, and turns long ones, as a right hand would like them."""
        self.random, self._eye, self._unseen, self._handy = random, eye, unseen, handy
        self._area = _BY_THE_RIGHT_HAND if handy else AREA
        self._scale = 1 + random.choice([-1, 1]) * random.uniform(0.06, 0.14) if unseen else 1.0
        """One for all, so that a lid still fits its pot."""
        self.things: dict[str, Thing] = {}
        self._claims: list[Claim] = []
        self._in_sight: list[Floats] = []

    def _make(self, name: str) -> Thing:
        thing = THINGS[name](self._unseen)
        return thing.scaled(self._scale) if self._unseen else thing

    def put(self, name: str, raised: bool = False, opening: float = 0.0) -> Thing:
        """Within reach and in sight. `raised` stands it on a box."""
        thing, random = replace(self._make(name), opening=opening), self.random
        under = riser(max(2 * thing.radius, 0.12), random.uniform(0.04, 0.09), paint(random))
        lift, radius = (under.height, under.radius) if raised else (0.0, thing.radius)
        slides = next((part.slides for part in thing.parts.values() if part.slides), None)
        for _ in range(60):
            grip = random.uniform(*self._area)
            if slides:
                yaw = math.atan2(grip[1], grip[0]) + random.uniform(-_FACING, _FACING)
            else:
                yaw = (
                    grip[1] / grip[0] + random.uniform(0.8, 1.2)
                    if self._handy
                    else random.uniform(0, math.tau)
                )
            pose = compose(flat_pose(grip[0], grip[1], lift, yaw), flat_pose(-thing.grip[0], 0))
            placed = replace(thing, pose=pose)
            claims = [Claim(pose[:2], radius + _FINGER_ROOM / 2, lift + thing.height)]
            if slides:
                claims.append(Claim(placed.point(thing.grip + slides)[:2], 0.11, 0.0))
            sight = placed.point(thing.grip + np.array([0, 0, thing.floor]))
            near = min(np.hypot(*claim.centre) for claim in claims) < AREA[0, 0]
            if not near and self._fits(claims, sight):
                self._claims += claims
                self._in_sight.append(sight)
                if raised:
                    self.things[f"box under {name}"] = replace(
                        under, pose=flat_pose(pose[0], pose[1], 0, yaw)
                    )
                self.things[name] = placed
                return placed
        raise NoRoom

    def put_in(self, name: str, holder: str, height: float, leeway: float = 0.0) -> None:
        x, y = self.random.uniform(-leeway, leeway, 2)
        pose = compose(
            self.things[holder].pose, flat_pose(x, y, height, self.random.uniform(0, math.tau))
        )
        self.things[name] = replace(self._make(name), pose=pose)

    def spare_place(self, beside: str, radius: float) -> Floats:
        """Keeps a bare spot on the table."""
        thing = self.things[beside]
        for _ in range(60):
            spot = self.random.uniform(*self._area)
            claim, sight = Claim(spot, radius + _FINGER_ROOM / 2, 0.05), np.append(spot, 0)
            close = math.dist(spot, thing.pose[:2]) < thing.radius + radius + 0.12
            if close and self._fits([claim], sight):
                self._claims.append(claim)
                self._in_sight.append(sight)
                return sight
        raise NoRoom

    def clutter(self, names: Sequence[str], count: int) -> None:
        """So many of these, but for those that are there already."""
        wanted = len(self.things) + count
        for name in self.random.permutation([n for n in names if n not in self.things]).tolist():
            thing = THINGS[name](bool(self.random.integers(2)))
            for _ in range(40 if len(self.things) < wanted else 0):
                claim = Claim(self.random.uniform(*_WIDER), thing.radius, thing.height)
                if self._fits([claim]):
                    self._claims.append(claim)
                    pose = flat_pose(
                        claim.centre[0], claim.centre[1], 0, self.random.uniform(0, math.tau)
                    )
                    self.things[name] = replace(thing, pose=pose)
                    break
        if len(self.things) < wanted:
            raise NoRoom

    def _fits(self, claims: list[Claim], sight: Floats | None = None) -> bool:
        for new in claims:
            if any(
                math.dist(new.centre, it.centre) < new.radius + it.radius for it in self._claims
            ):
                return False
            if any(self._hides(new, point) for point in self._in_sight):
                return False
        return sight is None or not any(self._hides(claim, sight) for claim in self._claims)

    def _hides(self, claim: Claim, point: Floats) -> bool:
        ray = np.linspace(point, self._eye, 40)
        within = np.linalg.norm(ray[:, :2] - claim.centre, axis=1) < claim.radius
        return bool((within & (ray[:, 2] < claim.height)).any())
