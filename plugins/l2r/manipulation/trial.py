"""One try at an errand: the cheap checks of reach and room, then the grasp, then the rest."""

import math
import statistics
from dataclasses import dataclass, replace

import numpy as np

from motorium.core.fields import Floats
from motorium.plugins.l2r.manipulation.cost import TOLERANCE
from motorium.plugins.l2r.manipulation.errands import Errand
from motorium.plugins.l2r.manipulation.grasps import Grasp
from motorium.plugins.l2r.manipulation.hurdles import Failed, Hurdle
from motorium.plugins.l2r.manipulation.items import SPHERE, UP, Snapshot, between
from motorium.plugins.l2r.manipulation.landings import Landing, Landings
from motorium.plugins.l2r.manipulation.model import State
from motorium.plugins.l2r.manipulation.moves import Moves
from motorium.plugins.l2r.manipulation.path import Arm, Path, Unreachable
from motorium.plugins.l2r.manipulation.rewards import PALM, REST, Place
from motorium.plugins.l2r.manipulation.rollout import Rollout, Simulator

_SECOND, _SLIP, _FALL = 0.0005, 0.3, 0.3
"""The costs of a second, and of a reach of slip in the hand or of fall from it."""
_MARGIN = 0.7
"""A plan may use this part of a reward's tolerance."""


@dataclass(frozen=True)
class Proposal:
    grasp: Grasp
    up: Floats
    """The direction, in the world's axes now, that the thing is to have upward."""
    error: float
    """What the rewards will lack even if all goes well."""


@dataclass(frozen=True)
class Manoeuvre:
    errand: Errand
    rollout: Rollout
    error: float
    """Of the errand's rewards, at its end."""
    waste: float
    """The cost of harm, disturbance, slip and time."""
    grasp: Grasp


class Trials:
    """Of one errand from one state."""

    def __init__(
        self,
        arm: Arm,
        simulator: Simulator,
        errand: Errand,
        start: State,
        random: np.random.Generator,
    ) -> None:
        self.arm, self.simulator, self.errand, self.start = arm, simulator, errand, start
        self.seen = arm.model.snapshot(start)
        self.holding = set(errand.names) == set(self.seen.held)
        self._facing, self._hurdles = Hurdle.SIZE, [Hurdle.SIZE]
        self.landings: Landings | None = None
        for name in errand.names[:1]:
            if errand.moves and name in errand.cost.goal.subjects and arm.model.items[name].loose:
                self.landings = Landings(arm, errand.cost, name, self.seen, random)

    @property
    def hurdle(self) -> Hurdle:
        """The commonest among the tries that were simulated, or else the furthest that any met."""
        order = list(Hurdle).index
        simulated = [each for each in self._hurdles if order(each) > order(Hurdle.WAY)]
        return statistics.mode(simulated) if simulated else max(self._hurdles, key=order)

    def attempt(self, proposal: Proposal, headroom: float) -> Manoeuvre | None:
        try:
            return self._attempt(proposal, headroom)
        except Unreachable:
            self._hurdles.append(self._facing)
        except Failed as failure:
            self._hurdles.append(failure.hurdle)
        return None

    def _attempt(self, proposal: Proposal, headroom: float) -> Manoeuvre:
        arm, errand, roll = self.arm, self.errand, self.simulator.roll
        state, seen, grasp = self.start, self.seen, proposal.grasp
        moves, landing, reached = Moves(arm, errand, state, seen, headroom), None, None
        self._facing = Hurdle.GRASP
        if not self.holding:
            grasp, there = moves.fit(grasp)
        self._facing = Hurdle.WAY
        if self.landings:
            arm.model.load(state)
            if (landing := self.landings.choose(proposal.up, grasp.tool, errand.facing)) is None:
                raise Unreachable
        if not self.holding:
            imagined = replace(seen, tool=grasp.tool)
            self._onward(Moves(arm, errand, there, imagined, headroom), imagined, grasp, landing)
            reached = roll(state, moves.reach(grasp, there).rows(), errand.names)
            seen = arm.model.snapshot(state := reached.state())
            if errand.moves and not set(errand.names) <= set(seen.held):
                raise Failed(Hurdle.GRIP)
        # The rest is aimed from where the thing has come to sit in the fingers.
        moves = Moves(arm, errand, state, seen, headroom)
        path, carrying, fall = self._onward(moves, seen, grasp, landing)
        rest = roll(state, path.rows(), errand.names, carrying)
        rollout, end = reached + rest if reached else rest, arm.model.snapshot(rest.state())
        error, waste = errand.error(end), errand.disturbance(arm.model, self.seen, end)
        if error > proposal.error + _MARGIN * TOLERANCE * len(errand.subjects):
            raise Failed(Hurdle.GRIP)
        waste += (_FALL * fall + _SLIP * self._slip(seen, rest.state(carrying))) / arm.reach
        waste += rollout.harm + _SECOND * len(rollout.rows) * arm.model.row_time
        return Manoeuvre(errand, rollout, error, waste, grasp)

    def _onward(
        self, moves: Moves, seen: Snapshot, grasp: Grasp, landing: Landing | None
    ) -> tuple[Path, int, float]:
        """The path from the grasp on, for how many rows it carries, and the fall at its end."""
        errand, goal, fall = self.errand, self.errand.cost.goal, 0.0
        if self.landings and landing:
            end = self.landings.frame(landing, seen.frames[errand.names[0]])
            if len(goal.heights.keys() & errand.names) > 1:  # They share the error in height.
                rises = [goal.heights[n] - seen.frames[n].position[2] for n in errand.names]
                end = end.shifted(UP * (rises[1] - rises[0]) / 2)
            path, fall = moves.carry(end, grasp)
        elif errand.moves and errand.names[0] in goal.openings:
            path = moves.work(grasp)
        elif errand.moves or (errand.names and goal.in_hand):
            path = moves.stay()
        else:
            path = moves.go(errand.cost.palm_target(seen), (PALM, Place(REST)) in goal.near)
        carrying = int(path.seconds / self.arm.model.row_time) if errand.names else 0
        if not errand.keeps:
            moves.let_go(path, grasp)
        return path, carrying, fall

    def _slip(self, before: Snapshot, state: State) -> float:
        """How far things moved in the hand."""
        model, after, slip = self.arm.model, self.arm.model.snapshot(state), 0.0
        for name in self.errand.names:
            start, end = (seen.tool.inverse @ seen.frames[name] for seen in (before, after))
            item = model.items[name]
            slip += math.dist(start.position, end.position)
            slip += (item.shape != SPHERE) * item.radius * between(start.axes, end.axes)
        return slip


def replayed(
    arm: Arm, simulator: Simulator, manoeuvre: Manoeuvre, start: State, rows: Floats, slack: float
) -> Rollout | None:
    """Rows of a manoeuvre on the fine model, if its error grows by no more than `slack`."""
    errand, before = manoeuvre.errand, arm.model.snapshot(start)
    try:
        rollout = simulator.roll(start, rows, errand.names, fine=True)
        errand.disturbance(arm.model, before, end := arm.model.snapshot(rollout.state()))
    except Failed:
        return None
    return rollout if errand.error(end) < manoeuvre.error + slack else None
