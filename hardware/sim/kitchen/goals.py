"""When a task is achieved, and when it can be begun."""

import math

from motorium.hardware.sim.kitchen.furniture import DRAWERS
from motorium.hardware.sim.kitchen.state import State
from motorium.hardware.sim.kitchen.tasks import Task

LIFTED = 0.08
"""Metres between the counter and a thing that has been picked."""
NEAR = 0.14
"""Metres between centres."""
OPEN, SHUT = 0.7, 0.1
UPRIGHT, FALLEN = math.radians(10), math.radians(75)


def achieved(task: Task, state: State) -> bool:
    """Whether the goal holds at this moment."""
    thing, place = task.thing, task.place or ""
    if thing not in state:
        return False
    body, free = state[thing], not state.touching(thing)
    match task.skill:
        case "pick":
            return state.held == thing and body.foot > LIFTED
        case "pull_napkin" | "open_jar":
            holder = state["dispenser" if thing == "napkin" else "jar"]
            standing = holder.on_counter and holder.tilt < UPRIGHT
            return state.held == thing and body.foot > 0.09 and standing
        case "move_near":
            near = place in state and math.dist(body.position[:2], state[place].position[:2]) < NEAR
            return near and free and body.on_counter and state[place].on_counter
        case "place_upright":
            return free and body.on_counter and body.tilt < UPRIGHT
        case "knock_over":
            return state.held != thing and body.on_counter and body.tilt > FALLEN
        case "open_drawer":
            return state.opening(thing) > OPEN
        case "close_drawer":
            return state.opening(thing) < SHUT
        case "put_in":
            return free and state.drawer_holding(thing) == place
        case "take_out" | "put_down":
            return free and body.on_counter


def feasible(task: Task, state: State) -> bool:
    """Whether the skill can be carried out from here, or has been."""
    thing, place = task.thing, task.place
    if thing not in state or (place and place not in state) or state.held not in (None, thing):
        return False
    if place in DRAWERS and state.opening(place) < OPEN:
        return False
    drawer = None if thing in DRAWERS else state.drawer_holding(thing)
    return drawer is None or state.opening(drawer) > OPEN
