"""RT-1's success on the kitchen suites."""

import os
from collections import Counter

import numpy as np

from motorium.core import Assignment, Refused, open_session
from motorium.core.configuration import load_policy
from motorium.hardware.sim.kitchen.tasks import by_skill
from motorium.hardware.sim.suites.kitchen import SEEN
from motorium.services.catalogue import open_robot
from motorium.services.evaluation import Evaluation, evaluate

SEED = 2028
"""Not used in training, in tuning or in the tests."""
RUNS = [
    ("seen", "sim/arm", 300),
    ("unseen", "sim/arm", 180),
    ("distractors", "sim/arm", 200),
    ("backgrounds", "sim/arm", 200),
    ("long", "sim/mobile", 120),
    ("reworded", "sim/arm", 100),
    ("seen", "sim/arm6", 100),
    ("seen", "sim/mobile", 100),
]
REFUSAL_SCENES = 100
STRANGE_THINGS = ["mango", "wrench", "stapler", "muffin", "whisk", "cherry", "battery", "yoghurt"]
STRANGE_VERBS = ["slice", "sniff", "boil", "polish", "weigh", "hurl", "rinse", "photograph"]
UNRELATED = [
    "brew some coffee",
    "fold the laundry",
    "walk the dog",
    "turn on the light",
    "sweep under the rug",
    "sing a song",
    "trot in a circle",
    "how is the weather?",
    "water the plants",
    "fry an egg",
]


def success_rates():
    for suite, robot, episodes in RUNS:
        report = evaluate(Evaluation("rt1", suite, robot, episodes, SEED), os.cpu_count())
        yield f"{suite} on {robot}", f"{report.success_rate:.1%} ({report.successes} of {episodes})"
        for task, score in report.tasks.items():
            if score.success_rate < 1:
                yield f"  {task}", f"{score.successes} of {score.episodes}"


def refusals():
    """How often RT-1 refuses, without moving, in the counters of the `seen` suite."""
    policy, robot = load_policy("rt1"), open_robot("sim/arm")
    random, counts = np.random.default_rng(SEED), Counter()
    for index in range(REFUSAL_SCENES):
        episode = SEEN.begin(SEEN.tasks[index % len(SEEN.tasks)], robot, SEED * 1000 + index)
        seen = policy.needs.select(robot.observe())
        absent = [t for t in by_skill(seen=True)["pick"] if t.thing not in robot.scene.objects]
        present = random.choice(episode.read().names)
        asked = {
            "the episode's own task": episode.task.instruction,
            "picking a known thing that is absent": random.choice(absent).instruction,
            "picking a thing that it never heard of": f"pick {random.choice(STRANGE_THINGS)}",
            "a verb that it never heard of": f"{random.choice(STRANGE_VERBS)} the {present}",
            "an unrelated request": UNRELATED[index % len(UNRELATED)],
        }
        for label, instruction in asked.items():
            try:
                session = open_session("rt1", policy, Assignment(robot.embodiment, instruction))
                moved = any(session.act(seen).values.any() for _ in range(5))
            except Refused:
                moved = False
            counts[label] += not moved
    for label, count in counts.items():
        yield label, f"{count / REFUSAL_SCENES:.0%}"
