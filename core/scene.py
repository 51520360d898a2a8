"""What a robot is told of its surroundings."""

from collections import Counter
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from motorium.core.fields import (
    Floats,
    Fraction,
    Intrinsics,
    Name,
    Number,
    Point,
    Pose,
    Positive,
    Record,
    origin,
)
from motorium.core.geometry import rotation_matrix

MAX_ITEMS = 256
MAX_PARTS = 32
MAX_NAMES = 64
TAG_IDS = 587
TABLE = "table"
"""The fixture whose top things stand on."""

_Pixels = Annotated[int, Field(ge=1, le=8192)]
_SIZES = {
    "box": ("length", "width", "height"),
    "cylinder": ("diameter", "height"),
    "sphere": ("diameter",),
}


class Solid(Record):
    """A primitive shape centred on its pose. A cylinder stands along z."""

    shape: Literal["box", "cylinder", "sphere"]
    size: tuple[Positive, ...]
    """Full extents in metres: a box's x, y and z; diameter and height; or diameter."""
    pose: Pose = Field(default_factory=origin)
    colour: tuple[Fraction, Fraction, Fraction] = (0.6, 0.6, 0.6)

    @model_validator(mode="after")
    def _size_fits_shape(self) -> Self:
        if len(self.size) != len(_SIZES[self.shape]):
            raise ValueError(f"a {self.shape}'s size is [{', '.join(_SIZES[self.shape])}]")
        return self

    def contains(self, point: Floats) -> bool:
        local = 2 * np.abs((point - self.pose[:3]) @ rotation_matrix(self.pose[3:]))
        if self.shape == "cylinder":
            local = np.array([np.hypot(local[0], local[1]), local[2]])
        elif self.shape == "sphere":
            local = np.array([np.linalg.norm(local)])
        return bool((local <= self.size).all())


class ObjectJoint(Record):
    """The one way in which a mounted object, such as a drawer, moves. Its pose is when shut."""

    kind: Literal["hinge", "slide"]
    axis: Point
    """In the object's frame, like `anchor`."""
    anchor: Point = Field(default_factory=lambda: np.zeros(3))
    travel: Positive
    """From shut to open, in radians or metres."""
    opening: Fraction = 0.0
    """How far open it starts."""


class SceneObject(Solid):
    """A thing that can move: freely, or along its joint."""

    mass: Positive
    joint: ObjectJoint | None = None
    parts: tuple[Solid, ...] = Field(default=(), max_length=MAX_PARTS)
    """More shapes, such as a handle, posed in the object's frame. They add no mass."""
    markings: tuple[Solid, ...] = Field(default=(), max_length=MAX_PARTS)
    """The same, but only drawn."""


class Floor(Record):
    """The plane z = 0."""

    friction: Annotated[Number, Field(gt=0, le=10)] | None = None
    """Against everything. Unless it is given, the robot's model decides."""


class FixedCamera(Record):
    """A camera that stands in the room."""

    pose: Pose
    intrinsics: Intrinsics
    """[fx, fy, cx, cy] in pixels."""
    size: tuple[_Pixels, _Pixels] | None = None
    """Width and height. A simulator draws the cameras that have one."""
    depth: bool = False


class TableTag(Record):
    """An AprilTag of the family tag36h11 that lies flat on the table."""

    id: Annotated[int, Field(ge=0, lt=TAG_IDS)]
    size: Positive
    """The side of its black square, in metres."""
    pose: Pose | None = None
    """If it has been measured. Such tags place a camera that does not know its own pose."""


class Tag(TableTag):
    """An AprilTag on a thing."""

    pose: Pose
    """Of its middle, in the thing's frame: x to the right as printed, y up, and z out of it."""


class TaggedObject(SceneObject):
    """An object of a known shape, which is found by its tags."""

    tags: tuple[Tag, ...] = Field(min_length=1, max_length=MAX_PARTS)


class Furniture(Record):
    """A thing that stays put, in its own frame, whose plane z = 0 is the table's top."""

    tags: tuple[Tag, ...] = Field(min_length=1, max_length=MAX_PARTS)
    fixtures: dict[Name, Solid] = Field(default_factory=dict, max_length=MAX_PARTS)
    objects: dict[Name, TaggedObject] = Field(default_factory=dict, max_length=MAX_PARTS)
    """Its drawers, doors and levers, each with a joint."""


class Perception(Record):
    """What a lab tells a Perceiver. It holds no object's place."""

    camera: Name | None = None
    """By default one with depth, and of those the one with the most pixels."""
    names: tuple[Name, ...] | None = Field(default=None, max_length=MAX_NAMES)
    """The untagged things to look for. By default, household things; with `[]`, none."""
    table_tags: tuple[TableTag, ...] = Field(default=(), max_length=MAX_PARTS)
    objects: dict[Name, TaggedObject] = Field(default_factory=dict, max_length=MAX_PARTS)
    furniture: dict[Name, Furniture] = Field(default_factory=dict, max_length=MAX_PARTS)

    @model_validator(mode="after")
    def _tells_things_apart(self) -> Self:
        pieces = self.furniture.values()
        mounted = [item for piece in pieces for item in piece.objects.items()]
        for name, thing in mounted:
            if not thing.joint:
                raise ValueError(f"{name} is part of furniture, so it needs a joint")
        for name, thing in self.objects.items():
            if thing.joint:
                raise ValueError(f"{name} has a joint, so it belongs under furniture")
        things = [*self.objects.items(), *mounted]
        tags = [*self.table_tags, *(tag for it in pieces for tag in it.tags)]
        ids = [tag.id for tag in tags] + [tag.id for _, it in things for tag in it.tags]
        fixed = [TABLE, *(name for piece in pieces for name in piece.fixtures)]
        for kind, used in (("tag", ids), ("name", fixed + [name for name, _ in things])):
            if twice := [item for item, count in Counter[object](used).items() if count > 1]:
                raise ValueError(f"the {kind} {twice[0]} is used twice")
        return self


class Scene(Record):
    """A floor, unless it says more."""

    floor: Floor | None = Field(default_factory=Floor)
    fixtures: dict[Name, Solid] = Field(default_factory=dict, max_length=MAX_ITEMS)
    objects: dict[Name, SceneObject] = Field(default_factory=dict, max_length=MAX_ITEMS)
    keep_out: dict[Name, Solid] = Field(default_factory=dict, max_length=MAX_ITEMS)
    """The robot is stopped when its base or an end effector enters one of these."""
    cameras: dict[Name, FixedCamera] = Field(default_factory=dict, max_length=MAX_ITEMS)
    stations: dict[Name, Pose] = Field(default_factory=dict, max_length=MAX_ITEMS)
    """Where a wheeled base parks to work. The floor between the points half a metre behind them
    is clear."""
    perception: Perception | None = None
    """Says that the objects must be seen: the robot reports none, and a Perceiver finds them."""
