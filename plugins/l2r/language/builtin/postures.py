"""Verbs that hold the torso or a paw in a pose. Lengths are in leg lengths until they are set."""

import math
from collections.abc import Callable
from functools import partial

from motorium.core import FEET
from motorium.plugins.l2r.language.builtin.clause import Clause
from motorium.plugins.l2r.language.builtin.draft import Draft
from motorium.plugins.l2r.language.builtin.lexicon import Unclear
from motorium.plugins.l2r.quadruped.body import LYING_EXTENSION
from motorium.plugins.l2r.quadruped.rewards import FootPosition, Stepping

SITTING_PITCH = math.radians(30)
REARING_PITCH = math.radians(80)
_CROUCHING, _TALL = 0.5, 0.85
_PAW_LIFT, PAW_CHANGE = 0.26, 0.2
_TILT, _MOST_TILT = math.radians(15), math.radians(30)


def _posture(draft: Draft, height: float, pitch: float = 0.0, roll: float = 0.0) -> None:
    draft.claim("posture")
    draft.set(height=height, pitch=pitch, roll=roll)


def level(extension: float | None, clause: Clause, draft: Draft) -> None:
    """On four feet with the hips this far up, or as at home."""
    body = draft.body
    if extension is not None and extension <= _CROUCHING:
        clause.flag("flat")
    usual = body.standing_height if extension is None else body.height_on_hind_legs(0, extension)
    _posture(draft, clause.amount("to length", usual))


def sit(clause: Clause, draft: Draft) -> None:
    if clause.has("flat"):
        level(LYING_EXTENSION, clause, draft)
    else:
        _posture(draft, draft.body.height_on_hind_legs(SITTING_PITCH, 0.3), SITTING_PITCH)


def bow(clause: Clause, draft: Draft) -> None:
    _posture(draft, draft.body.height_on_hind_legs(0, 0.55), -math.radians(22))


def rear(clause: Clause, draft: Draft) -> None:
    height = draft.body.height_on_hind_legs(REARING_PITCH, 0.7)
    _posture(draft, height, REARING_PITCH)
    draft.feet |= {foot: FootPosition(lift=0.9 * height) for foot in FEET[:2]}


def roll_over(clause: Clause, draft: Draft) -> None:
    _posture(draft, 0.2 * draft.body.leg, roll=math.pi)


def _tilt_angle(clause: Clause, draft: Draft) -> float:
    torso = draft.torso if draft.has("posture") else draft.previous.torso
    tilted = max(abs(torso.pitch), abs(torso.roll)) > _MOST_TILT + 1e-3
    low = torso.height < draft.body.height_on_hind_legs(0, _CROUCHING) - 1e-3
    if tilted or low or (torso.pitch and torso.height < draft.body.standing_height - 1e-3):
        raise Unclear("the robot looks and leans only while it stands")
    usual = _TILT / 2 if clause.flag("slightly") else _TILT
    angle: float = clause.amount("angle", None) or clause.amount("to angle", usual)
    if angle > _MOST_TILT + 1e-9:
        raise Unclear("on four feet the torso tilts by up to 30 degrees")
    return angle


def roll(clause: Clause, draft: Draft) -> None:
    clause.flag("torso")
    if clause.peek("angle") == [math.pi] and not clause.has("direction"):
        clause.take("angle")
        roll_over(clause, draft)
        return
    side = clause.take("direction")
    if side not in ("left", "right"):
        raise Unclear("it needs a side to lean to, or 'roll over'")
    draft.claim("roll")
    draft.set(roll=_tilt_angle(clause, draft) * (1 if side == "right" else -1))


def tilt(clause: Clause, draft: Draft) -> None:
    clause.flag("torso")
    if "tilt" in clause.text and clause.has("direction"):
        roll(clause, draft)
        return
    if not clause.has("vertical"):
        raise Unclear("the robot can look up or down, or face a compass point")
    draft.claim("pitch")
    draft.set(pitch=clause.take("vertical") * _tilt_angle(clause, draft))


def which_paw(clause: Clause, draft: Draft) -> str:
    lifted = draft.lifted_paw
    if clause.has("other paw") or clause.flag("it"):
        if lifted is None:
            raise Unclear("no one paw is lifted, so say which")
        return FEET[FEET.index(lifted) ^ clause.take("other paw", 0)]
    end, side = clause.take("paw", (None, None))
    if lifted and lifted.startswith(end or "") and lifted.endswith(side or ""):
        return lifted
    return f"{end or 'front'}_{side or 'right'}"


def lift(manner: str, clause: Clause, draft: Draft) -> None:
    """Lift, offer or wave a paw."""
    leg, previous, was = draft.body.leg, draft.previous, draft.lifted_paw
    if not clause.has("paw", "other paw", "it") and manner == "lift":
        raise Unclear("it needs to know which paw")
    if draft.torso.is_rearing or (draft.is_empty and previous.torso.is_rearing):
        raise Unclear("on two feet the robot needs its front legs for balance")
    if clause.peek("vertical") == [1]:
        clause.take("vertical")
    swaps = manner == "lift" and clause.peek("other paw") == [1]
    foot = which_paw(clause, draft)
    draft.claim(f"{foot.replace('_', ' ')} paw")
    draft.keeps_posture = not previous.torso.keeps_moving
    if swaps and clause.is_spent and was in previous.lifted:
        draft.feet[foot] = previous.feet[was]
        if was in previous.stepping:
            draft.waving[foot] = previous.stepping[was]
        return
    usual = _PAW_LIFT + PAW_CHANGE * (clause.flag("high") or manner != "lift")
    usual *= leg * (0.6 if clause.flag("slightly") else 1)
    height = clause.amount("to length") or clause.amount("length", usual)
    ahead = manner != "lift" and foot.startswith("front")
    draft.feet[foot] = FootPosition(height, 0.4 * leg if ahead else None)
    if manner == "wave":
        frequency = round(0.35 / draft.body.scale.time, 1)
        draft.waving[foot] = Stepping(frequency, 1, 0, 0.2 * leg)
        draft.repeat(clause.amount("times"), frequency)


PAW_VERBS = ("lift", "offer", "wave")
VERBS: dict[str, Callable[[Clause, Draft], None]] = {
    "stand": partial(level, None),
    "stand tall": partial(level, _TALL),
    "crouch": partial(level, _CROUCHING),
    "lie": partial(level, LYING_EXTENSION),
    "sit": sit,
    "bow": bow,
    "rear": rear,
    "roll over": roll_over,
    "roll": roll,
    "tilt": tilt,
    **{manner: partial(lift, manner) for manner in PAW_VERBS},
}
