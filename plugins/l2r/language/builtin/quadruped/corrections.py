"""Acts that change what the robot is already doing."""

import math
from dataclasses import replace

from motorium.core import FEET
from motorium.plugins.l2r.language.builtin.frames import Amounts, Frame, Unclear, speed_factor
from motorium.plugins.l2r.language.builtin.quadruped import postures, travel
from motorium.plugins.l2r.language.builtin.quadruped.draft import Draft

_TORSO_CHANGE = 0.1
"""In leg lengths."""


def change_speed(frame: Frame, amounts: Amounts, draft: Draft) -> None:
    if frame["gait"] and not any(draft.previous.torso.velocity or ()):
        pace = {"pace": "fast" if frame.act == "faster" else "slow"}
        travel.go(replace(frame, slots={**frame.slots, **pace}), amounts, draft)
    elif frame.has("speed", "rate"):
        adjust(frame, amounts, draft)
    else:
        _amend_motion(draft)
        factor = speed_factor(frame, amounts)
        _scale(draft, factor, factor)


def adjust(frame: Frame, amounts: Amounts, draft: Draft) -> None:
    if [amount.kind for amount in frame.amounts] == ["number"] and frame.amounts[0].value < 1:
        # So small a number is in the description's units, and is a speed if there is one.
        amounts.take("number")
        kind = "speed" if any(draft.previous.torso.velocity or ()) else "height"
        frame = replace(frame, amounts=(replace(frame.amounts[0], kind=kind),))
        amounts = Amounts(frame)
    if not frame.has("speed", "rate"):
        if not frame.has("height", "length"):
            raise Unclear("it can adjust a speed or a height, given with its unit")
        change_height(frame, amounts, draft)
        return
    _amend_motion(draft)
    speed, rate = amounts.take("speed"), amounts.take("rate")
    now, turning = math.hypot(*draft.torso.velocity or ()), abs(draft.torso.turning_speed or 0)
    if (speed and not now) or (rate and not turning):
        raise Unclear("the robot is not moving in that way, so give the whole instruction")
    _scale(draft, speed / now if speed else 1, math.radians(rate) / turning if rate else 1)


def change_height(frame: Frame, amounts: Amounts, draft: Draft) -> None:
    """Raise or lower the lifted paw, or else the torso."""
    sign = {"higher": 1, "lower": -1}.get(frame.act, 0)
    draft.amend()
    if draft.torso.is_rearing or abs(draft.torso.roll) > math.pi / 4:
        raise Unclear("no height can change in this posture")
    named = frame["part"] == "paw" or frame["side"] or frame["end"]
    of_paw = named or (draft.lifted_paw is not None and frame["part"] != "torso")
    foot = postures.which_paw(frame, draft) if of_paw else ""
    now = (draft.feet[foot].lift if foot in draft.feet else None) if foot else draft.torso.height
    if not now:
        raise Unclear(f"the {foot.replace('_', ' ')} paw is not lifted")
    usual = draft.body.leg * (postures.PAW_CHANGE if foot else _TORSO_CHANGE)
    usual /= 2 if frame["degree"] == "slightly" else 1
    height = amounts.take("height") or (None if sign else amounts.take("length"))
    height = height or now + sign * (amounts.take("length") or usual)
    if (height - now) * sign < 0:
        raise Unclear(f"it is {now:.2f} m high now, so that would be the other way")
    if foot:
        draft.feet[foot] = replace(draft.feet[foot], lift=max(height, 0.0))
    else:
        draft.set(height=height)


def paw_down(frame: Frame, amounts: Amounts, draft: Draft) -> None:
    if draft.previous.torso.is_rearing:
        draft.claim("posture")
        return
    draft.amend()
    named = frame["side"] or frame["end"]
    for foot in [postures.which_paw(frame, draft)] if named else FEET:
        draft.feet.pop(foot, None)
        draft.waving.pop(foot, None)


def free_paws(frame: Frame, amounts: Amounts, draft: Draft) -> None:
    draft.amend()
    if not draft.torso.is_rearing:
        raise Unclear("the front paws are free only while the robot is on two feet")
    draft.feet.clear()


def up(frame: Frame, amounts: Amounts, draft: Draft) -> None:
    """Raise the paw that is up, or else stand."""
    if draft.lifted_paw or frame.has("length", "height"):
        change_height(replace(frame, act="higher"), amounts, draft)
    else:
        postures.take_pose("stand", frame, amounts, draft)


def down(frame: Frame, amounts: Amounts, draft: Draft) -> None:
    """Put down the paws that are up, or else lie down."""
    if frame.has("length", "height"):
        change_height(replace(frame, act="lower"), amounts, draft)
    elif draft.previous.lifted:
        paw_down(frame, amounts, draft)
    else:
        postures.take_pose("lie", frame, amounts, draft)


def wait(frame: Frame, amounts: Amounts, draft: Draft) -> None:
    """Stand if it was getting about, and otherwise keep the posture."""
    if draft.previous.gets_about or draft.previous.unfinished:
        draft.claim("posture")
    else:
        draft.amend()
        draft.waving.clear()


def stop(frame: Frame, amounts: Amounts, draft: Draft) -> None:
    if draft.previous.torso.is_rearing:  # There is no being still on two feet.
        draft.claim("posture")
    else:
        wait(frame, amounts, draft)


def carry_on(frame: Frame, amounts: Amounts, draft: Draft) -> None:
    draft.amend()


def _amend_motion(draft: Draft) -> None:
    draft.amend()
    if not draft.torso.keeps_moving:
        raise Unclear("the robot is not moving, so say how it should")


def _scale(draft: Draft, travelling: float, turning: float) -> None:
    torso = draft.torso
    velocity = torso.velocity and tuple(travelling * part for part in torso.velocity)
    draft.set(
        velocity=velocity, turning_speed=torso.turning_speed and turning * torso.turning_speed
    )
    if draft.gait == "walk" and math.hypot(*velocity or ()) > draft.body.fastest_walk:
        draft.gait = "trot"


ACTS: dict[str, postures.Act] = {
    **dict.fromkeys(("faster", "slower"), change_speed),
    **dict.fromkeys(("higher", "lower"), change_height),
    **{act.__name__: act for act in (adjust, paw_down, free_paws, up, down, wait, stop)},
    "continue": carry_on,
}
