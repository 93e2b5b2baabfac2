"""Gives a call its measurement and its pictures, while the frames are still in memory."""

from __future__ import annotations

import io
from dataclasses import dataclass

from PIL import Image

from calibration.table import Table
from rules.values.calls import Call, Kind
from rules.values.judgement import Judgement
from rules.values.pitch import End
from rules.values.position import BALL_RADIUS_MM, Team
from service.reports.call_basis import CallBasis, Note
from service.reports.drawing import shapes
from service.reports.drawing.canvas import Box, Canvas, bounding_box, box_near, scene_size
from service.reports.drawing.overview import HALO_MM, ball_halos, tag, write_labels
from service.reports.drawing.video_overlay import mark_trail
from service.reports.frame_history import AssessedFrame, FrameHistory
from service.reports.verdict_picture import verdict_picture
from service.reports.verdict_text import DescribedVerdict

SCENE_PX = (540, 360)
CLOSE_UP_PX = 240
THUMBNAIL_PX = (168, 168)
SCENE_MARGIN_MM = 130.0
ASPECT = SCENE_PX[0] / SCENE_PX[1]
QUALITY = 55


@dataclass(frozen=True)
class CallEvidence:
    call: Call
    attacker: Team  # of the goal that is nearer the call
    table: Table
    since_s: float
    finding: DescribedVerdict | None
    notes: tuple[Note, ...]
    shot: Judgement | None = None
    box: Box | None = None  # the part of the picture where it happened
    scene: bytes | None = None
    close_up: bytes | None = None


def call_evidence(call: Call, basis: CallBasis, history: FrameHistory, rings: shapes.RingColours) -> CallEvidence:
    wide, near, found = basis.wide, basis.near, basis.finding
    ends = history.wide[-1].assessment.ends
    attacker = ends.defending(End.RIGHT if call.place.x > 0 else End.LEFT).opponent
    table = (wide or history.wide[-1]).table
    described = call, attacker, table, basis.since_s, found, basis.notes, basis.shot
    if call.kind.commentary and (assessed := near or wide):
        return CallEvidence(*described, close_up=_thumbnail(call, assessed))
    trail = history.trail(basis.since_s - 0.05, max(basis.t, wide.t) if wide else basis.t)
    places = [(call.place.x, call.place.y), *trail]
    if found and found.figure and wide:
        lines = [line for line in wide.assessment.offside_lines if line.defender.team is not found.figure.team]
        places += [(each.outline.x, each.outline.y) for each in (found.figure, *(line.defender for line in lines))]
    box = box_near(table, places, SCENE_MARGIN_MM, ASPECT)
    close_up = None
    if near and found and found.judgement.margin_mm is not None:
        shown, adjacent = (near.frame.rgb(), near.table, near.assessment), history.adjacent(near.t)
        close_up = webp(verdict_picture(*shown, found, CLOSE_UP_PX, bool(found.figure), adjacent=adjacent))
    return CallEvidence(*described, box, _scene(call, wide, box, trail, rings) if wide else None, close_up)


def webp(picture: Image.Image) -> bytes:
    data = io.BytesIO()
    picture.save(data, "WEBP", quality=QUALITY, method=2)
    return data.getvalue()


def _scene(
    call: Call, assessed: AssessedFrame, box: Box, trail: list[tuple[float, float]], rings: shapes.RingColours
) -> bytes:
    canvas = Canvas.of(assessed.frame, assessed.table.camera, box, scene_size(box, SCENE_PX))
    position = assessed.assessment.position
    mark_trail(canvas, trail, BALL_RADIUS_MM)
    named = [figure for figure in position.figures if figure.id == call.figure]
    for line in assessed.assessment.offside_lines if call.kind is Kind.OFFSIDE else ():
        if line.defender.team is not call.team:
            path = shapes.across(line.x_mm, assessed.table.pitch)
            canvas.mark(path, shapes.RIM_HEIGHT_MM, shapes.OFFSIDE_LINE, 0 if line.sure else 1)
            named.append(line.defender)
    if position.ball and position.ball.seen:
        ball = position.ball.outline
        canvas.mark(shapes.circle(ball.x, ball.y, ball.radius + 2 * HALO_MM), ball.radius, shapes.FITTED)
    labels = []
    for figure in named:
        halo = shapes.circle(figure.outline.x, figure.outline.y, figure.outline.radius + HALO_MM)
        colour = rings.of(figure.team, called=figure.id == call.figure)
        canvas.mark(halo, shapes.RIM_HEIGHT_MM, colour)
        labels.append((canvas.project(halo, shapes.RIM_HEIGHT_MM), tag(figure), colour))
    picture = Image.fromarray(canvas.rgb)
    write_labels(picture, labels, ball_halos(canvas, position))
    return webp(picture)


def _thumbnail(call: Call, assessed: AssessedFrame) -> bytes:
    camera, ball = assessed.table.camera, assessed.assessment.position.ball
    place = ball.outline if ball else call.place
    box = bounding_box(camera.to_pixels(shapes.circle(place.x, place.y, 60.0)), camera.size_px, 1.0)
    return webp(Image.fromarray(Canvas.of(assessed.frame, camera, box, THUMBNAIL_PX).rgb))
