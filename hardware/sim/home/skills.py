"""Twelve everyday skills: how each is set out, shown, asked for and judged."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from motorium.hardware.sim.home import gestures
from motorium.hardware.sim.home.gestures import Stop
from motorium.hardware.sim.home.layout import Layout
from motorium.hardware.sim.home.state import State


@dataclass(frozen=True)
class Skill:
    command: str
    things: tuple[str, ...]
    set_out: Callable[[Layout, bool], list[Stop]]
    """Puts its things on the table, the target on a box if asked, and says what a person does."""
    done: Callable[[State], bool]


def put(command: str, name: str, holder: str, falls: float = 0.0) -> Skill:
    def set_out(layout: Layout, raised: bool) -> list[Stop]:
        vessel, thing, random = layout.put(holder), layout.put(name, raised), layout.random
        spot = vessel.point(np.append(random.uniform(-0.008, 0.008, 2), vessel.floor))
        return gestures.carry(name, thing, spot, vessel.height, random, falls)

    return Skill(command, (name, holder), set_out, lambda state: state.rests_in(name, holder))


def take(command: str, name: str, holder: str, covers: bool = False) -> Skill:
    def set_out(layout: Layout, raised: bool) -> list[Stop]:
        vessel = layout.put(holder, raised)
        layout.put_in(
            name, holder, *((vessel.height + 0.001, 0) if covers else (vessel.floor, 0.012))
        )
        thing = layout.things[name]
        spot = layout.spare_place(holder, max(thing.radius, 0.05))
        return gestures.carry(name, thing, spot, vessel.height, layout.random)

    return Skill(command, (name, holder), set_out, lambda state: state.set_aside(name, holder))


def cover(command: str, name: str, holder: str) -> Skill:
    def set_out(layout: Layout, raised: bool) -> list[Stop]:
        vessel, thing = layout.put(holder), layout.put(name, raised)
        rim = vessel.point((0, 0, vessel.height + 0.001))
        return gestures.carry(name, thing, rim, vessel.height, layout.random)

    return Skill(
        command,
        (name, holder),
        set_out,
        lambda state: state.rests_in(name, holder, 0.2) and state.upright(name),
    )


def wipe(command: str, name: str, surface: str) -> Skill:
    def set_out(layout: Layout, raised: bool) -> list[Stop]:
        under, thing = layout.put(surface), layout.put(name, raised)
        return gestures.wipe(name, thing, under, layout.random)

    return Skill(command, (name, surface), set_out, lambda state: state.rub(name, surface) > 0.2)


def work(
    command: str,
    name: str,
    gesture: Callable[..., list[Stop]],
    ends: tuple[float, float],
    starts: tuple[float, float] = (0, 0),
) -> Skill:
    """Of a thing with a part that slides. `starts` and `ends` bound how far open it is."""

    def set_out(layout: Layout, raised: bool) -> list[Stop]:
        thing = layout.put(name, raised, layout.random.uniform(*starts))
        return gesture(name, thing, layout.random)

    return Skill(command, (name,), set_out, lambda state: ends[0] < state.opening(name) < ends[1])


SKILLS = {
    "cloth_in_basket": put("put the cloth in the basket", "cloth", "basket", falls=0.09),
    "apple_in_bowl": put("put the apple in the bowl", "apple", "bowl"),
    "apple_out_of_bowl": take("take the apple out of the bowl", "apple", "bowl"),
    "banana_on_plate": put("put the banana on the plate", "banana", "plate"),
    "can_in_bin": put("throw the can in the bin", "can", "bin", falls=0.1),
    "lid_on_pot": cover("put the lid on the pot", "lid", "pot"),
    "lid_off_pot": take("take the lid off the pot", "lid", "pot", covers=True),
    "wipe_board": wipe("wipe the chopping board with the sponge", "sponge", "board"),
    "open_drawer": work("open the drawer", "drawer", gestures.pull, (0.6, np.inf)),
    "close_drawer": work("close the drawer", "drawer", gestures.push, (-np.inf, 0.1), (0.6, 1)),
    "lamp_on": work("turn on the lamp", "lamp", gestures.press, (0.7, np.inf)),
    "toaster_down": work("press the toaster's lever", "toaster", gestures.press, (0.7, np.inf)),
}
