"""Finds, in a live view, the DINO keypoints that the retrieved clips have in common.

Descriptors alone slide about on plain or symmetric things, so each clip's thing is fitted to the
view as a whole, upright. The keypoints are the patches on which those fits agree.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from motorium.core.fields import Floats
from motorium.core.geometry import wrap_angle
from motorium.core.vision.clouds import Indices, about_vertical, moved
from motorium.plugins.rplusx.things import Thing

COUNT = 6
"""Keypoints on each thing."""

_PATCHES, _YAWS, _BODIES = 72, 12, 3
_STIFFNESS = (60, 150, 300, 500, 500, 500)
"""What a square metre of misfit costs in likeness, at each step of a fit."""
_COLOUR, _TURNING = 0.15, 0.012
"""What a unit of difference in hue costs, and a radian from the handiest yaw."""
_LOCAL = 0.04


@dataclass(frozen=True)
class Sought:
    """A thing in one clip."""

    thing: Thing
    focus: Floats | None = None
    """The point of it that must be right, if the live one has another size."""


@dataclass(frozen=True)
class Fit:
    placement: Floats
    """From the clip to the live view."""
    likeness: float
    matched: Indices
    """Patches of the live body."""
    strengths: Floats

    @property
    def yaw(self) -> float:
        return float(np.arctan2(self.placement[1, 0], self.placement[0, 0]))

    def turned(self, axis: Floats, yaw: float) -> Floats:
        """The placement with another yaw, which takes one point of the clip to the same spot."""
        return about_vertical(yaw, axis, moved(self.placement, axis))


@dataclass(frozen=True)
class Found:
    body: Thing
    fits: list[Fit]
    """One for each clip."""

    @property
    def likeness(self) -> float:
        return float(np.mean(sorted(fit.likeness for fit in self.fits)[len(self.fits) // 2 :]))

    def keypoints(self) -> Floats:
        """In the live view: patches that most clips match well, and that lie far apart."""
        votes = np.zeros((len(self.fits), len(self.body.patches)))
        for row, fit in zip(votes, self.fits, strict=True):
            np.maximum.at(row, fit.matched, fit.strengths)
        points = self.body.patches[
            np.argsort(-votes.sum(axis=0))[: max(3 * COUNT, votes.any(axis=0).sum() // 2)]
        ]
        chosen = [points[0]]
        while len(chosen) < COUNT:
            gaps = np.linalg.norm(points[:, None] - chosen, axis=2).min(axis=1)
            chosen.append(points[gaps.argmax()])
        return np.array(chosen)


def _hues(thing: Thing) -> Floats:
    return thing.colours / (thing.colours.sum(axis=1, keepdims=True) + 0.15)


def _likenesses(thing: Thing, some: Indices, body: Thing) -> Floats:
    hues = np.abs(_hues(thing)[some, None] - _hues(body)).sum(axis=2)
    return thing.descriptors[some] @ body.descriptors.T - (_COLOUR * hues).astype(np.float32)


def _spread(thing: Thing) -> Indices:
    return np.unique(np.linspace(0, len(thing.patches) - 1, _PATCHES).round().astype(int))


def _fit(sought: Sought, body: Thing, handy: float) -> Fit:
    """Alternates between matching patches and moving the thing, from a dozen yaws at once."""
    some = _spread(sought.thing)
    if sought.focus is not None:
        nearest = np.linalg.norm(sought.thing.patches - sought.focus, axis=1).argsort()
        some = np.union1d(some, nearest[: _PATCHES // 2])
    alike, middle = _likenesses(sought.thing, some, body), body.patches.mean(axis=0)
    source, target = sought.thing.patches[some], (body.patches - middle).astype(np.float32)
    centre = source.mean(axis=0)
    local, best = source - centre, target[alike.argmax(axis=1)]
    crowd = np.exp(-np.square(best[:, None] - best).sum(axis=2) / (2 * sought.thing.radius**2))
    crowd *= np.exp(8 * alike.max(axis=1))
    crowd = crowd[crowd.sum(axis=1).argmax()]
    yaws = handy + np.linspace(-np.pi, np.pi, _YAWS, endpoint=False)
    shifts = np.tile(crowd @ best / crowd.sum(), (_YAWS, 1))
    flat = local[:, 0] + 1j * local[:, 1]

    def turned() -> Floats:
        spun = np.exp(1j * yaws)[:, None] * flat
        return np.stack([spun.real, spun.imag, 0 * spun.real + local[:, 2]], axis=-1)

    for stiffness in _STIFFNESS:
        at = (turned() + shifts[:, None]).astype(np.float32)
        scores = (2 * stiffness * at) @ target.T
        scores += alike - stiffness * np.square(target).sum(axis=1)
        matched = scores.argmax(axis=2)
        strengths = np.take_along_axis(scores, matched[..., None], 2)[
            ..., 0
        ] - stiffness * np.square(at).sum(axis=2)
        weights = np.exp(4 * strengths.clip(-2))
        weights /= weights.sum(axis=1, keepdims=True)
        theirs = target[matched]
        mean = (weights[..., None] * theirs).sum(axis=1, keepdims=True)
        offsets = (theirs - mean)[..., 0] + 1j * (theirs - mean)[..., 1]
        yaws = np.angle((weights * offsets * flat.conj()).sum(axis=1) + 1e-12 * np.exp(1j * yaws))
        shifts = (weights[..., None] * (theirs - turned())).sum(axis=1)
    likeness = strengths.clip(0.2).mean(axis=1)
    pick = int(np.argmax(likeness - _TURNING * np.abs([wrap_angle(it - handy) for it in yaws])))
    shift = shifts[pick]
    if sought.focus is not None:
        near = weights[pick] * (
            np.exp(-np.square(source - sought.focus).sum(axis=1) / (2 * _LOCAL**2)) + 0.01
        )
        shift = near @ (theirs[pick] - turned()[pick]) / near.sum()
    placement = about_vertical(yaws[pick], centre, shift + middle)
    # Half is for how well patches match anywhere, since a cloth keeps no shape.
    overall = float(likeness[pick] + alike.max(axis=1).mean()) / 2
    return Fit(placement, overall, matched[pick], strengths[pick])


def find(
    wanted: Sequence[Sought],
    bodies: Sequence[Thing],
    handy_yaws: Callable[[Thing], Sequence[float]],
    taken: Thing | None = None,
) -> Found | None:
    """The body that all the clips fit best, if any is there to try."""
    free = [body for body in bodies if body is not taken]

    def resemblance(body: Thing) -> float:
        return float(
            np.mean(
                [_likenesses(it.thing, _spread(it.thing), body).max(axis=1).mean() for it in wanted]
            )
        )

    rough = list(map(resemblance, free))
    likely = [free[i] for i in np.argsort(rough)[::-1][:_BODIES] if rough[i] > max(rough) - 0.12]
    found = (
        Found(body, [_fit(it, body, yaw) for it, yaw in zip(wanted, handy_yaws(body), strict=True)])
        for body in likely
    )
    return max(found, key=lambda each: each.likeness, default=None)
