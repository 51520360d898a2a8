"""Builds an engine on PyTorch, CUDA graphs or OpenVINO."""

from importlib.util import find_spec
from typing import Literal

import torch
from torch import Tensor, nn

from motorium.core.learning.processor import Processor
from motorium.plugins.rt1.inference.engine import Engine, Stage
from motorium.plugins.rt1.inference.stages import See, Think
from motorium.plugins.rt1.model.network import Network

Backend = Literal["auto", "torch", "openvino"]

_WORTH_COMPILING = 5_000_000
"""Parameters. A smaller network answers in milliseconds as it is, and starts sooner."""


def make_engine(plain: Network, backend: Backend, processor: Processor, threads: int) -> Engine:
    network = plain.folded().to(processor.device)
    is_large = sum(parameter.numel() for parameter in network.parameters()) > _WORTH_COMPILING
    if processor.device.type == "cpu" and (
        backend == "openvino" or (backend == "auto" and is_large and find_spec("openvino"))
    ):
        from motorium.plugins.rt1.inference.openvino import compile_stages

        return Engine(network, *compile_stages(network, processor, threads))
    stages = [_eager(stage(network), processor) for stage in (See, Think)]
    if processor.device.type == "cuda":
        stages = [Graphed(stage) for stage in stages]
    return Engine(network, *stages)


def _eager(module: nn.Module, processor: Processor) -> Stage:
    def run(*inputs: Tensor) -> Tensor:
        with processor.autocast():
            return module(*inputs)

    return run


class Graphed:
    """Replays a stage as one CUDA graph. Batches are padded to a power of two, to need few."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._graphs: dict[object, tuple[torch.cuda.CUDAGraph, list[Tensor], Tensor]] = {}

    def __call__(self, *inputs: Tensor) -> Tensor:
        count = len(inputs[0])
        shapes = tuple((1 << (count - 1).bit_length(), *given.shape[1:]) for given in inputs)
        if shapes not in self._graphs:
            self._graphs[shapes] = self._capture(
                [x.new_zeros(s) for x, s in zip(inputs, shapes, strict=True)]
            )
        graph, slots, output = self._graphs[shapes]
        for slot, given in zip(slots, inputs, strict=True):
            slot[:count].copy_(given)
        graph.replay()
        return output[:count].clone()

    def _capture(self, slots: list[Tensor]) -> tuple[torch.cuda.CUDAGraph, list[Tensor], Tensor]:
        side = torch.cuda.Stream()
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):  # Libraries choose kernels and allocate on their first runs.
            for _ in range(3):
                self._stage(*slots)
        torch.cuda.current_stream().wait_stream(side)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            output = self._stage(*slots)
        return graph, slots, output
