"""Sampling in task space: propose whole errands, simulate them, and keep the best by the reward."""

import math
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from motorium.core.fields import Floats
from motorium.plugins.l2r.manipulation import grasps
from motorium.plugins.l2r.manipulation.cost import TOLERANCE
from motorium.plugins.l2r.manipulation.errands import Errand
from motorium.plugins.l2r.manipulation.grasps import Grasp
from motorium.plugins.l2r.manipulation.items import SPHERE, UP, Snapshot, between
from motorium.plugins.l2r.manipulation.landings import Landing, Landings
from motorium.plugins.l2r.manipulation.model import State
from motorium.plugins.l2r.manipulation.moves import Moves
from motorium.plugins.l2r.manipulation.path import Arm, Path, Unreachable
from motorium.plugins.l2r.manipulation.rewards import PALM, REST, Place
from motorium.plugins.l2r.manipulation.rollout import Rollout, Simulator
from motorium.plugins.l2r.settings import ArmSettings

_GUESS = 25
"""A guess that is only checked for reach and room takes as long as this many physics steps."""
_CLEAN = 0.012
"""A plan with less waste than this needs no better."""
_SECOND, _SLIP, _FALL = 0.0005, 0.3, 0.3
"""The costs of a second, and of a reach of slip in the hand or of fall from it."""
STATS = Counter()


@dataclass(frozen=True)
class Manoeuvre:
    errand: Errand
    rollout: Rollout
    error: float
    """Of the errand's rewards, at its end."""
    waste: float
    """The cost of harm, disturbance, slip and time."""
    grasp: Grasp


class Search:
    """For one errand from one state."""

    def __init__(
        self,
        arm: Arm,
        simulator: Simulator,
        errand: Errand,
        start: State,
        grasp: Grasp | None,
        random: np.random.Generator,
    ) -> None:
        """`grasp` is the last that the hand made."""
        self._arm, self._simulator, self._errand, self._random = arm, simulator, errand, random
        self._start, self._seen = start, arm.model.snapshot(start)
        width, synergy = arm.hand.gap(start.qpos), grasp.synergy if grasp else arm.hand.synergies[0]
        opening = min(width + 0.3 * arm.hand.widest, arm.hand.widest)
        self._grasp = Grasp(self._seen.tool, synergy, width, opening, 0.0)
        name = errand.names[0] if errand.names else None
        self._lands = bool(
            name
            and errand.moves
            and name in errand.cost.goal.subjects
            and arm.model.items[name].loose
        )
        if name and self._lands:
            self._landings = Landings(arm, errand.cost, name, self._seen, random)
        self._guesses = 0

    def run(self, settings: ArmSettings) -> Generator[int, None, Manoeuvre | None]:
        """Yields the work of each try, in physics steps, so that it can be spread over time."""
        if self._lands and not self._landings:
            return None
        found: list[Manoeuvre] = []
        tries, first, spent = self._tries(), self._simulator.steps, 0
        while spent < settings.patience * (1 + 2 * (len(self._errand.names) > 1)):
            if (manoeuvre := next(tries, False)) is False:
                break
            found += [manoeuvre] if isinstance(manoeuvre, Manoeuvre) else []
            self._guesses += 1
            before, spent = spent, self._simulator.steps - first + _GUESS * self._guesses
            yield spent - before
            clean = sum(each.waste < _CLEAN * (1 + spent / settings.care) for each in found)
            if clean >= settings.rivals or (found and spent > settings.care):
                break
        return min(found, key=lambda each: each.error + each.waste, default=None)

    def _tries(self) -> Iterator[Manoeuvre | None]:
        errand, arm = self._errand, self._arm
        holding = set(errand.names) == set(self._seen.held)
        while True:
            arm.model.load(self._start)
            if holding:
                approach, doubts = self._seen.tool.axes[None, :, 2], np.zeros(grasps.COUNT)
            else:
                guesses = grasps.guess(arm, errand.names, self._seen, self._random)
                approach, doubts = (
                    guesses.approach,
                    guesses.doubts + 0.5 * _lean(guesses.approach, UP) ** 2,
                )
            ups, errors = np.tile(UP, (len(doubts), 1)), 0 * doubts
            if self._lands:
                ups, errors = self._landings.ups(len(doubts))
                doubts = doubts + 0.5 * _lean(approach, ups) ** 2 + 4 * errors
            order = np.argsort(doubts + 0.1 * self._random.gumbel(size=len(doubts)))
            if not (order := order[np.isfinite(errors[order])][: grasps.COUNT // 3]).size:
                return
            for index in order:
                grasp = self._grasp if holding else guesses.take(index, arm, self._random)
                manoeuvre = None
                with suppress(Unreachable):
                    manoeuvre = self._try(grasp, ups[index], errors[index], holding)
                yield manoeuvre

    def _try(self, grasp: Grasp, up: Floats, promised: float, holding: bool) -> Manoeuvre | None:
        """The cheap checks of reach and room come first, then the grasp, then the rest."""
        arm, errand, roll = self._arm, self._errand, self._simulator.roll
        state, seen = self._start, self._seen
        headroom = self._random.uniform(0, 0.002 * min(self._guesses, 25))
        moves, landing, reached = Moves(arm, errand, state, seen, headroom), None, None
        STATS["guess"] += 1
        if not holding:
            grasp, there = moves.fit(grasp)
        STATS["fit"] += 1
        if self._lands:
            arm.model.load(state)
            if (landing := self._landings.choose(up, grasp.tool)) is None:
                return None
        STATS["landing"] += 1
        if not holding:
            imagined = replace(seen, tool=grasp.tool)
            self._onward(Moves(arm, errand, there, imagined, headroom), imagined, grasp, landing)
            STATS["onward"] += 1
            if (reached := roll(state, moves.reach(grasp, there).rows(), errand.names)) is None:
                STATS["reach harm"] += 1
                return None
            state = reached.state()
            seen = arm.model.snapshot(state)
            STATS["reached"] += 1
            if errand.moves and not set(errand.names) <= set(seen.held):
                return None
        STATS["held"] += 1
        path, carrying, fall = self._onward(
            Moves(arm, errand, state, seen, headroom), seen, grasp, landing
        )
        STATS["onward2"] += 1
        if (rest := roll(state, path.rows(), errand.names, carrying)) is None:
            return None
        STATS["rolled"] += 1
        rollout, end = reached + rest if reached else rest, arm.model.snapshot(rest.state())
        error = errand.error(end)
        if error > promised + 0.7 * TOLERANCE * len(errand.subjects):
            return None
        STATS["met"] += 1
        waste = (
            rollout.harm + errand.disturbance(arm.model, self._seen, end) + _FALL * fall / arm.reach
        )
        waste += (
            _SLIP * self._slip(seen, rest.state(carrying))
            + _SECOND * len(rollout.rows) * arm.model.row_time
        )
        return Manoeuvre(errand, rollout, error, waste, grasp) if math.isfinite(waste) else None

    def _onward(
        self, moves: Moves, seen: Snapshot, grasp: Grasp, landing: Landing | None
    ) -> tuple[Path, int, float]:
        """The path from the grasp on, for how many rows it carries, and the fall at its end."""
        errand, goal, fall = self._errand, self._errand.cost.goal, 0.0
        if landing:
            path, fall = moves.carry(
                self._landings.frame(landing, seen.frames[errand.names[0]]), grasp
            )
        elif errand.moves and errand.names[0] in goal.openings:
            path = moves.work(grasp)
        elif errand.moves or (errand.names and goal.in_hand):
            path = moves.stay()
        else:
            path = moves.go(errand.cost.palm_target(seen), (PALM, Place(REST)) in goal.near)
        carrying = int(path.seconds / self._arm.model.row_time) if errand.names else 0
        if not errand.keeps:
            moves.let_go(path, grasp)
        return path, carrying, fall

    def _slip(self, before: Snapshot, state: State) -> float:
        """How far things moved in the hand, in reaches."""
        model, after, slip = self._arm.model, self._arm.model.snapshot(state), 0.0
        for name in self._errand.names:
            start, end = (seen.tool.inverse @ seen.frames[name] for seen in (before, after))
            item = model.items[name]
            slip += math.dist(start.position, end.position)
            slip += (item.shape != SPHERE) * item.radius * between(start.axes, end.axes)
        return slip / self._arm.reach


def _lean(approach: Floats, up: Floats) -> Floats:
    """Radians from coming straight down."""
    return np.arccos((-approach * up).sum(axis=-1).clip(-1, 1))
