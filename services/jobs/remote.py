"""Runs a served command on a gateway as if it ran here, with its outputs where they were asked."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from motorium.core import InvalidInput
from motorium.core.commands import Output, ProgressBar
from motorium.core.data.designs import require_writable
from motorium.services.client import Client
from motorium.services.client.messages import Job, files_route
from motorium.services.jobs.served import ServedCommand
from motorium.services.jobs.server_paths import rewritten


def run_remotely(
    url: str, command: ServedCommand, arguments: Mapping[str, Any], bar: ProgressBar
) -> Job:
    """The finished job. Its result and summary name the local copies of its files."""
    sent, outputs = dict(arguments), dict[str, Path]()
    for each in command.having("output"):
        if path := sent.pop(each.name, None):
            outputs[each.output_name] = path
            if each.mark(Output) == Output():
                require_writable(path)
            elif path.is_dir():
                raise InvalidInput(f"{path} is a folder. Give a file name.")
            elif path.suffix.lower() != (ending := Path(each.output_name).suffix):
                raise InvalidInput(f"That writes a {ending} file, so give {path.name} that ending.")
    uploads = {each.name for each in command.having("upload")}
    # A mistake is better found before gigabytes are sent.
    command.validate({name: value for name, value in sent.items() if name not in uploads})
    with Client(url) as client:
        job = client.run(command.name, sent, bar)
        for name in job.files:
            first, *inner = name.split("/")
            if first in outputs:
                client.download(job, name, outputs[first].joinpath(*inner))

    def placed(text: str) -> str:
        for name in sorted(outputs, key=len, reverse=True):
            text = text.replace(f"{files_route(job.id)}/{name}", str(outputs[name]))
        return text

    changes = {"result": rewritten(job.result, placed), "summary": placed(job.summary)}
    return job.model_copy(update=changes)
