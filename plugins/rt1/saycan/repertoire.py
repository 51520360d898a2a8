"""What SayCan knows: things, routines of skills, and examples of requests."""

from itertools import product
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from motorium.core.data.files import read_yaml
from motorium.core.fields import Name, Record

GO_TO, DONE = "go to ", "done"
"""The skills that are not RT-1's."""

Step = Annotated[str, Field(pattern=r"^([^{}]|\{(thing|drawer|station)\})+$")]


class Kind(Record):
    words: tuple[Name, ...] = ()
    things: Annotated[tuple[Name, ...], Field(min_length=1)]


class Routine(Record):
    steps: Annotated[tuple[Step, ...], Field(min_length=1)]
    only: Name | None = None
    """The kind of thing that it works for."""
    station: Name | None = None
    """Unless the request names another."""

    def variant(self, thing: str, drawer: str, station: str | None) -> tuple[str, ...]:
        names = {"thing": thing, "drawer": drawer, "station": station or self.station}
        return tuple(step.format(**names) for step in self.steps)


class Examples(Record):
    say: Annotated[tuple[Name, ...], Field(min_length=1)]
    routine: Name | None = None
    """Without one, these are not for SayCan."""
    skill: bool = False
    """Whether they ask for a single skill, and so need no chat model."""
    thing: Name | None = None
    """The thing or kind that they call for, whatever they name."""


class Repertoire(Record):
    things: Annotated[dict[Name, tuple[Name, ...]], Field(min_length=1, max_length=256)]
    """Each thing's other names."""
    kinds: dict[Name, Kind] = Field(default_factory=dict)
    drawers: dict[Name, tuple[Name, ...]] = Field(default_factory=dict)
    routines: dict[Name, Routine]
    examples: Annotated[tuple[Examples, ...], Field(min_length=1)]

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        named = [thing for kind in self.kinds.values() for thing in kind.things]
        named += [routine.only or "" for routine in self.routines.values()]
        named += [examples.thing or "" for examples in self.examples]
        unknown = set(filter(None, named)) - self.things.keys() - self.kinds.keys()
        unknown |= {e.routine for e in self.examples if e.routine} - self.routines.keys()
        if unknown:
            raise ValueError(f"{min(unknown)} is used and not defined")
        return self

    @classmethod
    def load(cls, source: Path) -> Self:
        """`source` is a YAML file, or the name of a shipped one."""
        return read_yaml(cls, source if source.suffix else Path(__file__).parent / f"{source}.yaml")

    def members(self, name: str | None) -> tuple[str, ...]:
        """The things that a thing's or a kind's name stands for. No name stands for all."""
        if name is None:
            return tuple(self.things)
        return self.kinds[name].things if name in self.kinds else (name,)

    def skills(self) -> set[str]:
        """Every step of every routine that RT-1 carries out."""
        return {
            step
            for routine in self.routines.values()
            for thing, drawer in product(self.members(routine.only), self.drawers or ("",))
            for step in routine.variant(thing, drawer, None)
            if not step.startswith(GO_TO)
        }
