from importlib.metadata import version

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from termloom.folders import STATIC
from termloom.settings import Settings
from termloom.store import Database, now
from termloom.training.serving import Suggester
from termloom.web import api, failures, health, pages
from termloom.web.guards import Guards


def create_app(settings: Settings, database: Database) -> FastAPI:
    app = FastAPI(
        title="Termloom",
        version=version("termloom"),
        description="Send `Authorization: Bearer TOKEN`. Make a token on your account page.",
        openapi_url=f"{api.PREFIX}/openapi.json",
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.settings, app.state.database, app.state.suggester = settings, database, Suggester()
    app.state.started_at = now()
    app.add_middleware(Guards, max_upload_bytes=settings.max_upload_bytes)
    app.add_middleware(health.Timing)
    failures.install(app)
    app.include_router(health.router)
    app.include_router(api.router())
    app.include_router(pages.router(), include_in_schema=False)
    app.mount("/static", StaticFiles(directory=STATIC))
    return app
