"""A real local language model as both stages, on a sample of the held-out instructions."""

import time

import numpy as np
from l2r_translator import HELD_OUT, shares

from motorium.core import Refused
from motorium.core.language.chat import Chat, ChatSettings
from motorium.plugins.l2r.language.builtin.training.cases import read_cases
from motorium.plugins.l2r.language.builtin.translator import BuiltInTranslator
from motorium.plugins.l2r.language.chat import ChatTranslator
from motorium.plugins.l2r.language.plan import make_plan
from motorium.plugins.l2r.quadruped.body import Body
from motorium.services.catalogue import open_robot

MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
COUNT, EVERY = 5, 15


def local_model():
    """Only the arm's, whose plans have few free numbers for a model to choose otherwise."""
    body = Body.measure(open_robot("sim/quadruped").embodiment)
    cases = [
        c
        for c in read_cases(HELD_OUT, body, BuiltInTranslator())[0]
        if c.context.dialect.kind == "arm"
    ]
    translator, verdicts, seconds = (
        ChatTranslator(Chat(ChatSettings(model=MODEL, timeout=120))),
        [],
        [],
    )
    for case in cases[::EVERY][:COUNT]:
        started = time.perf_counter()
        try:
            description = make_plan(case.said, translator, case.context).description
        except Refused:
            description = None
        seconds.append(time.perf_counter() - started)
        verdicts.append(case.verdict(description))
    yield MODEL, shares(verdicts)
    yield "an instruction, with any repairs", f"median {np.median(seconds):.0f} s"
