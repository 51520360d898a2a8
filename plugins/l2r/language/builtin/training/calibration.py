"""Chooses how much doubt makes the translator refuse, on instructions apart from its training."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from motorium.core import Refused
from motorium.plugins.l2r.language.builtin.frames import Unclear
from motorium.plugins.l2r.language.builtin.training.cases import Case, Verdict, read_cases
from motorium.plugins.l2r.language.builtin.translator import BuiltInTranslator
from motorium.plugins.l2r.language.plan import from_stages
from motorium.plugins.l2r.quadruped.body import Body

DEVELOPMENT = Path(__file__).parent / "development.yaml"
_THRESHOLDS = (0.05, 0.1, 0.15, 0.2, 0.25)
_REFUSALS_A_WRONG_MOTION = 5
"""How many needless refusals are as bad as one wrong motion."""


def calibrate(folder: Path, body: Body, path: Path = DEVELOPMENT) -> tuple[float, Counter[Verdict]]:
    """Save the threshold that costs least, and give it with its verdicts."""
    translator = BuiltInTranslator(folder)
    cases, _ = read_cases(path, body, translator)
    answers = [(case, *_answer(case, translator)) for case in cases]
    tallies = {
        most: Counter(
            case.verdict(said if doubt <= most else None) for case, said, doubt in answers
        )
        for most in _THRESHOLDS
    }
    best = min(tallies, key=lambda most: _cost(tallies[most]))
    replace(translator.tagger.config, most_doubt=best).save(folder)
    return best, tallies[best]


def _answer(case: Case, translator: BuiltInTranslator) -> tuple[str | None, float]:
    try:
        understood = translator.understand(case.said, case.context)
        return from_stages(understood.stages, case.context).description, understood.doubt
    except (Unclear, Refused):
        return None, 0.0


def _cost(tally: Counter[Verdict]) -> int:
    return _REFUSALS_A_WRONG_MOTION * tally["wrong motion"] + tally["wrongly refused"]
