"""Trained weights on disk: `config.json` and `model.safetensors` in one folder."""

from pathlib import Path

import torch

from motorium.core import InvalidInput
from motorium.core.data.files import replacing
from motorium.core.learning.tensors import read_tensors, write_tensors
from motorium.plugins.codesign.model.architecture import CONFIG, WEIGHTS, Architecture
from motorium.plugins.codesign.model.network import Network


def save(network: Network, folder: Path) -> None:
    weights = {name: p.detach().half() for name, p in network.named_parameters()}
    write_tensors(weights | dict(network.named_buffers()), folder / WEIGHTS)
    with replacing(folder / CONFIG) as scratch:
        scratch.write_text(network.architecture.model_dump_json(indent=1) + "\n", encoding="utf-8")


def load(folder: Path) -> Network:
    with torch.device("meta"):
        network = Network(Architecture.read(folder))
    try:
        tensors = {name: t.float() for name, t in read_tensors(folder / WEIGHTS).items()}
        network.load_state_dict(tensors, assign=True)
    except RuntimeError:
        raise InvalidInput(f"{folder / WEIGHTS} does not fit the {CONFIG} beside it.") from None
    return network.eval().requires_grad_(False)
