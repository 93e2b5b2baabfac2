"""What every app has: the guard, its pages in one shell, and one form of refusal."""

from __future__ import annotations

import mimetypes
from collections.abc import Awaitable, Callable, Collection, Mapping
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from service.table.declines import Declined
from service.web.access import Access
from service.web.guard import LARGEST_BODY, Guard, refusal

API = "/api/v1"
PAGES = Path(__file__).with_name("pages")


def shell(
    pages: Mapping[str, tuple[str, str]],
    access: Access | None,
    host_names: Collection[str],
    largest: int = LARGEST_BODY,
) -> FastAPI:
    """`pages` gives each route's script, and its style sheets. `largest` is of a request's body, in bytes."""
    mimetypes.add_type("text/javascript", ".js")  # some systems say text/plain, and modules then do not load
    app = FastAPI(title="flickref", version="1", openapi_url=f"{API}/openapi.json", docs_url=None, redoc_url=None)
    app.add_middleware(Guard, access=access, host_names=host_names, largest=largest)
    app.mount("/pages", StaticFiles(directory=PAGES))
    for route, (name, styles) in pages.items():
        app.add_api_route(route, _page(name, styles), include_in_schema=False)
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
