"""One run of a session on a robot, with its trace and video."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TextIO

from motorium.core import Incompatible, InvalidInput, MotoriumError, Needs, Robot, Session
from motorium.core.commands import ProgressBar, no_progress
from motorium.core.control.loop import ControlLoop, Step
from motorium.core.data.files import replacing, require_page
from motorium.core.data.trace import trace_line
from motorium.core.fields import Record
from motorium.hardware.sim.robot import SimRobot
from motorium.hardware.sim.video import Film, check_video_path
from motorium.services.conversation import Conversation

UNTIMED_LIMIT = 300.0
"""Seconds after which a run with no stated length ends, though its policy is not done."""
MAX_SECONDS = 1e6


class Summary(Record):
    """How a run went."""

    robot: str
    seconds: float
    steps: int
    done: bool
    """The policy considers its goal reached."""
    mean_latency: float
    """The seconds that the policy took to answer."""
    plan: dict[str, str]
    video: Path | None
    trace: Path | None
    dataset: Path | None = None

    def __str__(self) -> str:
        state = "is done" if self.done else "is not done yet"
        lines = [
            self.plan.get("description", ""),
            f"{self.robot} ran for {self.seconds:g} s and {state}. "
            f"The policy took {self.mean_latency * 1000:.1f} ms a step.",
            f"Video: {self.video}" if self.video else "",
            f"Trace: {self.trace}" if self.trace else "",
            f"Dataset: {self.dataset}" if self.dataset else "",
        ]
        return "\n".join(filter(None, lines))


def check_request(seconds: float | None, video: Path | None, trace: Path | None) -> None:
    """Refuse what is sure to fail, before any model is loaded."""
    if seconds is not None and not 0 < seconds <= MAX_SECONDS:
        raise InvalidInput(f"--seconds must be above 0 and at most {MAX_SECONDS:g}, not {seconds}.")
    if video:
        check_video_path(video)
    if video and trace and video.resolve() == trace.resolve():
        raise InvalidInput("--video and --trace name the same file.")


@contextmanager
def reporting(session: Session, path: Path) -> Iterator[None]:
    """Writes the session's report when the run ends, and above all when it is refused."""
    if getattr(type(session), "report", Session.report) is Session.report:
        raise InvalidInput(
            "--report needs a policy that writes one, such as rplusx, and no --server."
        )
    require_page(path)
    fault = None
    with replacing(path) as scratch:
        try:
            yield
        except MotoriumError as error:
            fault = error
        scratch.write_text(session.report(), encoding="utf-8")
    if fault:
        raise fault


class Run:
    def __init__(
        self,
        robot: Robot,
        session: Session,
        needs: Needs,
        bar: ProgressBar,
        conversation: Conversation | None = None,
    ) -> None:
        self._conversation = conversation
        self._robot, self._session, self._needs, self._bar = robot, session, needs, bar
        self._steps = self._answers = 0
        self._thinking, self._done = 0.0, False

    def play(
        self,
        seconds: float | None,
        video: Path | None,
        trace: Path | None,
        episode: tuple[Path, str] | None = None,
    ) -> Summary:
        """Run for `seconds`, or until done. A run that is cut short keeps its video and trace.

        `episode` is a dataset's folder and the instruction. Only a run that ends well is added.
        """
        robot = self._robot
        with ExitStack() as filming:
            film = filming.enter_context(closing(self._film())) if video else None
            movie = filming.enter_context(replacing(video)) if video else None
            with ExitStack() as tracing:  # Saved first, since drawing is slow and may be abandoned.
                scratch = tracing.enter_context(replacing(trace)) if trace else None
                lines = (
                    tracing.enter_context(scratch.open("w", encoding="utf-8")) if scratch else None
                )
                interruption = self._drive_until_interrupted(seconds, film, lines, episode)
            if film and movie:
                if isinstance(interruption, KeyboardInterrupt):
                    print("Stopped. Drawing the video so far; Ctrl-C skips that.", file=sys.stderr)
                with self._bar("Drawing the video", len(film.shots)) as advance:
                    film.write(movie, advance)
        if interruption:
            raise interruption
        return Summary(
            robot=robot.embodiment.name,
            seconds=self._steps / robot.embodiment.control_rate,
            steps=self._steps,
            done=self._done and not (self._conversation and self._conversation.gave_up),
            mean_latency=self._thinking / max(self._answers, 1),
            plan=dict(self._session.explain()),
            video=video,
            trace=trace,
            dataset=episode[0] if episode else None,
        )

    def _film(self) -> Film:
        if not isinstance(self._robot, SimRobot):
            raise Incompatible(
                f"Only a simulation can be filmed, not {self._robot.embodiment.name}."
            )
        return Film(self._robot)

    def _drive_until_interrupted(
        self,
        seconds: float | None,
        film: Film | None,
        lines: TextIO | None,
        episode: tuple[Path, str] | None,
    ) -> BaseException | None:
        self._robot.connect()
        try:
            with ExitStack() as stack:
                watchers: list[Callable[[Step], object]] = []
                if lines:
                    watchers.append(lambda step: lines.write(trace_line(step)))
                if film:
                    watchers.append(lambda _: film.capture())
                if episode:
                    from motorium.core.data.recording import recording

                    taking = recording(episode[0], self._robot.embodiment, episode[1])
                    watchers.append(stack.enter_context(taking).add)
                self._drive(seconds, watchers, always_look=bool(episode))
        except (Exception, KeyboardInterrupt) as error:
            if not self._steps:
                raise
            return error
        return None

    def _drive(
        self, seconds: float | None, watchers: list[Callable[[Step], object]], always_look: bool
    ) -> None:
        robot, talk = self._robot, self._conversation
        limit, bar = (MAX_SECONDS, no_progress) if talk else (UNTIMED_LIMIT, self._bar)
        steps = max(1, math.ceil((seconds or limit) * robot.embodiment.control_rate - 1e-6))
        with (
            bar("Running", steps if seconds else None) as advance,
            ControlLoop(robot, self._session, self._needs, always_look) as loop,
        ):
            while self._steps < steps and not (talk.over if talk else self._done and not seconds):
                step = talk.step(loop, robot.lockstep) if talk else loop.step()
                for watch in watchers:
                    watch(step)
                self._steps, self._done = self._steps + 1, step.action.done
                if step.latency is not None:
                    self._answers, self._thinking = self._answers + 1, self._thinking + step.latency
                advance()
