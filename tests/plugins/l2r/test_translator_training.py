"""The built-in translator's numbers, phrase banks, network and files."""

import json
from itertools import islice

import numpy as np
import pytest
import torch

from motorium.core import InvalidInput
from motorium.plugins.l2r.language.builtin.reading.checkpoint import SHIPPED, Config
from motorium.plugins.l2r.language.builtin.reading.encoder import encode
from motorium.plugins.l2r.language.builtin.reading.quantities import words
from motorium.plugins.l2r.language.builtin.reading.spelling import tokens
from motorium.plugins.l2r.language.builtin.training.calibration import calibrate
from motorium.plugins.l2r.language.builtin.training.examples import drawn
from motorium.plugins.l2r.language.builtin.training.fitting import fit
from motorium.plugins.l2r.language.builtin.training.network import Network
from motorium.plugins.l2r.language.builtin.training.phrasebook import Phrasebook
from motorium.plugins.l2r.language.builtin.translator import BuiltInTranslator


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("a metre and a half", "length", 1.5),
        ("1 1/2 inches", "length", 0.0381),
        ("1,000mm", "length", 1),
        ("zero point two five m/s", "speed", 0.25),
        ("3.6 kilometres an hour", "speed", 1),
        ("a hundred and thirty-five degrees", "angle", 135),
        ("three quarters of a turn", "angle", 270),
        ("one eighty", "number", 180),
        ("half a minute", "time", 30),
        ("twenty per cent", "change", 20),
    ],
)
def test_quantities(text, kind, value):
    (word,) = words(tokens(text))
    assert (word.kind, word.value) == (kind, pytest.approx(value))


def test_every_drawn_clause_has_an_act():
    for _, draw in islice(drawn(Phrasebook(), seed=0), 1500):
        assert draw.clauses and all("act" in clause.labels for clause in draw.clauses)


def test_numpy_and_torch_encode_alike():
    pretrained = BuiltInTranslator().tagger.pretrained
    ids, _ = pretrained.pieces(["lift", "the", "moonwalking", "apple"])
    padded = Network(pretrained.weights).encode(torch.tensor([[*ids, 0, 0]]))
    assert np.abs(padded[0, :-2].detach().numpy() - encode(pretrained.weights, ids)).max() < 0.02


def test_training_writes_a_translator_that_loads_and_calibrates(body, tmp_path):
    losses, cases = [], tmp_path / "cases.yaml"
    fit(tmp_path, steps=1, seed=0, stepped=losses.append)
    cases.write_text("- {robot: quadruped, say: halt, means: stop}\n")
    most_doubt, verdicts = calibrate(tmp_path, body, cases)
    assert len(losses) == 1 and np.isfinite(losses).all() and verdicts == {"right": 1}
    assert Config.load(tmp_path).most_doubt == most_doubt


def test_another_format_is_refused(tmp_path):
    config = json.loads((SHIPPED / "config.json").read_text()) | {"version": 2}
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(InvalidInput, match="motorium l2r train"):
        Config.load(tmp_path)
