"""The one place that builds a MuJoCo model from an Embodiment and a Scene."""

from collections.abc import Callable

import mujoco
import numpy as np

from motorium.core.embodiment import Embodiment
from motorium.core.errors import InvalidInput
from motorium.core.fields import Floats, origin
from motorium.core.geometry import compose, heading, rotation_matrix
from motorium.core.observation import Observation
from motorium.core.physics.legs import BASE
from motorium.core.physics.model_files import one_line, parse_mjcf
from motorium.core.scene import FixedCamera, Scene, SceneObject, Solid

FLOOR = "scene/floor"
MAX_DEGREES_OF_FREEDOM = 2000

_TOUCHES_EVERYTHING = {"contype": 0x7FFFFFFF, "conaffinity": 0x7FFFFFFF}
_OVERRULING = 1000
"""A contact takes the friction of the shape with the higher priority."""
_SHAPES = {
    "box": mujoco.mjtGeom.mjGEOM_BOX,
    "cylinder": mujoco.mjtGeom.mjGEOM_CYLINDER,
    "sphere": mujoco.mjtGeom.mjGEOM_SPHERE,
}
_ROLLING_FRICTION = 0.002
"""Metres. With none, a ball or a can that is nudged rolls for ever."""
_DRIVES = {"x": (1, 0, 0), "y": (0, 1, 0), "yaw": (0, 0, 1)}
_DRIVE_GAIN = 3000.0
"""Effort per unit of speed error, with which a wheeled base follows its command."""
_OBJECT_JOINTS = {"hinge": mujoco.mjtJoint.mjJNT_HINGE, "slide": mujoco.mjtJoint.mjJNT_SLIDE}


class World:
    """A compiled model, and where the robot's joints, servos and end effectors are in it.

    `edit` changes the specification before it is compiled: a simulator adds lights, and a
    planner simplifies.
    """

    def __init__(
        self,
        embodiment: Embodiment,
        scene: Scene,
        edit: Callable[[mujoco.MjSpec], None] | None = None,
    ) -> None:
        self.embodiment, self.scene = embodiment, scene
        try:
            spec = parse_mjcf(embodiment.model, embodiment.assets)
            _check_robot(spec, embodiment)
            _add_servos(spec, embodiment)
            if embodiment.base == "wheeled":
                _add_drives(spec)
            add_scene(spec, scene)
            if edit:
                edit(spec)
            self.model = spec.compile()
        except (ValueError, mujoco.FatalError) as error:
            reason = one_line(error)
            raise InvalidInput(f"The model of {embodiment.name} is broken: {reason}.") from None
        model, names = self.model, embodiment.joint_names
        self.floating = embodiment.base == "legged"
        self.positions = np.array([model.joint(name).qposadr[0] for name in names])
        """The joints' places in `qpos`."""
        self.velocities = np.array([model.joint(name).dofadr[0] for name in names])
        self.servos = np.array([model.actuator(f"servo/{name}").id for name in names])
        self.sites = {name: model.site(name).id for name in embodiment.end_effectors}
        drives = _DRIVES if embodiment.base == "wheeled" else ()
        self.drives = [model.actuator(f"drive/{axis}").id for axis in drives]
        """A wheeled base's motors along the world's x, y and yaw, which also come first in qpos."""
        self.grippers = {
            name: servo
            for name in embodiment.grippers
            if (servo := mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_ACTUATOR, name)) >= 0
        }

    def at_home(self) -> mujoco.MjData:
        """The robot at rest in its home pose, with its servos holding that."""
        data = mujoco.MjData(self.model)
        if self.floating:
            data.qpos[:7] = self.embodiment.home_base_pose
        data.qpos[self.positions] = data.ctrl[self.servos] = self.embodiment.home
        for servo in self.grippers.values():
            data.ctrl[servo] = self.model.actuator_ctrlrange[servo, 1]
        for name, thing in self.scene.objects.items():
            if joint := thing.joint:
                data.joint(object_name(name)).qpos = joint.opening * joint.travel
        mujoco.mj_forward(self.model, data)
        return data

    def set_state(self, data: mujoco.MjData, observation: Observation) -> None:
        """Copy what an observation says of the robot's joints and base into `data`."""
        if observation.joint_positions is not None:
            data.qpos[self.positions] = observation.joint_positions
        if observation.joint_velocities is not None:
            data.qvel[self.velocities] = observation.joint_velocities
        if self.floating and observation.base_pose is not None:
            data.qpos[:7] = observation.base_pose
        if self.drives and (pose := observation.base_pose) is not None:
            data.qpos[:3] = *pose[:2], heading(pose[3:])
        if self.floating and observation.base_velocity is not None:
            # MuJoCo keeps a free body's linear velocity in the world's axes, and spin in its own.
            data.qvel[:3] = rotation_matrix(data.qpos[3:7]) @ observation.base_velocity[:3]
            data.qvel[3:6] = observation.base_velocity[3:]

    def base_velocity(self, data: mujoco.MjData) -> Floats:
        """A moving base's twist along its own axes."""
        if self.drives:
            along = np.array([*data.qvel[:2], 0]) @ data.xmat[BASE].reshape(3, 3)
            return np.array([*along, 0, 0, data.qvel[2]])
        return np.concatenate([data.qvel[:3] @ rotation_matrix(data.qpos[3:7]), data.qvel[3:6]])

    def end_effector_pose(self, data: mujoco.MjData, name: str) -> Floats:
        site, pose = self.sites[name], np.empty(7)
        pose[:3] = data.site_xpos[site]
        mujoco.mju_mat2Quat(pose[3:], data.site_xmat[site])
        return pose


def object_name(name: str) -> str:
    """What the model calls a scene object's body, main shape and joint."""
    return f"scene/object/{name}"


def _check_robot(spec: mujoco.MjSpec, embodiment: Embodiment) -> None:
    """An Embodiment may come from a client, so its lists and its model can disagree."""
    if len(spec.worldbody.bodies) != 1:
        raise ValueError("it must have exactly one root body")
    if len(spec.joints) > MAX_DEGREES_OF_FREEDOM:
        raise ValueError(f"it may have {MAX_DEGREES_OF_FREEDOM} joints")
    root_joints = [joint.type for joint in spec.bodies[BASE].joints]
    if (embodiment.base == "legged") != (root_joints == [mujoco.mjtJoint.mjJNT_FREE]):
        raise ValueError("its root body needs a free joint if, and only if, its base is legged")
    for name in embodiment.joint_names:
        joint = spec.joint(name)
        if joint is None or joint.type not in _OBJECT_JOINTS.values():
            raise ValueError(f"it has no hinge or slide named {name}")
    for name in embodiment.end_effectors:
        if spec.site(name) is None:
            raise ValueError(f"it has no site named {name}")


def _add_servos(spec: mujoco.MjSpec, embodiment: Embodiment) -> None:
    plain = mujoco.MjSpec().default  # The model's own defaults must not reach what is added here.
    for joint in embodiment.joints:
        servo = spec.add_actuator(plain, name=f"servo/{joint.name}", target=joint.name)
        servo.trntype = mujoco.mjtTrn.mjTRN_JOINT
        servo.set_to_position(kp=joint.stiffness, kv=joint.damping)
        servo.forcerange = [-joint.max_effort, joint.max_effort]
        servo.forcelimited = mujoco.mjtLimited.mjLIMITED_TRUE


def _add_drives(spec: mujoco.MjSpec) -> None:
    """An omnidirectional base, as three joints in the floor's plane."""
    plain, base = mujoco.MjSpec().default, spec.bodies[BASE]
    for name, axis in _DRIVES.items():
        kind = _OBJECT_JOINTS["hinge" if name == "yaw" else "slide"]
        base.add_joint(plain, name=f"drive/{name}", type=kind, axis=axis)
        motor = spec.add_actuator(plain, name=f"drive/{name}", target=f"drive/{name}")
        motor.trntype = mujoco.mjtTrn.mjTRN_JOINT
        motor.set_to_velocity(kv=_DRIVE_GAIN)


def add_scene(spec: mujoco.MjSpec, scene: Scene) -> None:
    """Built apart and attached, so that the robot's defaults and units do not apply to it."""
    room = mujoco.MjSpec()
    room.compiler.degree = False
    if scene.floor:
        floor = room.worldbody.add_geom(name="floor", size=[0, 0, 1], **_TOUCHES_EVERYTHING)
        floor.type = mujoco.mjtGeom.mjGEOM_PLANE
        if scene.floor.friction:
            floor.friction[0], floor.priority = scene.floor.friction, _OVERRULING
    for name, solid in scene.fixtures.items():
        _add_solid(room.worldbody, solid, f"fixture/{name}", solid.pose)
    for name, thing in scene.objects.items():
        _add_object(room, f"object/{name}", thing)
    for name, camera in scene.cameras.items():
        if camera.size:
            _add_camera(room, f"camera/{name}", camera)
    room.option = spec.option
    spec.attach(room, prefix="scene/", frame=spec.worldbody.add_frame())


def _add_camera(room: mujoco.MjSpec, name: str, camera: FixedCamera) -> None:
    pose = compose(camera.pose, np.array([0, 0, 0, 0, 1, 0, 0]))  # MuJoCo's look along -z.
    added = room.worldbody.add_camera(name=name, pos=pose[:3], quat=pose[3:])
    added.resolution = added.sensor_size = size = np.array(camera.size)
    added.focal_pixel = camera.intrinsics[:2]
    added.principal_pixel = (size - 1) / 2 - camera.intrinsics[2:]


def _add_solid(body: mujoco.MjsBody, solid: Solid, name: str, pose: Floats) -> mujoco.MjsGeom:
    half = np.zeros(3)
    half[: len(solid.size)] = np.array(solid.size) / 2
    geom = body.add_geom(name=name, type=_SHAPES[solid.shape], size=half, **_TOUCHES_EVERYTHING)
    geom.pos, geom.quat, geom.rgba, geom.mass = pose[:3], pose[3:], [*solid.colour, 1], 0
    return geom


def _add_object(room: mujoco.MjSpec, name: str, thing: SceneObject) -> None:
    body = room.worldbody.add_body(name=name, pos=thing.pose[:3], quat=thing.pose[3:])
    geom = _add_solid(body, thing, name, origin())
    geom.mass = thing.mass
    if thing.shape != "box":
        geom.condim, geom.friction[2] = 6, _ROLLING_FRICTION
    for index, part in enumerate((*thing.parts, *thing.markings)):
        geom = _add_solid(body, part, f"part/{index}/{name}", part.pose)
        if index >= len(thing.parts):
            geom.contype = geom.conaffinity = 0
    if joint := thing.joint:
        kind, travel = _OBJECT_JOINTS[joint.kind], [0, joint.travel]
        moving = body.add_joint(name=name, type=kind, axis=joint.axis, pos=joint.anchor)
        moving.range = travel
        moving.frictionloss = thing.mass * (2.0 if joint.kind == "slide" else 0.02)
    else:
        body.add_freejoint()
