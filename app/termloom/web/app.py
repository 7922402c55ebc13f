from importlib.metadata import version
from typing import TYPE_CHECKING

from anyio import Semaphore
from fastapi import Depends, FastAPI
from fastapi.staticfiles import StaticFiles

from termloom.errors import InvalidInput
from termloom.folders import STATIC
from termloom.settings import Settings
from termloom.store import Database, now
from termloom.training.serving import Suggester
from termloom.web import api, failures, health, metrics, pages
from termloom.web.access import REQUESTS_AT_ONCE
from termloom.web.characters import refuse_unstorable
from termloom.web.guards import Guards

if TYPE_CHECKING:
    from termloom.web.oidc import SignOnProvider


def create_app(settings: Settings, database: Database) -> FastAPI:
    app = FastAPI(
        title="Termloom",
        version=version("termloom"),
        description="Send `Authorization: Bearer TOKEN`. Make a token on your account page.",
        openapi_url=f"{api.PREFIX}/openapi.json",
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        dependencies=[Depends(refuse_unstorable)],
    )
    app.state.settings, app.state.database, app.state.suggester = settings, database, Suggester()
    app.state.started_at, app.state.request_limit = now(), Semaphore(REQUESTS_AT_ONCE)
    app.state.provider = _provider(settings) if settings.oidc_issuer else None
    app.add_middleware(Guards, max_upload_bytes=settings.max_upload_bytes)
    app.add_middleware(metrics.Timing)
    failures.install(app)
    app.include_router(health.router)
    app.include_router(metrics.router)
    app.include_router(api.router())
    app.include_router(pages.router(), include_in_schema=False)
    app.mount("/static", StaticFiles(directory=STATIC))
    return app


def _provider(settings: Settings) -> "SignOnProvider":
    try:
        from termloom.web.oidc import SignOnProvider
    except ModuleNotFoundError:
        raise InvalidInput(
            "TERMLOOM_OIDC_ISSUER is set, but single sign-on needs the extra “oidc”. "
            "Install it, in a clone with: pip install '.[oidc]'"
        ) from None
    return SignOnProvider(settings)
