"""Household things. Each comes as the one that is filmed, or with `other` as one that never is."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from motorium.core.geometry import flat_pose
from motorium.core.scene import Solid
from motorium.hardware.sim.home import finishes
from motorium.hardware.sim.home.finishes import banded, darker, mottled, steel, wood
from motorium.hardware.sim.home.meshes import Mesh, arc, ball, disc, lathe, slab, tube
from motorium.hardware.sim.home.parts import Part, Thing, box, cylinder, vessel

_WHITE, _BLACK, _SILVER = (0.95, 0.95, 0.93), (0.07, 0.07, 0.08), (0.86, 0.87, 0.9)
_BROWN, _LEAF = (0.28, 0.17, 0.08), (0.16, 0.45, 0.12)


def _loose(
    solids: list[Solid], meshes: list[Mesh], mass: float, *sizes: float, **more: object
) -> Thing:
    radius, height = sizes
    return Thing({"": Part(solids, meshes, mass)}, radius, height, **more)  # type: ignore[arg-type]


def _up(height: float) -> np.ndarray:
    return np.array([0, 0, height])


def _fruit(meshes: list[Mesh], radius: float) -> Thing:
    solid = Solid(shape="sphere", size=(2 * radius,), pose=flat_pose(0, 0, radius))
    return _loose([solid], meshes, 0.12, radius, 2 * radius, grip=_up(radius), width=2 * radius)


def apple(other: bool) -> Thing:
    skin = (
        ((0.5, 0.72, 0.12), (0.8, 0.82, 0.25)) if other else ((0.72, 0.05, 0.06), (0.9, 0.5, 0.15))
    )
    outline = [(0, 4), (9, 0), (18, 4), (26, 15), (30.5, 30), (30.5, 41), (26, 52), (19, 58)]
    outline += [(12, 59), (6, 57), (0, 52)]
    body = lathe([(r / 1000, z / 1000) for r, z in outline], mottled(*skin, 25, 6), 0.6)
    leaf = replace(leaf := ball(0.012, _LEAF), grid=leaf.grid * [1, 0.5, 0.12])
    stalk = disc(0.0018, 0, 0.02, _BROWN).at(0, 0, 0.052, (10, 0, 0))
    return _fruit([body, stalk, leaf.at(0.011, 0, 0.066, (0, -20, 0))], 0.03)


def orange(other: bool) -> Thing:
    peel = ball(0.033, mottled((1, 0.52, 0.03), (0.9, 0.38, 0), 60)).at(0, 0, 0.033)
    return _fruit([peel, disc(0.003, 0.064, 0.067, _LEAF)], 0.033)


def banana(other: bool) -> Thing:
    colour, bend = ((0.8, 0.82, 0.2), 0.14) if other else ((0.97, 0.8, 0.14), 0.11)
    peel = np.minimum(
        mottled(colour, darker(colour, 0.8), 20, 8), banded((1, 1, 1), _BROWN, (0, 0.07), (0.96, 1))
    )
    radii = np.array([3, 5, 6, 12, 15.5, 17, 17, 17, 17, 16, 13, 7, 1]) / 1000
    body = tube(arc(bend, math.degrees(0.19 / bend)), radii, peel).at(0, -bend, 0.017, (0, 0, 90))
    solids = [box((0.06, 0.032, 0.032), 0, 0, 0.016)]
    turn = 0.052 / bend
    for side in (-1, 1):
        place = side * bend * math.sin(turn), bend * (math.cos(turn) - 1)
        solids.append(box((0.05, 0.026, 0.028), *place, 0.014, -side * turn))
    return _loose(solids, [body], 0.12, 0.09, 0.034, grip=_up(0.019), width=0.034)


def can(other: bool) -> Thing:
    label = finishes.swirled((0.05, 0.5, 0.2) if other else (0.8, 0.04, 0.08), _WHITE)
    top = [(0.028, 0.094), (0.0235, 0.103), (0.0242, 0.106), (0.0225, 0.106), (0.0215, 0.102)]
    meshes = [
        lathe([(0.028, 0.007), (0.028, 0.094)], label, 0.7),
        lathe([(0, 0), (0.023, 0), (0.028, 0.007)], _SILVER),
        lathe([*top, (0.02, 0.102), (0, 0.102)], steel(_SILVER), 0.8),
        slab((0.02, 0.011, 0.002), darker(_SILVER, 0.7), 0.005).at(-0.003, 0, 0.103),
        slab((0.011, 0.014, 0.001), _BLACK, 0.005).at(0.012, 0, 0.1025),
    ]
    solids = [cylinder(0.028, 0, 0.105)]
    return _loose(solids, meshes, 0.05, 0.03, 0.105, grip=_up(0.08), width=0.056)


def sponge(other: bool) -> Thing:
    foam, pad = (
        ((0.3, 0.65, 0.95), (0.08, 0.15, 0.4)) if other else ((1, 0.85, 0.15), (0.08, 0.4, 0.2))
    )
    meshes = [
        slab((0.09, 0.054, 0.028), mottled(foam, darker(foam, 0.55), 70), 0.004, 0).at(0, 0, 0.014),
        slab((0.09, 0.054, 0.01), mottled(pad, darker(pad, 0.4), 70), 0.003, 0).at(0, 0, 0.032),
    ]
    solids = [box((0.09, 0.054, 0.037), 0, 0, 0.0185)]
    return _loose(solids, meshes, 0.04, 0.053, 0.037, grip=_up(0.024), width=0.054)


def cloth(other: bool) -> Thing:
    weave = finishes.checked(_WHITE, (0.75, 0.1, 0.12) if other else (0.1, 0.25, 0.7))
    return Thing({}, 0.09, 0.04, grip=_up(0.02), width=0.012, weave=weave)


def bowl(other: bool) -> Thing:
    glaze = (0.85, 0.55, 0.25) if other else (0.2, 0.4, 0.7)
    outside = [(0, 0), (0.04, 0), (0.042, 0.006), (0.066, 0.02), (0.081, 0.043), (0.086, 0.07)]
    inside = [(0.086, 0.07), (0.082, 0.07), (0.077, 0.044), (0.062, 0.021), (0.04, 0.008)]
    meshes = [
        lathe(outside, glaze, 0.6),
        lathe([*inside, (0, 0.006)], finishes.hollow(_WHITE), 0.6),
    ]
    return _loose(vessel(0.055, 0.086, 0.07), meshes, 0.5, 0.088, 0.07, floor=0.006)


def plate(other: bool) -> Thing:
    ground, rim = ((0.7, 0.85, 0.8), _WHITE) if other else (_WHITE, (0.15, 0.25, 0.6))
    top = [
        (0.108, 0.016),
        (0.106, 0.018),
        (0.082, 0.013),
        (0.072, 0.007),
        (0.066, 0.006),
        (0, 0.006),
    ]
    meshes = [
        lathe([(0, 0), (0.07, 0), (0.108, 0.016)], ground),
        lathe(top, banded(ground, rim, (0.92, 0.97), (0.78, 0.8)), 0.6),
    ]
    return _loose(vessel(0.075, 0.105, 0.014), meshes, 0.5, 0.108, 0.018, floor=0.006)


def basket(other: bool) -> Thing:
    cane = (0.55, 0.36, 0.22) if other else (0.88, 0.7, 0.42)
    outline = [(0.05, 0), (0.085, 0), (0.11, 0.09), (0.104, 0.09), (0.08, 0.006), (0, 0.006)]
    handle = tube(arc(0.03, 200), 0.005, darker(cane, 0.8))
    meshes = [
        lathe(outline, finishes.wicker(cane), 0),
        tube(arc(0.107, 360, 25), 0.007, mottled(cane, darker(cane, 0.3), 50)).at(0, 0, 0.09),
        *(handle.at(x, 0, 0.094, (0, -90, 0)) for x in (-0.104, 0.104)),
    ]
    return _loose(vessel(0.085, 0.11, 0.095), meshes, 0.5, 0.115, 0.095, floor=0.006)


def waste_bin(other: bool) -> Thing:
    shell = (0.15, 0.3, 0.6) if other else (0.5, 0.53, 0.55)
    ribs = np.repeat(banded(shell, darker(shell, 0.7), (0, 0.4))[::16].transpose(1, 0, 2), 1, 0)
    bag = mottled(_BLACK, (0.35, 0.35, 0.38), 25, 3)
    meshes = [
        lathe([(0, 0), (0.062, 0), (0.078, 0.15)], np.tile(ribs, (1, 16, 1)), 0.4),
        lathe(
            [(0.076, 0.118), (0.082, 0.15), (0.076, 0.153), (0.059, 0.008), (0, 0.006)], bag, 0.7
        ),
    ]
    return _loose(vessel(0.062, 0.08, 0.152), meshes, 0.6, 0.083, 0.152, floor=0.006)


def _cookware(other: bool) -> np.ndarray:
    return steel((0.9, 0.5, 0.3) if other else _SILVER)


def pot(other: bool) -> Thing:
    outside = [(0, 0), (0.07, 0), (0.076, 0.006), (0.076, 0.076), (0.082, 0.08)]
    inside = [(0.082, 0.08), (0.073, 0.079), (0.073, 0.01), (0.066, 0.006), (0, 0.006)]
    handle = tube(arc(0.028, 200), 0.005, _BLACK)
    meshes = [
        lathe(outside, _cookware(other), 0.9),
        lathe(inside, steel(darker(_SILVER, 0.75)), 0.9),
        *(handle.at(x * 0.076, 0, 0.066, (0, 0, 90 - 90 * x)) for x in (-1, 1)),
    ]
    return _loose(vessel(0.078, 0.079, 0.08), meshes, 0.9, 0.105, 0.08, floor=0.006)


def lid(other: bool) -> Thing:
    dome = [(0, 0), (0.083, 0), (0.083, 0.003), (0.074, 0.004), (0.06, 0.011), (0.03, 0.017)]
    knob = [
        (0.011, 0.016),
        (0.011, 0.028),
        (0.018, 0.036),
        (0.018, 0.048),
        (0.012, 0.052),
        (0, 0.052),
    ]
    meshes = [lathe([*dome, (0, 0.018)], _cookware(other), 0.9), lathe(knob, _BLACK, 0.5)]
    solids = [
        cylinder(0.083, 0, 0.008),
        cylinder(0.04, 0.008, 0.016),
        cylinder(0.017, 0.016, 0.052),
    ]
    return _loose(solids, meshes, 0.12, 0.085, 0.052, grip=_up(0.04), width=0.036)


def board(other: bool) -> Thing:
    grain = wood((0.5, 0.3, 0.16) if other else (0.85, 0.63, 0.36))
    meshes = [
        slab((0.24, 0.17, 0.016), grain, 0.012).at(0, 0, 0.008),
        slab((0.07, 0.045, 0.016), grain, 0.012).at(0.14, 0, 0.008),
        disc(0.008, 0.015, 0.0165, _BROWN).at(0.155, 0, 0),
    ]
    solids = [box((0.24, 0.17, 0.016), 0, 0, 0.008)]
    return _loose(solids, meshes, 1.2, 0.15, 0.016, floor=0.016)


def drawer(other: bool) -> Thing:
    paint = (0.9, 0.9, 0.86) if other else (0.6, 0.38, 0.2)
    front, pine = wood(darker(paint, 0.88)), (0.88, 0.76, 0.55)
    knob = [(0.008, 0), (0.008, 0.018), (0.015, 0.026), (0.016, 0.038), (0.01, 0.044), (0, 0.045)]
    pull = lathe(knob, _BLACK if other else (0.85, 0.7, 0.3), 0.7)
    carcass = [
        box((0.16, 0.2, 0.078), 0, 0, 0.039),
        box((0.17, 0.21, 0.012), 0, 0, 0.164),
        *(box((0.16, 0.01, 0.08), 0, y, 0.118) for y in (-0.095, 0.095)),
        box((0.008, 0.2, 0.08), 0.076, 0, 0.118),
    ]
    tray = [
        box((0.15, 0.172, 0.006), -0.007, 0, 0.085),
        *(box((0.15, 0.006, 0.06), -0.007, y, 0.112) for y in (-0.083, 0.083)),
        box((0.006, 0.172, 0.06), 0.065, 0, 0.112),
    ]
    face = box((0.012, 0.186, 0.07), -0.093, 0, 0.118)
    fixed = [_drawn(it, wood(paint)) for it in carcass]
    fixed += [_drawn(face, front).at(0.006, 0, -0.076), pull.at(-0.08, 0, 0.042, (0, -90, 0))]
    moving = [*(_drawn(it, pine) for it in tray), _drawn(face, front)]
    moving.append(pull.at(-0.099, 0, 0.118, (0, -90, 0)))
    handle = box((0.045, 0.03, 0.03), -0.1215, 0, 0.118)
    parts = {
        "": Part([*tray, face, handle], moving, 0.8, (-0.11, 0, 0)),
        "chest": Part(carcass, fixed),
    }
    return Thing(parts, 0.14, 0.17, grip=np.array([-0.13, 0, 0.118]), width=0.03)


def lamp(other: bool) -> Thing:
    metal, linen = (
        ((0.2, 0.3, 0.5), (0.6, 0.72, 0.6)) if other else ((0.7, 0.55, 0.25), (0.75, 0.7, 0.6))
    )
    shade = lathe([(0.068, 0.15), (0.04, 0.25), (0.038, 0.25), (0.066, 0.15)], linen, 0)
    stem = [(0.022, 0.018), (0.008, 0.035), (0.017, 0.07), (0.007, 0.11), (0.007, 0.19)]
    meshes = [
        slab((0.19, 0.11, 0.02), metal, 0.05, 0.6).at(-0.015, 0, 0.01),
        lathe(stem, metal, 0.6).at(0.03, 0, 0),
        replace(shade, glows=True).at(0.03, 0, 0),
        replace(ball(0.02, darker(_WHITE, 0.8)), glows=True).at(0.03, 0, 0.21),
    ]
    solids = [box((0.19, 0.11, 0.01), -0.015, 0, 0.005), cylinder(0.012, 0.01, 0.15, 0.03)]
    solids.append(cylinder(0.058, 0.15, 0.25, 0.03))
    cap = disc(0.019, 0.018, 0.036, _WHITE if other else _BLACK).at(-0.075, 0, 0)
    button = Part([cylinder(0.019, 0.02, 0.036, -0.075)], [cap], 0.02, (0, 0, -0.007))
    parts = {"": button, "stand": Part(solids, meshes)}
    return Thing(parts, 0.115, 0.25, grip=np.array([-0.075, 0, 0.036]))


def toaster(other: bool) -> Thing:
    shell = (0.75, 0.1, 0.1) if other else _SILVER
    bread = mottled((0.95, 0.82, 0.55), (0.7, 0.45, 0.2), 30)
    meshes = [
        slab((0.18, 0.125, 0.125), steel(shell), 0.022, 0.9).at(0, 0, 0.0675),
        slab((0.184, 0.129, 0.018), _BLACK, 0.02).at(0, 0, 0.009),
        slab((0.003, 0.008, 0.075), _BLACK).at(-0.09, 0, 0.075),
        disc(0.011, 0, 0.008, _BLACK).at(-0.089, 0.03, 0.036, (0, -90, 0)),
    ]
    for y in (-0.022, 0.022):
        meshes.append(slab((0.125, 0.024, 0.004), _BLACK).at(0, y, 0.129))
        meshes.append(slab((0.095, 0.07, 0.012), bread, 0.018, 0).at(0, y, 0.13, (90, 0, 0)))
    tab = box((0.042, 0.05, 0.014), -0.113, 0, 0.1)
    lever = Part([tab], [_drawn(tab, _BLACK)], 0.03, (0, 0, -0.045))
    parts = {"": lever, "case": Part([box((0.18, 0.125, 0.13), 0, 0, 0.065)], meshes)}
    return Thing(parts, 0.125, 0.165, grip=np.array([-0.117, 0, 0.107]))


def mug(other: bool) -> Thing:
    glaze = (0.9, 0.75, 0.15) if other else (0.1, 0.5, 0.5)
    meshes = [
        lathe([(0, 0), (0.029, 0), (0.032, 0.004), (0.032, 0.078), (0.031, 0.08)], glaze, 0.6),
        lathe([(0.031, 0.08), (0.028, 0.079), (0.028, 0.06), (0.027, 0.06)], _WHITE),
        disc(0.028, 0.055, 0.062, _BROWN),
        tube(arc(0.023, 200), 0.005, glaze).at(0.033, 0, 0.042, (90, 0, 0)),
    ]
    solids = [cylinder(0.032, 0, 0.08), box((0.028, 0.01, 0.055), 0.046, 0, 0.042)]
    return _loose(solids, meshes, 0.2, 0.055, 0.08, grip=_up(0.058), width=0.064)


def bottle(other: bool) -> Thing:
    glass = (0.35, 0.2, 0.06) if other else (0.1, 0.35, 0.15)
    outline = [(0, 0), (0.025, 0), (0.027, 0.004), (0.027, 0.085), (0.022, 0.103), (0.011, 0.12)]
    meshes = [
        lathe([*outline, (0.01, 0.15)], glass, 0.9),
        lathe([(0.0275, 0.025), (0.0275, 0.075)], finishes.swirled(_WHITE, glass)),
        disc(0.0115, 0.146, 0.16, (0.8, 0.65, 0.2)),
    ]
    solids = [cylinder(0.027, 0, 0.1), cylinder(0.012, 0.1, 0.16)]
    return _loose(solids, meshes, 0.2, 0.03, 0.16, grip=_up(0.08), width=0.054)


def book(other: bool) -> Thing:
    cover = (0.12, 0.3, 0.22) if other else (0.45, 0.1, 0.14)
    meshes = [
        slab((0.15, 0.104, 0.022), _WHITE).at(0, -0.001, 0.014),
        *(slab((0.156, 0.11, 0.003), cover).at(0, 0, z) for z in (0.0015, 0.0265)),
        slab((0.156, 0.005, 0.028), cover).at(0, 0.054, 0.014),
        *(slab((0.007, 0.07, 0.001), (0.9, 0.8, 0.4)).at(x, 0, 0.028) for x in (0.03, 0.045)),
    ]
    solids = [box((0.156, 0.11, 0.028), 0, 0, 0.014)]
    return _loose(solids, meshes, 0.5, 0.095, 0.028, floor=0.028)


def plant(other: bool) -> Thing:
    leaf = replace(leaf := ball(0.035, _LEAF), grid=leaf.grid * [1, 0.35, 0.06] + [0.033, 0, 0])
    meshes = [lathe([(0, 0), (0.024, 0), (0.034, 0.055), (0, 0.05)], (0.72, 0.36, 0.2))]
    meshes += [leaf.at(0, 0, 0.05, (0, -30 - 6 * n, 137 * n)) for n in range(9)]
    return _loose([cylinder(0.032, 0, 0.055)], meshes, 0.3, 0.06, 0.12)


def remote(other: bool) -> Thing:
    solid = box((0.14, 0.042, 0.018), 0, 0, 0.009)
    meshes = [_drawn(solid, (0.13, 0.13, 0.15))]
    for x, y in np.ndindex(5, 2):
        colour = (0.8, 0.1, 0.1) if x == 4 and y else darker(_WHITE, 0.7)
        meshes.append(
            slab((0.012, 0.01, 0.003), colour).at(0.023 * (x - 2), 0.018 * y - 0.009, 0.019)
        )
    return _loose([solid], meshes, 0.1, 0.073, 0.02)


def riser(side: float, height: float, colour: tuple[float, float, float]) -> Thing:
    """A box to stand another thing on."""
    solid = box((side, side, height), 0, 0, height / 2)
    meshes = [_drawn(solid, banded(colour, darker(colour, 0.8), (0.45, 0.52)))]
    return Thing({"": Part([solid], meshes)}, 0.62 * side, height, floor=height)


def _drawn(solid: Solid, finish: tuple[float, float, float] | np.ndarray) -> Mesh:
    x, y, z = solid.size
    return slab((x, y, z), finish).at(*solid.pose[:3])


THINGS: dict[str, Callable[[bool], Thing]] = {
    make.__name__.removeprefix("waste_"): make
    for make in (
        *(apple, banana, can, sponge, cloth, bowl, plate, basket, waste_bin, pot, lid, board),
        *(drawer, lamp, toaster, mug, bottle, orange, book, plant, remote),
    )
}
