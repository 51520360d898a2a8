"""The calls that an arm's reward code may make: the paper's, and two more."""

import math
from dataclasses import replace
from typing import Any

from motorium.plugins.l2r.language.dialect import MAX_DURATION, RewardApi, required, within
from motorium.plugins.l2r.manipulation.rewards import PALM, REST, TABLE, Goal, Place
from motorium.plugins.l2r.manipulation.workspace import Workspace

PACES = (0.2, 1.5)
MAX_SUBJECTS = 8


class ArmRewards(RewardApi[Goal]):
    names = (
        "reset_reward",
        "set_l2_distance_reward",
        "set_obj_orientation_reward",
        "set_joint_fraction_reward",
        "set_obj_z_position_reward",
        "set_obj_xy_position_reward",
        "set_pace",
        "execute_plan",
    )

    def __init__(self, workspace: Workspace, current: Goal) -> None:
        super().__init__(current)
        self._workspace = workspace

    def reset_reward(self) -> None:
        """Drop every reward. Without this, calls amend the rewards in force."""
        self._targets = Goal()

    def set_l2_distance_reward(self, name_obj_A: Any, name_obj_B: Any) -> None:
        """Bring A, which is "palm" or a loose object, to B, which is an object, "table" or
        "rest_position". B may end in _top, _center (inside), _side, _left, _right, _front or _back.
        """
        subject, place = self._workspace.place(name_obj_A), self._workspace.place(name_obj_B)
        if place == Place(PALM) or (self._moves(place) and not self._moves(subject)):
            subject, place = place, subject
        if subject.name == place.name:
            raise ValueError(f"the {subject.name} cannot be brought to itself")
        if not self._moves(subject):
            raise ValueError(f"the {subject.name} is fixed, so it cannot be brought anywhere")
        if place.name in (PALM, REST, TABLE):
            if place.name == PALM or place.spot not in ("", "top"):
                raise ValueError(f"the {place.name} has no {place.spot} to go to")
            place = Place(place.name, "top" if place.name == TABLE else "")
        elif place.spot == "center" and not self._workspace.things[place.name].hollow:
            raise ValueError(f"the {place.name} is not hollow, so nothing goes in it")
        goal, name = self._targets, subject.name
        # The palm can be at two objects, if it holds both.
        both = name == PALM and not place.spot and self._moves(place)
        kept = [
            (other, at)
            for other, at in goal.near
            if other != name or (both and at != place and self._moves(at))
        ]
        self._targets = replace(
            goal, near=(*kept, (name, place)), positions=_without(goal.positions, name)
        )

    def set_obj_orientation_reward(self, name_obj: Any, x_axis_rotation_radians: Any) -> None:
        """Turn an object: 0 is upright, pi / 2 is on its side and pi is upside down."""
        name = self._loose(name_obj, "turned")
        tilt = required("the rotation", x_axis_rotation_radians)
        within("the rotation", tilt, -6.3, 6.3, " radians")
        tilts = {**self._targets.tilts, name: math.remainder(tilt, math.tau)}
        self._targets = replace(self._targets, tilts=tilts)

    def set_joint_fraction_reward(self, name_joint: Any, fraction: Any) -> None:
        """Move a drawer, faucet or other jointed object: 0 is shut or off, and 1 open or on."""
        name, things = self._workspace.named(name_joint), self._workspace.things
        if name not in things or things[name].opening is None:
            jointed = ", ".join(other for other, it in things.items() if it.opening is not None)
            raise ValueError(f"the {name} has no joint. These have: {jointed or 'none'}")
        within("the fraction", required("the fraction", fraction), 0, 1, "")
        self._targets = replace(self._targets, openings={**self._targets.openings, name: fraction})

    def set_obj_z_position_reward(self, name_obj: Any, z_height: Any) -> None:
        """Hold "palm" or an object's centre at this z, in metres."""
        name, space = self._palm_or_loose(name_obj, "lifted"), self._workspace
        lowest = min(space.table_height, *(it.position[2] for it in space.things.values()))
        highest = space.shoulder[2] + 0.6 * space.reach
        within(f"the {name}'s height", required("z_height", z_height), lowest, highest, " m")
        self._targets = replace(self._targets, heights={**self._targets.heights, name: z_height})

    def set_obj_xy_position_reward(self, name_obj: Any, x: Any, y: Any) -> None:
        """Bring "palm" or an object to this x and y, in metres."""
        name, space, goal = self._palm_or_loose(name_obj, "moved"), self._workspace, self._targets
        distance = math.dist((required("x", x), required("y", y)), space.shoulder[:2])
        within("the distance from the arm's base", distance, 0.15 * space.reach, space.reach, " m")
        near = tuple(pair for pair in goal.near if pair[0] != name)
        self._targets = replace(goal, near=near, positions={**goal.positions, name: (x, y)})

    def set_pace(self, factor: Any) -> None:
        """Move at this many times the usual speed."""
        within("the pace", required("the pace", factor), *PACES, "")
        self._targets = replace(self._targets, pace=factor)

    def execute_plan(self, duration: Any = 0.0) -> None:
        """End a step: meet the rewards, then stay so for this many seconds."""
        within("the duration", required("the duration", duration), 0, MAX_DURATION, " s")
        goal = self._targets = replace(self._targets, duration=duration)
        within("the number of objects in a step", len(goal.subjects), 0, MAX_SUBJECTS, "")
        if len({*goal.in_hand, *goal.heights} - {PALM}) > 2:
            raise ValueError("one hand holds two objects at most")
        space = self._workspace
        aloft = [
            z
            for n, z in goal.heights.items()
            if n != PALM and z > space.table_height + 0.08 * space.reach
        ]
        if aloft and max(aloft) - min(aloft) > 0.05 * space.reach:
            raise ValueError("one hand holds two objects at much the same height")
        self._end_stage()

    def _moves(self, place: Place) -> bool:
        thing = self._workspace.things.get(place.name)
        return not place.spot and (place.name == PALM or bool(thing and thing.loose))

    def _palm_or_loose(self, text: Any, done: str) -> str:
        name = self._workspace.named(text)
        if not self._moves(Place(name)):
            raise ValueError(f"the {name} is not loose, so it cannot be {done}")
        return name

    def _loose(self, text: Any, done: str) -> str:
        if (name := self._palm_or_loose(text, done)) == PALM:
            raise ValueError(f"only an object can be {done}, not the palm")
        return name


def _without(positions: Any, name: str) -> dict[str, tuple[float, float]]:
    return {other: at for other, at in positions.items() if other != name}
