"""Adds the Device page and its routes to a table's web application."""

from __future__ import annotations

import secrets
from collections.abc import Callable
from contextlib import suppress

from fastapi import APIRouter, Depends, FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from service.device.claim_routes import claim_routes, set_up_offer
from service.device.helper_client import HelperClient
from service.device.installed_routes import installed_routes
from service.device.maintenance_routes import maintenance_routes
from service.device.protocol import DeviceStatus
from service.device.refusals import DeviceRefusal
from service.device.schemas import DeviceView
from service.settings.editing import SettingsOrigin
from service.table.session import TableSession
from service.table.supervisor import CaptureControl
from service.web.access import Access, require_referee
from service.web.shell import API, Page, page_endpoint, serve_page_files

ROUTE = "/device"


class ClaimWatch:
    """Asks the helper how the table stands, until its set-up is finished: only a power-on can undo that."""

    def __init__(self, helper: HelperClient | None) -> None:
        self._helper = helper

    def unfinished(self) -> DeviceStatus | None:
        if helper := self._helper:
            with suppress(DeviceRefusal):  # a table must referee even if its helper is down
                if not (status := helper.status()).claimed or status.pending:
                    return status
                self._helper = None
        return None

    @property
    def settled(self) -> bool:
        return self._helper is None


class FirstVisitRedirect:
    """Sends a visitor to the front page on to the set-up until that is finished.

    Otherwise matches could be refereed over the set-up hotspot, whose password is public.
    """

    def __init__(self, app: ASGIApp, watch: ClaimWatch) -> None:
        self._app, self._watch = app, watch

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        asks = scope["type"] == "http" and scope["path"] == "/" and not self._watch.settled
        answer = RedirectResponse(ROUTE) if asks and await run_in_threadpool(self._watch.unfinished) else self._app
        await answer(scope, receive, send)


def mount_device(
    app: FastAPI,
    session: TableSession,
    camera: CaptureControl,
    access: Access | None,
    origin: SettingsOrigin | None,
    restart: Callable[[], None],
    helper: HelperClient | None,
) -> None:
    """`restart` has the server start again with its settings read afresh. The helper is used only with a PIN."""
    helper, run = helper if access else None, secrets.token_hex(4)
    watch = ClaimWatch(helper)

    def referee_only(request: Request) -> None:
        require_referee(access, request)

    routes, paired = APIRouter(prefix=f"{API}{ROUTE}"), [Depends(referee_only)]

    @routes.get("")
    def device(request: Request) -> DeviceView:
        """What the Device page may offer this caller."""
        status = watch.unfinished()
        return {
            "number": session.settings.table_number,
            "language": session.settings.language,
            "referee": access is None or access.knows(request),
            "installed": helper is not None,
            "has_pin": access is not None,
            "run": run,
            "offer": set_up_offer(status) if status and not status.claimed else None,
            "pending": bool(status and status.pending),
        }

    routes.include_router(maintenance_routes(session, camera, access, origin, restart), dependencies=paired)
    if helper and access:
        routes.include_router(claim_routes(session, access, origin, helper))
        routes.include_router(installed_routes(session, access, helper), dependencies=paired)
        app.add_middleware(FirstVisitRedirect, watch=watch)
    app.include_router(routes)
    app.add_api_route(ROUTE, page_endpoint(Page("device/device", "web/base device/device")), include_in_schema=False)
    serve_page_files(app, "device")
