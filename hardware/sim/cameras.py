"""Draws what a simulated robot's cameras see."""

import math
from collections.abc import Callable, Sequence
from functools import cache

import mujoco
import numpy as np

from motorium.core import CameraFrame, InvalidInput, Scene
from motorium.core.scene import FixedCamera
from motorium.hardware.sim.look import Lamps
from motorium.hardware.sim.opengl import gl_context

MAX_SIDE = 2048
"""Pixels."""

_MOST_SHAPES = 5000
_TO_OPENCV = np.array([1.0, -1.0, -1.0])
"""MuJoCo's cameras look along -z, with y up."""
_NOISE_AT_A_METRE, _RANGE, _EDGE = 0.003, (0.15, 5.0), 0.03
"""Of a stereo depth camera, in metres. Its noise grows with the square of the distance."""

Extras = Callable[[mujoco.MjvScene], None]
"""Adds shapes that are not in the model."""


class _Painter:
    """One for the process, since starting OpenGL takes as long as a hundred pictures."""

    def __init__(self) -> None:
        self._gl = gl_context(8, 8)
        self._model: mujoco.MjModel | None = None
        self._context: mujoco.MjrContext | None = None
        self._options, self._camera = mujoco.MjvOption(), mujoco.MjvCamera()
        self._options.sitegroup[:] = 0
        self._camera.type = mujoco.mjtCamera.mjCAMERA_FIXED

    def draw(
        self,
        model: mujoco.MjModel,
        data: mujoco.MjData,
        camera: int,
        depth: np.ndarray | None = None,
        extras: Extras | None = None,
    ) -> np.ndarray:
        """The colours. `depth` is filled with metres."""
        self._gl.make_current()
        if model is not self._model:
            self._load(model)
        self._lamps.update(data)
        width, height = model.cam_resolution[camera]
        self._camera.fixedcamid, viewport = camera, mujoco.MjrRect(0, 0, width, height)
        everything = mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(
            model, data, self._options, None, self._camera, everything, self._scene
        )
        if extras:
            extras(self._scene)
        mujoco.mjr_render(viewport, self._scene, self._context)
        pixels = np.empty((height, width, 3), np.uint8)
        mujoco.mjr_readPixels(pixels, depth, viewport, self._context)
        if depth is not None:
            near, far = model.stat.extent * np.array([model.vis.map.znear, model.vis.map.zfar], "f")
            depth[:] = near / (1 - depth[::-1] * (1 - near / far))
        return pixels[::-1].copy()

    def _load(self, model: mujoco.MjModel) -> None:
        if model.cam_resolution.max() > MAX_SIDE:
            raise InvalidInput(f"A simulated camera may be {MAX_SIDE} pixels wide and high.")
        model.vis.global_.offwidth, model.vis.global_.offheight = model.cam_resolution.max(axis=0)
        if self._context:
            self._context.free()
        self._model, self._scene = model, mujoco.MjvScene(model, _MOST_SHAPES)
        self._lamps = Lamps(model)
        self._scene.flags[mujoco.mjtRndFlag.mjRND_REFLECTION] = False
        self._context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_50)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)


_painter = cache(_Painter)


class Cameras:
    """OpenGL starts with the first picture."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    def take(
        self, model: mujoco.MjModel, data: mujoco.MjData, time: float, scene: Scene
    ) -> dict[str, CameraFrame]:
        mujoco.mj_comPos(model, data)
        mujoco.mj_camlight(model, data)
        own = {name: _frame(model, data, model.camera(name).id, time) for name in self._names}
        standing = {name: it for name, it in scene.cameras.items() if it.size}
        return own | {
            name: fixed_frame(model, data, name, it, time) for name, it in standing.items()
        }


def fixed_frame(
    model: mujoco.MjModel,
    data: mujoco.MjData,
    name: str,
    camera: FixedCamera,
    time: float,
    extras: Extras | None = None,
) -> CameraFrame:
    """What a camera of the scene sees."""
    index = model.camera(f"scene/camera/{name}").id
    depth = np.empty(model.cam_resolution[index][::-1], np.float32) if camera.depth else None
    rgb = _painter().draw(model, data, index, depth, extras)
    rgb = _through_a_lens(rgb)
    sensed = None if depth is None else _sensed(depth, np.random.default_rng(round(1000 * time)))
    return CameraFrame.model_construct(
        time=time, rgb=rgb, depth=sensed, intrinsics=camera.intrinsics, pose=camera.pose
    )


def _through_a_lens(rgb: np.ndarray) -> np.ndarray:
    import cv2

    return cv2.GaussianBlur(rgb, (3, 3), 0.7)


def _sensed(depth: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """With noise in grains and in blotches, in whole millimetres, and with holes beside edges."""
    import cv2

    height, width = depth.shape
    coarse = (
        random.standard_normal((height // n + 1, width // n + 1), np.float32) for n in (2, 12)
    )
    noise = sum(cv2.resize(each, (width, height)) for each in coarse)
    steps = cv2.morphologyEx(depth, cv2.MORPH_GRADIENT, np.ones((2, 3), np.uint8))
    valid = (depth > _RANGE[0]) & (depth < _RANGE[1]) & (steps < _EDGE * depth)
    return np.round(depth + _NOISE_AT_A_METRE * depth**2 * noise, 3) * valid


def _frame(model: mujoco.MjModel, data: mujoco.MjData, camera: int, time: float) -> CameraFrame:
    rgb = _painter().draw(model, data, camera)
    height, width = rgb.shape[:2]
    focal = height / 2 / math.tan(math.radians(model.cam_fovy[camera]) / 2)
    pose = np.concatenate([data.cam_xpos[camera], np.empty(4)])
    mujoco.mju_mat2Quat(pose[3:], (data.cam_xmat[camera].reshape(3, 3) * _TO_OPENCV).ravel())
    intrinsics = np.array([focal, focal, (width - 1) / 2, (height - 1) / 2])
    return CameraFrame.model_construct(time=time, rgb=rgb, intrinsics=intrinsics, pose=pose)
