"""The HTTP routes of the API, which docs/api.md describes. Those that may wait run on worker threads."""

from __future__ import annotations

import datetime
import json
from dataclasses import replace
from typing import cast

import segno
from fastapi import APIRouter, Request, Response

from rules.match import OFFENCES
from rules.match.offences.costs import needs_place
from service.storage.records import compact
from service.storage.schemas import MeasuresRecord, ReplayRecord
from service.table.consent import Consent
from service.table.declines import Declined
from service.table.history import MatchHistory
from service.table.referee_actions import RefereeActions
from service.table.schemas import (
    CallWithFate,
    DecisionReceipt,
    LossView,
    NewestMessages,
    NewMatchReceipt,
    SheetView,
    TapView,
)
from service.table.session import TableSession
from service.table.wrong_calls import WrongCallStore, bundle_name
from service.web import forms
from service.web.access import Access, require_referee
from service.web.schemas import AccessCodes, OffenceView, PairingKey, TableInfo
from service.wording.calls import distinct_offence_names, sanction_names

JSON = "application/json"
MEASURES = {"pitch": "pitch_mm", "camera_height": "camera_height_mm", "corners": "corners_px"}
COMPETITION_FIELDS = {"competition", "round", "referee"}


def table_routes(session: TableSession, referee: RefereeActions, access: Access | None) -> APIRouter:
    routes = APIRouter()

    @routes.get("/table")
    async def table(request: Request) -> TableInfo:
        """The table's number and language, and whether the caller may change anything."""
        settings, paired = session.settings, access is None or access.knows(request)
        return {"number": settings.table_number, "language": settings.language, "referee": paired}

    @routes.get("/state", response_model=NewestMessages)
    async def state() -> Response:
        """The newest message of each type but `calls`."""
        messages = {topic: json.loads(text) for topic, text in session.publisher.snapshot.texts.items()}
        return Response(compact(messages), media_type=JSON)

    @routes.get("/offences")
    async def offences() -> list[OffenceView]:
        """The clauses that `penalise` takes."""
        return [
            {
                "rule": rule,
                "words": distinct_offence_names(rule),
                "sanction": sanction_names(rule),
                "needs_place": needs_place(rule),
            }
            for rule in OFFENCES
        ]

    @routes.post("/pair")
    async def pair(form: forms.PairingForm, request: Request, response: Response) -> PairingKey:
        """Exchange the PIN for the referee's key, and a cookie that holds it."""
        if access is None:
            return {"key": None}
        access.pair(form.code, request.client.host if request.client else "")
        access.remember(response)
        return {"key": access.key}

    @routes.get("/codes")
    def codes(request: Request) -> AccessCodes:
        """QR codes to watch and to referee, and the PIN. Only for the referee."""
        require_referee(access, request)
        address = shared_address(request)
        return {
            "address": address,
            "pin": access.pin if access else None,
            "watch": _qr_code(f"{address}watch"),
            "referee": _qr_code(f"{address}#key={access.key}") if access else None,
        }

    @routes.patch("/set-up", status_code=204)
    def set_measures(form: forms.MeasuresForm) -> None:
        """Give the pitch's size, the camera's height or the corners. The table is then calibrated again."""
        measures = {MEASURES[name]: getattr(form, name) for name in form.model_fields_set}
        referee.set_measures(cast(MeasuresRecord, measures))

    @routes.post("/set-up/spot", status_code=204)
    def check_spot() -> None:
        """Measure the ball against the painted spot that it lies on."""
        session.check_spot()

    @routes.post("/set-up/claim", status_code=204)
    def claim(form: forms.ClaimForm) -> None:
        """Say which team a figure belongs to."""
        referee.claim(form.tap, form.figure, form.team)

    @routes.post("/close-up", response_class=Response, responses={200: {"content": {"image/jpeg": {}}}})
    def close_up(form: forms.CloseUpForm) -> Response:
        """A picture of one verdict, enlarged."""
        return Response(referee.close_up(form.condition, form.figure, form.language), media_type="image/jpeg")

    @routes.put("/picture/sharing", status_code=204)
    def share_picture(form: forms.SharingForm) -> None:
        """Let anyone see the camera's picture for the rest of this match, or only the referee."""
        session.share_picture(form.shared)

    @routes.get("/losses")
    def losses(request: Request) -> list[LossView]:
        """What the log has lost to damage or to a full disk, newest first."""
        require_referee(access, request)
        return session.losses.views()

    @routes.post("/losses/acknowledge", status_code=204)
    def acknowledge_losses() -> None:
        """End the trouble `log_damaged`."""
        session.acknowledge_losses()

    @routes.get("/replay", response_model=ReplayRecord)
    def last_ten_seconds(request: Request) -> Response:
        """A replay of the last ten seconds."""
        require_referee(access, request)
        if replay := session.replays.latest():
            return Response(replay, media_type=JSON)
        raise Declined("no_replay")

    return routes


def match_routes(session: TableSession, referee: RefereeActions, access: Access | None) -> APIRouter:
    routes = APIRouter(prefix="/matches")
    history = MatchHistory(session)
    wrong_calls = WrongCallStore(session.folder, history)

    @routes.get("")
    def matches() -> list[SheetView]:
        """The score sheet of the present match, and then those of past ones."""
        return history.sheets()

    @routes.post("")
    def new_match(form: forms.NewMatchForm) -> NewMatchReceipt:
        """Begin a match. What is left out comes from the settings."""
        terms = replace(session.settings.terms, **form.model_dump(include={"draw", "mode", "scope"}, exclude_none=True))
        if form.half_minutes:
            terms = replace(terms, half_s=form.half_minutes * 60)
        details = replace(
            session.default_details(),
            **form.model_dump(include={"home", "away", *COMPETITION_FIELDS}, exclude_unset=True),
        )
        details = replace(details, date=_iso(form.date) or details.date)
        return referee.new_match(form.tap, terms, details, form.interactive)

    @routes.post("/{match}/resume")
    def resume(match: str, form: forms.ResumeForm) -> NewMatchReceipt:
        """Make a past match the present one again."""
        return referee.resume(match, form.tap)

    @routes.get("/{match}")
    def score_sheet(match: str) -> SheetView:
        return history.sheet(match)

    @routes.put("/{match}/names", status_code=204)
    def rename(match: str, form: forms.NamesForm) -> None:
        referee.rename(
            match,
            form.home,
            form.away,
            _iso(form.date),
            **form.model_dump(include=COMPETITION_FIELDS, exclude_unset=True),
        )

    @routes.post("/{match}/decisions")
    def decide(match: str, form: forms.DecisionForm) -> DecisionReceipt:
        """Log a referee's decision."""
        decision, consent = {"type": form.type, **(form.model_extra or {})}, Consent(form.interactive, form.confirm)
        return referee.decide(match, form.tap, decision, _iso(form.date), consent)

    @routes.get("/{match}/decisions")
    def decisions(match: str) -> list[TapView]:
        """Every decision of the present match, with what became of it."""
        with session.locked() as present:
            if match == present.id:
                return present.decisions()
        raise Declined("other_match")

    @routes.get("/{match}/calls")
    def calls(match: str) -> list[CallWithFate]:
        """Every call as it was issued, with what became of it."""
        return history.calls(match)

    @routes.get("/{match}/calls/{number}/replay", response_model=ReplayRecord)
    def replay(match: str, number: int, request: Request) -> Response:
        """The seconds round a call."""
        require_referee(access, request)
        return Response(history.replay(match, number), media_type=JSON)

    @routes.put("/{match}/calls/{number}/wrong", status_code=204)
    def mark_wrong(match: str, number: int, form: forms.WrongCallForm) -> None:
        """Save a call that was wrong, with all that is needed to judge it again."""
        wrong_calls.mark(match, number, form.answer, form.note)

    @routes.get(
        "/{match}/calls/{number}/wrong", response_class=Response, responses={200: {"content": {"application/zip": {}}}}
    )
    def wrong_call_bundle(match: str, number: int, request: Request) -> Response:
        """What was saved of a wrong call."""
        require_referee(access, request)
        packed = wrong_calls.bundle(match, number)  # first, so that only a known id goes into the header
        named = {"Content-Disposition": f'attachment; filename="{bundle_name(match, number)}"'}
        return Response(packed, headers=named, media_type="application/zip")

    return routes


def shared_address(request: Request) -> str:
    """Return the address that the caller used, but in numbers for a .local name, which older Android cannot look up."""
    url, (host, _) = request.base_url, request.scope.get("server") or ("127.0.0.1", 0)
    if (url.hostname or "").endswith(".local") and ":" not in host and not host.startswith("127."):
        url = url.replace(hostname=host)
    return str(url)


def _qr_code(link: str) -> str:
    return segno.make_qr(link).svg_data_uri(light="#fff", scale=4)


def _iso(date: datetime.date | None) -> str | None:
    return date.isoformat() if date else None
