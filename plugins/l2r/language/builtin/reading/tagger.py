"""The learned part: where clauses start, what each word is for, and each clause's slots."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path

from motorium.plugins.l2r.language.builtin.frames import SLOTS, Unclear
from motorium.plugins.l2r.language.builtin.reading.checkpoint import Config, load_weights
from motorium.plugins.l2r.language.builtin.reading.encoder import (
    MAX_PIECES,
    Array,
    Pretrained,
    encode,
    softmax,
)
from motorium.plugins.l2r.language.builtin.reading.quantities import Word, words
from motorium.plugins.l2r.language.builtin.reading.spelling import Speller, tokens

CUES = {"quadruped": "dog", "arm": "arm"}
"""The word before the instruction, which says whom it is for."""
COLUMNS = [slice(*ends) for ends in pairwise(accumulate(map(len, SLOTS.values()), initial=0))]
"""Each slot's part of the `choices` head."""


@dataclass(frozen=True)
class Tags:
    """What the tagger makes of one instruction."""

    tokens: Sequence[str]
    """As they were typed."""
    words: Sequence[Word]
    starts: Array
    """For each word, the probability that a clause starts there."""
    roles: Array
    """For each word, the probability of each role."""
    pieces: Sequence[int]
    attention: Array
    choices: Array

    def slots(self, start: int, end: int) -> dict[str, Array]:
        """The probability of each choice, if these words are a clause."""
        span = slice(self.pieces[start], self.pieces[end])
        pooled = softmax(self.attention[span].T) @ self.choices[span]
        return {slot: softmax(pooled[row, COLUMNS[row]]) for row, slot in enumerate(SLOTS)}

    def said(self, start: int, end: int) -> str:
        typed = " ".join(self.tokens[self.words[start].start : self.words[end - 1].end])
        return typed.replace(" / ", "/").replace(" ,", ",").strip(" ,.;!?")


class Tagger:
    def __init__(self, folder: Path) -> None:
        self.config = Config.load(folder)
        self.pretrained = Pretrained(self.config.base)
        self._weights = load_weights(folder, self.pretrained.weights)
        self._speller = Speller(self.config.vocabulary, self.pretrained.is_word)

    def tag(self, instruction: str, kind: str) -> Tags:
        typed = tokens(instruction)
        found = list(words(self._speller.mended(typed)))
        if not found:
            raise Unclear("it asks for no motion")
        ids, (_, *pieces) = self.pretrained.pieces([CUES[kind], *(word.shown for word in found)])
        if len(ids) > MAX_PIECES:
            raise Unclear("it is too long to read at once")
        vectors = encode(self._weights, ids)
        starts, roles, attention, choices = (
            vectors @ self._weights[f"{head}.weight"].T + self._weights[f"{head}.bias"]
            for head in ("starts", "roles", "attention", "choices")
        )
        firsts = pieces[:-1]
        starts, roles = softmax(starts[firsts])[:, 1], softmax(roles[firsts])
        return Tags(typed, found, starts, roles, pieces, attention, choices)
