"""iLQG: Gauss-Newton steps on the whole trajectory, within the limits of the controls."""

import numpy as np

from motorium.core.fields import Floats
from motorium.core.physics.native import kernel, mju_boxQP, mju_cholSolve
from motorium.plugins.l2r.planning.dynamics import Dynamics, Feedback, Rollouts
from motorium.plugins.l2r.planning.objective import Objective, shifted
from motorium.plugins.l2r.settings import IlqgSettings

_STEP_SIZES = (1.0, 0.5, 0.2, 0.05)
_MOST_DAMPING = 1e4
"""As a multiple of the least."""


class Ilqg:
    """Precise and quick where the contacts that it needs are near the ones that it has."""

    def __init__(self, dynamics: Dynamics, settings: IlqgSettings) -> None:
        self._dynamics, self._settings = dynamics, settings
        self.steps = max(2, round(settings.horizon / dynamics.timestep))
        self.restart(dynamics.world.embodiment.home[None])

    def restart(self, controls: Floats) -> None:
        self._controls = controls
        self._feedback: Feedback | None = None
        self._damping = 1.0
        self._transitions, self._linearised_at = np.empty((0, 0, 0)), np.empty((0, 0))

    def plan(self, state: Floats, held: Floats, elapsed: int, objective: Objective) -> Floats:
        path, cost = self._carry_on(state, held, elapsed, objective)
        self._transitions = self._transitions[elapsed:]
        self._linearised_at = self._linearised_at[elapsed:]
        self._feedback = None
        for _ in range(self._settings.iterations if np.isfinite(cost) else 0):
            path, cost = self._improve(path, cost, held, objective)
        self._controls = path.controls[0] if np.isfinite(cost) else held[None]
        return self._controls

    def _carry_on(
        self, state: Floats, held: Floats, elapsed: int, objective: Objective
    ) -> tuple[Rollouts, float]:
        """The last plan from the new state, with its feedback unless that makes it worse."""
        controls = shifted(self._controls, elapsed, self.steps)[None]
        paths = [self._dynamics.roll(state, held, controls)]
        if self._feedback:
            remaining = Feedback(*(array[elapsed:] for array in self._feedback))
            paths.append(self._dynamics.roll(state, held, controls, remaining))
        costs = [objective.costs(path)[0] for path in paths]
        return paths[int(np.argmin(costs))], min(costs)

    def _linearise(self, path: Rollouts) -> tuple[Floats, Floats]:
        """Derivatives take most of the time, so a step that has barely changed keeps its own.

        A change of contact, which matters most, shows in the accelerations.
        """
        accelerations, known = path.accelerations[0].copy(), len(self._transitions)
        renew = np.ones(self.steps, bool)
        if known:
            change = np.abs(accelerations[:known] - self._linearised_at).mean(axis=1)
            renew[:known] = change >= self._settings.renewal
        transitions, point_jacobians = self._dynamics.linearise(path, renew)
        for t in np.flatnonzero(~renew):
            transitions[t], accelerations[t] = self._transitions[t], self._linearised_at[t]
        self._transitions, self._linearised_at = transitions, accelerations
        return transitions, point_jacobians

    def _improve(
        self, path: Rollouts, cost: float, held: Floats, objective: Objective
    ) -> tuple[Rollouts, float]:
        transitions, point_jacobians = self._linearise(path)
        gradients, hessians = objective.expand(path, point_jacobians)
        room = path.bounds[0] - path.controls[0][:, None]
        damping = self._damping * self._settings.damping
        change, gains = _backward_pass(transitions, gradients, hessians, room, damping)

        feedback, failures = Feedback(gains, path.states[0]), 0
        for size in _STEP_SIZES:
            tried = self._dynamics.roll(
                path.states[0, 0], held, path.controls + size * change, feedback
            )
            if (new_cost := objective.costs(tried)[0]) < cost:
                path, cost = tried, new_cost
                break
            failures += 1
        # Long steps working means that the linear model can be trusted further.
        self._damping = min(max(self._damping * 2.0 ** (failures - 1.5), 1.0), _MOST_DAMPING)
        self._feedback = Feedback(gains, path.states[0])
        return path, cost


@kernel
def _backward_pass(
    transitions: Floats, gradients: Floats, hessians: Floats, room: Floats, damping: float
) -> tuple[Floats, Floats]:
    """The change of controls and the feedback gains that minimise the quadratic model."""
    steps, nx, width = transitions.shape
    nu = width - nx
    change, gains = np.zeros((steps, nu)), np.zeros((steps, nu, nx))
    slope, curvature = gradients[steps, :nx].copy(), hessians[steps, :nx, :nx].copy()
    h_uu, factor, free = np.empty((nu, nu)), np.empty((nu, nu + 7)), np.empty(nu, np.int32)
    column, solution = np.empty(nu), np.empty(nu)
    policy = np.zeros((width, nx))  # d(state, control)/d(state) under the feedback.
    for i in range(nx):
        policy[i, i] = 1.0

    for t in range(steps - 1, -1, -1):
        g = gradients[t] + slope @ transitions[t]
        h = hessians[t] + transitions[t].T @ (curvature @ transitions[t])
        for i in range(nu):
            for j in range(nu):
                h_uu[i, j] = h[nx + i, nx + j]
            h_uu[i, i] += damping
            room[t, 1, i] += 1e-9  # The solver wants some room, however little.
        count = mju_boxQP(
            change[t].ctypes.data,
            factor.ctypes.data,
            free.ctypes.data,
            h_uu.ctypes.data,
            g[nx:].ctypes.data,
            nu,
            room[t, 0].ctypes.data,
            room[t, 1].ctypes.data,
        )
        if count < 0:  # Not positive definite: leave the earlier steps as they are.
            change[t].fill(0.0)
            break
        for k in range(nx if count else 0):  # Controls at a limit get no feedback.
            for i in range(count):
                column[i] = h[k, nx + free[i]]
            mju_cholSolve(solution.ctypes.data, factor.ctypes.data, column.ctypes.data, count)
            for i in range(count):
                gains[t, free[i], k] = -solution[i]
        for j in range(nu):
            for k in range(nx):
                policy[nx + j, k] = gains[t, j, k]
            for k in range(width):
                g[k] += h[nx + j, k] * change[t, j]
        slope, curvature = g @ policy, policy.T @ (h @ policy)
    return change, gains
