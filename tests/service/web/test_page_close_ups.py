"""Settle it, in a real browser, with the capture process's own drawing."""

import io
from queue import SimpleQueue
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from service.capture.workers import AnalysedFrame, BackgroundWorkers
from service.reports.drawing import shapes
from service.settings import Settings
from tests.rules.positions import PITCH, away, ball, home
from tests.service.reports.test_reports import CLOTH, TABLE
from tests.service.web.test_page import tap, touch, until
from vision import Frame

# Each kind of line is painted in a colour of its own, so that a screenshot says which one is shown.
GOAL_LINE, SHOOTING_LINE, TOUCHLINE = (255, 0, 0), (0, 0, 255), (255, 255, 0)
UPFIELD = [away(-200, 30 * n, number=20 + n) for n in range(9)]
CASES = (  # the pieces, the one to tap, the question, what the page says, and the colour of the line that it speaks of
    ([ball(641)], ".ball", "in_goal", "goal line", GOAL_LINE),
    ([ball(-480, 20)], ".ball", "in_goal", "short of crossing", GOAL_LINE),
    ([ball(100, 425)], ".ball", "out", "touchline", TOUCHLINE),
    ([ball(420)], ".ball", "shootable", "inside the area", SHOOTING_LINE),
    ([ball(0), home(230, 0), away(100), *UPFIELD], ".home .base", "offside", "defender to area", SHOOTING_LINE),
    ([ball(0), home(230, 50), away(295), *UPFIELD], ".home .base", "offside", "short of the area", SHOOTING_LINE),
    ([ball(0), home(520, 250), away(420), *UPFIELD], ".home .base", "offside", "past the line", shapes.OFFSIDE_LINE),
    ([ball(0), home(190, 0)], ".home .base", "distance", "to spare", shapes.VERDICTS["yes"]),
)


def painted_table():
    rgb = CLOTH.copy()
    colours = [GOAL_LINE] * 2 + [SHOOTING_LINE] * 2 + [(0, 0, 0)] + [TOUCHLINE] * 2
    for (middle, to_edge), colour in zip(shapes.painted_lines(PITCH), colours, strict=True):
        band = np.vstack([middle - 2 * to_edge, (middle + 2 * to_edge)[::-1]])
        shapes.fill(rgb, TABLE.camera.to_pixels(band, 0.0), colour)
    return Frame.from_rgb(rgb)


@pytest.fixture
def filmed(match, monkeypatch):
    """The match, with its close-ups drawn from a picture of the painted table."""
    replies = SimpleQueue()
    link = SimpleNamespace(post=replies.put, requests=SimpleQueue())
    workers = BackgroundWorkers(link, Settings(replay_mb=0))
    workers._newest = AnalysedFrame(None, painted_table(), TABLE, SimpleNamespace(steady=True), False, 0, None, None)
    monkeypatch.setattr(match.camera, "ask", lambda request: link.requests.put(request) or replies.get(timeout=60))
    yield match
    workers.close()


def length_shown(picture, colour):
    """Returns the share of the picture's height or width along which it has the colour."""
    rgb = np.asarray(Image.open(io.BytesIO(picture.screenshot())).convert("RGB"), float)
    cloth = np.array(CLOTH[0, 0], float)
    tint, wanted = rgb - cloth, colour - cloth  # a thin line is blended with the cloth
    along = tint @ wanted / np.linalg.norm(wanted)
    found = (along > 50) & (along > 0.95 * np.linalg.norm(tint, axis=-1))
    return max(found.any(axis=0).mean(), found.any(axis=1).mean())


def test_a_close_up_shows_the_line_that_it_speaks_of(sized, filmed):
    page, picture = sized, sized.locator(".close-up img")
    for pieces, piece, question, words, colour in CASES:
        filmed.show(*pieces)
        at = pieces[piece != ".ball"].outline
        expect(page.locator(f"#stage [transform='translate({at.x:g} {0 - at.y:g})']")).to_have_count(1)
        until(page, lambda piece=piece: page.is_visible("#panel") or touch(page, piece))
        row = page.locator(f"#panel button[value={question}]")
        if row.get_attribute("aria-pressed") == "false":
            row.tap()
        expect(row).to_contain_text(words)
        assert page.is_visible("#panel [value=shootable]") == (piece == ".ball" and abs(at.x) < 600 and at.y < 400)
        expect(picture).to_have_js_property("naturalWidth", 640)
        expect(picture).to_be_in_viewport(ratio=0.99)
        assert length_shown(picture, colour) > 0.5, (question, pieces[:2])
        tap(page, "Close")
