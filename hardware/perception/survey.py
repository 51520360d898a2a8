"""The first look at the things that have no tags."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from motorium.core.geometry import flat_pose
from motorium.core.scene import SceneObject, Solid
from motorium.core.vision.clouds import View, inverse, moved, placement, pose_of, within_outline
from motorium.core.vision.figure import Figure
from motorium.hardware.perception.clumps import Clump, find_clumps
from motorium.hardware.perception.forms import ON_ITS_SIDE, ROLLED, Shape, fit_shape
from motorium.hardware.perception.naming import Namer
from motorium.hardware.perception.patch import Body
from motorium.hardware.perception.solids import (
    gaps,
    hull_points,
    rows_of,
    solids_of,
    volume,
    with_turn,
)
from motorium.hardware.perception.table import Table

_LAYERS = 3
"""Things that stand on or against each other are taken off a clump one at a time."""
_FITS, _FITS_WELL = 0.6, 0.85
"""How much of a shape the depth must show: for any thing, and for one found among others."""
_LEFT_OVER = 0.1
"""A part of a clump that is smaller than this is a stalk or a handle, and no thing of its own."""
_LONGEST, _LOW, _TOUCHING = 0.45, 0.025, 0.012
"""Metres: of any thing, of a low one, and between two that touch."""
_DENSITY, _DENSITY_OF_WALLS = 750.0, 1500.0
"""In kg/m³: of groceries, and of what plates and bowls are made of."""
_MOST_CUTS = 3
_STANDS_ON_END = ("box", "carton")


@dataclass(frozen=True)
class Find:
    shape: Shape
    clump: Clump
    kind: str = ""
    """Its name, without the number that tells two alike apart."""

    def scene_object(self) -> SceneObject:
        main, *parts = solids_of(self.shape.rows, self.clump.colour)
        density = _DENSITY_OF_WALLS if self.shape.form in ("disc", "hollow") else _DENSITY
        more = {"mass": density * volume(self.shape.rows), "parts": parts}
        return SceneObject.model_validate(dict(main) | more | {"pose": pose_of(self.shape.at)})


@dataclass
class Survey:
    named: dict[str, Find] = field(default_factory=dict)
    obstacles: dict[str, Solid] = field(default_factory=dict)


def survey(
    view: View,
    table: Table,
    known: Sequence[Body],
    robot: Figure,
    namer: Namer,
    taken: Collection[str],
) -> Survey:
    """Of several things with one name, the surest has it, and the others are numbered from 2."""
    clumps = find_clumps(view, table, known, robot)
    finds = _take_apart(clumps, view, table, known, robot) if namer.sought else []
    names = namer(view, [it.clump.points for it in finds], [it.shape for it in finds])
    result, named = Survey(), [(*name, it) for name, it in zip(names, finds, strict=True) if name]
    for kind, _, find in sorted(named, key=lambda it: -it[1]):
        options = (kind if number == 1 else f"{kind} {number}" for number in count(1))
        name = next(it for it in options if it not in result.named and it not in taken)
        shape = _on_end(find.shape) if kind.endswith(_STANDS_ON_END) else find.shape
        result.named[name] = Find(shape, find.clump, kind)
    things = [(it.shape.rows, it.shape.at) for it in result.named.values()]
    rest = find_clumps(view, table, [*known, *things], robot) if things else clumps
    free = (name for number in count(1) if (name := f"obstacle {number}") not in taken)
    result.obstacles = dict(zip(free, _obstacles(rest, result.named.values(), table), strict=False))
    return result


def _take_apart(
    clumps: list[Clump], view: View, table: Table, known: Sequence[Body], robot: Figure
) -> list[Find]:
    finds: list[Find] = []
    for layer in range(_LAYERS):
        bodies = [*known, *((it.shape.rows, it.shape.at) for it in finds)]
        if layer:
            clumps = [it for it in find_clumps(view, table, bodies, robot) if _within(it, clumps)]
        tried = [find for clump in clumps for find in _fits(clump, view, table, bodies)]
        good = [it for it in tried if it.shape.evidence.agrees > (_FITS_WELL if layer else _FITS)]
        finds += [replace(it, clump=it.clump.part(it.shape.rows, it.shape.at)) for it in good]
        if not (clumps := [it.clump for it in good]):
            break
    return finds


def _fits(clump: Clump, view: View, table: Table, known: Sequence[Body]) -> list[Find]:
    """If no one shape fits, low things may join tall ones, so the two are tried apart."""

    def fitted(clumps: list[Clump]) -> list[Find]:
        small = (it for it in clumps if it.rectangle[3] < _LONGEST)
        return [Find(fit_shape(it, view, table.noise, known), it) for it in small]

    whole = fitted([clump])
    if whole and whole[0].shape.evidence.agrees > _FITS:
        return whole
    tall = clump.points[:, 2] > table.height + _LOW
    return fitted(clump[tall].pieces() + clump[~tall].pieces()) if 0 < tall.mean() < 1 else []


def _within(part: Clump, wholes: list[Clump]) -> bool:
    middle = part.points.mean(axis=0, keepdims=True)
    return any(
        part.area > _LEFT_OVER * it.area and within_outline(middle, it.points)[0] for it in wholes
    )


def _on_end(shape: Shape) -> Shape:
    """A box is upright when its longest side is."""
    halves = shape.rows[0, 1:4]
    if shape.form != "box" or halves[2] > 0.93 * halves.max():
        return shape
    turn = ON_ITS_SIDE if halves[0] > halves[1] else ROLLED
    rows = shape.rows.copy()
    rows[0, 1:4] = halves @ np.abs(turn)
    return replace(shape, rows=rows, at=with_turn(shape.at, shape.at[:3, :3] @ turn))


def _belongs(clump: Clump, find: Find) -> bool:
    """Whether it is over a thing, or is a small part of it that its shape lacks, like a handle."""
    rows, at = find.shape.rows, find.shape.at
    touches = gaps(rows, moved(inverse(at), clump.points)).min() < _TOUCHING
    over = within_outline(clump.points, moved(at, hull_points(rows))).mean() > 0.5
    return bool(over or (touches and clump.area < find.clump.area / 2))


def _obstacles(clumps: list[Clump], things: Collection[Find], table: Table) -> Iterator[Solid]:
    """Boxes that stand on the table. None may reach into a thing, which it would pin down."""
    hulls = [moved(it.shape.at, hull_points(it.shape.rows)) for it in things]
    taken = np.vstack([np.empty((0, 3)), *hulls])
    pending = [(it, 0) for it in clumps if not any(_belongs(it, thing) for thing in things)]
    while pending:
        clump, cuts = pending.pop(0)
        x, y, yaw, length, width = clump.rectangle
        height = clump.top - table.height
        pose = flat_pose(x, y, table.height + height / 2, yaw)
        size = (max(length, _TOUCHING), max(width, _TOUCHING), height)
        box = Solid(shape="box", size=size, pose=pose, colour=tuple(clump.colour.round(2)))
        if (gaps(rows_of(box), moved(inverse(placement(pose)), taken)) > _TOUCHING / 2).all():
            yield box
        elif cuts < _MOST_CUTS:
            ahead = (clump.points[:, :2] - [x, y]) @ [np.cos(yaw), np.sin(yaw)] > 0
            pending += [(it, cuts + 1) for it in clump[ahead].pieces() + clump[~ahead].pieces()]
