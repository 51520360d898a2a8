"""The world that the arm's planner imagines, and what can be asked of a state of it."""

import math
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import mujoco
import numpy as np

from motorium.core import Embodiment, Incompatible, Scene
from motorium.core.fields import Floats
from motorium.core.physics.arms import arm_joints, reach_in
from motorium.core.physics.legs import BASE
from motorium.core.physics.world import World, object_name
from motorium.plugins.l2r.manipulation.items import UP, Frame, Item, Snapshot
from motorium.plugins.l2r.manipulation.workspace import check_names

SHORTEST_ROW = 0.03
"""Seconds between the setpoints of a plan, however fast the robot takes them."""

_KEEP_OUT, _KEEP_OUT_BIT = "keep-out/", 1 << 30
_SCENERY = np.array([1, 1, 0, 0, 0, 0], np.uint8)
_FIXTURES = np.array([1, 0, 0, 0, 0, 0], np.uint8)
"""Rays choose shapes by group: 0 is fixtures, 1 objects and 2 the rest."""
_TOUCHING, _NEAR = 0.002, 0.05
_LOW = 0.3
"""In reaches above the table. The hand passes over what is lower, and around walls and posts."""


class State(NamedTuple):
    qpos: Floats
    qvel: Floats
    ctrl: Floats


class ArmModel:
    """Steps are coarse, things at rest sleep, and keep-out volumes are solid to the robot."""

    def __init__(self, embodiment: Embodiment, scene: Scene, timestep: float) -> None:
        if not scene.objects:
            raise Incompatible(
                f"{embodiment.name} is an arm, so l2r needs a scene with objects, like `tabletop`."
            )
        check_names(scene)
        period = embodiment.control_period
        self.row_time = period * math.ceil(SHORTEST_ROW / period)
        self.substeps = math.ceil(self.row_time / timestep - 0.4)
        barriers = {_KEEP_OUT + name: solid for name, solid in scene.keep_out.items()}
        solid = scene.model_copy(update={"fixtures": scene.fixtures | barriers, "cameras": {}})
        self.world = world = World(embodiment, solid, self._simplify)
        self.model, self.data = model, data = world.model, world.at_home()
        self.reach = reach_in(world, data)
        self.arm = arm_joints(world)
        self.home = self.state()

        own = model.body_rootid[model.geom_bodyid] == BASE
        in_hand = np.arange(model.nbody) == model.jnt_bodyid[self.arm[-1]]
        for body in range(model.nbody):
            in_hand[body] |= in_hand[model.body_parentid[body]]
        self.is_hand = in_hand[model.geom_bodyid]
        self.is_arm = own & ~self.is_hand & (model.body_weldid[model.geom_bodyid] != BASE)
        self.is_barrier = model.geom_conaffinity == _KEEP_OUT_BIT
        touching = (model.geom_contype | model.geom_conaffinity) > 0
        self.hand_geoms = np.flatnonzero(self.is_hand & touching)
        scenery = touching & ~own & ~self.is_barrier
        model.geom_group[:] = np.where(scenery, model.geom_bodyid > 0, 2)

        shapes = {name: [model.geom(f"scene/fixture/{name}").id] for name in scene.fixtures}
        for name in scene.objects:
            on_it = model.geom_bodyid == model.body(object_name(name)).id
            shapes[name] = np.flatnonzero(on_it & touching).tolist()
        self.items = {name: Item.measure(model, data, geoms) for name, geoms in shapes.items()}
        self.objects = {name: self.items[name] for name in scene.objects}
        self._tool = world.sites["tool"]
        self._fixed = {name: self._frame(self.items[name]) for name in scene.fixtures}
        self.rest = self.tool()
        self.table_height = self._table_height()

    def _simplify(self, spec: mujoco.MjSpec) -> None:
        spec.discard_visual()
        option = spec.option
        option.timestep = self.row_time / self.substeps
        option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
        option.iterations, option.tolerance = 20, 1e-6
        option.enableflags |= mujoco.mjtEnableBit.mjENBL_SLEEP.value
        option.disableflags |= mujoco.mjtDisableBit.mjDSBL_SENSOR.value
        for geom in spec.geoms:
            if geom.name.startswith(f"scene/fixture/{_KEEP_OUT}"):
                geom.contype, geom.conaffinity = 0, _KEEP_OUT_BIT
            elif geom.name.startswith("scene/"):
                geom.contype &= ~_KEEP_OUT_BIT
            elif geom.contype or geom.conaffinity:
                geom.contype |= _KEEP_OUT_BIT

    def _table_height(self) -> float:
        centres = [self._frame(item).position for item in self.objects.values() if item.loose]
        heights = [self._drop(centre, _FIXTURES) for centre in centres]
        found = [height for height in heights if math.isfinite(height)]
        return float(np.median(found or self.data.xpos[BASE, 2]))

    def state(self) -> State:
        return State(self.data.qpos.copy(), self.data.qvel.copy(), self.data.ctrl.copy())

    def load(self, state: State) -> None:
        """Later questions are about this state."""
        data = self.data
        data.qpos, data.qvel, data.ctrl = state
        data.qacc_warmstart = 0
        mujoco.mj_kinematics(self.model, data)

    def put(self, qpos: Floats, name: str, frame: Frame) -> None:
        """Move a loose object in a state's positions."""
        at = self.address(name)
        qpos[at : at + 3] = frame.position
        mujoco.mju_mat2Quat(qpos[at + 3 : at + 7], frame.axes.ravel())

    def address(self, name: str) -> int:
        """Where an object's numbers start in `qpos`."""
        return int(self.model.jnt_qposadr[self.model.body_jntadr[self.items[name].body]])

    def travel(self, name: str) -> float:
        """A jointed object's, from shut to open."""
        return float(self.model.jnt_range[self.items[name].joint, 1])

    def tool(self) -> Frame:
        data = self.data
        return Frame(
            data.site_xpos[self._tool].copy(), data.site_xmat[self._tool].reshape(3, 3).copy()
        )

    def _frame(self, item: Item) -> Frame:
        main, data = item.geoms[0], self.data
        return Frame(data.geom_xpos[main].copy(), data.geom_xmat[main].reshape(3, 3).copy())

    def snapshot(self, state: State) -> Snapshot:
        self.load(state)
        tool, frames = self.tool(), {name: self._frame(it) for name, it in self.objects.items()}
        gaps, held = {}, []
        for name, item in self.objects.items():
            if math.dist(frames[name].position, tool.position) < item.radius + 3 * _NEAR:
                gaps[name], pinched = self._contact(item, tool)
                held += [name] * pinched
        touched = [name for name, gap in gaps.items() if gap < _TOUCHING]
        if len(touched) > 1 and self._contact(self._together(touched), tool)[1]:
            held = touched
        openings = {
            name: state.qpos[self.address(name)] / self.travel(name)
            for name, item in self.objects.items()
            if item.joint is not None
        }
        return Snapshot(self._fixed | frames, openings, tool, gaps, tuple(held))

    def _together(self, names: list[str]) -> Item:
        return replace(
            self.items[names[0]], geoms=[g for name in names for g in self.items[name].geoms]
        )

    def _contact(self, item: Item, tool: Frame) -> tuple[float, bool]:
        """The gap between the hand and an item, and whether fingers press it from both sides."""
        model, data, ends = self.model, self.data, np.empty(6)
        apart = np.linalg.norm(
            data.geom_xpos[self.hand_geoms, None] - data.geom_xpos[item.geoms], axis=2
        )
        apart -= model.geom_rbound[self.hand_geoms, None] + model.geom_rbound[item.geoms]
        nearest, pushes = _NEAR, [0.0]
        for finger, shape in np.argwhere(apart < _TOUCHING):
            gap = mujoco.mj_geomDistance(
                model, data, self.hand_geoms[finger], item.geoms[shape], _NEAR, ends
            )
            nearest = min(nearest, gap)
            if gap < _TOUCHING and gap:
                pushes.append((ends[3:] - ends[:3]) @ tool.axes[:, 1] / gap)
        return max(nearest, 0.0), bool(min(pushes) < -0.4 and max(pushes) > 0.4)

    def overlap(self, qpos: Floats, carried: Collection[str] = ()) -> float:
        """How deep the robot, or what it carries, is in anything else."""
        model, data = self.model, self.data
        data.qpos = qpos
        mujoco.mj_kinematics(model, data)
        mujoco.mj_collision(model, data)
        moving = self.is_hand.copy()
        for name in carried:
            moving[self.items[name].geoms] = True
        pairs = data.contact.geom
        counted = (moving[pairs].sum(axis=1) == 1) | self.is_arm[pairs].any(axis=1)
        return float(-data.contact.dist[counted].min(initial=0.0))

    def ground(self, x: float, y: float, top: float, *ignored: str) -> float:
        """The height of the first surface under a point."""
        geoms = [geom for name in ignored for geom in self.items[name].geoms]
        self.model.geom_group[geoms] = 2
        height = self._drop(np.array([x, y, top]), _SCENERY)
        self.model.geom_group[geoms] = 1
        return height

    def _drop(self, start: Floats, groups: np.ndarray) -> float:
        distance = mujoco.mj_ray(self.model, self.data, start, -UP, groups, True, -1, None)
        return start[2] - distance if distance >= 0 else -math.inf

    def skyline(self, seen: Snapshot, ignored: Collection[str] = ()) -> float:
        """The top of the tallest thing that the hand should pass over."""
        limit = self.table_height + _LOW * self.reach.length
        tops = (it.top(seen.frames[name]) for name, it in self.items.items() if name not in ignored)
        return max([self.table_height, *(top for top in tops if top < limit)])
