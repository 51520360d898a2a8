"""The Reward Coder's output: stages as calls to the reward API."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple

from motorium.plugins.l2r.language.sentences import angle, figure, figures
from motorium.plugins.l2r.quadruped.rewards import Stage


def write_code(stages: Sequence[Stage]) -> str:
    return "\n\n".join("\n".join(_calls(stage)) for stage in stages) + "\n"


def _pair(values: Iterable[float | None] | None) -> str:
    return "None" if values is None else f"({figures(values)})"


def _calls(stage: Stage) -> Iterator[str]:
    torso = stage.torso
    arguments = {
        "torso_height": figure(torso.height),
        "torso_pitch": angle(torso.pitch),
        "torso_roll": angle(torso.roll),
        "torso_location_xy": _pair(torso.location),
        "torso_velocity_xy": _pair(torso.velocity),
        "torso_heading": angle(torso.heading),
        "turning_speed": angle(torso.turning_speed),
    }
    yield "reset_reward()"
    yield "set_torso_targets("
    yield from (f"    target_{name}={text}," for name, text in arguments.items() if text != "None")
    yield ")"
    for foot, position in stage.feet.items():
        yield f'set_foot_pos_parameters("{foot}", {figures(astuple(position))})'
    for foot, stepping in stage.stepping.items():
        yield f'set_foot_stepping_parameters("{foot}", {figures(astuple(stepping))}, True)'
    yield f"execute_plan({figure(stage.duration)})"
