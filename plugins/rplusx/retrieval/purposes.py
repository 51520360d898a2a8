"""Guesses which action a request hints at, from what its things are for."""

from collections.abc import Collection
from functools import lru_cache

import numpy as np

from motorium.core.language.encoder import Vectors, text_encoder
from motorium.plugins.rplusx.retrieval.captions import Caption
from motorium.plugins.rplusx.retrieval.household import household, stems
from motorium.plugins.rplusx.retrieval.wording import Reading

_RELATED, _RIVAL, _REVERSED = 0.27, 0.3, 0.05
"""In the sentence encoder's cosines: the least fit; by which a thing that is in no clip may suit
the request better; and by which the action's opposite may."""
_UNSURE = 0.006
"""Within this, the request does not say which of two opposite actions it wants."""
_CURT = 0.25
"""More fit that is asked of one word, and a share of it of a few, since they say little."""
_ECHO = 0.1
"""For each word that a request shares with a thing's names and use, up to two."""
_SHORTLIST = 8


@lru_cache(maxsize=4096)
def sentence(text: str) -> Vectors:
    return text_encoder().sentence(text)


def likeliest(reading: Reading, captions: Collection[Caption]) -> tuple[Caption, float] | None:
    home, request = household(), sentence(reading.text)
    said = stems(reading.text)
    echoes = [
        min(len(said & (about | stems(" ".join(names)))), 2)
        for about, names in zip(home.about, home.things, strict=True)
    ]
    uses = home.uses @ request + _ECHO * np.array(echoes)

    def use(name: str) -> float:
        return float(uses[home.owners[home.names.index(name)]])

    def purpose(caption: Caption) -> float:
        """A thing is put somewhere for that place's sake, and taken for its own."""
        own, holder = use(caption.thing), use(caption.holder or caption.thing)
        share = 0.3 if caption.effects[0] == "out" else 0.6
        return (1 - share) * own + share * holder

    def fit(caption: Caption) -> float:
        plain, *hints = (float(sentence(it) @ request) for it in caption.hints())
        return (plain + 2 * max(plain, *hints, -1) + 2 * purpose(caption)) / 5

    def rough(caption: Caption) -> float:
        return purpose(caption) + float(sentence(str(caption)) @ request)

    fits = {it: fit(it) for it in sorted(captions, key=rough)[-_SHORTLIST:]}
    if not (best := max(fits, key=fits.__getitem__, default=None)):
        return None
    least = _RELATED + _CURT / max(len(reading.words), 1) ** 1.5
    opposite = None if reading.effects else best.opposite()
    undone = opposite and fit(opposite) > fits[best] + (-_UNSURE if opposite in fits else _REVERSED)
    return None if undone or fits[best] < max(least, uses.max() - _RIVAL) else (best, fits[best])
