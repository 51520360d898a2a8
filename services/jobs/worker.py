"""What runs in a lane's actor."""

import logging
import os
import shutil
import signal
from contextlib import suppress
from pathlib import Path

from filelock import Timeout

from motorium.core import MotoriumError, NotFound
from motorium.services.client.messages import Job, Problem
from motorium.services.jobs import command_job, design_job
from motorium.services.jobs.reporter import Cancelled, Reporter
from motorium.services.jobs.server_paths import problem_of
from motorium.services.jobs.store import Store

_logger = logging.getLogger(__name__)


class Worker:
    def __init__(self, state: str, home: str) -> None:
        os.environ.update(HOME=home, MOTORIUM_HOME=state)  # Ray was started with another HOME.
        self._store = Store(Path(state) / "jobs")

    def run(self, key: str) -> None:
        """Unless another gateway's worker has the job. One that was interrupted starts again."""
        # Ray turns a shutdown into SystemExit, which would fail a job that should start again.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        with suppress(Timeout, NotFound, Cancelled), self._store.lock(key):
            job = self._store.update(key, state="running", progress=0.0, stage="")
            if not job.finished:
                self._finish(job)
        self._store.clear_up(key)

    def _finish(self, job: Job) -> None:
        store, folder = self._store, self._store.files_of(job.id)
        run = design_job.run if job.kind == design_job.KIND else command_job.run
        try:
            shutil.rmtree(folder, ignore_errors=True)
            outcome = run(job, store, Reporter(store, job.id))
            plain = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
            files = sorted(path.relative_to(folder).as_posix() for path in plain)
            store.update(job.id, state="done", progress=1.0, stage="", files=files, **outcome)
            return
        except MotoriumError as error:
            problem = problem_of(error)
        except (Exception, SystemExit):
            _logger.exception("Job %s failed", job.id)
            problem = Problem.of_status(500, "The gateway's log has the cause.")
        store.update(job.id, state="failed", error=problem)
