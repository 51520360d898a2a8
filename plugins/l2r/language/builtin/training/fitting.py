"""Fine-tunes MiniLM on the phrasebook."""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from random import Random

import torch

from motorium.plugins.l2r.language.builtin.reading.checkpoint import (
    Config,
    load_weights,
    save_weights,
)
from motorium.plugins.l2r.language.builtin.reading.encoder import BASE, LAYERS, Pretrained
from motorium.plugins.l2r.language.builtin.reading.spelling import Speller
from motorium.plugins.l2r.language.builtin.training.examples import Example, examples, vocabulary
from motorium.plugins.l2r.language.builtin.training.network import Network
from motorium.plugins.l2r.language.builtin.training.phrasebook import Phrasebook

BATCH = 32
_RATE, _HEAD_RATE, _WARM_UP = 4e-4, 3e-3, 0.04
_RATE_TO_GO_ON = 0.35
"""The part of those rates for a tagger that is already trained."""
_DECAY_A_LAYER = 0.8
"""Lower layers learn more slowly, and so keep more of what they know of English."""
_SORTED_BATCHES = 16
_VOCABULARY_SAMPLE = 80_000


def fit(
    folder: Path, steps: int, seed: int, stepped: Callable[[float], None], start: Path | None = None
) -> None:
    """Write a tagger whose refusal is yet to be calibrated. `stepped` is given each loss."""
    if start:
        Config.load(start)
    torch.manual_seed(seed)
    book, pretrained = Phrasebook(), Pretrained()
    counts = vocabulary(book, min(2 * steps * BATCH, _VOCABULARY_SAMPLE))
    stream = examples(book, pretrained, Speller(counts, pretrained.is_word), seed)
    network = Network(load_weights(start, pretrained.weights) if start else pretrained.weights)
    peak = _RATE_TO_GO_ON if start else 1.0
    groups = [
        {"params": [weight], "lr": peak * _rate(name)} for name, weight in network.tuned.items()
    ]
    optimiser = torch.optim.Adam(groups, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
    )
    for batch in islice(_batches(stream, Random(seed)), steps):
        losses = network.losses(batch)
        for example, own in zip(batch, losses.tolist(), strict=True):
            example.draw.report(own)
        loss = losses.mean()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.tuned.values(), 5.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        stepped(loss.item())
    tuned = {name: weight.detach().numpy() for name, weight in network.tuned.items()}
    save_weights(folder, tuned, pretrained.weights)
    Config(BASE, 0.5, counts).save(folder)


def _rate(name: str) -> float:
    if not name.startswith("encoder"):
        return _HEAD_RATE
    return _RATE * _DECAY_A_LAYER ** (LAYERS - 1 - int(name.split(".")[2]))


def _batches(stream: Iterator[Example], random: Random) -> Iterator[list[Example]]:
    """Instructions of like length go together, which spares padding."""
    while True:
        pool = sorted(islice(stream, BATCH * _SORTED_BATCHES), key=lambda it: len(it.ids))
        batches = [pool[start : start + BATCH] for start in range(0, len(pool), BATCH)]
        yield from random.sample(batches, len(batches))
