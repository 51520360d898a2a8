"""One stretch of film: the camera comes to the table, the hand works, and the camera leaves."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import mujoco
import numpy as np
from scipy.interpolate import CubicHermiteSpline
from scipy.spatial.transform import Rotation, Slerp

from motorium.core import CameraFrame
from motorium.core.fields import Floats
from motorium.core.geometry import facing, looking_at, rotation_matrix
from motorium.core.physics.world import add_scene, object_name
from motorium.hardware.sim.cameras import fixed_frame
from motorium.hardware.sim.home import hand
from motorium.hardware.sim.home.gestures import Stop
from motorium.hardware.sim.home.room import CAMERA, Decor, camera_at, furnish
from motorium.hardware.sim.home.skills import Skill

EYES = {"first": np.array([0.1, 0.03, 0.52]), "third": np.array([0.24, 0.62, 0.52])}
"""On the person's chest, and on a tripod to their left."""

_MIDDLE, _ELBOW = np.array([0.53, 0, 0.05]), np.array([0, -0.55, 0.12])
_AWAY, _HOVERING = np.array([0.12, -0.55, 0.22]), np.array([0.4, -0.15, 0.24])
_SKIN, _SLEEVE = (0.88, 0.66, 0.54), (0.25, 0.32, 0.45)
_SHAKE = np.array([0.012, 0.012, 0.008, 0.02, 0.02, 0.015])
"""Metres and radians."""
_TURNING = 0.5
"""Seconds in which the camera swings to the table or from it."""


class Take:
    def __init__(
        self,
        decor: Decor,
        skills: Sequence[Skill],
        scripts: Sequence[Sequence[Stop]],
        view: str,
        random: np.random.Generator,
    ) -> None:
        self.skills, self._things, self._worn = skills, decor.things, view == "first"
        self._eye = EYES[view] + random.uniform(-0.04, 0.04, 3)
        self._waves = random.uniform([0.15, 0], [1.5, 1], (3, 6, 2))
        idle = random.uniform(0.6, 1.0) + (random.random() < 0.12) * random.uniform(3, 6)
        rest = Stop(idle, _AWAY, facing(0.9, 0.8), scripts[0][0].shape, relaxed=1)
        stops, self.spans = [replace(rest, seconds=0), rest], []
        for script in scripts:
            if len(stops) > 2:
                stops.append(replace(rest, seconds=0.6, point=_HOVERING, shape=script[0].shape))
            start = sum(stop.seconds for stop in stops)
            stops += script
            self.spans.append((start, sum(stop.seconds for stop in stops)))
        rest = replace(rest, shape=stops[-1].shape)
        self._stops = stops = [*stops, replace(rest, seconds=0.7), replace(rest, seconds=0.8)]
        self._times = times = np.cumsum([stop.seconds for stop in stops])
        self.seconds = float(times[-1])
        points = np.array([stop.point for stop in stops])
        self._subject = (_MIDDLE + points[2:-2].mean(axis=0)) / 2 - [0, 0.03, 0.02]
        passing = np.array([[not stop.lingers] for stop in stops])
        self._path = CubicHermiteSpline(times, points, passing * np.gradient(points, times, axis=0))
        self._turns = Slerp(times, Rotation.concatenate([stop.turn for stop in stops]))
        self._camera = camera_at(self._eye, _MIDDLE)
        spec = mujoco.MjSpec()
        add_scene(spec, scene := furnish(decor.things, self._camera))
        decor.apply(spec)
        self._model = spec.compile()
        self._data = mujoco.MjData(self._model)
        self._objects = scene.objects

    def working_point(self, time: float) -> Floats:
        return self._path(time)

    def frame(self, time: float) -> CameraFrame:
        model, data = self._model, self._data
        self._move_things(time)
        for update in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_camlight, mujoco.mj_flex):
            update(model, data)
        pose = self._camera_pose(time)
        data.cam_xpos[0], data.cam_xmat[0] = (
            pose[:3],
            (rotation_matrix(pose[3:]) * [1, -1, -1]).ravel(),
        )
        points, axes = self.hand(time)
        elbow = (
            points[0]
            - 0.45 * axes[:, 0]
            + 0.55 * (_ELBOW - points[0]) / math.dist(_ELBOW, points[0])
        )
        drawn = partial(
            hand.draw, points=points, axes=axes, elbow=elbow, skin=_SKIN, sleeve=_SLEEVE
        )
        camera = self._camera.model_copy(update={"pose": pose})
        return fixed_frame(model, data, CAMERA, camera, time, drawn)

    def hand(self, time: float) -> tuple[Floats, Floats]:
        """The joints in the room, and the hand's axes."""
        index = min(int(np.searchsorted(self._times, time, "right")), len(self._times) - 1)
        ends = self._stops[index - 1], self._stops[index]
        share = (time - self._times[index - 1]) / ends[1].seconds
        shapes = [hand.joints(stop.shape, stop.gap, stop.relaxed) for stop in ends]
        frames = [hand.working_frame(it.shape, hand.joints(it.shape, it.gap)) for it in ends]
        local = (1 - share) * shapes[0] + share * shapes[1]
        point = (1 - share) * frames[0][0] + share * frames[1][0]
        own = Slerp([0, 1], Rotation.from_matrix([frame[1] for frame in frames]))(min(share, 1))
        axes = (self._turns(time) * own.inv()).as_matrix()
        return self._path(time) + (local - point) @ axes.T, axes

    def _camera_pose(self, time: float) -> Floats:
        if not self._worn:
            return looking_at(self._eye, _MIDDLE)
        rate, phase = self._waves.transpose(2, 0, 1)
        shake = _SHAKE * (np.sin(math.tau * (rate * time + phase)) / (1 + 2 * rate)).sum(axis=0)
        aside = (1 - min(time, self.seconds - time, _TURNING) / _TURNING) ** 2
        gaze = (
            self._subject
            + 0.2 * (self._path(time) - self._subject).clip(-0.2, 0.2)
            + [0, 0.5 * aside, 0]
        )
        pose = looking_at(self._eye + shake[:3], gaze)
        turn = Rotation.from_quat(pose[3:], scalar_first=True) * Rotation.from_rotvec(shake[3:])
        return np.append(pose[:3], turn.as_quat(scalar_first=True))

    def _move_things(self, time: float) -> None:
        model, data = self._model, self._data
        moved = {name: np.zeros(3) for name in self._things}
        for stop, start, end in zip(self._stops[1:], self._times, self._times[1:], strict=False):
            if stop.moves and time > start:
                now = min(time, end)
                moved[stop.moves] += self._path(now) - self._path(start)
                moved[stop.moves][2] -= min(stop.falls, 4.9 * max(now - start - 0.1, 0) ** 2)
        data.qpos = model.qpos0
        for name, shift in moved.items():
            if self._things[name].weave is not None:
                self._drape(name, shift)
            elif (thing := self._objects.get(name)) and thing.joint:
                way = rotation_matrix(thing.pose[3:]) @ thing.joint.axis
                data.joint(object_name(name)).qpos = (
                    thing.joint.opening * thing.joint.travel + shift @ way
                )
            elif thing:
                data.qpos[model.jnt_qposadr[model.body(object_name(name)).jntadr[0]] :][:3] += shift

    def _drape(self, name: str, shift: Floats) -> None:
        """A lifted cloth hangs from the fingers."""
        model, thing = self._model, self._things[name]
        bodies = model.flex_vertbodyid
        away = (model.body_pos[bodies] - thing.point(thing.grip)) * [1, 1, 0]
        hanging = min(max(shift[2], 0) / thing.radius, 0.7)
        sag = -hanging * (0.6 * away + np.outer(np.linalg.norm(away, axis=1), [0, 0, 0.9]))
        self._data.qpos[model.jnt_qposadr[model.body_jntadr[bodies]][:, None] + np.arange(3)] = (
            shift + sag
        )
