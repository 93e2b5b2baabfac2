"""Chooses the view that shows a close call best."""

from __future__ import annotations

import numpy as np
from PIL import Image, ImageDraw

from calibration.camera import Floats
from calibration.table import Table
from rules.conditions.assessment import Assessment
from rules.values.judgement import Limit
from service.reports.drawing import shapes
from service.reports.drawing.close_up import CloseUpWindow, from_above
from service.reports.drawing.overview import tag
from service.reports.drawing.text import font
from service.reports.verdict_text import DescribedVerdict, Question
from vision.frame import Pixels

SPAN_MM = 56.0  # of a view's width: a piece, and cloth on either side
RULER_MM = 10


def verdict_picture(
    rgb: Pixels, table: Table, assessment: Assessment, finding: DescribedVerdict, side_px: int
) -> Image.Image:
    """Draw a square close-up of the piece. For offside against another piece, stack the two, aligned in x."""
    ball = assessment.position.ball.outline if assessment.position.ball else None
    subjects = [(tag(finding.figure), finding.figure.outline)] if finding.figure else []
    guides = []
    if finding.figure is None and ball:
        subjects = [("Ball", ball)]
    elif finding.question is Question.DISTANCE and ball and assessment.ring_mm:
        guides = [(shapes.circle(ball.x, ball.y, assessment.ring_mm), shapes.VERDICTS[finding.judgement.verdict])]
    elif finding.figure and finding.figure.team:
        end = assessment.ends.defended_by(finding.figure.team.opponent)
        line = next((line for line in assessment.offside_lines if line.end is end), None)
        limit = finding.judgement.limit
        if limit is Limit.BALL and ball:
            subjects.append(("Ball", ball))
            guides = [(_level_with(ball.x + end * ball.radius, table), shapes.OFFSIDE_LINE)]
        elif limit is Limit.DEFENDER and line:
            subjects.append((tag(line.defender), line.defender.outline))
            guides = [(_level_with(line.x_mm, table), shapes.OFFSIDE_LINE)]
        elif limit is Limit.DEFENDER_IN_AREA and line:
            subjects = [(tag(line.defender), line.defender.outline)]

    subjects.sort(key=lambda subject: -subject[1].y)
    image = Image.new("RGB", (side_px, side_px))
    pen, pane_px, px_per_mm = ImageDraw.Draw(image), side_px // len(subjects), side_px / SPAN_MM
    x_mm = sum(outline.x for _, outline in subjects) / len(subjects)
    for row, (name, outline) in enumerate(subjects):
        window = CloseUpWindow((x_mm, outline.y), (side_px, pane_px), px_per_mm)
        image.paste(Image.fromarray(from_above(rgb, table, assessment, window, guides)), (0, row * pane_px))
        pen.text((10, row * pane_px + 8), name, shapes.WHITE, font(17), stroke_width=2, stroke_fill=shapes.INK)
        if row:
            pen.line([(0, row * pane_px), (side_px, row * pane_px)], shapes.INK, 3)
    pen.rectangle((10, side_px - 13, 10 + RULER_MM * px_per_mm, side_px - 9), shapes.WHITE, shapes.INK)
    pen.text((10, side_px - 32), f"{RULER_MM} mm", shapes.WHITE, font(14), stroke_width=2, stroke_fill=shapes.INK)
    return image


def _level_with(x_mm: float, table: Table) -> Floats:
    """Return a path across the pitch at `x_mm`. It reaches past the touchlines, where a piece may also stand."""
    return np.array([(x_mm, -table.pitch.width_mm), (x_mm, table.pitch.width_mm)])
