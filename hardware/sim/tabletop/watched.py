"""The tabletop as a lab has it: a camera, tags on the table and the furniture, and no poses."""

from collections.abc import Iterator, Mapping

import numpy as np

from motorium.core import Embodiment, Observation, Robot, Scene
from motorium.core.fields import Floats
from motorium.core.geometry import compose, flat_pose, invert, looking_at
from motorium.core.physics.arms import Reach, reach_of
from motorium.core.physics.inverse_kinematics import InverseKinematics
from motorium.core.scene import FixedCamera, Furniture, Perception, TableTag, Tag, TaggedObject
from motorium.hardware.perception.tags import WITH_MARGIN, picture
from motorium.hardware.sim.look import Look, Sticker
from motorium.hardware.sim.robot import SimRobot
from motorium.hardware.sim.tabletop import things
from motorium.hardware.sim.tabletop.layout import size_for, tabletop, tabletop_robot
from motorium.hardware.sim.tabletop.things import scaled

CAMERA = "overhead"

_PIXELS, _FOCAL = (1280, 720), 780.0
_EYE, _SUBJECT, _ASKEW = np.array([0.8, 0, 1.0]), np.array([0.45, 0, 0]), 0.02
_TABLE_TAGS = ((0.03, -0.7), (0.03, 0.7), (0.83, 0.16), (0.83, -0.16))
_PARKED = np.array([0.36, 0, 0.32])
"""These places are in reaches, from the foot of the arm. The parked tool hides nothing."""

_Places = Mapping[int, tuple[float, float, float, float]]
"""For each tag that faces up, its size and its place at full size."""
_FURNITURE: dict[str, tuple[str, _Places, _Places]] = {
    "cabinet": (
        "drawer",
        {4: (0.07, 0.0, 0, 0.108)},
        {5: (0.048, -0.14, 0.112, 0.084), 6: (0.048, -0.14, -0.112, 0.084)},
    ),
    "sink": (
        "faucet",
        {7: (0.056, 0.11, 0, 0), 8: (0.056, 0.04, -0.08, 0)},
        {9: (0.048, 0.045, 0, 0.014)},
    ),
}
"""The moving part, the fixed tags and those on the part. A camera across the table cannot see the
drawer's face, so its tags are on tabs that stand out from the top corners of its front."""


def under_the_camera(robot: Robot, seed: int) -> SimRobot:
    """The robot at a table that is laid by the seed."""
    arm, random = tabletop_robot(robot), np.random.default_rng(seed)
    stage_watched(arm, tabletop(arm.embodiment, random), random)
    arm.place(random, posture=parked(arm.embodiment))
    arm.starts_in_place = True
    return arm


def stage_watched(arm: SimRobot, layout: Scene, random: np.random.Generator) -> None:
    """Put an arm in a tabletop layout of which it is told only what a lab would tell."""
    reach, size = reach_of(arm.embodiment), size_for(arm.embodiment)
    eye, subject = (
        _about(reach, place + random.uniform(-_ASKEW, _ASKEW, 3)) for place in (_EYE, _SUBJECT)
    )
    intrinsics = np.array([_FOCAL, _FOCAL, *(np.array(_PIXELS) - 1) / 2])
    camera = FixedCamera(
        pose=looking_at(eye, subject), intrinsics=intrinsics, size=_PIXELS, depth=True
    )
    perception = Perception(
        names=tuple(things.LOOSE),
        table_tags=tuple(
            TableTag(id=index, size=0.07 * size, pose=flat_pose(*_about(reach, np.append(at, 0))))
            for index, at in enumerate(_TABLE_TAGS)
        ),
        furniture={name: _furniture(name, size) for name in _FURNITURE},
    )
    scene = layout.model_copy(update={"cameras": {CAMERA: camera}, "perception": perception})
    arm.stage(scene, Look(stickers=tuple(_stickers(perception, layout)), facets=(28, 12)))


def parked(body: Embodiment) -> Floats:
    """Joint positions that draw the hand back from the table."""
    kinematics = InverseKinematics(body)
    kinematics.start_from(Observation(time=0), body.home)
    pose = np.concatenate([_about(reach_of(body), _PARKED), kinematics.pose("tool")[3:]])
    return kinematics.solve({"tool": pose})


def _about(reach: Reach, place: Floats) -> Floats:
    return np.append(reach.shoulder[:2], 0) + reach.length * place


def _furniture(name: str, size: float) -> Furniture:
    part, fixed_tags, moving_tags = _FURNITURE[name]
    fixtures, thing = {
        "cabinet": (things.CABINET, things.DRAWER),
        "sink": (things.SINK, things.FAUCET),
    }[name]
    return Furniture(
        tags=_tags(fixed_tags, size),
        fixtures={key: scaled(solid, size) for key, solid in fixtures.items()},
        objects={part: TaggedObject(**dict(scaled(thing, size)), tags=_tags(moving_tags, size))},
    )


def _tags(places: _Places, size: float) -> tuple[Tag, ...]:
    return tuple(
        Tag(id=tag, size=size * side, pose=flat_pose(*size * np.array(at)))
        for tag, (side, *at) in places.items()
    )


def _stickers(perception: Perception, layout: Scene) -> Iterator[Sticker]:
    def sticker(tag: TableTag, pose: Floats, on: str | None = None) -> Sticker:
        return Sticker(picture(tag.id), WITH_MARGIN * tag.size, pose, on)

    yield from (sticker(tag, tag.pose) for tag in perception.table_tags if tag.pose is not None)
    for piece in perception.furniture.values():
        ((name, part),) = piece.objects.items()
        frame = compose(layout.objects[name].pose, invert(part.pose))
        yield from (sticker(tag, compose(frame, tag.pose)) for tag in piece.tags)
        yield from (sticker(tag, tag.pose, name) for tag in part.tags)
