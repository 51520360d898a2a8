"""The furniture and objects that tags have shown, and where each was last seen."""

from dataclasses import dataclass

import numpy as np

from motorium.core.fields import Floats
from motorium.core.scene import Perception, SceneObject, Solid, Tag, TaggedObject
from motorium.core.vision.clouds import View, placement, pose_of
from motorium.hardware.perception.patch import Body
from motorium.hardware.perception.placing import (
    MISFIT,
    Marks,
    free_placement,
    joint_opening,
    opened,
)
from motorium.hardware.perception.solids import BOX, row, rows_of
from motorium.hardware.perception.tags import WITH_MARGIN, Corners

_CARD = 0.002


def _cards(tags: tuple[Tag, ...]) -> Floats:
    """A tag may be on a card that stands out, which must not be taken for another thing."""
    rows = np.array([row(BOX, (*[WITH_MARGIN * it.size] * 2, _CARD), *it.pose[:3]) for it in tags])
    rows[:, 7:] = [placement(tag.pose)[:3, :3].ravel() for tag in tags]
    return rows


@dataclass
class TaggedThing:
    description: TaggedObject
    rest: Floats
    """Its placement: when shut if it has a joint, and otherwise when last seen."""
    opening: float = 0.0

    def __post_init__(self) -> None:
        self.rows = np.vstack([rows_of(self.description), _cards(self.description.tags)])

    @property
    def at(self) -> Floats:
        joint = self.description.joint
        return self.rest @ opened(joint, self.opening) if joint else self.rest

    def follow(self, corners: Corners, view: View, table: float) -> bool:
        """Whether one of its tags shows where it is."""
        marks = Marks.of(self.description.tags, corners, view)
        if marks is None:
            return False
        if joint := self.description.joint:
            opening = joint_opening(marks, joint, self.rest)
            self.opening = self.opening if opening is None else opening
            return opening is not None
        at = free_placement(marks, self.description, table)
        if fits := marks.misfit(at) < MISFIT:
            self.rest = at
        return fits

    def scene_object(self) -> SceneObject:
        fields = {key: value for key, value in self.description if key != "tags"}
        if joint := self.description.joint:
            fields["joint"] = joint.model_copy(update={"opening": self.opening})
        return SceneObject.model_validate(fields | {"pose": pose_of(self.rest)})


class Tagged:
    """A thing none of whose tags shows at the first look is not there."""

    def __init__(self, told: Perception, corners: Corners, view: View, table: float) -> None:
        self.fixtures: dict[str, Solid] = {}
        self.things: dict[str, TaggedThing] = {}
        self.cards: list[Body] = []
        for name, piece in told.furniture.items():
            if not (marks := Marks.of(piece.tags, corners, view)):
                continue
            frame = marks.level(height=table)
            marks.require_fit(frame, name)
            self.cards.append((_cards(piece.tags), frame))
            for key, solid in piece.fixtures.items():
                pose = pose_of(frame @ placement(solid.pose))
                self.fixtures[key] = solid.model_copy(update={"pose": pose})
            for key, part in piece.objects.items():
                start = part.joint.opening if part.joint else 0
                self.things[key] = TaggedThing(part, frame @ placement(part.pose), start)
                self.things[key].follow(corners, view, table)
        for name, description in told.objects.items():
            if marks := Marks.of(description.tags, corners, view):
                at = free_placement(marks, description, table)
                marks.require_fit(at, name)
                self.things[name] = TaggedThing(description, at)
