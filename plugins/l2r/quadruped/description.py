"""The motion description: stages in plain sentences that a user can read and edit."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace
from typing import Any

from motorium.plugins.l2r.language.sentences import Template, in_steps
from motorium.plugins.l2r.quadruped.body import Body
from motorium.plugins.l2r.quadruped.rewards import FootPosition, Stage, Stepping

SENTENCES = {
    "height": "The torso is {} m high.",
    "pitch": "The torso pitches up by {} degrees.",
    "roll": "The torso rolls right by {} degrees.",
    "velocity": "It moves forward at {} m/s and left at {} m/s.",
    "location": "It goes to x = {} m, y = {} m.",
    "x": "It goes to x = {} m.",
    "y": "It goes to y = {} m.",
    "turning": "It turns left at {} degrees/s.",
    "heading": "It faces {} degrees anticlockwise from east.",
    "lift": "The {foot} foot is lifted {} m.",
    "forward": "The {foot} foot reaches forward {} m.",
    "inward": "The {foot} foot moves inward {} m.",
    "stepping": "The {foot} foot steps at {} Hz, in the air for {} of each cycle, "
    "at phase {}, rising {} m and swinging {} m.",
    "duration": "This lasts {} s.",
    "wait": "After it arrives, this lasts {} s.",
}
_SAME_SUBJECT = {"x": "location", "y": "location", "velocity": "location"}
_SAME_SUBJECT |= {"turning": "heading", "wait": "duration"}

_MIRRORED = {"pitches down": "pitches up", "rolls left": "rolls right", "turns right": "turns left"}
_MIRRORED |= {"moves backward": "moves forward", "and right at": "and left at"}


def _standard(plain: str) -> str:
    """A sentence as people vary it, in the wording of SENTENCES."""
    plain = re.sub(r"^(it moves \w+ at \S+ ?m/s)$", r"\1 and left at 0 m/s", plain)
    for words, opposite in _MIRRORED.items():
        before, found, after = plain.partition(words)
        if found:  # The next number changes its sign.
            after = re.sub(r"[-+]?(?=[\d.])", lambda m: "" if m[0] == "-" else "-", after, count=1)
            plain = before + opposite + after
    return plain


_TEMPLATE = Template(SENTENCES, {"foot": "(?:front|back)[ _](?:left|right)"}, _standard)


def write_description(stages: Sequence[Stage]) -> str:
    return in_steps(map(_sentences, stages))


def _sentences(stage: Stage) -> Iterator[str]:
    def say(key: str, *numbers: float, foot: str = "") -> str:
        return _TEMPLATE.say(key, *numbers, foot=foot.replace("_", " "))

    torso = stage.torso
    yield say("height", torso.height)
    for key, angle in (("pitch", torso.pitch), ("roll", torso.roll)):
        if angle:
            yield say(key, math.degrees(angle))
    if torso.location is not None:
        x, y = torso.location
        key = "y" if x is None else "x" if y is None else "location"
        yield say(key, *(value for value in (x, y) if value is not None))
    elif torso.velocity and any(torso.velocity):
        yield say("velocity", *torso.velocity)
    if torso.heading is not None:
        yield say("heading", math.degrees(torso.heading))
    elif torso.turning_speed is not None and (torso.turning_speed or torso.location):
        yield say("turning", math.degrees(torso.turning_speed))
    for foot, position in stage.feet.items():
        for key, offset in zip(("lift", "forward", "inward"), astuple(position), strict=True):
            if offset is not None:
                yield say(key, offset, foot=foot)
    for foot, stepping in stage.stepping.items():
        yield say("stepping", *astuple(stepping), foot=foot)
    yield say("wait" if torso.has_destination else "duration", stage.duration)


def read_description(text: str, body: Body) -> list[Stage]:
    """The stages described. What a step leaves out is as when standing still."""
    stages = []
    for step in _TEMPLATE.read(text):
        stage, said = Stage(body.standing_torso), set[tuple[str, str]]()
        for sentence in step:
            key, foot = sentence.key, sentence.words.get("foot", "").replace(" ", "_")
            if (subject := (_SAME_SUBJECT.get(key, key), foot)) in said:
                raise sentence.repeated()
            said.add(subject)
            stage = _amended(stage, key, foot, sentence.numbers, ("heading", "") in said)
        stages.append(stage)
    return stages


def _amended(stage: Stage, key: str, foot: str, numbers: list[float], steered: bool) -> Stage:
    first = numbers[0]
    if key in ("duration", "wait"):
        return replace(stage, duration=first)
    if key == "stepping":
        return replace(stage, stepping={**stage.stepping, foot: Stepping(*numbers)})
    if foot:
        position = replace(stage.feet.get(foot, FootPosition()), **{key: first})
        return replace(stage, feet={**stage.feet, foot: position})
    going: dict[str, Any] = {"velocity": None} | ({} if steered else {"turning_speed": None})
    changes: dict[str, dict[str, Any]] = {
        "height": {"height": first},
        "pitch": {"pitch": math.radians(first)},
        "roll": {"roll": math.radians(first)},
        "velocity": {"velocity": tuple(numbers)},
        "location": going | {"location": tuple(numbers)},
        "x": going | {"location": (first, None)},
        "y": going | {"location": (None, first)},
        "turning": {"turning_speed": math.radians(first)},
        "heading": {"heading": math.radians(first), "turning_speed": None},
    }
    return replace(stage, torso=replace(stage.torso, **changes[key]))
