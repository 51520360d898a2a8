import mujoco
import numpy as np
import pytest

from motorium.core import FEET, Observation, Scene
from motorium.plugins.l2r.planning import dynamics as dynamics_module
from motorium.plugins.l2r.planning.dynamics import Dynamics, Rollouts
from motorium.plugins.l2r.planning.ilqg import Ilqg, _backward_pass
from motorium.plugins.l2r.planning.model import planning_model
from motorium.plugins.l2r.planning.sampling import SplineSampling
from motorium.plugins.l2r.quadruped.cost import QuadrupedCost
from motorium.plugins.l2r.quadruped.guide import Guide
from motorium.plugins.l2r.settings import IlqgSettings, SamplingSettings

STEPS = 10


@pytest.fixture(scope="module")
def dynamics(dog):
    return Dynamics(planning_model(dog, Scene(), 0.02).world, FEET)


@pytest.fixture
def start(dynamics, dog):
    pose = [0, 0, 0.3, 0.96, 0.02, 0.03, 0.28]
    return dynamics.state(
        Observation(time=0, base_pose=pose, base_velocity=[0.2, 0.1, 0, 0, 0.3, 0.5])
    )


@pytest.fixture
def objective(dynamics, body, plan, start):
    guide = Guide(body, dynamics, 0.022, start)
    guide.begin(plan("sit").stages[0])
    guide.advance(0.3, start, dynamics.points(start))
    return QuadrupedCost(guide.targets(0.02 * np.arange(STEPS + 1)), dynamics)


@pytest.fixture
def path(dynamics, dog, start):
    controls = dog.home + np.random.default_rng(0).normal(0, 0.03, (1, STEPS, 12))
    return dynamics.roll(start, dog.home.copy(), controls)


def test_a_rollout_is_what_mujoco_simulates(dynamics, path):
    model, data = dynamics.world.model, dynamics.world.at_home()
    data.qpos, data.qvel = np.split(path.states[0, 0], [model.nq])
    for control in path.controls[0]:
        data.ctrl = control
        mujoco.mj_step(model, data)
    mujoco.mj_kinematics(model, data)
    assert path.states[0, -1, : model.nq] == pytest.approx(data.qpos, abs=1e-5)
    assert path.points[0, -1, 0] == pytest.approx(data.site("front_left").xpos, abs=1e-5)


def test_the_quick_derivatives_match_mujoco_s_finite_differences(dynamics, path):
    model, data = dynamics.world.model, dynamics.world.at_home()
    data.qpos, data.qvel = np.split(path.states[0, 5], [model.nq])
    data.ctrl = path.controls[0, 5]
    mujoco.mj_forward(model, data)
    by_state, by_control = np.zeros((36, 36)), np.zeros((36, 12))
    mujoco.mjd_transitionFD(model, data, 1e-6, True, by_state, by_control, None, None)
    assert data.ncon > 0
    expected = np.hstack([by_state, by_control])
    assert dynamics.linearise(path)[0][5] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("step", [0, 5, STEPS])
def test_the_gradient_of_the_cost_matches_finite_differences(dynamics, path, objective, step):
    def cost(change):
        moved = Rollouts(*(array.copy() for array in path))
        state = moved.states[0, step]
        mujoco.mj_integratePos(dynamics.world.model, state[:19], change[:18], 1)
        state[19:] += change[18:36]
        moved.points[0, step] = dynamics.points(state)
        moved.controls[0, step : step + 1] += change[36:]
        return objective.costs(moved)[0]

    gradients, _ = objective.expand(path, dynamics.linearise(path)[1])
    expected = [(cost(change) - cost(-change)) / 2e-6 for change in 1e-6 * np.eye(48)]
    assert gradients[step] == pytest.approx(expected, abs=1e-4)


def test_the_backward_pass_gives_the_riccati_gain():
    from scipy.linalg import solve_discrete_are

    a, b = np.array([[1, 0.1], [0, 1]]), np.array([[0.0], [0.1]])
    transitions, hessians = np.tile(np.hstack([a, b]), (300, 1, 1)), np.tile(np.eye(3), (301, 1, 1))
    room = np.tile([[-9.0], [9.0]], (300, 1, 1))
    _, gains = _backward_pass(transitions, np.zeros((301, 3)), hessians, room, 0.0)
    p = solve_discrete_are(a, b, np.eye(2), np.eye(1))
    assert gains[0] == pytest.approx(-np.linalg.solve(1 + b.T @ p @ b, b.T @ p @ a))


@pytest.mark.parametrize("kind", ["ilqg", "sampling"])
def test_each_planner_lowers_the_cost_and_never_raises_it(dynamics, dog, start, objective, kind):
    sampling = SamplingSettings(horizon=0.2, samples=32, knots=3, narrowest=0.02, widest=0.3)
    planner = {
        "ilqg": Ilqg(dynamics, IlqgSettings(horizon=0.2, iterations=1, damping=0.1, renewal=4)),
        "sampling": SplineSampling(dynamics, sampling, 0),
    }[kind]
    held = dog.home.copy()
    plans = [np.tile(held, (STEPS, 1))] + [
        planner.plan(start, held, 0, objective) for _ in range(20)
    ]
    costs = objective.costs(dynamics.roll(start, held, np.array(plans)))
    assert (np.diff(costs) < 1e-3).all()
    assert costs[-1] < 0.7 * costs[0]


def test_nothing_is_left_to_compile_once_a_session_is_open(perform):
    perform("trot for 0.3 s, then roll over", seconds=3)
    assert len(dynamics_module._roll.signatures) == len(_backward_pass.signatures) == 1
