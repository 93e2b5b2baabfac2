"""The web application: the pages, and the API under /api/v1."""

from __future__ import annotations

from fastapi import FastAPI, Request, Response

from service.failures import Failure
from service.table.declines import Declined
from service.table.referee_actions import RefereeActions
from service.table.session import TableSession
from service.table.supervisor import CaptureControl
from service.web.access import Access
from service.web.api import match_routes, table_routes
from service.web.guard import refusal
from service.web.pictures import picture_routes
from service.web.recordings import recording_routes
from service.web.shell import API, Page, base_app
from service.web.sockets import socket_routes

ROUTES = {
    "/": Page("web/referee", "web/base web/score web/pitch web/match web/panels web/scorer desk/tablet"),
    "/watch": Page("web/watch", "web/base web/score web/pitch web/match web/watch"),
    "/scoreboard": Page("web/scoreboard", "web/base web/score web/watch"),
    "/sheet": Page("web/sheet", "web/base web/sheet"),
}


def create_app(session: TableSession, camera: CaptureControl, access: Access | None) -> FastAPI:
    app = base_app(ROUTES, access, session.settings.host_names.split())
    referee = RefereeActions(session, camera)
    for routes in (
        table_routes(session, referee, access),
        match_routes(session, referee, access),
        recording_routes(session.match_recorder, access),
        socket_routes(session.publisher),
        picture_routes(session, access),
    ):
        app.include_router(routes, prefix=API)
    app.add_exception_handler(Failure, _log_unreadable)
    return app


async def _log_unreadable(request: Request, error: Exception) -> Response:
    return refusal(Declined("log_unreadable", str(error)))
