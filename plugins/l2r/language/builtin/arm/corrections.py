"""Acts that change what the arm was last told. Each is given what remains of that plan."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from motorium.plugins.l2r.language.builtin.arm import acts
from motorium.plugins.l2r.language.builtin.arm.bench import Bench
from motorium.plugins.l2r.language.builtin.frames import Amounts, Frame, Unclear, speed_factor
from motorium.plugins.l2r.manipulation.reward_api import PACES
from motorium.plugins.l2r.manipulation.rewards import PALM, Goal, Place


def change_pace(frame: Frame, amounts: Amounts, goals: Sequence[Goal]) -> list[Goal]:
    if all(replace(goal, duration=0.0) == Goal() for goal in goals):
        raise Unclear("the arm is not doing anything, so say what it should do")
    factor, (slowest, fastest) = speed_factor(frame, amounts), PACES
    return [
        replace(goal, pace=round(min(max(goal.pace * factor, slowest), fastest), 3))
        for goal in goals
    ]


def instead(frame: Frame, goals: Sequence[Goal], bench: Bench) -> list[Goal]:
    """The last goal with another thing in it: as its subject, or as the place if it suits that."""
    goal = goals[-1]
    old = next(iter([name for name, _ in goal.near if name != PALM] or goal.subjects), None)
    old = old or next(iter(goal.in_hand), None)
    if old not in bench.space.things or old is None or goal.positions or len(frame.things) != 1:
        raise Unclear("it cannot tell what to do with that, so give the whole instruction")
    was, place = bench.space.things[old], dict(goal.near).get(old)
    suits = acts.is_loose if was.loose else acts.is_jointed
    (new,) = bench.named(frame.things[0], (lambda thing: True) if place else suits)
    if place:
        is_container = bench.fits(new, lambda thing: thing.hollow or _is_flat(thing.size))
        if place.name in bench.space.things and (is_container or not bench.fits(new, suits)):
            hollow = bench.space.things[new].hollow if new in bench.space.things else False
            spot = "" if place.spot == "center" and not hollow else place.spot
            return acts.placed([old], Place(new, spot), bench)
        return acts.placed([new], place, bench)

    def swapped(targets: Mapping[str, float]) -> dict[str, float]:
        return {new: targets[old]} if old in targets else {}

    near = ((PALM, Place(new)),) if goal.in_hand else ()
    heights, tilts, openings = map(swapped, (goal.heights, goal.tilts, goal.openings))
    return [replace(goal, near=near, heights=heights, tilts=tilts, openings=openings)]


def in_force(frame: Frame, bench: Bench) -> bool:
    """Whether the goal in force is doing what a negated frame names."""
    goal = bench.current
    placing = [name for name, _ in goal.near if name != PALM]
    doing = {
        "hold": [*goal.in_hand, *goal.heights],
        "lift": [*goal.heights],
        "move": [*placing, *goal.positions, *goal.heights],
        "open": [name for name, part in goal.openings.items() if part > 0],
        "close": [name for name, part in goal.openings.items() if part < 1],
        "put": placing,
        "put_down": placing,
    }.get(frame.act, [*goal.tilts] if frame.act in acts.TURNS else [])
    named = [name for it in frame.things for name in bench.named(it, lambda thing: True, True)]
    return any(name in doing for name in named or doing)


def _is_flat(size: tuple[float, float, float]) -> bool:
    return 4 * size[2] < min(size[:2])
