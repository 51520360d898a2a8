"""Small changes to a good design."""

import numpy as np

from motorium.core.fields import Floats

_CHANGED = 4.0
"""How many choices a mutation touches, on average."""


def mutated(point: Floats, levels: Floats, random: np.random.Generator) -> Floats:
    """A few choices moved, by a stride that is itself drawn from short to long."""
    picked = random.random(len(point)) < _CHANGED * random.uniform(0.2, 1.8) / len(point)
    picked[random.choice(np.flatnonzero(levels != 1)) if (levels != 1).any() else 0] = True
    strides = random.normal(0, np.exp(random.uniform(np.log(0.03), np.log(0.3))), len(point))
    hops = random.choice([-1, 1], len(point)) / np.maximum(levels, 1)
    hops *= np.where((point + hops < 0) | (point + hops > 1), -1, 1)
    hops *= random.random(len(point)) < 0.6
    return (point + picked * np.where(levels > 0, hops, strides)).clip(0, 1)
