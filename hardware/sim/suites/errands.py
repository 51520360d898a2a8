"""The `long` suite: requests that state a goal, in a familiar kitchen and an unfamiliar one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from motorium.core import Incompatible, Robot
from motorium.core.physics.inverse_kinematics import InverseKinematics
from motorium.hardware.sim.kitchen import goals
from motorium.hardware.sim.kitchen.homes import (
    COUNTER,
    FAR_COUNTER,
    TABLE,
    stations,
    stock,
    with_room_to_set_down,
)
from motorium.hardware.sim.kitchen.layout import Layout
from motorium.hardware.sim.kitchen.room import Room, kitchen_robot
from motorium.hardware.sim.kitchen.state import State
from motorium.hardware.sim.kitchen.things import CANS, GROCERIES, SHORT
from motorium.hardware.sim.suites.goals import GoalEpisode

SECONDS = 150.0

_DRINKS = (*CANS, "water bottle", "milk carton")
_FRUIT, _SNACKS = ("apple", "orange", "plum"), ("chocolate bar", "chip bag")
_OTHERS = 3
"""Things on each counter besides what is asked for."""

WORDING = {
    "fetch": (
        "do you think you could bring me the {0}?",
        "I was hoping to have the {0}",
        "the {0} is what I'm after",
        "when you have a moment, pass me the {0}",
        "I left the {0} in the kitchen and I need it here",
    ),
    "fetch_two": (
        "I'll take the {0} and the {1}, thank you",
        "let's have the {0} and the {1} at the table",
        "can you deliver the {0} and the {1}?",
        "I could really use the {0} and the {1}",
    ),
    "put_away": (
        "time to put the {0} away",
        "I'd rather the {0} was hidden",
        "make sure the {0} gets stored",
        "the {0} is cluttering the place, tidy it away",
        "find a drawer for the {0}",
    ),
    "clear": (
        "thanks, I'm all done with the {0}",
        "could the {0} go back where it came from?",
        "take the {0} off my table, please",
        "I have no more use for the {0}",
    ),
}
NEEDS = {
    "my mouth feels like a desert, I need a sip of something": _DRINKS,
    "all this talking has made me thirsty": _DRINKS,
    "something cold and bubbly would be great": tuple(CANS),
    "it's been hours since I last ate": _FRUIT + _SNACKS,
    "I'm getting a bit hungry over here": _FRUIT + _SNACKS,
    "the doctor told me to eat something with vitamins": _FRUIT,
    "I'm dying for something sweet": ("chocolate bar",),
    "I've splashed sauce on the table": ("sponge",),
    "this mess needs cleaning up": ("sponge",),
}
"""Requests that name no thing, and the things that meet them."""


@dataclass(frozen=True)
class _Request:
    text: str
    choices: Sequence[Sequence[str]]
    """For each thing that is asked for, those that would do."""


def _draw(kind: str, random: np.random.Generator) -> _Request:
    if kind == "need":
        text = list(NEEDS)[random.integers(len(NEEDS))]
        return _Request(text, [NEEDS[text]])
    pool = list(SHORT if kind == "put_away" else GROCERIES)
    things = random.choice(pool, 2 if kind == "fetch_two" else 1, replace=False).tolist()
    return _Request(
        str(random.choice(WORDING[kind])).format(*things), [[thing] for thing in things]
    )


def _met(kind: str, request: _Request, read: Callable[[str], State]) -> bool:
    def resting(station: str) -> set[str]:
        state = read(station)
        return {name for name in state.names if state[name].on_counter and not state.touching(name)}

    if kind == "put_away":
        state = read(COUNTER)
        drawer = state.drawer_holding(request.choices[0][0])
        return drawer is not None and state.opening(drawer) < goals.SHUT
    if kind == "clear":
        return request.choices[0][0] in resting(COUNTER)
    served = resting(TABLE)
    return len(served) == len(request.choices) and all(
        served & set(some) for some in request.choices
    )


class ErrandSuite:
    """Requests that take several skills and trips, for SayCan on a wheeled robot."""

    tasks = tuple(
        f"{kitchen}_kitchen/{kind}"
        for kitchen in ("seen", "unseen")
        for kind in ("fetch", "need", "fetch_two", "put_away", "clear")
    )
    robot = "sim/mobile"

    def begin(self, task: str, robot: Robot, seed: int) -> GoalEpisode:
        mobile, random = kitchen_robot(robot), np.random.default_rng(seed)
        if mobile.embodiment.base != "wheeled":
            raise Incompatible(f"The long suite needs wheels, as {self.robot} has.")
        familiar, kind = task.startswith("seen"), task.partition("/")[2]
        request = _draw(kind, random)
        layouts = _set_out(kind, request, random)
        counters = {name: (pose, layouts[name]) for name, pose in stations(familiar).items()}
        room = Room(mobile.embodiment, counters, random, "familiar" if familiar else "unfamiliar")
        room.admit(mobile, InverseKinematics(mobile.embodiment), str(random.choice(list(counters))))

        def holds() -> bool:
            return _met(kind, request, lambda station: State(mobile, room.frames[station]))

        return GoalEpisode(mobile, request.text, SECONDS, holds)


def _set_out(kind: str, request: _Request, random: np.random.Generator) -> Mapping[str, Layout]:
    """What is asked for stands on either counter, or on the table if it is to be cleared."""
    layouts = {
        COUNTER: with_room_to_set_down(Layout(random), spots=int(kind == "clear")),
        FAR_COUNTER: Layout(random, with_drawers=False),
        TABLE: Layout(random, with_drawers=False),
    }
    wanted = [str(random.choice(some)) for some in request.choices]
    for thing in wanted:
        stock(
            layouts[TABLE if kind == "clear" else (COUNTER, FAR_COUNTER)[random.integers(2)]],
            [thing],
        )
    others = random.permutation([name for name in GROCERIES if name not in wanted]).tolist()
    stock(layouts[COUNTER], others[:_OTHERS])
    stock(layouts[FAR_COUNTER], others[-_OTHERS:])
    return layouts


SUITE = ErrandSuite()
