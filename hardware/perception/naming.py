"""Names clumps with the detector. One pass sees a sheet of nine, each enlarged."""

import re
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from motorium.core.data.files import parse_yaml, read_text
from motorium.core.fields import Floats, Record
from motorium.core.vision.clouds import View
from motorium.hardware.perception.forms import Form, Shape
from motorium.hardware.perception.solids import hull_points

_TILES, _CONTEXT = 3, 1.45
"""Along a side of the sheet, and a tile's side in lengths of its clump."""
_OVERLAP = 0.4
_SURE = -3.6
"""The least logit that earns a name."""
_LISTED, _ASKED_FOR, _UNHEARD_OF = 2.0, 0.7, -0.7
"""Added to the logit of a name that the lab lists, of a household name that the instruction uses,
and of one that only the instruction gives."""

_MENTION = re.compile(
    r"\b(?:the|an?|my|that|this)\s+((?:[a-z-]+ +){0,2}?[a-z-]+)"
    r"(?= *(?:$|[^a-z -]|(?:in|into|inside|on|onto|to|up|upright|upside|down|over|under|and|then|"
    r"from|off|out|at|by|with|next|near|beside|behind|back|away|here|there|so|for|please)\b))"
    r"|[\"']([a-z][a-z _-]{1,30})[\"']",
    re.MULTILINE,
)
_NOT_THINGS = frozenset(
    [
        "air",
        "arm",
        "bit",
        "centre",
        "center",
        "edge",
        "finger",
        "gripper",
        "ground",
        "hand",
        "left",
        "little",
        "middle",
        "one",
        "palm",
        "right",
        "robot",
        "side",
        "table",
        "tool",
        "top",
        "way",
    ]
)
_MOST_MENTIONS = 8


class _Kind(Record):
    forms: tuple[Form, ...]
    longest: float
    called: str | None = None

    def may_be(self, shape: Shape) -> bool:
        longest = np.ptp(hull_points(shape.rows), axis=0).max()
        return shape.form in self.forms and longest <= self.longest


@cache
def household() -> dict[str, _Kind]:
    path = Path(__file__).with_name("household.yaml")
    return {name: _Kind(**it) for name, it in parse_yaml(read_text(path), path).items()}


def mentioned(instruction: str, known: Collection[str]) -> list[str]:
    """The things that an instruction speaks of, other than by a known name."""
    phrases = ("".join(match).replace("_", " ") for match in _MENTION.findall(instruction.lower()))
    new = (
        phrase
        for phrase in phrases
        if phrase.split()[-1] not in _NOT_THINGS
        and not any(f" {phrase}".endswith(f" {name.lower()}") for name in known)
    )
    return list(dict.fromkeys(new))[:_MOST_MENTIONS]


class Namer:
    """Every household name competes, so that a thing does not take a name just for being sought."""

    def __init__(self, listed: Sequence[str] | None, instruction: str, taken: Collection[str]):
        """`taken` are the names of tagged things."""
        own = household() if listed is None else listed
        asked = mentioned(instruction, [*own, *taken]) if own else []
        self.sought = [name for name in dict.fromkeys([*own, *asked]) if name not in taken]
        self._names = list(dict.fromkeys([*self.sought, *household()]))
        self._starts = np.zeros(len(self._names))
        for index, name in enumerate(self.sought):
            if name not in own:
                self._starts[index] = _UNHEARD_OF
            elif listed is not None:
                self._starts[index] = _LISTED
            elif re.search(rf"\b{name}s?\b", instruction.lower()):
                self._starts[index] = _ASKED_FOR

    def __call__(
        self, view: View, clumps: Sequence[Floats], shapes: Sequence[Shape]
    ) -> list[tuple[str, float] | None]:
        """For the points of each clump, its name and how sure that is, if it is a thing sought."""
        if not clumps:
            return []
        kinds = [household().get(name) for name in self._names]
        words = [
            (kind and kind.called) or name for kind, name in zip(kinds, self._names, strict=True)
        ]
        named: list[tuple[str, float] | None] = []
        for logits, shape in zip(likenesses(view, clumps, words), shapes, strict=True):
            fitting = [kind is None or kind.may_be(shape) for kind in kinds]
            scores = np.where(fitting, logits + self._starts, -np.inf)
            name, score = self._names[scores.argmax()], float(scores.max())
            named.append((name, score) if score > _SURE and name in self.sought else None)
        return named


def likenesses(view: View, clumps: Sequence[Floats], names: Sequence[str]) -> Floats:
    """The detector's logit for each clump and name."""
    from motorium.hardware.perception.detector import SIDE, detector

    texts = [f"a photo of a {name.replace('_', ' ')}" for name in names]
    tile, rows = SIDE // _TILES, []
    for start in range(0, len(clumps), _TILES**2):
        sheet, outlines = np.full((SIDE, SIDE, 3), 128, np.uint8), []
        for index, points in enumerate(clumps[start : start + _TILES**2]):
            pixels, (y, x) = view.project(points)[0], tile * np.array(divmod(index, _TILES))
            low, high = pixels.min(axis=0), pixels.max(axis=0)
            middle, side = (low + high) / 2, max(round(_CONTEXT * (high - low).max()), 8)
            crop = cv2.getRectSubPix(view.rgb, (side, side), middle.tolist())
            how = cv2.INTER_AREA if side > tile else cv2.INTER_CUBIC
            sheet[y : y + tile, x : x + tile] = cv2.resize(crop, (tile, tile), interpolation=how)
            outlines.append(
                (((np.array([low, high]) - middle) / side + 0.5) * tile + [x, y]).ravel()
            )
        boxes, logits = detector()(sheet, texts)
        usual = logits.mean(axis=0)  # Some words score high, or low, whatever a box holds.
        logits += np.median(usual) - usual
        rows += [
            logits[_overlaps(boxes, it) > _OVERLAP].max(axis=0, initial=-99) for it in outlines
        ]
    return np.reshape(rows, (len(clumps), len(names)))


def _overlaps(boxes: Floats, box: Floats) -> Floats:
    """Intersection over union."""
    sides = np.minimum(boxes[:, 2:], box[2:]) - np.maximum(boxes[:, :2], box[:2])
    shared = sides.clip(0).prod(axis=1)
    return shared / (
        (boxes[:, 2:] - boxes[:, :2]).prod(axis=1) + (box[2:] - box[:2]).prod() - shared
    )
