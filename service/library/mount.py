"""Adds the library to a table's web application."""

from __future__ import annotations

from dataclasses import dataclass

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse

from service.failures import Failure, Unreadable, cause
from service.library.access import API, PAGE, LibraryAccess, LibraryRouter
from service.library.library import Library
from service.library.refusals import LibraryRefusal
from service.library.report_routes import report_routes
from service.library.upload_routes import upload_routes
from service.library.uploads import CHUNK_BYTES
from service.table.session import TableSession
from service.web.access import Access
from service.web.shell import Page, base_app, serve_page_files

PAGES = {PAGE: Page("library/library", "web/base library/library")}


@dataclass(frozen=True)
class MountedLibrary:
    library: Library
    access: LibraryAccess

    def announcement(self, address: str, secret: bool = False) -> str:
        """Return the line for the terminal. With `secret` it has the players' PIN."""
        pin = f", with the PIN {self.access.players.spaced_pin}" if secret and self.access.players else ""
        return f"Players judge their photos and videos at {address}{PAGE.lstrip('/')}{pin}"

    def close(self) -> None:
        self.library.close()


def mount_library(app: FastAPI, session: TableSession, access: Access | None, new_pin: bool = False) -> MountedLibrary:
    """Serve the library from `app`, which must not have started. Close the result to stop its jobs."""
    try:
        library_access = LibraryAccess(session.folder / "library", access, new_pin)
    except OSError as error:
        raise Failure(f"cannot make the library in {session.folder}: {cause(error)}") from error
    library = Library(session.folder, session.match_recorder, lambda: session.settings, lambda: session.period_running)
    own = base_app(PAGES, None, session.settings.host_names.split(), CHUNK_BYTES)
    for package in ("library", "reports"):
        serve_page_files(own, package)
    own.include_router(upload_routes(library, library_access), prefix=API)
    own.include_router(report_routes(library))
    for kind in (LibraryRefusal, Unreadable):
        own.add_exception_handler(kind, _refusal_response)
    app.add_middleware(LibraryRouter, library=own, access=library_access)
    return MountedLibrary(library, library_access)


async def _refusal_response(request: Request, error: Exception) -> JSONResponse:
    refusal = error if isinstance(error, LibraryRefusal) else LibraryRefusal("damaged_results")
    return JSONResponse({"error": refusal.reason, "words": refusal.words}, refusal.status)
