"""The camera's picture with the fitted lines, outlines, offside lines and distance ring on it."""

from __future__ import annotations

import cv2
import numpy as np
from PIL import Image, ImageDraw

from calibration.camera import Floats
from calibration.table import Table
from rules.conditions.assessment import Assessment
from rules.values.judgement import Verdict
from rules.values.position import Figure, Position, Role
from service.reports.drawing import shapes
from service.reports.drawing.canvas import Canvas, fitted, table_box
from service.reports.drawing.text import font
from service.reports.words import ENGLISH, Words
from service.settings import Colour
from vision.frame import Pixels

HALO_MM = 2.5  # outlines are drawn this far out, so that they do not hide the edges that they mark


def overview(
    rgb: Pixels,
    table: Table,
    assessment: Assessment,
    rings: shapes.RingColours,
    most_px: tuple[int, int],
    labelled: bool = True,
    words: Words = ENGLISH,
) -> Image.Image:
    left, top, right, bottom = box = table_box(table)
    size_px = fitted(box, most_px)
    blend = cv2.INTER_AREA if size_px[0] < 0.6 * (right - left) else cv2.INTER_LINEAR
    picture = np.asarray(cv2.resize(rgb[top:bottom, left:right], size_px, interpolation=blend), np.uint8)
    canvas = Canvas(picture, table.camera, box)
    position, project, mark = assessment.position, canvas.project, canvas.mark
    for middle, _ in shapes.painted_lines(table.pitch):
        shapes.stroke(picture, project(middle, 0.0), shapes.FITTED)
    # These two are drawn as high as the rims that they are compared with, or parallax would make them lie.
    for line in assessment.offside_lines:
        mark(shapes.across(line.x_mm, table.pitch), shapes.RIM_HEIGHT_MM, shapes.OFFSIDE_LINE, 0 if line.sure else 1)
    if position.ball:
        ball = position.ball.outline
        if assessment.ring_mm:
            mark(shapes.circle(ball.x, ball.y, assessment.ring_mm), shapes.RIM_HEIGHT_MM, shapes.WHITE, 1)
        mark(shapes.circle(ball.x, ball.y, ball.radius + HALO_MM), ball.radius, shapes.FITTED)
    for rival in position.rival_balls:
        mark(shapes.circle(rival.x, rival.y, rival.radius + HALO_MM), rival.radius, shapes.VERDICTS[Verdict.UNSEEN])
    labels, offside = [], words("picture.offside")
    for figure in position.figures:
        base = figure.outline
        halo = shapes.circle(base.x, base.y, base.radius + HALO_MM)
        colour = rings.of(figure.team)
        mark(halo, shapes.RIM_HEIGHT_MM, colour, 6 if figure.lying or not figure.seen else 0)
        halo_px = project(halo, shapes.RIM_HEIGHT_MM)
        verdict = assessment.offside[figure.id].verdict
        note = {Verdict.YES: f" {offside}", Verdict.CLOSE: f" {offside}?"}.get(verdict, "")
        labels.append((halo_px, tag(figure, words) + note, rings.of(figure.team, called=bool(note))))
    image = Image.fromarray(picture)
    write_labels(image, labels if labelled else [], ball_halos(canvas, position))
    return image


def tag(figure: Figure, words: Words = ENGLISH) -> str:
    """Return a figure's short name, such as H7. The letter is there so that colour is not the only cue."""
    letter = figure.team.name[0] if figure.team else ""
    if figure.role is not Role.FIELD:
        return words(f"picture.{figure.role}", team=words.side(figure.team) if figure.team else "").strip()
    return f"{letter}{figure.id}{'' if figure.team_sure else '?'}"


def ball_halos(canvas: Canvas, position: Position) -> list[Floats]:
    """Return the outline, in the canvas's pixels, of the ball and of whatever else could be it."""
    balls = [*position.rival_balls, *([position.ball.outline] if position.ball else [])]
    return [canvas.project(shapes.circle(ball.x, ball.y, ball.radius + 2 * HALO_MM), ball.radius) for ball in balls]


def write_labels(image: Image.Image, labels: list[tuple[Floats, str, Colour]], balls: list[Floats]) -> None:
    """Put each label on the side of its piece where it covers least, and never on a ball."""
    pen, size = ImageDraw.Draw(image), 15
    taken = [(*halo.min(axis=0), *halo.max(axis=0)) for halo, _, _ in labels]
    clear = [(*halo.min(axis=0), *halo.max(axis=0)) for halo in balls]
    for (left, top, right, bottom), (_, text, colour) in zip(list(taken), labels, strict=True):
        width, height = font(size).getlength(text) + 10, size + 5
        x, y = (left + right - width) / 2, (top + bottom - height) / 2
        corners = [(x, top - height - 3), (x, bottom + 3), (right + 3, y), (left - width - 3, y)]
        boxes = [(x, y, x + width, y + height) for x, y in corners]
        boxes = [box for box in boxes if not any(_overlap(box, ball) for ball in clear)]
        if not boxes:
            continue
        box = min(
            boxes, key=lambda box: sum(_overlap(box, other) for other in taken) - _overlap(box, (0, 0, *image.size))
        )
        taken.append(box)
        pen.rounded_rectangle(box, 5, fill=colour)
        pen.text((box[0] + width / 2, box[1] + height / 2), text, shapes.contrasting(colour), font(size), anchor="mm")


def _overlap(a: tuple[float, ...], b: tuple[float, ...]) -> int:
    return round(max(min(a[2], b[2]) - max(a[0], b[0]), 0) * max(min(a[3], b[3]) - max(a[1], b[1]), 0))
