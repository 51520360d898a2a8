"""Scores every clip of a library against a command.

A clip with depth is matched by its things and its measured effect. One without is matched by its
pictures alone, which cannot tell an action from its opposite.
"""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from motorium.core.fields import Floats
from motorium.core.language.encoder import Vectors
from motorium.core.vision.clouds import unit
from motorium.plugins.rplusx.clip import Clip
from motorium.plugins.rplusx.retrieval.captions import Caption
from motorium.plugins.rplusx.retrieval.household import NAMED, household, photo_of, stems
from motorium.plugins.rplusx.retrieval.interjections import no_request
from motorium.plugins.rplusx.retrieval.purposes import is_idle, likeliest, sentence
from motorium.plugins.rplusx.retrieval.wording import JOINS, PARTS, Reading, read
from motorium.plugins.rplusx.vision.siglip import SHARPNESS, text_tower

ROLES = ("thing", "source", "place")

_STANDS_OUT = 3.2
"""In SigLIP's logits, by which a command must suit a clip better than most doings do."""
_OUTDONE = 1.5
"""Likewise, by which a noun may suit another thing in the library better."""
_MISNAMED = -1.5
"""Likewise, by which one household thing's name may fall short of another's and still be meant."""
_SAME = 0.9
"""Pictures this alike are of one kind of thing, and so help to name each other."""
_MEANS, _RIVAL = 0.35, 0.1
"""In the sentence encoder's cosines: of a noun to a thing's use, and below the best thing's."""
_CHATTY = 8
"""Words from which a command may hold some that were wrongly taken for nouns."""


@dataclass(frozen=True)
class Hit:
    clip: Clip
    score: float
    """From 0.5, which just matches, to 1."""
    caption: Caption | None


def _pooled(looks: Vectors) -> Vectors:
    """Each picture as the mean of those like it, so that one thing has one name in every clip."""
    flat = looks.reshape(-1, looks.shape[-1])
    sums = [(some @ flat.T > _SAME) @ flat for some in np.array_split(flat, len(flat) // 1000 + 1)]
    return unit(np.vstack(sums)).reshape(looks.shape)


def _strays(captions: Sequence[Caption]) -> set[Caption]:
    """Actions seen once, with a thing that is otherwise used again and again. Many are misread."""
    counts = Counter(it.action for it in captions)
    usual = {thing for (thing, *_), count in counts.items() if count > 2}
    return {it for it in captions if counts[it.action] == 1 and it.thing in usual}


class Index:
    def __init__(self, clips: Sequence[Clip]) -> None:
        home = household()
        self.clips, width = clips, home.looks.shape[1]
        self._deep = deep = [clip for clip in clips if clip.facts.effects]
        self._flat = flat = [clip for clip in clips if not clip.facts.effects]
        self._wholes = unit(
            np.reshape([np.vstack(list(it.looks.values())).mean(0) for it in flat], (-1, width))
        )
        self._usual = (
            np.percentile(self._wholes @ home.doings.T, 85, axis=1) if flat else np.zeros(0)
        )
        blank = np.zeros(width, np.float32)
        own = np.reshape(
            [[it.looks.get(role, blank) for role in ROLES] for it in deep], (-1, len(ROLES), width)
        )
        # A lid is pictured on its pot, so what is touched is kept apart from what holds it.
        self._looks = np.concatenate([_pooled(own[:, :1]), _pooled(own[:, 1:])], axis=1)
        self._present = np.linalg.norm(own, axis=2) > 0
        likenesses = SHARPNESS * home.likenesses(self._looks)
        self._best = likenesses.max(axis=2, initial=-np.inf)
        names = np.where(self._present[..., None], likenesses - self._best[..., None], -np.inf)
        # A bowl may pass for a plate, but not in a library that shows a real one.
        taken = (names == 0).sum(axis=(0, 1)) > 1
        self._names = np.where((names < 0) & (taken | (names < _MISNAMED)), -np.inf, names)
        """By clip, role and household thing: 0 for the best name, and less for the rest."""
        self._captions = list(map(self._caption, range(len(deep))))
        self._strays = _strays(self._captions)

    def _caption(self, row: int) -> Caption:
        best = zip(self._names[row].argmax(axis=1), self._present[row], strict=True)
        thing, source, place = (
            household().things[index][0] if there else None for index, there in best
        )
        return Caption(self._deep[row].facts.effects, thing or "", place or source)

    def everything(self) -> list[Hit]:
        captions = {clip.path: it for clip, it in zip(self._deep, self._captions, strict=True)}
        return [Hit(clip, 1.0, captions.get(clip.path)) for clip in self.clips]

    def search(self, text: str, strict: bool = True) -> list[Hit]:
        """Best first. Unless `strict`, every clip is ranked, for a wiser model to choose from."""
        reading = read(text)
        if strict and is_idle(reading):
            raise no_request()
        hits: list[Hit] = []
        if self._deep:
            hits += map(Hit, self._deep, expit(self._by_parts(reading)).tolist(), self._captions)
        if self._flat:
            margins = (
                SHARPNESS * (self._wholes @ text_tower()([text])[0] - self._usual) - _STANDS_OUT
            )
            # Where effects were measured, a clip whose effect is unknown is the lesser evidence.
            scores = expit(
                np.minimum(margins / 2, 0.5 + margins / 100) if self._deep else margins / 2
            )
            hits += (
                Hit(clip, score, None)
                for clip, score in zip(self._flat, scores.tolist(), strict=True)
            )
        return sorted(
            (hit for hit in hits if hit.score > 0.5 or not strict), key=lambda hit: -hit.score
        )

    def _by_parts(self, reading: Reading) -> Floats:
        """Above 0 for a match."""
        able = np.array(
            [
                all(set(any_of) & set(it.facts.effects) for any_of in reading.effects)
                for it in self._deep
            ]
        )
        if reading.wipes_the_table:
            able &= [not it.holder for it in self._captions]
        if not reading.nouns:
            return self._by_purpose(reading, able)
        margins = np.array([self._called(noun) for noun in reading.nouns])
        margins[margins < margins.max(axis=(1, 2), keepdims=True) - _OUTDONE] = -np.inf
        if reading.moves_first_noun:
            if (known := household().thing_called(reading.nouns[0])) is not None:
                margins[0] = np.minimum(margins[0], self._names[..., known])
            margins[0, :, 1:] = margins[1:, :, 0] = -np.inf
        for effects, wrong in ((JOINS, "source"), (PARTS, "place")):
            if reading.effects == (effects,) and len(margins) <= 2:
                margins[:, :, ROLES.index(wrong)] = -np.inf
        named = margins.max(axis=2) - NAMED
        # Of the clips that do what is asked, one that involves nothing else is better.
        unnamed = (self._present & (margins.max(axis=0) < NAMED)).sum(axis=1)
        score = np.minimum(named.min(axis=0), named.mean(axis=0) / (1 + unnamed))
        score = np.where(able, score, np.minimum(score, 0) - 3).clip(-20)
        listed = np.array([household().thing_called(noun) is not None for noun in reading.nouns])
        if score.max() > 0 or listed.all() or len(reading.words) < _CHATTY:
            return score
        return self._by_purpose(reading, able & (named[listed] > 0).all(axis=0))

    def _called(self, noun: tuple[str, ...]) -> Floats:
        """By clip and role, how far a noun falls short of the best name."""
        home, phrase = household(), " ".join(noun)
        # `the bread` may stand for the toaster, and `the mess` for the sponge.
        serves = [bool(stems(noun[-1]) & about) for about in home.about]
        served = self._names[..., serves].max(axis=2, initial=-np.inf) * 4 + NAMED / 2
        if (known := home.thing_called(noun)) is not None:
            return np.maximum(self._names[..., known], served)
        seen = SHARPNESS * self._looks @ text_tower()([photo_of(phrase)])[0] - self._best
        uses = home.uses @ sentence(phrase)
        meant = self._names[..., uses > max(uses.max() - _RIVAL, _MEANS)].max(
            axis=2, initial=-np.inf
        )
        return np.where(
            self._present, np.maximum(np.maximum(seen.clip(max=0), meant - 0.5), served), -np.inf
        )

    def _by_purpose(self, reading: Reading, able: np.ndarray) -> Floats:
        """For a request that names a need, or that is too roundabout to take apart."""
        scores = np.full(len(able), -3.0)
        if found := likeliest(reading, {*itertools.compress(self._captions, able)} - self._strays):
            caption, fit = found
            scores[able & [it.action == caption.action for it in self._captions]] = 2 * fit
        return scores
