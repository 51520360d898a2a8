"""The motion description: stages in plain sentences that a user can read and edit."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace
from difflib import SequenceMatcher
from typing import Any

from motorium.core import Refused
from motorium.plugins.l2r.quadruped.body import Body
from motorium.plugins.l2r.rewards import FootPosition, Stage, Stepping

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

_STEP = re.compile(r"step \d+ ?:?")
_NUMBER = r"([-+]?(?:0,\d+|\d+,\d{1,2}|\d*\.?\d+))"
_FOOT = r"(?P<foot>(?:front|back)[ _](?:left|right))"


def _plain(line: str) -> str:
    line = " ".join(line.lower().replace("\N{MINUS SIGN}", "-").split())
    return line.lstrip("*-\N{BULLET} ").rstrip(".")


def _pattern(sentence: str) -> re.Pattern[str]:
    text = re.escape(_plain(sentence)).replace(r"\ ", " ?")
    return re.compile(text.replace(r"\{foot\}", _FOOT).replace(r"\{\}", _NUMBER))


_MIRRORED = {"pitches down": "pitches up", "rolls left": "rolls right", "turns right": "turns left"}
_MIRRORED |= {"moves backward": "moves forward", "and right at": "and left at"}


def _standard(plain: str) -> str:
    """A sentence as people vary it, in the wording of SENTENCES."""
    plain = re.sub(r"(?<=[\d ])seconds?$", "s", re.sub(r"\bmet(?:re|er)s?\b", "m", plain))
    plain = re.sub(r"^(it moves \w+ at \S+ ?m/s)$", r"\1 and left at 0 m/s", plain)
    for words, opposite in _MIRRORED.items():
        before, found, after = plain.partition(words)
        if found:  # The next number changes its sign.
            after = re.sub(r"[-+]?(?=[\d.])", lambda m: "" if m[0] == "-" else "-", after, count=1)
            plain = before + opposite + after
    return plain


_PATTERNS = {key: _pattern(sentence) for key, sentence in SENTENCES.items()}


def figure(value: float) -> str:
    """A number to three decimals, without trailing zeros."""
    return f"{round(value, 3) + 0.0:.3f}".rstrip("0").rstrip(".")


def is_description(text: str) -> bool:
    """Whether text is laid out as a description, rightly worded or not."""
    lines = [_plain(line) for line in text.splitlines()]
    return any(p.fullmatch(line) for line in lines for p in (_STEP, _PATTERNS["height"]))


def write_description(stages: Sequence[Stage]) -> str:
    steps = ["\n".join([f"Step {n}:", *_sentences(stage)]) for n, stage in enumerate(stages, 1)]
    return "\n\n".join(steps) + "\n"


def _sentences(stage: Stage) -> Iterator[str]:
    def say(key: str, *numbers: float, foot: str = "") -> str:
        return "* " + SENTENCES[key].format(*map(figure, numbers), foot=foot.replace("_", " "))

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
    stages: list[Stage] = []
    said: set[tuple[str, str]] = set()
    for number, line in enumerate(text.splitlines(), 1):
        plain = _plain(line)
        if not plain or plain.startswith("#"):
            continue
        if not stages or _STEP.fullmatch(plain):
            stages.append(Stage(body.standing_torso))
            said.clear()
        if _STEP.fullmatch(plain):
            continue
        key, foot, numbers = _read_sentence(_standard(plain), number)
        subject = (_SAME_SUBJECT.get(key, key), foot)
        if subject in said:
            raise Refused(
                f"Motion description, line {number}: it contradicts or repeats an earlier line "
                "of its step. Keep one of the two."
            )
        said.add(subject)
        stages[-1] = _amended(stages[-1], key, foot, numbers, ("heading", "") in said)
    return stages


def _read_sentence(plain: str, number: int) -> tuple[str, str, list[float]]:
    for key, pattern in _PATTERNS.items():
        if match := pattern.fullmatch(plain):
            foot = match.groupdict().get("foot", "")
            numbers = [float(n.replace(",", ".")) for n in match.groups()[bool(foot) :]]
            return key, foot.replace(" ", "_"), numbers
    forms = [sentence.format(*"NNNNN", foot="front left") for sentence in SENTENCES.values()]
    nearest = max(
        forms, key=lambda f: SequenceMatcher(a=_plain(f)[: len(plain)], b=plain[:200]).ratio()
    )
    raise Refused(
        f"Motion description, line {number}: {plain[:80]!r} is not one of its sentences. "
        f"The nearest is {nearest!r}, where N is a number."
    )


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
