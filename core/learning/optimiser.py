"""Muon for the hidden matrices and AdamW for the rest, with a state that needs no pickle."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

_LONGEST_WARM_UP, _COOLING = 100, 0.5
"""Steps, and the closing part of the run over which the rate falls to nothing."""
_MOST_GRADIENT = 1.0


class Optimiser:
    def __init__(
        self, network: nn.Module, for_adam: Sequence[str], rate: float, decay: float, steps: int
    ) -> None:
        """A matrix whose name holds a word of `for_adam` is not a hidden one."""
        self._rate, self._steps = rate, steps
        trained = {name: p for name, p in network.named_parameters() if p.requires_grad}
        self.parameters = list(trained.values())
        hidden = {
            name
            for name, p in trained.items()
            if p.ndim > 1 and not any(k in name for k in for_adam)
        }
        # Muon takes only matrices, so it is given flat views of the convolutions' weights.
        self._views = [(p, p.detach().view(len(p), -1)) for n, p in trained.items() if n in hidden]
        views = [view for _, view in self._views]
        rest = [p for name, p in trained.items() if name not in hidden]
        self._inner: list[torch.optim.Optimizer] = [
            torch.optim.Muon(
                views,
                weight_decay=decay,
                adjust_lr_fn="match_rms_adamw",
                ns_steps=4,
            ),
            torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0.0, fused=True),
        ]

    def step(self, step: int) -> None:
        """Apply the gradients, and clear them."""
        warm = (step + 1) / max(1, min(_LONGEST_WARM_UP, self._steps // 10))
        rate = self._rate * min(warm, 1, (1 - step / self._steps) / _COOLING)
        torch.nn.utils.clip_grad_norm_(self.parameters, _MOST_GRADIENT, foreach=True)
        for parameter, view in self._views:
            view.grad = None if parameter.grad is None else parameter.grad.reshape(view.shape)
        for inner in self._inner:
            inner.param_groups[0]["lr"] = rate
            inner.step()
        for parameter in self.parameters:
            parameter.grad = None

    def state(self) -> dict[str, Tensor]:
        return {
            f"{number}/{index}/{name}": value
            for number, inner in enumerate(self._inner)
            for index, values in inner.state_dict()["state"].items()
            for name, value in values.items()
        }

    def restore(self, state: dict[str, Tensor]) -> None:
        stored = [inner.state_dict() for inner in self._inner]
        for key, value in state.items():
            number, index, name = key.split("/")
            stored[int(number)]["state"].setdefault(int(index), {})[name] = value
        for inner, values in zip(self._inner, stored, strict=True):
            inner.load_state_dict(values)
