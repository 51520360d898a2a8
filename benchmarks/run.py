"""Reproduces the figures in the docs. Run it on an otherwise idle machine."""

import argparse
import os
import platform
import sys

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As the `motorium` command does.

import codesign_model
import codesign_search
import control
import footprint
import l2r_arms
import l2r_chat
import l2r_translator
import perception
import rplusx_speed
import rplusx_success
import rt1_speed
import rt1_success
import rt1_training
import serving
import success

BENCHMARKS = {
    "success": success.success_rates,
    "planning": control.planning_speed,
    "realtime": control.on_the_clock,
    "startup": footprint.startup,
    "memory": footprint.memory,
    "gateway": serving.round_trips,
    "arm-success": l2r_arms.success_rates,
    "arm-grippers": l2r_arms.grippers,
    "arm-ablation": l2r_arms.without_search,
    "arm-planning": l2r_arms.planning_speed,
    "arm-realtime": l2r_arms.on_the_clock,
    "arm-memory": l2r_arms.memory,
    "dialogues": l2r_arms.dialogues,
    "translator": l2r_translator.understanding,
    "chat": l2r_chat.local_model,
    "perception-success": perception.success,
    "perception-survey": perception.first_look,
    "perception-arms": perception.other_arms,
    "perception-following": perception.following,
    "perception-tags": perception.tags_alone,
    "perception-real": perception.real_frames,
    "rt1-success": rt1_success.success_rates,
    "rt1-refusals": rt1_success.refusals,
    "rt1-full-size": rt1_speed.full_size,
    "rt1-shipped": rt1_speed.as_shipped,
    "rt1-bridge": rt1_training.bridge,
    "rt1-memory": rt1_training.memory,
    "design-errors": codesign_search.errors,
    "design-command": codesign_search.command_line,
    "design-spaces": codesign_search.spaces,
    "design-twenty": codesign_search.twenty_motions,
    "design-fast": codesign_search.fast_motions,
    "design-torque": codesign_search.torque_penalty,
    "design-fling": codesign_search.fling,
    "design-toss": codesign_search.toss,
    "design-prediction": codesign_model.prediction,
    "design-guidance": codesign_model.guidance,
    "design-control": codesign_model.control,
    "rplusx-success": rplusx_success.success_rates,
    "rplusx-controls": rplusx_success.controls,
    "rplusx-later": rplusx_success.later_skills,
    "rplusx-retrieval": rplusx_success.retrieval,
    "rplusx-ingest": rplusx_speed.ingest,
    "rplusx-answer": rplusx_speed.first_motion,
    "rplusx-drift": rplusx_speed.drift,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(BENCHMARKS)}")
    names = parser.parse_args().names or BENCHMARKS
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark named {min(unknown)}")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {sys.version.split()[0]}")
    for name in names:
        print(f"\n{name}")
        for measure, figure in BENCHMARKS[name]():
            print(f"  {measure:58} {figure}", flush=True)
