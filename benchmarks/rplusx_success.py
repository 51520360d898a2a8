"""R+X's suites, its controls, a skill that is added afterwards, and its retrieval."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import yaml
from rplusx_speed import suite_library, videos

from motorium.core import Assignment, Refused, open_session
from motorium.core.configuration import load_policy
from motorium.core.control.loop import ControlLoop
from motorium.hardware.sim.home.arrival import Conditions, set_table
from motorium.hardware.sim.home.filming import film
from motorium.hardware.sim.home.skills import SKILLS, put, take
from motorium.hardware.sim.suites.goals import GoalEpisode
from motorium.hardware.sim.suites.home import SECONDS
from motorium.plugins.rplusx.ingest import ingest
from motorium.plugins.rplusx.library import Library
from motorium.plugins.rplusx.retrieval.choice import Retriever
from motorium.services.catalogue import open_robot
from motorium.services.evaluation import Evaluation, evaluate

SEED = 2027
WORDINGS = yaml.safe_load(Path(__file__).with_name("rplusx_wordings.yaml").read_text())
OPPOSITES = (
    ("open_drawer", "close_drawer"),
    ("lid_on_pot", "lid_off_pot"),
    ("apple_in_bowl", "apple_out_of_bowl"),
)
LATER = (
    put("put the mug on the book", "mug", "book"),
    take("take the orange out of the basket", "orange", "basket"),
)


def success_rates():
    for suite, robot, episodes in (
        ("skills", "sim/arm", 120),
        ("distractors", "sim/arm", 60),
        ("unseen", "sim/arm", 60),
        ("stacked", "sim/arm", 60),
        ("nuanced", "sim/arm", 120),
        ("skills", "sim/arm6", 60),
        ("third-person", "sim/arm", 60),
    ):
        report = evaluate(Evaluation("rplusx", suite, robot, episodes, SEED), os.cpu_count())
        still = sum("stays still" in (failure.error or "") for failure in report.failures)
        worst = min(report.tasks, key=lambda task: report.tasks[task].successes)
        yield (
            f"{suite} on {robot}",
            (
                f"{report.successes} of {episodes}; {still} refused before moving; worst is "
                f"{worst}, {report.tasks[worst].successes} of {report.tasks[worst].episodes}"
            ),
        )


def attempt(policy, skill, seed, command=None, table=None):
    """Whether the skill was done, and whether the robot moved. `table` is what is set out."""
    robot = open_robot("sim/arm")
    state = set_table(robot, table or skill, Conditions(), seed)
    episode = GoalEpisode(
        robot, command or skill.command, SECONDS, lambda: not table and skill.done(state)
    )
    assignment, moved = Assignment(robot.embodiment, command or skill.command, robot.scene), False
    with (
        suppress(Refused),
        ControlLoop(robot, open_session("it", policy, assignment), policy.needs) as loop,
    ):
        while robot.time < (0.1 if table else SECONDS) and not episode.over:
            loop.step()
            episode.watch()
            moved = True
    return episode.over, moved


def _tally(outcomes):
    return f"{sum(outcomes)} of {len(outcomes)}"


def controls():
    from rplusx_baseline import Cloned

    library, skills = f"library={suite_library()}", list(SKILLS.values())
    policy, random = load_policy("rplusx", [library]), np.random.default_rng(SEED)
    trials = [(skills[index % 12], SEED + index) for index in range(48)]
    for label, other in (
        ("replay of the nearest clip", load_policy("rplusx", [library, "imitator=replay"])),
        ("a policy trained on the clips", Cloned(suite_library())),
    ):
        yield label, _tally([attempt(other, *trial)[0] for trial in trials])
    wrong = [random.choice([it for it in skills if it is not skill]) for skill, _ in trials]
    told = [attempt(policy, *trial, it.command)[0] for trial, it in zip(trials, wrong, strict=True)]
    yield "told another skill's command", _tally(told)
    tables = [
        random.choice([it for it in skills if not {*it.things} & {*s.things}]) for s, _ in trials
    ]
    still = [
        not attempt(policy, *trial, table=it)[1] for trial, it in zip(trials, tables, strict=True)
    ]
    yield "stays still when its things are absent", _tally(still)
    pairs = [[SKILLS[name] for name in way] for pair in OPPOSITES for way in (pair, pair[::-1])]
    still = [
        not attempt(policy, skill, SEED + index, table=undoing)[1]
        for index, (skill, undoing) in enumerate(pairs * 8)
    ]
    yield "stays still when the work is done already", _tally(still)


def later_skills():
    """Each is filmed four times and added to a copy of the suite's library."""
    with tempfile.TemporaryDirectory() as name:
        library = shutil.copytree(suite_library(), Path(name, "library"))
        for number, skill in enumerate(LATER):
            film(Path(name, str(number)), [skill], seed=13 + number)
            ingest([Path(name, str(number))], library)
        policy = load_policy("rplusx", [f"library={library}"])
        for skill in LATER:
            yield skill.command, _tally([attempt(policy, skill, SEED + n)[0] for n in range(20)])


def _refuses(ask, text):
    with suppress(Refused):
        return not ask(text)
    return True


def retrieval():
    with tempfile.TemporaryDirectory() as name:
        ingest(sorted(videos().glob("clip_*")), Path(name))
        retriever = Retriever(Library(Path(name)))
        asked = [(video, text) for video, texts in WORDINGS["present"].items() for text in texts]
        for label, strict in (("right clip first", False), ("and not refused", True)):
            firsts = [retriever.index.search(text, strict)[:1] for _, text in asked]
            right = [
                [hit.clip.facts.video for hit in first] == [video]
                for first, (video, _) in zip(firsts, asked, strict=True)
            ]
            yield f"real clips: {label}", _tally(right)
        yield (
            "real clips: absent commands refused",
            _tally([_refuses(retriever.search, it) for it in WORDINGS["absent"]]),
        )
    retriever = Retriever(Library(suite_library()))
    for kind in ("near_misses", "others"):
        refused = [_refuses(retriever.examples, it) for it in WORDINGS[kind]]
        yield f"rendered clips: {kind.replace('_', ' ')} refused", _tally(refused)
