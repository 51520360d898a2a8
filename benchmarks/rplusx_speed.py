"""R+X's ingest, its answer to a command, and its stabilisation."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import psutil
from common import MOTORIUM

from motorium.core import Assignment, Refused, open_session
from motorium.core.commands import no_progress
from motorium.core.configuration import load_policy
from motorium.core.data.artifacts import artifact_path
from motorium.core.vision.clouds import View, inverse, moved, placement
from motorium.hardware.sim.home.filming import film
from motorium.hardware.sim.home.skills import SKILLS
from motorium.hardware.sim.suites.home import PLAIN
from motorium.plugins.rplusx.recordings import open_recording
from motorium.plugins.rplusx.stabilise import Stabiliser
from motorium.services.catalogue import open_robot


def videos():
    return Path(os.environ["MOTORIUM_TEST_DATA"], "videos")


def suite_library():
    options = load_policy("rplusx").study(lambda: PLAIN.recording(no_progress), no_progress)
    return artifact_path("library", options["library"])


def looped(path, minutes):
    """The published clips, as 1080p H.264 at 30 frames a second, over and over."""
    once = path.with_name("once.mp4")
    if not once.exists():
        with av.open(once, "w") as file:
            stream = file.add_stream("h264", 30, {"preset": "veryfast", "b": "8M"})
            stream.width, stream.height, count = 1920, 1080, 0
            for clip in sorted(videos().glob("clip_*")):
                with av.open(clip) as source:
                    start = count
                    for frame in source.decode(video=0):
                        picture, due = frame.reformat(1920, 1080, "yuv420p"), 30 * frame.time
                        while count - start <= min(due, 150):
                            picture.pts, picture.time_base = count, Fraction(1, 30)
                            picture.pict_type, count = 0, count + 1
                            file.mux(stream.encode(picture))
            file.mux(stream.encode())
    with av.open(path, "w") as file:
        stream, offset, base = None, 0, 0
        while offset * base < 60 * minutes:
            with av.open(once) as source:
                given = source.streams.video[0]
                stream, base = stream or file.add_stream_from_template(given), given.time_base
                for packet in filter(lambda it: it.dts is not None, source.demux(given)):
                    packet.pts, packet.dts = packet.pts + offset, packet.dts + offset
                    packet.stream = stream
                    file.mux(packet)
                offset += given.duration
    return path


def _ingest(recording, library):
    command = [*MOTORIUM, "rplusx", "ingest", recording, "--library", library]
    started, peak = time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
    speed = open_recording(recording).seconds / (time.perf_counter() - started)
    size = sum(file.stat().st_size for file in library.rglob("*"))
    return f"{speed:.1f}x real time, {peak / 1e6:.0f} MB; the library is {size / 1e6:.0f} MB"


def ingest(minutes=(6, 60)):
    """The whole command, with its start-up."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        film(folder / "rgbd", list(SKILLS.values()), rounds=2, seed=2027, rate=30)
        yield "rendered RGB-D, 640x480", _ingest(folder / "rgbd", folder / "deep")
        for length in minutes:
            video = looped(folder / f"{length}.mp4", length)
            yield f"1080p, {length} minutes", _ingest(video, folder / str(length))


def first_motion():
    """The suite's library, with its recording's clips copied until they make an hour."""
    seconds = open_recording(PLAIN.recording(no_progress)).seconds
    with tempfile.TemporaryDirectory() as name:
        library = shutil.copytree(suite_library(), Path(name, "hour"))
        (shelf,) = (library / "recordings").iterdir()
        for copy in range(int(3600 / seconds)):
            shutil.copytree(shelf, shelf.with_name(f"copy{copy}"))
        policy, robot, times = (
            load_policy("rplusx", [f"library={library}"]),
            open_robot("sim/arm"),
            [],
        )
        for seed, task in enumerate(SKILLS, 2027):
            ((_, command),), observation = (
                PLAIN.begin(task, robot, seed).instructions,
                robot.observe(),
            )
            started = time.perf_counter()
            assignment = Assignment(robot.embodiment, command, robot.scene)
            session = open_session("rplusx", policy, assignment)
            with suppress(Refused):
                while not np.ptp(session.act(observation).values, axis=0).any():
                    pass
                times.append(time.perf_counter() - started)
        count = len(list(library.rglob("*.safetensors")))
        yield (
            f"{len(times)} commands, {count} clips",
            f"median {np.median(times):.2f} s, most {max(times):.2f} s",
        )
        run = ["run", "rplusx", "open the drawer", "--scene", "home", "--seconds", "0.1"]
        search = ["rplusx", "search", "open the drawer", "--library", library]
        for label, arguments in (("run", [*run, f"library={library}"]), ("search", search)):
            started = time.perf_counter()
            subprocess.run([*MOTORIUM, *arguments], check=True, stdout=subprocess.DEVNULL)
            yield f"from a cold start, `{label}`", f"{time.perf_counter() - started:.1f} s"


def _misfit(first, view, camera):
    """The median gap in depth between a view's points and those of the first."""
    pixels, depths = first.project(moved(camera, view.sample(8)[0]))
    index, inside = first.nearest_pixels(pixels)
    return np.median(np.abs(first.depth[index] - depths)[inside & (first.depth[index] > 0)])


def drift():
    frames = list(open_recording(videos() / "rgbd_7scenes").frames(10))
    for seconds in (1, 3, 10):
        rows = []
        for start in range(0, max(len(frames) - 6 * seconds, 1), 3):
            some, stabiliser = frames[start : start + 6 * seconds + 1], Stabiliser()
            views = list(map(View.of, some))
            for frame, view in zip(some, views, strict=True):
                ours = stabiliser.place(view, view.depth >= 0)
                theirs = inverse(placement(some[0].pose)) @ placement(frame.pose)
                points = view.sample(16)[0]
                apart = np.linalg.norm(moved(ours, points) - moved(theirs, points), axis=1).mean()
                misfits = [_misfit(views[0], view, it) for it in (ours, theirs)]
                if frame is not some[0]:
                    rows.append([np.linalg.norm(ours[:3, 3] - theirs[:3, 3]), apart, *misfits])
        camera, points, ours, theirs = 1000 * np.mean(rows, axis=0)
        yield (
            f"{seconds} s, from the dataset's poses",
            f"camera {camera:.0f} mm, points {points:.0f} mm",
        )
        yield "  misfit with the first frame", f"ours {ours:.0f} mm, the dataset's {theirs:.0f} mm"
