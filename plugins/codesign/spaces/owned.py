"""An arm that exists already, as a space whose only choices are how to mount it."""

import itertools
from xml.etree import ElementTree

import mujoco
import numpy as np

from motorium.core import Embodiment, Incompatible, Scene
from motorium.core.fields import Floats
from motorium.core.geometry import compose, invert
from motorium.core.physics.embody import TOOLS
from motorium.core.physics.legs import BASE
from motorium.core.physics.world import World
from motorium.plugins.codesign.spaces.choices import OneOf, Values
from motorium.plugins.codesign.spaces.mounts import MOUNT_CHOICES, MOUNTS, mount_pose, pedestal
from motorium.plugins.codesign.spaces.parts import numbers, payload
from motorium.plugins.codesign.spaces.space import Setting, Space

AS_GIVEN = "as_given"
"""The mount that leaves the arm where its file puts it."""

_DIRECTIONS = np.array([d for d in itertools.product(range(-2, 3), repeat=3) if any(d)], float)


def owned_space(robot: Embodiment) -> Space:
    """A wheeled robot is parked, and so has only the floor to stand on."""
    tools = [name for name in robot.end_effectors if name in TOOLS]
    if robot.base == "legged" or not tools:
        fault = "stands on legs" if robot.base == "legged" else "has no tool that could be found"
        raise Incompatible(
            f"Only an arm can be mounted, and {robot.name} {fault}. "
            "For an arm, name its tool with `tool: SITE_OR_BODY` in a robot YAML file."
        )
    plain = _plain_mjcf(robot)
    upright = compose(invert(_footing(plain)), robot.home_base_pose)

    def build(values: Values, setting: Setting) -> str:
        tree = ElementTree.fromstring(plain)
        base = next(tree.iter("body"))
        if values["mount"] != AS_GIVEN:
            mount = mount_pose(values, setting)
            pose = compose(mount, upright)
            base.attrib |= {"pos": numbers(pose[:3]), "quat": numbers(pose[3:])}
            if stand := pedestal(values, mount):
                back = invert(upright)
                place = {"pos": numbers(back[:3]), "quat": numbers(back[3:])}
                ElementTree.SubElement(base, "frame", place).append(ElementTree.fromstring(stand))
        for body in tree.iter("body") if setting.payload else ():
            for site in [each for each in body.findall("site") if each.get("name") in tools]:
                load = payload(setting.payload, [*map(float, site.get("pos", "0 0 0").split())])
                body.append(ElementTree.fromstring(f"<body>{load}</body>"))
        return ElementTree.tostring(tree, "unicode")

    mounts = OneOf(AS_GIVEN, *(MOUNTS[:1] if robot.base == "wheeled" else MOUNTS))
    return Space(
        f"The mountings of {robot.name}.", MOUNT_CHOICES | {"mount": mounts}, build, len(tools)
    )


def _footing(mjcf: str) -> Floats:
    """Where the file bolts the arm, with +z the way that it rises along its first axis."""
    model = mujoco.MjModel.from_xml_string(mjcf)
    data, pose = mujoco.MjData(model), np.empty(7)
    mujoco.mj_resetDataKeyframe(model, data, 0)
    mujoco.mj_forward(model, data)
    link, turns = model.jnt_bodyid[0], model.jnt_type[0] == mujoco.mjtJoint.mjJNT_HINGE
    pose[:3], axis = data.xpos[model.body_parentid[link]], data.xaxis[0] if turns else np.eye(3)[2]
    rises = (data.xanchor[1 % model.njnt] - pose[:3]) @ axis or (
        data.subtree_com[link] - pose[:3]
    ) @ axis
    mujoco.mju_quatZ2Vec(pose[3:], -axis if rises < 0 else axis)
    return pose


def _plain_mjcf(robot: Embodiment) -> str:
    """The robot with its servos and with no file to refer to, bearing its own weight."""
    specs: list[mujoco.MjSpec] = []
    world = World(robot.model_copy(update={"base": "fixed"}), Scene(floor=None), specs.append)
    spec, model = specs[0], world.model
    for joint in robot.joints:
        servo = spec.actuator(f"servo/{joint.name}")
        servo.name, servo.userdata = joint.name, [joint.max_speed]
    spec.nuser_actuator, spec.option.disableflags = 1, 0
    for body in spec.bodies[BASE:]:
        body.gravcomp, body.explicitinertial = 0, True
        body.mass, body.inertia = model.body_mass[body.id], model.body_inertia[body.id]
        body.ipos, body.iquat = model.body_ipos[body.id], model.body_iquat[body.id]
    _loosen_fingers(spec, model, robot)
    _replace_meshes(spec, model)
    spec.add_key(name="home", qpos=world.at_home().qpos)
    spec.compile()
    return spec.to_xml()


def _loosen_fingers(spec: mujoco.MjSpec, model: mujoco.MjModel, robot: Embodiment) -> None:
    """Fingers that close on each other are not a collision."""
    driven = {int(model.joint(name).bodyid[0]) for name in robot.joint_names}
    fingers = [b for b in range(model.nbody) if int(model.body_weldid[b]) not in {0, *driven}]
    excused = set(model.exclude_signature.tolist())
    for first, second in itertools.combinations(fingers, 2):
        if (first << 16) + second not in excused:
            spec.add_exclude(bodyname1=model.body(first).name, bodyname2=model.body(second).name)


def _replace_meshes(spec: mujoco.MjSpec, model: mujoco.MjModel) -> None:
    """A mesh that collides becomes a coarse hull, and one that is only drawn is dropped."""
    old, geoms = list(spec.meshes), [(geom, geom.id) for geom in spec.geoms]
    for geom, index in geoms:
        if (material := model.geom_matid[index]) >= 0:
            geom.rgba = model.mat_rgba[material]
        geom.material, solid = "", geom.contype or geom.conaffinity
        geom.group = 0 if solid else geom.group
        if geom.type == mujoco.mjtGeom.mjGEOM_MESH and not solid:
            spec.delete(geom)
        elif geom.type == mujoco.mjtGeom.mjGEOM_MESH:
            mesh = model.geom_dataid[index]
            vertices = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
            hull = spec.add_mesh(name=f"hull_{index}", uservert=_extremes(vertices).ravel())
            hull.scale, geom.meshname = (1, 1, 1), hull.name
            geom.pos, geom.quat = model.geom_pos[index], model.geom_quat[index]
    for material in spec.materials:
        material.textures = [""] * len(material.textures)
    for element in (*old, *spec.textures):
        spec.delete(element)


def _extremes(vertices: Floats) -> Floats:
    return vertices[np.unique((vertices @ _DIRECTIONS.T).argmax(axis=0))].round(4)
