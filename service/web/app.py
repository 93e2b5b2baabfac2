"""The web application: the pages, and the API under /api/v1."""

from __future__ import annotations

from fastapi import FastAPI

from service.table.referee_actions import RefereeActions
from service.table.session import TableSession
from service.table.supervisor import CaptureControl
from service.web.access import Access
from service.web.api import match_routes, table_routes
from service.web.recordings import recording_routes
from service.web.shell import API, shell
from service.web.sockets import socket_routes

ROUTES = {  # each page's script, and its style sheets
    "/": ("referee", "base score pitch match panels team"),
    "/watch": ("watch", "base score pitch match watch"),
    "/scoreboard": ("scoreboard", "base score watch"),
    "/sheet": ("sheet", "base sheet"),
}


def create_app(session: TableSession, camera: CaptureControl, access: Access | None) -> FastAPI:
    app = shell(ROUTES, access, session.settings.host_names.split())
    referee = RefereeActions(session, camera)
    for routes in (table_routes(session, referee, access), match_routes(referee, access), socket_routes(session.board)):
        app.include_router(routes, prefix=API)
    app.include_router(recording_routes(session.match_recorder, access), prefix=API)
    return app
