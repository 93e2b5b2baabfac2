"""The desk's web application: its pages, and its API under /api/v1, which docs/desk.md describes."""

from __future__ import annotations

from dataclasses import replace

import segno
from fastapi import APIRouter, Depends, FastAPI, Request, Response
from starlette.concurrency import run_in_threadpool

from service.desk.protocol.messages import JoinReply
from service.desk.server import forms, results
from service.desk.server.actions import team_match
from service.desk.server.competition.actions import CompetitionActions, require_competition
from service.desk.server.competition.forms import CompetitionForm, WaveForm
from service.desk.server.competition.schemas import CompetitionView
from service.desk.server.competition.views import competition_view, standings_csv
from service.desk.server.corrections import ResultCorrections
from service.desk.server.runtime import DeskRuntime
from service.desk.server.schemas import (
    DeskCodes,
    DeskIntroduction,
    DeskSheet,
    DeskState,
    ResultView,
    SignInReply,
    StartReply,
    TableAddress,
    TieView,
)
from service.desk.server.spreadsheets.routes import spreadsheet_routes
from service.desk.server.views import team_sheet
from service.desk.server.websocket import socket_routes, state_json
from service.settings import Settings
from service.storage.schemas import IssuedCall
from service.web.shell import API, Page, base_app, serve_page_files

ROUTES = {
    "/": Page("desk/desk", "web/base web/match web/panels desk/table-cards desk/competition desk/desk"),
    "/screen": Page("desk/screen", "web/base web/match desk/table-cards desk/competition desk/screen"),
    "/sheet": Page("desk/sheet", "web/base web/sheet desk/sheet"),
    "/team-sheet": Page("desk/team-sheet", "web/base web/sheet desk/sheet"),
}
LARGEST_BODY = 1_048_576  # a club's workbook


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
    for routes in (
        _organisers_routes(runtime),
        _correction_routes(ResultCorrections(runtime.desk)),
        _competition_routes(CompetitionActions(runtime.desk)),
        spreadsheet_routes(),
    ):
        app.include_router(routes, prefix=API, dependencies=[Depends(access.require_organiser)])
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
        role, paired = access.pair(form.role, form.code, _client(request))
        paired.remember(response)
        return {"key": paired.key, "role": role}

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
        with desk.locked(changing=False) as tournament:
            return download(results.games_csv(tournament, csv_settings(semicolons)), "results.csv")

    @routes.get("/matches/{match}", response_model=None, responses={200: {"model": DeskSheet}})
    def score_sheet(match: str) -> DeskSheet:
        with desk.locked(changing=False) as tournament:
            return results.result_of_match(tournament, match).sheet

    @routes.get("/results", response_model=None, responses={200: {"model": list[ResultView]}})
    def all_results() -> list[ResultView]:
        """Give every result with its history, including pairings that have not begun and results that were deleted."""
        with desk.locked(changing=False) as tournament:
            return [*map(results.result_view, results.all_results(tournament))]

    @routes.get("/results/{match}", response_model=None, responses={200: {"model": ResultView}})
    def one_result(match: str) -> ResultView:
        with desk.locked(changing=False) as tournament:
            return results.result_view(results.result_of_match(tournament, match))

    @routes.get("/competition")
    def competition() -> CompetitionView:
        with desk.locked(changing=False) as tournament:
            return competition_view(require_competition(tournament))

    @routes.get("/standings.csv", response_class=CsvResponse)
    def standings(semicolons: bool | None = None) -> Response:
        with desk.locked(changing=False) as tournament:
            return download(standings_csv(require_competition(tournament), csv_settings(semicolons)), "standings.csv")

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
        with desk.locked(changing=False) as tournament:
            return download(results.ties_csv(tournament, csv_settings(semicolons)), "team-results.csv")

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

    @routes.post("/rounds", status_code=204)
    def send_round(form: forms.RoundForm) -> None:
        actions.send_round(form)

    @routes.delete("/rounds/waiting", status_code=204)
    def drop_waiting(name: str = "") -> None:
        """Give up the games of the round with this name that wait for a table."""
        actions.drop_waiting(name)

    @routes.post("/losses/acknowledge", status_code=204)
    def acknowledge_losses() -> None:
        with runtime.desk.locked():
            runtime.desk.losses.acknowledge()

    @routes.post("/start")
    def start(form: forms.StartForm) -> StartReply:
        return actions.start(form)

    return routes


def _correction_routes(corrections: ResultCorrections) -> APIRouter:
    """Return the routes that correct a result. `pairing` is its id, as /results lists it."""
    routes = APIRouter(prefix="/pairings/{pairing}")

    @routes.put("/score", status_code=204)
    def give_score(pairing: str, form: forms.ScoreForm, ask_first: bool = False) -> None:
        """Enter a result by hand, in place of the table's own."""
        corrections.enter(pairing, form, ask_first)

    @routes.delete("/score", status_code=204)
    def take_back_score(pairing: str, ask_first: bool = False) -> None:
        corrections.enter(pairing, None, ask_first)

    @routes.put("/names", status_code=204)
    def rename(pairing: str, form: forms.PlayersForm, ask_first: bool = False) -> None:
        corrections.rename(pairing, form, ask_first)

    @routes.put("/draw", status_code=204)
    def change_draw(pairing: str, form: forms.DrawForm, ask_first: bool = False) -> None:
        corrections.change_draw(pairing, form.draw, ask_first)

    @routes.delete("", status_code=204)
    def delete(pairing: str, ask_first: bool = False) -> None:
        corrections.delete(pairing, ask_first)

    @routes.post("/restore", status_code=204)
    def restore(pairing: str) -> None:
        corrections.restore(pairing)

    return routes


def _competition_routes(actions: CompetitionActions) -> APIRouter:
    routes = APIRouter(prefix="/competition")

    @routes.put("", status_code=204)
    def set_up(form: CompetitionForm) -> None:
        actions.set_up(form)

    @routes.delete("", status_code=204)
    def close() -> None:
        actions.close()

    @routes.post("/waves", status_code=204)
    def send_wave(form: WaveForm) -> None:
        actions.send_wave(form)

    @routes.post("/pair-again", status_code=204)
    def pair_again() -> None:
        actions.pair_again()

    return routes
