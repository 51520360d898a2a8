"""Finalists as Designs. The winner has all the files and the controls."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path

from motorium.core import Action, Brief, Design, Embodiment
from motorium.core.action import MAX_DURATION
from motorium.core.data.designs import ROBOT, SCORES, write_folder
from motorium.core.physics.embody import load_embodiment
from motorium.plugins.codesign.output.facts import facts_of, summary
from motorium.plugins.codesign.output.finalist import Finalist, Run, Search
from motorium.plugins.codesign.output.models import STEP, controls_file, model_files
from motorium.plugins.codesign.output.report import report
from motorium.plugins.codesign.search.problem import Problem
from motorium.plugins.codesign.simulation.rig import Rig


def as_designs(
    brief: Brief,
    problem: Problem,
    finalists: Sequence[Finalist],
    search: Search,
    as_given: Finalist | None,
) -> tuple[Design, ...]:
    name = brief.robot.name if brief.robot else f"{brief.space} design"
    designs = []
    for finalist in finalists:
        episodes = {stem: run.episode for stem, run in finalist.runs.items()}
        files = model_files(name, finalist.mjcf, finalist.rig, episodes)
        designs.append(
            Design(embodiment=_embodied(name, files), scores=finalist.scores, files=files)
        )
    best, facts = finalists[0], facts_of(brief, problem, finalists, search, as_given)
    files = designs[0].files | {
        SCORES: json.dumps(facts, indent=1, ensure_ascii=False).encode() + b"\n",
        "report.html": report(facts, best, search).encode(),
    }
    for stem, run in best.runs.items():
        files[f"controls/{stem}.csv"] = controls_file(best.rig.model, run.episode)
    for place, design in enumerate(designs[1:], 2):
        files |= {f"runners-up/{place}/{path}": content for path, content in design.files.items()}
    controls = {stem: _actions(best.rig, run) for stem, run in best.runs.items()}
    whole = {
        "files": files,
        "controls": controls,
        "summary": "\n".join([*summary(facts), *facts["notes"][len(brief.notes) :][:4]]),
    }
    return designs[0].model_copy(update=whole), *designs[1:]


def _embodied(name: str, files: dict[str, bytes]) -> Embodiment:
    """The robot just as `--robot` will read it."""
    with tempfile.TemporaryDirectory() as folder:
        write_folder(files, Path(folder))
        return load_embodiment(Path(folder) / ROBOT, name)


def _actions(rig: Rig, run: Run) -> tuple[Action, ...]:
    """The setpoints of the joints' servos."""
    values, rows = run.episode.record.controls[:, rig.mechanism.actuators], int(MAX_DURATION / STEP)
    names = tuple(rig.joint_names)
    return tuple(
        Action(
            space="joint_position",
            names=names,
            observed_at=at * STEP,
            dt=STEP,
            values=values[at : at + rows],
        )
        for at in range(0, len(values), rows)
    )
