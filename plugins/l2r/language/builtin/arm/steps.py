"""Obeys an arm's frames in order, and joins the goals that belong together."""

import math
from collections.abc import Sequence
from dataclasses import replace

from motorium.plugins.l2r.language.builtin.arm import acts, corrections
from motorium.plugins.l2r.language.builtin.arm.bench import Bench
from motorium.plugins.l2r.language.builtin.arm.mentions import Mentions
from motorium.plugins.l2r.language.builtin.frames import Amounts, Elsewhere, Frame, Unclear
from motorium.plugins.l2r.language.builtin.reading.encoder import Pretrained
from motorium.plugins.l2r.language.translator import Plan
from motorium.plugins.l2r.manipulation.rewards import Goal
from motorium.plugins.l2r.manipulation.workspace import Workspace

ABILITIES = (
    "It can touch, lift and put down things; put one in, on or beside another; move a thing or the "
    "hand in a direction; set a thing upright, on its side or upside down; open and close drawers "
    "and faucets; let go and wait; and join these with 'then'."
)

_PACES = {"": 1.0, "slow": 0.5, "fast": 1.4}
_ARRIVED = 0.02
"""In metres."""
_SETTING_ASIDE = {"not", "no", "rather", "instead", "sorry", "mean", "actually", "so", "because"}
"""After one of these, a clause may name a thing that has no part in it."""
_AMENDING = ("faster", "slower", "instead", "continue")


def goals_for(
    frames: Sequence[Frame],
    space: Workspace,
    current: Goal,
    history: Sequence[Plan],
    pretrained: Pretrained,
) -> list[Goal]:
    earlier = [goal for plan in history for goal in plan.stages]
    bench = Bench(space, current, earlier, Mentions(space, pretrained))
    last = list(history[-1].stages) if history else []
    remaining = last[last.index(current) :] if current in last else [current]
    wanted = [frame for frame in frames if not frame["not"]]
    if not wanted:
        ended = {frame.act for frame in frames if corrections.in_force(frame, bench)}
        return [acts.HOME if "hold" in ended else Goal()] if ended else remaining

    goals: list[Goal] = []
    for index, frame in enumerate(frames):
        if frame["not"]:
            _note(frame, bench)
            continue
        amounts, following = Amounts(frame), frames[index + 1 : index + 2]
        if frame.act in _AMENDING:
            goals, new = [], _amended(frame, amounts, goals or remaining, bench)
        elif frame.act == "wait":
            new = [replace(bench.current, duration=0.0) if goals or _only_holds(bench) else Goal()]
        else:
            new = _obey(frame, amounts, bench)
        if seconds := amounts.take("time"):
            new[-1] = replace(new[-1], duration=seconds)
        amounts.finish()
        if frame.joint == "while" and goals:
            new = _joined(goals[-1] if _opens_for(goals[-1], new[-1], space) else goals.pop(), new)
        if following and _only_prepares(frame, new[-1], following[0], bench):
            bench.note(*new[-1].subjects, *new[-1].in_hand)
            continue
        for goal in new:
            bench.advance(goal)
            _append(goals, goal)
    return goals


def _obey(frame: Frame, amounts: Amounts, bench: Bench) -> list[Goal]:
    if frame.act == "stop":
        return [Goal()]
    if frame.act not in acts.ACTS or frame["gait"] or frame["compass"]:
        raise Elsewhere(frame)
    if frame.places and frame.act not in ("put", "put_down"):
        raise Unclear(f"it cannot fit {frame.places[0]!r} into {frame.said[:80]!r}")
    excused = frame.act in ("release", "put_down") or _SETTING_ASIDE & {*frame.said.split()}
    if not excused and (unused := bench.unused(frame)):
        raise Unclear(f"it cannot fit the {unused[0]} into {frame.said[:80]!r}")
    goals = acts.ACTS[frame.act](frame, amounts, bench)
    return [replace(goal, pace=_PACES[frame["pace"]]) for goal in goals]


def _amended(frame: Frame, amounts: Amounts, goals: list[Goal], bench: Bench) -> list[Goal]:
    if frame.act == "instead":
        return corrections.instead(frame, goals, bench)
    return (
        list(goals) if frame.act == "continue" else corrections.change_pace(frame, amounts, goals)
    )


def _only_holds(bench: Bench) -> bool:
    """Whether the goal in force is met, and keeps something in the hand."""
    goal, space = bench.current, bench.space
    return (
        bool(space.held)
        and {*goal.in_hand, *goal.heights} == {*space.held}
        and all(
            math.dist(bench.position(name), space.things[name].position) < _ARRIVED
            for name in space.held
        )
    )


def _note(frame: Frame, bench: Bench) -> None:
    """What is not to be done with a thing still says what "it" is."""
    for phrase in frame.things:
        bench.note(*bench.named(phrase, lambda thing: True, several=True))


def _only_prepares(frame: Frame, goal: Goal, following: Frame, bench: Bench) -> bool:
    """As in "pick it up and put it away": the arm takes hold of what it moves by itself."""
    if frame.act not in ("hold", "lift", "put_down") or frame.amounts or following["not"]:
        return False
    takes_hold = {"put", "open", "close"} | ({"lift"} if frame.act == "hold" else set())
    if following.act not in takes_hold or following.joint == "while":
        return False
    names = {*goal.subjects, *goal.in_hand}
    test = acts.is_jointed if following.act in ("open", "close") else acts.is_loose
    if following.things:
        return names == {*acts.subjects(following, bench, test)}
    return all(bench.fits(name, test) for name in names)


def _opens_for(first: Goal, second: Goal, space: Workspace) -> bool:
    """What is kept open while something goes into it must be opened beforehand."""
    places = [place for _, place in second.near if place.name in first.openings]
    return any(acts.is_shut(space.things[place.name]) for place in places)


def _joined(first: Goal, goals: list[Goal]) -> list[Goal]:
    *before, second = goals
    both = Goal(
        near=(*first.near, *second.near),
        heights={**first.heights, **second.heights},
        positions={**first.positions, **second.positions},
        tilts={**first.tilts, **second.tilts},
        openings={**first.openings, **second.openings},
        pace=first.pace if second.pace == 1 else second.pace,
        duration=max(first.duration, second.duration),
    )
    return [*before, both]


def _append(goals: list[Goal], goal: Goal) -> None:
    """A goal that is already in force only lasts longer."""
    if goals and replace(goals[-1], duration=0.0) == replace(goal, duration=0.0):
        goal = replace(goal, duration=goals.pop().duration + goal.duration)
    goals.append(goal)
