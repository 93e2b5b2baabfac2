"""What is drawn on video: the score, captions, and light marks on the play."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from calibration.table import Table
from rules.conditions.assessment import Assessment
from rules.values.judgement import Verdict
from rules.values.position import Role, Team
from service.reports.drawing import shapes
from service.reports.drawing.canvas import Canvas
from service.reports.drawing.overview import HALO_MM
from service.reports.drawing.text import legible
from service.settings import Colour
from vision.frame import Pixels

LINES_ACROSS = 44  # lettering is this much smaller than the picture's longer side
RING_STEP = 4  # of a circle's points: at this size nobody sees the corners

Caption = tuple[tuple[str, Colour], ...]  # boxes side by side: the text of each, and its ground


def caption(rgb: Pixels, words: Caption, across: float, down: float) -> None:
    """Draw words on a picture. `across` and `down` are shares of the free room: 0 and 0 is the top left corner."""
    size_px = max(max(rgb.shape[:2]) // LINES_ACROSS, 14)
    edge = size_px // 2
    strip = _strip(words, size_px, rgb.shape[1] - 2 * edge)[: rgb.shape[0] - 2 * edge]
    left = edge + round(across * (rgb.shape[1] - 2 * edge - strip.shape[1]))
    top = edge + round(down * (rgb.shape[0] - 2 * edge - strip.shape[0]))
    rgb[top : top + strip.shape[0], left : left + strip.shape[1]] = strip


def mark_play(
    canvas: Canvas, table: Table, assessment: Assessment, attacker: Team | None, rings: shapes.RingColours
) -> None:
    position = assessment.position
    for line in assessment.offside_lines:
        if attacker and line.end is assessment.ends.defended_by(attacker.opponent):
            path = shapes.across(line.x_mm, table.pitch)
            canvas.mark(path, shapes.RIM_HEIGHT_MM, shapes.OFFSIDE_LINE, 0 if line.sure else 1)
    for figure in position.figures:
        if figure.seen and figure.role is not Role.KEEPER:
            base, offside = figure.outline, assessment.offside[figure.id].verdict is Verdict.YES
            colour = rings.of(figure.team, called=offside and figure.team is attacker)
            halo = shapes.circle(base.x, base.y, base.radius + HALO_MM)[::RING_STEP]
            shapes.stroke(canvas.rgb, canvas.project(halo, shapes.RIM_HEIGHT_MM), colour)
    if position.ball and position.ball.seen:
        ball = position.ball.outline
        halo = shapes.circle(ball.x, ball.y, ball.radius + 2 * HALO_MM)[::RING_STEP]
        canvas.mark(halo, ball.radius, shapes.FITTED)


def mark_trail(canvas: Canvas, places_mm: Sequence[tuple[float, float]], height_mm: float) -> None:
    if len(places_mm) > 1:
        shapes.stroke(canvas.rgb, canvas.project(places_mm, height_mm), shapes.FITTED)


@lru_cache(maxsize=16)
def _strip(words: Caption, size_px: int, most_px: int) -> Pixels:
    texts, font = legible([text for text, _ in words], size_px)
    widths = [round(font.getlength(text)) + size_px for text in texts]
    image = Image.new("RGB", (sum(widths), round(1.6 * size_px)))
    pen, left = ImageDraw.Draw(image), 0
    for text, (_, ground), width in zip(texts, words, widths, strict=True):
        pen.rectangle((left, 0, left + width, image.height), ground)
        pen.text((left + width / 2, image.height / 2), text, shapes.contrasting(ground), font, anchor="mm")
        left += width
    image.thumbnail((most_px, image.height))
    return np.asarray(image, np.uint8)
