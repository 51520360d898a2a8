"""Jobs on disk: a row in SQLite, and a folder with the request, uploads and results."""

import secrets
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from motorium.core import NotFound, Unavailable
from motorium.core.errors import Busy
from motorium.services.client.messages import Job

VERSION = 1
MAX_WAITING = 100
KEPT_ANSWERS, KEPT_SECONDS = 1000, 3600
"""An answer is a finished quick job with no files. It is kept while within either limit."""

_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS jobs (id TEXT PRIMARY KEY, finished INTEGER NOT NULL, job TEXT NOT NULL);
PRAGMA user_version = {VERSION};
"""
_OLD_ANSWERS = """
SELECT id FROM (
    SELECT id, json_extract(job, '$.created') AS created FROM jobs
    WHERE finished AND json_extract(job, '$.quick') AND json_array_length(job, '$.files') = 0
    ORDER BY rowid DESC LIMIT -1 OFFSET ?
) WHERE created < ?
"""


class Store:
    """Any number of processes may share one."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = self.folder / "jobs.sqlite"
        try:
            with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as database:
                version = database.execute("PRAGMA user_version").fetchone()[0]
                if version > VERSION:
                    raise Unavailable(
                        f"{path} has format version {version}. This release reads {VERSION}."
                    )
                if not version:
                    database.executescript(_SCHEMA)
                with database:
                    database.execute("BEGIN IMMEDIATE")
                    yield database
        except sqlite3.Error as error:
            raise Unavailable(f"Cannot use the list of jobs in {path}: {error}.") from None

    def request_of(self, key: str) -> Path:
        return self.folder / key / "request.msgpack"

    def files_of(self, key: str) -> Path:
        return self.folder / key / "files"

    def uploads_of(self, key: str) -> Path:
        return self.folder / key / "uploads"

    def lock(self, key: str) -> BaseFileLock:
        """Held by whoever fills or runs the job. Entering raises `Timeout` if another does."""
        return FileLock(self.folder / key / "lock", timeout=0)

    def new_key(self) -> str:
        """For a job to come, if there is room for one just now."""
        with self._transaction() as database:
            _require_room(database)
        return secrets.token_hex(12)

    def add(self, key: str, kind: str, request: bytes, quick: bool = False) -> Job:
        job = Job(id=key, kind=kind, quick=quick, created=time.time())
        with self._transaction() as database:
            _require_room(database)
            self.request_of(key).parent.mkdir(exist_ok=True)
            self.request_of(key).write_bytes(request)
            database.execute("INSERT INTO jobs VALUES (?, 0, ?)", (key, job.model_dump_json()))
        return job

    def all(self, unfinished: bool = False) -> list[Job]:
        """Oldest first."""
        if not self.folder.exists():
            return []
        with self._transaction() as database:
            query = "SELECT job FROM jobs WHERE NOT (finished AND ?) ORDER BY rowid"
            return [
                Job.model_validate_json(row[0]) for row in database.execute(query, (unfinished,))
            ]

    def update(self, key: str, **changes: object) -> Job:
        """The job, with the changes unless it has finished. So a cancellation always stands."""
        with self._transaction() as database:
            row = database.execute("SELECT job FROM jobs WHERE id = ?", (key,)).fetchone()
            if not row:
                raise NotFound(f"There is no job {key[:40]!r}. GET /v1/jobs lists them.")
            job = Job.model_validate_json(row[0])
            if changes and not job.finished:
                job = Job.model_validate(dict(job) | changes)  # A bad row would spoil the list.
                values = job.finished, job.model_dump_json(), key
                database.execute("UPDATE jobs SET finished = ?, job = ? WHERE id = ?", values)
        return job

    def get(self, key: str) -> Job:
        return self.update(key)

    def forget(self, key: str) -> None:
        with self._transaction() as database:
            known = database.execute("DELETE FROM jobs WHERE id = ?", (key,)).rowcount
        if known:
            self.clear_up(key)

    def forget_old_answers(self) -> None:
        """Long jobs, and any job that has files, stay until a user forgets them."""
        if not self.folder.exists():
            return
        with self._transaction() as database:
            limits = KEPT_ANSWERS, time.time() - KEPT_SECONDS
            old = database.execute(_OLD_ANSWERS, limits).fetchall()
        for (key,) in old:  # Before the rows, so that a kill between the two strands no folder.
            shutil.rmtree(self.folder / key, ignore_errors=True)
        with self._transaction() as database:
            database.executemany("DELETE FROM jobs WHERE id = ?", old)

    def clear_up(self, key: str) -> None:
        """Delete what the job no longer needs. If it is in use, its user does so afterwards."""
        with suppress(Timeout), self.lock(key):
            try:
                job = self.get(key)
            except NotFound:
                shutil.rmtree(self.folder / key, ignore_errors=True)
                return
            if job.finished:
                self.request_of(key).unlink(missing_ok=True)
                shutil.rmtree(self.uploads_of(key), ignore_errors=True)
            if job.state in ("failed", "cancelled"):
                shutil.rmtree(self.files_of(key), ignore_errors=True)

    def clear_up_all(self) -> None:
        """A gateway that was killed may have left uploads behind."""
        for uploads in list(self.folder.glob("*/uploads")):
            self.clear_up(uploads.parent.name)


def _require_room(database: sqlite3.Connection) -> None:
    waiting = database.execute("SELECT count(*) FROM jobs WHERE NOT finished").fetchone()[0]
    if waiting >= MAX_WAITING:
        raise Busy(f"{MAX_WAITING} jobs are waiting, which is the limit. Try again later.")
