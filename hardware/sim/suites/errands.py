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
from motorium.hardware.sim.suites.kitchen import GoalEpisode

SECONDS = 150.0

_DRINKS = (*CANS, "water bottle", "milk carton")
_FRUIT, _SNACKS = ("apple", "orange", "plum"), ("chocolate bar", "chip bag")
_OTHERS = 3
"""Things on each counter besides what is asked for."""

WORDING = {
    "fetch": (
        "would you carry the {0} over to me?",
        "I'd really like the {0} right now",
        "I'm sitting down and I forgot the {0}, can you bring it?",
        "any chance of the {0}?",
        "be a dear and fetch me the {0}",
    ),
    "fetch_two": (
        "I'm going to need the {0} and the {1}",
        "kindly bring over the {0} and the {1}",
        "may I please have the {0} and the {1}?",
        "I want the {0} and the {1} here with me",
    ),
    "put_away": (
        "the {0} needs tidying away",
        "would you store the {0} for later?",
        "tuck the {0} away where nobody sees it",
        "I want the {0} shut inside a drawer",
        "guests are coming, hide the {0}",
    ),
    "clear": (
        "I won't be using the {0}, take it back",
        "kindly take the {0} back",
        "the {0} ought to be returned to the counter",
        "I'm through with the {0} now",
    ),
}
NEEDS = {
    "I really need something to sip on": _DRINKS,
    "that run left me very thirsty": _DRINKS,
    "have you got anything sparkling to drink?": tuple(CANS),
    "I skipped dinner and I'm famished": _FRUIT + _SNACKS,
    "is there anything to nibble on?": _FRUIT + _SNACKS,
    "I'm trying to eat healthily, what can you bring me?": _FRUIT,
    "I'm in the mood for something sweet": ("chocolate bar",),
    "whoops, I've made a puddle on the table": ("sponge",),
    "help me wipe up these stains": ("sponge",),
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
