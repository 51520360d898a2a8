"""What "don't" and "stop" do to an act: they end it if it is in force, and never begin it."""

import math

from motorium.plugins.l2r.language.builtin.frames import Amounts, Frame
from motorium.plugins.l2r.language.builtin.quadruped import corrections, postures, travel
from motorium.plugins.l2r.language.builtin.quadruped.draft import Draft
from motorium.plugins.l2r.quadruped.body import Body
from motorium.plugins.l2r.quadruped.rewards import Stage

_SIGNS = {"left": 1, "right": -1, "up": 1, "down": -1, "forward": 1, "back": -1}


def in_force(frame: Frame, stage: Stage, body: Body) -> bool:
    """Whether a stage is doing what the frame names, in the direction that it names."""
    torso, act, way = stage.torso, frame.act, frame["dir"]

    def along(value: float | None) -> bool:
        return bool(value) and (value or 0) * _SIGNS.get(way, 0) >= 0

    if act in postures.POSES:
        pose = postures.torso_in(act, body)
        gaps = (pose.height - torso.height, pose.pitch - torso.pitch)
        return math.hypot(*gaps) < 0.05 * body.leg and abs(pose.roll - torso.roll) < 1
    if act in postures.PAW_ACTS:
        side = frame["side"] if frame["side"] in _SIGNS else ""
        feet = [f for f in stage.lifted if f.startswith(frame["end"]) and f.endswith(side)]
        return not torso.is_rearing and any(act != "wave" or f in stage.stepping for f in feet)
    if act in travel.GOING:
        forward, leftward = torso.velocity or (1, 0)
        return stage.gets_about and (
            not way or along(leftward if way in ("left", "right") else forward)
        )
    if act in travel.TURNING:
        return along(torso.turning_speed) or torso.heading is not None
    if act == "lean":
        return abs(torso.roll) < 1 and along(-torso.roll)
    return act == "look" and torso.height >= body.standing_height - 1e-3 and along(torso.pitch)


def cease(frame: Frame, draft: Draft) -> None:
    """End an act that is in force, and keep whatever else is."""
    previous, act = draft.previous, frame.act
    only_curves = act in travel.TURNING and any(previous.torso.velocity or ())
    if previous.unfinished or (act in (*travel.GOING, *travel.TURNING) and not only_curves):
        corrections.stop(frame, Amounts(frame), draft)
    elif act in postures.PAW_ACTS:
        corrections.paw_down(frame, Amounts(frame), draft)
    elif act in postures.POSES and not (act in ("crouch", "tall") and previous.gets_about):
        draft.claim("posture")
    else:
        draft.amend()
        if act in travel.TURNING:
            draft.set(turning_speed=0.0)
        elif act in postures.TILTS:
            draft.set(**{"roll" if act == "lean" else "pitch": 0.0})
        else:
            draft.set(height=draft.body.standing_height)
