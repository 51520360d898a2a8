"""Surfaces and light, drawn at random. The unfamiliar ones are kept out of all training."""

import colorsys
import math
from collections.abc import Callable

import numpy as np

from motorium.core.fields import Floats
from motorium.hardware.sim.look import TEXELS, Colour, Look

Random = np.random.Generator

CABINET = (0.42, 0.55, 0.6)

_U, _V = np.mgrid[:TEXELS, :TEXELS] / TEXELS


def clouds(random: Random, detail: float, stretch: float = 1.0) -> Floats:
    """Noise that tiles, from 0 to 1, with about `detail` blotches across."""
    across, along = np.fft.fftfreq(TEXELS, 1 / TEXELS), np.arange(TEXELS // 2 + 1)
    fade = np.exp(-((across[:, None] * stretch) ** 2 + along**2) / detail**2)
    noise = np.fft.irfft2(fade * np.exp(1j * random.uniform(0, math.tau, fade.shape)))
    return (noise - noise.min()) / np.ptp(noise)


def _count(random: Random) -> int:
    return int(random.integers(3, 12))


def _tiles(random: Random) -> Floats:
    count = _count(random)
    return (np.minimum(_U * count % 1, _V * count % 1) < 0.1) * 1.0


def _checks(random: Random) -> Floats:
    count = _count(random) // 2 * 2
    return (np.floor(_U * count) + np.floor(_V * count)) % 2


def _dots(random: Random) -> Floats:
    count = _count(random) + 4
    return (np.hypot(_U * count % 1 - 0.5, _V * count % 1 - 0.5) < 0.25) * 1.0


def _gingham(random: Random) -> Floats:
    count = _count(random)
    return ((_U * count % 1 < 0.5) * 1.0 + (_V * count % 1 < 0.5)) / 2


def _zigzag(random: Random) -> Floats:
    count = _count(random)
    return ((_U * count + np.abs(_V * count % 1 - 0.5) * 1.5) % 1 < 0.5) * 1.0


def _bricks(random: Random) -> Floats:
    count = _count(random) // 2 + 1
    row = _U * 2 * count
    return ((row % 1 < 0.15) | ((_V * count + np.floor(row) / 2) % 1 < 0.08)) * 1.0


Patterns = dict[str, Callable[[Random], Floats]]
FAMILIAR: Patterns = {
    "plain": lambda random: np.zeros_like(_U),
    "wood": lambda random: clouds(random, random.uniform(15, 40), 10),
    "granite": lambda random: (clouds(random, random.uniform(12, 40)) > 0.55).astype(float),
    "marble": lambda random: np.abs(np.sin(9 * clouds(random, random.uniform(2, 6)))),
    "tiles": _tiles,
    "checks": _checks,
    "stripes": lambda random: (_U * _count(random) % 1 < 0.5) * 1.0,
}
UNFAMILIAR: Patterns = {"dots": _dots, "gingham": _gingham, "zigzag": _zigzag, "bricks": _bricks}


def paint(random: Random) -> Colour:
    """A colour that furniture might have."""
    hue = random.uniform(0.03, 0.13) if random.random() < 0.4 else random.random()
    return colorsys.hsv_to_rgb(hue, random.uniform(0, 0.45), random.uniform(0.3, 0.9))


def _surface(random: Random, patterns: Patterns) -> np.ndarray:
    mix = list(patterns.values())[random.integers(len(patterns))](random)
    mix = mix.T if random.random() < 0.5 else mix
    ground, figure = paint(random), paint(random)
    return blend(random.uniform(0.3, 0.9) * mix, ground, figure)


def blend(mix: Floats, ground: Colour, figure: Colour) -> np.ndarray:
    return (255 * (ground + mix[..., None] * np.subtract(figure, ground))).astype(np.uint8)


def draw_look(random: Random, familiar: bool = True) -> Look:
    """Familiar light comes from within 40° of overhead. The other is lower and more coloured."""
    patterns = FAMILIAR if familiar else UNFAMILIAR
    surfaces = {key: _surface(random, patterns) for key in ("worktop", "cabinet", "wall", "floor")}
    slant = math.radians(random.uniform(0, 40) if familiar else random.uniform(45, 65))
    warmth = random.uniform(-0.1, 0.1) if familiar else random.choice([-1, 1]) * 0.16
    bearing = random.uniform(0, math.tau)

    def lamp(strength: float) -> Colour:
        return strength * (1 + warmth), strength, strength * (1 - warmth)

    level = math.sin(slant)
    return Look(
        ambient=lamp(random.uniform(0.35, 0.6)),
        sun=lamp(random.uniform(0.3, 0.6)),
        sun_direction=(level * math.cos(bearing), level * math.sin(bearing), -math.cos(slant)),
        surfaces=surfaces,
    )


def showroom() -> Look:
    """The look of `motorium run`: an oak worktop and a tiled floor."""
    random = np.random.default_rng(1)
    finishes = {
        "worktop": ("wood", (0.84, 0.7, 0.52), (0.68, 0.52, 0.36)),
        "cabinet": ("plain", CABINET, CABINET),
        "wall": ("tiles", (0.88, 0.89, 0.87), (0.76, 0.78, 0.77)),
        "floor": ("marble", (0.66, 0.68, 0.7), (0.72, 0.74, 0.75)),
    }
    return Look(
        surfaces={
            key: blend(FAMILIAR[name](random), *colours)
            for key, (name, *colours) in finishes.items()
        }
    )
