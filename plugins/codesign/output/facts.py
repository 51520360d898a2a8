"""What `design.json` says, which the report and the summary show too."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import mujoco
import numpy as np

from motorium.core import Brief
from motorium.core.physics.legs import BASE
from motorium.plugins.codesign.output.finalist import Finalist, Search
from motorium.plugins.codesign.output.verdict import faults
from motorium.plugins.codesign.search.problem import Problem
from motorium.plugins.codesign.spaces.choices import plain
from motorium.plugins.codesign.spaces.motors import Motor
from motorium.plugins.codesign.spaces.owned import AS_GIVEN

VERSION = 1
_JITTERY = 5e-4

Facts = dict[str, Any]


def facts_of(
    brief: Brief,
    problem: Problem,
    finalists: Sequence[Finalist],
    search: Search,
    as_given: Finalist | None,
) -> Facts:
    best, *others = finalists
    motions = _motions(best)
    failed = {name: each for name, each in motions.items() if not each["feasible"]}
    model, travels = best.rig.model, problem.space.travels
    return {
        "version": VERSION,
        **best.scores,
        "feasible": not failed,
        "reason": " ".join(f"{name}: {each['reason']}." for name, each in failed.items()) or None,
        "space": brief.space,
        "robot": brief.robot and brief.robot.name,
        "choices": _choices(problem, best),
        "base_pose": None if travels else [*model.body_pos[BASE], *model.body_quat[BASE]],
        "motions": motions,
        "parts": _parts(best),
        "as_given": as_given and as_given.scores | {"motions": _motions(as_given)},
        "runners_up": [
            each.scores | {"feasible": each.feasible, "choices": _choices(problem, each)}
            for each in others
        ],
        "terms": dict(problem.reward.weights),
        "function": getattr(brief.function, "__name__", "function") if brief.function else None,
        "limits": brief.limits,
        "search": {
            **{"designer": search.designer, "seed": brief.seed},
            **{"seconds": round(search.seconds, 3), "trials": len(search.trials)},
        },
        "notes": [*brief.notes, *_cautions(brief, problem)],
    }


def _choices(problem: Problem, finalist: Finalist) -> Facts:
    """Without the mount's coordinates where something else had the last word on them."""
    overruled = problem.setting.mount_within is not None or finalist.values.get("mount") == AS_GIVEN
    values = plain(finalist.values)
    return {k: v for k, v in values.items() if not (overruled and k.startswith("mount_"))}


def _cautions(brief: Brief, problem: Problem) -> Iterator[str]:
    if brief.robot:
        joints = brief.robot.joints
        efforts = ", ".join(f"{joint.max_effort:.3g}" for joint in joints)
        speeds = ", ".join(f"{joint.max_speed:.3g}" for joint in joints)
        yield (
            f"This rests on effort limits of {efforts} and speed limits of {speeds}. Any that the "
            "arm's file does not state are guesses; a robot YAML file can set them."
        )
    for name, course in zip(brief.motions, problem.courses, strict=True):
        if course.jitter > _JITTERY:
            yield (
                f"{name} has jitter or corners of about {course.jitter * 1000:.1f} mm. Following "
                "them takes torque, so a smoother recording may need smaller motors."
            )


def _motions(finalist: Finalist) -> dict[str, Facts]:
    motions = {}
    for name, run in finalist.runs.items():
        found = faults(finalist.rig, run)
        verdict = {"feasible": not found, "reason": "; ".join(found) or None}
        motions[name] = run.scores | verdict | {"seconds": run.course.duration}
    return motions


def _parts(finalist: Finalist) -> list[Facts]:
    """A row for each servo. Efforts and speeds are in the joint's own units."""
    rig, runs = finalist.rig, finalist.runs.values()
    model, m = rig.model, rig.mechanism
    motors = [value for value in finalist.values.values() if isinstance(value, Motor)]
    levers = next(iter(runs)).episode.levers
    peaks, typical, speeds = (
        np.max([getattr(run.performance, name) for run in runs], axis=0)
        for name in ("peak_torque", "torque", "peak_speed")
    )
    parts = []
    for index, (joint, name) in enumerate(zip(rig.joints, rig.joint_names, strict=True)):
        body, torque = model.jnt_bodyid[joint], m.top_effort[index] * levers[index]
        onward = [
            *model.body_pos[model.body_parentid == body],
            *model.site_pos[model.site_bodyid == body],
        ]
        tubes = (model.geom_bodyid == body) & (model.geom_type == mujoco.mjtGeom.mjGEOM_CAPSULE)
        # A link with several joints, such as a wheeled base, is counted once.
        last = joint == model.body_jntadr[body] + model.body_jntnum[body] - 1
        parts.append(
            {
                "joint": name,
                "kind": "slide" if rig.slides[index] else "hinge",
                "axis": model.jnt_axis[joint].round(4).tolist(),
                "range": model.jnt_range[joint].tolist() if model.jnt_limited[joint] else None,
                "motor": next(
                    (e.name for e in motors if math.isclose(e.torque, torque, rel_tol=1e-4)), None
                ),
                "max_effort": m.top_effort[index],
                "peak_effort": peaks[index] / levers[index],
                "rms_effort": typical[index] / levers[index],
                "max_speed": m.top_speed[index],
                "peak_speed": speeds[index],
                "link_length": last * max(map(np.linalg.norm, onward), default=0.0),
                "tube_diameter": max(2 * model.geom_size[tubes & last, 0], default=None),
                "link_mass": last * model.body_mass[body],
            }
        )
    return parts


def errors_in_words(scores: Facts) -> str:
    return (
        f"{scores['position_error'] * 1000:.2f} mm and {math.degrees(scores['angle_error']):.2f}°"
    )


def summary(facts: Facts) -> list[str]:
    """Sentences, the verdict first."""
    count, search = len(facts["motions"]), facts["search"]
    failed = {name: each for name, each in facts["motions"].items() if not each["feasible"]}
    kind = f"mounting of {facts['robot']}" if facts["robot"] else f"robot in {facts['space']}"
    if failed:
        which = "the motion" if count == 1 else f"{len(failed)} of the {count} motions"
        lines = [f"Not feasible: the best {kind} that was found cannot follow {which}."]
        lines += [f"{name}: {each['reason']}." for name, each in list(failed.items())[:5]]
    else:
        lines = [
            f"Found a {kind} that follows {'the motion' if count == 1 else f'all {count} motions'}."
        ]
    carried = ", with its payload" if facts["limits"].get("payload") else ""
    lines.append(
        f"Its mean error is {errors_in_words(facts)}, and its reward {facts['reward']:.4f}. It has "
        f"{len(facts['parts'])} driven joints and weighs {facts['mass']:.1f} kg{carried}."
    )
    if facts["base_pose"] and "mount" in facts["choices"] and facts["space"] != "aloha":
        place = ", ".join(f"{each:.3f}" for each in facts["base_pose"][:3])
        lines.append(f"Its mount is {facts['choices']['mount']}, at ({place}) m.")
    if given := facts["as_given"]:
        reasons = [each["reason"] for each in given["motions"].values() if each["reason"]]
        verdict = f"fails, since {reasons[0]}" if reasons else "succeeds"
        lines.append(f"Where its file puts it, it {verdict}: {errors_in_words(given)}.")
    lines.append(
        f"{search['designer']} tried {search['trials']} designs in {search['seconds']:.1f} s."
    )
    return lines
