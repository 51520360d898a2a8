"""The shapes that an untagged thing may have, and which of them a clump has."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from motorium.core.fields import Floats
from motorium.core.vision.clouds import View
from motorium.hardware.perception.clumps import Clump
from motorium.hardware.perception.patch import Body, Evidence, Patch, depth_of
from motorium.hardware.perception.solids import BOX, CYLINDER, FAR, SPHERE, hull_points, row

Form = Literal["sphere", "cylinder", "disc", "box", "bent", "hollow"]

ON_ITS_SIDE = np.array([[0.0, 0, 1], [0, 1, 0], [-1, 0, 0]])
"""Turns z to x."""
ROLLED = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])
"""Turns z to y."""

_WALLS, _WALL = 10, 0.04
"""A hollow thing's, and their thickness as a part of its width."""
_AROUND = np.array(
    [
        [[math.cos(a), -math.sin(a), 0], [math.sin(a), math.cos(a), 0], [0, 0, 1]]
        for a in np.arange(_WALLS) * math.tau / _WALLS
    ]
)
_SIMPLER = {"bent": 0.95, "hollow": 0.97}
"""What the gain of a form with more freedom counts for."""
_FLAT = 0.2
"""A disc, such as a plate, is no higher than this part of its width."""
_LEAST_SIDE = 0.002


def _sphere(diameter: float) -> tuple[Floats, float]:
    return np.array([row(SPHERE, (diameter,) * 3)]), diameter / 2


def _upright(diameter: float, height: float) -> tuple[Floats, float]:
    return np.array([row(CYLINDER, (diameter, diameter, height))]), height / 2


def _lying(diameter: float, length: float) -> tuple[Floats, float]:
    return _upright(diameter, length)[0], diameter / 2


def _box(length: float, width: float, height: float) -> tuple[Floats, float]:
    return np.array([row(BOX, (length, width, height))]), height / 2


def _bent(length: float, width: float, height: float, offset: float) -> tuple[Floats, float]:
    """Three boxes, like a banana. The ends are `offset` toward +y from the middle."""
    end = 0.31 * length
    sin = min(offset / end, 0.8)
    cos, rows = math.sqrt(1 - sin**2), [row(BOX, (0.42 * length, width, height))]
    for side in (-1, 1):
        x = side * (0.19 * length + cos * end / 2)
        rows.append(row(BOX, (end, 0.9 * width, 0.9 * height), x, sin * end / 2, 0))
        rows[-1][7:12] = cos, -side * sin, 0, side * sin, cos
    return np.array(rows), height / 2


def _hollow(base: float, rim: float, height: float, floor: float) -> tuple[Floats, float]:
    """A disc, and walls that lean out from its edge to the rim."""
    floor = min(floor, height / 2)
    out, up = (rim - base) / 2, height - floor / 2
    slant = math.hypot(out, up)
    size = (_WALL * rim, 0.95 * rim * math.tan(math.pi / _WALLS), slant)
    lean = np.array([[up, 0, out], [0, slant, 0], [-out, 0, up]]) / slant
    rows = np.array([row(CYLINDER, (base, base, floor))] + [row(BOX, size)] * _WALLS)
    rows[1:, 4:7] = _AROUND @ [(base + rim) / 4, 0, up / 2]
    rows[1:, 7:] = (_AROUND @ lean).reshape(-1, 9)
    return rows, floor / 2


@dataclass(frozen=True)
class _Guess:
    form: Form
    build: Callable[..., tuple[Floats, float]]
    """From sizes to solids, and the height of their frame above what they stand on."""
    sizes: tuple[float, ...]
    yaw: float | None = None

    def body(self, numbers: Floats, base: float) -> Body:
        """The numbers are x, y, the sizes and, unless it is round from above, the yaw."""
        x, y, *rest = numbers.tolist()
        yaw = 0 if self.yaw is None else rest.pop()
        rows, lift = self.build(*(max(size, _LEAST_SIDE) for size in rest))
        cos, sin = math.cos(yaw), math.sin(yaw)
        at = np.array([[cos, -sin, 0, x], [sin, cos, 0, y], [0, 0, 1, base + lift], [0, 0, 0, 1]])
        if self.build is _lying:
            at[:3, :3] = at[:3, :3] @ ON_ITS_SIDE
        return rows, at


@dataclass(frozen=True)
class Shape:
    """A form with its sizes and its place."""

    form: Form
    rows: Floats
    at: Floats
    evidence: Evidence


def _guesses(clump: Clump, base: float) -> Iterator[_Guess]:
    _, _, yaw, length, width = clump.rectangle
    length, width, height = 0.95 * length, 0.92 * width, max(clump.top - base, _LEAST_SIDE)
    yield _Guess("box", _box, (length, width, height), yaw)
    if length < 1.9 * width:
        across = min(length, 1.08 * width)
        yield _Guess("box", _box, (0.85 * across, 0.85 * across, height), yaw + math.pi / 4)
        yield _Guess("cylinder", _upright, (across, height))
        if height > 0.12 * across:
            yield _Guess("hollow", _hollow, (0.75 * across, across, height, 0.15 * height))
    if 0.5 < height / length < 2:
        yield _Guess("sphere", _sphere, ((length + height) / 2,))
    if 0.5 < height / width < 1.7:
        yield _Guess("cylinder", _lying, (height, length), yaw)
    if length > 1.8 * width:
        for way in (yaw, yaw + math.pi):
            yield _Guess("bent", _bent, (length, 0.7 * width, height, 0.3 * width), way)


def fit_shape(clump: Clump, view: View, noise: float, known: Sequence[Body]) -> Shape:
    """The form that best explains the depth, standing on whatever is known to be under it."""
    x, y, _, _, width = clump.rectangle
    base = _height_under(np.array([x, y, clump.top]), known, float(clump.points[:, 2].min()))
    feet = clump.points * [1, 1, 0] + [0, 0, base]
    patch = Patch(view, noise, np.vstack([clump.points, feet]), 0.2 * width, known)

    def improved(guess: _Guess, start: Floats, scale: float) -> tuple[float, _Guess, Floats]:
        steps = np.full(len(start), scale * min(width, 0.06))
        steps[2 + len(guess.sizes) :] = 2 * scale
        numbers, gain = patch.best(lambda it: guess.body(it, base), start, steps, 22 * len(start))
        return gain * _SIMPLER.get(guess.form, 1), guess, numbers

    tried = [
        improved(it, np.array([x, y, *it.sizes, *([] if it.yaw is None else [it.yaw])]), 0.1)
        for it in _guesses(clump, base)
    ]
    for kept, scale in ((3, -0.08), (2, 0.05), (1, -0.03)):
        ranked = sorted(tried, key=lambda it: -it[0])[:kept]
        tried = [
            improved(*it[1:], scale)
            for it in ranked
            if it[0] >= min(0.8 * ranked[0][0], ranked[0][0])
        ]
    ((_, guess, numbers),) = tried
    rows, at = guess.body(numbers, base)
    across, _, height = np.ptp(hull_points(rows), axis=0)
    flat = guess.form in ("cylinder", "hollow") and height < _FLAT * across
    return Shape("disc" if flat else guess.form, rows, at, patch.evidence(rows, at))


def _height_under(point: Floats, known: Sequence[Body], otherwise: float) -> float:
    down = np.diag([1.0, -1, -1, 1])
    down[:3, 3] = point
    pixel = View(np.zeros((1, 1, 3), np.uint8), np.zeros((1, 1)), np.array([1.0, 1, 0, 0]), down)
    drop = float(depth_of(known, pixel)[0, 0])
    return point[2] - drop if drop < FAR else otherwise
