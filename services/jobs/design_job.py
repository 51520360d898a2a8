"""A job that designs a robot."""

from collections.abc import Mapping

from motorium.core import InvalidInput, wire
from motorium.core.data import designs
from motorium.core.data.artifacts import artifact_path
from motorium.services.client.messages import DesignRequest, Job
from motorium.services.designing import best_design, load_designer
from motorium.services.jobs.reporter import Reporter
from motorium.services.jobs.server_paths import hiding
from motorium.services.jobs.store import Store

KIND = "design"


def run(job: Job, store: Store, reporter: Reporter) -> dict[str, object]:
    """The fields of the finished job."""
    asked = wire.decode(DesignRequest, store.request_of(job.id).read_bytes(), "msgpack")
    reporter.check(stage="Designing")
    reports = load_designer(asked.designer).design(asked.brief())
    best = best_design(
        reports, lambda now: reporter.report(progress=now.fraction, scores=now.scores)
    )
    reporter.check()
    files = designs.files_of(best)
    designs.write_folder(files, store.files_of(job.id))
    faults = _save(files, asked.save_as) if asked.save_as else []
    return {"scores": best.scores, "summary": "\n".join([best.summary, *faults]), "faults": faults}


def _save(files: Mapping[str, bytes], name: str) -> list[str]:
    """What went wrong. To fail the job for it would delete the job's own copy of the design."""
    try:
        designs.write_folder(files, artifact_path("design", name))
    except (InvalidInput, OSError) as error:
        reason = f"{error.strerror}." if isinstance(error, OSError) else hiding()(str(error))
        return [f"The design is among the job's files, but is not saved as {name}: {reason}"]
    return []
