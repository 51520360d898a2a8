"""What is known of homes in general, as vectors."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from motorium.core.data.episodes import Pixels
from motorium.core.data.files import parse_yaml, read_text
from motorium.core.language.encoder import Vectors, text_encoder
from motorium.plugins.rplusx.retrieval.caching import cached_arrays
from motorium.plugins.rplusx.vision import siglip

NAMED = -2.5
"""In SigLIP's logits, how far a fair name for a thing may fall short of the best."""

_EMPTY = {*"the and for with when out that until after things away make small".split()}  # noqa: SIM905
_SOURCE = Path(__file__).with_suffix(".yaml")


def photo_of(name: str) -> str:
    return f"a photo of a {name}"


def stems(text: str) -> set[str]:
    """Of the words that are long enough to say something."""
    words = set(re.findall(r"[a-z]{3,}", text.lower())) - _EMPTY
    return {re.sub(r"(?<=...)(ing|ed|es|s|e)$", "", word) for word in words}


class Household:
    def __init__(self) -> None:
        content = parse_yaml(read_text(_SOURCE), _SOURCE)
        self.things: list[list[str]] = [names.split(", ") for names in content["things"]]
        """Each one's names, the usual one first."""
        self.owners = np.array([index for index, names in enumerate(self.things) for _ in names])
        self.names = [name for names in self.things for name in names]
        self.about: list[set[str]] = [stems(use) for use in content["things"].values()]
        """The words for what each is for."""

        def encode() -> dict[str, Vectors]:
            tower = siglip.TextTower()  # Not the process's own, which an ingest has no use for.
            uses = (f"{names}: {use}" for names, use in content["things"].items())
            return {
                "looks": tower(list(map(photo_of, self.names))),
                "doings": tower(content["doings"]),
                "uses": np.array(list(map(text_encoder().sentence, uses))),
            }

        vectors = cached_arrays(_SOURCE, siglip.MODEL, encode)
        self.looks: Vectors = vectors["looks"]
        """For each name."""
        self.doings: Vectors = vectors["doings"]
        self.uses: Vectors = vectors["uses"]
        """For each thing, from the sentence encoder."""

    def likenesses(self, pictures: Vectors) -> Vectors:
        """Of each picture to each thing, by its best name."""
        starts = np.flatnonzero(np.diff(self.owners, prepend=-1))
        return np.maximum.reduceat(pictures @ self.looks.T, starts, axis=-1)

    def may_be_called(self, pictures: Sequence[Pixels], name: str, rather_than: str) -> bool:
        """Whether a name suits some pictures of one thing nearly as well as any does, and
        better than a rival."""
        total = siglip.picture_tower()(pictures).sum(axis=0)
        logits = siglip.SHARPNESS * self.likenesses(total / np.linalg.norm(total))
        own, rival = (logits[self.owners[self.names.index(it)]] for it in (name, rather_than))
        return bool(own - logits.max() > 0.7 * NAMED and own >= rival)

    def thing_called(self, words: Sequence[str]) -> int | None:
        """By the last and longest name among the words."""
        runs = (words[start:end] for end in range(len(words), 0, -1) for start in range(end))
        for phrase in map(" ".join, runs):
            for form in (phrase, phrase.removesuffix("s"), phrase.removesuffix("es")):
                if form in self.names:
                    return int(self.owners[self.names.index(form)])
        return None


household = cache(Household)
