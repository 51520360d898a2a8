"""The Perceiver that works from one camera: tags first, and then depth and the detector."""

from dataclasses import replace

import numpy as np

from motorium.core import (
    CameraFrame,
    Embodiment,
    InvalidInput,
    Observation,
    Perceiver,
    Refused,
    Scene,
    Sighting,
)
from motorium.core.fields import Floats
from motorium.core.scene import TABLE, Perception, Solid
from motorium.core.vision.clouds import View, inverse, placement, pose_of
from motorium.hardware.perception.hands import Hands
from motorium.hardware.perception.naming import Namer
from motorium.hardware.perception.patch import Body
from motorium.hardware.perception.placing import MISFIT, Marks
from motorium.hardware.perception.solids import rows_of
from motorium.hardware.perception.survey import survey
from motorium.hardware.perception.table import find_table
from motorium.hardware.perception.tagged import Tagged
from motorium.hardware.perception.tags import SQUARE, Corners, find_tags
from motorium.hardware.perception.tracking import Tracker


class CameraPerceiver(Perceiver):
    """`scene.perception` tells it of the tags, and of the names to look for."""

    def __init__(self, robot: Embodiment, scene: Scene) -> None:
        self._scene, self._told = scene, scene.perception or Perception()
        self._hands, self._camera = Hands(robot), self._told.camera
        self._stands: Floats | None = None
        """The camera's placement, when tags have given it."""
        self._tracker: Tracker | None = None

    def survey(self, observation: Observation, instruction: str = "") -> Scene:
        self._hands.update(observation)
        view, corners = self._look(observation)
        self._table = table = find_table(self._scene, corners, view)
        self._tagged = tagged = Tagged(self._told, corners, view, table.height)
        fixtures = {TABLE: table.solid, **self._scene.fixtures, **tagged.fixtures}
        objects = {name: thing.scene_object() for name, thing in tagged.things.items()}
        self._fixed = [*map(_body, fixtures.values()), *tagged.cards]
        pieces = self._told.furniture
        described = [
            *pieces,
            *self._told.objects,
            *(n for it in pieces.values() for n in it.objects),
        ]
        namer, named = Namer(self._told.names, instruction, [*fixtures, *described]), {}
        if view.depth.any():
            robot, taken = self._hands.figure, [*fixtures, *described]
            found = survey(table.corrected(view), table, self._known(), robot, namer, taken)
            fixtures, named = fixtures | found.obstacles, found.named
            self._fixed += map(_body, found.obstacles.values())
        self._tracker = Tracker(named, table, self._hands, namer, observation.time)
        objects |= {name: find.scene_object() for name, find in named.items()}
        update = {"fixtures": fixtures, "objects": objects, "perception": None}
        return self._scene.model_copy(update=update)

    def locate(self, observation: Observation) -> Sighting:
        if self._tracker is None:
            raise InvalidInput("Nothing has been surveyed. Call `survey` before `locate`.")
        self._hands.update(observation)
        view, corners = self._look(observation)
        seen = Sighting()
        for name, thing in self._tagged.things.items():
            shown = thing.follow(corners, view, self._table.height)
            if shown and not self._hands.at(thing.rows[: -len(thing.description.tags)], thing.at):
                seen.objects[name] = pose_of(thing.at)
                if thing.description.joint:
                    seen.object_joints[name] = thing.opening
        if view.depth.any():
            found = self._tracker.follow(
                self._table.corrected(view), self._known(), observation.time
            )
            seen.objects.update({name: pose_of(at) for name, at in found.items()})
        return seen

    def _known(self) -> list[Body]:
        return [*self._fixed, *((it.rows, it.at) for it in self._tagged.things.values())]

    def _look(self, observation: Observation) -> tuple[View, Corners]:
        name, frame = self._frame(observation.cameras or {})
        told = self._scene.cameras.get(name)
        intrinsics = told.intrinsics if frame.intrinsics is None and told else frame.intrinsics
        if intrinsics is None or (intrinsics[:2] <= 0).any():
            raise InvalidInput(
                f"The camera {name} needs intrinsics, with focal lengths above 0, to find objects."
            )
        depth = np.zeros(frame.rgb.shape[:2], np.float32) if frame.depth is None else frame.depth
        if depth.shape != frame.rgb.shape[:2]:
            raise InvalidInput(f"The depth of the camera {name} must have the size of its picture.")
        view = View(np.ascontiguousarray(frame.rgb), depth, intrinsics, np.eye(4))
        pose = told.pose if frame.pose is None and told else frame.pose
        wanted = self._tracker is None or self._tagged.things or pose is None
        corners = find_tags(view.rgb) if wanted else {}
        camera = self._placed(name, view, corners) if pose is None else placement(pose)
        return replace(view, camera=camera), corners

    def _frame(self, frames: dict[str, CameraFrame]) -> tuple[str, CameraFrame]:
        if not frames:
            raise InvalidInput("The objects must be seen, and the observation has no camera frame.")
        name = self._camera or max(
            frames, key=lambda it: (frames[it].depth is not None, frames[it].rgb.size)
        )
        if name not in frames:
            raise InvalidInput(
                f"Objects are found with the camera {name}. The observation has only: "
                f"{', '.join(frames)}."
            )
        self._camera = name
        return name, frames[name]

    def _placed(self, name: str, view: View, corners: Corners) -> Floats:
        """The camera keeps its place while the tags agree with that, or are hidden."""
        marks = Marks.of(self._told.table_tags, corners, view)
        if marks and len(marks.points) > len(SQUARE):
            before = None if self._stands is None else inverse(self._stands)
            now = marks.in_camera()
            if before is None:
                marks.require_fit(now, "the table")
            if before is None or marks.misfit(before) - marks.misfit(now) > MISFIT / 4:
                self._stands = inverse(now)
        if self._stands is None:
            raise Refused(
                f"The camera {name} has no pose, and sees fewer than two tags that have one. Give "
                "it a pose, or give the measured poses of the tags in perception.table_tags."
            )
        return self._stands


def _body(solid: Solid) -> Body:
    return rows_of(solid), placement(solid.pose)
