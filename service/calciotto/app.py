"""The helper's page, and the routes that it uses."""

from __future__ import annotations

import random
import time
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
DOUBLE_TAP_S = 0.5


class TapForm(Form):
    tap: TapId
    seen: str | None = None  # the `revision` of the game that the player was looking at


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
    last: object = None  # the request that last changed the game
    last_at = 0.0

    def reply() -> CalciottoReply:
        game = game_view(*session.dealt()) if session.game else None
        return {"language": settings.language, "game": game, "revision": session.revision}

    def once(action: str, form: TapForm, change: Callable[[], None]) -> CalciottoReply:
        """Make a change, unless it was sent before, was meant for an earlier state, or is a double tap."""
        nonlocal last, last_at
        if form.tap not in taps:
            request = action, form.model_dump(exclude={"tap", "seen"})
            doubled = request == last and time.monotonic() - last_at < DOUBLE_TAP_S
            if form.seen is None or (form.seen == session.revision and not doubled):
                change()
                last, last_at = request, time.monotonic()
            taps.append(form.tap)
        return reply()

    @routes.get("/game")
    async def game(request: Request) -> CalciottoReply:
        if access and not access.knows(request):  # the players' hands are secret
            return {"language": settings.language, "game": None, "locked": True}
        return reply()

    @routes.post("/deal")
    async def deal(form: DealForm) -> CalciottoReply:
        return once("deal", form, lambda: session.deal(Deal.shuffled(form.set_up, rng)))

    @routes.post("/moves")
    async def move(form: MoveForm) -> CalciottoReply:
        return once("move", form, lambda: session.make(form.move))

    @routes.post("/roll")
    async def roll(form: TapForm) -> CalciottoReply:
        return once("roll", form, lambda: session.make(RollMove.thrown(rng)))

    @routes.post("/undo")
    async def undo(form: TapForm) -> CalciottoReply:
        return once("undo", form, session.undo)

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
