"""What stands on the table, at full size, about the origin. Furniture faces -x."""

import math

import numpy as np

from motorium.core.fields import Floats
from motorium.core.geometry import compose, flat_pose
from motorium.core.scene import ObjectJoint, SceneObject, Solid
from motorium.hardware.sim.kitchen.things import SolidT, moved, solid
from motorium.hardware.sim.look import Colour

ALONG_X = np.array([0, 0, 0, math.sqrt(0.5), 0, math.sqrt(0.5), 0])
"""Lays a cylinder down."""
ALONG_Y = np.array([0, 0, 0, math.sqrt(0.5), math.sqrt(0.5), 0, 0])

_WOOD, _PALE, _CHROME = (0.55, 0.36, 0.2), (0.86, 0.76, 0.6), (0.72, 0.75, 0.8)
_YELLOW, _BROWN, _BLUE = (0.97, 0.84, 0.16), (0.3, 0.18, 0.08), (0.2, 0.42, 0.8)
_BOARD = 0.008
_PLATE_RINGS = (
    (0.142, _BLUE),
    (0.134, (0.95, 0.95, 0.93)),
    (0.104, (0.74, 0.74, 0.74)),
    (0.096, (0.9, 0.9, 0.88)),
)


def scaled(shape: SolidT, factor: float) -> SolidT:
    """The same thing at another size, about the origin of its frame."""
    pose = np.array([*factor * shape.pose[:3], *shape.pose[3:]])
    update: dict[str, object] = {"size": tuple(factor * side for side in shape.size), "pose": pose}
    if isinstance(shape, SceneObject):
        update["mass"] = shape.mass * factor**3
        update["parts"] = tuple(scaled(part, factor) for part in shape.parts)
        update["markings"] = tuple(scaled(part, factor) for part in shape.markings)
        if joint := shape.joint:
            travel = joint.travel * (factor if joint.kind == "slide" else 1)
            update["joint"] = joint.model_copy(
                update={"anchor": factor * joint.anchor, "travel": travel}
            )
    return shape.model_copy(update=update)


def _object(main: Solid, mass: float, **more: object) -> SceneObject:
    return SceneObject.model_validate({**dict(main), "mass": mass, **more})


def _rod(diameter: float, length: float, colour: Colour, frame: Floats) -> Solid:
    """Along a frame's x axis."""
    return moved(solid("cylinder", (diameter, length), colour, 0, 0), compose(frame, ALONG_X))


def _banana() -> SceneObject:
    bends = [flat_pose(0.05 * side, 0.0095, 0, 0.45 * side) for side in (-1, 1)]
    tips = [
        compose(bend, flat_pose(0.03 * side, 0)) for bend, side in zip(bends, (-1, 1), strict=True)
    ]
    return _object(
        solid("box", (0.062, 0.03, 0.03), _YELLOW, 0, 0, 0.015),
        0.11,
        parts=[moved(solid("box", (0.046, 0.026, 0.026), _YELLOW, 0, 0), bend) for bend in bends],
        markings=[_rod(0.012, 0.016, _BROWN, tip) for tip in tips],
    )


def _bowl() -> SceneObject:
    lean = np.array([0.076, 0, 0.022, math.cos(0.2), 0, math.sin(0.2), 0])
    wall = moved(solid("box", (0.006, 0.055, 0.048), _BLUE, 0, 0), lean)
    return _object(
        solid("cylinder", (0.14, _BOARD), _BLUE, 0, 0, _BOARD / 2),
        0.25,
        parts=[moved(wall, flat_pose(0, 0, 0, math.tau * side / 10)) for side in range(10)],
    )


LOOSE = {
    "apple": _object(
        solid("sphere", (0.058,), (0.82, 0.08, 0.08), 0, 0, 0.029),
        0.11,
        markings=[
            solid("cylinder", (0.004, 0.016), _BROWN, 0, 0, 0.033),
            solid("box", (0.018, 0.009, 0.002), (0.2, 0.55, 0.15), 0.01, 0, 0.034),
        ],
    ),
    "banana": _banana(),
    "box": _object(
        solid("box", (0.05, 0.058, 0.07), (0.76, 0.58, 0.36), 0, 0, 0.035),
        0.1,
        markings=[solid("box", (0.051, 0.016, 0.02), (0.92, 0.88, 0.76), 0, 0, 0.0255)],
    ),
    "can": _object(
        solid("cylinder", (0.05, 0.09), (0.05, 0.55, 0.25), 0, 0, 0.045),
        0.13,
        markings=[
            *(solid("cylinder", (0.0506, 0.005), _CHROME, 0, 0, z) for z in (-0.0426, 0.0428)),
            solid("cylinder", (0.043, 0.001), (0.5, 0.52, 0.56), 0, 0, 0.045),
            solid("cylinder", (0.013, 0.001), (0.1, 0.1, 0.1), 0.011, 0, 0.0452),
            solid("box", (0.02, 0.01, 0.001), (0.9, 0.9, 0.92), -0.004, 0, 0.0454),
            solid("cylinder", (0.051, 0.02), (0.96, 0.96, 0.94), 0, 0, 0.005),
        ],
    ),
    "bowl": _bowl(),
    "plate": _object(
        solid("cylinder", (0.15, 0.012), (0.95, 0.95, 0.93), 0, 0, 0.006),
        0.3,
        markings=[
            solid("cylinder", (across, 0.001), colour, 0, 0, 0.0056 + 0.0001 * layer)
            for layer, (across, colour) in enumerate(_PLATE_RINGS)
        ],
    ),
}

_DEPTH, _SPAN, _SIDE, _FLOOR = 0.22, 0.22, 0.08, 0.012
_OUTSIDE, _TOP = _SPAN / 2 + 0.003 + _BOARD / 2, _FLOOR + _SIDE + 0.012
CABINET = {
    "cabinet top": solid("box", (_DEPTH, 2 * _OUTSIDE + _BOARD, _BOARD), _WOOD, 0.01, 0, _TOP),
    "cabinet back": solid(
        "box", (_BOARD, 2 * _OUTSIDE, _TOP), _WOOD, _DEPTH / 2 + 0.007, 0, _TOP / 2
    ),
    **{
        f"cabinet {name} wall": solid("box", (_DEPTH, _BOARD, _TOP), _WOOD, 0.01, y, _TOP / 2)
        for name, y in (("left", _OUTSIDE), ("right", -_OUTSIDE))
    },
}
_END, _EDGE, _UP = (_DEPTH - _BOARD) / 2, (_SPAN - _BOARD) / 2, (_SIDE + _BOARD) / 2
DRAWER = _object(
    solid("box", (_DEPTH, _SPAN, _BOARD), _PALE, 0, 0, _FLOOR - _BOARD / 2),
    0.7,
    parts=[
        *(solid("box", (_BOARD, _SPAN, _SIDE), _PALE, x, 0, _UP) for x in (-_END, _END)),
        *(solid("box", (_DEPTH, _BOARD, _SIDE), _PALE, 0, y, _UP) for y in (-_EDGE, _EDGE)),
        solid("box", (0.016, 0.15, 0.018), _CHROME, -_END - 0.058, 0, 0.062),
        *(
            solid("box", (0.048, 0.01, 0.012), _CHROME, -_END - 0.027, y, 0.062)
            for y in (-0.07, 0.07)
        ),
    ],
    joint=ObjectJoint(kind="slide", axis=np.array([-1.0, 0, 0]), travel=0.17),
)
SINK = {
    "faucet column": solid("cylinder", (0.04, 0.12), _CHROME, 0, 0, 0.06),
    "faucet spout": _rod(0.022, 0.1, _CHROME, flat_pose(0, -0.06, 0.06, math.pi / 2)),
}
FAUCET = _object(
    solid("box", (0.12, 0.02, 0.02), (0.25, 0.3, 0.4), -0.045, 0, 0.134),
    1.0,
    markings=[solid("cylinder", (0.036, 0.026), _CHROME, 0.045, 0, 0)],
    joint=ObjectJoint(
        kind="hinge", axis=np.array([0, 0, -1.0]), anchor=np.array([0.045, 0, 0]), travel=1.4
    ),
)
