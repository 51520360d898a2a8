"""Tokens from a MuJoCo model."""

from typing import NamedTuple

import mujoco
import numpy as np

from motorium.core import InvalidInput
from motorium.core.fields import Floats
from motorium.core.geometry import rotation_matrix
from motorium.plugins.codesign.tokens import tables
from motorium.plugins.codesign.tokens.tables import (
    FIXED,
    NOTHING,
    WORLD,
    Body,
    Table,
    inverse,
    matrices,
)

TRACKED = ("tool", "foot_", "sole_")
"""How the names of the sites that become links begin."""

_SHAPES = np.zeros(20, int)
for _index, _shape in enumerate(tables.SHAPES[2:], 2):
    _SHAPES[getattr(mujoco.mjtGeom, f"mjGEOM_{_shape.upper()}").value] = _index
_BOX = tables.SHAPES.index("box")
_BY_JOINT, _BY_TENDON = mujoco.mjtTrn.mjTRN_JOINT.value, mujoco.mjtTrn.mjTRN_TENDON.value


class _Source(NamedTuple):
    """The parts of the model that a link stands for."""

    parent: int
    body: int
    joint: int = NOTHING
    geom: int = NOTHING
    site: int = NOTHING


class Reading:
    """A model's tokens, and the link that stands for each of its bodies and joints.

    A mesh becomes the box around it, and a shape that is only drawn is left out.
    """

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData | None = None) -> None:
        """`data` is overwritten."""
        self._model = model
        self._data = data = data or mujoco.MjData(model)
        data.qpos = model.qpos0
        mujoco.mj_kinematics(model, data)
        self.of_body = np.full(model.nbody, WORLD)
        self.of_joint = np.zeros(model.njnt, int)
        sources = np.rec.fromrecords(self._sources(), dtype=[(f, int) for f in _Source._fields])
        self.bodies = np.array(sources.body)
        """The body that carries each link."""
        self._body_poses = matrices(data.xpos, data.xmat)
        links, self._poses = self._links(sources)
        self.on_bodies: Floats = inverse(self._body_poses[self.bodies]) @ self._poses
        tendons, strands = self._tendons()
        exclusions = np.zeros(model.nexclude, tables.EXCLUSION)
        exclusions["first"] = self.of_body[model.exclude_signature >> 16]
        exclusions["second"] = self.of_body[model.exclude_signature & 0xFFFF]
        joints, motors, equalities = self._joints(sources), self._motors(), self._equalities()
        self.tokens = Body(links, joints, motors, tendons, strands, equalities, exclusions)

    def _sources(self) -> list[_Source]:
        model, sources = self._model, list[_Source]()
        solid = (model.geom_contype | model.geom_conaffinity).tolist()
        geoms, sites = [list[int]() for _ in range(model.nbody)], dict[int, list[int]]()
        for geom, body in enumerate(model.geom_bodyid.tolist()):
            geoms[body] += [geom] if solid[geom] else []
        for site, body in enumerate(model.site_bodyid.tolist()):
            if model.site(site).name.startswith(TRACKED):
                sites.setdefault(body, []).append(site)
        spans = np.stack([model.body_parentid, model.body_jntadr, model.body_jntnum], 1).tolist()
        for body, (parent_body, first, count) in enumerate(spans[1:], 1):
            parent = int(self.of_body[parent_body])
            *leading, last = range(first, first + count) or [NOTHING]
            for joint in leading:
                sources.append(_Source(parent, body, joint))
                parent = self.of_joint[joint] = len(sources) - 1
            main, *others = geoms[body] or [NOTHING]
            link = self.of_body[body] = len(sources)
            sources.append(_Source(parent, body, last, main))
            self.of_joint[first + count - 1 : first + count if count else 0] = link
            sources += [_Source(link, body, geom=geom) for geom in others]
            sources += [_Source(link, body, site=site) for site in sites.get(body, ())]
        return sources

    def _links(self, sources: np.recarray) -> tuple[Table, Floats]:
        model, data = self._model, self._data
        links, poses = np.zeros(len(self.bodies), tables.LINK), self._body_poses[self.bodies]
        links["name"] = ""
        shaped, marked = sources.geom != NOTHING, sources.site != NOTHING
        geoms, sites = sources.geom[shaped], sources.site[marked]
        shapes, bounds = _SHAPES[model.geom_type[geoms]], model.geom_aabb[geoms]
        rotations = data.geom_xmat[geoms].reshape(-1, 3, 3)
        centres = data.geom_xpos[geoms] + (rotations @ bounds[:, :3, None])[..., 0]
        poses[shaped] = matrices(centres, rotations)
        poses[marked] = matrices(data.site_xpos[sites], data.site_xmat[sites])
        self._joint_frames = self._place_joints(poses)
        poses[~shaped & ~marked] = self._joint_frames[~shaped & ~marked]
        links["shape"][shaped], links["shape"][marked] = np.where(shapes, shapes, _BOX), 1
        links["size"][shaped] = np.where(shapes[:, None], model.geom_size[geoms], bounds[:, 3:])
        links["size"][marked], links["tracked"] = model.site_size[sites], marked
        for field, column in (
            *(("contact_dimension", model.geom_condim), ("contact_type", model.geom_contype)),
            *(("contact_affinity", model.geom_conaffinity), ("friction", model.geom_friction)),
            ("colour", model.geom_rgba),
        ):
            links[field][shaped] = column[geoms]
        main = self.of_body[1:]
        links["name"][main] = [model.body(body).name for body in range(1, model.nbody)]
        links["name"][marked] = [model.site(site).name for site in sites]
        links["mass"][main], links["inertia"][main] = model.body_mass[1:], model.body_inertia[1:]
        links["weight_cancelled"][main] = model.body_gravcomp[1:]
        links["inertia_pose"] = np.eye(4)
        links["inertia_pose"][main] = inverse(poses[main]) @ matrices(data.xipos, data.ximat)[1:]
        return links, poses

    def _place_joints(self, link_poses: Floats) -> Floats:
        """World poses. The turn about a joint's axis follows from its link, not from the file."""
        frames, axial = link_poses.copy(), self._model.jnt_type >= tables.SLIDE
        frames[self.of_body[1:]] = self._body_poses[1:]
        frames[self.of_joint, :3, 3] = self._data.xanchor
        own = link_poses[self.of_body[self._model.jnt_bodyid[axial]], :3, :3]
        axes = (self._data.xaxis[axial][:, None] @ own)[:, 0]
        frames[self.of_joint[axial], :3, :3] = own @ _with_z(axes)
        return frames

    def _joints(self, sources: np.recarray) -> Table:
        model, joints = self._model, np.zeros(len(self.bodies), tables.JOINT)
        at, address, dof = self.of_joint, model.jnt_qposadr, model.jnt_dofadr
        frames, axial = self._joint_frames, model.jnt_type >= tables.SLIDE
        joints["name"], joints["kind"], joints["parent"] = "", FIXED, sources.parent
        joints["on_child"] = inverse(self._poses) @ frames
        joints["on_parent"] = self._frames_of(joints["parent"]) @ frames
        joints["name"][at] = [model.joint(joint).name for joint in range(model.njnt)]
        home = model.key_qpos[0] if model.nkey else model.qpos0
        for field, column in {
            **{"kind": model.jnt_type, "limited": model.jnt_limited, "range": model.jnt_range},
            **{"armature": model.dof_armature[dof], "damping": model.dof_damping[dof]},
            **{"friction_loss": model.dof_frictionloss[dof], "stiffness": model.jnt_stiffness},
            **{"reference": model.qpos0[address] * axial, "home": home[address] * axial},
            "spring_reference": model.qpos_spring[address] * axial,
            "margin": model.jnt_margin,
            "effort_range": model.jnt_actfrcrange * model.jnt_actfrclimited[:, None],
            "limit_softness": np.hstack([model.jnt_solref, model.jnt_solimp]),
        }.items():
            joints[field][at] = column
        return joints

    def _frames_of(self, links: np.ndarray) -> Floats:
        """What turns a world pose into one on each link."""
        return np.where(links[:, None, None] == WORLD, np.eye(4), inverse(self._poses[links]))

    def _motors(self) -> Table:
        model, kind, target = self._model, self._model.actuator_trntype, self._model.actuator_trnid
        motors = np.zeros(len(kind), tables.MOTOR)
        motors["name"] = [model.actuator(motor).name for motor in range(len(kind))]
        odd = (kind != _BY_JOINT) & (kind != _BY_TENDON) | (model.actuator_biastype > 1)
        if (odd := odd | (model.actuator_dyntype > 0) | (model.actuator_gaintype > 0)).any():
            raise InvalidInput(
                f"The actuator {motors['name'][odd][0] or odd.argmax()} has no token. Tokens hold "
                "torque, position and speed motors without filters, on joints and fixed tendons."
            )
        motors["joint"] = np.where(kind == _BY_JOINT, self.of_joint[target[:, 0] % model.njnt], -1)
        motors["tendon"] = np.where(kind == _BY_TENDON, target[:, 0], NOTHING)
        motors["control_range"] = model.actuator_ctrlrange * model.actuator_ctrllimited[:, None]
        motors["force_range"] = model.actuator_forcerange * model.actuator_forcelimited[:, None]
        motors["gear"], motors["gain"] = model.actuator_gear, model.actuator_gainprm[:, 0]
        bias = model.actuator_biasprm[:, :3] * model.actuator_biastype[:, None]
        motors["offset"], motors["kp"], motors["kv"] = (bias * [1, -1, -1]).T
        motors["top_speed"] = model.actuator_user[:, 0] if model.nuser_actuator else 0
        return motors

    def _tendons(self) -> tuple[Table, Table]:
        model = self._model
        tendons, strands = (
            np.zeros(model.ntendon, tables.TENDON),
            np.zeros(model.nwrap, tables.STRAND),
        )
        if not model.ntendon:
            return tendons, strands
        if (model.wrap_type != mujoco.mjtWrap.mjWRAP_JOINT.value).any():
            raise InvalidInput("The model has a spatial tendon, and tokens hold only fixed ones.")
        tendons["name"] = [model.tendon(tendon).name for tendon in range(model.ntendon)]
        tendons["range"] = model.tendon_range * model.tendon_limited[:, None]
        tendons["stiffness"], tendons["damping"] = model.tendon_stiffness, model.tendon_damping
        tendons["friction_loss"] = model.tendon_frictionloss
        tendons["rest_lengths"] = model.tendon_lengthspring
        tendons["limit_softness"] = np.hstack([model.tendon_solref_lim, model.tendon_solimp_lim])
        strands["name"], strands["tendon"] = "", np.repeat(range(model.ntendon), model.tendon_num)
        strands["joint"], strands["coefficient"] = self.of_joint[model.wrap_objid], model.wrap_prm
        return tendons, strands

    def _equalities(self) -> Table:
        model, equalities = self._model, np.zeros(self._model.neq, tables.EQUALITY)
        for index, token in enumerate(equalities):
            kind, numbers = model.eq_type[index], model.eq_data[index]
            ends = np.array([model.eq_obj1id[index], model.eq_obj2id[index]])
            if kind >= len(tables.EQUALITY_KINDS):
                raise InvalidInput("Tokens hold only connect, weld, joint and tendon equalities.")
            token["name"], token["kind"] = model.eq(index).name, kind
            token["active"], token["torque_scale"] = model.eq_active0[index], numbers[10]
            token["softness"] = *model.eq_solref[index], *model.eq_solimp[index]
            if tables.EQUALITY_KINDS[kind] in ("connect", "weld"):
                ends, anchors = self._anchors(index, ends)
                token["on_first"], token["on_second"] = self._frames_of(ends) @ anchors
            else:
                token["polynomial"] = numbers[:5]
                if tables.EQUALITY_KINDS[kind] == "joint":
                    ends = np.where(ends < 0, NOTHING, self.of_joint[ends])
            token["first"], token["second"] = ends
        return equalities

    def _anchors(self, equality: int, ends: np.ndarray) -> tuple[np.ndarray, Floats]:
        """The links that an equality ties, and the world pose of what it ties on each."""
        model, data, numbers = self._model, self._data, self._model.eq_data[equality]
        if model.eq_objtype[equality] == mujoco.mjtObj.mjOBJ_SITE.value:
            sites = matrices(data.site_xpos[ends], data.site_xmat[ends])
            return self.of_body[model.site_bodyid[ends]], sites
        local = matrices(numbers[:6].reshape(2, 3), np.array([np.eye(3)] * 2))
        if tables.EQUALITY_KINDS[model.eq_type[equality]] == "weld":
            local = local[::-1].copy()
            local[0, :3, :3] = rotation_matrix(numbers[6:10])
        return self.of_body[ends], self._body_poses[ends] @ local


def tokenize(model: mujoco.MjModel) -> Body:
    return Reading(model).tokens


def _with_z(axes: Floats) -> Floats:
    """Rotations whose third columns are these unit vectors."""
    x, y, z = axes.T
    sign = np.where(z < -0.9, -1.0, 1.0)
    a = -1 / (sign + z)
    first = [1 + sign * x * x * a, sign * x * y * a, -sign * x]
    return np.array([first, [x * y * a, sign + y * y * a, -y], [x, y, z]]).transpose(2, 1, 0)
