"""The tables that an arm's cases are set at."""

import math
from typing import Any

from motorium.plugins.l2r.manipulation.workspace import Thing, Triple, Workspace

_RED, _ORANGE, _YELLOW = (0.8, 0.1, 0.1), (0.95, 0.5, 0.1), (0.9, 0.8, 0.15)
_GREEN, _BLUE, _BROWN = (0.1, 0.6, 0.2), (0.1, 0.2, 0.8), (0.45, 0.28, 0.12)
_WHITE, _GREY = (0.95, 0.95, 0.95), (0.6, 0.6, 0.6)


def _loose(x: float, y: float, colour: Triple, size: Triple = (0.06,) * 3, **more: Any) -> Thing:
    return Thing((x, y, size[2] / 2), size, colour, loose=True, **more)


def _jointed(y: float, opening: float = 0.0, hollow: bool = True) -> Thing:
    return Thing((0.7, y, 0.05), (0.2, 0.2, 0.1), _GREY, hollow=hollow, opening=opening)


def _table(things: dict[str, Thing]) -> Workspace:
    return Workspace(things, (0.45, 0.0, 0.3), (), 0.0, shoulder=(0.0, 0.0, 0.33), reach=0.9)


SCENES = {
    "kitchen": _table(
        {
            "apple": _loose(0.45, 0.1, _RED),
            "banana": _loose(0.45, -0.1, _YELLOW, (0.15, 0.04, 0.04)),
            "box": _loose(0.55, 0.0, _BROWN),
            "bowl": _loose(0.45, 0.25, _WHITE, (0.16, 0.16, 0.06), hollow=True),
            "plate": _loose(0.45, -0.25, _WHITE, (0.18, 0.18, 0.02)),
            "drawer": _jointed(0.2),
            "faucet": _jointed(-0.2, hollow=False),
        }
    ),
    "counter": _table(
        {
            "red can": _loose(0.45, 0.2, _RED),
            "blue can": _loose(0.45, 0.07, _BLUE, tilt=math.pi / 2),
            "sponge": _loose(0.45, -0.07, _YELLOW),
            "chocolate bar": _loose(0.45, -0.2, _BROWN, (0.1, 0.04, 0.02)),
            "left drawer": _jointed(0.25),
            "middle drawer": _jointed(0.0, opening=0.5),
            "right drawer": _jointed(-0.25),
        }
    ),
    "desk": _table(
        {
            "green block": _loose(0.45, 0.2, _GREEN),
            "orange block": _loose(0.45, 0.07, _ORANGE),
            "mug": _loose(0.45, -0.07, _BLUE, hollow=True, tilt=math.pi),
            "bottle": _loose(0.45, -0.2, _GREEN, (0.05, 0.05, 0.14)),
            "basket": _loose(0.6, 0.0, _BROWN, (0.2, 0.2, 0.08), hollow=True),
        }
    ),
}
