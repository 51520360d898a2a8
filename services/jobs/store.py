"""Jobs on disk: a row in SQLite, and a folder with the request and the results."""

import secrets
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from motorium.core import NotFound, Unavailable
from motorium.core.errors import Busy
from motorium.services.client.messages import Job

VERSION = 1
MAX_WAITING = 100

_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS jobs (id TEXT PRIMARY KEY, finished INTEGER NOT NULL, job TEXT NOT NULL);
PRAGMA user_version = {VERSION};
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

    def add(self, kind: str, request: bytes) -> Job:
        job = Job(id=secrets.token_hex(12), kind=kind, created=time.time())
        with self._transaction() as database:
            if (
                database.execute("SELECT count(*) FROM jobs WHERE NOT finished").fetchone()[0]
                >= MAX_WAITING
            ):
                raise Busy(f"{MAX_WAITING} jobs are waiting, which is the limit. Try again later.")
            self.request_of(job.id).parent.mkdir()
            self.request_of(job.id).write_bytes(request)
            database.execute("INSERT INTO jobs VALUES (?, 0, ?)", (job.id, job.model_dump_json()))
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
                job = job.model_copy(update=changes)
                values = job.finished, job.model_dump_json(), key
                database.execute("UPDATE jobs SET finished = ?, job = ? WHERE id = ?", values)
        return job

    def get(self, key: str) -> Job:
        return self.update(key)

    def forget(self, key: str) -> None:
        with self._transaction() as database:
            if database.execute("DELETE FROM jobs WHERE id = ?", (key,)).rowcount:
                shutil.rmtree(self.folder / key, ignore_errors=True)
