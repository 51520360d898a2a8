"""The kitchen's tasks, and which of them are kept out of training."""

from dataclasses import dataclass
from itertools import permutations, product
from typing import Literal, get_args

from motorium.hardware.sim.kitchen.furniture import DRAWERS
from motorium.hardware.sim.kitchen.things import CANS, GROCERIES, SHORT, TALL

Skill = Literal[
    "pick",
    "move_near",
    "place_upright",
    "knock_over",
    "open_drawer",
    "close_drawer",
    "put_in",
    "take_out",
    "pull_napkin",
    "open_jar",
    "put_down",
]
SKILLS: tuple[Skill, ...] = get_args(Skill)

INSTRUCTIONS: dict[Skill, str] = {
    "pick": "pick {thing}",
    "move_near": "move {thing} near {place}",
    "place_upright": "place {thing} upright",
    "knock_over": "knock {thing} over",
    "open_drawer": "open {thing}",
    "close_drawer": "close {thing}",
    "put_in": "place {thing} into {place}",
    "take_out": "pick {thing} from {place} and place on counter",
    "pull_napkin": "pull napkin out of dispenser",
    "open_jar": "open jar",
    "put_down": "put down {thing}",
}
_NEVER_PAIRED: dict[Skill, set[str]] = {
    "pick": {"blue can", "lemon"},
    "move_near": {"milk carton", "plum"},
    "place_upright": {"green can"},
    "knock_over": {"blue can"},
    "put_in": {"orange", "chip bag"},
    "take_out": {"apple", "chocolate bar"},
}
"""Training never shows the skill with these things, in either role."""


@dataclass(frozen=True)
class Task:
    skill: Skill
    thing: str
    """What the gripper touches."""
    place: str | None = None
    """The drawer or the other thing that the instruction names."""

    @property
    def instruction(self) -> str:
        return INSTRUCTIONS[self.skill].format(thing=self.thing, place=self.place)

    @property
    def seen(self) -> bool:
        return not _NEVER_PAIRED.get(self.skill, set()) & {self.thing, self.place}


TASKS = (
    *(Task("pick", thing) for thing in GROCERIES),
    *(Task("move_near", *pair) for pair in permutations(GROCERIES, 2)),
    *(Task("place_upright", can) for can in CANS),
    *(Task("knock_over", thing) for thing in TALL),
    *(Task("open_drawer", drawer) for drawer in DRAWERS),
    *(Task("close_drawer", drawer) for drawer in DRAWERS),
    *(Task("put_in", *pair) for pair in product(SHORT, DRAWERS)),
    *(Task("take_out", *pair) for pair in product(SHORT, DRAWERS)),
    Task("pull_napkin", "napkin"),
    Task("open_jar", "lid"),
    *(Task("put_down", thing) for thing in GROCERIES),
)


def by_skill(seen: bool) -> dict[Skill, list[Task]]:
    """The tasks that training shows, or those that it does not."""
    groups = {s: [t for t in TASKS if t.skill == s and t.seen == seen] for s in SKILLS}
    return {skill: tasks for skill, tasks in groups.items() if tasks}
