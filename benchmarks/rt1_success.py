"""RT-1's success on the kitchen suites."""

import os

from motorium.services.evaluation import Evaluation, evaluate

SEED = 2027
"""Not used in training, in tuning or in the tests."""
RUNS = [
    ("seen", "sim/arm", 300),
    ("unseen", "sim/arm", 180),
    ("distractors", "sim/arm", 200),
    ("backgrounds", "sim/arm", 200),
    ("long", "sim/mobile", 100),
    ("reworded", "sim/arm", 100),
    ("seen", "sim/arm6", 100),
    ("seen", "sim/mobile", 100),
]


def success_rates():
    for suite, robot, episodes in RUNS:
        report = evaluate(Evaluation("rt1", suite, robot, episodes, SEED), os.cpu_count())
        yield f"{suite} on {robot}", f"{report.success_rate:.1%} ({report.successes} of {episodes})"
        for task, score in report.tasks.items():
            if score.success_rate < 1:
                yield f"  {task}", f"{score.successes} of {score.episodes}"
