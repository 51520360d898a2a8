"""The FastAPI application."""

from importlib.metadata import version

from fastapi import APIRouter, FastAPI
from fastapi.responses import RedirectResponse
from fastapi_offline import FastAPIOffline

from motorium.core import Unavailable, registry
from motorium.core.data.artifacts import FOLDERS, artifact_names, artifact_path
from motorium.core.registry import PluginInfo
from motorium.services import catalogue
from motorium.services.actors.models import Models
from motorium.services.client.messages import ArtifactInfo, Health, Readiness, RobotInfo
from motorium.services.gateway.bodies import answer_errors_with_problems
from motorium.services.gateway.commands import command_routes
from motorium.services.gateway.designs import design_routes
from motorium.services.gateway.jobs import job_routes
from motorium.services.gateway.local_only import LocalOnly
from motorium.services.gateway.openapi import PROBLEMS, add_schemas
from motorium.services.gateway.sessions import session_routes
from motorium.services.jobs.queue import Queue


def create_app(models: Models, queue: Queue) -> FastAPI:
    app = FastAPIOffline(  # Serves the documentation page's scripts itself.
        title="Motorium",
        version=version("motorium"),
        summary="Open a session, then send observations and get actions. SI units and radians.",
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        telemetry={"auto_configure": False},
    )
    app.add_middleware(LocalOnly)
    answer_errors_with_problems(app)
    app.include_router(session_routes(models))
    app.include_router(design_routes(queue))
    app.include_router(command_routes(queue))
    app.include_router(job_routes(queue))
    app.include_router(_status_routes(models))
    add_schemas(app)
    return app


def _status_routes(models: Models) -> APIRouter:
    router = APIRouter(tags=["status"], responses=PROBLEMS)

    @router.get("/", include_in_schema=False)
    async def home() -> RedirectResponse:
        return RedirectResponse("docs")

    @router.get("/healthz")
    async def health() -> Health:
        """The gateway is alive."""
        return Health()

    @router.get("/readyz")
    async def readiness() -> Readiness:
        """The models have loaded. Until then this gives 503."""
        if loading := [model.name for model in models.all if not (model.needs or model.failure)]:
            raise Unavailable(f"The gateway is still loading {', '.join(loading)}. Try again soon.")
        return Readiness(models={model.name: model.needs for model in models.all if model.needs})

    @router.get("/v1/plugins", response_model_exclude_none=True)
    def plugins() -> list[PluginInfo]:
        """What is installed, and what each policy needs of a robot."""
        failed = {model.name: str(model.failure) for model in models.all if model.failure}
        return [
            info.model_copy(update={"status": "broken", "reason": failed[info.name]})
            if info.kind == "policy" and info.name in failed
            else info
            for info in registry.installed()
        ]

    @router.get("/v1/robots")
    def robots() -> list[RobotInfo]:
        """The robots that a session can name."""
        facts = RobotInfo.model_fields.keys() - {"name"}
        return [
            RobotInfo(name=name, **{fact: getattr(body, fact) for fact in facts})
            for name, body in catalogue.installed_embodiments().items()
        ]

    @router.get("/v1/artifacts")
    def artifacts() -> list[ArtifactInfo]:
        """The libraries, checkpoints and designs that requests can name."""
        return [
            ArtifactInfo(name=name, kind=kind, modified=artifact_path(kind, name).stat().st_mtime)
            for kind in FOLDERS
            for name in artifact_names(kind)
        ]

    return router
