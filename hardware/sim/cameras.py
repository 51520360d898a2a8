"""Draws what a simulated robot's cameras see."""

import math
from collections.abc import Sequence
from functools import cache

import mujoco
import numpy as np

from motorium.core import CameraFrame, InvalidInput
from motorium.hardware.sim.opengl import gl_context

MAX_SIDE = 2048
"""Pixels."""

_MOST_SHAPES = 5000
_TO_OPENCV = np.array([1.0, -1.0, -1.0])
"""MuJoCo's cameras look along -z, with y up."""


class _Painter:
    """One for the process, since starting OpenGL takes as long as a hundred pictures."""

    def __init__(self) -> None:
        self._gl = gl_context(8, 8)
        self._model: mujoco.MjModel | None = None
        self._context: mujoco.MjrContext | None = None
        self._options, self._camera = mujoco.MjvOption(), mujoco.MjvCamera()
        self._options.sitegroup[:] = 0
        self._camera.type = mujoco.mjtCamera.mjCAMERA_FIXED

    def draw(self, model: mujoco.MjModel, data: mujoco.MjData, camera: int) -> np.ndarray:
        self._gl.make_current()
        if model is not self._model:
            self._load(model)
        width, height = model.cam_resolution[camera]
        self._camera.fixedcamid, viewport = camera, mujoco.MjrRect(0, 0, width, height)
        everything = mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(
            model, data, self._options, None, self._camera, everything, self._scene
        )
        mujoco.mjr_render(viewport, self._scene, self._context)
        pixels = np.empty((height, width, 3), np.uint8)
        mujoco.mjr_readPixels(pixels, None, viewport, self._context)
        return pixels[::-1].copy()

    def _load(self, model: mujoco.MjModel) -> None:
        if model.cam_resolution.max() > MAX_SIDE:
            raise InvalidInput(f"A simulated camera may be {MAX_SIDE} pixels wide and high.")
        model.vis.global_.offwidth, model.vis.global_.offheight = model.cam_resolution.max(axis=0)
        if self._context:
            self._context.free()
        self._model, self._scene = model, mujoco.MjvScene(model, _MOST_SHAPES)
        self._scene.flags[mujoco.mjtRndFlag.mjRND_REFLECTION] = False
        self._context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_50)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)


_painter = cache(_Painter)


class Cameras:
    """OpenGL starts with the first picture."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    def take(
        self, model: mujoco.MjModel, data: mujoco.MjData, time: float
    ) -> dict[str, CameraFrame]:
        mujoco.mj_comPos(model, data)
        mujoco.mj_camlight(model, data)
        return {name: _frame(model, data, model.camera(name).id, time) for name in self._names}


def _frame(model: mujoco.MjModel, data: mujoco.MjData, camera: int, time: float) -> CameraFrame:
    rgb = _painter().draw(model, data, camera)
    height, width = rgb.shape[:2]
    focal = height / 2 / math.tan(math.radians(model.cam_fovy[camera]) / 2)
    pose = np.concatenate([data.cam_xpos[camera], np.empty(4)])
    mujoco.mju_mat2Quat(pose[3:], (data.cam_xmat[camera].reshape(3, 3) * _TO_OPENCV).ravel())
    intrinsics = np.array([focal, focal, (width - 1) / 2, (height - 1) / 2])
    return CameraFrame.model_construct(time=time, rgb=rgb, intrinsics=intrinsics, pose=pose)
