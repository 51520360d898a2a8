"""A thing as a camera saw it: its points, and DINO's descriptors of patches of a fixed size."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from motorium.core.data.episodes import Pixels
from motorium.core.fields import Floats
from motorium.core.language.encoder import Vectors
from motorium.core.vision.clouds import Mask, View, distances, footprint, thinned, within_outline

PATCH_SIZE = 0.011
"""Metres. It is the same at any distance, so that a descriptor is too."""
SPACING = 0.004
"""Metres between the points that are kept."""

_MOST_PATCHES, _GREY = 450, 128
_ROUND = 0.74


@dataclass(frozen=True)
class Thing:
    points: Floats
    patches: Floats
    """A point for each descriptor."""
    descriptors: Vectors
    colours: Floats
    """Of the patches, from 0 to 1."""

    def part(self, kept: Floats) -> "Thing":
        """What lies at some of its points."""
        gaps = distances(self.patches, kept)
        near = gaps <= max(1.5 * SPACING, np.sort(gaps)[:4][-1])
        return Thing(kept, self.patches[near], self.descriptors[near], self.colours[near])

    @cached_property
    def centre(self) -> Floats:
        """Of its outline from above, and at its top, which any camera above it sees."""
        return np.append(footprint(self.points)[0], np.percentile(self.points[:, 2], 97))

    @cached_property
    def radius(self) -> float:
        return footprint(self.points)[1]

    @cached_property
    def is_round(self) -> bool:
        """From above. Such a thing has no yaw worth matching."""
        return footprint(self.points)[2] > _ROUND


def filled(mask: Mask) -> Mask:
    """Without its holes, such as the middle of a plate, which is as low as the table."""
    shut = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 5)))
    outlines, _ = cv2.findContours(shut, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.drawContours(shut, outlines, -1, 1, cv2.FILLED).view(bool)


def whole(view: View, mask: Mask) -> Mask:
    """With those of its holes that have a reading and show the thing, not what lies behind it."""
    holes = filled(mask) & ~mask & (view.depth > 0)
    holes[holes] = within_outline(view.points[holes], view.points[mask])
    return mask | holes


def cut_out(
    view: View, mask: Mask, centre: Floats, pixels: float, size: tuple[int, int]
) -> tuple[Pixels, np.ndarray, Floats]:
    """The thing on grey, how much of each pixel it covers, and the map back to the view.

    `pixels` is the size of one of the crop's in the view's.
    """
    back = np.column_stack([pixels * np.eye(2), centre - pixels * (np.array(size) - 1) / 2])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    grown = cv2.dilate(filled(mask).view(np.uint8), np.ones((3, 3))) * np.uint8(255)
    cover = cv2.warpAffine(grown, back, size, flags=flags) / np.float32(255)
    crop = cv2.warpAffine(view.rgb, back, size, flags=flags)
    return cv2.blendLinear(crop, np.full_like(crop, _GREY), cover, 1 - cover), cover, back


def describe(subjects: Sequence[tuple[View, Mask]]) -> list[Thing]:
    """Each is cut out of its view, so that the room makes no difference."""
    from motorium.plugins.rplusx.vision.dino import PATCH, dino

    pictures, found = [], []
    for view, mask in subjects:
        x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
        side = PATCH_SIZE * view.intrinsics[0] / np.median(view.depth[mask])
        side = max(side, np.sqrt(mask.sum() / _MOST_PATCHES))
        columns, rows = (int(length / side) + 3 for length in (width, height))
        centre = np.array([x + (width - 1) / 2, y + (height - 1) / 2])
        crop, cover, back = cut_out(
            view, mask, centre, side / PATCH, (PATCH * columns, PATCH * rows)
        )
        shares = cv2.resize(cover, (columns, rows), interpolation=cv2.INTER_AREA)
        marked = cv2.dilate((shares > 0.05).view(np.uint8), np.ones((2, 2))).view(bool)
        # A patch's point is that of the thing's pixel nearest to its middle.
        solid = np.argwhere(mask := whole(view, mask))
        points = view.points[mask].astype(float)
        cells = (solid[:, ::-1] - back[:, 2] + side / PATCH / 2) / side
        order = np.argsort(np.square(cells % 1 - 0.5).sum(axis=1))
        numbers, first = np.unique(cells[order].astype(int) @ [1, columns], return_index=True)
        worthy = shares.flat[numbers] > min(0.4, 0.9 * shares.max())
        numbers, chosen = numbers[worthy], tuple(solid[order[first[worthy]]].T)
        colours = (
            cv2.resize(crop, (columns, rows), interpolation=cv2.INTER_AREA).reshape(-1, 3) / 255
        )
        pictures.append((crop, marked))
        rank = marked.ravel().cumsum()[numbers] - 1
        found.append(
            (
                points[thinned(points, SPACING)],
                view.points[chosen].astype(float),
                rank,
                colours[numbers],
            )
        )
    return [
        Thing(points, patches, descriptors[rank], colours)
        for (points, patches, rank, colours), descriptors in zip(
            found, dino().describe(pictures), strict=True
        )
    ]


def portraits(view: View, mask: Mask) -> list[Pixels]:
    """The thing filling a square: alone, and as it stands. Together they name it best."""
    x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
    centre, side = (
        np.array([x + (width - 1) / 2, y + (height - 1) / 2]),
        1.33 * max(width, height, 40),
    )
    alone = cut_out(view, mask, centre, side / 224, (224, 224))[0]
    return [alone, cv2.getRectSubPix(view.rgb, (round(side), round(side)), centre.tolist())]
