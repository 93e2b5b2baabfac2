"""Chooses the view that shows a close call best."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from calibration.camera import Floats
from calibration.table import Table
from rules.conditions.assessment import Assessment
from rules.values.judgement import Limit, Verdict
from rules.values.pitch import End, Pitch, Side
from rules.values.position import Figure, Outline, Position
from service.reports.drawing import shapes
from service.reports.drawing.close_up import CloseUpWindow, from_above
from service.reports.drawing.overview import HALO_MM, tag
from service.reports.drawing.text import font
from service.reports.verdict_text import DescribedVerdict, Question
from vision.frame import Pixels

SPAN_MM = 56.0  # of a view's width: a piece, and cloth on either side
BORDERS_MM = 34.0  # that a wider view needs beyond the centres of what it shows
RULERS_MM = (10, 20, 50, 100)
LETTERS_SHARE, LEAST_LETTERS_PX = 0.055, 14  # of a view's side, so that they can be read when a phone shrinks it


def verdict_picture(
    rgb: Pixels,
    table: Table,
    assessment: Assessment,
    finding: DescribedVerdict,
    side_px: int,
    labelled: bool = True,
    upright: bool = False,
    adjacent: Sequence[Position] = (),
) -> Image.Image:
    """Draw a square close-up of the piece, wide enough to show the line that its margin is measured from.

    For offside against another piece, it stacks the two, aligned in x. With no labels, the judged one is ringed.
    `upright` turns the view so that the pitch's length runs upwards, as it may in the photo.
    `adjacent` is as for `from_above`.
    """
    ball = assessment.position.ball.outline if assessment.position.ball else None
    words = finding.words
    subjects = [(tag(finding.figure, words), finding.figure.outline)] if finding.figure else []
    guides = []
    if finding.figure is None and ball:
        subjects = [(words("picture.ball"), ball)]
    elif finding.question is Question.DISTANCE and ball and assessment.ring_mm:
        guides = [(shapes.circle(ball.x, ball.y, assessment.ring_mm), shapes.VERDICTS[finding.judgement.verdict])]
    elif finding.figure and finding.figure.team:
        # While the ends are a guess, the margin is that of one direction of play or the other.
        ways = (each for each in assessment.each_way if each.offside[finding.figure.id] == finding.judgement)
        way = next(ways, assessment)
        end = way.ends.defended_by(finding.figure.team.opponent)
        line = next((line for line in way.offside_lines if line.end is end), None)
        limit, defender = finding.judgement.limit, line.defender if line else _last_defender(way, end)
        if limit is Limit.BALL and ball:
            subjects.append((words("picture.ball"), ball))
            guides = [(_level_with(ball.x + end * ball.radius, table), shapes.OFFSIDE_LINE)]
        elif limit is Limit.DEFENDER and defender:
            subjects.append((tag(defender, words), defender.outline))
            x_mm = line.x_mm if line else defender.outline.x + end * defender.outline.radius
            guides = [(_level_with(x_mm, table), shapes.OFFSIDE_LINE)]
        elif limit is Limit.DEFENDER_IN_AREA and defender:
            subjects = [(tag(defender, words), defender.outline)]

    subjects.sort(key=lambda subject: -subject[1].y)
    image = Image.new("RGB", (side_px, side_px))
    pen, windows = ImageDraw.Draw(image), close_up_windows([at for _, at in subjects], finding, table, ball, side_px)
    for row, ((name, at), window) in enumerate(zip(subjects, windows, strict=True)):
        top = row * window.size_px[1]
        image.paste(Image.fromarray(from_above(rgb, table, assessment, window, guides, adjacent)), (0, top))
        if labelled:
            _write(pen, (10, top + 8), name, side_px)
        elif finding.figure and at == finding.figure.outline and len(subjects) > 1:
            centre = np.add(window.size_px, (0, 2 * top)) / 2 + ((at.x - window.centre_mm[0]) * window.px_per_mm, 0)
            radius_px = (at.radius + HALO_MM) * window.px_per_mm
            pen.ellipse([*(centre - radius_px), *(centre + radius_px)], outline=shapes.VERDICTS[Verdict.CLOSE], width=4)
        if row:
            pen.line([(0, top), (side_px, top)], shapes.INK, 3)
    if upright:
        image = image.transpose(Image.Transpose.ROTATE_90)
        pen = ImageDraw.Draw(image)
    px_per_mm = windows[0].px_per_mm
    ruler_mm = next((mm for mm in RULERS_MM if mm * px_per_mm > side_px / 12), RULERS_MM[-1])
    pen.rectangle((10, side_px - 13, 10 + ruler_mm * px_per_mm, side_px - 9), shapes.WHITE, shapes.INK)
    _write(pen, (10, side_px - 15), f"{ruler_mm} mm", side_px, "ld")
    return image


def _last_defender(assessment: Assessment, end: End) -> Figure | None:
    """Return the defender who would set the offside line at an end, if it stood in the shooting area."""
    for defence in (attack.defence for attack in assessment.attacks if attack.defence.end is end):
        figures = sorted((each.figure for each in defence.defenders if each.likely), key=lambda f: -end * f.outline.x)
        return figures[defence.rank - 1] if len(figures) >= defence.rank else None
    return None


def _write(pen: ImageDraw.ImageDraw, at_px: tuple[int, int], text: str, side_px: int, anchor: str = "la") -> None:
    face = font(max(round(LETTERS_SHARE * side_px), LEAST_LETTERS_PX))
    pen.text(at_px, text, shapes.WHITE, face, anchor, stroke_width=2, stroke_fill=shapes.INK)


def close_up_windows(
    pieces: Sequence[Outline], finding: DescribedVerdict, table: Table, ball: Outline | None, side_px: int
) -> list[CloseUpWindow]:
    """Return a window for each piece. Together they hold the pieces and the line, with cloth on either side."""
    places = np.array([(piece.x, piece.y) for piece in pieces])
    if len(pieces) == 1 and (line := _nearest_on_line(pieces[0], finding, table.pitch, ball)):
        places = np.vstack([places, line])
    centre, extent = (places.min(axis=0) + places.max(axis=0)) / 2, np.ptp(places, axis=0)
    span_mm = max(SPAN_MM, 1.1 * (extent.max() if len(pieces) == 1 else extent[0]) + BORDERS_MM)
    size_px = side_px, side_px // len(pieces)
    rows = [centre[1]] if len(pieces) == 1 else [piece.y for piece in pieces]
    return [CloseUpWindow((centre[0], y), size_px, side_px / span_mm) for y in rows]


def _nearest_on_line(
    piece: Outline, finding: DescribedVerdict, pitch: Pitch, ball: Outline | None
) -> tuple[float, float] | None:
    """Return the point nearest to the piece of the line or ring that the verdict speaks of."""
    if finding.question is Question.DISTANCE:
        if not ball or finding.judgement.margin_mm is None:
            return None
        share = (piece.radius + finding.judgement.margin_mm) / max(math.hypot(ball.x - piece.x, ball.y - piece.y), 1)
        return piece.x + share * (ball.x - piece.x), piece.y + share * (ball.y - piece.y)
    limit, end = finding.judgement.limit, End.RIGHT if piece.x > 0 else End.LEFT
    if limit is Limit.TOUCHLINE:
        line = pitch.touchlines.get(Side.TOP if piece.y > 0 else Side.BOTTOM)
        return (piece.x, line.middle_at(piece.x)) if line else None
    if limit in (Limit.GOAL_LINE, Limit.GOAL_FRAME):
        line = pitch.goal_lines.get(end)
    elif limit in (Limit.SHOOTING_LINE, Limit.DEFENDER_IN_AREA):
        # A figure may be measured from the far shooting line, so the line is the one that gives its margin.
        edge_mm = piece.radius if limit is Limit.DEFENDER_IN_AREA else -piece.radius
        inside_mm, lines = (finding.judgement.margin_mm or 0) - edge_mm, pitch.shooting_lines
        errors = {at: abs(at * (piece.x - each.middle_at(piece.y)) - inside_mm) for at, each in lines.items()}
        line = lines.get(min(errors, key=errors.__getitem__, default=end))
    else:
        line = pitch.centre_line if limit is Limit.CENTRE_LINE else None
    return (line.middle_at(piece.y), piece.y) if line else None


def _level_with(x_mm: float, table: Table) -> Floats:
    """Return a path across the pitch at `x_mm`. It reaches past the touchlines, where a piece may also stand."""
    return np.array([(x_mm, -table.pitch.width_mm), (x_mm, table.pitch.width_mm)])
