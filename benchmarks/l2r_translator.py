"""The built-in translator on instructions that were written apart from its training phrases.

An answer is right if it has the stages that the entry's frames give, or refuses what it should.
"""

import argparse
import os
import time
from collections import Counter
from itertools import islice
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As the `motorium` command does.

import numpy as np

from motorium.core import Refused
from motorium.plugins.l2r.language.builtin.reading.quantities import words
from motorium.plugins.l2r.language.builtin.reading.spelling import tokens
from motorium.plugins.l2r.language.builtin.training.cases import read_cases
from motorium.plugins.l2r.language.builtin.training.examples import drawn
from motorium.plugins.l2r.language.builtin.training.phrasebook import Phrasebook
from motorium.plugins.l2r.language.builtin.translator import BuiltInTranslator
from motorium.plugins.l2r.language.plan import make_plan
from motorium.plugins.l2r.quadruped.body import Body
from motorium.services.catalogue import open_robot

HELD_OUT = Path(__file__).with_name("l2r_instructions.yaml")
DRAWS = 250_000
"""About as many as the shipped weights were trained on."""


def _as_read(typed):
    """The words that the tagger would see, without punctuation."""
    return " ".join(word.shown for word in words(typed) if word.shown[0].isalnum())


def _overlap(cases):
    draws = islice(drawn(Phrasebook(), seed=0), DRAWS)
    seen = {_as_read([token for it in draw.clauses for token in it.tokens]) for _, draw in draws}
    return sum(_as_read(tokens(case.said)) in seen for case in cases)


def shares(verdicts):
    counts, total = Counter(verdicts), max(len(verdicts), 1)
    names = ("right", "wrongly refused", "wrong motion")
    return ", ".join(f"{name} {counts[name]} ({counts[name] / total:.1%})" for name in names)


def understanding(path=HELD_OUT, weights=None, show=False):
    translator = BuiltInTranslator(weights)
    cases, unusable = read_cases(
        path, Body.measure(open_robot("sim/quadruped").embodiment), translator
    )
    translator.tagger.tag("sit", "quadruped")
    judged, latencies = [], []
    for case in cases:
        started, reason = time.perf_counter(), ""
        try:
            description = make_plan(case.said, translator, case.context).description
        except Refused as error:
            description, reason = None, str(error).partition(". It can")[0]
        latencies.append(1e3 * (time.perf_counter() - started))
        judged.append((case, verdict := case.verdict(description)))
        if show and verdict != "right":
            yield f"{verdict}: {case.said}", reason
    groups = {
        "all": judged,
        "possible": [it for it in judged if it[0].expected],
        "impossible": [it for it in judged if not it[0].expected],
        "quadruped": [it for it in judged if it[0].context.dialect.kind == "quadruped"],
        "arm": [it for it in judged if it[0].context.dialect.kind == "arm"],
    }
    for name, group in groups.items():
        yield f"{name}, {len(group)}", shares([verdict for _, verdict in group])
    yield "left out: the notation does not parse, or gives no stages", unusable
    yield "also in the training text, but for numbers and punctuation", _overlap(cases)
    yield "warm latency", f"median {np.median(latencies):.0f} ms, most {max(latencies):.0f} ms"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", nargs="?", type=Path, default=HELD_OUT)
    parser.add_argument("--weights", help="a folder from `motorium l2r train`")
    parser.add_argument("--show", action="store_true", help="list the entries that are not right")
    for measure, figure in understanding(**vars(parser.parse_args())):
        print(f"  {measure:58} {figure}", flush=True)
