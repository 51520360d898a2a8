"""How a simulated scene looks: its light and its surfaces. No policy is told of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import mujoco
import numpy as np
from numpy.typing import NDArray

from motorium.core.fields import Floats
from motorium.core.physics.world import FLOOR, object_name

Colour = tuple[float, float, float]

TEXELS = 128
"""A surface's picture is this many pixels square."""
GLOW = "glow/"
"""With an object's name and a space, starts the name of a material that the object switches on."""
_REPEATS_A_METRE = 2.0
_FLOOR_REACH = 8.0
_PAPER = 0.0002
"""Metres by which a sticker stands out."""


class Lamps:
    """Lights each glowing material while its switch is pushed in."""

    def __init__(self, model: mujoco.MjModel) -> None:
        self._model, names = model, (model.mat(index).name for index in range(model.nmat))
        self._switches = {
            index: model.joint(object_name(name.removeprefix(GLOW).partition(" ")[0]))
            for index, name in enumerate(names)
            if name.startswith(GLOW)
        }

    def update(self, data: mujoco.MjData) -> None:
        for material, switch in self._switches.items():
            on = data.qpos[switch.qposadr[0]] > 0.8 * switch.range[1]
            self._model.mat_emission[material] = 0.9 * on


@dataclass(frozen=True)
class Sticker:
    """A square picture that is only drawn, such as a tag."""

    pixels: NDArray[np.uint8]
    """Grey, with the first row toward its +y."""
    side: float
    pose: Floats
    """Of its face, in the frame of the object that it is on, or else of the world."""
    on: str | None = None

    def add_to(self, spec: mujoco.MjSpec, name: str) -> None:
        texture = spec.add_texture(name=name, type=mujoco.mjtTexture.mjTEXTURE_2D)
        texture.height, texture.width = self.pixels.shape
        texture.nchannel, texture.data = 3, np.repeat(self.pixels, 3).tobytes()
        material = spec.add_material(name=name, specular=0)
        material.textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = name
        body = spec.body(object_name(self.on)) if self.on else spec.worldbody
        card = body.add_geom(mujoco.MjSpec().default, name=name, material=name, mass=0)
        card.type, card.size = mujoco.mjtGeom.mjGEOM_BOX, [self.side / 2, self.side / 2, _PAPER]
        card.pos, card.quat = self.pose[:3], self.pose[3:]
        card.contype = card.conaffinity = 0


@dataclass(frozen=True)
class Look:
    ambient: Colour = (0.5, 0.5, 0.5)
    sun: Colour = (0.5, 0.5, 0.5)
    sun_direction: tuple[float, float, float] = (0.3, 0.2, -1.0)
    surfaces: Mapping[str, NDArray[np.uint8]] = field(default_factory=dict)
    """A tiling picture for the shapes whose names end with the key."""
    stickers: tuple[Sticker, ...] = ()
    facets: tuple[int, int] = (10, 4)
    """Around and along a round shape. So few make it look smaller than it is, but are quick."""

    def apply(self, spec: mujoco.MjSpec) -> None:
        """Light and cover a model, for cameras that must be quick on a CPU."""
        sun = spec.worldbody.add_light(dir=self.sun_direction, diffuse=self.sun, castshadow=False)
        sun.type, sun.specular = mujoco.mjtLightType.mjLIGHT_DIRECTIONAL, [0.1] * 3
        sun.ambient = self.ambient
        visual = spec.visual
        visual.headlight.active = 0
        visual.quality.numslices, visual.quality.numstacks, visual.quality.numquads = (
            *self.facets,
            1,
        )
        visual.quality.offsamples = visual.quality.shadowsize = 0
        spec.stat.extent, visual.map.znear, visual.map.zfar = 1.0, 0.015, 20
        if floor := spec.geom(FLOOR):  # An endless one is drawn as thousands of tiles.
            floor.size = [_FLOOR_REACH] * 3
        self.cover(spec)

    def cover(self, spec: mujoco.MjSpec) -> None:
        """Put the pictures on the surfaces."""
        for index, sticker in enumerate(self.stickers):
            sticker.add_to(spec, f"look/sticker/{index}")
        geoms = [geom for geom in spec.geoms if geom.name.startswith("scene/")]
        for key, pixels in self.surfaces.items():
            name = f"look/{key}"
            texture = spec.add_texture(name=name, type=mujoco.mjtTexture.mjTEXTURE_2D)
            texture.width = texture.height = TEXELS
            texture.nchannel, texture.data = 3, pixels.tobytes()
            material = spec.add_material(name=name, texuniform=True, specular=0.1)
            material.texrepeat = [_REPEATS_A_METRE] * 2
            material.textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = name
            for geom in geoms:
                if geom.name.endswith(key):
                    geom.material, geom.rgba = name, [1, 1, 1, 1]
