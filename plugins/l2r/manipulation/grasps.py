"""Guesses at where to put the hand on a thing. Physics decides whether a guess holds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import mujoco
import numpy as np

from motorium.core.fields import Floats
from motorium.plugins.l2r.manipulation.hand import Synergy
from motorium.plugins.l2r.manipulation.items import BOX, CYLINDER, UP, Frame, Snapshot, turn
from motorium.plugins.l2r.manipulation.model import State
from motorium.plugins.l2r.manipulation.path import Arm

COUNT = 300

_VARIATION = 0.025
"""Of a grasp that nearly worked, as a part of the hand's widest opening."""
_POKING = 0.8
"""The doubt that puts a touch with shut fingers after the good grasps."""
_ROUND = 0.25
"""Fingers that stop this part of the radius short of a round thing's middle squeeze it out."""
_SPARE = (0.14, 0.45)
"""The least and most by which the hand opens past a thing's width, as a part of its widest."""


@dataclass(frozen=True)
class Grasp:
    tool: Frame
    synergy: Synergy
    width: float
    opening: float
    """0 for a touch with the fingers shut."""
    play: float
    """How far the hand may stop short and still have the thing between its fingertips."""

    def varied(self, arm: Arm, random: np.random.Generator) -> "Grasp":
        shift, turning, width = random.normal(0, _VARIATION, (3, 3))
        axes = turn(_unit(turning), 2 * float(np.linalg.norm(turning))) @ self.tool.axes
        tool = Frame(self.tool.position + arm.hand.widest * shift, axes)
        return replace(self, tool=tool, width=max(self.width + 2 * arm.hand.widest * width[0], 0))


@dataclass(frozen=True)
class Grasps:
    """Arrays with a row per guess."""

    centres: Floats
    closing: Floats
    approach: Floats
    widths: Floats
    spans: Floats
    """The width before the fingers close, which is more for two things that stand apart."""
    depths: Floats
    """How far the thing reaches from the centre towards the hand."""
    doubts: Floats
    """Lower is likelier to hold."""

    def take(self, index: int, arm: Arm, random: np.random.Generator) -> Grasp:
        hand, width, span = arm.hand, float(self.widths[index]), float(self.spans[index])
        synergy = hand.synergies[random.integers(len(hand.synergies))]
        opening = span and min(span + hand.widest * random.uniform(*_SPARE), hand.widest)
        across, ahead = self.closing[index], self.approach[index]
        position = self.centres[index] - across * synergy.middle(width + 0.4 * (opening - width))
        axes = np.column_stack([np.cross(across, ahead), across, ahead])
        return Grasp(
            Frame(position, axes), synergy, width, opening, self.depths[index] + 0.3 * hand.overhang
        )


def guess(
    arm: Arm, names: Sequence[str], seen: Snapshot, random: np.random.Generator, only_touch: bool
) -> Grasps:
    """Across one of an object's shapes, or two objects at once. The model must be at `seen`.

    What need only be touched may also be met from above with the fingers shut.
    """
    both = len(names) > 1
    grasps = _across_both(arm, names, seen, random) if both else _across_one(arm, names[0], random)
    fits = grasps.spans < (1 - 0.8 * _SPARE[0]) * arm.hand.widest
    if only_touch and not both:
        item, frame = arm.model.items[names[0]], seen.frames[names[0]]
        pokes = np.arange(COUNT) % 3 == 0
        scatter = _level(random) * item.girth(frame) * random.uniform(-0.8, 0.8, (COUNT, 1))
        grasps.centres[pokes] += scatter[pokes]
        grasps.centres[pokes, 2], grasps.depths[pokes] = item.top(frame), arm.hand.overhang
        grasps.closing[pokes], grasps.approach[pokes] = _level(random)[pokes], -UP
        grasps.widths[pokes], grasps.spans[pokes], fits[pokes] = 0.0, 0.0, True
        grasps.doubts[pokes] += _POKING
    return Grasps(*(values[fits] for values in vars(grasps).values()))


def in_hand(arm: Arm, state: State, seen: Snapshot, last: Grasp | None) -> Grasp:
    """The grasp that the hand has now."""
    hand, width = arm.hand, arm.hand.gap(state.qpos)
    opening = min(width + hand.widest * sum(_SPARE) / 2, hand.widest)
    return Grasp(seen.tool, last.synergy if last else hand.synergies[0], width, opening, 0.0)


def _unit(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)


def _dot(first: Floats, second: Floats) -> Floats:
    return (first * second).sum(axis=-1)


def _level(random: np.random.Generator) -> Floats:
    return _unit(random.normal(size=(COUNT, 3)) * [1, 1, 0])


def _approaches(closing: Floats, random: np.random.Generator, most: float) -> Floats:
    """Square to the closing axis: from straight above for some, and leaning for the others."""
    down = _unit(closing * closing[:, 2:] - UP + 1e-3 * np.cross(closing, _level(random)))
    lean = random.uniform(-most, most, (COUNT, 1)) * (random.random((COUNT, 1)) < 0.65)
    return down * np.cos(lean) + np.cross(closing, down) * np.sin(lean)


def _across_one(arm: Arm, name: str, random: np.random.Generator) -> Grasps:
    model, data, item = arm.model.model, arm.model.data, arm.model.items[name]
    geoms = random.choice(item.geoms, COUNT)
    kinds, halves = model.geom_type[geoms], model.geom_aabb[geoms, 3:]
    axes = data.geom_xmat[geoms].reshape(-1, 3, 3).transpose(0, 2, 1)
    """Each shape's axes, as rows."""
    rows, chosen = np.arange(COUNT), random.integers(3, size=COUNT)
    by_face = (kinds == BOX) | ((kinds == CYLINDER) & (chosen == 2))
    lying = (kinds == CYLINDER) & (np.abs(axes[:, 2, 2]) < 0.9)
    closing = np.where(lying[:, None], _unit(np.cross(axes[:, 2], UP)), _level(random))
    closing = np.where(by_face[:, None], axes[rows, chosen], closing) * random.choice(
        [-1, 1], (COUNT, 1)
    )
    widths = 2 * np.where(by_face, halves[rows, chosen], halves[:, 0])
    approach = _approaches(closing, random, np.pi / 2)

    long = np.where((kinds == BOX)[:, None], 1.0, (kinds == CYLINDER)[:, None] * UP)
    shift = random.uniform(-0.7, 0.7, (COUNT, 3)) * random.random((COUNT, 1)) * halves * long
    shift = np.einsum("ni,nij->nj", shift, axes)
    shift -= closing * _dot(shift, closing)[:, None]
    centres = data.geom_xpos[geoms] + shift
    firm = halves * np.where(by_face[:, None], 1.0, np.where(long, 1.0, _ROUND))
    depths = (firm / (np.abs(np.einsum("nij,nj->ni", axes, approach)) + 1e-9)).min(axis=1)
    depths += _dot(shift, approach)

    offsets = centres - data.xipos[item.body]
    if item.joint is None:  # Off its centre of mass, a thing swings in the fingers.
        doubts = 1.5 * np.linalg.norm(offsets * [1, 1, 0.4], axis=1) / arm.hand.widest
    else:  # A handle is where the thing sticks out towards its opening, or is far from its hinge.
        axis, from_hinge = data.xaxis[item.joint], centres - data.xanchor[item.joint]
        slides = model.jnt_type[item.joint] == mujoco.mjtJoint.mjJNT_SLIDE.value
        merit = offsets @ axis if slides else np.linalg.norm(np.cross(from_hinge, axis), axis=1)
        doubts = 1.5 * (merit.max() - merit) / item.radius
        doubts += slides * 0.5 * np.linalg.norm(np.cross(offsets, axis), axis=1) / item.radius
    return Grasps(
        centres, closing, approach, widths, widths, depths, doubts + 0.2 * widths / arm.hand.widest
    )


def _across_both(
    arm: Arm, names: Sequence[str], seen: Snapshot, random: np.random.Generator
) -> Grasps:
    """One behind the other between the fingers, or side by side."""
    items, frames = [arm.model.items[name] for name in names], [seen.frames[name] for name in names]
    line = frames[1].position - frames[0].position
    angles = np.arctan2(line[1], line[0]) + random.integers(4, size=COUNT) * np.pi / 2
    angles += random.normal(0, 0.1, COUNT)
    closing = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(COUNT)])
    points = np.vstack(
        [f.position + it.points @ f.axes.T for it, f in zip(items, frames, strict=True)]
    )
    radii = np.concatenate([item.radii for item in items])
    along = closing @ points.T
    near, far = (along - radii).min(axis=1), (along + radii).max(axis=1)
    centres = (frames[0].position + frames[1].position) / 2 + random.normal(
        0, 0.04 * arm.hand.widest, (COUNT, 3)
    )
    centres += closing * ((near + far) / 2 - _dot(centres, closing))[:, None]
    centres[:, 2] = min(frame.position[2] for frame in frames)
    widths = (far - near) * random.uniform(0.55, 1, COUNT)
    lowest_top = min(it.top(f) for it, f in zip(items, frames, strict=True))
    approach = _approaches(closing, random, 0.3)
    return Grasps(
        centres, closing, approach, widths, far - near, lowest_top - centres[:, 2], np.zeros(COUNT)
    )
