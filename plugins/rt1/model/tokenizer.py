"""A picture and an instruction to a few tokens: FiLM EfficientNet, then TokenLearner."""

import math

import torch
from torch import Tensor, nn

from motorium.plugins.rt1.model.architecture import Architecture
from motorium.plugins.rt1.model.efficientnet import Block, EfficientNet

_WAVES = (1, 2, 4, 8)


class Film(nn.Module):
    """Gives the gain and shift of one layer's channels. It starts as the identity."""

    def __init__(self, language: int, channels: int) -> None:
        super().__init__()
        self.scale, self.shift = nn.Linear(language, channels), nn.Linear(language, channels)
        for parameter in self.parameters():
            nn.init.zeros_(parameter)

    def forward(self, sentence: Tensor) -> Tensor:
        return torch.cat([1 + self.scale(sentence), self.shift(sentence)], dim=1)


def _modulate(x: Tensor, film: Tensor) -> Tensor:
    gain, shift = film.to(x.dtype)[..., None, None].chunk(2, dim=1)
    return torch.addcmul(shift, x, gain)


def cell_centres(side: int) -> Tensor:
    """Each cell's x and y as fractions of the picture, row by row."""
    steps = (torch.arange(side) + 0.5) / side
    return torch.cartesian_prod(steps, steps).flip(1)


class Locator(nn.Module):
    """Tells the cells of one camera where they are, and its tokens where they looked."""

    centres: Tensor
    waves: Tensor

    def __init__(self, early: tuple[int, int], side: int, width: int) -> None:
        super().__init__()
        channels, early_side = early
        self.places = nn.Parameter(torch.zeros(1, channels, early_side, early_side))
        self.embed = nn.Linear(2 + 4 * len(_WAVES), width)
        self.register_buffer("centres", cell_centres(side), persistent=False)
        self.register_buffer("waves", math.pi * torch.tensor(_WAVES), persistent=False)

    def forward(self, attention: Tensor) -> Tensor:
        with torch.autocast(attention.device.type, enabled=False):  # bfloat16 would blur a pixel.
            point = attention @ self.centres
            phases = (point[..., None] * self.waves).flatten(2)
            return self.embed(torch.cat([8 * point - 4, phases.sin(), phases.cos()], dim=2))


class Tokenizer(nn.Module):
    def __init__(self, design: Architecture) -> None:
        super().__init__()
        self.net, width = EfficientNet(design.backbone), design.width
        self._frozen = frozen = design.backbone.frozen
        blocks = [block for block in self.net.blocks if isinstance(block, Block)]
        conditioned = [block.channels for block in blocks[max(frozen - 1, 0) :]] + [width]
        self.films = nn.ModuleList(Film(design.language_width, size) for size in conditioned)
        self._film_sizes = [2 * size for size in conditioned]
        self.project = nn.Conv2d(self.net.channels, width, 1, bias=False)
        self.attend = nn.Sequential(
            nn.LayerNorm(width, 1e-6),
            nn.Linear(width, 64),
            nn.GELU("tanh"),
            nn.Linear(64, design.tokens),
        )

        def side(size: int, count: int) -> int:
            return size // 2 // math.prod(block.stride for block in blocks[:count])

        early = blocks[frozen - 1].channels if frozen else design.backbone.stem
        self.locators = nn.ModuleList(
            Locator((early, side(size, frozen)), side(size, len(blocks)), width)
            for size in (design.image_sizes if design.located else ())
        )
        if frozen:
            for module in (self.net.stem, *blocks[:frozen]):
                module.requires_grad_(False)

    def condition(self, sentence: Tensor) -> Tensor:
        """Every FiLM layer's gains and shifts. They depend on the instruction alone."""
        return torch.cat([film(sentence) for film in self.films], dim=1)

    def front(self, pictures: Tensor) -> Tensor:
        """What the frozen blocks make of pictures, channels last. With none, the pictures."""
        if not self._frozen:
            return pictures
        x = self.net.begin(pictures)
        for block in self.net.blocks[: self._frozen]:
            x = block(x)
        return x.permute(0, 2, 3, 1)

    def forward(self, front: Tensor, conditioning: Tensor, camera: int) -> tuple[Tensor, Tensor]:
        """The tokens, and the logits of each one's attention over the cells."""
        films = iter(conditioning.split(self._film_sizes, dim=1))
        locator = self.locators[camera] if self.locators else None
        x = (
            _modulate(front.permute(0, 3, 1, 2), next(films))
            if self._frozen
            else self.net.begin(front)
        )
        if isinstance(locator, Locator):
            x = x + locator.places.to(x.dtype)
        for block in self.net.blocks[self._frozen :]:
            x = _modulate(block(x), next(films))
        cells = _modulate(self.project(self.net.top(x)), next(films)).flatten(2).transpose(-1, -2)
        logits = self.attend(cells).transpose(-1, -2).float()
        attention = logits.softmax(dim=2)
        tokens = attention @ cells
        return (tokens + locator(attention) if locator else tokens), logits
