"""Splits a goal into what one hand can do at a time, and says how well that has gone."""

import math
from dataclasses import dataclass, replace

import numpy as np

from motorium.core.fields import Floats
from motorium.plugins.l2r.manipulation.cost import RADIAN, TOLERANCE, Cost
from motorium.plugins.l2r.manipulation.hurdles import Failed, Hurdle
from motorium.plugins.l2r.manipulation.items import SPHERE, UP, Snapshot, between
from motorium.plugins.l2r.manipulation.landings import open_spot
from motorium.plugins.l2r.manipulation.model import ArmModel
from motorium.plugins.l2r.manipulation.rewards import PALM, REST, TABLE, Goal, Place

_TOGETHER = 0.02
"""Reaches between two things that one hand might take."""
_UPSET = 0.03
"""Reaches by which a bystander may be moved before a plan is ruled out."""


@dataclass(frozen=True)
class Errand:
    """Take hold of `names`, bring them to where `cost` is least, and let go or not."""

    names: tuple[str, ...]
    cost: Cost
    keeps: bool
    moves: bool = True
    facing: Floats | None = None
    """The direction in the thing's frame that it leaves pointing at the arm."""
    after: tuple[Hurdle, ...] = ()
    """If any: it gains nothing in itself, and is only a way round one of these."""

    @property
    def subjects(self) -> tuple[str, ...]:
        """Whose rewards it is judged by."""
        return self.names if self.moves else (PALM,)

    def error(self, seen: Snapshot) -> float:
        error = sum(term.error for term in self.cost.terms(seen) if term.subject in self.subjects)
        in_hand = sum(name in seen.held for name in self.names)
        return error + 0.1 * self.moves * (len(self.names) - in_hand if self.keeps else in_hand)

    def disturbance(self, arm: ArmModel, before: Snapshot, after: Snapshot) -> float:
        """How much has moved that should not have. Too much raises `Failed`."""
        moved = self.names if self.moves else ()
        total = 0.0
        for name, item in arm.objects.items():
            if name in moved or name in before.held:
                continue
            start, end = before.frames[name], after.frames[name]
            for carrier in moved:
                if self.cost.supports(carrier, name, before) > 0:  # It rides along.
                    start = end if self.cost.supports(carrier, name, after) > 0 else start
                    toppled = abs(before.frames[name].tilt - end.tilt)
                    total += (item.shape != SPHERE) * item.radius * toppled
            total += math.dist(start.position, end.position)
            total += 0.3 * item.radius * between(start.axes, end.axes)
        if total > _UPSET * arm.reach.length:
            raise Failed(Hurdle.UPSET)
        return total / arm.reach.length


def next_errands(
    cost: Cost, arm: ArmModel, seen: Snapshot, random: np.random.Generator
) -> list[Errand]:
    """What to try next, in order. With nothing, the goal is met."""
    cost = Cost(_fitting_drawers(cost.goal, arm, seen), arm)
    goal, unmet = cost.goal, cost.unmet(seen)
    aloft = tuple(
        name for name in goal.heights if name != PALM and _is_aloft(name, goal, arm, seen)
    )
    grounded = [name for name in goal.subjects if name in unmet and name not in aloft]
    # Open things first and shut them last, and finish with what is in the hand before the rest.
    grounded.sort(key=lambda name: (0.5 - goal.openings.get(name, 0.5), name not in seen.held))
    touched = tuple(
        place.name for name, place in goal.near if name == PALM and cost.is_touch(place)
    )
    if grounded:
        last = len(grounded) == 1 and not aloft
        errands = [Errand((name,), cost, keeps=last and name in touched) for name in grounded]
        if grounded[0] in goal.tilts:
            errands += _turns(grounded[0], cost, arm, seen, random)
    elif unmet.intersection(aloft):
        errands = _lifts(aloft, cost, arm, seen)
    elif PALM in unmet and touched:
        errands = [Errand(touched, cost, keeps=True, moves=False)]
    else:
        resting = (PALM, Place(REST)) in goal.near
        kept = [
            n for n in seen.held if n in (*aloft, *touched) or not (resting or n in goal.subjects)
        ]
        if len(kept) < len(seen.held) or (PALM in unmet and kept and _stands(kept[0], arm, seen)):
            return [_setting_down(goal, arm, seen)]
        return [Errand(seen.held, cost, keeps=True, moves=False)] * (PALM in unmet)
    if seen.held and set(seen.held) != set(errands[0].names):
        return [_setting_down(goal, arm, seen)]
    if seen.held:  # If this grasp will not do, another may.
        turned = goal.tilts.keys() & seen.held
        after = (Hurdle.GRIP, Hurdle.WAY) if turned else (Hurdle.GRIP,)
        return [errands[0], replace(_setting_down(goal, arm, seen), after=after)]
    return errands


def _fitting_drawers(goal: Goal, arm: ArmModel, seen: Snapshot) -> Goal:
    """A thing that would stand higher than a drawer's sides goes in lying, if that is lower."""
    tilts = dict(goal.tilts)
    for name, place in goal.near:
        if name != PALM and place.name in seen.openings and place.spot in ("", "center"):
            thing, drawer, there = arm.items[name], arm.items[place.name], seen.frames[place.name]
            half = (drawer.top(there) - drawer.deck(there)) / 2
            if drawer.hollow and thing.half[:2].min() < half < thing.half[2]:
                tilts.setdefault(name, math.pi / 2)
    return replace(goal, tilts=tilts)


def _turns(
    name: str, cost: Cost, arm: ArmModel, seen: Snapshot, random: np.random.Generator
) -> list[Errand]:
    """Ways round a turn that cannot be made: apart from any journey, or from a roomier place."""
    goal, cramped = cost.goal, (Hurdle.GRASP, Hurdle.WAY)
    tilt, errands = goal.tilts[name], []
    if arm.items[name].hollow or RADIAN * abs(seen.frames[name].tilt - abs(tilt)) < TOLERANCE:
        return []
    if name in goal.positions or name in dict(goal.near):
        alone = Cost(Goal(tilts={name: tilt}, pace=goal.pace), arm)
        errands.append(
            Errand(
                (name,), alone, False, after=(*cramped, Hurdle.GRIP, Hurdle.COLLISION, Hurdle.FORCE)
            )
        )
    elsewhere = Cost(
        Goal(positions={name: open_spot(arm, seen, name, random)}, pace=goal.pace), arm
    )
    return [*errands, Errand((name,), elsewhere, False, facing=UP * math.cos(tilt), after=cramped)]


def _is_aloft(name: str, goal: Goal, arm: ArmModel, seen: Snapshot) -> bool:
    frame = seen.frames[name]
    clearance = (
        goal.heights[name] - frame.position[2] + arm.items[name].bottom(frame) - arm.table_height
    )
    return clearance > TOLERANCE * arm.reach.length / 2


def _lifts(names: tuple[str, ...], cost: Cost, arm: ArmModel, seen: Snapshot) -> list[Errand]:
    """Two things are lifted in one grasp, so they must first stand together."""
    lift = Errand(names, cost, keeps=True)
    if len(names) == 1 or set(seen.held) == set(names):
        return [lift]
    gathers = [
        Errand(
            (name,),
            Cost(Goal(((name, Place(other, "side")),), pace=cost.goal.pace), arm, snug=True),
            False,
        )
        for name, other in sorted([names, names[::-1]], key=lambda pair: pair[0] not in seen.held)
    ]
    together = next(gathers[0].cost.terms(seen)).error < _TOGETHER
    return [lift, *gathers] if together and not seen.held else gathers


def _stands(name: str, arm: ArmModel, seen: Snapshot) -> bool:
    """The model must be at `seen`."""
    item, frame = arm.items[name], seen.frames[name]
    ground = arm.ground(frame.position[0], frame.position[1], frame.position[2], name)
    return not item.loose or item.bottom(frame) - ground < TOLERANCE * arm.reach.length


def _setting_down(goal: Goal, arm: ArmModel, seen: Snapshot) -> Errand:
    """What already stands on something is let go where it is."""
    name = seen.held[0]
    near = () if _stands(name, arm, seen) else ((name, Place(TABLE, "top")),)
    return Errand(seen.held, Cost(replace(Goal(near), pace=goal.pace), arm), keeps=False)
