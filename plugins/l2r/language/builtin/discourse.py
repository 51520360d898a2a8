"""What holds for either robot's frames: refusals, asides, order, repetition, "more" and "again"."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from motorium.plugins.l2r.language.builtin.frames import REFUSALS, Elsewhere, Frame, Unclear

Recall = Callable[[], Sequence[Frame]]
"""Gives the frames of the last instruction that stood on its own."""

ECHOES = ("again", "more", "less")
_JOINTED = ("open", "close")
_CORRECTIONS = ("higher", "lower", "faster", "slower", "move")
_STATES: tuple[str, ...] = (
    "stop",
    "release",
    "continue",
    "free_paws",
    "moonwalk",
    "paw_down",
    "put_down",
    "lift",
)
_STATES += ("sit", "stand", "lie", "rear", "go", "spin", "hold", *_JOINTED)
"""Acts that come to the same however often they are asked for."""
_WARNINGS, _JOINED = ("question", "impossible", "elsewhere"), ("and ", "then ")
_FURTHER = {"crouch": "lower", "tall": "higher"}
_REPEATABLE = ("move", "go", "turn", "open", "close", "higher", "lower", "faster", "slower")
_PAIRS = ("open close", "higher lower", "faster slower", "left right", "up down", "forward back")
_OPPOSITES = {a: b for pair in _PAIRS for a, b in (pair.split(), pair.split()[::-1])}


def only_stops(frames: Sequence[Frame]) -> bool:
    """Whether they are a stop, and asides. A warning that is not understood must not void it."""
    first, *rest = [frame for frame in frames if frame.act != "remark"] or [Frame("")]
    return _is_stop(first) and all(
        _is_stop(frame) or (frame.act in _WARNINGS and not frame.said.startswith(_JOINED))
        for frame in rest
    )


def commands(frames: Sequence[Frame], recall: Recall) -> list[Frame]:
    """The frames to obey, in the order in which they are to happen."""
    ordered: list[Frame] = []
    for frame in frames:
        if frame.act == "remark":
            continue
        if frame.act == "elsewhere":
            raise Elsewhere(frame)
        if frame.act in REFUSALS:
            raise Unclear(REFUSALS[frame.act].format(repr(frame.said[:80])))
        if frame.act in ECHOES and not frame["not"]:
            ordered += _echo(frame, recall())
        elif frame.joint == "first" and ordered:
            *ordered, later = ordered
            alike = (frame.act in _JOINTED) == (later.act in _JOINTED) and frame.act != "wait"
            things = frame.things or (later.things if alike else ())
            ordered += [replace(frame, joint="then", things=things), replace(later, joint="then")]
        elif ordered and _restates(frame, ordered[-1]):
            ordered[-1] = _merged(ordered[-1], frame)
        else:
            ordered.append(frame)
    if not ordered:
        raise Unclear("it asks for no motion")
    return [_positive(frame) for frame in ordered]


def _is_stop(frame: Frame) -> bool:
    return frame.act == "stop" and not frame["not"] and not frame.amounts


def _restates(frame: Frame, before: Frame) -> bool:
    """As the second clause does in "too high, 5 cm lower" and "sit, sit down"."""
    named = ("dir", "not", "side", "end", "part", "compass", "path")
    if frame.act != before.act or any(frame[slot] != before[slot] for slot in named):
        return False
    if frame.act in _CORRECTIONS:
        return not (before.amounts or before.things)
    if before["gait"] not in ("", frame["gait"]) or before["pace"] not in ("", frame["pace"]):
        return False
    same_things = not frame.things or frame.things == before.things
    open_ended = not before.amounts and "slightly" not in (before["degree"], frame["degree"])
    return frame.act in _STATES and same_things and open_ended and not frame.places


def _merged(first: Frame, second: Frame) -> Frame:
    slots, things = {**first.slots, **second.slots}, second.things or first.things
    return replace(second, joint=first.joint, slots=slots, things=things)


def _positive(frame: Frame) -> Frame:
    """Not to stop, or not to change, is to carry on."""
    if frame["not"] and frame.act in ("stop", "wait", *ECHOES):
        return Frame("continue", frame.joint, said=frame.said)
    if frame["not"] and frame.act == "continue":
        return Frame("stop", frame.joint, said=frame.said)
    return frame


def _echo(frame: Frame, earlier: Sequence[Frame]) -> list[Frame]:
    if frame.act == "again" and earlier and not frame.has("time", "length", "angle"):
        if any(amount.value != 1 for amount in frame.amounts):
            raise Unclear("it repeats an instruction once at a time")
        return list(earlier)
    last = earlier[-1] if earlier else Frame("")
    act, way = _FURTHER.get(last.act, last.act), last["dir"]
    if act == "lift":
        act, way = ("move", "up") if last.things else ("higher", "")
    if frame.act == "again" or act not in _REPEATABLE or last["not"] or last["compass"]:
        raise Unclear(f"it does not know what {frame.said!r} refers to")
    if frame.act == "less" and act in _OPPOSITES:
        act = _OPPOSITES[act]
    elif frame.act == "less":
        way = _OPPOSITES.get(way or "forward", "return")
    degree = frame["degree"] or "slightly"
    if degree == "high" and act not in ("open", "close"):
        raise Unclear("it needs to know how far")
    slots = {"dir": way, "part": last["part"], "gait": last["gait"], "degree": degree}
    return [replace(last, act=act, slots=slots, amounts=frame.amounts, said=frame.said)]
