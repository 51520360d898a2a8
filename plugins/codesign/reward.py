"""What makes one design better than another. It works on NumPy arrays and on tensors alike."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from motorium.core import InvalidInput, NotFound
from motorium.plugins.codesign.simulation.performance import Performance

DEFAULT = {"tracking": 1.0, "mass": 0.001}
"""Of robots that track alike, the lighter wins: ten kilograms count as a millimetre."""
USUAL = {
    "tracking": 1,
    "torque": 3e-4,
    "speed": 5e-3,
    "peak_speed": 0.02,
    "size": 0.05,
    "mass": 0.01,
}
"""The weight of a term that is named without one."""
ALLOWANCES = ("free_size", "free_mass")
"""The metres and kilograms that cost nothing."""


def tracking(performance: Performance) -> Any:
    """1 if perfect. A millimetre costs 0.01, a degree 0.025, and touching anything a half."""
    squares = performance.position_error**2 / 0.01 + performance.angle_error**2 / 0.5
    closeness = (math.e ** -((squares + 1e-12) ** 0.5)).mean(-1)
    return (closeness * (1 - performance.touching / 2)).mean(-1)


@dataclass(frozen=True)
class Reward:
    weights: Mapping[str, float] = field(default_factory=lambda: DEFAULT)
    function: Callable[[Performance], Any] | None = None
    """A user's own, which takes tensors. Its result is added."""

    @classmethod
    def asked(
        cls, terms: Mapping[str, float | None], function: Callable[[Any], Any] | None = None
    ) -> "Reward":
        weights = dict(DEFAULT)
        for term, weight in terms.items():
            if term not in (*USUAL, *ALLOWANCES):
                raise NotFound.among("reward term", term, [*USUAL, *ALLOWANCES])
            if weight is None and term in ALLOWANCES:
                raise InvalidInput(f"The reward's {term} needs a number, as in {term}=2.")
            if weight is not None and weight < 0:
                raise InvalidInput(
                    f"The weight of {term} is a cost already. Give it as {-weight:g}."
                )
            weights[term] = USUAL[term] if weight is None else weight
        for allowance in terms.keys() & ALLOWANCES:
            if (term := allowance.removeprefix("free_")) not in terms:
                weights[term] = USUAL[term]
        return cls(weights, function)

    def __call__(self, performance: Performance) -> Any:
        p, weight = performance, defaultdict(float, self.weights)
        total = weight["tracking"] * tracking(p)
        total = total - weight["torque"] * (p.torque**2).sum(-1)
        total = total - weight["speed"] * (p.speed**2).sum(-1)
        if weight["peak_speed"]:  # A norm of high order is a maximum that every motor feels.
            total = total - weight["peak_speed"] * ((p.peak_speed**16).sum(-1) + 1e-30) ** (1 / 16)
        total = total - weight["size"] * (p.size - weight["free_size"]).clip(0, None)
        total = total - weight["mass"] * (p.mass - weight["free_mass"]).clip(0, None)
        return total + self._own(p, total) if self.function else total

    def _own(self, performance: Performance, like: Any) -> Any:
        import torch

        assert self.function
        tensors = Performance(**{name: torch.as_tensor(v) for name, v in vars(performance).items()})
        try:
            result = torch.as_tensor(self.function(tensors))
        except Exception as error:
            raise InvalidInput(f"The reward function failed: {error!r}.") from error
        if result.shape != like.shape:
            raise InvalidInput(
                f"The reward function gave shape {tuple(result.shape)} for {tuple(like.shape)} "
                "designs. Reduce along the last axes only, as in `p.torque.sum(-1)`."
            )
        if not result.isfinite().all():
            raise InvalidInput("The reward function gave NaN or infinity.")
        return result if torch.is_tensor(like) else result.item()
