"""The room that a robot's own body takes up, from its model and its joints."""

import cv2
import mujoco
import numpy as np

from motorium.core import Embodiment, Observation, Scene
from motorium.core.fields import Floats
from motorium.core.physics.world import World
from motorium.core.vision.clouds import Indices, Mask, View

_SETTLING = 0.5
_ROUND = (
    mujoco.mjtGeom.mjGEOM_SPHERE,
    mujoco.mjtGeom.mjGEOM_CAPSULE,
    mujoco.mjtGeom.mjGEOM_CYLINDER,
)


class Figure:
    """A robot's shapes, in the pose that it was last given."""

    def __init__(self, body: Embodiment) -> None:
        self.world = world = World(body, Scene(floor=None))
        model = world.model
        self.data = data = world.at_home()
        self._base = Observation.model_construct(time=0)
        self._states = []
        """With the grippers shut and open, since an observation does not hold their joints."""
        for end in (0, 1):
            for servo in world.grippers.values():
                data.ctrl[servo] = model.actuator_ctrlrange[servo, end]
            if world.grippers:
                mujoco.mj_step(model, data, round(_SETTLING / model.opt.timestep))
            self._states.append(data.qpos.copy())

    def hand(self, tool: str) -> Indices:
        """The shapes of the link that bears a tool, and of its fingers."""
        model = self.world.model
        palm = model.body_weldid[model.site_bodyid[self.world.sites[tool]]]
        carried = np.arange(model.nbody) == palm
        for index in range(palm + 1, model.nbody):
            carried[index] = carried[model.body_parentid[index]]
        return np.flatnonzero(carried[model.geom_bodyid])

    def stand(self, observation: Observation) -> None:
        """Note where the base is."""
        self._base = Observation.model_construct(time=0, base_pose=observation.base_pose)

    def pose(self, positions: Floats, opening: float) -> None:
        data = self.data
        data.qpos, data.qvel = (1 - opening) * self._states[0] + opening * self._states[1], 0
        self.world.set_state(data, self._base)
        data.qpos[self.world.positions] = positions
        mujoco.mj_kinematics(self.world.model, data)

    def holds(self, points: Floats, margin: float, geoms: Indices | None = None) -> Mask:
        """Which points are within a margin of some of its shapes or, by default, of any."""
        model, data, inside = self.world.model, self.data, np.zeros(len(points), bool)
        geoms = np.arange(model.ngeom) if geoms is None else geoms
        centres = data.geom_xpos[geoms]
        squares = (
            np.square(points).sum(axis=1)[:, None]
            - 2 * points @ centres.T
            + np.square(centres).sum(axis=1)
        )
        near = squares < (model.geom_rbound[geoms] + max(margin, 0)) ** 2
        for column in np.flatnonzero(near.any(axis=0)):
            geom, some = geoms[column], np.flatnonzero(near[:, column])
            centre, half = model.geom_aabb[geom].reshape(2, 3)
            local = np.abs(
                (points[some] - centres[column]) @ data.geom_xmat[geom].reshape(3, 3) - centre
            )
            if model.geom_type[geom] in _ROUND:
                local[:, 0] = np.hypot(local[:, 0], local[:, 1])
            inside[some] |= (local < half + margin).all(axis=1)
        return inside

    def silhouette(self, view: View, margin: float) -> Mask:
        """The pixels that show the robot, and a few around them."""
        coarse = view.points[::4, ::4]
        own = self.holds(coarse.reshape(-1, 3).astype(float), margin).reshape(coarse.shape[:2])
        grown = cv2.dilate((own & (view.depth[::4, ::4] > 0)).view(np.uint8), np.ones((3, 3)))
        return cv2.resize(grown, view.depth.shape[::-1], interpolation=cv2.INTER_NEAREST) > 0
