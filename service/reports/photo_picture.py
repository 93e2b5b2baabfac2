"""The annotated picture of a photo: the table, the verdicts beside it, and the close calls below."""

from __future__ import annotations

from PIL import Image, ImageDraw

from calibration.table import Table
from rules.conditions.assessment import Assessment
from rules.values.judgement import Verdict
from service.reports.calibration_summary import warning_texts
from service.reports.drawing import shapes
from service.reports.drawing.overview import overview
from service.reports.drawing.text import legible, wrap
from service.reports.verdict_picture import verdict_picture
from service.reports.verdict_text import DescribedVerdict, describe_position, runs_upwards
from service.reports.words import ENGLISH, Words
from service.settings import Colour
from vision.frame import Pixels

OVERVIEW_PX = (1560, 1400)  # the most, across and down
PANEL_PX = 460
TILE_PX = 352
CAPTION_PX = 104
GAP_PX = 24
MUTED: Colour = (150, 165, 180)

Paragraph = tuple[str, int, Colour, int]  # text, size, colour, space above


def photo_picture(
    rgb: Pixels,
    table: Table,
    assessment: Assessment,
    rings: shapes.RingColours,
    described: list[DescribedVerdict],
    warnings: list[str],
    words: Words = ENGLISH,
) -> Image.Image:
    picture = overview(rgb, table, assessment, rings, OVERVIEW_PX, words=words)
    warnings = warning_texts(warnings, words, with_options=True)
    panel = _typeset(_panel(describe_position(assessment, table, words), described, warnings, words), PANEL_PX)
    width = picture.width + PANEL_PX + 3 * GAP_PX
    top = max(picture.height, panel.height) + 2 * GAP_PX
    parts = [(picture, GAP_PX, GAP_PX), (panel, picture.width + 2 * GAP_PX, GAP_PX)]

    if close := _close_calls(described):
        how = words("picture.composed")
        how += f" {words('picture.turned')}" * runs_upwards(table)
        heading = _typeset(
            [(words("picture.closeCalls"), 24, shapes.WHITE, 0), (how, 16, MUTED, 2)], width - 2 * GAP_PX
        )
        parts.append((heading, GAP_PX, top))
        top += heading.height + GAP_PX // 2
        columns = max((width - GAP_PX) // (TILE_PX + GAP_PX), 1)
        for number, finding in enumerate(close):
            row, column = divmod(number, columns)
            x, y = GAP_PX + column * (TILE_PX + GAP_PX), top + row * (TILE_PX + CAPTION_PX + GAP_PX)
            parts.append((verdict_picture(rgb, table, finding.reading or assessment, finding, TILE_PX), x, y))
            parts.append((_typeset(_paragraphs(finding, 18), TILE_PX), x, y + TILE_PX - 6))

    page = Image.new("RGB", (width, max(y + part.height for part, _, y in parts) + GAP_PX), shapes.INK)
    for part, x, y in reversed(parts):
        page.paste(part, (x, y))
    return page


def _close_calls(described: list[DescribedVerdict]) -> list[DescribedVerdict]:
    """Return the verdicts that get a close-up. In the goal mouth, "in goal" and "out" are one, shown once."""
    close: list[DescribedVerdict] = []
    for finding in described:
        if finding.fine and not any((c.figure, c.judgement) == (finding.figure, finding.judgement) for c in close):
            close.append(finding)
    return close


def _panel(found: str, described: list[DescribedVerdict], warnings: list[str], words: Words) -> list[Paragraph]:
    return [
        ("flickref", 30, shapes.WHITE, 0),
        (found, 16, MUTED, 4),
        *(paragraph for finding in described for paragraph in _paragraphs(finding, 21)),
        *((warning, 16, shapes.VERDICTS[Verdict.CLOSE], 18) for warning in warnings),
        (words("picture.legend.teams"), 15, MUTED, 28),
        (words("picture.legend.lines"), 15, shapes.FITTED, 0),
        (words("picture.legend.offside"), 15, shapes.OFFSIDE_LINE, 0),
        (words("picture.legend.ring"), 15, shapes.WHITE, 0),
    ]


def _paragraphs(finding: DescribedVerdict, size_px: int) -> list[Paragraph]:
    verdict = finding.title + f": {finding.answer}", size_px, shapes.VERDICTS[finding.judgement.verdict], 16
    return [verdict, (finding.detail, size_px - 4, MUTED, 0)]


def _typeset(paragraphs: list[Paragraph], width_px: int) -> Image.Image:
    lines, y = [], 0
    for number, (_, size, colour, space) in enumerate(paragraphs):
        y += space
        texts, face = legible([text for text, *_ in paragraphs], size)  # all, so that the block has one typeface
        for line in wrap(texts[number], face, width_px):
            lines.append((y, line, face, colour))
            y += round(size * 1.35)
    block = Image.new("RGB", (width_px, y), shapes.INK)
    pen = ImageDraw.Draw(block)
    for y, line, face, colour in lines:
        pen.text((0, y), line, colour, face)
    return block
