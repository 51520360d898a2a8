"""An arm's surroundings at one moment, as the language stages see them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import cast, get_args

from motorium.core import Incompatible, Scene
from motorium.plugins.l2r.manipulation.rewards import PALM, REST, TABLE, Place, Spot

Triple = tuple[float, float, float]


@dataclass(frozen=True)
class Thing:
    """An object or a fixture."""

    position: Triple
    """Of its centre."""
    size: Triple
    """Its extent along the world's axes."""
    colour: Triple
    loose: bool = False
    """It can be picked up."""
    hollow: bool = False
    """Other things can be put in it."""
    tilt: float = 0.0
    """Radians from upright."""
    opening: float | None = None
    """Its fraction open, if it has a joint."""


@dataclass(frozen=True)
class Workspace:
    things: Mapping[str, Thing]
    palm: Triple
    held: tuple[str, ...]
    table_height: float
    shoulder: Triple
    reach: float
    """From the shoulder to the fingertips, at full stretch."""
    heading: float = 0.0
    """The way that the robot faces, anticlockwise from +x."""

    @property
    def usual_lift(self) -> float:
        """How far a thing is lifted if nobody says."""
        return round(0.18 * self.reach, 2)

    def named(self, text: object) -> str:
        """The scene's name for a thing, however it is spaced. Raises ValueError if it has none."""
        names = {_spelt(name): name for name in (PALM, REST, TABLE, *self.things)}
        if not isinstance(text, str):
            raise ValueError("an object's name must be a string")
        key = _spelt(text)
        if name := names.get(key) or names.get(key.removesuffix("_handle")):
            return name
        close = get_close_matches(key, names, n=1)
        movable = [name for name, it in self.things.items() if it.loose or it.opening is not None]
        raise ValueError(
            f"the scene has no {text[:60]!r}"
            + (f"; did you mean {names[close[0]]!r}? It" if close else ". It")
            + f" has {', '.join(movable) or 'nothing that moves'}"
        )

    def place(self, text: object) -> Place:
        """What `apple`, `box_top` or `drawer_center` stands for."""
        try:
            return Place(self.named(text))
        except ValueError:
            name, _, spot = _spelt(str(text)).replace("_centre", "_center").rpartition("_")
            if not name or spot not in get_args(Spot):
                raise
            return Place(self.named(name), cast(Spot, spot))


def check_names(scene: Scene) -> None:
    """Refuse names that a description could not tell apart."""
    taken = {_spelt(name): name for name in (PALM, REST)}
    for name in (
        *scene.fixtures,
        *(() if TABLE in map(_spelt, scene.fixtures) else [TABLE]),
        *scene.objects,
    ):
        if (key := _spelt(name)) in taken:
            raise Incompatible(
                f"l2r cannot tell {name!r} from {taken[key]!r}. Rename it in the scene."
            )
        taken[key] = name


def _spelt(name: str) -> str:
    return re.sub(r"[\s_]+", "_", name.strip().lower())
