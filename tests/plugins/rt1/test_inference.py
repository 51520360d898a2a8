"""Each fast path against the plain network, which sees every frame afresh at each step."""

import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from motorium.core.data.episodes import open_dataset
from motorium.core.language.encoder import onnx_session, text_encoder
from motorium.core.learning.processor import Processor
from motorium.plugins.rt1.checkpoint import Checkpoint
from motorium.plugins.rt1.commands import export
from motorium.plugins.rt1.inference.backends import make_engine
from motorium.plugins.rt1.inference.stages import See, Think
from motorium.plugins.rt1.model.reader import pad
from motorium.plugins.rt1.training.settings import read_settings
from motorium.plugins.rt1.training.start import first_network

NO_GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


@torch.no_grad()
def plainly(network, words, steps):
    """The logits for the last of these steps."""
    cameras = zip(*steps[-network.design.history :], strict=True)
    fronts = [network.tokenizer.front(torch.tensor(np.array(frames)))[None] for frames in cameras]
    return network(fronts, torch.tensor(pad(words))[None])[0][0, -1]


@pytest.fixture(scope="module")
def shipped():
    return Checkpoint.load(Path("kitchen")).network


@pytest.fixture(scope="module")
def episodes(demonstrations, shipped):
    """Each one's word vectors, its pictures by step, and the plain network's answers."""
    found = []
    for episode in open_dataset(demonstrations):
        words = text_encoder().tokens(episode.instruction)
        steps = list(zip(episode.frames("head"), episode.frames("wrist"), strict=True))[:8]
        logits = [plainly(shipped, words, steps[: i + 1]) for i in range(len(steps))]
        found.append((words, steps, shipped.answer(torch.stack(logits)).numpy()))
    return found


def bins_apart(network, fast, plain):
    return np.abs(fast - plain)[:, :-1] / network.bins.step.numpy()


@pytest.mark.parametrize(
    ("backend", "device", "precision"),
    [
        ("torch", "cpu", "fp32"),
        ("torch", "cpu", "bf16"),
        ("openvino", "cpu", "fp32"),
        ("openvino", "cpu", "bf16"),
        pytest.param("torch", "cuda", "fp32", marks=NO_GPU),
        pytest.param("torch", "cuda", "bf16", marks=NO_GPU),
    ],
)
def test_cached_batched_sessions_act_as_the_plain_network_does(
    shipped, episodes, backend, device, precision
):
    engine = make_engine(shipped, backend, Processor.choose(device, precision), threads=1)
    memories, answers = [engine.begin(words) for words, *_ in episodes], [[] for _ in episodes]
    for tick in range(12):  # They start at different ticks, so a batch mixes lengths of history.
        due = [i for i, (_, steps, _) in enumerate(episodes) if 0 <= tick - i % 4 < len(steps)]
        batch = engine.step([(memories[i], episodes[i][1][tick - i % 4]) for i in due])
        for index, answer in zip(due, batch, strict=True):
            answers[index].append([*answer.vector, answer.affordance])
    fast, plain = np.vstack(answers), np.vstack([answers for *_, answers in episodes])
    apart = bins_apart(shipped, fast, plain)
    if (device, precision) == ("cpu", "fp32"):
        assert apart.max() < 1.01 and (apart > 0.5).mean() < 0.005
        np.testing.assert_allclose(fast[:, -1], plain[:, -1], atol=1e-3)
    else:
        assert (apart < 3.01).mean() > 0.97
    assert "openvino_telemetry" not in sys.modules


def test_the_paper_preset_agrees_over_a_full_window():
    network = first_network(
        read_settings(["model=paper", "model.image_sizes=[76]"]), 11, None
    ).eval()
    for parameter in network.tokenizer.films.parameters():
        torch.nn.init.normal_(parameter, std=0.003)
    words = text_encoder().tokens("pick red can")
    pictures = np.random.default_rng(0).integers(255, size=(6, 1, 76, 76, 3), dtype=np.uint8)
    from motorium.plugins.rt1.inference.openvino import compile_stages

    folded = network.folded()
    conditioning = folded.condition(torch.tensor(pad(words))[None]).expand(6, -1).contiguous()
    for see, think in [
        (See(folded), Think(folded)),
        compile_stages(folded, Processor.choose("cpu", "fp32"), 1),
    ]:
        logits = think(see(conditioning, torch.tensor(pictures[:, 0]))[None])[0]
        torch.testing.assert_close(
            logits, plainly(network, words, list(pictures)), atol=5e-3, rtol=0
        )


def test_the_onnx_files_act_as_the_plain_network_does(shipped, episodes, tmp_path):
    files = export(Path("kitchen"), out=tmp_path).files
    condition, see, think, decode = (onnx_session(str(file), 1) for file in files[:4])
    words, steps, plain = max(episodes, key=lambda episode: len(episode[1]))
    (conditioning,) = condition.run(None, {"words": np.array([pad(words)] * len(steps))})
    pictures = {
        f"picture_{i}": np.array(frames) for i, frames in enumerate(zip(*steps, strict=True))
    }
    (frames,) = see.run(None, {"conditioning": conditioning, **pictures})
    windows = [frames[None, : i + 1][:, -shipped.design.history :] for i in range(len(steps))]
    logits = np.vstack([think.run(None, {"tokens": window})[0] for window in windows])
    assert bins_apart(shipped, decode.run(None, {"logits": logits})[0], plain).max() < 1.01
