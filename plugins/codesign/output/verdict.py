"""Whether a robot follows a motion and, where it does not, why."""

import mujoco
import numpy as np

from motorium.plugins.codesign.output.finalist import Run
from motorium.plugins.codesign.simulation.course import KNOT, TURN_WORTH
from motorium.plugins.codesign.simulation.episode import sites_of
from motorium.plugins.codesign.simulation.rig import Rig

CLOSE_POSITION, CLOSE_ANGLE, FAR_OFF = 0.02, np.radians(5), 0.1
"""The mean errors within which a motion counts as followed, and the most at any moment."""
_BRUSHING = 0.01
_LOOKS = 200


def has_fallen(rig: Rig, run: Run) -> bool:
    if not rig.mechanism.free:
        return False
    actual = run.episode.record.postures
    planned = run.episode.plan[: len(actual)]
    tilt = 2 * np.arccos(np.abs((actual[:, 3:7] * planned[:, 3:7]).sum(axis=1)).clip(max=1))
    return bool(tilt.max() > 0.6 or (actual[:, 2] < 0.6 * planned[:, 2]).any())


def faults(rig: Rig, run: Run) -> list[str]:
    """Empty if the motion is followed."""
    scores = run.scores
    close = scores["position_error"] <= CLOSE_POSITION and scores["angle_error"] <= CLOSE_ANGLE
    close &= scores["peak_position_error"] <= FAR_OFF
    found = [] if close else _of_plan(rig, run)
    if has_fallen(rig, run):
        return [*found, "the robot topples"]
    saturated = np.abs(run.episode.record.efforts) >= 0.999 * rig.mechanism.top_effort
    if scores["touching"] > _BRUSHING:
        what = "hits itself or its surroundings" + " or would tip over" * rig.wheeled
        found.append(f"the robot {what} {scores['touching']:.0%} of the time")
    elif not close and (weak := _names(rig, saturated.mean(axis=0) > 0.03)):
        found.append(f"it needs more torque than the motors of {weak} give")
    return found or (
        [] if close else ["it changes faster than servos follow; smooth the recording"]
    )


def _of_plan(rig: Rig, run: Run) -> list[str]:
    """What the controller could not even plan for."""
    plan, m, knots = run.episode.plan, rig.mechanism, run.course.knots
    looks = np.unique(np.linspace(1, len(plan) - 1, _LOOKS).astype(int))
    sites, misses, turn = sites_of(rig, run.course), [], np.empty(4)
    for knot in looks:
        rig.data.qpos = plan[knot]
        mujoco.mj_kinematics(rig.model, rig.data)
        worst = 0.0
        for site, goal in zip(sites, knots[knot], strict=True):
            mujoco.mju_mat2Quat(turn, m.site_xmat[site])
            angle = 2 * np.arccos(min(abs(turn @ goal[3:]), 1))
            worst = max(worst, np.linalg.norm(m.site_xpos[site] - goal[:3]) + TURN_WORTH * angle)
        misses.append(worst)
    bad = looks[np.array(misses) > CLOSE_POSITION / 2]
    if not len(bad):
        return []
    positions = plan[:, m.positions]
    racing = np.abs(positions[bad] - positions[bad - 1]) > 0.97 * m.top_speed * KNOT
    when = f"between {bad[0] * KNOT:.1f} s and {bad[-1] * KNOT:.1f} s"
    span = np.linalg.norm(np.ptp(knots[..., :3], axis=0), axis=-1).max()
    if racing.any(axis=1).mean() > 0.5 and span < 2 * rig.size:
        speed, spin = run.course.speeds.max(axis=(0, 1))
        return [
            f"at up to {speed:.2g} m/s and {spin:.2g} rad/s it is too fast {when} for the motors "
            f"of {_names(rig, racing.mean(axis=0) > 0.1 * racing.mean(axis=0).max())}"
        ]
    return [
        f"its poses {when} are out of reach: it spans {span:.2g} m and rises to "
        f"{knots[..., 2].max():.2g} m, and the links add up to {rig.size:.2g} m"
    ]


def _names(rig: Rig, chosen: np.ndarray) -> str:
    return ", ".join(name for name, is_in in zip(rig.joint_names, chosen, strict=True) if is_in)
