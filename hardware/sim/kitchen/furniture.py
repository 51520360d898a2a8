"""A counter with three drawers, in the frame of an arm that works at it.

The arm's mount is the origin, the worktop is the plane z = 0, and x runs away from the arm.
"""

from collections.abc import Mapping

import numpy as np

from motorium.core.geometry import flat_pose
from motorium.core.scene import ObjectJoint, SceneObject, Solid
from motorium.hardware.sim.kitchen.things import solid
from motorium.hardware.sim.look import Colour

HEIGHT = 0.75
FRONT, BACK, MIDDLE, WIDTH = 0.45, 0.87, 0.12, 0.76
AREA = np.array([[0.505, MIDDLE - 0.27], [0.705, MIDDLE + 0.27]])
"""The corners of the part on which things are put. The arms reach no further, pointing down."""

DRAWERS = {"left drawer": MIDDLE + 0.215, "middle drawer": MIDDLE, "right drawer": MIDDLE - 0.215}
LANDINGS = (MIDDLE, MIDDLE + 0.215, MIDDLE - 0.215)
"""Where along the front edge things are set down, in order of choice."""
TRAVEL = 0.18
DRAWER_FLOOR = -0.09
KNOB = np.array([-0.145, 0.0, 0.05])
"""Where a drawer is gripped, in the frame of its floor."""

_DEPTH, _SPAN, _SIDE, _BOARD = 0.21, 0.2, 0.072, 0.01
_GREY = (0.6, 0.6, 0.6)


def counter(with_drawers: bool) -> dict[str, Solid]:
    """The worktop, what holds it up, and the wall behind."""
    depth, centre = BACK - FRONT, (FRONT + BACK) / 2
    under = HEIGHT - (0.11 if with_drawers else 0.014)
    size = (depth - 0.02, WIDTH - 0.02, under) if with_drawers else (0.08, 0.08, under)
    return {
        "worktop": solid("box", (depth, WIDTH, 0.014), _GREY, centre, MIDDLE, -0.007),
        "cabinet": solid("box", size, _GREY, centre, MIDDLE, under / 2 - HEIGHT),
        "wall": solid("box", (0.04, 1.5, HEIGHT + 0.45), _GREY, BACK + 0.02, MIDDLE, -0.15),
    }


def stand() -> dict[str, Solid]:
    """What a fixed arm is bolted to, and the floor around it."""
    dark = (0.25, 0.27, 0.3)
    return {
        "stand": solid("box", (0.2, 0.2, HEIGHT), dark, 0, 0, -HEIGHT / 2 - 0.001),
        "floor": solid("box", (12, 12, 0.1), _GREY, 0.5, 0, -HEIGHT - 0.05),
    }


def drawers(openings: Mapping[str, float], colour: Colour) -> dict[str, SceneObject]:
    up, ahead, aside = (_SIDE + _BOARD) / 2, (_DEPTH - _BOARD) / 2, (_SPAN - _BOARD) / 2
    lining = (0.82, 0.78, 0.7)
    parts = (
        solid("box", (_BOARD, _SPAN, _SIDE), colour, -ahead, 0, up),
        solid("box", (_BOARD, _SPAN, _SIDE), lining, ahead, 0, up),
        *(solid("box", (_DEPTH - 0.02, _BOARD, _SIDE), colour, 0, y, up) for y in (-aside, aside)),
        solid("box", (0.054, 0.024, 0.024), (0.8, 0.65, 0.25), KNOB[0] + 0.012, 0, KNOB[2]),
    )
    return {
        name: SceneObject(
            shape="box",
            size=(_DEPTH, _SPAN, _BOARD),
            colour=lining,
            mass=0.8,
            pose=flat_pose(FRONT + _DEPTH / 2, y, DRAWER_FLOOR - _BOARD / 2),
            parts=parts,
            joint=ObjectJoint(
                kind="slide", axis=np.array([-1.0, 0, 0]), travel=TRAVEL, opening=openings[name]
            ),
        )
        for name, y in DRAWERS.items()
    }


def drawer_centre(name: str, opening: float) -> np.ndarray:
    """The middle of the part of a drawer's floor that is open to the sky."""
    return np.array([FRONT - opening * TRAVEL / 2, DRAWERS[name], DRAWER_FLOOR])


def landing(y: float) -> np.ndarray:
    """Where things are set down, near the front edge."""
    return np.array([FRONT + 0.075, y, 0.0])
