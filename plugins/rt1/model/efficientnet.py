"""EfficientNet's blocks. BatchNorm keeps ImageNet's statistics, so a batch can be any size."""

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from motorium.core import InvalidInput
from motorium.core.data.downloads import pretrained_file
from motorium.plugins.rt1.model.architecture import Backbone, Stage

_EPSILON = 1e-3


class ConvNorm(nn.Module):
    """A convolution, BatchNorm and perhaps SiLU."""

    def __init__(
        self,
        given: int,
        made: int,
        kernel: int = 1,
        stride: int = 1,
        groups: int = 1,
        act: bool = True,
    ) -> None:
        super().__init__()
        # A stride of 2 pads one less at the start, which takes 300 pixels to 9 cells and not 10.
        self._padding = (kernel // 2 - 1, kernel // 2) * 2 if stride == 2 else None
        padding = 0 if self._padding else kernel // 2
        self.conv = nn.Conv2d(given, made, kernel, stride, padding, groups=groups, bias=False)
        self.norm: nn.BatchNorm2d | None = nn.BatchNorm2d(made, _EPSILON)
        self._act = act

    def _folded(self) -> tuple[Tensor, Tensor]:
        norm = self.norm
        assert norm is not None and norm.running_var is not None and norm.running_mean is not None
        gain = norm.weight * (norm.running_var + _EPSILON).rsqrt()
        return self.conv.weight * gain[:, None, None, None], norm.bias - gain * norm.running_mean

    def fold(self) -> None:
        """Merge the norm into the convolution, for inference."""
        self.conv.weight, self.conv.bias = (nn.Parameter(t.detach()) for t in self._folded())
        self.norm = None

    def forward(self, x: Tensor) -> Tensor:
        x = functional.pad(x, self._padding) if self._padding else x
        conv, norm = self.conv, self.norm
        if norm is None:
            x = conv(x)
        elif self.training:  # Scaling the weights costs far less than scaling a batch.
            x = functional.conv2d(x, *self._folded(), conv.stride, conv.padding, 1, conv.groups)
        else:
            x = norm(conv(x))
        return functional.silu(x) if self._act else x


class SqueezeExcite(nn.Module):
    def __init__(self, channels: int, squeezed: int) -> None:
        super().__init__()
        self.conv_reduce = nn.Conv2d(channels, squeezed, 1)
        self.conv_expand = nn.Conv2d(squeezed, channels, 1)

    def forward(self, x: Tensor) -> Tensor:
        summary = functional.silu(self.conv_reduce(x.mean((2, 3), keepdim=True)))
        return x * self.conv_expand(summary).sigmoid()


class Block(nn.Module):
    """Its layers have the names that timm's weights give them."""

    def __init__(self, given: int, stage: Stage, stride: int) -> None:
        super().__init__()
        wide, made, kernel = given * stage.expansion, stage.channels, stage.kernel
        layers: dict[str, nn.Module] = {}
        if stage.fused and wide == given:
            layers["conv"] = ConvNorm(given, made, kernel, stride)
        elif stage.fused:
            layers["conv_exp"] = ConvNorm(given, wide, kernel, stride)
            layers["conv_pwl"] = ConvNorm(wide, made, act=False)
        else:
            if wide > given:
                layers["conv_pw"] = ConvNorm(given, wide)
            layers["conv_dw"] = ConvNorm(wide, wide, kernel, stride, groups=wide)
            layers["se"] = SqueezeExcite(wide, max(1, given // 4))
            layers["conv_pwl" if wide > given else "conv_pw"] = ConvNorm(wide, made, act=False)
        self.layers = nn.ModuleDict(layers)
        self.channels, self.stride = made, stride
        self.residual = stride == 1 and given == made

    def start_as_identity(self) -> None:
        *_, last = self.layers.values()
        nn.init.zeros_(last.get_parameter("norm.weight"))

    def forward(self, x: Tensor) -> Tensor:
        y = x
        for layer in self.layers.values():
            y = layer(y)
        return x + y if self.residual else y


class EfficientNet(nn.Module):
    """The parts. The tokenizer runs them, with FiLM in between."""

    mean: Tensor
    variance: Tensor

    def __init__(self, backbone: Backbone) -> None:
        super().__init__()
        self.register_buffer("mean", torch.tensor([0.485, 0.456, 0.406]))
        self.register_buffer("variance", torch.tensor([0.229, 0.224, 0.225]) ** 2)
        self.stem = ConvNorm(3, backbone.stem, 3, 2)
        blocks, self._names, channels = [], [], backbone.stem
        for number, stage in enumerate(backbone.stages):
            for index in range(stage.blocks):
                blocks.append(Block(channels, stage, 1 if index else stage.stride))
                self._names.append(f"blocks.{number}.{index}.")
                channels = stage.channels
        self.blocks = nn.ModuleList(blocks)
        self.top = ConvNorm(channels, backbone.top) if backbone.top else nn.Identity()
        self.channels = backbone.top or channels

    def begin(self, pictures: Tensor) -> Tensor:
        """The stem's output for bytes in the shape batch x height x width x 3."""
        return self.stem(((pictures / 255 - self.mean) * self.variance.rsqrt()).permute(0, 3, 1, 2))

    def load_imagenet(self, model: str) -> None:
        """Blocks that the pretrained network lacks start by passing their input on."""
        weights = load_file(pretrained_file(model, "model.safetensors"))
        sources: list[tuple[nn.Module, str]] = []

        def add(layer: nn.Module, conv: str, norm: str) -> None:
            if isinstance(layer, ConvNorm) and layer.norm:
                sources.extend([(layer.conv, conv), (layer.norm, norm)])
            else:
                sources.append((layer, conv))

        add(self.stem, "conv_stem", "bn1")
        add(self.top, "conv_head", "bn2")
        for block, prefix in zip(self.blocks, self._names, strict=True):
            assert isinstance(block, Block)
            if block.residual and f"{prefix}{next(iter(block.layers))}.weight" not in weights:
                block.start_as_identity()
                continue
            norms = 0
            for name, layer in block.layers.items():
                norms += isinstance(layer, ConvNorm)
                add(layer, prefix + name, f"{prefix}bn{norms}")
        for module, name in sources:
            try:
                module.load_state_dict(
                    {key: weights[f"{name}.{key}"] for key in module.state_dict()}
                )
            except (KeyError, RuntimeError):
                raise InvalidInput(f"{model} does not fit this backbone, at {name}.") from None
