"""A magnified view from straight above, as the referee would lean over and see it.

One warp cannot give that: rims and the ball stand above the cloth, so the camera sees them pushed outwards. The cloth
is warped at its own level, and each piece is cut out at its height and put where it stands. The cloth that a piece
hid from the camera, or was smeared over, is filled in plain, with the fitted lines across it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.camera import Floats
from calibration.table import Table
from rules.conditions.assessment import Assessment
from rules.values.position import Outline, Position, Role
from service.reports.drawing import shapes
from service.settings import Colour
from vision.frame import Pixels

GRID_PX = 8  # the camera model is smooth, so it is worked out this coarsely and interpolated
BLUR_MM = 1.0  # a piece's picture spreads about this far past its edge
MOST_SMEAR_RADII = 1.5  # each way. A longer smear is faint, and filling it in would hide too much of the cloth
STROKE_SHARE = 1 / 300  # of a view's width, so that a stroke still shows when a phone shrinks the view


@dataclass(frozen=True)
class CloseUpWindow:
    """A box on the cloth, with +x to the right and +y up."""

    centre_mm: tuple[float, float]
    size_px: tuple[int, int]
    px_per_mm: float

    def to_pixels(self, path_mm: Floats) -> Floats:
        offset = (path_mm - self.centre_mm) * (self.px_per_mm, -self.px_per_mm)
        return np.asarray(offset + np.subtract(self.size_px, 1) / 2)

    def near(self, piece: Outline) -> bool:
        apart = np.abs(np.subtract((piece.x, piece.y), self.centre_mm))
        return bool((apart < np.divide(self.size_px, 2 * self.px_per_mm) + 2 * piece.radius).all())


def from_above(
    rgb: Pixels,
    table: Table,
    assessment: Assessment,
    window: CloseUpWindow,
    guides: Sequence[tuple[Floats, Colour]],
    adjacent: Sequence[Position] = (),
) -> Pixels:
    """Draw the window as seen from straight above, with the edges of lines and pieces, and `guides` on top.

    `adjacent` has the positions in the frames on either side, which say how far a moving piece can be smeared.
    """
    position = assessment.position
    pieces = [
        (figure.outline, shapes.RIM_HEIGHT_MM, figure.role is Role.KEEPER or figure.lying)
        for figure in position.figures
    ]
    if position.ball:
        pieces.append((position.ball.outline, position.ball.outline.radius, False))
    pieces = [piece for piece in pieces if window.near(piece[0])]
    discs = [(outline, height) for outline, height, shapeless in pieces if not shapeless]

    view, stroke_px = _warp(rgb, table, window, 0.0), max(round(STROKE_SHARE * window.size_px[0]), 1)
    bare = _bare_cloth(view, table, window)
    smears = _smears(position, adjacent)
    for outline, height in discs:
        _paste(view, bare, window.to_pixels(_hidden_cloth(outline, height, table, smears.get(outline, []))))
    for middle, to_edge in shapes.painted_lines(table.pitch):
        for edge in (middle - to_edge, middle + to_edge):
            shapes.stroke(view, window.to_pixels(edge), shapes.FITTED, stroke_px)
    levels = {height: _warp(rgb, table, window, height) for height in {height for _, height in discs}}
    for outline, height in discs:
        _paste(view, levels[height], window.to_pixels(shapes.circle(outline.x, outline.y, outline.radius)))
    for outline, _, shapeless in pieces:
        edge = window.to_pixels(shapes.circle(outline.x, outline.y, outline.radius))
        shapes.stroke(view, edge, shapes.EDGE, stroke_px, dashes=3 if shapeless else 0)
    for path, colour in guides:
        shapes.stroke(view, window.to_pixels(path), colour, stroke_px)
    return view


def _warp(rgb: Pixels, table: Table, window: CloseUpWindow, height_mm: float) -> Pixels:
    """Return the plane at a height, as seen from straight above."""
    width, height = window.size_px
    # One coarse cell more on every side, since resizing does not extrapolate.
    columns, rows = ((np.arange(-1, side // GRID_PX + 2) + 0.5) * GRID_PX - side / 2 for side in window.size_px)
    places = np.stack(np.meshgrid(columns, -rows), axis=-1) / window.px_per_mm + window.centre_mm
    coarse = table.camera.to_pixels(places, height_mm).astype(np.float32)
    fine = cv2.resize(coarse, None, fx=GRID_PX, fy=GRID_PX)[GRID_PX : GRID_PX + height, GRID_PX : GRID_PX + width]
    return np.asarray(cv2.remap(rgb, fine[..., 0], fine[..., 1], cv2.INTER_CUBIC), np.uint8)


def _smears(position: Position, adjacent: Sequence[Position]) -> dict[Outline, list[Floats]]:
    """Return the steps from each piece to the ends of its smear. An exposure lasts for one frame at most."""
    pieces, smears = _seen_pieces(position), dict[Outline, list[Floats]]()
    for other in map(_seen_pieces, adjacent):
        for name in pieces.keys() & other.keys():
            piece = pieces[name]
            half = np.subtract((other[name].x, other[name].y), (piece.x, piece.y)) / 2
            half /= max(np.hypot(*half) / (MOST_SMEAR_RADII * piece.radius), 1)
            smears.setdefault(piece, []).extend((half, -half))
    return smears


def _seen_pieces(position: Position) -> dict[int | None, Outline]:
    pieces: dict[int | None, Outline] = {figure.id: figure.outline for figure in position.figures if figure.seen}
    if position.ball and position.ball.seen:
        pieces[None] = position.ball.outline
    return pieces


def _hidden_cloth(piece: Outline, height_mm: float, table: Table, smear: Sequence[Floats]) -> Floats:
    """Return the outline of the cloth that the piece occludes: under it, or behind it as the camera looks."""
    foot = shapes.circle(piece.x, piece.y, piece.radius)
    lean = table.camera.parallax((piece.x, piece.y))
    stretch = np.hypot(1, np.hypot(*lean)) - 1 if height_mm == piece.radius else 0.0  # a ball's shadow is an ellipse
    top = shapes.circle(piece.x, piece.y, piece.radius + BLUR_MM) + lean * height_mm
    top += lean / max(np.hypot(*lean), 1e-6) * stretch * piece.radius
    return np.asarray(
        cv2.convexHull(np.vstack([foot, top, *(top + step for step in smear)]).astype(np.float32)), np.float64
    ).reshape(-1, 2)


def _bare_cloth(view: Pixels, table: Table, window: CloseUpWindow) -> Pixels:
    cloth = np.median(view[::GRID_PX, ::GRID_PX].reshape(-1, 3), axis=0)
    bare = np.empty_like(view)
    bare[:] = cloth
    red, green, blue = (round(level) for level in (cloth + 255) / 2)
    for middle, to_edge in shapes.painted_lines(table.pitch):
        band = np.vstack([middle - to_edge, (middle + to_edge)[::-1]])
        shapes.fill(bare, window.to_pixels(band), (red, green, blue))
    return bare


def _paste(view: Pixels, layer: Pixels, path_px: Floats) -> None:
    mask = np.zeros(view.shape[:2], np.uint8)
    shapes.fill(mask, path_px, (255, 255, 255))
    share = mask.astype(np.float32) / 255
    view[:] = cv2.blendLinear(layer, view, share, 1 - share)
