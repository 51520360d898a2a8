"""Where the robot's hands are, and have been."""

from collections import deque
from itertools import product

import numpy as np

from motorium.core import Embodiment, InvalidInput, Observation
from motorium.core.fields import Floats
from motorium.core.vision.clouds import inverse, moved, placement
from motorium.core.vision.figure import Figure
from motorium.hardware.perception.solids import gaps

NEXT_TO = 0.025
"""Metres from a hand."""

_REMEMBERED = 600
_LATTICE = np.array(list(product((-1, 0, 1), repeat=3)))
_HOLDING = 0.07
"""Metres from a tool to the middle of a thing that it may hold."""
_ROLLING = 0.2
"""Metres that it may have rolled since it was let go."""


class Hands:
    def __init__(self, body: Embodiment) -> None:
        self.figure = Figure(body)
        self._tools = () if body.base == "legged" else body.end_effectors
        self._geoms = np.array([it for tool in self._tools for it in self.figure.hand(tool)], int)
        self._trail: deque[tuple[float, list[Floats]]] = deque(maxlen=_REMEMBERED)

    def update(self, observation: Observation) -> None:
        if observation.joint_positions is None:
            raise InvalidInput("The observation lacks joint_positions, which perception needs.")
        figure = self.figure
        figure.stand(observation)
        figure.pose(
            observation.joint_positions, min((observation.grippers or {}).values(), default=1)
        )
        tools = [placement(figure.world.end_effector_pose(figure.data, it)) for it in self._tools]
        self._trail.append((observation.time, tools))

    def near(self, points: Floats) -> bool:
        return bool(self.figure.holds(points, NEXT_TO, self._geoms).any())

    def at(self, rows: Floats, at: Floats) -> bool:
        """Whether a hand is on or next to some solids."""
        model, data = self.figure.world.model, self.figure.data
        centres, halves = model.geom_aabb[self._geoms].reshape(-1, 2, 1, 3).swapaxes(0, 1)
        own = (centres + halves * _LATTICE) @ data.geom_xmat[self._geoms].reshape(-1, 3, 3).mT
        points = (own + data.geom_xpos[self._geoms, None]).reshape(-1, 3)
        return bool((gaps(rows, moved(inverse(at), points)) < NEXT_TO).any())

    def carried(self, last: Floats, since: float, to: Floats) -> Floats:
        """How a thing would now be turned, if a hand took it from its last placement to a point."""
        trail = np.array([tools for time, tools in self._trail if time >= since])
        for path in trail.swapaxes(0, 1) if trail.size else ():
            taking, leaving = (
                np.linalg.norm(path[:, :3, 3] - it, axis=1) for it in (last[:3, 3], to)
            )
            if taking.min() < _HOLDING and leaving.min() < _HOLDING + _ROLLING:
                # The two places may be one, so the first arrival and the last departure count.
                first = np.flatnonzero(taking < taking.min() + NEXT_TO)[0]
                end = np.flatnonzero(leaving < leaving.min() + NEXT_TO)[-1]
                return path[end, :3, :3] @ path[first, :3, :3].T @ last[:3, :3]
        return last[:3, :3]
