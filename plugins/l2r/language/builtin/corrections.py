"""Words that change what the robot is already doing."""

import math
from collections.abc import Callable
from dataclasses import replace

from motorium.plugins.l2r.language.builtin import postures, travel
from motorium.plugins.l2r.language.builtin.clause import Clause
from motorium.plugins.l2r.language.builtin.draft import Draft
from motorium.plugins.l2r.language.builtin.lexicon import Unclear
from motorium.plugins.l2r.quadruped.rewards import FootPosition

_TORSO_CHANGE = 0.1
"""In leg lengths."""
_SPEED_CHANGE = 1.4


def correct(verb: str, clause: Clause, draft: Draft) -> bool:
    """Obey the clause if it is a correction, and say whether it was."""
    before, change = draft.previous.torso, clause.take("change")
    travels, turns = any(before.velocity or ()), bool(before.turning_speed)
    under_way = (travels and verb in travel.GOING) or (turns and verb in travel.TURNING)
    under_way |= before.keeps_moving and verb in ("go", "change")
    if change in ("faster", "slower"):
        if not under_way and not draft.previous.unfinished:
            raise Unclear("the robot is not moving in that way, so say how fast it should")
        _change_speed(1 if change == "faster" else -1, clause, draft)
    elif change and verb in ("change", "stand", "go", "lift"):
        _change_height(1 if change == "higher" else -1, verb == "stand", clause, draft)
    elif change:
        raise Unclear(f"it cannot fit {change!r} into {clause.text!r}")
    elif verb == "lift" and (clause.has("torso") or (clause.has("it") and clause.has("length"))):
        _change_height(1, False, clause, draft)
    elif clause.flag("keep") and clause.is_spent and under_way:
        draft.amend()
    elif verb in _VERBS:
        _VERBS[verb](clause, draft)
    else:
        return False
    return True


def _change_speed(sign: int, clause: Clause, draft: Draft) -> None:
    draft.amend()
    torso, factor = draft.torso, _SPEED_CHANGE ** (sign / (1 + clause.flag("slightly")))
    velocity = torso.velocity and tuple(factor * part for part in torso.velocity)
    draft.set(velocity=velocity, turning_speed=torso.turning_speed and factor * torso.turning_speed)
    if draft.gait == "walk" and math.hypot(*velocity or ()) > draft.body.fastest_walk:
        draft.gait = "trot"


def _change_height(sign: int, of_torso: bool, clause: Clause, draft: Draft) -> None:
    """Raise or lower the lifted paw, or else the torso."""
    draft.amend()
    if clause.peek("vertical") == [sign]:
        clause.take("vertical")
    named = clause.has("paw", "other paw", "it")
    if sign < 0 and named and not clause.has("length", "to length", "slightly"):
        _put_down(clause, draft)
        return
    of_paw = named or (draft.lifted_paw is not None and not (of_torso or clause.flag("torso")))
    foot = postures.which_paw(clause, draft) if of_paw else ""
    position = draft.feet.get(foot, FootPosition())
    now = position.lift if of_paw else draft.torso.height
    if not now:
        raise Unclear(f"the {foot.replace('_', ' ')} paw is not lifted")
    usual = draft.body.leg * (postures.PAW_CHANGE if of_paw else _TORSO_CHANGE)
    usual /= 1 + clause.flag("slightly")
    height = clause.amount("to length") or now + sign * clause.amount("length", usual)
    if (height - now) * sign < 0:
        raise Unclear(f"it is {now:.2f} m high now, so that would be the other way")
    if of_paw:
        draft.feet[foot] = replace(position, lift=max(height, 0.0))
    elif draft.torso.is_rearing or abs(draft.torso.roll) > math.pi / 4:
        raise Unclear("the torso's height cannot change in this posture")
    else:
        clause.flag("torso")
        draft.set(height=height)


def _put_down(clause: Clause, draft: Draft) -> None:
    if clause.take("vertical", -1) != -1 or not clause.has("paw", "it"):
        raise Unclear("it can only put a paw down")
    draft.amend()
    foot = postures.which_paw(clause, draft)
    if draft.torso.is_rearing:
        raise Unclear("on two feet, say 'stand' to come down")
    draft.feet.pop(foot, None)
    draft.waving.pop(foot, None)


def _down(clause: Clause, draft: Draft) -> None:
    """Put down the paws that are up, or else lie down."""
    if draft.previous.lifted:
        _stop_paws(clause, draft)
    else:
        postures.VERBS["lie"](clause, draft)


def _wait(clause: Clause, draft: Draft) -> None:
    """Stand if it was getting about, and otherwise keep the posture."""
    if draft.previous.gets_about:
        draft.claim("posture")
    else:
        draft.amend()
        draft.waving.clear()


def _stop(clause: Clause, draft: Draft) -> None:
    if draft.previous.torso.is_rearing:  # There is no being still on two feet.
        draft.claim("posture")
    else:
        _wait(clause, draft)


def _stop_paws(clause: Clause, draft: Draft) -> None:
    clause.flag("paw")
    if draft.previous.torso.is_rearing:
        draft.claim("posture")
        return
    draft.amend()
    draft.feet.clear()
    draft.waving.clear()


def _stop_turning(clause: Clause, draft: Draft) -> None:
    if any(draft.previous.torso.velocity or ()):
        draft.amend()
        draft.set(turning_speed=0.0, heading=None)
    else:
        _wait(clause, draft)


_VERBS: dict[str, Callable[[Clause, Draft], None]] = {
    "lower": _put_down,
    "down": _down,
    "wait": _wait,
    "stop": _stop,
    "stop paws": _stop_paws,
    "stop turning": _stop_turning,
}
