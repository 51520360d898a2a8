"""The Reward Coder's output: stages as calls to the reward API."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple

from motorium.plugins.l2r.language.description import figure
from motorium.plugins.l2r.rewards import Stage


def write_code(stages: Sequence[Stage]) -> str:
    return "\n\n".join("\n".join(_calls(stage)) for stage in stages) + "\n"


def _numbers(values: Iterable[float | None]) -> str:
    return ", ".join("None" if value is None else figure(value) for value in values)


def _angle(radians: float | None) -> str:
    return f"deg2rad({figure(math.degrees(radians))})" if radians else _numbers([radians])


def _pair(values: Iterable[float | None] | None) -> str:
    return "None" if values is None else f"({_numbers(values)})"


def _calls(stage: Stage) -> Iterator[str]:
    torso = stage.torso
    arguments = {
        "torso_height": figure(torso.height),
        "torso_pitch": _angle(torso.pitch),
        "torso_roll": _angle(torso.roll),
        "torso_location_xy": _pair(torso.location),
        "torso_velocity_xy": _pair(torso.velocity),
        "torso_heading": _angle(torso.heading),
        "turning_speed": _angle(torso.turning_speed),
    }
    yield "reset_reward()"
    yield "set_torso_targets("
    yield from (f"    target_{name}={text}," for name, text in arguments.items() if text != "None")
    yield ")"
    for foot, position in stage.feet.items():
        yield f'set_foot_pos_parameters("{foot}", {_numbers(astuple(position))})'
    for foot, stepping in stage.stepping.items():
        yield f'set_foot_stepping_parameters("{foot}", {_numbers(astuple(stepping))}, True)'
    yield f"execute_plan({figure(stage.duration)})"
