"""What runs in the jobs' actor."""

import logging
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from motorium.core import MotoriumError, NotFound, Progress, wire
from motorium.core.data import designs
from motorium.services.client.messages import DesignRequest, Problem
from motorium.services.designing import best_design, load_designer
from motorium.services.jobs.store import Store

_REPORT_EVERY = 0.2

_logger = logging.getLogger(__name__)


class _Cancelled(Exception):
    pass


class Worker:
    def __init__(self, folder: str, home: str) -> None:
        os.environ["HOME"] = home  # Ray was started with another.
        self._store = Store(Path(folder))

    def run(self, key: str) -> bool:
        """False if another gateway's worker has the job. One that was interrupted starts again."""
        try:
            with (
                FileLock(self._store.folder / key / "lock", timeout=0),
                suppress(NotFound, _Cancelled),
            ):
                if not self._store.update(key, state="running", progress=0.0).finished:
                    self._store.update(key, **self._outcome(key))
        except Timeout:
            return False
        return True

    def _outcome(self, key: str) -> dict[str, object]:
        store, reported = self._store, 0.0

        def watch(report: Progress) -> None:
            nonlocal reported
            if time.monotonic() - reported > _REPORT_EVERY:
                reported = time.monotonic()
                if store.update(key, progress=report.fraction, scores=report.scores).finished:
                    raise _Cancelled

        try:
            asked = wire.decode(DesignRequest, store.request_of(key).read_bytes(), "msgpack")
            best = best_design(load_designer(asked.designer).design(asked.brief()), watch)
            if store.get(key).finished:
                raise _Cancelled
            files = designs.files_of(best)
            shutil.rmtree(store.files_of(key), ignore_errors=True)
            designs.write_folder(files, store.files_of(key))
        except MotoriumError as error:
            return {"state": "failed", "error": Problem.of_error(error)}
        except _Cancelled:
            raise
        except Exception:
            _logger.exception("Job %s failed", key)
            return {
                "state": "failed",
                "error": Problem.of_status(500, "The gateway's log has the cause."),
            }
        result = {"scores": best.scores, "summary": best.summary, "files": tuple(sorted(files))}
        return {"state": "done", "progress": 1.0, **result}
