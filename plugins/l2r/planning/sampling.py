"""Predictive sampling: try random smooth changes to the plan, and keep the best."""

import numpy as np

from motorium.core.fields import Floats
from motorium.plugins.l2r.planning.dynamics import Dynamics
from motorium.plugins.l2r.planning.objective import Objective, shifted
from motorium.plugins.l2r.settings import SamplingSettings


class SplineSampling:
    """Finds contacts that no gradient points to, as when a body rolls on the floor."""

    def __init__(self, dynamics: Dynamics, settings: SamplingSettings, seed: int) -> None:
        self._dynamics, self._settings = dynamics, settings
        self._random = np.random.default_rng(seed)
        self.steps = max(2, round(settings.horizon / dynamics.timestep))
        along = np.linspace(0, settings.knots - 1, self.steps)[:, None]
        self._basis = np.maximum(0, 1 - np.abs(along - np.arange(settings.knots)))
        """A linear spline: the weight of each knot at each step."""
        # Wide samples explore and narrow ones refine. The first is the plan as it stands.
        spread = np.geomspace(settings.narrowest, settings.widest, settings.samples - 1)
        self._spread = np.append(0, spread)[:, None, None]
        self.restart(dynamics.world.embodiment.home[None])

    def restart(self, controls: Floats) -> None:
        self._controls = controls

    def plan(self, state: Floats, held: Floats, elapsed: int, objective: Objective) -> Floats:
        shape = (self._settings.samples, self._settings.knots, len(held))
        knots = self._spread * self._random.standard_normal(shape)
        candidates = shifted(self._controls, elapsed, self.steps) + self._basis @ knots
        tried = self._dynamics.roll(state, held, candidates)
        costs = objective.costs(tried)
        best = costs.argmin()
        self._controls = tried.controls[best] if np.isfinite(costs[best]) else held[None]
        return self._controls
