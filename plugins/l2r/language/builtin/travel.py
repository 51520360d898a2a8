"""Verbs that move the robot over the floor."""

import math
from collections.abc import Callable
from functools import partial

from motorium.plugins.l2r.language.builtin.clause import Clause
from motorium.plugins.l2r.language.builtin.draft import Draft
from motorium.plugins.l2r.language.builtin.lexicon import Unclear

_DIRECTIONS = {"forward": (1, 0), "back": (-1, 0), "left": (0, 1), "right": (0, -1)}
_PACES = {"walk": 0.7, "run": 2.0, "step": 0.7, "march": 0.7, "sidestep": 0.6, "back up": 0.7}
"""Each verb's speed, as a part of the cruising speed."""
_GAITS = ("walk", "pace", "bound", "hop")
_STEP_LENGTH, _CIRCLE_RADIUS = 0.4, 1.5
"""In leg lengths."""


def _direction(verb: str, clause: Clause) -> tuple[float, float]:
    words = clause.take_all("direction") or ["back" if verb == "back up" else "forward"]
    x, y = map(sum, zip(*(_DIRECTIONS[word] for word in words), strict=True))
    if abs(x) + abs(y) < len(words) or (verb == "back up" and x >= 0):
        raise Unclear(f"the directions in {clause.text!r} contradict each other")
    if (clause.flag("sideways") or verb == "sidestep") and (x or not y):
        raise Unclear("it needs a side to step to: left or right")
    return x / math.hypot(x, y), y / math.hypot(x, y)


def _location(clause: Clause) -> tuple[float | None, float | None] | None:
    axes = clause.take_all("axis")
    if len(dict(axes)) < len(axes) or (axes and clause.has("place")):
        raise Unclear("it can go to one place at a time; put 'then' between them")
    return (dict(axes).get("x"), dict(axes).get("y")) if axes else clause.take("place")


def go(verb: str, clause: Clause, draft: Draft) -> None:
    body = draft.body
    draft.claim("travel")
    draft.gait = verb if verb in _GAITS else "trot"
    draft.frequency = clause.amount("frequency")
    if clause.flag("in place") or (verb in ("hop", "march") and not _says_where(clause)):
        frequency = draft.frequency or body.gait(draft.gait)["front_left"].frequency
        draft.repeat(clause.amount("times") if verb == "hop" else None, frequency)
        return
    if verb in ("go", "step") and not _says_where(clause):
        raise Unclear("it needs a direction or a place to go to")

    stated = clause.amount("speed")
    if clause.has("length") and clause.has("within") and not stated:
        stated = clause.peek("length")[0] / clause.amount("within")
    pace = 1.0 if stated else clause.take("pace", 1.0) * _PACES.get(verb, 1.0)
    speed = stated or min(pace, 2.8) * body.cruising_speed * (0.5 if draft.feet else 1)
    if draft.gait == "walk" and speed > body.fastest_walk:
        draft.gait = "trot"
    if verb not in ("back up", "sidestep") and (location := _location(clause)):
        draft.claim("duration")
        draft.set(location=location, velocity=None)
        if draft.torso.turning_speed == 0:
            draft.set(turning_speed=None)
        draft.speed = None if speed == body.cruising_speed else speed
        return

    circles = clause.flag("circle")
    sense = (
        _sense(clause) if circles and clause.peek("direction") in (["left"], ["right"]) else None
    )
    if not clause.has("direction") and verb not in ("back up", "sidestep"):
        draft.face_first = clause.take("compass")
    x, y = _direction(verb, clause)
    if not stated:
        speed = min(speed, body.cruising_speed * (1.1 if y else 1.8 if x < 0 else 2.8))
    draft.set(velocity=(x * speed, y * speed))
    steps = clause.amount("steps", 1 if verb == "step" or clause.has("slightly") else None)
    clause.flag("slightly")
    distance = clause.amount("length", steps and steps * _STEP_LENGTH * body.leg)
    if distance and not (verb == "step" and clause.has("time")):
        draft.last(distance / speed)
    if circles:
        draft.claim("turning")
        draft.set(
            turning_speed=(sense or clause.take("sense", 1)) * speed / (_CIRCLE_RADIUS * body.leg)
        )
        draft.natural_seconds = math.tau * _CIRCLE_RADIUS * body.leg / speed


def _says_where(clause: Clause) -> bool:
    return clause.has(
        "direction", "sideways", "place", "axis", "compass", "circle", "length", "steps"
    )


def _sense(clause: Clause) -> int | None:
    if not clause.has("direction"):
        sense: int | None = clause.take("sense")
        return sense
    side = clause.take("direction")
    if side not in ("left", "right"):
        raise Unclear("the robot turns left or right")
    return 1 if side == "left" else -1


def turn(verb: str, clause: Clause, draft: Draft) -> None:
    """`spin` and `turning` go on; `turn` stops after an angle."""
    if clause.has("compass", "to angle") and verb != "spin":
        face(clause, draft)
        return
    draft.claim("turning")
    draft.gait = draft.gait or "trot"
    clause.flag("in place")
    around, circles, sense = clause.flag("around"), clause.flag("circle"), _sense(clause)
    angle = clause.amount("angle") if clause.has("angle") else clause.amount("turns")
    if verb == "turn" and angle is None and not circles and not clause.has("time", "turning speed"):
        if sense is None and not around:
            raise Unclear("it needs a way to turn: left, right, around or to a compass point")
        # To turn around twice is to make two whole turns.
        about = math.tau if clause.has("times") else math.pi
        angle = about if around else math.pi / (6 if clause.flag("slightly") else 2)
    if times := clause.amount("times"):
        angle = times * (angle or math.tau)
    rate = clause.amount("turning speed") or _usual_turning(clause.take("pace", 1.0), draft)
    draft.set(turning_speed=(sense or 1) * rate)
    draft.last(angle and angle / rate)
    if verb == "spin" or circles:
        draft.natural_seconds = math.tau / rate


def _usual_turning(pace: float, draft: Draft) -> float:
    if any(draft.torso.velocity or ()):
        return 0.4 * pace * draft.body.turning_speed
    return (min(0.7 * pace, 1.0) if draft.feet else pace) * draft.body.turning_speed


def face(clause: Clause, draft: Draft) -> None:
    if not clause.has("compass", "to angle"):
        if not clause.has("direction"):
            raise Unclear("the robot can face a compass point, the sunrise or the sunset")
        turn("turn", clause, draft)
        return
    if clause.has("direction", "sense"):
        raise Unclear("the robot turns to a heading the shorter way, so leave out left or right")
    heading = clause.take("compass") if clause.has("compass") else clause.take("to angle")
    draft.claim("turning")
    if draft.face_first is not None:
        raise Unclear("the robot faces a compass point that it goes towards; say left or right")
    if any(draft.torso.velocity or ()) or not draft.body.can_walk(draft.torso):
        draft.face_first = heading % math.tau
    else:
        draft.gait = draft.gait or "trot"
        draft.set(heading=heading % math.tau, turning_speed=None)


TURNING = ("turn", "turning", "spin", "face")
GOING = ("go", "trot", "run", "march", "step", "sidestep", "back up", *_GAITS)
VERBS: dict[str, Callable[[Clause, Draft], None]] = {
    **{verb: partial(go, verb) for verb in GOING},
    **{verb: partial(turn, verb) for verb in TURNING[:-1]},
    "face": face,
}
