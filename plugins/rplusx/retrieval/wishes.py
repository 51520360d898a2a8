"""Tells what kind of work a sentence calls for, if any: kernel ridge regression on examples.

A sentence encoder knows the topic, but hardly the direction or the tense, so the kernel also
counts the words and pairs of words that two sentences share.
"""

import itertools
import re
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy import linalg, sparse

from motorium.core.data.files import parse_yaml, read_text
from motorium.core.language.encoder import MINI_LM, Vectors, text_encoder
from motorium.plugins.rplusx.retrieval.caching import cached_arrays

_SOURCE = Path(__file__).with_suffix(".yaml")
_WORDING, _RIDGE = 0.65, 0.4
"""The shared words' part in a likeness, and the regression's damping."""
_BUCKETS = 2**20


def _bags(texts: Sequence[str]) -> sparse.csr_array:
    """A unit row for each text."""
    rows = []
    for text in texts:
        words = ["^", *re.findall(r"[a-z]+|\?", text.lower()), "$"]
        grams = [*words, *map(" ".join, itertools.pairwise(words))]
        rows.append(list({zlib.crc32(gram.encode()) % _BUCKETS for gram in grams}))
    sizes = np.array(list(map(len, rows)))
    parts = (sizes**-0.5).repeat(sizes), np.concatenate(rows), np.append(0, sizes.cumsum())
    return sparse.csr_array(parts, (len(texts), _BUCKETS), np.float32)


def _kernel(meanings: Vectors, overlaps: sparse.csr_array) -> Vectors:
    likeness = (1 - _WORDING) * meanings + _WORDING * overlaps.toarray()
    return likeness + likeness**2


def _fit() -> dict[str, Any]:
    examples = parse_yaml(read_text(_SOURCE), _SOURCE)
    texts = list(itertools.chain(*examples.values()))
    wanted = np.eye(len(examples), dtype=np.float32).repeat(list(map(len, examples.values())), 0)
    vectors, bags = np.array(list(map(text_encoder().sentence, texts))), _bags(texts)
    kernel = _kernel(vectors @ vectors.T, bags @ bags.T)
    kernel[np.diag_indices(len(texts))] += _RIDGE
    weights = linalg.solve(kernel, wanted, assume_a="pos", overwrite_a=True)
    return {"kinds": list(examples), "texts": texts, "vectors": vectors, "weights": weights}


class Wishes:
    def __init__(self) -> None:
        self._fitted = cached_arrays(_SOURCE, f"{MINI_LM} {_WORDING} {_RIDGE}", _fit)
        self._bags = _bags(self._fitted["texts"].tolist()).T.tocsr()

    def __call__(self, text: str, vector: Vectors) -> dict[str, float]:
        """Roughly the chance of each kind. `vector` is the sentence encoder's."""
        fitted = self._fitted
        (kernel,) = _kernel(fitted["vectors"] @ vector, _bags([text]) @ self._bags)
        return dict(
            zip(fitted["kinds"].tolist(), (kernel @ fitted["weights"]).tolist(), strict=True)
        )


wishes = cache(Wishes)
