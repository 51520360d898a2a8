"""How far an arm reaches, and from where."""

from dataclasses import dataclass

import mujoco
import numpy as np

from motorium.core.embodiment import Embodiment
from motorium.core.fields import Floats
from motorium.core.physics.legs import chain
from motorium.core.physics.world import World
from motorium.core.scene import Scene


@dataclass(frozen=True)
class Reach:
    shoulder: Floats
    """On the first joint's axis, as high as the second joint."""
    length: float
    """From there to the tool, at full stretch."""


def arm_joints(world: World) -> list[int]:
    """The driven joints between the base and the tool, base first."""
    model = world.model
    between = chain(model, model.site_bodyid[world.sites["tool"]])
    return [joint for joint in between if model.jnt_dofadr[joint] in world.velocities]


def reach_in(world: World, data: mujoco.MjData) -> Reach:
    """The reach of an arm where it stands."""
    first, *anchors = data.xanchor[arm_joints(world)]
    shoulder = np.array([*first[:2], (anchors or [first])[0][2]])
    links = np.diff([shoulder, *anchors, data.site_xpos[world.sites["tool"]]], axis=0)
    return Reach(shoulder, float(np.linalg.norm(links, axis=1).sum()))


def reach_of(embodiment: Embodiment) -> Reach:
    """The reach of an arm at its home place."""
    world = World(embodiment, Scene(floor=None), mujoco.MjSpec.discard_visual)
    return reach_in(world, world.at_home())
