"""The desk's web application: its pages, and its API under /api/v1, which docs/desk.md describes."""

from __future__ import annotations

from dataclasses import replace

import segno
from fastapi import APIRouter, Depends, FastAPI, Request, Response
from starlette.concurrency import run_in_threadpool

from service.desk.protocol.messages import JoinReply
from service.desk.server import forms, results
from service.desk.server.actions import team_match
from service.desk.server.pairings_csv import read_pairings
from service.desk.server.runtime import DeskRuntime
from service.desk.server.views import team_sheet
from service.desk.server.websocket import frame, socket_routes
from service.settings import Settings
from service.storage.records import Record
from service.table.declines import Declined
from service.web.shell import API, Page, base_app, serve_page_files

ROUTES = {
    "/": Page("desk/desk", "web/base web/match web/panels desk/hall desk/desk"),
    "/screen": Page("desk/screen", "web/base web/match desk/hall desk/screen"),
    "/sheet": Page("web/sheet", "web/base web/sheet"),
    "/team-sheet": Page("desk/team-sheet", "web/base web/sheet"),
}
LARGEST_BODY = 262_144  # a day's pairings, in UTF-16


def create_app(office: DeskRuntime, settings: Settings) -> FastAPI:
    app = base_app(ROUTES, None, settings.host_names.split(), LARGEST_BODY)  # the routes tell the roles apart
    serve_page_files(app, "desk")
    doors = office.doors
    app.include_router(_open_routes(office, settings), prefix=API)
    app.include_router(_result_routes(office, settings), prefix=API)
    app.include_router(socket_routes(office.desk.board), prefix=API)
    app.include_router(_referees_routes(office), prefix=API, dependencies=[Depends(doors.require_referee)])
    app.include_router(_organisers_routes(office), prefix=API, dependencies=[Depends(doors.require_organiser)])
    return app


def _client(request: Request) -> str:
    return request.client.host if request.client else ""


def _open_routes(office: DeskRuntime, settings: Settings) -> APIRouter:
    routes, doors = APIRouter(), office.doors

    @routes.get("/table")
    async def introduction(request: Request) -> Record:
        """As a table's, so that the same pages work on both."""
        role = doors.role(request)
        return {"number": None, "language": settings.language, "referee": role is not None, "role": role}

    @routes.get("/state")
    async def state() -> Response:
        return Response(frame(office.desk.board.snapshot.texts, {}), media_type="application/json")

    @routes.post("/pair")
    async def pair(form: forms.SignInForm, request: Request, response: Response) -> Record:
        access = doors.pair(form.role, form.code, _client(request))
        access.remember(response)
        return {"key": access.key}

    @routes.post("/tables")
    async def join(form: forms.JoinForm, request: Request) -> JoinReply:
        """A table calls this when its referee has typed the code."""
        doors.tables.pair(form.pin, _client(request))
        return await run_in_threadpool(office.welcome, form)

    return routes


def _result_routes(office: DeskRuntime, settings: Settings) -> APIRouter:
    routes, desk = APIRouter(), office.desk

    def download(data: bytes, name: str) -> Response:
        return Response(data, headers={"Content-Disposition": f'attachment; filename="{name}"'}, media_type="text/csv")

    def style(semicolons: bool | None) -> Settings:
        return settings if semicolons is None else replace(settings, decimal_comma=semicolons)

    @routes.get("/matches")
    def matches() -> list[Record]:
        with desk.at_work(changing=False) as hall:
            return results.sheets(hall)

    @routes.get("/matches.csv", response_class=Response)
    def matches_csv(semicolons: bool | None = None) -> Response:
        return download(results.games_csv(matches(), style(semicolons)), "results.csv")

    @routes.get("/matches/{match}")
    def score_sheet(match: str) -> Record:
        if sheet := next((each for each in matches() if each["id"] == match), None):
            return sheet
        with desk.at_work(changing=False) as hall:
            if copy := hall.ledger.copies.get(match):
                return results.sheet_of(copy)
        raise Declined("not_found")

    @routes.get("/matches/{match}/calls")
    def calls(match: str) -> list[Record]:
        score_sheet(match)
        return desk.hall.ledger.calls(match)

    @routes.get("/ties")
    def ties() -> list[Record]:
        with desk.at_work(changing=False) as hall:
            return results.ties(hall)

    @routes.get("/ties.csv", response_class=Response)
    def ties_csv(semicolons: bool | None = None) -> Response:
        return download(results.ties_csv(ties(), style(semicolons)), "team-results.csv")

    @routes.get("/ties/{tie}")
    def team_score_sheet(tie: str) -> Record:
        with desk.at_work(changing=False) as hall:
            return team_sheet(hall, team_match(hall, tie))

    return routes


def _referees_routes(office: DeskRuntime) -> APIRouter:
    routes, organiser = APIRouter(), office.organiser

    @routes.get("/tables/{number}/door")
    def door(number: int) -> Record:
        """The address of the table's page. Opening it pairs the device as that table's referee."""
        return {"address": organiser.door(number)}

    @routes.post("/ties/{tie}/signals", status_code=204)
    def signal(tie: str, form: forms.SignalForm) -> None:
        organiser.signal(tie, form)

    @routes.put("/ties/{tie}/verdict", status_code=204)
    def verdict(tie: str, form: forms.FirstGoalForm) -> None:
        organiser.rule(tie, form)

    return routes


def _organisers_routes(office: DeskRuntime) -> APIRouter:
    routes, organiser, referee = APIRouter(), office.organiser, office.doors.referee

    @routes.get("/codes")
    def codes() -> Record:
        links = {"screen": f"{office.address}screen", "referee": f"{office.address}#key={referee.key}&role=referee"}
        pictures = {name: segno.make_qr(link).svg_data_uri(light="#fff", scale=4) for name, link in links.items()}
        return {"tables": office.code, "pin": referee.pin, "address": office.address, **pictures}

    @routes.delete("/tables/{number}", status_code=204)
    def remove(number: int) -> None:
        organiser.remove(number)

    @routes.post("/pairings")
    async def read_csv(request: Request) -> list[Record]:
        """Reads the CSV that is the body, and sends nothing to the tables."""
        return await run_in_threadpool(read_pairings, await request.body())

    @routes.post("/rounds", status_code=204)
    def send_round(form: forms.RoundForm) -> None:
        organiser.send_round(form)

    @routes.post("/start")
    def start(form: forms.StartForm) -> Record:
        return organiser.start(form)

    @routes.put("/pairings/{pairing}/score", status_code=204)
    def give_score(pairing: str, form: forms.ScoreForm) -> None:
        """In place of the table's own, for one that has failed."""
        organiser.score_by_hand(pairing, form)

    @routes.delete("/pairings/{pairing}/score", status_code=204)
    def take_back_score(pairing: str) -> None:
        organiser.score_by_hand(pairing, None)

    return routes
