"""The routes of a judged photo or match: its page, its review, and the files to save from it."""

from __future__ import annotations

import datetime
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, HTMLResponse, RedirectResponse

from service.failures import Unreadable
from service.library.access import API, PAGE
from service.library.club_night import club_night_page
from service.library.library import Library
from service.library.refusals import LibraryRefusal
from service.library.reviews import read_photo
from service.library.upload_routes import language_of
from service.reports import highlights
from service.reports.match_page import match_page
from service.reports.match_record import MatchRecord
from service.reports.page_files import MEDIA_TYPES, PageFiles
from service.reports.photo_page import photo_page
from service.reports.review import Correction, MatchFacts, Review, Ruling
from service.reports.spreadsheets import write_calls
from service.reports.words import Words
from service.settings import Settings
from service.sources.stretches import clock_time
from service.storage.evidence import open_evidence
from service.storage.result_folder import CALLS_CSV, EVIDENCE, HIGHLIGHTS, REPORT

ENTRY = API + "/entries/{entry_id}"


def report_routes(library: Library) -> APIRouter:
    reviews, routes = library.reviews, APIRouter()

    def page(entry_id: str, language: str, served: bool) -> bytes:
        results, api = reviews.results(entry_id), ENTRY.format(entry_id=entry_id) * served
        photo = read_photo(results)
        state = follow_review(entry_id) if served and not photo else "none"
        with open_evidence(results / EVIDENCE) as evidence:
            files = PageFiles(evidence, api)
            if photo:
                return photo_page(photo, files, Words(language)).encode(errors="replace")
            return match_page(reviews.match(entry_id, language), files, state).encode(errors="replace")

    def follow_review(entry_id: str, asked: bool = False) -> str:
        """Have the highlights made again if they are out of date, and return their state."""
        state = library.highlights.check(entry_id, asked)
        library.jobs.wake()
        return "paused" if state == "making" and library.jobs.period_running() else state

    @routes.get(PAGE + "/night/{date}")
    def night(date: datetime.date, request: Request) -> HTMLResponse:
        return HTMLResponse(club_night_page(library, date, language_of(library, request)))

    @routes.get(PAGE + "/{entry_id}")
    def report(entry_id: str, request: Request) -> Response:
        try:
            return HTMLResponse(page(entry_id, language_of(library, request), served=True))
        except (LibraryRefusal, Unreadable):  # the list says what became of it
            return RedirectResponse(PAGE)

    @routes.post(ENTRY + "/corrections", status_code=204)
    def correct(entry_id: str, change: Correction) -> None:
        def edit(review: Review, record: MatchRecord) -> None:
            _check_time(change.t, record)
            review.correct(change, record)

        if change.ruling is Ruling.GOAL and not change.scorer:
            raise LibraryRefusal("no_scorer")
        reviews.change(entry_id, edit)
        follow_review(entry_id)

    @routes.patch(ENTRY + "/facts", status_code=204)
    def state(entry_id: str, change: MatchFacts) -> None:
        def edit(review: Review, record: MatchRecord) -> None:
            _check_time(change.half_time_s or record.from_s, record)
            review.state(change)

        reviews.change(entry_id, edit)
        follow_review(entry_id)

    @routes.get(ENTRY + "/highlights")
    def highlights_state(entry_id: str) -> str:
        return follow_review(entry_id)

    @routes.post(ENTRY + "/highlights", status_code=204)
    def make_highlights(entry_id: str) -> None:
        follow_review(entry_id, asked=True)

    @routes.get(ENTRY + "/media/{name}")
    def media(entry_id: str, name: str, request: Request) -> Response:
        with open_evidence(reviews.results(entry_id) / EVIDENCE) as evidence:
            if name not in evidence or Path(name).suffix not in MEDIA_TYPES:
                raise LibraryRefusal("gone")
            return _ranged(evidence[name], MEDIA_TYPES[Path(name).suffix], request)

    @routes.get(ENTRY + "/clips/{call_id}")
    def clip(entry_id: str, call_id: str) -> Response:
        """A goal's chapter of the highlights, or its smaller replay while those are not up to date."""
        results, match = reviews.results(entry_id), reviews.match(entry_id)
        with open_evidence(results / EVIDENCE) as evidence:
            data = highlights.clip(results / HIGHLIGHTS, match, call_id) or evidence.get(f"{call_id}.mp4")
        if not (data and (call := next((each for each in match.calls if each.id == call_id), None))):
            raise LibraryRefusal("not_ready")
        name = f"{clock_time(call.t, tenths=False).replace(':', '.')}.mp4"
        return Response(data, media_type="video/mp4", headers=_attachment(match.record.video.name, name))

    @routes.get(ENTRY + "/files/{name}")
    def file(
        entry_id: str, name: Literal["report.html", "calls.csv", "positions.csv", "highlights.mp4"], request: Request
    ) -> Response:
        """A file that follows the review. Highlights that do not yet are refused."""
        results, language = reviews.results(entry_id), language_of(library, request)
        photo = read_photo(results)
        headers = _attachment(photo["name"] if photo else reviews.match(entry_id).record.video.name, name)
        if name == REPORT:
            return HTMLResponse(page(entry_id, language, served=False), headers=headers)
        if name == CALLS_CSV and not photo:
            match = reviews.match(entry_id, language)
            with TemporaryDirectory() as folder:
                write_calls(Path(folder, name), match, Settings(decimal_comma=match.record.decimal_comma))
                return Response(Path(folder, name).read_bytes(), media_type="text/csv", headers=headers)
        if not (results / name).is_file() or (name == HIGHLIGHTS and library.highlights.check(entry_id) != "ready"):
            raise LibraryRefusal("not_ready")
        return FileResponse(results / name, headers=headers)

    return routes


def _check_time(t: float, record: MatchRecord) -> None:
    if not record.from_s - 1 <= t <= record.to_s + 1:
        raise LibraryRefusal("bad_time")


def _attachment(source_name: str, name: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(f'{Path(source_name).stem}-{name}', safe='')}"}


def _ranged(data: bytes, media_type: str, request: Request) -> Response:
    """Answer with the bytes that were asked for. Safari plays a video only from a server that can."""
    asked = re.fullmatch(r"bytes=(\d{1,12})-(\d{0,12})", request.headers.get("range", ""))
    first, last = (int(asked[1]), min(int(asked[2] or len(data)), len(data) - 1)) if asked else (1, 0)
    if first > last:
        return Response(data, media_type=media_type, headers={"Accept-Ranges": "bytes"})
    return Response(data[first : last + 1], 206, {"Content-Range": f"bytes {first}-{last}/{len(data)}"}, media_type)
