"""The web application: the pages, and the API under /api/v1."""

from __future__ import annotations

from fastapi import FastAPI

from service.live.referee import Referee
from service.live.station import Station
from service.live.supervisor import Camera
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


def create_app(station: Station, camera: Camera, access: Access | None) -> FastAPI:
    app = shell(ROUTES, access, station.settings.host_names.split())
    referee = Referee(station, camera)
    for routes in (table_routes(station, referee, access), match_routes(referee, access), socket_routes(station.board)):
        app.include_router(routes, prefix=API)
    app.include_router(recording_routes(station.tape, access), prefix=API)
    return app
