"""Which of the scene's things a phrase such as "the other red tin" means."""

import colorsys
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from motorium.plugins.l2r.language.builtin.arm.kinds import KINDS
from motorium.plugins.l2r.language.builtin.frames import Unclear
from motorium.plugins.l2r.language.builtin.reading.encoder import Pretrained
from motorium.plugins.l2r.manipulation.rewards import TABLE
from motorium.plugins.l2r.manipulation.workspace import Thing, Workspace

_HUES = {"red": 15, "orange": 42, "yellow": 70, "green": 170, "blue": 260, "purple": 300}
_HUES |= {"pink": 340}
"""The hue in degrees at which each colour ends."""
_COLOURS = {*_HUES, "brown", "white", "grey", "black"}
_SAME = {"gray": "grey", "centre": "middle", "center": "middle", "central": "middle"}
_SAME |= {"leftmost": "left", "rightmost": "right", "upper": "top", "lower": "bottom"}
_SAME |= {"shut": "closed", "fallen": "lying", "side": "lying", "standing": "upright"}
_PLACINGS = {"left", "right", "middle", "top", "bottom"}
_STATES: dict[str, Callable[[Thing], bool]] = {
    "open": lambda it: bool(it.opening and it.opening > 0.05),
    "closed": lambda it: it.opening is not None and it.opening <= 0.05,
    "upright": lambda it: it.tilt < math.pi / 4,
    "lying": lambda it: math.pi / 4 <= it.tilt < 3 * math.pi / 4,
    "upside": lambda it: it.tilt >= 3 * math.pi / 4,
}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_ANYTHING = {"one", "ones", "thing", "things", "object", "objects", "item", "items", "it", "other"}
_QUALITIES = {*_COLOURS, *_PLACINGS, *_STATES, *_ORDINALS}
_IGNORED = {"the", "a", "an", "that", "this", "my", "your", "handle", "knob", "piece", "pieces"}
_DENIALS = {"not", "isn't", "isnt"}
_LINKS = _DENIALS | {"of", "on", "in", "that's", "which", "with", "is", "lying", "standing", "to"}
_AFTER_A_NAME = "and|then|to|by|in|into|on|onto|up|down|over|next|beside|behind|out|please"
_SPELT_ALIKE, _MEANT_ALIKE = 0.8, 0.68
_KIND_NAMES = {name for kind in KINDS for name in kind}


class Mentions:
    def __init__(self, workspace: Workspace, pretrained: Pretrained) -> None:
        self._space, self._pretrained = workspace, pretrained

    def candidates(self, phrase: str, things: Mapping[str, Thing]) -> list[str]:
        """Every thing that fits the phrase. Raises Unclear if there is none."""
        said = _words(phrase.replace("hand side", "").replace(" hand ", " "))
        if exact := [name for name in things if _words(name) == said]:
            return exact
        said = [self._spelt(word, things) for word in said if word not in _IGNORED]
        while said and said[0] in _LINKS - {"lying", "standing"}:
            said.pop(0)
        head = next((said[:at] for at, word in enumerate(said) if at and word in _LINKS), said)
        said, head = ([_SAME.get(word, word) for word in part] for part in (said, head))
        nouns = [w for w in head if w not in {*_QUALITIES, *_ANYTHING, "down"}]
        if head == ["orange"]:
            nouns, said = head, []
        movable = {n: it for n, it in things.items() if it.loose or it.opening is not None}
        named = self._named(nouns, movable) if nouns else list(movable)
        if not named and any(kind[0] == TABLE and nouns[-1] in kind for kind in KINDS if nouns):
            return [TABLE]
        named = named or (self._named(nouns, things) if nouns else [])
        for before, word in pairwise(["", *said]):
            fitting = self._narrowed(named, word, things)
            named = [name for name in named if (name in fitting) != (before in _DENIALS)]
        if not named:
            listed = ", ".join(movable) or "nothing that moves"
            raise Unclear(f"the scene has no {phrase[:60]!r}; it has {listed}")
        return named

    def _spelt(self, word: str, things: Mapping[str, Thing]) -> str:
        """The word as the scene or the list of kinds spells it, and in the singular."""
        local = {part for name in things for part in _words(name)}
        known = {*_ORDINALS, *local, *_KIND_NAMES, *_COLOURS, *_PLACINGS, *_SAME, *_ANYTHING}
        for form in (word, word.removesuffix("s"), word.removesuffix("es")):
            if form in known:
                return form
        near = local | {name for kind in KINDS if kind[0] in local for name in kind}
        near = local if self._pretrained.is_word(word) else near | _COLOURS | _PLACINGS
        # A real word is a slip only if it is very near: a "bowel", but not a "pan" for a can.
        least = _SPELT_ALIKE + 0.08 if self._pretrained.is_word(word) else _SPELT_ALIKE - 0.07
        likeness, best = max(((_likeness(word, name), name) for name in near), default=(0, ""))
        return best if likeness >= least else word

    def _named(self, nouns: Sequence[str], things: Mapping[str, Thing]) -> list[str]:
        """By the name's own words, then by another word for its kind, then by meaning."""
        noun, compound = nouns[-1], " ".join(nouns[-2:])
        names = {name: _words(_numbered(name)[0]) or [name] for name in things}
        found = [name for name, parts in names.items() if noun in parts]
        found = [name for name in found if names[name][-1] == noun] or found
        kinds = [kind[0] for kind in KINDS if compound in kind]
        if not kinds and {*nouns[:-1]}:  # A golf ball is not the tennis ball.
            found = [
                n
                for n in found
                if {*nouns[:-1]} & {*names[n]} or {*names[n]} <= {noun, *_QUALITIES}
            ]
            if not found and any(noun in parts for parts in names.values()):
                return []
        kinds = kinds or [kind[0] for kind in KINDS if noun in kind]
        found = found or [
            name
            for name, parts in names.items()
            if any(parts[-len(kind.split()) :] == kind.split() for kind in kinds)
        ]
        if not found and not kinds and names:
            meant = self._pretrained.meaning(noun)
            heads = {name: self._pretrained.meaning(" ".join(names[name][-1:])) for name in names}
            scores = {name: float(meant @ head) for name, head in heads.items()}
            least = max(_MEANT_ALIKE, *scores.values())
            found = [name for name, score in scores.items() if score >= least]
        most = max((len({*nouns} & {*names[name]}) for name in found), default=0)
        return [name for name in found if len({*nouns} & {*names[name]}) == most]

    def _narrowed(self, names: list[str], word: str, things: Mapping[str, Thing]) -> list[str]:
        if word in _COLOURS:
            return [
                name
                for name in names
                if word in (_COLOURS & {*_words(name)} or _colours(things[name].colour))
            ]
        if spelt := [name for name in names if word in _words(name)]:
            return spelt if word in _PLACINGS else names
        if word in _ORDINALS:
            return [name for name in names if _numbered(name)[1] == _ORDINALS.index(word) + 1]
        if word in _STATES:
            return [name for name in names if _STATES[word](things[name])] or names
        if word in _PLACINGS:
            if any(_PLACINGS & {*_words(name)} for name in names):
                return []
            return self._placed(names, word, things)
        return names

    def _placed(self, names: list[str], word: str, things: Mapping[str, Thing]) -> list[str]:
        def leftward(name: str) -> float:
            x, y, z = things[name].position
            sideways = y * math.cos(self._space.heading) - x * math.sin(self._space.heading)
            return z if word in ("top", "bottom") else sideways

        ranked = sorted(names, key=leftward)
        if word == "middle":
            return ranked[1:2] if len(ranked) == 3 else names
        return ranked[-1:] if word in ("left", "top") else ranked[:1]


def in_ordinals(instruction: str, names: Iterable[str]) -> str:
    """With "mug 2" as "second mug", so that its number is not read as an amount."""
    for name in names:
        stem, number = _numbered(name)
        if stem != name and 0 < number <= len(_ORDINALS):
            # What follows must not be a unit, as in "lift the mug 2 cm".
            said = rf"\b{re.escape(name)}(?=\s*(?:$|[,.;!](?!\d)|(?:{_AFTER_A_NAME})\b))"
            spelt = f"{_ORDINALS[number - 1]} {stem}".replace("\\", "")
            instruction = re.sub(said, spelt, instruction, flags=re.IGNORECASE)
    return instruction


def _numbered(name: str) -> tuple[str, int]:
    stem, _, number = name.rpartition(" ")
    return (stem, int(number)) if stem and number.isdecimal() else (name, 1)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:'\w+)?", text.lower())


def _likeness(first: str, second: str) -> float:
    swapped = sorted(first) == sorted(second) and first[0] == second[0]
    return max(SequenceMatcher(a=first, b=second).ratio(), _SPELT_ALIKE * swapped)


def _colours(rgb: tuple[float, float, float]) -> set[str]:
    """What a colour may be called."""
    hue, saturation, value = colorsys.rgb_to_hsv(*rgb)
    if value < 0.2:
        return {"black"}
    if saturation < 0.2:
        return {"white"} if value > 0.8 else {"grey"}
    name = next((name for name, end in _HUES.items() if 360 * hue < end), "red")
    return {"brown"} if name == "orange" and value < 0.75 else {name}
