"""Acts that move the robot over the floor."""

import math

from motorium.plugins.l2r.language.builtin.frames import COMPASS, Amounts, Frame, Unclear
from motorium.plugins.l2r.language.builtin.quadruped.draft import Draft, swing_of
from motorium.plugins.l2r.language.builtin.quadruped.postures import Act

GOING, TURNING = ("go", "moonwalk"), ("turn", "spin", "face")
_DIRECTIONS = {"forward": (1, 0), "back": (-1, 0), "left": (0, 1), "right": (0, -1)}
_PACES = {"": 1.0, "slow": 0.5, "fast": 1.8}
_GAIT_SPEEDS = {"walk": 0.7, "run": 2.0, "march": 0.7}
_CAREFUL_SPEED, _SIDEWAYS_SPEED, _TWO_FOOTED_SPEED = 0.7, 0.6, 0.4
"""As parts of the cruising speed."""
_RHYTHMS = ("walk", "pace", "bound", "hop")
_STEP_LENGTH, _CIRCLE_RADIUS, _MOONWALK_SWING = 0.4, 1.5, 0.1
"""In leg lengths."""
_LEAST_BARE_ANGLE = 10
"""A smaller number without a unit counts turns."""


def go(frame: Frame, amounts: Amounts, draft: Draft) -> None:
    body, gait = draft.body, frame["gait"]
    draft.claim("travel")
    draft.gait, draft.swing = gait if gait in _RHYTHMS else "trot", 0.0
    draft.frequency = amounts.take("frequency")
    if frame["path"] == "in_place" or (gait in ("hop", "march") and not _says_where(frame)):
        _in_place(frame, amounts, draft)
        return
    if not (gait or _says_where(frame) or frame.amounts or frame["pace"]):
        raise Unclear("it needs a direction or a place to go to")

    length = amounts.take("length")
    stated = amounts.take("speed") or _implied_speed(length, amounts)
    x, y = (1, 0) if frame["path"] == "circle" else _direction(frame)
    speed = stated or _usual_speed(frame, x, y, draft)
    if draft.gait == "walk" and speed > body.fastest_walk:
        draft.gait = "trot"
    if frame.has("x", "y") or frame["compass"] == "origin":
        if length:
            raise Unclear("it can go to a place or for a distance, and not both")
        _go_to(frame, amounts, speed, draft)
        return
    draft.face_first = _heading(frame) if frame["compass"] else None
    draft.set(velocity=(x * speed, y * speed))
    small = frame["degree"] == "slightly" and not frame.amounts
    steps = amounts.take("steps") or (amounts.take("times") if gait == "hop" else None) or small
    if distance := length or steps * _STEP_LENGTH * body.leg:
        draft.last(distance / speed)
    if frame["path"] == "circle":
        rate = speed / (_CIRCLE_RADIUS * body.leg)
        draft.claim("turning")
        draft.set(turning_speed=-rate if frame["dir"] == "right" else rate)
        draft.natural_seconds = math.tau / rate
        angle = _angle(amounts, whole=360)
        draft.last(angle and math.radians(angle) / rate)


def moonwalk(frame: Frame, amounts: Amounts, draft: Draft) -> None:
    previous, body = draft.previous, draft.body
    if previous.torso.is_rearing and not draft.has("posture"):
        draft.set(height=previous.torso.height, pitch=previous.torso.pitch)
        draft.feet = dict(previous.feet)
    draft.claim("travel")
    usual = _TWO_FOOTED_SPEED * _PACES[frame["pace"]] * body.cruising_speed
    if swing_of(previous) and previous.torso.velocity and not frame["pace"]:
        usual = -previous.torso.velocity[0]
    length, steps = amounts.take("length"), amounts.take("steps")
    speed = amounts.take("speed") or _implied_speed(length, amounts) or usual
    draft.gait, draft.swing = "trot", _MOONWALK_SWING * body.leg
    draft.set(velocity=(-speed, 0.0))
    if distance := length or (steps and steps * _STEP_LENGTH * body.leg):
        draft.last(distance / speed)


def turn(frame: Frame, amounts: Amounts, draft: Draft) -> None:
    """A spin goes on, and so does a turn while travelling. Otherwise a turn ends at an angle."""
    if frame["compass"] or frame.has("heading"):
        face(frame, amounts, draft)
        return
    sense, before = _sense(frame, draft), draft.previous.torso.turning_speed
    draft.claim("turning")
    draft.gait = draft.gait or "trot"
    goes_on = frame.act == "spin" or any(draft.torso.velocity or ()) or frame.has("time", "rate")
    each = 360 if goes_on or frame["path"] == "around" or not frame["dir"] else 90
    angle = _angle(amounts, each)
    if angle is None and frame["path"] in ("once", "around"):
        angle = 360 if frame["path"] == "once" else None if frame.act == "spin" else 180
    elif angle is None and not goes_on:
        if not frame["dir"]:
            raise Unclear("it needs a way to turn: left, right, around or to a compass point")
        angle = 30 if frame["degree"] == "slightly" else 90
    stated = amounts.take("rate") or _implied_speed(angle, amounts)
    rate = math.radians(stated) if stated else _usual_turning(_PACES[frame["pace"]], draft)
    if frame["dir"] == "return" and before and not stated:
        rate = abs(before)
    draft.set(turning_speed=sense * rate)
    draft.last(angle and math.radians(angle) / rate)
    if goes_on and not any(draft.torso.velocity or ()):
        draft.natural_seconds = math.tau / rate


def face(frame: Frame, amounts: Amounts, draft: Draft) -> None:
    if not frame["compass"] and not frame.has("heading", "angle"):
        raise Unclear("the robot can face a compass point, the sunrise or the sunset")
    if frame["dir"] in ("left", "right"):
        raise Unclear("the robot turns to a heading the shorter way, so leave out left or right")
    stated = amounts.signed("heading" if frame.has("heading") else "angle")
    heading = _heading(frame) if stated is None else math.radians(stated) % math.tau
    draft.claim("turning")
    if draft.face_first not in (None, heading):
        raise Unclear("the robot faces a compass point that it goes towards; say left or right")
    if any(draft.torso.velocity or ()) or not draft.body.can_walk(draft.torso):
        draft.face_first = heading
    else:
        draft.gait = draft.gait or "trot"
        draft.set(heading=heading, turning_speed=None)


def _says_where(frame: Frame) -> bool:
    stated = frame["dir"] or frame["compass"] or frame["path"] == "circle"
    return bool(stated) or frame.has("x", "y", "length", "steps", "speed")


def _in_place(frame: Frame, amounts: Amounts, draft: Draft) -> None:
    rhythm = draft.body.gait(draft.gait or "trot")["front_left"]
    times = amounts.take("times") or amounts.take("number") or amounts.take("steps")
    draft.repeat(
        times or (1 if frame["path"] == "once" else None), draft.frequency or rhythm.frequency
    )


def _direction(frame: Frame) -> tuple[float, float]:
    if frame["dir"] == "return":
        raise Unclear("'back' could mean backwards or to the start; say which, or how far")
    if frame["dir"] == "sideways":
        raise Unclear("it needs a side to step to: left or right")
    if frame["dir"] in ("up", "down"):
        raise Unclear("the robot travels only over the floor")
    parts = [_DIRECTIONS[word] for word in (frame["dir"] or "forward").split("_")]
    x, y = map(sum, zip(*parts, strict=True))
    return x / math.hypot(x, y), y / math.hypot(x, y)


def _implied_speed(extent: float | None, amounts: Amounts) -> float | None:
    seconds = extent and amounts.take("time")
    return extent / seconds if extent and seconds else None


def _usual_speed(frame: Frame, x: float, y: float, draft: Draft) -> float:
    careful = x < 0 or frame.has("steps")
    plain = _SIDEWAYS_SPEED if y else _CAREFUL_SPEED if careful else 1.0
    part = _GAIT_SPEEDS.get(frame["gait"], 1.0) if frame["gait"] else plain
    part = _TWO_FOOTED_SPEED if draft.torso.is_rearing else part
    part = min(part * _PACES[frame["pace"]], 1.1 if y else 1.8 if x < 0 else 2.8)
    on_three = draft.feet and not draft.torso.is_rearing
    return part * draft.body.cruising_speed * (0.5 if on_three else 1)


def _go_to(frame: Frame, amounts: Amounts, speed: float, draft: Draft) -> None:
    if frame["dir"] not in ("", "forward"):
        raise Unclear("the robot goes to a place facing the way that it goes")
    place = (amounts.signed("x"), amounts.signed("y")) if frame.has("x", "y") else (0.0, 0.0)
    draft.claim("duration")
    draft.set(location=place, velocity=None, turning_speed=draft.torso.turning_speed or None)
    draft.speed = None if speed == draft.body.cruising_speed else speed


def _heading(frame: Frame) -> float:
    if frame["compass"] == "sun":
        raise Unclear("where the sun is depends on the time; say sunrise or sunset")
    if frame["compass"] not in COMPASS:
        raise Unclear("the robot can face a compass point, the sunrise or the sunset")
    return math.tau * COMPASS.index(frame["compass"]) / len(COMPASS)


def _sense(frame: Frame, draft: Draft) -> float:
    if frame["dir"] == "return":
        if not (before := draft.previous.torso.turning_speed):
            raise Unclear("the robot is not turning, so say which way it should")
        return -math.copysign(1, before)
    if frame["dir"] not in ("", "left", "right"):
        raise Unclear("the robot turns left or right")
    return -1 if frame["dir"] == "right" else 1


def _angle(amounts: Amounts, whole: float) -> float | None:
    """In degrees. Each of a number of times is the angle that is stated, or else `whole`."""
    angle, times = amounts.take("angle"), amounts.take("times")
    if angle is None and (part := amounts.take("change")):
        angle = 3.6 * part
    if not (angle and times) and (bare := amounts.take("number")):
        is_angle = bool(times) or (angle is None and bare >= _LEAST_BARE_ANGLE)
        angle, times = (bare, times) if is_angle else (angle, bare)
    return times * (angle or whole) if times else angle


def _usual_turning(pace: float, draft: Draft) -> float:
    if any(draft.torso.velocity or ()):
        return 0.4 * pace * draft.body.turning_speed
    return (min(0.7 * pace, 1.0) if draft.feet else pace) * draft.body.turning_speed


ACTS: dict[str, Act] = {"go": go, "moonwalk": moonwalk, "turn": turn, "spin": turn, "face": face}
