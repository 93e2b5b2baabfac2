"""What every web app shares: the request guard, the HTML shell of its pages, and one JSON form for errors."""

from __future__ import annotations

import html
import json
import mimetypes
from collections.abc import Awaitable, Callable, Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from service.table.declines import Declined
from service.web.access import Access
from service.web.guard import LARGEST_BODY, Guard, refusal
from service.web.schemas import ErrorView
from service.wording.catalogue import LANGUAGES, Catalogue

API = "/api/v1"
PAGES = Path(__file__).with_name("pages")
CATALOGUE = Catalogue(PAGES)


class Page(NamedTuple):
    """A page's files, each named "package/name" with no extension."""

    script: str  # in service/<package>/pages/
    styles: str  # in service/<package>/pages/styles/, separated by spaces


def base_app(
    pages: Mapping[str, Page], access: Access | None, host_names: Collection[str], largest_body: int = LARGEST_BODY
) -> FastAPI:
    """Return a guarded app that serves `pages` by route, and the files that all apps' pages share."""
    mimetypes.add_type("text/javascript", ".js")  # some systems say text/plain, and modules then do not load
    app = FastAPI(
        title="flickref",
        version="1",
        openapi_url=f"{API}/openapi.json",
        docs_url=None,
        redoc_url=None,
        responses={"4XX": {"model": ErrorView, "description": "Refused"}},
    )
    app.add_middleware(Guard, access=access, host_names=host_names, largest=largest_body)
    serve_page_files(app, "web")
    for route, page in pages.items():
        app.add_api_route(route, page_endpoint(page), include_in_schema=False)
    for kind in (Declined, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _error_response)
    return app


def serve_page_files(app: FastAPI, package: str) -> None:
    """Serve the folder service/`package`/pages/ at /pages/`package`/."""
    app.mount(f"/pages/{package}", StaticFiles(packages=[(f"service.{package}", "pages")]))


def page_endpoint(page: Page) -> Callable[[], Awaitable[HTMLResponse]]:
    styles = (style.replace("/", "/styles/") for style in page.styles.split())
    document = (
        (PAGES / "page.html")
        .read_text("utf-8")
        .format(
            script=page.script,
            languages=html.escape(json.dumps(LANGUAGES)),
            needs_javascript=html.escape(" ".join(CATALOGUE.translations("needsJavaScript").values())),
            needs_newer_browser=html.escape("\n".join(CATALOGUE.translations("needsNewerBrowser").values())),
            name=page.script.partition("/")[2],
            styles="".join(f'<link rel="stylesheet" href="/pages/{style}.css" />' for style in styles),
        )
    )

    async def endpoint() -> HTMLResponse:
        return HTMLResponse(document)

    return endpoint


async def _error_response(request: Request, error: Exception) -> Response:
    """Answer the framework's own errors in the same form as a `Declined`."""
    if isinstance(error, Declined):
        return refusal(error)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        field = ".".join(part for part in first["loc"][1:] if isinstance(part, str)) or "the JSON body"
        detail = f"{field}: {first['msg'].removeprefix('Value error, ')}"
        return refusal(Declined("invalid", detail))
    assert isinstance(error, HTTPException)
    response = refusal(Declined("not_found") if error.status_code == 404 else Declined("invalid", error.detail))
    response.status_code = error.status_code
    return response
