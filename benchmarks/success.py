"""Success on the quadruped suite."""

import os

from common import robots

from motorium.services.evaluation import Evaluation, evaluate

SEED = 2027
"""Not used in tuning or in the tests."""
EPISODES = 260


def success_rates():
    for name, robot in robots("anybotics_anymal_b/anymal_b.xml").items():
        report = evaluate(Evaluation("l2r", "quadruped", robot, EPISODES, SEED), os.cpu_count())
        yield name, f"{report.success_rate:.1%} ({report.successes} of {report.episodes})"
        for task, score in report.tasks.items():
            if score.success_rate < 1:
                yield f"  {task}", f"{score.successes} of {score.episodes}"
