"""Takes the gradient steps, and keeps what a stopped run needs to go on."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from motorium.core.learning.optimiser import Optimiser
from motorium.core.learning.processor import Processor
from motorium.core.learning.tensors import read_tensors, write_tensors
from motorium.core.wire import validate
from motorium.plugins.codesign.model.architecture import Architecture, Layout
from motorium.plugins.codesign.model.network import Network
from motorium.plugins.codesign.model.rows import MOMENTS
from motorium.plugins.codesign.spaces.space import Space
from motorium.plugins.codesign.training.batches import Trials
from motorium.plugins.codesign.training.objective import denoising_losses, reading_loss
from motorium.plugins.codesign.training.settings import Settings

_STATE, _LOG = "state.safetensors", "history.jsonl"
_FOR_ADAM = ("into", "out_of", "spaces")
_CONTROL_EVERY = 3
"""Steps. Each of these has a batch of control, half the size, as well."""


class Trainer:
    def __init__(self, settings: Settings, spaces: Mapping[str, Space], out: Path) -> None:
        self._settings, self._out = settings, out
        self._processor = Processor.choose(settings.device, "auto")
        torch.manual_seed(settings.seed)
        layouts = {name: Layout.of(space) for name, space in spaces.items()}
        shape = {"width": settings.width, "layers": settings.layers, "spaces": layouts}
        self.network = Network(validate(Architecture, shape, "The network")).to(
            self._processor.device
        )
        total = settings.rounds * settings.steps
        rate, decay = settings.learning_rate, settings.weight_decay
        self._optimiser = Optimiser(self.network, _FOR_ADAM, rate, decay, total)
        self.rounds_done, self.losses = 0, dict[str, dict[str, float]]()
        if (out / _STATE).exists():
            self._restore(read_tensors(out / _STATE))
        for block in self.network.blocks if settings.compiled else ():
            block.compile(dynamic=True)

    def train_round(self, trials: Mapping[str, Trials], advance: Callable[[], None]) -> None:
        settings = self._settings
        random = np.random.default_rng([settings.seed, self.rounds_done])
        torch.manual_seed(int(random.integers(2**62)))
        for name, each in trials.items() if not self.rounds_done else ():
            own = self.network.parts_of(name)
            own.mean, own.spread = map(own.tensor, each.scales())
        odds = np.array([share.steps for share in settings.spaces.values()])
        seen = {name: defaultdict[str, list[float]](list) for name in trials}
        for step in range(settings.steps):
            name = random.choice(list(trials), p=odds / odds.sum())
            losses = self._losses(name, trials[name], step % _CONTROL_EVERY == 0, random)
            torch.stack(list(losses.values())).sum().backward()
            self._optimiser.step(self.rounds_done * settings.steps + step)
            for kind, loss in losses.items():
                seen[name][kind].append(loss.item())
            advance()
        self.rounds_done += 1
        self.losses = {
            name: {kind: round(float(np.mean(series[-100:])), 4) for kind, series in kinds.items()}
            for name, kinds in seen.items()
        }
        with (self._out / _LOG).open("a", encoding="utf-8") as log:
            print(json.dumps({"round": self.rounds_done, **self.losses}), file=log)

    def _losses(
        self, name: str, trials: Trials, control: bool, random: np.random.Generator
    ) -> dict[str, Tensor]:
        network, own = self.network, self.network.parts_of(name)
        count = max(self._settings.rows // (len(own.mean) + MOMENTS), 2)
        with self._processor.autocast():
            body, loads, errors, _ = denoising_losses(
                network, name, trials.designs(count, own, random)
            )
            losses = {"body": body, "loads": loads, "errors": 2 * errors}
            losses["reader"] = reading_loss(network, name, *trials.readings(256, own, random))
            if control:
                batch = trials.controls(count // 2, own, random)
                losses["actions"] = 2 * denoising_losses(network, name, batch).actions
        return losses

    def save(self) -> None:
        state = {f"network/{name}": value for name, value in self.network.state_dict().items()}
        state |= {f"optimiser/{name}": value for name, value in self._optimiser.state().items()}
        write_tensors(state | {"rounds": torch.tensor(self.rounds_done)}, self._out / _STATE)

    def _restore(self, state: dict[str, Tensor]) -> None:
        def part(prefix: str) -> dict[str, Tensor]:
            return {k.removeprefix(prefix): v for k, v in state.items() if k.startswith(prefix)}

        self.network.load_state_dict(part("network/"))
        self._optimiser.restore(part("optimiser/"))
        self.rounds_done = int(state["rounds"])
