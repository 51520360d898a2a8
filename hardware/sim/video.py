"""Films a simulation. States are kept as it runs and drawn afterwards, so it is never slowed."""

import math
from collections.abc import Callable, Generator
from contextlib import closing
from pathlib import Path

import mujoco
import numpy as np
from numpy.typing import NDArray

from motorium.core import InvalidInput
from motorium.core.fields import Floats
from motorium.core.geometry import heading
from motorium.core.physics.legs import BASE
from motorium.core.physics.world import FLOOR, World
from motorium.hardware.sim.look import Lamps, Look
from motorium.hardware.sim.opengl import gl_context
from motorium.hardware.sim.robot import SimRobot

FRAME_RATE = 25
SUFFIXES = (".mp4", ".mov", ".mkv")
_ARM_DISTANCE = 2.6
"""In lengths from the arm's first joint to its tool."""
_CAMERA_EASING = 0.12
"""The part of the way to the robot that the camera moves each frame."""
_FIXTURES, _OBJECTS = "scene/fixture/", "scene/object/"
_EVERYTHING = mujoco.mjtCatBit.mjCAT_ALL
_FONT, _CORNER = mujoco.mjtFont.mjFONT_NORMAL, mujoco.mjtGridPos.mjGRID_BOTTOMLEFT

Pixels = NDArray[np.uint8]


def _span(robot: SimRobot) -> float:
    """The diameter of a ball about the base that holds the robot."""
    model, data = robot.model, robot.world.at_home()
    own = model.body_rootid[model.geom_bodyid] == BASE
    centres = np.linalg.norm(data.geom_xpos[own] - data.xpos[BASE], axis=1)
    return 2 * (centres + model.geom_rbound[own]).max(initial=0.1)


def _dress(spec: mujoco.MjSpec, look: Look, size: float, width: int, height: int) -> None:
    """A sky, a floor with half-metre tiles, and a sun that follows the robot."""
    kind, pattern = mujoco.mjtTexture, mujoco.mjtBuiltin
    sky = spec.add_texture(name="film/sky", type=kind.mjTEXTURE_SKYBOX, width=32, height=192)
    sky.builtin, sky.rgb1, sky.rgb2 = pattern.mjBUILTIN_GRADIENT, [0.5, 0.68, 0.9], [1, 1, 1]
    if floor := spec.geom(FLOOR):
        tiles = spec.add_texture(name="film/tiles", type=kind.mjTEXTURE_2D, width=128, height=128)
        tiles.builtin = pattern.mjBUILTIN_CHECKER
        tiles.rgb1, tiles.rgb2 = [0.72, 0.77, 0.82], [0.64, 0.7, 0.76]
        material = spec.add_material(name="film/tiles", texuniform=True, texrepeat=[2, 2])
        material.textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = tiles.name
        material.reflectance = material.specular = 0.0
        floor.material = material.name
    look.cover(spec)
    # A directional light's shadow leaves specks on the floor under Mesa; a wide spot's does not.
    sun = spec.bodies[BASE].add_light(pos=[0, 0, 8 * size], dir=[0, 0, -1], cutoff=85, exponent=0)
    sun.mode = mujoco.mjtCamLight.mjCAMLIGHT_TRACKCOM
    sun.diffuse, sun.specular = [0.5] * 3, [0.2] * 3
    spec.stat.extent = size
    visual = spec.visual
    visual.headlight.ambient, visual.headlight.diffuse = [0.42] * 3, [0.3] * 3
    visual.global_.offwidth, visual.global_.offheight, visual.global_.fovy = width, height, 35
    visual.quality.shadowsize, visual.quality.offsamples = 1024, 4
    visual.quality.numslices, visual.quality.numstacks, visual.quality.numquads = 20, 12, 1
    visual.map.shadowscale = 0.075
    visual.map.znear, visual.map.zfar = 0.1, 30


def _see_through(
    model: mujoco.MjModel,
    data: mujoco.MjData,
    scene: mujoco.MjvScene,
    subject: Floats,
    scenery: tuple[str, ...],
) -> None:
    """Fade the scenery that stands between the camera and the robot, or holds the camera."""
    eye = (scene.camera[0].pos + scene.camera[1].pos).astype(float) / 2
    for shown in scene.geoms[: scene.ngeom]:
        geom = shown.objid
        if shown.objtype == mujoco.mjtObj.mjOBJ_GEOM and model.geom(geom).name.startswith(scenery):
            place = data.geom_xpos[geom], data.geom_xmat[geom], model.geom_size[geom]
            if 0 <= mujoco.mju_rayGeom(*place, subject, eye - subject, model.geom_type[geom]) < 1:
                shown.rgba[3], shown.transparent = 0.25, True


class _BodyView:
    """From ahead and to one side of where the robot first faces."""

    fades = (_FIXTURES, _OBJECTS)

    def __init__(self, size: float, camera: mujoco.MjvCamera) -> None:
        self._camera, camera.distance, camera.elevation = camera, 2.1 * size, -14

    def follow(self, data: mujoco.MjData, easing: float) -> None:
        if easing == 1:
            self._camera.azimuth = np.degrees(heading(data.xquat[BASE])) + 125
        self._camera.lookat += easing * (data.subtree_com[BASE] - self._camera.lookat)


class _ArmView:
    """From an arm's right, at what it is working on."""

    fades = (_FIXTURES,)

    def __init__(self, robot: SimRobot, camera: mujoco.MjvCamera) -> None:
        self._tool, home = robot.world.sites["tool"], robot.world.at_home()
        shoulder = home.joint(robot.embodiment.joint_names[0]).xanchor
        reach = max(math.dist(shoulder, home.site_xpos[self._tool]), 0.2)
        self._camera, camera.distance, camera.elevation = camera, _ARM_DISTANCE * reach, -24

    def follow(self, data: mujoco.MjData, easing: float) -> None:
        camera, facing = self._camera, np.degrees(heading(data.xquat[BASE]))
        camera.azimuth += easing * math.remainder(facing + 52 - camera.azimuth, 360)
        camera.lookat += easing * (data.site_xpos[self._tool] - camera.lookat)


class Film:
    """A camera that follows one simulated robot."""

    def __init__(self, robot: SimRobot, width: int = 640, height: int = 400) -> None:
        self._robot, self._size = robot, (width, height)
        self._context = gl_context(width, height)  # Fails now, and not after the run.
        self.shots: list[tuple[Floats, str]] = []

    def capture(self, caption: str = "") -> None:
        """Call after every control step."""
        while len(self.shots) <= self._robot.time * FRAME_RATE:
            self.shots.append((self._robot.data.qpos.copy(), caption))

    def frames(self) -> Generator[Pixels, None, None]:
        """Draw what was captured."""
        robot, (width, height) = self._robot, self._size
        size = _span(robot)
        model = World(
            robot.embodiment,
            robot.world.scene,
            lambda s: _dress(s, robot.look, size, width, height),
        ).model
        data, options, camera = mujoco.MjData(model), mujoco.MjvOption(), mujoco.MjvCamera()
        options.sitegroup[:], lamps = 0, Lamps(model)
        scene, viewport = mujoco.MjvScene(model, 5000), mujoco.MjrRect(0, 0, width, height)
        arm = "tool" in robot.world.sites and not robot.world.floating
        aim = _ArmView(robot, camera) if arm else _BodyView(size, camera)
        self._context.make_current()
        renderer = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_150)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, renderer)
        try:
            for index, (qpos, caption) in enumerate(self.shots):
                data.qpos = qpos
                lamps.update(data)
                mujoco.mj_fwdKinematics(model, data)
                aim.follow(data, _CAMERA_EASING if index else 1)
                mujoco.mjv_updateScene(model, data, options, None, camera, _EVERYTHING, scene)
                _see_through(model, data, scene, camera.lookat, aim.fades)
                mujoco.mjr_render(viewport, scene, renderer)
                if caption:
                    mujoco.mjr_overlay(_FONT, _CORNER, viewport, caption, "", renderer)
                pixels = np.empty((height, width, 3), np.uint8)
                mujoco.mjr_readPixels(pixels, None, viewport, renderer)
                yield pixels[::-1].copy()
        finally:
            renderer.free()

    def write(self, path: Path, on_frame: Callable[[], object] = lambda: None) -> None:
        """Encode the frames as H.264."""
        import av

        with av.open(str(path), "w") as file, closing(self.frames()) as frames:
            stream = file.add_stream("libx264", FRAME_RATE, options={"preset": "veryfast"})
            stream.width, stream.height = self._size
            for pixels in frames:
                file.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format="rgb24")))
                on_frame()
            file.mux(stream.encode())

    def close(self) -> None:
        self._context.free()


def check_video_path(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise InvalidInput(
            f"A video's name must end in {', '.join(SUFFIXES)}, and {path} does not."
        )
