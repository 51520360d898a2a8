"""Verbs that hold the torso or a paw in a pose. Lengths are in leg lengths until they are set."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from motorium.core import FEET
from motorium.plugins.l2r.language.clause import Clause
from motorium.plugins.l2r.language.draft import Draft
from motorium.plugins.l2r.language.lexicon import Unclear
from motorium.plugins.l2r.quadruped.body import LYING_EXTENSION
from motorium.plugins.l2r.rewards import FootPosition, Stepping

SITTING_PITCH = math.radians(30)
REARING_PITCH = math.radians(80)
_CROUCHING, _TALL = 0.5, 0.85
_PAW_LIFT, _PAW_CHANGE, _TORSO_CHANGE = 0.26, 0.2, 0.1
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


def _tilt_angle(clause: Clause) -> float:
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
    draft.set(roll=_tilt_angle(clause) * (1 if side == "right" else -1))


def tilt(clause: Clause, draft: Draft) -> None:
    clause.flag("torso")
    if "tilt" in clause.text and clause.has("direction"):
        roll(clause, draft)
        return
    if not clause.has("vertical"):
        raise Unclear("the robot can look up or down, or face a compass point")
    draft.claim("pitch")
    draft.set(pitch=clause.take("vertical") * _tilt_angle(clause))


def stop(clause: Clause, draft: Draft) -> None:
    """Stand if it was moving, and otherwise stay as it is."""
    if draft.previous.torso.keeps_moving or draft.previous.stepping:
        draft.claim("posture")
    else:
        draft.amend()


def _lifted(draft: Draft) -> str | None:
    """The one paw that is up, or was in the previous stage."""
    lifted = {f for f, at in draft.feet.items() if at.lift} or draft.previous.lifted
    return next(iter(lifted)) if len(lifted) == 1 else None


def _which_paw(clause: Clause, draft: Draft) -> str:
    lifted = _lifted(draft)
    if clause.has("other paw") or clause.flag("it"):
        if lifted is None:
            raise Unclear("no paw is lifted yet, so say which one")
        return FEET[FEET.index(lifted) ^ clause.take("other paw", 0)]
    end, side = clause.take("paw", (None, None))
    if lifted and lifted.startswith(end or "") and lifted.endswith(side or ""):
        return lifted
    return f"{end or 'front'}_{side or 'right'}"


def lift(manner: str, clause: Clause, draft: Draft) -> None:
    """Lift, offer or wave a paw."""
    leg = draft.body.leg
    if clause.peek("change") == ["higher"] or (manner == "lift" and clause.has("torso")):
        clause.take("change")
        change_height(1, clause, draft)
        return
    if not clause.has("paw", "other paw", "it") and manner != "wave" and clause.text != "shake":
        raise Unclear("it needs to know which paw")
    if clause.peek("vertical") == [1]:
        clause.take("vertical")
    was, by = _lifted(draft), not clause.has("to length")
    foot = _which_paw(clause, draft)
    if foot == was and by and clause.has("length") and foot not in draft.feet:
        change_height(1, clause, draft)
        return
    usual = _PAW_LIFT + _PAW_CHANGE * (clause.flag("high") or manner != "lift")
    usual *= leg * (0.6 if clause.flag("slightly") else 1)
    height = clause.amount("length" if by else "to length", usual)
    ahead = manner != "lift" and foot.startswith("front")
    draft.claim(f"{foot.replace('_', ' ')} paw")
    if draft.torso.pitch == REARING_PITCH and foot in draft.feet:
        height = draft.feet[foot].lift
    draft.feet[foot] = FootPosition(height, 0.4 * leg if ahead else None)
    if manner == "wave":
        draft.waving[foot] = Stepping(round(0.35 / draft.body.scale.time, 1), 1, 0, 0.2 * leg)
    before = draft.previous.torso
    draft.keeps_posture = before.pitch <= _MOST_TILT + 1e-3 and abs(before.roll) <= _TILT
    draft.keeps_posture &= before.height > 0.4 * leg and not before.keeps_moving


def put_down(clause: Clause, draft: Draft) -> None:
    if clause.take("vertical", -1) != -1 or not clause.has("paw", "it"):
        raise Unclear("it can only put a paw down")
    draft.amend()
    foot = _which_paw(clause, draft)
    draft.feet.pop(foot, None)
    draft.waving.pop(foot, None)


def change_height(sign: int, clause: Clause, draft: Draft) -> None:
    """Raise or lower the lifted paw, or else the torso."""
    leg, of_paw = draft.body.leg, clause.has("paw", "other paw")
    draft.amend()
    if clause.peek("vertical") == [sign]:
        clause.take("vertical")
    if sign < 0 and of_paw and not clause.has("length", "to length", "slightly"):
        put_down(clause, draft)
        return
    of_paw |= _lifted(draft) is not None and not clause.has("torso")
    usual = (
        leg * (_PAW_CHANGE if of_paw else _TORSO_CHANGE) * (0.5 if clause.flag("slightly") else 1)
    )
    change, exact = sign * clause.amount("length", usual), clause.amount("to length")
    if of_paw:
        foot = _which_paw(clause, draft)
        now = draft.feet.get(foot, FootPosition())
        if not now.lift:
            raise Unclear(f"the {foot.replace('_', ' ')} paw is not lifted")
        draft.feet[foot] = replace(now, lift=exact or max(now.lift + change, 0.0))
    elif draft.torso.pitch > _MOST_TILT + 1e-3 or abs(draft.torso.roll) > _MOST_TILT + 1e-3:
        raise Unclear("the torso's height cannot change in this posture")
    else:
        clause.flag("torso")
        draft.set(height=exact or draft.torso.height + change)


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
    "stop": stop,
    "wait": stop,
    **{manner: partial(lift, manner) for manner in PAW_VERBS},
    "lower": put_down,
}
