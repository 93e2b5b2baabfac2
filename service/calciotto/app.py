"""The helper's page, and the routes that it uses."""

from __future__ import annotations

import random
from collections import deque
from collections.abc import Callable
from pathlib import Path

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import JSONResponse

from rules.calciotto.board import SMALLEST
from rules.calciotto.refusals import IllegalMove
from service.calciotto.moves import Deal, GameSetUp, Move, PlayMove, RollMove
from service.calciotto.session import GameSession
from service.calciotto.view import CalciottoReply, CalciottoView, game_view
from service.failures import cause
from service.settings import Settings
from service.web.access import Access
from service.web.forms import Form, PairingForm, TapId
from service.web.shell import API, Page, base_app, serve_page_files
from service.wording.catalogue import Catalogue

CATALOGUE = Catalogue(Path(__file__).with_name("pages"))
TAPS_REMEMBERED = 256  # far more than are made while a page still repeats one


class TapForm(Form):
    tap: TapId


class DealForm(TapForm):
    set_up: GameSetUp


class MoveForm(TapForm):
    move: Move


def create_app(session: GameSession, settings: Settings, access: Access | None, rng: random.Random) -> FastAPI:
    app = base_app(
        {"/": Page("calciotto/calciotto", "web/base calciotto/calciotto")}, access, settings.host_names.split()
    )
    serve_page_files(app, "calciotto")
    routes = APIRouter()  # each is async, so that they run one at a time
    taps: deque[str] = deque(maxlen=TAPS_REMEMBERED)

    def reply() -> CalciottoReply:
        return {"language": settings.language, "game": game_view(*session.dealt()) if session.game else None}

    def once(form: TapForm, change: Callable[[], None]) -> CalciottoReply:
        if form.tap not in taps:
            change()
            taps.append(form.tap)
        return reply()

    @routes.get("/game")
    async def game(request: Request) -> CalciottoReply:
        if access and not access.knows(request):  # the players' hands are secret
            return {"language": settings.language, "game": None, "locked": True}
        return reply()

    @routes.post("/deal")
    async def deal(form: DealForm) -> CalciottoReply:
        return once(form, lambda: session.deal(Deal.shuffled(form.set_up, rng)))

    @routes.post("/moves")
    async def move(form: MoveForm) -> CalciottoReply:
        return once(form, lambda: session.make(form.move))

    @routes.post("/roll")
    async def roll(form: TapForm) -> CalciottoReply:
        return once(form, lambda: session.make(RollMove.thrown(rng)))

    @routes.post("/undo")
    async def undo(form: TapForm) -> CalciottoReply:
        return once(form, session.undo)

    @routes.post("/preview")
    async def preview(play: PlayMove) -> CalciottoView:
        saved, game = session.dealt()
        return game_view(saved, play.after(game))

    @routes.post("/pair")
    async def pair(form: PairingForm, request: Request, response: Response) -> CalciottoReply:
        if access:
            access.pair(form.code, request.client.host if request.client else "")
            access.remember(response)
        return reply()

    app.include_router(routes, prefix=API)
    app.add_exception_handler(IllegalMove, _refused)
    app.add_exception_handler(OSError, _not_saved)
    return app


async def _refused(request: Request, error: Exception) -> Response:
    assert isinstance(error, IllegalMove)
    words = CATALOGUE.translations(f"refusals.{error.reason}", smallest=SMALLEST)
    return JSONResponse({"error": error.reason, "words": words}, 409)


async def _not_saved(request: Request, error: Exception) -> Response:
    words = CATALOGUE.translations("notSaved", cause=cause(error))
    return JSONResponse({"error": "not_saved", "words": words}, 507)
