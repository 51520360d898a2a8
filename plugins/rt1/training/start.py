"""The checkpoint from which a run starts: ImageNet weights, or an earlier checkpoint's."""

from collections.abc import Sequence

import numpy as np
import torch

from motorium.core.data.channels import ChannelMap
from motorium.core.language.encoder import pool
from motorium.plugins.rt1.checkpoint import Card, Checkpoint
from motorium.plugins.rt1.model.network import Network
from motorium.plugins.rt1.training.settings import Settings
from motorium.plugins.rt1.training.store import Store

MOST_MEANINGS = 1024

_MOST_CANDIDATES = 8192


def first_network(settings: Settings, dimensions: int, parent: Checkpoint | None) -> Network:
    """Of a parent's weights, all that still fit are kept."""
    torch.manual_seed(settings.seed)
    design = settings.model
    network = Network(design, dimensions)
    if design.backbone.weights and not (
        parent and parent.card.architecture.backbone == design.backbone
    ):
        network.tokenizer.net.load_imagenet(design.backbone.weights)
    if parent:
        own, weights = network.state_dict(), parent.network.state_dict()
        if (positions := weights.get("decoder.positions")) is not None:
            frames = positions.unflatten(0, (parent.card.architecture.history, -1))
            kept = torch.arange(design.history).clamp(max=len(frames) - 1)
            weights["decoder.positions"] = frames[kept].flatten(0, 1)
        fitting = {k: v for k, v in weights.items() if k in own and own[k].shape == v.shape}
        network.load_state_dict(fitting, strict=False)
    return network


def first_checkpoint(
    network: Network,
    cameras: Sequence[str],
    channels: ChannelMap | None,
    stores: Sequence[Store],
    parent: Checkpoint | None,
) -> Checkpoint:
    lowest = np.min([store.index.lowest for store in stores], axis=0)
    highest = np.max([store.index.highest for store in stores], axis=0)
    same_actions = parent is not None and channels is not None and parent.card.channels == channels
    if not (same_actions and network.bins.covers(lowest, highest)):
        network.bins.span(lowest, highest)
    instructions, meanings = _spread(stores)
    card = Card(
        architecture=network.design,
        cameras=tuple(cameras),
        dimensions=network.dimensions,
        channels=channels,
        judges_affordance=all(store.index.judges_affordance for store in stores),
        instructions=instructions,
    )
    return Checkpoint(card, network, torch.from_numpy(meanings))


def _spread(stores: Sequence[Store]) -> tuple[tuple[str, ...], np.ndarray]:
    """Demonstrated instructions, each as far as can be from those chosen before it."""
    meanings = {}
    for store in stores:
        words = np.zeros(1, store.words.kind)
        shown = store.index.demonstrated
        for index in shown[:: 1 + len(shown) * len(stores) // _MOST_CANDIDATES]:
            store.words.read(np.array([index]), words)
            meanings[store.index.instructions[index]] = pool(words[0].astype(np.float32))
    texts = sorted(meanings, key=len)
    vectors, nearest, chosen = (
        np.array([meanings[text] for text in texts]),
        np.zeros(len(texts)),
        [],
    )
    for _ in range(min(len(texts), MOST_MEANINGS)):
        chosen.append(int(nearest.argmin()))
        nearest = np.maximum(nearest, vectors @ vectors[chosen[-1]])
        nearest[chosen[-1]] = np.inf
    return tuple(texts[index] for index in chosen), vectors[chosen]
