from collections import Counter

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from motorium.plugins.rt1.model.bins import Bins
from motorium.plugins.rt1.model.network import Network
from motorium.plugins.rt1.model.transformer import Transformer, attention_mask
from motorium.plugins.rt1.training.settings import read_settings
from motorium.plugins.rt1.training.start import first_network


@pytest.fixture(scope="module")
def paper():
    return Network(read_settings(["model=paper"]).model, 11).eval()


def as_tensorflow_keeps_it(name, shape):
    if len(shape) == 4:
        made, given, *kernel = shape
        return (*kernel, made, given) if "conv_dw" in name else (*kernel, given, made)
    if any(f".{part}." in name for part in ("query", "key", "value")):
        return (*shape[1:], 8, shape[0] // 8)
    if name.endswith("out.weight"):
        return (8, shape[1] // 8, shape[0])
    return tuple(shape) if name == "positions" else tuple(reversed(shape))


def test_the_paper_preset_has_every_released_shape_and_no_other(paper, published):
    released = {"tokenizer": Counter(), "decoder": Counter()}
    for line in (published / "rt1/released_variables.txt").read_text().splitlines():
        name, kind, shape = line.split(maxsplit=2)
        if kind == "1":  # Floats; the rest are counters.
            part = "tokenizer" if "_image_tokenizer" in name else "decoder"
            released[part][tuple(map(int, shape.strip("[]").split(",")))] += 1
    for part, shapes in released.items():
        own = getattr(paper, part).state_dict().items()
        assert (
            Counter(as_tensorflow_keeps_it(n, t.shape) for n, t in own if t.is_floating_point())
            == shapes
        )


def test_a_300_pixel_picture_gives_81_cells_and_8_tokens(paper):
    with torch.no_grad():
        conditioning = paper.condition(torch.ones(1, 32, 384))
        tokens, attention = paper.tokenizer(torch.zeros(1, 300, 300, 3), conditioning, 0)
    assert (tokens.shape, attention.shape) == ((1, 8, 512), (1, 8, 81))


def test_action_slots_see_earlier_pictures_and_no_action_slot():
    mask = attention_mask(frames=6, image_tokens=8, slots=11)
    pictures = [frame * 19 + token for frame in range(2) for token in range(8)]
    assert mask.shape == (114, 114) and not mask.triu(1).any()
    assert mask[19 + 8 + 5].nonzero().ravel().tolist() == pictures


def test_later_frames_do_not_change_earlier_actions():
    transformer = Transformer(read_settings(["model.history=3"]).model, 11)
    tokens = torch.randn(1, 3, 8, 128)
    for frames in (1, 2):
        torch.testing.assert_close(
            transformer(tokens[:, :frames]), transformer(tokens)[:, :frames], atol=1e-4, rtol=0
        )


def test_training_starts_from_imagenet_with_the_instruction_switched_off():
    network = first_network(read_settings([]), 11, None)
    fronts = [
        network.tokenizer.front(torch.randint(255, (1, side, side, 3)))[None] for side in (128, 96)
    ]
    assert 0.5 < fronts[0].std() < 20  # Untrained layers would have shrunk it to nothing.
    first, second = (network(fronts, torch.randn(1, 32, 384))[0] for _ in range(2))
    assert torch.equal(first, second)


@given(st.floats(-3, -1e-3), st.floats(1e-3, 3), st.floats(0, 1))
def test_values_survive_binning_and_zero_is_exact(low, high, part):
    bins, value = Bins(3, 256), low + part * (high - low)
    bins.span(np.array([low, low, 0]), np.array([high, high, 2]))
    logits = torch.zeros(3, 256, requires_grad=True)
    bins.loss(logits, torch.tensor([0, value, 2.0])).backward()
    target = (1 / 256 - 3 * logits.grad).clamp(min=1e-7)  # The distribution that the loss aims at.
    zero, decoded, mode = bins.decode(target.log()).tolist()
    assert (zero, mode) == (0, 2)
    assert decoded == pytest.approx(value, abs=(high - low) / 400)


def test_two_likely_actions_are_not_averaged():
    bins, logits = Bins(2, 256), torch.zeros(2, 256)
    bins.span(np.array([-1, 0]), np.array([1, 2]))
    logits[0, 40], logits[0, 215] = 20.0, 19.9
    assert bins.decode(logits)[0] < -0.7
