"""Turns a model file, and any YAML that goes with it, into an Embodiment."""

from pathlib import Path
from typing import Literal
from xml.etree import ElementTree

import mujoco
import numpy as np
from pydantic import Field, ValidationError

from motorium.core.data.files import read_yaml
from motorium.core.embodiment import ControlRate, Embodiment
from motorium.core.errors import InvalidInput
from motorium.core.fields import Floats, Name, Number, Positive, Record, origin
from motorium.core.physics import stance
from motorium.core.physics.legs import BASE, Leg, find_legs, hinges_and_slides
from motorium.core.physics.model_files import one_line, parse_mjcf, read_model
from motorium.core.physics.servos import Scale, describe_joint, driven_joints
from motorium.core.physics.tools import add_tool

TOOLS = ("tool", "tool_left", "tool_right")
GRIPPERS = ("gripper", "gripper_left", "gripper_right")
_OVERLAP = 0.001
_HOME_KEYFRAMES = ("home", "stand", "standing")


class Feet(Record):
    front_left: Name
    front_right: Name
    back_left: Name
    back_right: Name


class RobotFile(Record):
    """A robot's YAML: its model file, and whatever should not be inferred from that."""

    model: Path
    name: Name | None = None
    base: Name | None = None
    forward: Literal["+x", "-x", "+y", "-y", "+z", "-z"] | None = None
    feet: Feet | None = None
    tool: Name | None = None
    home: dict[Name, Number] = Field(default_factory=dict)
    max_speed: dict[Name, Positive] = Field(default_factory=dict)
    max_effort: dict[Name, Positive] = Field(default_factory=dict)
    control_rate: ControlRate = 50.0
    wheeled: bool = False


def load_embodiment(path: Path, name: str | None = None) -> Embodiment:
    """The robot in an MJCF, URDF or robot YAML file."""
    if path.suffix.lower() in (".yaml", ".yml"):
        config = read_yaml(RobotFile, path)
        config = config.model_copy(update={"model": path.parent / config.model.expanduser()})
    else:
        config = RobotFile(model=path)
    try:
        return _embody(config, name or config.name or path.stem)
    except ValidationError as error:
        raise InvalidInput.from_validation(f"The robot in {path}", error) from None
    except (ValueError, mujoco.FatalError) as error:
        reason = one_line(error)
        if "`" in reason and "xacro" not in reason and config.model == path:
            reason += f", in a YAML file that also says `model: {path.name}`"
        raise InvalidInput(f"Cannot use {config.model} as a robot: {reason}.") from None


def _embody(config: RobotFile, name: str) -> Embodiment:
    file = read_model(config.model, config.base)
    spec = file.spec
    for index, joint in enumerate(spec.joints):
        joint.name = joint.name or f"joint_{index}"
    for index, body in enumerate(spec.bodies):
        body.name = body.name or f"body_{index}"
    model = spec.compile()
    keyframes = _keyframes(model)
    if wheeled := has_drives(model):
        _remove_drives(spec)
        model = spec.compile()
    feet = config.feet.model_dump() if config.feet else None
    legs: dict[str, Leg] = {}
    if found := find_legs(model, feet, config.forward):
        spec = _with_feet_and_free_base(spec, *found)
        model = spec.compile()
        bodies = {foot: model.body(model.site(foot).bodyid[0]).name for foot in found[0]}
        legs, _ = find_legs(model, bodies, None) or found
    floating = model.jnt_type[0] == mujoco.mjtJoint.mjJNT_FREE

    if config.tool or not (floating or any(spec.site(tool) for tool in TOOLS)):
        add_tool(spec, model, config.tool)
    length = np.mean([leg.length for leg in legs.values()]) if legs else model.stat.extent
    scale = Scale(float(model.body_subtreemass[BASE]), float(length), floating)
    driven = driven_joints(model)
    speeds = file.speed_limits | config.max_speed
    joints = [describe_joint(model, *item, scale, speeds) for item in driven.items()]
    names = [joint.name for joint in joints]
    for setting in ("home", "max_speed", "max_effort"):
        if unknown := getattr(config, setting).keys() - set(names):
            raise InvalidInput(f"{setting} names {min(unknown)}; the joints are {', '.join(names)}")
    qpos = _home(model, legs, keyframes, config.home)
    base_pose = np.concatenate([model.body_pos[BASE], model.body_quat[BASE]])
    if floating:
        base_pose = origin()
        base_pose[2] = stance.resting_height(model, qpos)

    _excuse_overlaps(spec, model, qpos)
    for actuator in list(spec.actuators):  # The servos are made from `joints`.
        if actuator.trntype == mujoco.mjtTrn.mjTRN_JOINT:
            spec.delete(actuator)
    for key in list(spec.keys):
        spec.delete(key)
    for joint_name in names:
        joint = spec.joint(joint_name)
        joint.actfrclimited, joint.actfrcrange = mujoco.mjtLimited.mjLIMITED_FALSE, [0, 0]
        if file.is_urdf:  # The format cannot state it.
            joint.armature = scale.rotor_inertia
    spec.compile()
    return Embodiment(
        name=name,
        assets=dict(spec.assets),
        model=spec.to_xml(),
        joints=tuple(
            joint.model_copy(update={"max_effort": config.max_effort[joint.name]})
            if joint.name in config.max_effort
            else joint
            for joint in joints
        ),
        home=qpos[model.jnt_qposadr[list(driven)]],
        home_base_pose=base_pose,
        base="legged" if floating else "wheeled" if wheeled or config.wheeled else "fixed",
        end_effectors=(*legs, *(tool for tool in TOOLS if spec.site(tool))),
        grippers=tuple(name for name in GRIPPERS if _is_tendon_servo(spec.actuator(name))),
        cameras=tuple(c.name for c in spec.cameras if c.name and min(c.resolution) > 1),
        action_spaces=("joint_position", "joint_torque"),
        control_rate=config.control_rate,
    )


def has_drives(model: mujoco.MjModel) -> bool:
    """The root body slides along x and y and turns about z, as a wheeled base is modelled."""
    kinds = [mujoco.mjtJoint.mjJNT_SLIDE.value] * 2 + [mujoco.mjtJoint.mjJNT_HINGE.value]
    planar = model.jnt_type[:3].tolist() == kinds and (model.jnt_axis[:3] == np.eye(3)).all()
    return bool(planar and model.body_jntnum[BASE] == 3 and not model.jnt_limited[:3].any())


def _remove_drives(spec: mujoco.MjSpec) -> None:
    """A World adds its own."""
    drives = list(spec.bodies[BASE].joints)
    names = {joint.name for joint in drives}
    for element in (*spec.keys, *(a for a in spec.actuators if a.target in names), *drives):
        spec.delete(element)


def _is_tendon_servo(actuator: mujoco.MjsActuator | None) -> bool:
    return bool(
        actuator is not None
        and actuator.trntype == mujoco.mjtTrn.mjTRN_TENDON
        and actuator.gainprm[0] == -actuator.biasprm[1]
        and actuator.ctrlrange[0] < actuator.ctrlrange[1]
    )


def _excuse_overlaps(spec: mujoco.MjSpec, model: mujoco.MjModel, qpos: Floats) -> None:
    """Links drawn inside each other at home would push apart for ever, so may not collide."""
    data = mujoco.MjData(model)
    data.qpos = qpos
    mujoco.mj_fwdPosition(model, data)
    pairs = model.geom_bodyid[data.contact.geom[data.contact.dist < -_OVERLAP]]
    for first, second in np.unique(np.sort(pairs), axis=0):
        spec.add_exclude(bodyname1=model.body(first).name, bodyname2=model.body(second).name)


def _keyframes(model: mujoco.MjModel) -> list[dict[str, float]]:
    """The joint positions of each keyframe, the likeliest home pose first."""
    keys = [model.key(index) for index in range(model.nkey)]
    keys.sort(key=lambda key: key.name.lower() not in _HOME_KEYFRAMES)
    simple = np.flatnonzero(hinges_and_slides(model))[3 * has_drives(model) :]
    return [{model.joint(j).name: key.qpos[model.jnt_qposadr[j]] for j in simple} for key in keys]


def _home(
    model: mujoco.MjModel,
    legs: dict[str, Leg],
    keyframes: list[dict[str, float]],
    stated: dict[str, float],
) -> Floats:
    def pose(*changes: dict[str, float]) -> Floats:
        qpos: Floats = model.qpos0.copy()
        for positions in changes:
            for name, position in positions.items():
                qpos[model.joint(name).qposadr[0]] = position
        limited = (model.jnt_limited > 0) & hinges_and_slides(model)
        address = model.jnt_qposadr[limited]
        qpos[address] = qpos[address].clip(*model.jnt_range[limited].T)
        return qpos

    for name, position in stated.items():
        if pose(stated)[model.joint(name).qposadr[0]] != position:
            lower, upper = model.joint(name).range
            raise InvalidInput(
                f"home puts {name} at {position}, outside {lower:g} to {upper:g} rad"
            )
    candidates = [pose(positions, stated) for positions in (*keyframes, {})]
    if not legs or len(stated) >= sum(len(leg.joints) for leg in legs.values()):
        return candidates[0]
    standing = next((qpos for qpos in candidates if stance.is_standing(model, legs, qpos)), None)
    if standing is None:
        standing = stance.standing_pose(model, legs, candidates[-1])
    for name, position in stated.items():
        standing[model.joint(name).qposadr[0]] = position
    return standing


def _with_feet_and_free_base(
    spec: mujoco.MjSpec, legs: dict[str, Leg], axes: Floats
) -> mujoco.MjSpec:
    """A site at each foot, and a floating base whose x is forward and z up."""
    bodies = spec.bodies
    for foot, leg in legs.items():
        if clash := spec.site(foot):
            clash.name = f"{foot}_of_file"
        bodies[leg.body].add_site(
            name=foot, pos=leg.foot, size=[max(leg.radius, 1e-4)] * 3, group=5
        )
    for key in list(spec.keys):
        spec.delete(key)
    for joint in list(spec.joints):
        if joint.type == mujoco.mjtJoint.mjJNT_FREE:
            spec.delete(joint)
    spec.compile()

    tree = ElementTree.fromstring(spec.to_xml())
    world = next(tree.iter("worldbody"))
    base = next(world.iter("body"))
    world.clear()
    base.attrib = {key: value for key, value in base.items() if key not in ("pos", "quat")}
    if not np.array_equal(axes, np.eye(3)):
        base.set("xyaxes", " ".join(map(str, axes[:2].ravel())))
        turned, base = base, ElementTree.Element("body", name="floating_base")
        base.append(turned)
    base.insert(0, ElementTree.Element("freejoint", align="false"))
    world.append(base)
    return parse_mjcf(ElementTree.tostring(tree, "unicode"), spec.assets)
