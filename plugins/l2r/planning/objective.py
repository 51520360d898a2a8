"""What a planner minimises, and what every planner offers."""

from typing import Protocol

import numpy as np

from motorium.core.fields import Floats
from motorium.plugins.l2r.planning.dynamics import Rollouts


class Objective(Protocol):
    """The negative of a reward, over one horizon."""

    def costs(self, rollouts: Rollouts) -> Floats:
        """Each trajectory's total; infinite if it blew up."""
        ...

    def expand(self, path: Rollouts, point_jacobians: Floats) -> tuple[Floats, Floats]:
        """The gradient and a positive Hessian by (state, control) at each step of one path."""
        ...


class Planner(Protocol):
    """Improves its plan a little at every control step."""

    steps: int

    def restart(self, controls: Floats) -> None:
        """Forget the plan and begin from these controls."""
        ...

    def plan(self, state: Floats, held: Floats, elapsed: int, objective: Objective) -> Floats:
        """The controls from `state` on, `elapsed` steps after the last plan began."""
        ...


def shifted(series: Floats, elapsed: int, length: int) -> Floats:
    """`length` steps of a series from `elapsed` on, repeating its last."""
    return series[np.minimum(np.arange(length) + elapsed, len(series) - 1)]
