"""The processor that the network runs on."""

from dataclasses import dataclass
from typing import Literal

import torch

from motorium.core.errors import Unavailable


@dataclass(frozen=True)
class Processor:
    device: torch.device
    dtype: torch.dtype

    @classmethod
    def choose(
        cls, device: Literal["auto", "cpu", "cuda"], precision: Literal["auto", "fp32", "bf16"]
    ) -> "Processor":
        """`auto` takes a GPU if there is one, and bfloat16 where it has instructions of its own."""
        if device == "cuda" and not torch.cuda.is_available():
            raise Unavailable("PyTorch finds no CUDA GPU here. Use device=cpu.")
        on_gpu = device != "cpu" and torch.cuda.is_available()
        native = torch.cuda.is_bf16_supported(False) if on_gpu else has_bf16_instructions()
        reduced = precision == "bf16" or (precision == "auto" and native)
        return cls(
            torch.device("cuda" if on_gpu else "cpu"), torch.bfloat16 if reduced else torch.float32
        )

    def autocast(self) -> torch.autocast:
        reduced = self.dtype != torch.float32
        return torch.autocast(self.device.type, torch.bfloat16, reduced, self.device.type == "cpu")


def has_bf16_instructions() -> bool:
    abilities = torch.cpu.get_capabilities()
    return bool(abilities.get("avx512_bf16") or abilities.get("amx_bf16"))
