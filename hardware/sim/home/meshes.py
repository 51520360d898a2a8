"""Surfaces that are only drawn, so that a thing made of boxes can look like a banana."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from motorium.core.fields import Floats
from motorium.hardware.sim.look import Colour

Picture = NDArray[np.uint8]
Finish = Colour | Picture
Triple = tuple[float, float, float]

_AROUND = np.linspace(0, math.tau, 25)


@dataclass(frozen=True)
class Mesh:
    """A grid of points, along and around. A picture's rows run along it."""

    grid: Floats
    finish: Finish
    gloss: float = 0.2
    glows: bool = False
    """It lights up while its thing is switched on."""

    def at(self, x: float, y: float, z: float, turn: Triple = (0, 0, 0)) -> "Mesh":
        """Turned about x, y and z by degrees, and then moved."""
        matrix = Rotation.from_euler("xyz", turn, degrees=True).as_matrix()
        return replace(self, grid=self.grid @ matrix.T + (x, y, z))

    @property
    def faces(self) -> NDArray[np.int_]:
        index = np.arange(self.grid[..., 0].size).reshape(self.grid.shape[:2])
        a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
        return np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)

    @property
    def normals(self) -> Floats:
        along, around = np.array(np.gradient(self.grid, axis=(0, 1)))
        around[:, 0] = around[:, -1] = around[:, 0] + around[:, -1]
        normals = np.cross(around, along)
        return normals / np.linalg.norm(normals, axis=-1, keepdims=True).clip(1e-15)

    @property
    def texture_places(self) -> Floats:
        lengths = np.linalg.norm(np.diff(self.grid[:, 0], axis=0), axis=1).cumsum()
        rows = 1 - np.append(0, lengths) / lengths[-1]
        return np.stack(np.meshgrid(np.linspace(0, 1, self.grid.shape[1]), rows), axis=-1)


def lathe(outline: Sequence[tuple[float, float]], finish: Finish, gloss: float = 0.2) -> Mesh:
    """Radii and heights spun about z. The outline runs up the outside, and down any inside."""
    radius, height = np.array(outline).T[..., None]
    radius = radius.clip(1e-4)
    rings = radius * np.cos(_AROUND), radius * np.sin(_AROUND), height + 0 * _AROUND
    return Mesh(np.stack(rings, axis=-1), finish, gloss)


def disc(radius: float, low: float, high: float, finish: Finish, gloss: float = 0.2) -> Mesh:
    """A cylinder with eased edges."""
    e = min(radius, high - low) / 5
    side = [(radius - e, low), (radius, low + e), (radius, high - e), (radius - e, high)]
    return lathe([(0, low), *side, (radius - 2 * e, high), (0, high)], finish, gloss)


def ball(radius: float, finish: Finish, gloss: float = 0.3) -> Mesh:
    angles = np.linspace(0, math.pi, 11)
    return lathe([(radius * math.sin(a), -radius * math.cos(a)) for a in angles], finish, gloss)


def slab(size: Triple, finish: Finish, corner: float = 0.003, gloss: float = 0.2) -> Mesh:
    """A box about the origin, with rounded edges."""
    half = np.array(size) / 2
    corner = min(corner, 0.95 * half[:2].min())
    edge = min(corner, 0.9 * half[2])
    bend = np.array([0, 0.01, 0.5, 0.99, 1]) * math.pi / 2
    angles = np.append([bend + quarter * math.pi / 2 for quarter in range(4)], 0)
    signs = np.repeat([[1, 1], [-1, 1], [-1, -1], [1, -1], [1, 1]], 5, axis=0)[:21]
    outward, rings = np.column_stack([np.cos(angles), np.sin(angles)]), []
    for tilt, side in (*((b - math.pi / 2, -1) for b in bend), *((b, 1) for b in bend)):
        ring = signs * (half[:2] - corner) + outward * (corner - edge * (1 - math.cos(tilt)))
        height = side * (half[2] - edge) + edge * math.sin(tilt)
        rings.append(np.column_stack([ring, np.full(len(ring), height)]))
    caps = [ring * [0.001, 0.001, 1] for ring in (rings[0], rings[-1])]
    return Mesh(np.array([caps[0], *rings, caps[1]]), finish, gloss)


def tube(path: Floats, radii: Floats | float, finish: Finish, gloss: float = 0.2) -> Mesh:
    """Around a path that lies in the plane z = 0."""
    ahead = np.gradient(path, axis=0)
    left = np.cross([0, 0, 1], ahead / np.linalg.norm(ahead, axis=1, keepdims=True))
    angles = _AROUND[::2, None]
    rings = left[:, None] * np.cos(angles) + np.array([0, 0, 1]) * np.sin(angles)
    return Mesh(path[:, None] + np.reshape(radii, (-1, 1, 1)) * rings, finish, gloss)


def arc(radius: float, degrees: float, count: int = 13) -> Floats:
    """Part of a circle about the origin, either side of +x."""
    angles = np.radians(np.linspace(-degrees, degrees, count) / 2)
    return radius * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
