"""A MuJoCo model from tokens."""

import mujoco
import numpy as np

from motorium.core.fields import Floats
from motorium.plugins.codesign.tokens import tables
from motorium.plugins.codesign.tokens.rigid import RigidPart, quaternion, rigid_parts
from motorium.plugins.codesign.tokens.tables import FIXED, FREE, NOTHING, WORLD, Body, inverse


def assemble(body: Body) -> mujoco.MjSpec:
    """Tokens say nothing of the solver, so the specification has MuJoCo's default options."""
    spec = mujoco.MjSpec()
    spec.compiler.degree, spec.compiler.inertiafromgeom = False, 0
    parts, of_link = rigid_parts(body)
    made: dict[int, mujoco.MjsBody] = {}
    for part in parts:
        if not _is_passage(body, part):
            made[part.link] = _add_part(spec, body, part, made)
    _add_tendons(spec, body)
    _add_motors(spec, body)
    _add_equalities(spec, body, of_link, made)
    for first, second in body.exclusions[["first", "second"]].tolist():
        names = [made[of_link[link].link].name for link in (first, second)]
        spec.add_exclude(bodyname1=names[0], bodyname2=names[1])
    return spec


def _is_passage(body: Body, part: RigidPart) -> bool:
    """A link with nothing to it, between two joints that MuJoCo puts in one body."""
    link, moves = body.links[part.link], body.joints["kind"][part.link] != FIXED
    return bool(moves and not (link["mass"] or link["shape"] or link["name"]))


def joint_name(body: Body, joint: int) -> str:
    return body.joints["name"][joint] or f"joint_{joint}"


def _placed(pose: Floats) -> dict[str, Floats]:
    return {"pos": pose[:3, 3], "quat": quaternion(pose)}


def _add_part(
    spec: mujoco.MjSpec, body: Body, part: RigidPart, made: dict[int, mujoco.MjsBody]
) -> mujoco.MjsBody:
    joints, parent = [part], part.parent
    while parent and _is_passage(body, parent):
        joints, parent = [parent, *joints], parent.parent
    holder = made[parent.link] if parent else spec.worldbody
    link, pose = body.links[part.link], inverse(parent.frame) @ part.frame if parent else part.frame
    element = holder.add_body(name=link["name"] or f"link_{part.link}", **_placed(pose))
    centre = part.members[part.link] @ link["inertia_pose"]
    element.explicitinertial, element.gravcomp = True, link["weight_cancelled"]
    element.mass, element.inertia = link["mass"], link["inertia"]
    element.ipos, element.iquat = centre[:3, 3], quaternion(centre)
    for each in joints:
        if body.joints["kind"][each.link] != FIXED:
            _add_joint(element, body, each.link, inverse(part.frame) @ each.frame)
    for index, place in part.members.items():
        member, shape = body.links[index], tables.SHAPES[body.links["shape"][index]]
        if shape == "site":
            element.add_site(name=member["name"], size=member["size"], **_placed(place))
        elif shape != "none":
            geom = element.add_geom(size=member["size"], rgba=member["colour"], **_placed(place))
            geom.type = getattr(mujoco.mjtGeom, f"mjGEOM_{shape.upper()}")
            geom.friction, geom.condim = member["friction"], member["contact_dimension"]
            geom.contype, geom.conaffinity = member["contact_type"], member["contact_affinity"]
    return element


def _add_joint(element: mujoco.MjsBody, body: Body, index: int, pose: Floats) -> None:
    token = body.joints[index]
    joint = element.add_joint(name=joint_name(body, index), type=mujoco.mjtJoint(token["kind"]))
    if token["kind"] != FREE:
        joint.pos, joint.axis = pose[:3, 3], pose[:3, 2]
    joint.align, joint.limited, joint.range = 0, int(token["limited"]), token["range"]
    joint.armature, joint.frictionloss = token["armature"], token["friction_loss"]
    joint.damping[0], joint.stiffness[0] = token["damping"], token["stiffness"]
    joint.ref, joint.springref = token["reference"], token["spring_reference"]
    joint.margin, joint.actfrcrange = token["margin"], token["effort_range"]
    joint.solref_limit, joint.solimp_limit = np.split(token["limit_softness"], [2])


def _add_tendons(spec: mujoco.MjSpec, body: Body) -> None:
    for index, token in enumerate(body.tendons):
        tendon = spec.add_tendon(name=token["name"] or f"tendon_{index}", range=token["range"])
        tendon.stiffness[0], tendon.damping[0] = token["stiffness"], token["damping"]
        tendon.frictionloss, tendon.springlength = token["friction_loss"], token["rest_lengths"]
        tendon.solref_limit, tendon.solimp_limit = np.split(token["limit_softness"], [2])
        for strand in body.strands[body.strands["tendon"] == index]:
            tendon.wrap_joint(joint_name(body, strand["joint"]), strand["coefficient"])


def _add_motors(spec: mujoco.MjSpec, body: Body) -> None:
    for token in body.motors:
        motor = spec.add_actuator(name=token["name"], gear=token["gear"])
        if token["joint"] != NOTHING:
            motor.trntype, motor.target = (
                mujoco.mjtTrn.mjTRN_JOINT,
                joint_name(body, token["joint"]),
            )
        else:
            motor.trntype, motor.target = (
                mujoco.mjtTrn.mjTRN_TENDON,
                spec.tendons[token["tendon"]].name,
            )
        motor.ctrlrange, motor.forcerange = token["control_range"], token["force_range"]
        motor.gainprm[0], motor.biastype = token["gain"], mujoco.mjtBias.mjBIAS_AFFINE
        motor.biasprm[:3] = token["offset"], -token["kp"], -token["kv"]
        motor.userdata = [token["top_speed"]]


def _add_equalities(
    spec: mujoco.MjSpec, body: Body, of_link: list[RigidPart], made: dict[int, mujoco.MjsBody]
) -> None:
    for index, token in enumerate(body.equalities):
        kind, names = tables.EQUALITY_KINDS[token["kind"]], []
        equality = spec.add_equality(name=token["name"], type=mujoco.mjtEq(token["kind"]))
        for end in ("first", "second"):
            at, pose = token[end], token[f"on_{end}"]
            if kind in ("connect", "weld"):
                holder = spec.worldbody if at == WORLD else made[of_link[at].link]
                pose = pose if at == WORLD else of_link[at].members[at] @ pose
                names.append(holder.add_site(name=f"tie_{index}_{end}", **_placed(pose)).name)
            elif at != NOTHING:
                names.append(joint_name(body, at) if kind == "joint" else spec.tendons[at].name)
        equality.name1, equality.name2 = (*names, "")[:2]
        tied = kind if kind in ("joint", "tendon") else "site"
        equality.objtype = getattr(mujoco.mjtObj, f"mjOBJ_{tied.upper()}")
        equality.data[:5], equality.data[10] = token["polynomial"], token["torque_scale"]
        equality.active = bool(token["active"])
        equality.solref, equality.solimp = np.split(token["softness"], [2])
