"""Scores every clip of a library against a command.

A clip with depth is matched by its things and its measured effect. One without is matched by its
pictures alone, which cannot tell an action from its opposite.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import expit

from motorium.core.fields import Floats
from motorium.core.language.encoder import Vectors, text_encoder
from motorium.plugins.rplusx.clip import Clip
from motorium.plugins.rplusx.retrieval.captions import Caption
from motorium.plugins.rplusx.retrieval.household import household, photo_of
from motorium.plugins.rplusx.retrieval.wording import Reading, read
from motorium.plugins.rplusx.vision.siglip import SHARPNESS, text_tower

ROLES = ("thing", "source", "place")

_STANDS_OUT, _NAMED = 3.2, -2.5
"""In SigLIP's logits: of a command over most doings, and of a noun against a thing's best name."""
_SAME = 0.9
"""Pictures this alike are of one kind of thing, and so help to name each other."""
_RELATED, _RIVAL, _UNSURE = 0.25, 0.12, 0.008
"""In the sentence encoder's cosines: of a request to a thing's use; by which another thing may suit
it better; and within which two actions suit it equally."""
_SHORTLIST = 6


@dataclass(frozen=True)
class Hit:
    clip: Clip
    score: float
    """From 0.5, which just matches, to 1."""
    caption: Caption | None


@lru_cache(maxsize=4096)
def _sentence(text: str) -> Vectors:
    return text_encoder().sentence(text)


def _unit(vectors: Vectors) -> Vectors:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)


class Index:
    def __init__(self, clips: Sequence[Clip]) -> None:
        home = household()
        self.clips, width = clips, home.looks.shape[1]
        self._deep = deep = [clip for clip in clips if clip.facts.effects]
        self._flat = flat = [clip for clip in clips if not clip.facts.effects]
        self._wholes = _unit(
            np.reshape([np.vstack(list(it.looks.values())).mean(0) for it in flat], (-1, width))
        )
        self._usual = (
            np.percentile(self._wholes @ home.doings.T, 85, axis=1) if flat else np.zeros(0)
        )
        blank = np.zeros(width, np.float32)
        own = np.reshape(
            [[it.looks.get(role, blank) for role in ROLES] for it in deep], (-1, width)
        )
        self._looks = _unit(_unit((own @ own.T > _SAME) @ own) + own).reshape(-1, len(ROLES), width)
        self._present = own.any(axis=1).reshape(-1, len(ROLES))
        likenesses = SHARPNESS * home.likenesses(self._looks)
        self._best = likenesses.max(axis=2, initial=-np.inf)
        self._names = np.where(
            self._present[..., None], likenesses - self._best[..., None], -np.inf
        )
        """By clip, role and household thing: 0 for the best name, and less for the rest."""
        self._captions = list(map(self._caption, range(len(deep))))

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
        hits = []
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
        if not reading.nouns:
            return self._by_purpose(reading, able)
        margins = np.array([self._called(noun) for noun in reading.nouns])
        if reading.moves_first_noun:
            margins[0, :, 1:] = margins[1:, :, 0] = -np.inf
        named = margins.max(axis=2)
        # Of the clips that do what is asked, one that involves nothing else is better.
        unnamed = (self._present & (margins.max(axis=0) < _NAMED)).sum(axis=1)
        score = np.minimum(
            named.min(axis=0) - _NAMED, (named.mean(axis=0) - _NAMED) / (1 + unnamed)
        )
        return np.where(able, score, np.minimum(score, 0) - 3).clip(-20)

    def _called(self, noun: tuple[str, ...]) -> Floats:
        """By clip and role, how far a noun falls short of the best name."""
        home, phrase = household(), " ".join(noun)
        if (known := home.thing_called(noun)) is not None:
            return self._names[..., known]
        seen = SHARPNESS * self._looks @ text_tower()([photo_of(phrase)])[0] - self._best
        uses = home.uses @ _sentence(phrase)
        meant = self._names[..., uses > max(uses.max() - _RIVAL, 1.4 * _RELATED)].max(
            axis=2, initial=-np.inf
        )
        return np.where(self._present, np.maximum(seen.clip(max=0), meant - 0.5), -np.inf)

    def _by_purpose(self, reading: Reading, able: np.ndarray) -> Floats:
        """For a request that names a need, or leaves its things to be understood."""
        home, request = household(), _sentence(reading.text)
        uses = home.uses @ request
        if reading.verb:  # Such as `toast the bread`, and not `peel the banana`.
            suits = home.uses @ _sentence(reading.verb) > 1.4 * _RELATED
            tool = np.where(self._present[:, 2], 2, 0)
            able = able & (self._names[np.arange(len(tool)), tool][:, suits] > _NAMED / 2).any(
                axis=1
            )
        serving = (uses + 0.04 * self._names).max(axis=2)
        related = serving.max(axis=1) - max(_RELATED, uses.max() - _RIVAL)
        able = able & (related > 0)
        rough = {
            self._captions[row]: related[row] for row in np.argsort(related).tolist() if able[row]
        }
        fits = {
            caption: max(float(_sentence(hint) @ request) for hint in caption.hints())
            + rough[caption]
            for caption in sorted(rough, key=rough.__getitem__)[-_SHORTLIST:]
        }
        best = max(fits, key=fits.__getitem__, default=None)
        scores = np.array([fits.get(it, -1.0) for it in self._captions])
        same = (
            np.array([bool(best) and it.effects[0] == best.effects[0] for it in self._captions])
            & able
        )
        if not best or (scores[~same] > fits[best] - _UNSURE).any():
            return related - 3
        return np.where(same & (scores > fits[best] - _RIVAL), 2 * scores.clip(0.1), related - 3)
