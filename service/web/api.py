"""The HTTP routes of the API, which docs/api.md describes. Those that may wait run on worker threads."""

from __future__ import annotations

import datetime
import json
from typing import Any

import segno
from fastapi import APIRouter, Request, Response

from rules.match import OFFENCES
from service.table.declines import Declined
from service.table.referee_actions import RefereeActions, bundle_name
from service.table.session import TableSession
from service.web import forms
from service.web.access import Access, require_referee
from service.wording.calls import offence_names

Json = dict[str, Any]

MEASURES = {"pitch": "pitch_mm", "camera_height": "camera_height_mm", "corners": "corners_px"}


def table_routes(session: TableSession, referee: RefereeActions, access: Access | None) -> APIRouter:
    routes = APIRouter()

    @routes.get("/table")
    async def table(request: Request) -> Json:
        """The table's number and language, and whether the caller may change anything."""
        settings, paired = session.settings, access is None or access.knows(request)
        return {"number": settings.table_number, "language": settings.language, "referee": paired}

    @routes.get("/state")
    async def state() -> Json:
        """The newest message of each type but `calls`."""
        return {topic: json.loads(text) for topic, text in session.board.snapshot.texts.items()}

    @routes.get("/offences")
    async def offences() -> list[Json]:
        """The clauses that `penalise` takes."""
        return [{"rule": rule, "words": offence_names(rule)} for rule in OFFENCES]

    @routes.post("/pair")
    async def pair(form: forms.PairingForm, request: Request, response: Response) -> Json:
        if access is None:
            return {"key": None}
        access.pair(form.code, request.client.host if request.client else "")
        access.remember(response)
        return {"key": access.key}

    @routes.get("/codes")
    def codes(request: Request) -> Json:
        """QR codes to watch and to referee, and the PIN. Only for the referee."""
        require_referee(access, request)
        address = shared_address(request)
        links = {"watch": f"{address}watch", "referee": access and f"{address}#key={access.key}"}
        pictures = {
            name: link and segno.make_qr(link).svg_data_uri(light="#fff", scale=4) for name, link in links.items()
        }
        return {"address": address, "pin": access and access.pin, **pictures}

    @routes.patch("/set-up", status_code=204)
    def give_measures(form: forms.MeasuresForm) -> None:
        referee.give({MEASURES[name]: getattr(form, name) for name in form.model_fields_set})

    @routes.post("/set-up/spot", status_code=204)
    def check_spot() -> None:
        """Measures the ball against the painted spot that it lies on."""
        referee.check_spot()

    @routes.post("/set-up/claim", status_code=204)
    def claim(form: forms.ClaimForm) -> None:
        referee.claim(form.tap, form.figure, form.team)

    @routes.post("/close-up", response_class=Response)
    def close_up(form: forms.CloseUpForm) -> Response:
        return Response(referee.close_up(form.condition, form.figure), media_type="image/jpeg")

    @routes.get("/replay")
    def last_ten_seconds(request: Request) -> Response:
        require_referee(access, request)
        if replay := session.replays.last():
            return Response(replay, media_type="application/json")
        raise Declined("no_replay")

    return routes


def match_routes(referee: RefereeActions, access: Access | None) -> APIRouter:
    routes = APIRouter(prefix="/matches")

    @routes.get("")
    def matches() -> list[Json]:
        return referee.sheets()

    @routes.post("")
    def new_match(form: forms.NewMatchForm) -> Json:
        terms = {
            "half_s": form.half_minutes and form.half_minutes * 60,
            **form.model_dump(include={"draw", "mode", "scope"}),
        }
        fixture = {name: getattr(form, name) for name in form.model_fields_set & {"home", "away"}}
        fixture |= {"date": form.date.isoformat()} if form.date else {}
        return referee.new_match(form.tap, {name: value for name, value in terms.items() if value}, fixture)

    @routes.get("/{match}")
    def score_sheet(match: str) -> Json:
        return referee.sheet(match)

    @routes.put("/{match}/names", status_code=204)
    def rename(match: str, form: forms.NamesForm) -> None:
        referee.rename(match, form.home, form.away, _iso(form.date))

    @routes.post("/{match}/decisions")
    def decide(match: str, form: forms.DecisionForm) -> Json:
        return referee.decide(match, form.tap, {"type": form.type, **(form.model_extra or {})}, _iso(form.date))

    @routes.get("/{match}/calls")
    def calls(match: str) -> list[Json]:
        return referee.fates(match)

    @routes.get("/{match}/calls/{number}/replay")
    def replay(match: str, number: int, request: Request) -> Response:
        require_referee(access, request)
        return Response(referee.replay(match, number), media_type="application/json")

    @routes.put("/{match}/calls/{number}/wrong", status_code=204)
    def mark_wrong(match: str, number: int, form: forms.WrongCallForm) -> None:
        referee.mark_wrong(match, number, form.answer, form.note)

    @routes.get("/{match}/calls/{number}/wrong", response_class=Response)
    def wrong_call_bundle(match: str, number: int, request: Request) -> Response:
        require_referee(access, request)
        packed = referee.bundle(match, number)  # first, so that only a known id goes into the header
        named = {"Content-Disposition": f'attachment; filename="{bundle_name(match, number)}"'}
        return Response(packed, headers=named, media_type="application/zip")

    return routes


def shared_address(request: Request) -> str:
    """The one that the caller used, but in numbers for a .local name, which older Android cannot look up."""
    url, (host, _) = request.base_url, request.scope.get("server") or ("127.0.0.1", 0)
    if (url.hostname or "").endswith(".local") and ":" not in host and not host.startswith("127."):
        url = url.replace(hostname=host)
    return str(url)


def _iso(date: datetime.date | None) -> str | None:
    return date.isoformat() if date else None
