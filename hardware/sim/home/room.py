"""A table in a room, as a Scene and its Look. The worktop is the plane z = 0."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import mujoco
import numpy as np

from motorium.core import Scene
from motorium.core.fields import Floats
from motorium.core.geometry import compose, looking_at
from motorium.core.physics.world import object_name
from motorium.core.scene import FixedCamera
from motorium.hardware.sim.home.cloth import add_cloth
from motorium.hardware.sim.home.meshes import Finish, Mesh
from motorium.hardware.sim.home.parts import Thing, box
from motorium.hardware.sim.kitchen.furniture import HEIGHT, stand
from motorium.hardware.sim.kitchen.looks import draw_look
from motorium.hardware.sim.look import GLOW, Look

CAMERA = "room"

_SIZE, _INTRINSICS = (640, 480), np.array([480.0, 480.0, 319.5, 239.5])
_HIDDEN = 3
_CATCH = 2.0
"""Newtons that move a button or a lever."""


def camera_at(eye: Floats, subject: Floats) -> FixedCamera:
    pose = looking_at(eye, subject)
    return FixedCamera(pose=pose, intrinsics=_INTRINSICS, size=_SIZE, depth=True)


def part_name(thing: str, part: str) -> str:
    return f"{thing} {part}".strip()


def furnish(things: Mapping[str, Thing], camera: FixedCamera) -> Scene:
    fixtures = stand() | {
        "worktop": box((0.8, 1.4, 0.04), 0.62, 0, -0.02),
        "cabinet": box((0.7, 1.3, HEIGHT - 0.04), 0.64, 0, -HEIGHT / 2 - 0.02),
        "wall": box((0.04, 4, 2.4), 1.04, 0, 1.2 - HEIGHT),
    }
    objects = {}
    for name, thing in things.items():
        for key, part in thing.parts.items():
            if part.mass:
                objects[part_name(name, key)] = part.as_object(thing.pose, thing.opening)
                continue
            for index, solid in enumerate(part.solids):
                placed = solid.model_copy(update={"pose": compose(thing.pose, solid.pose)})
                fixtures[f"thing {part_name(name, key)} {index}"] = placed
    return Scene(floor=None, fixtures=fixtures, objects=objects, cameras={CAMERA: camera})


@dataclass(frozen=True)
class Decor(Look):
    """Draws the things' meshes in place of their solids."""

    things: Mapping[str, Thing] = field(default_factory=dict)

    @classmethod
    def drawn(cls, random: np.random.Generator, things: Mapping[str, Thing]) -> "Decor":
        return cls(**vars(draw_look(random)), things=things)

    def cover(self, spec: mujoco.MjSpec) -> None:
        super().cover(spec)
        for geom in spec.geoms:
            if geom.name.startswith(("scene/object/", "scene/part/", "scene/fixture/thing ")):
                geom.group = _HIDDEN
        for name, thing in self.things.items():
            if thing.weave is not None:
                add_cloth(spec, thing, _material(spec, name, thing.weave, 0))
            for key, part in thing.parts.items():
                label, shift = part_name(name, key), -part.solids[0].pose[:3]
                if part.mass:
                    body = spec.body(object_name(label))
                else:
                    body = spec.worldbody.add_body(pos=thing.pose[:3], quat=thing.pose[3:])
                for index, mesh in enumerate(part.meshes):
                    shifted = replace(mesh, grid=mesh.grid + shift) if part.mass else mesh
                    _add_mesh(spec, body, f"{GLOW * mesh.glows}{label}/{index}", shifted)
                if part.slides and part.slides[2]:
                    body.gravcomp, body.joints[0].frictionloss = 1, _CATCH
                    body.joints[0].armature = 0.2


def _material(spec: mujoco.MjSpec, name: str, finish: Finish, gloss: float) -> str:
    material = spec.add_material(name=name, specular=gloss, shininess=0.4)
    if isinstance(finish, tuple):
        material.rgba = [*finish, 1]
        return name
    texture = spec.add_texture(name=name, type=mujoco.mjtTexture.mjTEXTURE_2D)
    texture.height, texture.width, texture.nchannel = finish.shape
    texture.data = finish.tobytes()
    material.textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = name
    return name


def _add_mesh(spec: mujoco.MjSpec, body: mujoco.MjsBody, name: str, mesh: Mesh) -> None:
    asset = spec.add_mesh(name=name, inertia=mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL)
    asset.uservert, asset.userface = mesh.grid.ravel(), mesh.faces.ravel()
    asset.usernormal, asset.usertexcoord = mesh.normals.ravel(), mesh.texture_places.ravel()
    geom = body.add_geom(type=mujoco.mjtGeom.mjGEOM_MESH, meshname=name, contype=0, conaffinity=0)
    geom.mass, geom.material = 0, _material(spec, name, mesh.finish, mesh.gloss)
