"""Packs tokens into the rows that the network reads.

Attention costs by the row, so tokens that always go together share one. A body has a row for its
root, and one for each driven joint with its motor and the links fixed to it. A moment of a motion
has a row for its targets and the tools' states. Lengths are in metres, and masses, torques and
speeds are logarithms. The frame is that of the motions.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from motorium.core.fields import Floats
from motorium.core.geometry import rotation_matrix
from motorium.plugins.codesign.simulation.course import KNOT, TURN_WORTH, Course
from motorium.plugins.codesign.simulation.performance import Performance
from motorium.plugins.codesign.tokens.tables import FIXED, SLIDE, Body, inverse, matrices

MOMENTS, PARTS_OF_A_MOMENT = 8, 4
"""A motion is cut into so many equal spans, and each has a few targets to stand for it."""

BODY, LOAD, TARGET, ERROR, STATE, AIM = 24, 4, 47, 5, 15, 14
"""The widths of: a part, and how hard it works; a target, and how it is missed; and, for
control, a joint's state, and the way to the target."""
HAND = 22
OUT_OF_ORDER = 2.0
"""Stands for the time of a target, in a view that mixes several motions."""
ACTION_SCALE = 3.0
PRESENT, PLACE, AXIS, TIP = 0, slice(1, 4), slice(4, 7), slice(7, 10)

_METRE_UNIT, _RADIAN_UNIT, _LOAD_UNIT = 0.004, 0.03, 0.1
"""Below these an error or a load is encoded in proportion, and above them by its logarithm."""


def slots_of(names: Sequence[str], joints: Sequence[str]) -> list[int]:
    """The row of each named joint, in a space that has these joints."""
    return [1 + joints.index(name) for name in names]


def body_rows(body: Body, joints: Sequence[str], frame: Floats) -> Floats:
    """The root's row holds its pose. The others are along its axes, with every joint at zero."""
    link_poses, joint_poses = body.poses()
    root, driven = joint_poses[0], body.motors["joint"]
    if body.joints["kind"][0] == SLIDE:  # A wheeled base's first joint points along its drive.
        root = link_poses[0]
    back = inverse(root)
    link_poses, joint_poses = back @ link_poses, back @ joint_poses
    own = np.array(slots_of(body.joints["name"][driven], joints))
    slots, carriers = np.zeros(len(body.links), int), body.joints["parent"]
    slots[driven] = own
    for link in np.flatnonzero((body.joints["kind"] == FIXED) & (carriers >= 0)):
        slots[link] = slots[carriers[link]]
    rows, anchors = np.zeros((1 + len(joints), BODY)), np.zeros((1 + len(joints), 3))
    anchors[own] = joint_poses[driven, :3, 3]
    rows[own, PRESENT] = 1
    rows[own, PLACE] = anchors[own] - anchors[np.where(driven > 0, slots[carriers[driven]], 0)]
    rows[own, AXIS] = joint_poses[driven, :3, 2]
    tips = np.flatnonzero(body.links["tracked"])
    rows[slots[tips], TIP] = link_poses[tips, :3, 3] - anchors[slots[tips]]
    rows[own, 10] = body.joints["kind"][driven] == SLIDE
    rows[own, 11:13], rows[own, 13] = body.joints["range"][driven], body.joints["home"][driven]
    rows[own, 14] = np.log(body.motors["force_range"][:, 1])
    rows[own, 15] = np.log(body.motors["top_speed"])
    heavy = body.links[massive := np.flatnonzero(body.links["mass"])]
    centres = (link_poses[massive] @ heavy["inertia_pose"])[:, :3, 3]
    rows[slots[massive], 16] = np.log(heavy["mass"])
    rows[slots[massive], 17:20] = centres - anchors[slots[massive]]
    rows[slots[massive], 20] = np.sqrt(heavy["inertia"].sum(axis=1) / heavy["mass"])
    rows[slots[massive], 21:24] = heavy["size"]
    placed = inverse(matrices(frame[:3], rotation_matrix(frame[3:]))) @ root
    rows[0, PLACE], rows[0, AXIS], rows[0, TIP] = placed[:3, 3], placed[:3, 2], placed[:3, 0]
    return rows


def target_rows(course: Course, frame: Floats, payload: float) -> Floats:
    """A row for each part of each moment. A lone tool takes the second hand's place."""
    count, hands = MOMENTS * PARTS_OF_A_MOMENT, len(course.tools)
    edges = np.arange(count + 1) * (len(course.knots) - 1) / count
    at = ((edges[:-1] + edges[1:]) / 2).round().astype(int)
    turn, poses = rotation_matrix(frame[3:]), course.knots[at]
    w, x, y, z = np.moveaxis(poses[..., 3:], -1, 0)
    approach = np.stack([2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)], -1)
    across = np.stack([1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)], -1)
    surge = np.gradient(course.twists[..., :3], KNOT, axis=0)
    rates = np.dstack([course.speeds * [1, 1 / 3], np.linalg.norm(surge, axis=-1) / 10])
    peaks = np.maximum.reduceat(rates, edges[:-1:PARTS_OF_A_MOMENT].astype(int))
    vectors = [(poses[..., :3] - frame[:3]) * 5, approach, across, course.twists[at, :, :3]]
    vectors += [course.twists[at, :, 3:] / 3, surge[at] / 10]
    rows = np.zeros((count, TARGET))
    each = rows[:, : 2 * HAND].reshape(count, 2, HAND)[:, 2 - hands :]
    each[..., :18] = (np.stack(vectors, axis=2) @ turn).reshape(count, hands, 18)
    each[..., 15:18] = np.arcsinh(each[..., 15:18])
    each[..., 18:21], each[..., 21] = np.arcsinh(peaks).repeat(PARTS_OF_A_MOMENT, axis=0), 1
    rows[:, -3], rows[:, -2] = 3 * (frame[2] - 0.6), np.arcsinh(2 * payload)
    rows[:, -1] = np.linspace(-1, 1, count)
    return rows.clip(-8, 8)


def view_of_one(random: np.random.Generator, shape: tuple[int, ...] = ()) -> np.ndarray:
    """Target rows that stand for one motion: one from each moment."""
    parts = random.integers(PARTS_OF_A_MOMENT, size=(*shape, MOMENTS))
    return np.arange(MOMENTS) * PARTS_OF_A_MOMENT + parts


def view_of_all(targets: Floats, random: np.random.Generator) -> list[int]:
    """Target rows that stand for several motions: each as unlike those before it as can be."""
    weights = np.tile(np.repeat([1, 1.2, 0.6, 0.2, 0.2, 0.2, 1, 0], [3] * 7 + [1]), 2)
    places = targets[:, : 2 * HAND] * weights
    distances, picked = np.square(places - places[random.integers(len(places))]).sum(axis=1), []
    for _ in range(MOMENTS):
        picked.append(int((distances * random.uniform(0.6, 1, len(places))).argmax()))
        further = np.square(places - places[picked[-1]]).sum(axis=1)
        distances = np.minimum(distances, further) if len(picked) > 1 else further
    return picked


def error_rows(performance: Performance) -> Floats:
    """By moment: each hand's position error, each hand's angle error, and touching."""
    steps, hands = performance.position_error.shape
    edges = np.arange(MOMENTS) * steps // MOMENTS
    lengths = np.maximum(np.diff([*edges, steps]), 1)[:, None]
    rows = np.zeros((MOMENTS, ERROR))
    for end, errors, unit in (
        (2, performance.position_error, _METRE_UNIT),
        (4, performance.angle_error, _RADIAN_UNIT),
    ):
        rows[:, end - hands : end] = np.arcsinh(np.add.reduceat(errors, edges) / lengths / unit) / 2
    rows[:, 4:] = 2 * np.add.reduceat(performance.touching[:, None], edges) / lengths
    return rows


def load_rows(performance: Performance, slots: Sequence[int], count: int) -> Floats:
    """By part: torque and speed, typical and peak. The root's holds the mass and the size."""
    p, rows = performance, np.zeros((count, LOAD))
    rows[slots] = np.array([p.torque, p.peak_torque, p.speed, p.peak_speed]).T
    rows[0, :2] = p.mass, p.size
    return np.arcsinh(rows / _LOAD_UNIT)


def predicted_performance(errors: Any, loads: Any, hands: int) -> Performance:
    """What tensors of error rows and load rows say."""
    misses, loads = (
        (2 * errors[..., :4]).clamp(max=7).sinh(),
        loads.clamp(max=9).sinh() * _LOAD_UNIT,
    )
    # A prediction can dip below zero, and must not gain by it nor lose its gradient.
    misses = (misses + (misses**2 + 0.01).sqrt()) / 2
    return Performance(
        misses[..., 2 - hands : 2] * _METRE_UNIT,
        misses[..., 4 - hands : 4] * _RADIAN_UNIT,
        (errors[..., 4] / 2).clamp(0, 1),
        *loads[..., 1:, :].clamp(min=0).unbind(-1),
        *loads[..., 0, :2].unbind(-1),
    )


def control_rows(
    errors: Floats, jacobian: Floats, room: Floats, strides: Floats
) -> tuple[Floats, Floats, Floats]:
    """The joints' states, the way to the targets, and the size of step that an action of 1 is.

    `errors` and `jacobian` are the tools' rows of a `Solver`; the second is where each link is, as
    a screw about the tools. `room` is the way to each limit, and `strides` the longest steps. Any
    leading axes are a batch.
    """
    batch, rows = errors.shape[:-1], errors.shape[-1]
    distance = np.sqrt(np.square(errors).sum(axis=-1, keepdims=True) + 0.003**2)
    aim, states = np.zeros((*batch, AIM)), np.zeros((*batch, room.shape[-2], STATE))
    aim[..., 12 - rows : 12], aim[..., 12:13] = 2 * errors / distance, np.log(distance / 0.02)
    aim[..., 13] = rows / 6 - 1
    # In the axes of the world, which a network does not find easy, so each screw is also given
    # along the error itself.
    screws = jacobian.swapaxes(-1, -2) / TURN_WORTH / 2
    states[..., 12 - rows : 12] = screws
    unit = 3 * distance
    states[..., 12] = (screws * (errors / distance)[..., None, :]).sum(axis=-1) * 2
    states[..., 13:15] = np.tanh(np.minimum(0.6 * room, strides[..., None]) / unit[..., None] / 2)
    return states, aim, unit


def opposite(states: Floats, aim: Floats) -> tuple[Floats, Floats]:
    """The rows for the opposite error, with each joint's two limits exchanged."""
    swapped = states[..., [*range(13), 14, 13]]
    return swapped * ([1] * 12 + [-1, 1, 1]), aim * ([-1] * 12 + [1, 1])
