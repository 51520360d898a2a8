"""A body's tokens as URDF."""

import math
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from motorium.core.fields import Floats
from motorium.plugins.codesign.spaces.parts import numbers
from motorium.plugins.codesign.tokens import tables
from motorium.plugins.codesign.tokens.assembly import joint_name
from motorium.plugins.codesign.tokens.rigid import rigid_parts
from motorium.plugins.codesign.tokens.tables import FIXED, FREE, HINGE, NOTHING, Body

_WEIGHTLESS = 1e-4
"""Kilograms for a link that has none. Some simulators would refuse it, and some give it one."""
_FINGER = {"effort": "30", "velocity": "0.2"}
_ENDLESS = 1000.0


def to_urdf(name: str, body: Body) -> bytes:
    """A robot that is fixed or wheeled hangs from the link `world`, where it was designed to be."""
    robot, parts = Element("robot", name=name), rigid_parts(body)[0]
    names = {p.link: body.links["name"][p.link] or f"link_{p.link}" for p in parts}
    if body.joints["kind"][0] != FREE:
        SubElement(robot, "link", name="world")
    for part in parts:
        link = SubElement(robot, "link", name=names[part.link])
        _add_inertia(link, body.links[part.link], part.members[part.link])
        if body.joints["kind"][part.link] != FREE:
            parent = names[part.parent.link] if part.parent else "world"
            _move(_join(robot, parent, names[part.link], part.on_parent), body, part.link)
        for index, pose in part.members.items():
            member = body.links[index]
            if member["tracked"]:
                _add_inertia(SubElement(robot, "link", name=member["name"]), member, np.eye(4))
                _join(robot, names[part.link], member["name"], pose)
            elif member["shape"]:
                _add_shapes(link, member, pose)
    indent(robot)
    return tostring(robot, "utf-8", xml_declaration=True) + b"\n"


def _origin(element: Element, pose: Floats) -> None:
    (xx, xy, _), (yx, yy, _), (zx, zy, zz) = pose[:3, :3].tolist()
    level = math.hypot(xx, yx)
    roll, yaw = math.atan2(zy, zz), math.atan2(yx, xx)
    if level < 1e-7:  # Pitched a quarter turn, roll and yaw are one.
        roll, yaw = 0.0, math.atan2(-xy, yy)
    angles = np.round([roll, math.atan2(-zx, level), yaw], 9) + 0
    SubElement(element, "origin", xyz=numbers(pose[:3, 3].round(9) + 0), rpy=numbers(angles))


def _add_inertia(link: Element, token: np.void, pose: Floats) -> None:
    inertial = SubElement(link, "inertial")
    _origin(inertial, pose @ token["inertia_pose"])
    SubElement(inertial, "mass", value=numbers([token["mass"] or _WEIGHTLESS]))
    moments = token["inertia"] if token["mass"] else [_WEIGHTLESS**2] * 3
    ixx, iyy, izz = numbers(moments).split()
    SubElement(inertial, "inertia", ixx=ixx, iyy=iyy, izz=izz, ixy="0", ixz="0", iyz="0")


def _join(robot: Element, parent: str, child: str, pose: Floats) -> Element:
    joint = SubElement(robot, "joint", name=f"{child}_fixed", type="fixed")
    SubElement(joint, "parent", link=parent)
    SubElement(joint, "child", link=child)
    _origin(joint, pose)
    return joint


def _move(joint: Element, body: Body, index: int) -> None:
    token = body.joints[index]
    if token["kind"] == FIXED:
        return
    turning = "revolute" if token["limited"] else "continuous"
    joint.attrib = {
        "name": joint_name(body, index),
        "type": turning if token["kind"] == HINGE else "prismatic",
    }
    SubElement(joint, "axis", xyz="0 0 1")
    limit = SubElement(joint, "limit", _FINGER)
    if joint.get("type") != "continuous":
        ends = token["range"] - token["reference"] if token["limited"] else (-_ENDLESS, _ENDLESS)
        limit.attrib |= dict(zip(("lower", "upper"), numbers(ends).split(), strict=True))
    for motor in body.motors[body.motors["joint"] == index]:
        limit.set("effort", numbers(motor["force_range"][1:]))
        limit.set("velocity", numbers([motor["top_speed"]]))
    losses = {"damping": numbers([token["damping"]]), "friction": numbers([token["friction_loss"]])}
    SubElement(joint, "dynamics", losses)
    ties = body.equalities[body.equalities["kind"] == tables.EQUALITY_KINDS.index("joint")]
    for tie in ties[(ties["first"] == index) & (ties["second"] != NOTHING)]:
        offset, multiplier = numbers(tie["polynomial"][:2]).split()
        leader = joint_name(body, tie["second"])
        SubElement(joint, "mimic", joint=leader, multiplier=multiplier, offset=offset)


def _add_shapes(link: Element, token: np.void, pose: Floats) -> None:
    """URDF has no capsule, so one is a cylinder and two balls."""
    shape, (radius, half, _) = tables.SHAPES[token["shape"]], token["size"]
    ball, rod = {"radius": numbers([radius])}, {"length": numbers([2 * half])}
    pieces = {
        "sphere": [("sphere", ball, 0)],
        "cylinder": [("cylinder", ball | rod, 0)],
        "capsule": [("cylinder", ball | rod, 0), ("sphere", ball, half), ("sphere", ball, -half)],
    }.get(shape, [("box", {"size": numbers(2 * token["size"])}, 0)])
    for role in ("visual", "collision"):
        for kind, sizes, along in pieces:
            element, moved = SubElement(link, role), pose.copy()
            moved[:3, 3] += along * pose[:3, 2]
            _origin(element, moved)
            SubElement(SubElement(element, "geometry"), kind, sizes)
            if role == "visual":
                colour = token["colour"].round(3)
                name = bytes((255 * colour).astype(np.uint8)).hex()
                SubElement(
                    SubElement(element, "material", name=name), "color", rgba=numbers(colour)
                )
