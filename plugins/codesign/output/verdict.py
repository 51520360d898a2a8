"""Why a robot does not follow a motion."""

import numpy as np

from motorium.core.fields import Floats
from motorium.plugins.codesign.output.finalist import Run
from motorium.plugins.codesign.simulation import planning
from motorium.plugins.codesign.simulation.course import KNOT, TURN_WORTH
from motorium.plugins.codesign.simulation.episode import sites_of
from motorium.plugins.codesign.simulation.performance import BRUSHING, OVERSPEED
from motorium.plugins.codesign.simulation.rig import Rig

_LOOKS, _MISS = 200, 0.01


def has_fallen(rig: Rig, run: Run) -> bool:
    if not rig.mechanism.free:
        return False
    actual = run.episode.record.postures
    planned = run.episode.plan[: len(actual)]
    tilt = 2 * np.arccos(np.abs((actual[:, 3:7] * planned[:, 3:7]).sum(axis=1)).clip(max=1))
    return bool(tilt.max() > 0.6 or (actual[:, 2] < 0.6 * planned[:, 2]).any())


def faults(rig: Rig, run: Run) -> list[str]:
    """Causes before their effects. Empty if the motion is followed."""
    m, touching = rig.mechanism, run.scores["touching"]
    if run.performance.follows(rig) and not has_fallen(rig, run):
        return []
    found = _of_plan(rig, run)
    saturated = (np.abs(run.episode.needed) >= m.top_effort).mean(axis=0)
    if weak := _names(rig, saturated > (0.25 if found else 0.02)):
        found.append(f"it needs more torque than the motors of {weak} give")
    if has_fallen(rig, run):
        found.append("the robot topples")
    elif touching > BRUSHING:
        what = "hits itself or its surroundings" + " or would tip over" * rig.wheeled
        found.append(f"the robot {what} {touching:.0%} of the time")
    elif racing := _names(rig, run.performance.peak_speed > OVERSPEED * m.top_speed):
        found.append(f"the motors of {racing} are driven past their top speed")
    return found or ["it changes faster than servos follow; smooth the recording"]


def _of_plan(rig: Rig, run: Run) -> list[str]:
    """What the controller could not even plan for. A miss that time would mend is one of speed."""
    plan, m, knots = run.episode.plan, rig.mechanism, run.course.knots
    solver = planning.make_solver(m, sites_of(rig, run.course))
    late, beyond, shortfalls, stopped = [], [], [], np.zeros(len(rig.joints), bool)
    for knot in np.unique(np.linspace(1, len(plan) - 1, _LOOKS).astype(int)):
        m.qpos[:] = plan[knot]
        planning.plant(m, solver)
        if (_misses(rig, solver, knots[knot]) @ [1, TURN_WORTH]) < _MISS:
            continue
        lost = 0.0
        for _ in range(20):
            lost = planning.step(m, solver, knots[knot], 1.0, 0.0, lost)
        if ((left := _misses(rig, solver, knots[knot])) @ [1, TURN_WORTH]) < _MISS:
            late.append(knot)
        else:
            beyond.append(knot)
            shortfalls.append(left)
            stopped |= (
                np.minimum(m.qpos[m.positions] - m.lower, m.upper - m.qpos[m.positions]) < 0.01
            )
    found = []
    if beyond:
        distance, angle = np.max(shortfalls, axis=0)
        ends = f", with {_names(rig, stopped)} at the end of its range" if stopped.any() else ""
        few = f", and {len(rig.joints)} joints cannot take every orientation" * (
            len(rig.joints) < 6
        )
        found.append(
            f"its poses {_when(beyond)} are out of reach by up to {distance * 1000:.0f} mm and "
            f"{np.degrees(angle):.0f}°{ends}{few}"
        )
    if len(late) > len(beyond) / 4:
        strides = np.abs(plan[late] - plan[np.subtract(late, 1)])[:, m.positions]
        flat_out = _names(rig, strides.max(axis=0) > 0.9 * m.top_speed * KNOT)
        speed, spin = run.course.speeds.max(axis=(0, 1))
        found.append(
            f"at up to {speed:.2g} m/s and {spin:.2g} rad/s it is too fast {_when(late)} for "
            + (f"the motors of {flat_out}" if flat_out else "a posture so near a singularity")
        )
    return found


def _misses(rig: Rig, solver: planning.Solver, goals: Floats) -> Floats:
    """The largest distance and angle from the goals, at the present posture."""
    planning.linearise(rig.mechanism, solver, goals)
    errors = solver.error[: 6 * len(goals)].reshape(-1, 2, 3)
    return np.linalg.norm(errors, axis=-1).max(axis=0) / [1, TURN_WORTH]


def _when(knots: list[int]) -> str:
    first, last = (f"{knot * KNOT:.1f} s" for knot in (knots[0], knots[-1]))
    return f"at {first}" if first == last else f"between {first} and {last}"


def _names(rig: Rig, chosen: np.ndarray) -> str:
    return ", ".join(name for name, is_in in zip(rig.joint_names, chosen, strict=True) if is_in)
