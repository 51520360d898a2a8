"""The network as ONNX graphs, for runtimes other than PyTorch."""

import io
import logging
import warnings
from collections.abc import Mapping
from pathlib import Path

import torch
from torch import Tensor, nn

from motorium.core.data.files import replacing
from motorium.plugins.rt1.checkpoint import CONFIG, Checkpoint
from motorium.plugins.rt1.inference.stages import See, Think
from motorium.plugins.rt1.model.architecture import MAX_TOKENS
from motorium.plugins.rt1.model.network import Network

_OPSET = 18


class _Condition(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, words: Tensor) -> Tensor:
        return self.network.condition(words)


class _Decode(_Condition):
    def forward(self, logits: Tensor) -> Tensor:
        return self.network.answer(logits)


def graph(network: Network, stage: str) -> bytes:
    """One stage of a folded network. The batch, and the frames of `think`, may be any number."""
    design = network.design
    words = torch.ones(2, MAX_TOKENS, design.encoder_width)
    tokens = torch.zeros(2, design.history, design.tokens * len(design.image_sizes), design.width)
    pictures = {
        f"picture_{index}": torch.zeros(2, size, size, 3, dtype=torch.uint8)
        for index, size in enumerate(design.image_sizes)
    }
    match stage:
        case "condition":
            return _trace(_Condition(network), {"words": words}, "conditioning")
        case "see":
            return _trace(
                See(network), {"conditioning": network.condition(words)} | pictures, "frame"
            )
        case "think":
            return _trace(Think(network), {"tokens": tokens}, "logits")
        case _:
            return _trace(_Decode(network), {"logits": Think(network)(tokens)}, "answer")


def _trace(module: nn.Module, inputs: Mapping[str, Tensor], output: str) -> bytes:
    axes = {
        name: {0: "batch"} | ({1: "frames"} if name == "tokens" else {})
        for name in (*inputs, output)
    }
    file = io.BytesIO()
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=[output],
            dynamic_axes=axes,
            opset_version=_OPSET,
            dynamo=False,  # The newer exporter takes ten times as long.
        )
    return file.getvalue()


def export(checkpoint: Checkpoint, out: Path) -> list[Path]:
    """Write the four stages, and the checkpoint's description."""
    network = checkpoint.network.folded()
    files = {
        f"{stage}.onnx": graph(network, stage) for stage in ("condition", "see", "think", "decode")
    }
    files[CONFIG] = checkpoint.card.model_dump_json(indent=1).encode()
    for name, content in files.items():
        with replacing(out / name) as scratch:
            scratch.write_bytes(content)
    return [out / name for name in files]
