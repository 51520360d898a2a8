"""Guesses which action a request hints at, from what its things are for and how it is put."""

from collections.abc import Collection
from functools import lru_cache

import numpy as np

from motorium.core.language.encoder import Vectors, text_encoder
from motorium.plugins.rplusx.retrieval.captions import Caption
from motorium.plugins.rplusx.retrieval.household import household, stems
from motorium.plugins.rplusx.retrieval.wishes import wishes
from motorium.plugins.rplusx.retrieval.wording import Reading

_RELATED, _RIVAL = 0.27, 0.28
"""In the sentence encoder's cosines: the least fit, and by which some other thing may suit the
request better than the clip's own."""
_UNSURE = 0.01
"""Within this, the request does not say which of two opposite actions it wants."""
_WISH, _KEEN = 0.25, 0.1
"""The worth of the chance that the action's kind is wanted: against other actions, and at all."""
_IDLE = -0.25
"""By which that chance may fall short of the request being a mere remark, or for other work."""
_REMARK, _WARNING = 0.6, 0.35
"""The chances from which a sentence is taken for one of these, whatever the library holds."""
_CURT = 0.25
"""More fit that is asked of one word, and a share of it of a few, since they say little."""
_ECHO = 0.1
"""For each word that a request shares with a thing's names and use, up to two."""
_SHORTLIST = 8


@lru_cache(maxsize=4096)
def sentence(text: str) -> Vectors:
    return text_encoder().sentence(text)


@lru_cache(maxsize=1)
def _chances(text: str) -> dict[str, float]:
    return wishes()(text, sentence(text))


def is_idle(reading: Reading) -> bool:
    """Whether it is a mere remark, or a warning."""
    chances = _chances(reading.text)
    return not reading.effects and (chances["nothing"] > _REMARK or chances["warning"] > _WARNING)


def likeliest(reading: Reading, captions: Collection[Caption]) -> tuple[Caption, float] | None:
    home, request = household(), sentence(reading.text)
    said, chances = stems(reading.text), _chances(reading.text)
    echoes = [
        min(len(said & (about | stems(" ".join(names)))), 2)
        for about, names in zip(home.about, home.things, strict=True)
    ]
    uses = home.uses @ request + _ECHO * np.array(echoes)

    def use(name: str) -> float:
        return float(uses[home.owners[home.names.index(name)]])

    def both(caption: Caption) -> tuple[float, float]:
        return use(caption.thing), use(caption.holder or caption.thing)

    def purpose(caption: Caption) -> float:
        """A thing is put somewhere for that place's sake, and taken for its own."""
        (own, holder), share = both(caption), 0.3 if caption.effects[0] == "out" else 0.6
        return (1 - share) * own + share * holder

    def fit(caption: Caption) -> float:
        plain, *hints = (float(sentence(it) @ request) for it in caption.hints())
        return (plain + 2 * max(plain, *hints, -1) + 2 * purpose(caption)) / 5

    def wished(caption: Caption) -> float:
        return max(chances[kind] for kind in caption.kinds())

    def score(caption: Caption) -> float:
        return fit(caption) + _WISH * wished(caption)

    def rough(caption: Caption) -> float:
        return purpose(caption) + float(sentence(str(caption)) @ request)

    if not (best := max(sorted(captions, key=rough)[-_SHORTLIST:], key=score, default=None)):
        return None
    keen = wished(best) - max(chances["nothing"], chances["warning"], chances["other"])
    least = _RELATED + _CURT / max(len(reading.words), 1) ** 1.5 - _KEEN * keen
    opposite = None if reading.effects else best.opposite()
    doubts = (
        fit(best) < least,
        keen < _IDLE,
        max(both(best)) < uses.max() - _RIVAL,
        opposite and score(opposite) > score(best) - _UNSURE,
    )
    return None if any(doubts) else (best, fit(best))
