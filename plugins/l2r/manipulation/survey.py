"""Tells the language stages what is where."""

import numpy as np

from motorium.core.fields import Floats
from motorium.core.geometry import heading
from motorium.plugins.l2r.manipulation.items import Snapshot
from motorium.plugins.l2r.manipulation.model import ArmModel
from motorium.plugins.l2r.manipulation.workspace import Thing, Triple, Workspace


def workspace(arm: ArmModel, seen: Snapshot) -> Workspace:
    scene = arm.world.scene
    solids, things = scene.fixtures | scene.objects, {}
    for name, item in arm.items.items():
        frame = seen.frames[name]
        size = [item.extent(frame.axes, way) + item.extent(frame.axes, -way) for way in np.eye(3)]
        things[name] = Thing(
            position=_triple(frame.position),
            size=_triple(np.array(size)),
            colour=solids[name].colour,
            loose=item.loose,
            hollow=item.hollow,
            tilt=frame.tilt,
            opening=None if item.joint is None else min(max(float(seen.openings[name]), 0.0), 1.0),
        )
    return Workspace(
        things=things,
        palm=_triple(seen.tool.position),
        held=seen.held,
        table_height=arm.table_height,
        shoulder=_triple(arm.reach.shoulder),
        reach=arm.reach.length,
        heading=heading(arm.world.embodiment.home_base_pose[3:]),
    )


def _triple(values: Floats) -> Triple:
    x, y, z = values.tolist()
    return x, y, z
