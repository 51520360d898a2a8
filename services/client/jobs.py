"""Jobs on a gateway: designs, and the commands that plugins serve."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pydantic import RootModel
from pydantic_core import to_json

from motorium.core import Brief, InvalidInput, Unavailable, wire
from motorium.core.commands import ProgressBar, no_progress
from motorium.core.data.files import replacing
from motorium.services.client.connection import Connection
from motorium.services.client.messages import ArtifactInfo, DesignRequest, Job, files_route
from motorium.services.client.progress import fractions
from motorium.services.client.uploads import Form

_LOOK_EVERY = 0.25


class JobClient(Connection):
    def design(self, brief: Brief, designer: str = "codesign", save_as: str | None = None) -> Job:
        """Start a job. With `save_as`, the gateway keeps the design under that name too."""
        if brief.function:
            raise InvalidInput("A gateway runs no reward function. Design in this process.")
        fields = {name: value for name, value in brief if name != "function"}
        fields |= {"designer": designer, "save_as": save_as}
        return self.ask(
            Job, "POST", "/v1/designs", wire.validate(DesignRequest, fields, "The request")
        )

    def start(
        self, command: str, arguments: Mapping[str, Any], bar: ProgressBar = no_progress
    ) -> Job:
        """Start `plugin.command`. An argument that is a Path, or a list of them, is uploaded."""
        plugin, _, name = command.partition(".")
        if not (plugin and name):
            raise InvalidInput(f"Name the command with its plugin, as in l2r.translate: {command}.")
        path = f"/v1/plugins/{quote(plugin, safe='')}/{quote(name, safe='')}"
        uploads = {key: paths for key, value in arguments.items() if (paths := _paths(value))}
        fields = {key: value for key, value in arguments.items() if key not in uploads}
        with fractions(bar) as show:
            if uploads:
                form = Form(fields, uploads)
                reply = self.exchange("POST", path, form.chunks(show), form.headers)
            else:
                headers = {"content-type": wire.MEDIA_TYPES["json"]}
                reply = self.exchange("POST", path, to_json(fields), headers)
        return self.read(Job, reply)

    def run(
        self, command: str, arguments: Mapping[str, Any], bar: ProgressBar = no_progress
    ) -> Job:
        """Start a served command and follow it. The job has its `result`, `summary` and `files`."""
        return self.follow(self.start(command, arguments, bar), bar)

    def follow(self, job: Job, bar: ProgressBar = no_progress) -> Job:
        """The job once it is done, or the error of one that is not. Ctrl-C cancels it."""
        try:
            with fractions(bar) as show:
                while not job.finished:
                    job = self.job(job.id, wait=_LOOK_EVERY)
                    if not job.finished:
                        show(job.stage or job.state.capitalize(), job.progress)
        except KeyboardInterrupt:
            self.cancel(job.id)
            raise
        except Unavailable as error:
            raise Unavailable(
                f"{error} The job goes on when it does, at {_route(job.id)}."
            ) from None
        return _done(job)

    def job(self, key: str, wait: float = 0) -> Job:
        """The job as soon as it finishes, or as it is after `wait` seconds."""
        return self.read(Job, self.exchange("GET", _route(key), None, {"prefer": f"wait={wait:f}"}))

    def cancel(self, key: str) -> Job:
        return self.ask(Job, "DELETE", _route(key))

    def files(self, job: Job) -> dict[str, bytes]:
        """The files of a job that is done, or the error of one that failed."""
        return {name: self.send("GET", _file_route(job, name)) for name in _done(job).files}

    def download(self, job: Job, name: str, path: Path) -> None:
        """Write one of the job's files, without holding it in memory."""
        with (
            self.stream("GET", _file_route(_done(job), name)) as reply,
            replacing(path) as scratch,
            scratch.open("wb") as file,
        ):
            file.writelines(reply.iter_bytes())

    def artifacts(self) -> list[ArtifactInfo]:
        """The libraries, checkpoints and designs that requests can name."""
        return self.ask(RootModel[list[ArtifactInfo]], "GET", "/v1/artifacts").root


def _paths(value: Any) -> list[Path]:
    items = value if isinstance(value, list | tuple) else [value]
    return list(map(Path, items)) if any(isinstance(item, Path) for item in items) else []


def _route(key: str) -> str:
    return f"/v1/jobs/{quote(key, safe='')}"


def _file_route(job: Job, name: str) -> str:
    return f"{files_route(job.id)}/{quote(name)}"


def _done(job: Job) -> Job:
    if job.state != "done":
        raise job.error.error() if job.error else Unavailable(f"The job is {job.state}.")
    return job
