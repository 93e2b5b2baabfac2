"""The routes that pair a phone, list the library, and add to it or delete from it."""

from __future__ import annotations

import datetime
from typing import Annotated

import segno
from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from typing_extensions import TypedDict

from service.library.access import PAGE, LibraryAccess
from service.library.items import ItemState, LibraryItem, MediaKind
from service.library.library import Library
from service.library.listing import EntryView
from service.library.refusals import LibraryRefusal
from service.library.uploads import CHUNK_BYTES, LARGEST
from service.recording.match_recorder import RecordingView
from service.settings import parsers
from service.table.declines import Declined
from service.web.api import shared_address
from service.web.forms import Name, PairingForm
from service.wording.catalogue import LANGUAGES


class UploadForm(BaseModel):
    model_config = ConfigDict(extra="forbid")

    kind: MediaKind
    name: str
    size: int = Field(ge=0)
    key: str = Field(min_length=1, max_length=100, description="The same for the same file, so that it resumes.")
    date: datetime.date = Field(default_factory=datetime.date.today)
    home: Name = None
    away: Name = None
    pitch: Annotated[tuple[float, float] | None, BeforeValidator(lambda v: parsers.pitch(str(v)) if v else None)] = None


class RecordingForm(BaseModel):
    date: datetime.date = Field(default_factory=datetime.date.today)


class LibraryAccessView(TypedDict):
    paired: bool
    language: str


class InvitationView(TypedDict):
    address: str
    pin: str | None
    code: str | None


class LibraryView(TypedDict):
    entries: list[EntryView]
    recordings: list[RecordingView]
    room: int
    largest: dict[MediaKind, int]
    chunk: int


def language_of(library: Library, request: Request) -> str:
    asked = request.query_params.get("lang", "")
    return asked if asked in LANGUAGES else library.settings().language


def upload_routes(library: Library, access: LibraryAccess) -> APIRouter:
    store, uploads, jobs, recorder = library.store, library.uploads, library.jobs, library.recorder
    routes = APIRouter()

    def view(item_id: str, request: Request) -> EntryView:
        if not (item := store.get(item_id) or jobs.rejected.get(item_id)):
            raise LibraryRefusal("gone")
        return library.listing.of_item(item, language_of(library, request))

    def referee_only(request: Request) -> None:
        if not access.is_referee(request):
            raise Declined("not_paired")

    @routes.get("/access")
    def paired(request: Request) -> LibraryAccessView:
        return {"paired": access.knows(request), "language": library.settings().language}

    @routes.post("/pair", status_code=204)
    async def pair(form: PairingForm, request: Request, response: Response) -> None:
        access.pair(form.code, request.client.host if request.client else "", response)

    @routes.get("/invitation")
    def invitation(request: Request) -> InvitationView:
        """The address, PIN and QR code that let another phone into the library."""
        address = shared_address(request) + PAGE.lstrip("/")
        if not access.players:
            return {"address": address, "pin": None, "code": None}
        code = segno.make_qr(f"{address}#key={access.players.key}").svg_data_uri(light="#fff", scale=4)
        return {"address": address, "pin": access.players.spaced_pin, "code": code}

    @routes.get("/entries")
    def entries(request: Request) -> LibraryView:
        jobs.expect_photos()
        judged = {item.recording for item in store.all()}
        recordings = recorder.recordings() if access.is_referee(request) else []  # they may show children
        return {
            "entries": library.listing.entries(language_of(library, request)),
            "recordings": [each for each in recordings if each["name"] not in judged],
            "room": uploads.room(),
            "largest": LARGEST,
            "chunk": CHUNK_BYTES,
        }

    @routes.post("/entries")
    def begin(form: UploadForm, request: Request) -> EntryView:
        """Start an upload, or find the unfinished one of the same file. `received` says where to go on from."""
        jobs.expect_photos()
        given = form.model_dump(include={"kind", "name", "size", "key", "date"})
        item = uploads.begin(LibraryItem(**given, home_name=form.home, away_name=form.away, pitch_mm=form.pitch))
        return view(item.id, request)

    @routes.get("/entries/{item_id}")
    def entry(item_id: str, request: Request) -> EntryView:
        return view(item_id, request)

    @routes.put("/entries/{item_id}/file")
    async def append(item_id: str, offset: Annotated[int, Query(ge=0)], request: Request) -> EntryView:
        await run_in_threadpool(uploads.append, item_id, offset, await request.body())
        jobs.wake()
        return await run_in_threadpool(view, item_id, request)

    @routes.post("/entries/{item_id}/retry")
    def retry(item_id: str, request: Request) -> EntryView:
        if (item := store.get(item_id)) and item.state is ItemState.FAILED:
            store.update(item_id, state=ItemState.WAITING, failure=None, attempts=0)
            jobs.wake()
        return view(item_id, request)

    @routes.delete("/entries/{item_id}", status_code=204)
    def delete(item_id: str) -> None:
        """Delete an upload with its results. A folder of `analyze` only leaves the list."""
        if store.get(item_id) or item_id in jobs.rejected:
            jobs.delete(item_id)
        elif item_id in library.folders.all():
            library.folders.forget(item_id)

    @routes.post("/recordings/{name}", dependencies=[Depends(referee_only)])
    def judge_recording(name: str, form: RecordingForm, request: Request) -> EntryView:
        """Have one of the table's recordings judged, which also shows it to the players."""
        if not (path := recorder.path_of(name)):
            raise LibraryRefusal("gone")
        if recorder.in_use(path):
            raise Declined("still_recording")
        item = next((item for item in store.all() if item.recording == name), None) or store.add(
            LibraryItem(
                kind=MediaKind.VIDEO,
                name=name,
                size=path.stat().st_size,
                date=form.date,
                pitch_mm=library.settings().pitch_mm,
                recording=name,
                state=ItemState.WAITING,
            )
        )
        jobs.wake()
        return view(item.id, request)

    return routes
