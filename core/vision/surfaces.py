"""Finds the large flat surfaces of a room, which way is up, and what stands out from them."""

import itertools

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import find_objects
from scipy.sparse.csgraph import connected_components

from motorium.core.fields import Floats
from motorium.core.vision.clouds import Mask, View, outline

Labels = NDArray[np.int32]

STANDS_OUT = 0.006
"""Metres from a surface, for a point a metre from the camera or nearer."""
RANGE = 1.5
"""Metres. Nothing further from a camera is within reach, or is measured well enough."""

_MOST, _LEAST_SHARE = 3, 0.04
_CELL, _LEAST_AREA = 0.03, 0.2
"""A surface must cover so many square metres, which a tray or a chopping board does not."""
_SMALLEST, _LARGEST = 1e-4, 0.3
"""Square metres: of a piece, and of one that may take others in."""
_STEP, _BRACKET, _HANGING = 0.018, 0.12, 0.045
"""Metres: between pieces that are apart; to what holds one up; and under one that needs it."""


def find_surfaces(view: View, keep: Mask | None = None) -> Floats:
    """Rows of a unit normal, toward the camera, and an offset. The largest comes first."""
    points, _ = view.sample(max(view.depth.shape) // 64, keep)
    random, total, planes = np.random.default_rng(0), len(points), list[list[float]]()
    for _ in range(_MOST + 1):
        if len(points) < max(_LEAST_SHARE * total, 30) or len(planes) == _MOST:
            break
        a, b, c = points[random.integers(len(points), size=(3, 80))]
        normals = np.cross(b - a, c - a)
        if not (proper := normals.any(axis=1)).any():
            break
        unit = normals[proper] / np.linalg.norm(normals[proper], axis=1, keepdims=True)
        slack = STANDS_OUT * np.square(points - view.camera[:3, 3]).sum(axis=1).clip(0.6)
        near = np.abs(points @ unit.T - (unit * a[proper]).sum(axis=1)) < slack[:, None]
        on_it = near[:, near.sum(axis=0).argmax()]
        for _ in range(2):
            centre = points[on_it].mean(axis=0)
            axes = np.linalg.eigh(np.cov(points[on_it].T))[1]
            on_it = np.abs((points - centre) @ axes[:, 0]) < slack
        cells = np.floor(points[on_it] @ axes[:, 1:] / _CELL) @ [1, 1e4]
        if len(np.unique(cells)) * _CELL**2 > _LEAST_AREA or on_it.sum() > total / 3:
            normal = axes[:, 0] * np.sign((view.camera[:3, 3] - centre) @ axes[:, 0])
            planes.append([*normal, -normal @ centre])
        points = points[np.abs((points - centre) @ axes[:, 0]) > 2 * slack]
    return np.reshape(planes, (-1, 4))


def upward(surfaces: Floats, camera: Floats) -> Floats:
    """With no gravity sensor: people hold a camera roughly level, and look a little down."""
    guess = camera[:3, :3] @ np.array([0, -0.8, -0.6])
    agreement = surfaces[:, :3] @ guess
    if len(surfaces) and agreement.max() > np.cos(np.radians(45)):
        return surfaces[agreement.argmax(), :3]
    for wall in surfaces[:1, :3]:
        guess = guess - (guess @ wall) * wall
    return guess / np.linalg.norm(guess)


def support(surfaces: Floats, under: Floats) -> float | None:
    """The height of the highest level surface below a point, in a frame whose z is up."""
    level = surfaces[surfaces[:, 2] > 0.98]
    heights = -(level[:, :2] @ under[:2] + level[:, 3]) / level[:, 2]
    return max(heights[heights < under[2] + 0.02].tolist(), default=None)


def off_surfaces(points: Floats, surfaces: Floats, eye: Floats) -> Mask:
    squares = np.square(points - eye.astype(points.dtype)) @ np.ones(3, points.dtype)
    apart, slack = (squares > 0) & (squares < RANGE**2), STANDS_OUT * squares.clip(1)
    for plane in surfaces.astype(points.dtype):
        apart &= np.abs(points @ plane[:3] + plane[3]) > slack
    return apart


def pieces(view: View, surfaces: Floats, keep: Mask | bool = True) -> Labels:
    """For each pixel, 0 or the number of the unbroken piece that stands out there."""
    apart = off_surfaces(view.points, surfaces, view.camera[:3, 3]) & keep
    solid = cv2.morphologyEx(apart.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3)))
    steps = cv2.morphologyEx(view.depth, cv2.MORPH_GRADIENT, np.ones((2, 2)))
    count, labels = cv2.connectedComponents(solid * (steps < _STEP), connectivity=4)
    areas = np.bincount(labels.ravel(), np.square(view.depth / view.intrinsics[0]).ravel(), count)
    return np.where(areas > _SMALLEST, np.arange(count, dtype=np.int32), 0)[labels]


def joined(view: View, labels: Labels, surfaces: Floats) -> Labels:
    """Bodies, numbered from 1. Pieces that touch or overlap from above are one, as the near and
    far sides of a bowl are. One that hangs in the air belongs to the nearest."""
    present = [(number, box) for number, box in enumerate(find_objects(labels), 1) if box]
    outlines = [outline(view.points[box][labels[box] == number][::2]) for number, box in present]
    gaps = np.full((len(present), len(present)), np.inf)
    for i, j in zip(*np.triu_indices(len(present), 1), strict=True):
        small, big = sorted((outlines[i], outlines[j]), key=cv2.contourArea)
        inside = max(cv2.pointPolygonTest(big, corner, True) for corner in small[:, 0].tolist())
        gaps[i, j] = gaps[j, i] = (
            -inside / 1000 if cv2.contourArea(big) < 1e6 * _LARGEST else np.inf
        )
        # A bowl's near wall lies within the circle of its inside, and next to it in the picture.
        centre, radius = cv2.minEnclosingCircle(big)
        beside = all(
            a.start < b.stop and b.start < a.stop
            for a, b in zip(present[i][1], present[j][1], strict=True)
        )
        if (
            beside
            and radius < 1000 * _BRACKET
            and np.linalg.norm(small.mean(axis=0) - centre) < radius
        ):
            gaps[i, j] = gaps[j, i] = 0
    touching = gaps < _STEP
    groups = connected_components(touching, False)[1] if present else []
    for group in np.unique(groups):
        own = groups == group
        apart = np.where(own[:, None] & ~own, gaps, np.inf)
        if apart.min() < _BRACKET:
            mask = np.isin(labels, [number for number, _ in itertools.compress(present, own)])
            touching.flat[apart.argmin()] |= _hangs(view, mask, surfaces)
    numbers = np.zeros(labels.max() + 1, np.int32)
    if present:
        numbers[[number for number, _ in present]] = 1 + connected_components(touching, False)[1]
    return numbers[labels]


def _hangs(view: View, mask: Mask, surfaces: Floats) -> bool:
    """Whether it is off the table, and the camera sees under it, so that no foot is hidden."""
    points = view.points[mask]
    lowest = points[points[:, 2].argmin()]
    if (table := support(surfaces, lowest)) is None or lowest[2] - table < _HANGING:
        return False
    columns = np.flatnonzero(mask.any(axis=0))
    rows = len(mask) - 1 - mask[::-1, columns].argmax(axis=0)
    beneath = view.depth[np.minimum(rows + 5, len(mask) - 1), columns]
    return bool((beneath > view.depth[rows, columns] + _STEP).mean() > 0.5)
