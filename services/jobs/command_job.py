"""A job that runs a plugin's served command."""

import json

from motorium.core import wire
from motorium.services.client.messages import Job
from motorium.services.jobs.reporter import Reporter
from motorium.services.jobs.served import Call, served_command
from motorium.services.jobs.server_paths import hiding, rewritten
from motorium.services.jobs.store import Store


def run(job: Job, store: Store, reporter: Reporter) -> dict[str, object]:
    """The fields of the finished job."""
    command, files = served_command(job.kind), store.files_of(job.id)
    call = wire.decode(Call, store.request_of(job.id).read_bytes(), "msgpack")
    arguments = command.arguments(call, store.uploads_of(job.id))
    arguments |= {each.name: files / each.output_name for each in command.having("output")}
    arguments |= {each.name: reporter.bar for each in command.having("bar")}
    files.mkdir(exist_ok=True)
    result, hide = command.function(**arguments), hiding()
    return {
        "result": rewritten(json.loads(wire.encode(result, "json")), hide),
        "summary": hide(str(result)),
        "faults": [hide(str(fault)) for fault in getattr(result, "faults", None) or ()],
    }
