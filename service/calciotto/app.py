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
from service.calciotto.view import Json, view
from service.failures import cause
from service.settings import Settings
from service.web.access import Access
from service.web.forms import Form, PairingForm, TapId
from service.web.shell import API, Page, base_app, serve_page_files
from service.wording.catalogue import Catalogue

CATALOGUE = Catalogue(Path(__file__).with_name("pages"))
TAPS_REMEMBERED = 256  # far more than are made while a page still repeats one


class Tap(Form):
    tap: TapId


class DealTap(Tap):
    set_up: GameSetUp


class MoveTap(Tap):
    move: Move


def create_app(table: GameSession, settings: Settings, access: Access | None, chance: random.Random) -> FastAPI:
    app = base_app(
        {"/": Page("calciotto/calciotto", "web/base calciotto/calciotto")}, access, settings.host_names.split()
    )
    serve_page_files(app, "calciotto")
    routes = APIRouter()  # each is async, so that they run one at a time
    taps: deque[str] = deque(maxlen=TAPS_REMEMBERED)

    def shown() -> Json:
        return {"language": settings.language, "game": table.game and view(*table.dealt())}

    def once(form: Tap, change: Callable[[], None]) -> Json:
        if form.tap not in taps:
            change()
            taps.append(form.tap)
        return shown()

    @routes.get("/game")
    async def game(request: Request) -> Json:
        if access and not access.knows(request):  # hands are not for passers-by
            return {"language": settings.language, "game": None, "locked": True}
        return shown()

    @routes.post("/deal")
    async def deal(form: DealTap) -> Json:
        return once(form, lambda: table.deal(Deal.shuffled(form.set_up, chance)))

    @routes.post("/moves")
    async def move(form: MoveTap) -> Json:
        return once(form, lambda: table.make(form.move))

    @routes.post("/roll")
    async def roll(form: Tap) -> Json:
        return once(form, lambda: table.make(RollMove.thrown(chance)))

    @routes.post("/undo")
    async def undo(form: Tap) -> Json:
        return once(form, table.undo)

    @routes.post("/preview")
    async def preview(play: PlayMove) -> Json:
        record, game = table.dealt()
        return view(record, play.after(game))

    @routes.post("/pair")
    async def pair(form: PairingForm, request: Request, response: Response) -> Json:
        if access:
            access.pair(form.code, request.client.host if request.client else "")
            access.remember(response)
        return shown()

    app.include_router(routes, prefix=API, include_in_schema=False)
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
