"""Sampling in task space: propose whole errands, simulate them, and keep the best by the reward."""

from collections.abc import Generator, Iterator
from dataclasses import replace

import numpy as np

from motorium.core.fields import Floats
from motorium.plugins.l2r.manipulation import grasps
from motorium.plugins.l2r.manipulation.cost import TOLERANCE
from motorium.plugins.l2r.manipulation.grasps import Grasp
from motorium.plugins.l2r.manipulation.hurdles import Hurdle
from motorium.plugins.l2r.manipulation.items import UP
from motorium.plugins.l2r.manipulation.trial import Manoeuvre, Proposal, Trials, replayed
from motorium.plugins.l2r.settings import ArmSettings

_GUESS = 25
"""A guess that is only checked for reach and room takes as long as this many physics steps."""
_HOPELESS = 500
"""Guesses after which, if none was worth simulating, the search ends."""
_EXPLORED, _ELITE = 5, 3
"""After so many rollouts, half the guesses are variations on the few that held longest."""
_CLEAN = 0.012
"""A plan with less waste than this needs no better."""
_HEADROOM = (0.002, 0.05)
"""In reaches, how much higher each guess may fly than the last, and at most."""


class Search:
    """Chooses what to try, and when to stop."""

    def __init__(self, trials: Trials, random: np.random.Generator) -> None:
        self._trials, self._random = trials, random
        self._furthest: list[tuple[int, Proposal]] = []

    def run(
        self, settings: ArmSettings, last: Grasp | None
    ) -> Generator[int, None, Manoeuvre | Hurdle]:
        """Yields the work of each try, in physics steps. `last` is the hand's latest grasp."""
        trials, simulator, found = self._trials, self._trials.simulator, list[Manoeuvre]()
        if trials.landings is not None and not trials.landings:
            return Hurdle.PLACE
        first, spent = simulator.steps, 0
        for count, proposal in enumerate(self._proposals(last), 1):
            found += self._try(proposal, count)
            before, spent = spent, simulator.steps - first + _GUESS * count
            yield spent - before
            clean = sum(each.waste < _CLEAN * (1 + spent / settings.care) for each in found)
            while found and (clean >= settings.rivals or spent > settings.care):
                best = min(found, key=lambda each: each.error + each.waste)
                # A plan that works only by an accident of the coarse model fails on the fine one.
                if fine := replayed(
                    trials.arm, simulator, best, trials.start, best.rollout.rows, TOLERANCE / 2
                ):
                    return replace(best, rollout=fine)
                found, clean = [each for each in found if each is not best], clean - 1
            hopeless = simulator.steps == first and count >= _HOPELESS
            if hopeless or spent > settings.patience / (4 if trials.holding else 1):
                break
        return trials.hurdle

    def _try(self, proposal: Proposal, count: int) -> list[Manoeuvre]:
        random, before = self._random, self._trials.simulator.lasted
        if len(self._furthest) >= _EXPLORED and not self._trials.holding and random.random() < 0.5:
            proposal = self._furthest[random.integers(_ELITE)][1]
            proposal = replace(proposal, grasp=proposal.grasp.varied(self._trials.arm, random))
        headroom = random.uniform(0, min((count - 1) * _HEADROOM[0], _HEADROOM[1]))
        manoeuvre = self._trials.attempt(proposal, headroom)
        if lasted := self._trials.simulator.lasted - before:
            self._furthest.append((lasted, proposal))
            self._furthest.sort(key=lambda entry: -entry[0])
        return [manoeuvre] if manoeuvre else []

    def _proposals(self, last: Grasp | None) -> Iterator[Proposal]:
        """Batch after batch, each with its likeliest first."""
        trials, random = self._trials, self._random
        arm, errand = trials.arm, trials.errand
        kept = grasps.in_hand(arm, trials.start, trials.seen, last) if trials.holding else None
        while True:
            arm.model.load(trials.start)
            if kept:
                approach, doubts = kept.tool.axes[None, :, 2], np.zeros(grasps.COUNT)
            else:
                guesses = grasps.guess(arm, errand.names, trials.seen, random, not errand.moves)
                approach, doubts = guesses.approach, guesses.doubts + _lean(guesses.approach, UP)
                doubts += 4 * self._sideways(guesses.centres, approach)
            ups, errors = np.tile(UP, (len(doubts), 1)), 0 * doubts
            if trials.landings:
                ups, errors = trials.landings.ups(len(doubts))
                doubts += _lean(approach, ups) + 4 * errors
            order = np.argsort(doubts + 0.1 * random.gumbel(size=len(doubts)))
            if not (order := order[np.isfinite(errors[order])][: grasps.COUNT // 3]).size:
                return
            for index in order:
                yield Proposal(kept or guesses.take(index, arm, random), ups[index], errors[index])

    def _sideways(self, centres: Floats, approach: Floats) -> Floats:
        """How far each approach leans out of the one plane that an arm with few joints has."""
        across = np.cross(UP, centres - self._trials.arm.model.reach.shoulder)
        leaning = (across * approach).sum(axis=1) / np.linalg.norm(across, axis=1)
        return np.abs(leaning) * (len(self._trials.arm.model.arm) < 6)


def _lean(approach: Floats, up: Floats) -> Floats:
    """The doubt that comes of not coming straight down."""
    return 0.5 * np.arccos((-approach * up).sum(axis=-1).clip(-1, 1)) ** 2
