"""The live view, taken apart into surfaces and bodies."""

from dataclasses import dataclass

import numpy as np

from motorium.core import Observation, Refused
from motorium.core.fields import Floats
from motorium.core.vision.clouds import Mask, View, placement, thinned
from motorium.core.vision.surfaces import find_surfaces, joined, off_surfaces, pieces
from motorium.plugins.rplusx.execution.arm import Arm
from motorium.plugins.rplusx.things import SPACING, Thing, describe

_MOST_BODIES, _OWN_MARGIN = 16, 0.015
_LONGEST = 640


@dataclass(frozen=True)
class Surroundings:
    view: View
    surfaces: Floats
    bodies: list[Thing]
    masks: list[Mask]
    obstacles: Floats
    """Every point that is on neither a surface nor the robot."""
    flats: Floats
    """Points on the surfaces."""

    @classmethod
    def seen(cls, view: View, arm: Arm, joints: Floats, opening: float) -> "Surroundings":
        arm.figure.pose(joints, opening)
        others = (view.depth > 0) & ~arm.figure.silhouette(view, _OWN_MARGIN)
        surfaces = find_surfaces(view, others)
        labels = joined(view, pieces(view, surfaces, others), surfaces)
        sizes = np.bincount(labels.ravel())[1:]
        masks = [labels == 1 + index for index in np.argsort(-sizes)[:_MOST_BODIES]]
        solid = view.points[labels > 0].astype(float)
        rest = view.sample(5, others)[0]
        flats = rest[~off_surfaces(rest, surfaces, view.camera[:3, 3])]
        things = describe([(view, mask) for mask in masks])
        return cls(
            view,
            surfaces,
            things,
            masks,
            solid[thinned(solid, 1.5 * SPACING)],
            flats[thinned(flats, 0.015)],
        )


def live_view(observation: Observation, camera: str | None) -> View:
    """From the named camera, or else the first that has depth, intrinsics and a pose."""
    cameras = observation.cameras or {}
    if camera is not None and camera not in cameras:
        raise Refused(
            f"There is no camera {camera!r}. The robot has: {', '.join(cameras) or 'none'}."
        )
    for frame in [cameras[camera]] if camera else cameras.values():
        if frame.depth is None or frame.intrinsics is None or frame.pose is None:
            continue
        if frame.depth.shape != frame.rgb.shape[:2] or (frame.intrinsics[:2] <= 0).any():
            raise Refused(
                "A camera's depth must have the size of its picture, and its focal lengths must "
                "be above 0."
            )
        if not frame.depth.any():
            raise Refused("The camera's depth has no readings, so the robot stays still.")
        return View.of(frame, placement(frame.pose)).shrunk(_LONGEST)
    raise Refused(
        f"rplusx needs a camera with depth, intrinsics and a pose, and {camera or 'each here'} "
        "lacks some of them. Send all three or, with a simulated robot, use --scene home."
    )
