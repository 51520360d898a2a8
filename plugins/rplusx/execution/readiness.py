"""Whether the thing in view is as it was when the clips began, or the work is done already."""

from collections.abc import Sequence

import numpy as np

from motorium.core import Refused
from motorium.core.fields import Floats
from motorium.core.vision.clouds import moved
from motorium.core.vision.surfaces import support
from motorium.plugins.rplusx import keypoints
from motorium.plugins.rplusx.demonstration import Demonstration
from motorium.plugins.rplusx.execution.surroundings import Surroundings
from motorium.plugins.rplusx.keypoints import Found, Sought
from motorium.plugins.rplusx.retrieval.captions import Caption
from motorium.plugins.rplusx.things import Thing

_ALONE = 1.3
"""A body that is no more than so many times as wide as a thing holds nothing else."""
_HOLDS = 0.55
"""From this, the body that a thing is part of may be the place where it is to go."""
_LOW = 0.02
_BETTER = 0.03
"""By which clips of the opposite action must fit better."""
_GLOWS, _BRIGHTER = 0.8, 1.3
_SLID = 0.4
"""The share of a part's travel by which its body may differ in length from the clip's."""


def require_undone(
    shown: Sequence[Demonstration],
    opposite: Sequence[Demonstration],
    found: Found,
    here: Surroundings,
    caption: Caption,
) -> None:
    best, fit = max(zip(shown, found.fits, strict=True), key=lambda it: it[1].likeness)
    effects = set(caption.effects)
    if best.carries:
        alone = found.body.radius < _ALONE * best.thing.radius
        # A lid is as wide as its pot, so only its height tells.
        if alone and (
            "out" in effects
            or ("off" in effects and _is_low(best, fit.placement, found.body, here))
        ):
            raise Refused(
                f"The {caption.thing} is not in or on the {caption.holder or 'holder'}, so the "
                "robot stays still."
            )
        return
    sought = [Sought(it.thing, it.work.points[0]) for it in opposite]
    rival = sought and keypoints.find(sought, [found.body], lambda _: [fit.yaw] * len(sought))
    outward = ("open" in effects) - ("close" in effects)
    signs = (
        rival and rival.likeness > found.likeness + _BETTER,
        outward and outward * _excess(best, fit.placement, found.body) > _SLID,
        "light" in effects and _glow(found.body) > max(_GLOWS, _BRIGHTER * _glow(best.thing)),
    )
    if any(signs):
        raise _done_already(caption)


def require_unplaced(
    shown: Demonstration,
    body: Thing,
    places: Sequence[Sought],
    yaws: Sequence[float],
    apart: Found | None,
    caption: Caption,
) -> None:
    """`body` holds the thing, and `apart` is the best place among the other bodies."""
    if body.radius > _ALONE * shown.thing.radius or "close" in caption.effects:
        beneath = keypoints.find(places, [body], lambda _: yaws)
        if beneath and beneath.likeness > max(apart.likeness if apart else 0, _HOLDS):
            raise _done_already(caption)


def _done_already(caption: Caption) -> Refused:
    return Refused(
        f"The {caption.thing} looks as if that were done already, so the robot stays still."
    )


def _glow(thing: Thing) -> float:
    """The brightness of its brighter parts, from 0 to 1."""
    return float(np.percentile(thing.colours.mean(axis=1), 85))


def _is_low(shown: Demonstration, placement: Floats, body: Thing, here: Surroundings) -> bool:
    bottom = moved(placement, shown.thing.points)[:, 2].min()
    table = support(here.surfaces, body.centre)
    return table is not None and bottom - table < max(shown.thing.points[:, 2].min() / 2, _LOW)


def _excess(shown: Demonstration, placement: Floats, body: Thing) -> float:
    """How much longer a body is than the clip's, along the way that its part slides, in travels."""
    start, end = moved(placement, shown.work.points[[0, -1]])
    way = (end - start) / np.square(end - start).sum()
    live, own = (
        np.ptp(np.percentile(points @ way, [2, 98]))
        for points in (body.points, moved(placement, shown.thing.points))
    )
    return float(live - own)
