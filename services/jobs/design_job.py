"""A job that designs a robot."""

from motorium.core import wire
from motorium.core.data import designs
from motorium.core.data.artifacts import artifact_path
from motorium.services.client.messages import DesignRequest, Job
from motorium.services.designing import best_design, load_designer
from motorium.services.jobs.reporter import Reporter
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
    if asked.save_as:
        designs.write_folder(files, artifact_path("design", asked.save_as))
    return {"scores": best.scores, "summary": best.summary}
