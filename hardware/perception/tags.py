"""Draws AprilTags, and finds their corners in a picture to a small part of a pixel."""

from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from motorium.core.data.episodes import Pixels
from motorium.core.fields import Floats

CELLS = 8
"""Along the side of the black square. A white margin one cell wide goes around it."""
WITH_MARGIN = (CELLS + 2) / CELLS
SQUARE = np.array([[-1.0, 1, 0], [1, 1, 0], [1, -1, 0], [-1, -1, 0]]) / 2
"""The corners of a tag of size 1 in its own frame, in the order in which they are found."""

Corners = dict[int, Floats]
"""For each tag's id, four pixels."""

_ALONG, _ACROSS = np.linspace(0.15, 0.85, 16), np.linspace(-1, 1, 17)
_MOST_SHIFT = 0.2
"""Of a side. A corner that refining moves further is partly covered."""


def _family() -> Any:
    return cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_APRILTAG_36h11)


def picture(tag: int, cell: int = 16) -> NDArray[np.uint8]:
    """In grey, with its margin, and with `cell` pixels to a cell."""
    square = cv2.aruco.generateImageMarker(_family(), tag, CELLS * cell)
    return np.pad(square, cell, constant_values=255)


@cache
def _detector() -> Any:
    settings = cv2.aruco.DetectorParameters()
    settings.adaptiveThreshWinSizeMin = settings.adaptiveThreshWinSizeMax = 15
    settings.minMarkerDistanceRate = 0.03  # Or the edge of a tag's margin is kept in its place.
    settings.perspectiveRemovePixelPerCell, settings.perspectiveRemoveIgnoredMarginPerCell = 8, 0.3
    return cv2.aruco.ArucoDetector(_family(), settings)


def find_tags(rgb: Pixels) -> Corners:
    """The tags that are seen whole. An id that appears twice tells nothing, and is left out."""
    grey = cv2.cvtColor(np.ascontiguousarray(rgb), cv2.COLOR_RGB2GRAY)
    outlines, found, _ = _detector().detectMarkers(grey)
    ids, tags = [] if found is None else found.ravel().tolist(), {}
    levels = grey.astype(np.float32)
    for tag, outline in zip(ids, outlines, strict=True):
        rough = outline.reshape(4, 2).astype(float)
        fine = _refined(levels, _refined(levels, rough))
        steady = np.abs(fine - rough).max() < _MOST_SHIFT * np.linalg.norm(rough[0] - rough[1])
        if steady and ids.count(tag) == 1:
            tags[tag] = fine
    return tags


def _refined(levels: NDArray[np.float32], corners: Floats) -> Floats:
    """Where the lines of its edges cross. Blur rounds a corner off, but does not move an edge."""
    lines = []
    for index in range(4):
        start, end = corners[index], corners[(index + 1) % 4]
        outward = (end - start)[::-1] * [1, -1] / np.linalg.norm(end - start)
        cell = abs((corners[index - 1] - start) @ outward) / CELLS
        offsets = min(0.6 * cell, 5) * _ACROSS
        middles = start + _ALONG[:, None] * (end - start)
        where = (middles[:, None] + offsets[:, None] * outward).astype(np.float32)
        rises = np.diff(cv2.remap(levels, where, None, cv2.INTER_LINEAR)).clip(0) ** 2 + 1e-6
        shifts = rises @ (offsets[1:] + offsets[:-1]) / 2 / rises.sum(axis=1)
        slope, shift = np.polyfit(_ALONG, shifts, 1)
        ends = np.array([start + shift * outward, end + (shift + slope) * outward])
        lines.append(np.cross(*np.column_stack([ends, np.ones(2)])))
    crossings = np.cross(np.roll(lines, 1, axis=0), lines)
    return crossings[:, :2] / crossings[:, 2:]
