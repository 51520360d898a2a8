"""What stands on the counter. Each is posed upright on the plane z = 0."""

from typing import Literal, TypeVar

from motorium.core.fields import Floats
from motorium.core.geometry import compose, flat_pose
from motorium.core.scene import SceneObject, Solid
from motorium.hardware.sim.look import Colour

Shape = Literal["box", "cylinder", "sphere"]
SolidT = TypeVar("SolidT", bound=Solid)

_WHITE, _SILVER = (0.96, 0.96, 0.94), (0.75, 0.77, 0.8)


def solid(shape: Shape, size: tuple[float, ...], colour: Colour, *centre: float) -> Solid:
    return Solid(shape=shape, size=size, colour=colour, pose=flat_pose(*centre))


def moved(shape: SolidT, frame: Floats) -> SolidT:
    return shape.model_copy(update={"pose": compose(frame, shape.pose)})


def _thing(
    shape: Shape, size: tuple[float, ...], colour: Colour, mass: float, *markings: Solid
) -> SceneObject:
    pose = flat_pose(0, 0, size[-1] / 2)
    return SceneObject(
        shape=shape, size=size, colour=colour, mass=mass, pose=pose, markings=markings
    )


def _can(colour: Colour) -> SceneObject:
    band = solid("cylinder", (0.049, 0.014), _WHITE, 0, 0, 0)
    ends = solid("cylinder", (0.024, 0.101), _SILVER, 0, 0, 0)
    return _thing("cylinder", (0.048, 0.1), colour, 0.15, band, ends)


CANS = {
    "red can": _can((0.85, 0.06, 0.08)),
    "green can": _can((0.02, 0.5, 0.2)),
    "blue can": _can((0.08, 0.2, 0.85)),
}
TALL = CANS | {
    "water bottle": _thing(
        "cylinder",
        (0.046, 0.1),
        (0.3, 0.85, 0.95),
        0.15,
        solid("cylinder", (0.022, 0.014), _WHITE, 0, 0, 0.057),
    ),
    "milk carton": _thing(
        "box",
        (0.046, 0.046, 0.1),
        _WHITE,
        0.15,
        solid("box", (0.047, 0.047, 0.024), (0.05, 0.05, 0.08), 0, 0, -0.005),
        solid("box", (0.046, 0.012, 0.008), (0.05, 0.05, 0.08), 0, 0, 0.054),
    ),
}
SHORT = {
    "apple": _thing(
        "sphere",
        (0.056,),
        (0.55, 0.88, 0.15),
        0.12,
        solid("box", (0.005, 0.005, 0.014), (0.3, 0.18, 0.08), 0, 0, 0.03),
    ),
    "orange": _thing("sphere", (0.056,), (1.0, 0.48, 0.02), 0.13),
    "lemon": _thing("sphere", (0.05,), (1.0, 0.92, 0.08), 0.08),
    "plum": _thing("sphere", (0.05,), (0.45, 0.1, 0.65), 0.07),
    "sponge": _thing(
        "box",
        (0.075, 0.044, 0.034),
        (1.0, 0.42, 0.72),
        0.04,
        solid("box", (0.076, 0.045, 0.008), (0.1, 0.3, 0.2), 0, 0, -0.012),
    ),
    "chocolate bar": _thing(
        "box",
        (0.085, 0.038, 0.028),
        (0.33, 0.15, 0.06),
        0.08,
        solid("box", (0.022, 0.039, 0.029), (0.95, 0.75, 0.3), 0, 0, 0),
    ),
    "chip bag": _thing(
        "box",
        (0.078, 0.048, 0.038),
        (0.06, 0.06, 0.1),
        0.05,
        solid("box", (0.03, 0.049, 0.039), (0.95, 0.2, 0.1), 0, 0, 0),
    ),
}
"""These fit in a shut drawer."""
GROCERIES = TALL | SHORT

_STEEL = (0.35, 0.38, 0.45)
DISPENSER = _thing("box", (0.1, 0.06, 0.01), _STEEL, 1.5).model_copy(
    update={
        "parts": (
            *(solid("box", (0.1, 0.024, 0.05), _STEEL, 0, y, 0.03) for y in (-0.018, 0.018)),
            *(solid("box", (0.01, 0.012, 0.05), _STEEL, x, 0, 0.03) for x in (-0.045, 0.045)),
        )
    }
)
NAPKIN = _thing("box", (0.072, 0.008, 0.1), _WHITE, 0.015).model_copy(
    update={"pose": flat_pose(0, 0, 0.06)}
)
"""Folded stiff, and standing in the dispenser's slot."""
JAR = _thing(
    "cylinder",
    (0.078, 0.06),
    (0.7, 0.82, 0.78),
    0.6,
    solid("cylinder", (0.064, 0.002), (0.25, 0.08, 0.12), 0, 0, 0.0295),
)
LID = _thing("cylinder", (0.08, 0.01), (0.72, 0.5, 0.22), 0.08).model_copy(
    update={
        "pose": flat_pose(0, 0, 0.065),
        "parts": (solid("cylinder", (0.028, 0.034), (0.2, 0.12, 0.08), 0, 0, 0.022),),
    }
)
SETS = {
    "napkin": {"dispenser": DISPENSER, "napkin": NAPKIN},
    "lid": {"jar": JAR, "lid": LID},
}
"""Things that come in two pieces, by the piece that is taken off."""
