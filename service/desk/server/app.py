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
from service.desk.server.schemas import (
    CsvRound,
    DeskCodes,
    DeskIntroduction,
    DeskSheet,
    DeskState,
    SignInReply,
    StartReply,
    TableAddress,
    TieView,
)
from service.desk.server.views import team_sheet
from service.desk.server.websocket import socket_routes, state_json
from service.settings import Settings
from service.storage.schemas import IssuedCall
from service.table.declines import Declined
from service.web.shell import API, Page, base_app, serve_page_files

ROUTES = {
    "/": Page("desk/desk", "web/base web/match web/panels desk/table-cards desk/desk"),
    "/screen": Page("desk/screen", "web/base web/match desk/table-cards desk/screen"),
    "/sheet": Page("web/sheet", "web/base web/sheet"),
    "/team-sheet": Page("desk/team-sheet", "web/base web/sheet"),
}
LARGEST_BODY = 262_144  # a day's pairings, in UTF-16


class CsvResponse(Response):
    media_type = "text/csv"


def create_app(runtime: DeskRuntime, settings: Settings) -> FastAPI:
    app = base_app(ROUTES, None, settings.host_names.split(), LARGEST_BODY)  # the routes tell the roles apart
    serve_page_files(app, "desk")
    access = runtime.access
    app.include_router(_public_routes(runtime, settings), prefix=API)
    app.include_router(_result_routes(runtime, settings), prefix=API)
    app.include_router(socket_routes(runtime.desk.publisher), prefix=API)
    app.include_router(_referees_routes(runtime), prefix=API, dependencies=[Depends(access.require_referee)])
    app.include_router(_organisers_routes(runtime), prefix=API, dependencies=[Depends(access.require_organiser)])
    return app


def _client(request: Request) -> str:
    return request.client.host if request.client else ""


def _qr_code(link: str) -> str:
    return segno.make_qr(link).svg_data_uri(light="#fff", scale=4)


def _public_routes(runtime: DeskRuntime, settings: Settings) -> APIRouter:
    routes, access = APIRouter(), runtime.access

    @routes.get("/table")
    async def introduction(request: Request) -> DeskIntroduction:
        role = access.role(request)
        return {"number": None, "language": settings.language, "referee": role is not None, "role": role}

    @routes.get("/state", response_model=DeskState)
    async def state() -> Response:
        return Response(state_json(runtime.desk.publisher.snapshot.texts, {}), media_type="application/json")

    @routes.post("/pair")
    async def pair(form: forms.SignInForm, request: Request, response: Response) -> SignInReply:
        paired = access.pair(form.role, form.code, _client(request))
        paired.remember(response)
        return {"key": paired.key}

    @routes.post("/tables")
    async def join(form: forms.JoinForm, request: Request) -> JoinReply:
        """Join a table to the desk. A table calls this when its referee has typed the code."""
        access.tables.pair(form.pin, _client(request))
        return await run_in_threadpool(runtime.join, form)

    return routes


def _result_routes(runtime: DeskRuntime, settings: Settings) -> APIRouter:
    """Return the routes for results.

    Sheets and calls are described with `responses` and not `response_model`, so that they pass on unfiltered whatever a
    table sent, which may run another version of flickref.
    """
    routes, desk = APIRouter(), runtime.desk

    def download(data: bytes, name: str) -> Response:
        return CsvResponse(data, headers={"Content-Disposition": f'attachment; filename="{name}"'})

    def csv_settings(semicolons: bool | None) -> Settings:
        return settings if semicolons is None else replace(settings, decimal_comma=semicolons)

    @routes.get("/matches", response_model=None, responses={200: {"model": list[DeskSheet]}})
    def matches() -> list[DeskSheet]:
        with desk.locked(changing=False) as tournament:
            return results.sheets(tournament)

    @routes.get("/matches.csv", response_class=CsvResponse)
    def matches_csv(semicolons: bool | None = None) -> Response:
        return download(results.games_csv(matches(), csv_settings(semicolons)), "results.csv")

    @routes.get("/matches/{match}", response_model=None, responses={200: {"model": DeskSheet}})
    def score_sheet(match: str) -> DeskSheet:
        if sheet := next((each for each in matches() if each["id"] == match), None):
            return sheet
        with desk.locked(changing=False) as tournament:
            if replica := tournament.replicas.by_key.get(match):
                return results.sheet_of(replica)
        raise Declined("not_found")

    @routes.get("/matches/{match}/calls", response_model=None, responses={200: {"model": list[IssuedCall]}})
    def calls(match: str) -> list[IssuedCall]:
        score_sheet(match)
        return desk.tournament.replicas.calls(match)

    @routes.get("/ties")
    def ties() -> list[TieView]:
        with desk.locked(changing=False) as tournament:
            return results.ties(tournament)

    @routes.get("/ties.csv", response_class=CsvResponse)
    def ties_csv(semicolons: bool | None = None) -> Response:
        return download(results.ties_csv(ties(), csv_settings(semicolons)), "team-results.csv")

    @routes.get("/ties/{tie}")
    def team_score_sheet(tie: str) -> TieView:
        with desk.locked(changing=False) as tournament:
            return team_sheet(tournament, team_match(tournament, tie))

    return routes


def _referees_routes(runtime: DeskRuntime) -> APIRouter:
    routes, actions = APIRouter(), runtime.actions

    @routes.get("/tables/{number}/door")
    def table_address(number: int) -> TableAddress:
        """Give the address of the table's page. Opening it pairs the device as that table's referee."""
        return {"address": actions.table_address(number)}

    @routes.post("/ties/{tie}/signals", status_code=204)
    def signal(tie: str, form: forms.SignalForm) -> None:
        actions.signal(tie, form)

    @routes.put("/ties/{tie}/verdict", status_code=204)
    def verdict(tie: str, form: forms.FirstGoalForm) -> None:
        actions.rule_on_first_goal(tie, form)

    return routes


def _organisers_routes(runtime: DeskRuntime) -> APIRouter:
    routes, actions, referee = APIRouter(), runtime.actions, runtime.access.referee

    @routes.get("/codes")
    def codes() -> DeskCodes:
        return {
            "tables": runtime.code,
            "pin": referee.pin,
            "address": runtime.address,
            "screen": _qr_code(f"{runtime.address}screen"),
            "referee": _qr_code(f"{runtime.address}#key={referee.key}&role=referee"),
        }

    @routes.delete("/tables/{number}", status_code=204)
    def remove(number: int) -> None:
        actions.remove(number)

    @routes.post("/pairings")
    async def read_csv(request: Request) -> list[CsvRound]:
        """Read the rounds from the CSV file in the body. Nothing is sent to the tables."""
        return await run_in_threadpool(read_pairings, await request.body())

    @routes.post("/rounds", status_code=204)
    def send_round(form: forms.RoundForm) -> None:
        actions.send_round(form)

    @routes.post("/start")
    def start(form: forms.StartForm) -> StartReply:
        return actions.start(form)

    @routes.put("/pairings/{pairing}/score", status_code=204)
    def give_score(pairing: str, form: forms.ScoreForm) -> None:
        """Give a pairing's score by hand, in place of that of a table that has failed."""
        actions.score_by_hand(pairing, {"home": form.home, "away": form.away})

    @routes.delete("/pairings/{pairing}/score", status_code=204)
    def take_back_score(pairing: str) -> None:
        actions.score_by_hand(pairing, None)

    return routes
