"""The training loop. Killed at any moment, it resumes to the same weights, bit for bit."""

import math
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import distributed

from motorium.core import InvalidInput
from motorium.core.learning.optimiser import Optimiser
from motorium.core.learning.processor import Processor
from motorium.core.learning.tensors import read_tensors, write_tensors
from motorium.plugins.rt1.checkpoint import Checkpoint
from motorium.plugins.rt1.model.architecture import Architecture
from motorium.plugins.rt1.training.batches import Batches
from motorium.plugins.rt1.training.history import History, Report
from motorium.plugins.rt1.training.objective import losses
from motorium.plugins.rt1.training.settings import Settings
from motorium.plugins.rt1.training.store import Store

_FOR_ADAM = ("positions", "logits", "order", "places", "choose", "attend.3", "conv_dw", ".se.")
STATE = "state.safetensors"
"""The step, the weights and the optimiser's memory, in one file so that they always agree."""

_CPU_BYTES, _BYTES_A_BLOCK_PIXEL = 3e9, 200
_FEWEST, _MOST = 10, 250
"""Steps between saves."""


def saved_step(out: Path) -> int:
    return int(read_tensors(out / STATE)["step"]) if (out / STATE).exists() else 0


def _windows_at_once(design: Architecture, device: torch.device) -> int:
    """A batch that would not fit in memory is learned in several passes."""
    blocks = sum(stage.blocks for stage in design.backbone.stages) - design.backbone.frozen
    load = design.history * blocks * sum(size**2 for size in design.image_sizes)
    on_gpu = device.type == "cuda"
    room = torch.cuda.get_device_properties(device).total_memory / 2 if on_gpu else _CPU_BYTES
    return max(1, int(room / _BYTES_A_BLOCK_PIXEL / load))


class Trainer:
    """Trains the checkpoint in `out`, alone or as one worker of a process group."""

    def __init__(self, out: Path, stores: Sequence[Store], settings: Settings) -> None:
        assert settings.steps
        self._out, self._stores, self._settings, self._steps = out, stores, settings, settings.steps
        self._processor = Processor.choose(settings.device, settings.precision)
        self._checkpoint = Checkpoint.load(out)
        self._network = self._checkpoint.network.to(self._processor.device)
        self._optimiser = Optimiser(
            self._network, _FOR_ADAM, settings.learning_rate, settings.weight_decay, self._steps
        )
        self._batches = Batches(stores, settings, self._processor.device)
        together = distributed.is_available() and distributed.is_initialized()
        self._rank = distributed.get_rank() if together else 0
        self._workers = distributed.get_world_size() if together else 1
        self._at_once = min(
            _windows_at_once(settings.model, self._processor.device), settings.batch
        )
        self._passes = math.ceil(settings.batch / self._workers / self._at_once)

    def run(self, on_step: Callable[[], None]) -> None:
        torch.set_flush_denormal(True)
        try:
            self._run(on_step)
        finally:  # It would change the arithmetic of whatever this thread does next.
            torch.set_flush_denormal(False)

    def _run(self, on_step: Callable[[], None]) -> None:
        first = self._restore()
        history, recent, began = History(self._out, first), [], time.perf_counter()
        every = self._settings.save_every or min(max(self._steps // 20, _FEWEST), _MOST)
        for step in range(first, self._steps):
            recent.append(self._learn(step))
            on_step()
            if (step + 1) % every and step + 1 < self._steps:
                continue
            if self._rank == 0:
                frames = len(recent) * self._settings.batch * self._settings.model.history
                speed = frames / (time.perf_counter() - began)
                history.add(self._validate(step + 1, float(np.mean(recent)), speed))
                if history.kept(self._settings.keep).step == step + 1:
                    self._checkpoint.save(self._out)
                self._save(step + 1)
            recent, began = [], time.perf_counter()

    def _learn(self, step: int) -> float:
        torch.manual_seed(hash((self._settings.seed, step, self._rank)))
        stride, loss, valid = self._workers * self._passes, 0.0, 0.0
        for first in range(self._rank, min(stride, self._settings.batch), self._workers):
            batch = self._batches.training(step, slice(first, None, stride))
            found = losses(self._network.train(), batch, self._processor)
            if not found.total.isfinite():
                raise InvalidInput(f"The loss is not finite at step {step}. Lower learning_rate.")
            (found.total * len(batch.words) / self._settings.batch).backward()
            loss, valid = loss + float(found.action.detach()), valid + float(batch.valid.mean())
        if self._workers > 1:
            self._sum_gradients()
        self._optimiser.step(step)
        return loss / max(valid, 1e-6)

    def _sum_gradients(self) -> None:
        gradients = [p.grad for p in self._optimiser.parameters if p.grad is not None]
        flat = torch.cat([gradient.flatten() for gradient in gradients])
        distributed.all_reduce(flat)
        totals = flat.split([gradient.numel() for gradient in gradients])
        for gradient, total in zip(gradients, totals, strict=True):
            gradient.copy_(total.view(gradient.shape))

    @torch.no_grad()
    def _validate(self, step: int, training_loss: float, speed: float) -> Report:
        """Errors are absolute, in standard deviations, over the dimensions that vary."""
        network, indices = self._network.eval(), [store.index for store in self._stores]
        mean, deviation = (
            torch.tensor(
                np.average(values, 0, self._batches.counts)[:-1], device=self._processor.device
            )
            for values in ([i.mean for i in indices], [i.deviation for i in indices])
        )
        sums, frames = np.zeros(5), 0.0
        for batch in self._batches.validation(self._at_once):
            found = losses(network, batch, self._processor)
            guesses = network.answer(found.outputs)[..., :-2], mean
            errors = [
                ((guess - batch.action[..., :-1]) / deviation)[..., deviation > 0]
                for guess in guesses
            ]
            parts = [found.action, found.focus, found.affordance]
            parts += [
                (error.abs().mean(dim=-1).nan_to_num() * batch.valid).mean() for error in errors
            ]
            sums += np.array([float(part) for part in parts]) * batch.valid.numel()
            frames += float(batch.valid.sum())
        names = (
            "validation_loss",
            "focus_loss",
            "affordance_loss",
            "action_error",
            "error_of_mean",
        )
        found_by_name = dict(zip(names, sums / frames, strict=True)) if frames else {}
        return Report(step=step, loss=training_loss, frames_per_second=speed, **found_by_name)

    def _save(self, step: int) -> None:
        state = {f"network/{name}": value for name, value in self._network.state_dict().items()}
        state |= {f"optimiser/{name}": value for name, value in self._optimiser.state().items()}
        write_tensors(state | {"step": torch.tensor(step)}, self._out / STATE)

    def _restore(self) -> int:
        state = read_tensors(self._out / STATE)

        def part(prefix: str) -> dict[str, torch.Tensor]:
            return {k.removeprefix(prefix): v for k, v in state.items() if k.startswith(prefix)}

        self._network.load_state_dict(part("network/"))
        self._optimiser.restore(part("optimiser/"))
        return int(state["step"])

    def begin(self) -> None:
        """Make the checkpoint in `out` step zero."""
        self._save(0)
