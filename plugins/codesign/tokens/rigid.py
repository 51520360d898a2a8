"""Groups a body's links into the rigid parts that model files are made of."""

from dataclasses import dataclass, field

import mujoco
import numpy as np

from motorium.core.fields import Floats
from motorium.plugins.codesign.tokens.tables import FIXED, WORLD, Body, inverse


@dataclass
class RigidPart:
    """A link that has mass or a moving joint, with the massless links that are fixed to it.

    Its frame is that of its joint.
    """

    link: int
    parent: "RigidPart | None"
    frame: Floats
    """In the world."""
    members: dict[int, Floats] = field(default_factory=dict)
    """The pose of each of its links in its frame."""

    @property
    def on_parent(self) -> Floats:
        return inverse(self.parent.frame) @ self.frame if self.parent else self.frame


def rigid_parts(body: Body) -> tuple[list[RigidPart], list[RigidPart]]:
    """The parts, parents first, and the part of each link."""
    link_poses, joint_poses = body.poses()
    parts, of_link = list[RigidPart](), list[RigidPart]()
    for link, joint in enumerate(body.joints):
        parent = None if joint["parent"] == WORLD else of_link[joint["parent"]]
        named = body.links["name"][link] and not body.links["tracked"][link]
        if parent is None or joint["kind"] != FIXED or body.links["mass"][link] or named:
            parts.append(parent := RigidPart(link, parent, joint_poses[link]))
        parent.members[link] = inverse(parent.frame) @ link_poses[link]
        of_link.append(parent)
    return parts, of_link


def quaternion(pose: Floats) -> Floats:
    result = np.empty(4)
    mujoco.mju_mat2Quat(result, pose[:3, :3].ravel())
    return result
