"""The web application: the pages, and the API under /api/v1."""

from __future__ import annotations

import mimetypes
from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from service.live.declines import Declined
from service.live.referee import Referee
from service.live.station import Station
from service.live.supervisor import Camera
from service.web.access import Access
from service.web.api import match_routes, table_routes
from service.web.guard import Guard, refusal
from service.web.sockets import socket_routes

API = "/api/v1"
PAGES = Path(__file__).with_name("pages")
ROUTES = {  # each page's script, and its style sheets
    "/": ("referee", "base score pitch match panels"),
    "/watch": ("watch", "base score pitch match watch"),
    "/scoreboard": ("scoreboard", "base score watch"),
    "/sheet": ("sheet", "base sheet"),
}


def create_app(station: Station, camera: Camera, access: Access | None) -> FastAPI:
    mimetypes.add_type("text/javascript", ".js")  # some systems say text/plain, and modules then do not load
    app = FastAPI(title="flickref", version="1", openapi_url=f"{API}/openapi.json", docs_url=None, redoc_url=None)
    app.add_middleware(Guard, access=access, host_names=station.settings.host_names.split())
    app.mount("/pages", StaticFiles(directory=PAGES))
    for route, (name, styles) in ROUTES.items():
        app.add_api_route(route, _page(name, styles), include_in_schema=False)
    referee = Referee(station, camera)
    for routes in (table_routes(station, referee, access), match_routes(referee, access), socket_routes(station.board)):
        app.include_router(routes, prefix=API)
    for kind in (Declined, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _explain)
    return app


def _page(name: str, styles: str) -> Callable[[], Awaitable[HTMLResponse]]:
    links = "".join(f'<link rel="stylesheet" href="/pages/styles/{each}.css" />' for each in styles.split())
    html = (PAGES / "page.html").read_text("utf-8").format(name=name, styles=links)

    async def page() -> HTMLResponse:
        return HTMLResponse(html)

    return page


async def _explain(request: Request, error: Exception) -> Response:
    """Every refusal has one form."""
    if isinstance(error, Declined):
        return refusal(error)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        field = ".".join(part for part in first["loc"][1:] if isinstance(part, str)) or "the JSON body"
        detail = f"{field}: {first['msg'].removeprefix('Value error, ')}"
        return refusal(Declined("invalid", detail.encode(errors="replace").decode()))
    assert isinstance(error, HTTPException)
    response = refusal(Declined("not_found") if error.status_code == 404 else Declined("invalid", error.detail))
    response.status_code = error.status_code
    return response
