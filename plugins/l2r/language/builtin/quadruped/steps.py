"""Groups frames that happen at the same time into steps, and obeys them step by step."""

from collections.abc import Sequence
from dataclasses import replace

from motorium.plugins.l2r.language.builtin.frames import Amounts, Elsewhere, Frame, Unclear
from motorium.plugins.l2r.language.builtin.quadruped import corrections, postures, travel
from motorium.plugins.l2r.language.builtin.quadruped.draft import Draft
from motorium.plugins.l2r.language.builtin.quadruped.negation import cease, in_force
from motorium.plugins.l2r.quadruped.body import Body
from motorium.plugins.l2r.quadruped.rewards import Stage

ABILITIES = (
    "It can sit, stand, crouch, lie down, bow, lean, roll over and stand on two feet; lift, offer "
    "or wave a paw; walk, trot, run, pace, hop, moonwalk, back up or sidestep, at a speed or for a "
    "distance or time; turn, spin, face a compass point and go to (x, y); and join these with "
    "'while' and 'then'."
)

_ACTS = postures.ACTS | travel.ACTS | corrections.ACTS
_ORDER = (postures.POSES, postures.TILTS, postures.PAW_ACTS, travel.GOING, travel.TURNING)
"""Within a step each depends on those before it, and corrections on them all."""
_MOVING = (*travel.GOING, *travel.TURNING)
_ACCOMPANYING = (*postures.PAW_ACTS, *postures.TILTS)
_ENDS = ("time", "times", "length", "steps", "angle", "number", "x", "y")


def stages_for(frames: Sequence[Frame], body: Body, current: Stage) -> list[Stage]:
    for frame in frames:
        if frame.act not in _ACTS or frame.things or frame.places:
            raise Elsewhere(frame)
    steps = _steps(_binding(frames))
    stages: list[Stage] = []
    for step in steps:
        draft = Draft(body, stages[-1] if stages else current)
        if not step[0]["not"]:
            _obey(step, draft)
        elif (in_force(step[0], draft.previous, body) and step[0].act != "stand") or (
            draft.previous.unfinished and step[0].act in _MOVING
        ):
            cease(step[0], draft)
        else:
            continue
        stages += draft.stages(is_last=step is steps[-1])
    if not stages and current.unfinished:
        raise Unclear("the robot is not doing that, so it carries on")
    return stages or [current]


def _binding(frames: Sequence[Frame]) -> list[Frame]:
    """Without the negations that the rest of the instruction already satisfies."""
    wanted = [frame for frame in frames if not frame["not"]]
    fresh = [f for f in wanted if f.act not in corrections.ACTS and not f["also"]]
    kept: list[Frame] = []
    for index, frame in enumerate(frames):
        if frame["not"]:
            if frame.joint == "while" and any(_covers(frame, other) for other in fresh):
                raise Unclear(f"{frame.said!r} contradicts the rest")
            superseded = any(later in fresh for later in frames[index + 1 :])
            ends_one = frame.joint != "while" and any(_covers(frame, other) for other in kept)
            if superseded or (fresh and not ends_one):
                continue
            if kept and _only_keeps(kept[-1]):
                kept.pop()
        elif kept and kept[-1]["not"] and _only_keeps(frame):
            continue
        kept.append(frame)
    return kept


def _covers(negated: Frame, other: Frame) -> bool:
    named = ("gait", "dir", "side", "end", "pace", "compass", "path")
    alike = negated.act == other.act or {negated.act, other.act} == {"turn", "spin"}
    return alike and all(negated[slot] in ("", other[slot]) for slot in named)


def _only_keeps(frame: Frame) -> bool:
    return (frame.act == "continue" or frame["also"] == "keep") and not frame.amounts


def _steps(frames: Sequence[Frame]) -> list[list[Frame]]:
    steps: list[list[Frame]] = []
    for frame in frames:
        last = steps[-1][-1] if steps else None
        if last and not last["not"] and not frame["not"] and _together(last, frame):
            steps[-1].append(frame)
        else:
            steps.append([frame])
    return steps


def _together(first: Frame, second: Frame) -> bool:
    """With a bare "and", what can accompany a motion does, unless the first has an end."""
    acts = {first.act, second.act}
    if second.joint != "and" or acts & {"stop", "wait"}:
        return second.joint == "while" and "stop" not in acts
    if _only_keeps(first):
        return True
    ended = first.has(*_ENDS) if first.act in _MOVING else first.has("time", "times")
    if ended or first.act in ("turn", "face") or first["compass"] == "origin":
        return False
    if first.act == "rear" and second.act in (*travel.GOING, "free_paws"):
        return True
    if acts & {*corrections.ACTS, "lie", "bow", "rear", "roll_over"}:
        return False
    if first.act == second.act:
        return first.act == "lift"
    if acts & {*_ACCOMPANYING}:
        return not (acts & {*postures.TILTS} and "sit" in acts)
    return first.act == "crouch" and second.act in _MOVING


def _obey(step: list[Frame], draft: Draft) -> None:
    for frame in list(step):
        under_way = frame["also"] == "keep" and in_force(frame, draft.previous, draft.body)
        if under_way and not frame["pace"] and not frame.has("speed", "rate", "length", "angle"):
            step = [replace(it, act="continue") if it is frame else it for it in step]
    if any(frame["also"] == "yes" or frame.act == "continue" for frame in step):
        draft.amend()
    for frame in sorted(step, key=_rank):
        amounts = Amounts(frame)
        if frame["compass"] and frame.act not in _MOVING:
            raise Unclear(f"it cannot fit a compass point into {frame.said!r}")
        _ACTS[frame.act](frame, amounts, draft)
        draft.last(amounts.take("time"))
        amounts.finish()


def _rank(frame: Frame) -> int:
    return next((rank for rank, acts in enumerate(_ORDER) if frame.act in acts), len(_ORDER))
