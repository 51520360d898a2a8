"""Pictures for the surfaces of things."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from motorium.hardware.sim.home.meshes import Picture
from motorium.hardware.sim.kitchen.looks import blend, clouds
from motorium.hardware.sim.look import TEXELS, Colour

_ALONG, _AROUND = np.mgrid[:TEXELS, :TEXELS] / TEXELS


def darker(colour: Colour, share: float = 0.6) -> Colour:
    return colour[0] * share, colour[1] * share, colour[2] * share


def mottled(ground: Colour, figure: Colour, detail: float, streaks: float = 1.0) -> Picture:
    return blend(clouds(np.random.default_rng(0), detail, streaks) ** 2, ground, figure)


def wood(colour: Colour) -> Picture:
    return mottled(colour, darker(colour, 0.7), 40, 8).transpose(1, 0, 2).copy()


def steel(colour: Colour) -> Picture:
    """With the bands that a room leaves on polished metal."""
    bands = 0.5 + 0.3 * np.sin(4 * np.pi * _AROUND) + 0.2 * np.sin(14 * np.pi * _AROUND + 1)
    return blend(bands, colour, darker(colour, 0.5))


def wicker(colour: Colour) -> Picture:
    strand = _ALONG * 24
    weave = np.abs(np.sin(np.pi * (_AROUND * 14 + np.floor(strand) / 2)))
    return blend(1 - np.sqrt(weave * np.abs(np.sin(np.pi * strand))), colour, darker(colour, 0.25))


def banded(ground: Colour, figure: Colour, *bands: tuple[float, float]) -> Picture:
    """Bands are shares of the way down the picture."""
    return blend(np.any([(a <= _ALONG) & (b > _ALONG) for a, b in bands], 0) * 1.0, ground, figure)


def hollow(colour: Colour) -> Picture:
    """For the inside of a vessel, with the shade that its wall casts."""
    shade = np.sin(np.pi * _ALONG**1.3) * (0.75 + 0.25 * np.sin(2 * np.pi * _AROUND))
    return blend(shade, colour, darker(colour, 0.62))


def checked(ground: Colour, figure: Colour) -> Picture:
    return blend(((_ALONG * 6 % 1 < 0.45) * 1.0 + (_AROUND * 6 % 1 < 0.45)) / 2, ground, figure)


def swirled(ground: Colour, figure: Colour) -> Picture:
    """A drink's label: a ribbon, and a brand that is no word."""
    ribbon = np.abs(_ALONG - 0.68 - 0.06 * np.sin(4 * np.pi * _AROUND)) < 0.035
    picture = Image.fromarray(blend(ribbon * 1.0, ground, figure))
    ink, font = tuple(int(255 * part) for part in figure), ImageFont.load_default(26)
    for x in (0.25, 0.75):
        ImageDraw.Draw(picture).text((x * TEXELS, 0.4 * TEXELS), "Zilo", ink, font, anchor="mm")
    return np.asarray(picture)
