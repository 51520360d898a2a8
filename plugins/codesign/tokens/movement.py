"""The tokens of states, actions and targets, to and from MuJoCo's data."""

from collections.abc import Mapping, Sequence

import mujoco
import numpy as np

from motorium.core.fields import Floats
from motorium.core.geometry import rotation_matrix
from motorium.plugins.codesign.tokens import tables
from motorium.plugins.codesign.tokens.reading import Reading
from motorium.plugins.codesign.tokens.tables import Movement, Table, matrices

_POSITIONS, _VELOCITIES = (7, 4, 1, 1), (6, 3, 1, 1)
"""How many numbers each kind of joint has."""


def _table(kind: np.dtype[np.void], step: int, **columns: object) -> Table:
    table = np.zeros(len(next(iter(columns.values()))), kind)  # type: ignore[arg-type]
    table["name"], table["step"] = "", step
    for name, column in columns.items():
        table[name] = column
    return table


def moment(
    reading: Reading,
    data: mujoco.MjData,
    step: int = 0,
    targets: Mapping[str, Floats] | None = None,
) -> Movement:
    """The state and the controls in `data`, and the poses that named tools should have."""
    model, names, targets = data.model, reading.tokens.links["name"], targets or {}
    mujoco.mj_forward(model, data)
    poses = matrices(data.xpos, data.xmat)[reading.bodies] @ reading.on_bodies
    joints, motors = _table(tables.JOINT_STATE, step, joint=reading.of_joint), np.arange(model.nu)
    for index, token in enumerate(joints):
        kind = model.jnt_type[index]
        token["position"][: _POSITIONS[kind]] = data.joint(index).qpos
        token["velocity"][: _VELOCITIES[kind]] = data.joint(index).qvel
    tracked = {names[link]: link for link in np.flatnonzero(reading.tokens.links["tracked"])}
    goals = [matrices(pose[:3], rotation_matrix(pose[3:])) for pose in targets.values()]
    # A link between two joints of one body has no pose in MuJoCo.
    real = np.union1d(np.flatnonzero(reading.tokens.links["shape"]), reading.of_body[1:])
    force, velocity = data.actuator_force, data.actuator_velocity
    return Movement(
        _table(tables.LINK_STATE, step, link=real, pose=poses[real]),
        joints,
        _table(tables.MOTOR_STATE, step, motor=motors, force=force, velocity=velocity),
        _table(tables.ACTION, step, motor=motors, command=data.ctrl),
        _table(
            tables.TARGET,
            step,
            link=[tracked[n] for n in targets],
            pose=np.reshape(goals, (-1, 4, 4)),
        ),
    )


def joined(moments: Sequence[Movement]) -> Movement:
    return Movement(*map(np.concatenate, zip(*(m.tables().values() for m in moments), strict=True)))


def restore(movement: Movement, step: int, data: mujoco.MjData) -> None:
    """Put a step's state and controls into the data of a model that has the same joints."""
    states = movement.joint_states[movement.joint_states["step"] == step]
    for index, token in enumerate(states):
        kind = data.model.jnt_type[index]
        data.joint(index).qpos = token["position"][: _POSITIONS[kind]]
        data.joint(index).qvel = token["velocity"][: _VELOCITIES[kind]]
    data.ctrl = movement.actions["command"][movement.actions["step"] == step]
