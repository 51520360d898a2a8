"""Follows untagged things by depth, and finds them again when they have been moved."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from motorium.core.fields import Floats
from motorium.core.vision.clouds import View, about_vertical, moved
from motorium.hardware.perception.clumps import Clump, find_clumps
from motorium.hardware.perception.forms import ON_ITS_SIDE, ROLLED
from motorium.hardware.perception.hands import Hands
from motorium.hardware.perception.naming import Namer
from motorium.hardware.perception.patch import Body, Evidence, Patch
from motorium.hardware.perception.solids import AXES, hull_points, lowest, nearest_turn, with_turn
from motorium.hardware.perception.survey import Find
from motorium.hardware.perception.table import Table

_STEPS = np.array([0.003, 0.003, 0.08, 0.003, 0.1, 0.1])
"""Metres and radians: along x and y, about z, along z, and about x and y."""
_ROOM = 0.015
_WORSE, _GONE, _CLEAR = 0.12, 0.15, 0.4
"""Shares of a thing's pixels: how many fewer than at first may show it, how many more must show
its place empty for it to be lost, and how many must be clear of what is known."""
_BETTER = 1.03
"""The gain that a move or a tilt must bring, so that noise moves nothing."""
_RESTING, _STARTS = 0.005, 4
_SAME_COLOUR, _EXPLAINED = 0.13, 0.6
_PATIENCE = 3.0
"""Seconds before a clump that was none of the lost things is tried again."""
_HALF_TURNS = [np.diag(it) for it in ([1.0, 1, 1], [-1.0, 1, -1], [1.0, -1, -1], [-1.0, -1, 1])]
_RESTING_WAYS = {
    "box": ([AXES, ON_ITS_SIDE, ROLLED], [0, 45, 90, 135]),
    "bent": ([AXES, ROLLED, ROLLED.T], [0, 180]),
    "cylinder": ([AXES, ON_ITS_SIDE], [0]),
}
"""For each form, the sides that it may lie on, and the yaws in degrees from which to fit it."""


@dataclass
class _Thing:
    first: Find
    at: Floats
    seen_at: float
    lost: bool = False
    """The depth shows its place to be empty."""
    handled: bool = False
    """A hand has been at it since it was seen."""

    def __post_init__(self) -> None:
        self.form, self.rows = self.first.shape.form, self.first.shape.rows
        self.hull = hull_points(self.rows)
        holds = self.form in ("disc", "hollow")
        self._rim = float(np.linalg.norm(self.hull[:, :2], axis=1).max()) if holds else 0

    def evidence(self, patch: Patch, at: Floats) -> Evidence:
        return patch.evidence(self.rows, at, self._rim)

    def shown_by(self, evidence: Evidence) -> bool:
        usual = min(self.first.shape.evidence.agrees, 0.95)
        return evidence.clear > _CLEAR and evidence.agrees > usual - _WORSE

    def turned_like(self, turn: Floats, expected: Floats) -> Floats:
        """Of the rotations in which it looks the same, the nearest to the one expected."""
        if self.form == "sphere":
            return AXES
        if self.form in ("box", "bent"):
            options = [turn @ it for it in _HALF_TURNS[: 2 if self.form == "bent" else 4]]
        else:
            ways = (1,) if self.form == "hollow" else (1, -1)
            options = [nearest_turn(expected, AXES[2], way * turn[:, 2]) for way in ways]
        return max(options, key=lambda it: np.trace(expected.T @ it) + it[2, 2])

    def resting_turns(self, yaw: float) -> Iterator[Floats]:
        """The ways in which it may lie, along or across a direction."""
        sides, yaws = _RESTING_WAYS.get(self.form, ([AXES], [0]))
        for side, degrees in product(sides, yaws):
            yield cv2.Rodrigues(AXES[2] * (yaw + math.radians(degrees)))[0] @ side


class Tracker:
    def __init__(
        self, finds: dict[str, Find], table: Table, hands: Hands, namer: Namer, time: float
    ) -> None:
        self._things = {name: _Thing(it, it.shape.at, time) for name, it in finds.items()}
        self._table, self._hands, self._namer = table, hands, namer
        self._strangers: list[tuple[float, Clump]] = []

    def follow(self, view: View, known: Sequence[Body], time: float) -> dict[str, Floats]:
        """The placements of the things that this view shows well, and that no hand is at."""
        seen = {name: it for name, it in self._things.items() if self._confirm(it, view, known)}
        sought = {
            n: it for n, it in self._things.items() if n not in seen and (it.lost or it.handled)
        }
        if sought:
            seen |= self._search(sought, view, known, time)
        for thing in seen.values():
            thing.seen_at, thing.lost, thing.handled = time, False, False
        return {name: thing.at for name, thing in seen.items()}

    def _bodies(self, known: Sequence[Body], without: _Thing | None = None) -> list[Body]:
        there = (it for it in self._things.values() if not it.lost and it is not without)
        return [*known, *((it.rows, it.at) for it in there)]

    def _confirm(self, thing: _Thing, view: View, known: Sequence[Body]) -> bool:
        """Whether it is where it was, or nearly."""
        around, others = moved(thing.at, thing.hull), self._bodies(known, thing)
        patch = Patch(view, self._table.noise, around, _ROOM, others)
        at, evidence = thing.at, thing.evidence(patch, thing.at)
        in_hand = self._hands.at(thing.rows, at)
        if not in_hand and evidence.agrees > 0.5 and self._has_slipped(thing, patch):
            now = self._settled(thing, patch, at)
            at = now if patch.gain(thing.rows, now) > _BETTER * patch.gain(thing.rows, at) else at
        if not in_hand and thing.shown_by(thing.evidence(patch, at)):
            thing.at = at
            return True
        thing.handled |= in_hand
        thing.lost |= evidence.empty > thing.first.shape.evidence.empty + _GONE
        return False

    def _has_slipped(self, thing: _Thing, patch: Patch) -> bool:
        nudges = np.eye(6)[: 4 if thing.form in ("box", "bent", "cylinder") else 2] * _STEPS
        best = max(patch.gain(thing.rows, _nudged(thing.at, it)) for it in (*nudges, *-nudges))
        return best > patch.gain(thing.rows, thing.at)

    def _settled(self, thing: _Thing, patch: Patch, start: Floats) -> Floats:
        """The best placement near one. It keeps its tilt, and is on the table, if it can."""
        at, gain = _improved(thing, patch, *_improved(thing, patch, start, 4)[:1], 4)
        if thing.form != "sphere":
            tilted, more = _improved(thing, patch, _improved(thing, patch, at, 6)[0], 6)
            at = tilted if more > _BETTER * gain else at
        gap = lowest(thing.rows, at) - self._table.height
        return _nudged(at, np.array([0, 0, 0, -gap])) if gap < _RESTING else at

    def _search(
        self, sought: dict[str, _Thing], view: View, known: Sequence[Body], time: float
    ) -> dict[str, _Thing]:
        found: dict[str, _Thing] = {}
        self._strangers = [it for it in self._strangers if 0 <= time - it[0] < _PATIENCE]
        for clump in find_clumps(view, self._table, self._bodies(known), self._hands.figure):
            if self._hands.near(clump.points) or any(
                clump.is_like(it) for _, it in self._strangers
            ):
                continue
            fits = {
                name: at
                for name, thing in sought.items()
                if name not in found and (at := self._fit(thing, clump, view, known)) is not None
            }
            if (name := self._choose(fits, clump, view)) is None:
                self._strangers.append((time, clump))
            elif not self._hands.at(sought[name].rows, fits[name]):
                found[name] = sought[name]
                found[name].at, found[name].lost = fits[name], False
        return found

    def _fit(self, thing: _Thing, clump: Clump, view: View, known: Sequence[Body]) -> Floats | None:
        """Where the thing is if the clump has its shape."""
        x, y, yaw, length, _ = clump.rectangle
        span = float(np.linalg.norm(np.ptp(thing.hull, axis=0)))
        if not 0.25 * span < length < 2 * span:
            return None
        patch = Patch(view, self._table.noise, clump.points, span / 3, self._bodies(known, thing))
        starts = []
        for turn in thing.resting_turns(yaw):
            at = with_turn(np.eye(4), turn)
            middle = turn @ (thing.hull.min(axis=0) + thing.hull.max(axis=0)) / 2
            at[:3, 3] = x - middle[0], y - middle[1], clump.top - (thing.hull @ turn[2]).max()
            if lowest(thing.rows, at) > self._table.height - 0.2 * span:
                starts.append(at)
        starts = sorted(starts, key=lambda it: -patch.gain(thing.rows, it))[:_STARTS]
        tried = [_improved(thing, patch, at, 4, boldness=2) for at in starts]
        if not tried:
            return None
        at = self._settled(thing, patch, max(tried, key=lambda it: it[1])[0])
        evidence = thing.evidence(patch, at)
        if thing.shown_by(evidence) and evidence.area > _EXPLAINED * clump.area:
            expected = self._hands.carried(thing.at, thing.seen_at, at[:3, 3])
            return with_turn(at, thing.turned_like(at[:3, :3], expected))
        return None

    def _choose(self, fits: dict[str, Floats], clump: Clump, view: View) -> str | None:
        """Of the things whose shape a clump has, one of its colour, or else of its name."""
        things = self._things
        gaps = {n: _colour_gap(clump.colour, things[n].first.clump.colour) for n in fits}
        alike = [name for name in fits if gaps[name] < _SAME_COLOUR]
        if fits and not alike:
            (named,) = self._namer(view, [clump.points], [things[next(iter(fits))].first.shape])
            alike = [name for name in fits if named and named[0] == things[name].first.kind]
        return min(alike, key=lambda name: (not things[name].handled, gaps[name]), default=None)


def _nudged(at: Floats, by: Floats) -> Floats:
    """`by` is ordered like the steps, and may stop after four."""
    x, y, yaw, z, *tilt = by.tolist()
    result = about_vertical(yaw, at[:3, 3], at[:3, 3] + [x, y, z]) @ at
    return (
        with_turn(result, cv2.Rodrigues(np.array([*tilt, 0]))[0] @ result[:3, :3])
        if tilt
        else result
    )


def _improved(
    thing: _Thing, patch: Patch, at: Floats, freedoms: int, boldness: float = 1
) -> tuple[Floats, float]:
    steps = boldness * _STEPS[:freedoms]
    by, gain = patch.best(lambda it: (thing.rows, _nudged(at, it)), 0 * steps, steps, 20 * freedoms)
    result = _nudged(at, by)
    return with_turn(result, thing.turned_like(result[:3, :3], at[:3, :3])), gain


def _colour_gap(first: Floats, second: Floats) -> float:
    """Shade changes a thing's brightness more than its hue."""
    hues = first / (first.sum() + 0.1) - second / (second.sum() + 0.1)
    return float(np.linalg.norm(hues) + 0.3 * abs(first.mean() - second.mean()))
