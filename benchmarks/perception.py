"""The Perceiver: what it names, how well it measures, what it finds again, and how quickly."""

import math
import os
import resource
import time
from collections import Counter, defaultdict
from pathlib import Path

import mujoco
import numpy as np

from motorium.core import Observation, RobotSetup, Scene
from motorium.core.geometry import compose, flat_pose, rotation_matrix
from motorium.core.physics.inverse_kinematics import InverseKinematics
from motorium.core.physics.world import object_name
from motorium.core.vision.clouds import View, placement, pose_of
from motorium.core.vision.surfaces import find_surfaces
from motorium.hardware.perception.perceiver import CameraPerceiver
from motorium.hardware.perception.solids import AXES, hull_points, nearest_turn, rows_of
from motorium.hardware.sim.tabletop.layout import Setting, tabletop
from motorium.hardware.sim.tabletop.things import ALONG_Y, LOOSE
from motorium.hardware.sim.tabletop.watched import CAMERA, parked, stage_watched
from motorium.plugins.rplusx.recordings import open_recording
from motorium.services.catalogue import open_robot
from motorium.services.evaluation.evaluate import Evaluation, evaluate

FIRST_SEED = 11000
"""Not used in tuning or in the tests."""
GRASPED = ("apple", "banana", "box", "can")
ABSENT = (
    "stapler",
    "teddy bear",
    "hammer",
    "shoe",
    "lemon",
    "mug",
    "scissors",
    "tomato",
    "cup",
    "orange",
)


def _laid(robot, seed, setting=None):
    random = np.random.default_rng(seed)
    stage_watched(robot, tabletop(robot.embodiment, random, setting), random)
    robot.place(random, posture=parked(robot.embodiment))
    return random


def _arm(name="sim/arm"):
    return open_robot(name, RobotSetup(scene=Scene()))


def _told(robot, **changes):
    perception = robot.scene.perception.model_copy(update=changes)
    return robot.scene.model_copy(update={"perception": perception})


def _truth(robot, name):
    body = robot.data.body(object_name(name))
    return np.concatenate([body.xpos, body.xquat])


def _miss(robot, name, pose):
    return 1000 * math.dist(pose[:3], _truth(robot, name)[:3])


def _turn(robot, name, pose):
    """Degrees, of the axis that tells how it lies."""
    axis = {"banana": 0, "can": 2, "box": 2, "drawer": 0}[name]
    ours, true = (rotation_matrix(it[3:]) for it in (pose, _truth(robot, name)))
    if name == "box":  # Any of its own axes may be called x.
        return math.degrees(math.acos(min(np.abs(ours.T @ true).max(axis=0).min(), 1)))
    return math.degrees(math.acos(min(abs(ours[:, axis] @ true[:, axis]), 1)))


def _extents(thing):
    return np.sort(np.ptp(hull_points(rows_of(thing)), axis=0))


def _spread(values, unit):
    median, most = np.percentile(values, [50, 95])
    return f"median {median:.1f}, 95% within {most:.1f}, most {max(values):.1f} {unit}"


def _peak_memory():
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3:.0f} MB"


def first_look(layouts=20, robot="sim/arm", first=FIRST_SEED):
    """Each layout lacks one of the six things, and in half of them the box or the can is lying."""
    arm, errors = _arm(robot), defaultdict(list)
    for label, changes in (("the lab's names", {}), ("the household names", {"names": None})):
        counts, wrong = Counter(), Counter()
        for seed in range(first, first + layouts):
            missing = list(LOOSE)[seed % len(LOOSE)]
            present = [name for name in LOOSE if name != missing]
            _laid(arm, seed, Setting(present, [("box", "can", "", "")[seed % 4]]))
            asked = present[seed % len(present)]
            absent = [missing, ABSENT[seed % len(ABSENT)]]
            perceiver, observation = (
                CameraPerceiver(arm.embodiment, _told(arm, **changes)),
                arm.observe(),
            )
            started = time.process_time()
            scene = perceiver.survey(
                observation, "put the {} by the {} and the {}".format(asked, *absent)
            )
            errors["seconds"].append(time.process_time() - started)
            counts.update(things=len(present), absent=len(absent))
            counts.update(false=sum(name in scene.objects for name in absent))
            for name in present:
                true = arm.world.scene.objects[name]
                there = [n for n, it in scene.objects.items() if _miss(arm, name, it.pose) < 30]
                if there != [name]:
                    wrong[f"{name} as {there[0] if there else 'an obstacle'}"] += 1
                    continue
                found = scene.objects[name]
                counts["asked"] += name == asked
                errors["place"].append(_miss(arm, name, found.pose))
                errors["size"].append(1000 * np.abs(_extents(found) - _extents(true)).max())
                errors["mass"].append(100 * abs(found.mass / true.mass - 1))
                if name in GRASPED[1:]:
                    errors["turn"].append(_turn(arm, name, found.pose))
        right = counts["things"] - wrong.total()
        yield f"named rightly, from {label}", f"{right} of {counts['things']} {dict(wrong) or ''}"
        yield "  the thing that the instruction asks for", f"{counts['asked']} of {layouts}"
        yield "  absent names that were found", f"{counts['false']} of {counts['absent']}"
    for measure, unit in (("place", "mm"), ("turn", "°"), ("size", "mm"), ("mass", "%")):
        yield f"error in {measure}", _spread(errors[measure], unit)
    cold, *warm = errors["seconds"]
    yield "CPU time", f"{np.median(warm):.1f} s; {cold:.1f} s with loading"
    yield "peak memory", _peak_memory()


def other_arms():
    for robot in ("sim/so101", "sim/dexterous"):
        for measure, figure in first_look(6, robot):
            if "named" in measure or "absent" in measure or "place" in measure:
                yield f"{robot}: {measure}", figure


def tags_alone(layouts=20, first=FIRST_SEED):
    """With no depth, and a camera that is not told its pose."""
    arm, errors = _arm(), defaultdict(list)
    for seed in range(first, first + layouts):
        openings = dict(
            zip(("drawer", "faucet"), np.random.default_rng(seed).random(2), strict=True)
        )
        _laid(arm, seed, Setting(openings=openings))
        observation = arm.observe()
        plain = observation.cameras[CAMERA].model_copy(update={"depth": None, "pose": None})
        observation = observation.model_copy(update={"cameras": {CAMERA: plain}})
        perceiver = CameraPerceiver(arm.embodiment, arm.scene.model_copy(update={"cameras": {}}))
        perceiver.survey(observation)
        started, seen = time.process_time(), perceiver.locate(observation)
        errors["time"].append(1000 * (time.process_time() - started))
        for name, opening in seen.object_joints.items():
            errors["place"].append(_miss(arm, name, seen.objects[name]))
            errors["opening"].append(100 * abs(opening - openings[name]))
    yield "drawers and faucets found", f"{len(errors['place'])} of {2 * layouts}"
    yield "error in place", _spread(errors["place"], "mm")
    yield "error in opening", _spread(errors["opening"], "%")
    yield "CPU time a frame", _spread(errors["time"], "ms")


def _drop(robot, name, pose):
    address = robot.model.body(object_name(name)).jntadr[0]
    robot.data.joint(address).qpos = pose
    mujoco.mj_step(robot.model, robot.data, 300)


def _reach(robot, kinematics, point):
    kinematics.start_from(robot.glance(), robot.embodiment.home)
    joints = kinematics.solve({"tool": np.concatenate([point, kinematics.pose("tool")[3:]])})
    robot.data.qpos[robot.world.positions] = robot.data.ctrl[robot.world.servos] = joints


def following(layouts=12, first=FIRST_SEED):
    """A thing is dropped in the bowl, on the plate, in the drawer, and on its side where it was.
    Between those, the arm hovers at random."""
    arm, errors, counts = _arm(), defaultdict(list), Counter()
    kinematics = InverseKinematics(arm.embodiment)
    for seed in range(first, first + layouts):
        random = _laid(arm, seed, Setting(openings={"drawer": 1.0}))
        perceiver, name = CameraPerceiver(arm.embodiment, arm.scene), GRASPED[seed % len(GRASPED)]
        perceiver.survey(arm.observe())
        start, rest = _truth(arm, name), arm.data.qpos[arm.world.positions]

        def look(kind, perceiver=perceiver):
            observation = arm.observe()
            started, seen = time.process_time(), perceiver.locate(observation).objects
            errors[kind].append(1000 * (time.process_time() - started))
            known = [each for each in seen if each in arm.world.scene.objects]
            errors["place"] += [_miss(arm, each, seen[each]) for each in known]
            errors["turn"] += [
                _turn(arm, each, seen[each]) for each in known if each in GRASPED[1:]
            ]
            return seen

        for place in ("bowl", "plate", "drawer", "table"):
            if place == "table":
                pose = compose(flat_pose(*start[:3], random.uniform(0, math.tau)), ALONG_Y)
            else:
                spot = compose(_truth(arm, place), flat_pose(-0.05 * (place == "drawer"), 0))
                pose = flat_pose(*spot[:2], spot[2] + start[2] + 0.03, random.uniform(0, math.tau))
            _drop(arm, name, pose)
            seen = look("moved")
            counts.update({place: name in seen, "holders": place in seen and place != "drawer"})
            for _ in range(3):
                _reach(arm, kinematics, random.uniform([0.25, -0.45, 0.2], [0.6, 0.45, 0.35]))
                counts.update(reported=len(look("still")), there=len(arm.world.scene.objects))
            arm.data.qpos[arm.world.positions] = arm.data.ctrl[arm.world.servos] = rest
    for place in ("bowl", "plate", "drawer", "table"):
        yield f"found again: {place}", f"{counts[place]} of {layouts}"
    yield "bowl or plate still seen, with a thing on it", f"{counts['holders']} of {2 * layouts}"
    yield "reported, with the arm over the table", f"{counts['reported']} of {counts['there']}"
    yield "error in place, of all that was reported", _spread(errors["place"], "mm")
    yield "error in turn", _spread(errors["turn"], "°")
    yield "CPU time a frame", _spread(errors["still"], "ms")
    yield "  when a thing has been moved", _spread(errors["moved"], "ms")


def _kitchen():
    """The frames of 7-Scenes, in a world whose plane z = 0 is the table in the last of them."""
    folder = Path(os.environ["MOTORIUM_TEST_DATA"], "videos", "rgbd_7scenes")
    frames = list(open_recording(folder).frames(10))
    *up, offset = find_surfaces(View.of(frames[-1], placement(frames[-1].pose)))[0]
    world = np.eye(4)
    world[:3, :3] = nearest_turn(AXES, np.array(up), AXES[2])
    world[:3, 3] = 10, 0, offset  # Far from the robot, which is not in these pictures.
    return [it.model_copy(update={"pose": pose_of(world @ placement(it.pose))}) for it in frames]


def real_frames(frames=range(44, 60)):
    """A Kinect's view of a kitchen table with two mugs and two piles of magazines, with no tags.
    The second mug is in view only in the last frames. The true sizes are not known."""
    kitchen, body, names, mugs = _kitchen(), _arm().embodiment, Counter(), []

    def observed(index):
        return Observation(time=index, joint_positions=body.home, cameras={"hand": kitchen[index]})

    for index in frames:
        scene = CameraPerceiver(body, Scene()).survey(observed(index), "put the apple in the bowl")
        names.update(name.rstrip(" 0123456789") for name in scene.objects)
        found = [it for name, it in scene.objects.items() if name.startswith(("mug", "cup"))]
        mugs += sorted(found, key=lambda it: -_extents(it).prod())[:1]
    yield "names given", dict(names)
    yield "frames in which a mug is found", f"{len(mugs)} of {len(frames)}"
    sizes, places = np.array([_extents(it) for it in mugs]), np.array([it.pose[:3] for it in mugs])
    yield (
        "the larger mug's size",
        f"{(1000 * sizes.mean(0)).round()} ± {1000 * sizes.std(0).max():.0f} mm",
    )
    yield (
        "  its place, with the dataset's camera poses",
        f"± {1000 * np.linalg.norm(places.std(0)):.0f} mm",
    )


def success(episodes=40):
    """L2R on the camera suite."""
    report = evaluate(Evaluation("l2r", "camera", episodes=episodes, seed=FIRST_SEED))
    for task, score in report.tasks.items():
        yield task, f"{score.successes} of {score.episodes}"
    for failure in report.failures:
        yield (
            f"  failed: {failure.instructions[0]} ({failure.seed})",
            failure.error or "out of time",
        )
    yield "peak memory", _peak_memory()
