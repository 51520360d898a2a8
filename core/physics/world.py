"""The one place that builds a MuJoCo model from an Embodiment and a Scene."""

from collections.abc import Callable

import mujoco
import numpy as np

from motorium.core.embodiment import Embodiment
from motorium.core.errors import InvalidInput
from motorium.core.fields import Floats
from motorium.core.geometry import rotation_matrix
from motorium.core.observation import Observation
from motorium.core.physics.legs import BASE
from motorium.core.physics.model_files import one_line, parse_mjcf
from motorium.core.scene import Scene, SceneObject, Solid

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
            _add_scene(spec, scene)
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

    def at_home(self) -> mujoco.MjData:
        """The robot at rest in its home pose, with its servos holding that."""
        data = mujoco.MjData(self.model)
        if self.floating:
            data.qpos[:7] = self.embodiment.home_base_pose
        data.qpos[self.positions] = data.ctrl[self.servos] = self.embodiment.home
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
        if self.floating and observation.base_velocity is not None:
            # MuJoCo keeps a free body's linear velocity in the world's axes, and spin in its own.
            data.qvel[:3] = rotation_matrix(data.qpos[3:7]) @ observation.base_velocity[:3]
            data.qvel[3:6] = observation.base_velocity[3:]

    def base_velocity(self, data: mujoco.MjData) -> Floats:
        """A floating base's twist along its own axes."""
        return np.concatenate([data.qvel[:3] @ rotation_matrix(data.qpos[3:7]), data.qvel[3:6]])

    def end_effector_pose(self, data: mujoco.MjData, name: str) -> Floats:
        site, pose = self.sites[name], np.empty(7)
        pose[:3] = data.site_xpos[site]
        mujoco.mju_mat2Quat(pose[3:], data.site_xmat[site])
        return pose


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


def _add_scene(spec: mujoco.MjSpec, scene: Scene) -> None:
    """Built apart and attached, so that the robot's defaults and units do not apply to it."""
    room = mujoco.MjSpec()
    room.compiler.degree = False
    if scene.floor:
        floor = room.worldbody.add_geom(name="floor", size=[0, 0, 1], **_TOUCHES_EVERYTHING)
        floor.type = mujoco.mjtGeom.mjGEOM_PLANE
        if scene.floor.friction:
            floor.friction[0], floor.priority = scene.floor.friction, _OVERRULING
    for name, solid in scene.fixtures.items():
        _add_solid(
            room.worldbody, solid, f"fixture/{name}", pos=solid.pose[:3], quat=solid.pose[3:]
        )
    for name, thing in scene.objects.items():
        _add_object(room, f"object/{name}", thing)
    room.option = spec.option
    spec.attach(room, prefix="scene/", frame=spec.worldbody.add_frame())


def _add_solid(body: mujoco.MjsBody, solid: Solid, name: str, **more: object) -> None:
    half = np.zeros(3)
    half[: len(solid.size)] = np.array(solid.size) / 2
    shape, rgba = _SHAPES[solid.shape], [*solid.colour, 1]
    body.add_geom(name=name, type=shape, size=half, rgba=rgba, **_TOUCHES_EVERYTHING, **more)


def _add_object(room: mujoco.MjSpec, name: str, thing: SceneObject) -> None:
    body = room.worldbody.add_body(name=name, pos=thing.pose[:3], quat=thing.pose[3:])
    _add_solid(body, thing, name, mass=thing.mass)
    if joint := thing.joint:
        kind, travel = _OBJECT_JOINTS[joint.kind], [0, joint.travel]
        body.add_joint(name=name, type=kind, axis=joint.axis, pos=joint.anchor, range=travel)
    else:
        body.add_freejoint()
