"""Acts that hold the torso or a paw in a pose. Lengths are in leg lengths until they are set."""

import math
from collections.abc import Callable
from functools import partial

from motorium.core import FEET
from motorium.plugins.l2r.language.builtin.frames import Amounts, Frame, Unclear
from motorium.plugins.l2r.language.builtin.quadruped.draft import Draft
from motorium.plugins.l2r.quadruped.body import LYING_EXTENSION, Body
from motorium.plugins.l2r.quadruped.rewards import FootPosition, Stepping, Torso

Act = Callable[[Frame, Amounts, Draft], None]

POSES = ("stand", "tall", "crouch", "lie", "sit", "bow", "rear", "roll_over")
TILTS = ("lean", "look")
PAW_ACTS = ("lift", "offer", "wave")
PAW_CHANGE = 0.2
_SITTING_PITCH, _REARING_PITCH = math.radians(30), math.radians(80)
_CROUCHING, _TALL = 0.5, 0.85
_PAW_LIFT = 0.26
_WAVING = {"slow": 0.2, "": 0.35, "fast": 0.5}
"""Waves per unit of the body's time."""
_TILT, _MOST_TILT = 15, 30
"""In degrees."""


def torso_in(pose: str, body: Body) -> Torso:
    height = body.height_on_hind_legs
    return {
        "stand": body.standing_torso,
        "tall": Torso(height(0, _TALL)),
        "crouch": Torso(height(0, _CROUCHING)),
        "lie": Torso(height(0, LYING_EXTENSION)),
        "sit": Torso(height(_SITTING_PITCH, 0.3), _SITTING_PITCH),
        "bow": Torso(height(0, 0.55), -math.radians(22)),
        "rear": Torso(height(_REARING_PITCH, 0.7), _REARING_PITCH),
        "roll_over": Torso(0.2 * body.leg, roll=math.pi),
    }[pose]


def take_pose(pose: str, frame: Frame, amounts: Amounts, draft: Draft) -> None:
    torso = torso_in(pose, draft.body)
    height = None if torso.pitch or torso.roll else amounts.take("height")
    if pose == "roll_over" and amounts.take("angle") not in (None, 180):
        raise Unclear("the robot rolls over by half a turn, onto its back")
    draft.claim("posture")
    if draft.torso.is_rearing:
        draft.feet.clear()
    draft.set(height=height or torso.height, pitch=torso.pitch, roll=torso.roll)
    if torso.is_rearing:
        draft.feet |= {foot: FootPosition(lift=0.9 * torso.height) for foot in FEET[:2]}


def _tilt_angle(frame: Frame, amounts: Amounts, draft: Draft) -> float:
    torso = draft.torso if draft.has("posture") else draft.previous.torso
    tilted = max(abs(torso.pitch), abs(torso.roll)) > math.radians(_MOST_TILT) + 1e-3
    low = torso.height < draft.body.height_on_hind_legs(0, _CROUCHING) - 1e-3
    if tilted or low or (torso.pitch and torso.height < draft.body.standing_height - 1e-3):
        raise Unclear("the robot looks and leans only while it stands")
    usual = _TILT / 2 if frame["degree"] == "slightly" else _TILT
    angle = amounts.take("angle") or amounts.take("heading") or amounts.take("number") or usual
    if angle > _MOST_TILT + 1e-9:
        raise Unclear(f"on four feet the torso tilts by up to {_MOST_TILT} degrees")
    return math.radians(angle)


def lean(frame: Frame, amounts: Amounts, draft: Draft) -> None:
    if frame["dir"] not in ("left", "right"):
        raise Unclear("it needs a side to lean to")
    draft.claim("roll")
    draft.set(roll=_tilt_angle(frame, amounts, draft) * (1 if frame["dir"] == "right" else -1))


def look(frame: Frame, amounts: Amounts, draft: Draft) -> None:
    if frame["dir"] not in ("up", "down"):
        raise Unclear("the robot can look up or down, or face a compass point")
    draft.claim("pitch")
    draft.set(pitch=_tilt_angle(frame, amounts, draft) * (1 if frame["dir"] == "up" else -1))


def which_paw(frame: Frame, draft: Draft) -> str:
    """The paw that is named, taking what is left unsaid from the one that is up."""
    lifted, end, side = draft.lifted_paw, frame["end"], frame["side"]
    if side in ("other", "diagonal"):
        if lifted is None:
            raise Unclear("no one paw is lifted, so say which")
        return FEET[FEET.index(lifted) ^ (1 if side == "other" else 3)]
    if lifted and lifted.startswith(end) and lifted.endswith(side):
        return lifted
    return f"{end or 'front'}_{side or 'right'}"


def raise_paw(frame: Frame, amounts: Amounts, draft: Draft) -> None:
    """Lift, offer or wave a paw."""
    leg, previous, was = draft.body.leg, draft.previous, draft.lifted_paw
    if draft.torso.is_rearing or (draft.is_empty and previous.torso.is_rearing):
        raise Unclear("on two feet the robot needs its front legs for balance")
    foot, lifts = which_paw(frame, draft), frame.act == "lift"
    draft.claim(f"{foot.replace('_', ' ')} paw")
    draft.keeps_posture = not previous.torso.keeps_moving
    swaps = lifts and frame["side"] in ("other", "diagonal")
    if swaps and was:
        draft.feet.pop(was, None)
        draft.waving.pop(was, None)
    if swaps and was and not frame.has("length", "height") and was in previous.feet:
        draft.feet[foot] = previous.feet[was]
        if was in previous.stepping:
            draft.waving[foot] = previous.stepping[was]
        return
    usual = _PAW_LIFT + PAW_CHANGE * (frame["degree"] == "high" or not lifts)
    usual *= leg * (0.6 if lifts and frame["degree"] == "slightly" else 1)
    height = amounts.take("height") or amounts.take("length") or usual
    ahead = not lifts and foot.startswith("front")
    draft.feet[foot] = FootPosition(height, 0.4 * leg if ahead else None)
    if frame.act == "wave":
        rate = _WAVING[frame["pace"]] / draft.body.scale.time
        frequency = amounts.take("frequency") or round(rate, 1)
        draft.waving[foot] = Stepping(frequency, 1, 0, 0.2 * leg)
        draft.repeat(amounts.take("times") or amounts.take("number"), frequency)


ACTS: dict[str, Act] = {
    **{pose: partial(take_pose, pose) for pose in POSES},
    **dict.fromkeys(PAW_ACTS, raise_paw),
    "lean": lean,
    "look": look,
}
