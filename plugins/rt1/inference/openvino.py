"""Runs the stages with OpenVINO, which fuses their layers for the CPU at hand."""

import sys
from typing import Any

import torch
from torch import Tensor

from motorium.core import Unavailable
from motorium.core.learning.processor import Processor
from motorium.plugins.rt1.inference.engine import Stage
from motorium.plugins.rt1.inference.export import graph
from motorium.plugins.rt1.model.network import Network


def compile_stages(network: Network, processor: Processor, threads: int) -> tuple[Stage, Stage]:
    """`see` and `think`. With 0 threads they use every core."""
    # Importing this converter reports to Google Analytics, and OpenVINO does without it.
    sys.modules.setdefault("openvino.tools.ovc", None)  # type: ignore[arg-type]
    try:
        import openvino
    except ImportError:
        raise Unavailable("OpenVINO is not installed. Use backend=torch.") from None
    core = openvino.Core()
    settings = {
        "INFERENCE_PRECISION_HINT": "f32" if processor.dtype == torch.float32 else "bf16",
        "INFERENCE_NUM_THREADS": threads,
        "ENABLE_CPU_PINNING": False,
    }

    def compiled(stage: str) -> Any:
        model = core.read_model(graph(network, stage))
        if stage == "see":  # Convolutions are planned best for one size, and gain nothing by batch.
            model.reshape({x.any_name: [1, *list(x.partial_shape)[1:]] for x in model.inputs})
        return core.compile_model(model, "CPU", settings).create_infer_request()

    seeing, thinking = compiled("see"), compiled("think")

    def run(request: Any, *inputs: Tensor) -> Tensor:
        return torch.from_numpy(request.infer([x.numpy() for x in inputs], share_inputs=True)[0])

    def see(*inputs: Tensor) -> Tensor:
        return torch.cat(
            [run(seeing, *one) for one in zip(*(x.split(1) for x in inputs), strict=True)]
        )

    return see, lambda tokens: run(thinking, tokens)
