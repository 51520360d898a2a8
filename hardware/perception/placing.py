"""Where a camera, a piece of furniture or an object is, from the corners of its tags."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.optimize import least_squares

from motorium.core import Refused
from motorium.core.fields import Floats
from motorium.core.scene import ObjectJoint, TableTag, TaggedObject
from motorium.core.vision.clouds import View, about_vertical, moved, placement
from motorium.hardware.perception.solids import AXES, lowest, nearest_turn, rows_of, with_turn
from motorium.hardware.perception.tags import SQUARE, Corners

MISFIT = 2.0
"""Pixels. Corners further than this from where they belong are not of the thing described."""

_AS_GOOD = 0.3
"""Pixels by which a pose with fewer freedoms may fit worse, and still be preferred."""
_RANGE_ERROR = 0.006
"""Of a tag's distance, as its apparent size gives it."""


@dataclass(frozen=True)
class Marks:
    """The corners of a thing's tags that are in view: in its own frame, and in the picture."""

    points: Floats
    pixels: Floats
    view: View

    @classmethod
    def of(cls, tags: Iterable[TableTag], corners: Corners, view: View) -> "Marks | None":
        seen = [
            (moved(placement(tag.pose), tag.size * SQUARE), corners[tag.id])
            for tag in tags
            if tag.id in corners and tag.pose is not None
        ]
        if not seen:
            return None
        points, pixels = map(np.concatenate, zip(*seen, strict=True))
        return cls(points, pixels, view)

    def _errors(self, at: Floats) -> Floats:
        return (self.view.project(moved(at, self.points))[0] - self.pixels).ravel()

    def misfit(self, at: Floats) -> float:
        """In pixels, if the thing has this placement."""
        return float(np.sqrt(2 * np.square(self._errors(at)).mean()))

    def require_fit(self, at: Floats, name: str) -> None:
        if (misfit := self.misfit(at)) > MISFIT:
            raise Refused(
                f"The tags of {name} are {misfit:.1f} pixels from where the scene puts them. Check "
                "their sizes and poses, and the camera's calibration."
            )

    def solve(self, place: Callable[[Floats], Floats], start: Iterable[float]) -> Floats:
        """The numbers whose placement fits best."""
        return least_squares(lambda it: self._errors(place(it)), list(start), method="lm").x

    def in_camera(self) -> Floats:
        """The placement in the camera's frame, with all six freedoms."""
        fx, fy, cx, cy = self.view.intrinsics
        lens = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])
        given = 1000 * self.points, self.pixels, lens, None  # The solver refuses small numbers.
        _, turn, shift = cv2.solvePnP(*given, flags=cv2.SOLVEPNP_SQPNP)
        turn, shift = cv2.solvePnPRefineLM(*given, turn, shift)
        return np.block([[cv2.Rodrigues(turn)[0], shift / 1000], [np.eye(4)[3:]]])

    def level(self, up: Floats = AXES[2], height: float | None = None) -> Floats:
        """The best placement with one of the thing's axes up, and at a height if that is known."""
        free = self.view.camera @ self.in_camera()
        rough = with_turn(free, nearest_turn(free[:3, :3], up, AXES[2]))

        def place(numbers: Floats) -> Floats:
            yaw, x, y, z = numbers if height is None else (*numbers, height)
            return about_vertical(yaw, rough[:3, 3], np.array([x, y, z])) @ rough

        return place(self.solve(place, [0, *rough[: 3 if height is None else 2, 3]]))


def free_placement(marks: Marks, thing: TaggedObject, table: float) -> Floats:
    """A small tag tells its tilt and distance poorly, so the object is taken to be level and on
    the table unless the picture says otherwise."""
    free = marks.view.camera @ marks.in_camera()
    ups = [axis for axis in (*AXES, *-AXES) if free[2, :3] @ axis > 0.5]
    up, level = min(((up, marks.level(up)) for up in ups), key=lambda it: marks.misfit(it[1]))
    if marks.misfit(level) > marks.misfit(free) + _AS_GOOD:
        return free
    gap = lowest(rows_of(thing), level) - table
    distance = np.linalg.norm(level[:3, 3] - marks.view.camera[:3, 3])
    return marks.level(up, level[2, 3] - gap) if gap < _RANGE_ERROR * distance else level


def opened(joint: ObjectJoint, opening: float) -> Floats:
    """How a joint moves its object, in the object's own frame."""
    motion = np.eye(4)
    along = opening * joint.travel * joint.axis / np.linalg.norm(joint.axis)
    if joint.kind == "slide":
        motion[:3, 3] = along
    else:
        motion[:3, :3] = cv2.Rodrigues(along)[0]
        motion[:3, 3] = joint.anchor - motion[:3, :3] @ joint.anchor
    return motion


def joint_opening(marks: Marks, joint: ObjectJoint, shut: Floats) -> float | None:
    """The fraction open, unless no fraction fits. `shut` is the object's placement at 0."""

    def place(numbers: Floats) -> Floats:
        return shut @ opened(joint, numbers[0])

    start = min(np.linspace(0, 1, 9)[:, None], key=lambda it: marks.misfit(place(it)))
    best = marks.solve(place, start)
    # The furniture's own error adds to that of these tags.
    return float(best.clip(0, 1)[0]) if marks.misfit(place(best)) < 3 * MISFIT else None
