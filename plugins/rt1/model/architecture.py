"""The sizes that make a preset."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from motorium.core.fields import Record
from motorium.core.language.encoder import MINI_LM

Size = Annotated[int, Field(ge=1, le=8192)]
Count = Annotated[int, Field(ge=1, le=64)]

MAX_TOKENS = 32
"""Word pieces of an instruction that the network reads."""
SLOTS = 4
"""Parts of the sentence embedding, each pooled by its own attention."""


class Stage(Record):
    blocks: Count
    channels: Size
    kernel: Literal[3, 5] = 3
    stride: Literal[1, 2] = 1
    expansion: Count = 6
    fused: bool = False
    """EfficientNetV2's full convolution, in place of a depthwise one with squeeze-excitation."""


class Backbone(Record):
    weights: str | None
    """The hub name or folder of ImageNet weights in timm's naming, from which training starts."""
    stem: Size
    stages: Annotated[tuple[Stage, ...], Field(min_length=1, max_length=16)]
    top: Size | None = None
    """The channels of the closing 1 x 1 convolution, if the network is kept that far."""
    frozen: Annotated[int, Field(ge=0)] = 0
    """Leading blocks that are neither trained nor conditioned, so training runs them once."""

    @model_validator(mode="after")
    def _leaves_a_block(self) -> Self:
        if self.frozen >= sum(stage.blocks for stage in self.stages):
            raise ValueError("frozen must leave a block to train")
        return self


class Architecture(Record):
    backbone: Backbone
    image_sizes: Annotated[
        tuple[Annotated[int, Field(ge=32, le=1024)], ...], Field(min_length=1, max_length=8)
    ]
    """The square to which each camera's picture is scaled."""
    history: Count
    """Frames."""
    encoder: str = MINI_LM
    encoder_width: Size = 384
    language_width: Annotated[Size, Field(multiple_of=SLOTS)]
    tokens: Count
    """From each picture."""
    width: Size
    located: bool = False
    """Tell each token where in the picture it was drawn from."""
    decoder: Literal["transformer", "regression"] = "transformer"
    """`regression` is the BC-Z-style baseline: a perceptron from one frame to plain numbers."""
    layers: Count
    heads: Count = 1
    head_width: Size = 1
    feed_forward: Size | None = None
    """Hidden units. Without them the layers are as released: linear, with no final norm."""
    bins: Annotated[int, Field(ge=64, le=1024)] = 256

    @model_validator(mode="after")
    def _regression_sees_one_frame(self) -> Self:
        if self.decoder == "regression" and self.history > 1:
            raise ValueError("the regression decoder takes a history of 1")
        return self
