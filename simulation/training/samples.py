"""Training samples: crowded corners of random tables for the pieces, and whole tables for what covers them."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from calibration.camera import Camera, Floats
from models import layout
from models.training.sample_layout import MOST_HIDDEN, NOTHING, STORED_CLOSE_UP, TILE, Arrays, CloseUpLabel, TileLabel
from simulation.scene import cameras, furniture, people, pieces
from simulation.scene import solids as s
from simulation.scene.cloth import Cloth, varied_cloth
from simulation.scene.lettering import random_badge
from simulation.scene.pieces import Piece
from simulation.scene.render import Render, Scene, render, window
from simulation.scene.sensor import Sensor, random_sensor
from simulation.training.styles import Styles, below
from vision.detection.close_ups import CloseUps
from vision.detection.detector import Detector
from vision.detection.outline import REFIT_PROBABILITY, fit_outlines
from vision.detection.sampling import Grid, Patch, look_up, sample, spacing
from vision.frame import Frame, Pixels

TILE_PIECES = 30
NEGATIVES = 5  # close-ups of things that are not pieces, from each tile
MOST_HARD_NEGATIVES = 12  # and of those that the present networks take for pieces
BUSY_PRINT = 0.25  # the share of cloths that are covered in print
STREAKED_BALLS = 0.3  # a shot seen by a webcam is a faint streak, and is soon forgotten if it is rare
COVER_GRID = Grid.over(1536, 1152, layout.COVER_CELL_MM, 8)


@dataclass(frozen=True, eq=False)
class RenderedView:
    scene: Scene
    camera: Camera
    drawn: Render
    sensor: Sensor
    frame: Frame


def _focus(rng: Generator, cloth: Cloth) -> Floats:
    """Choose a place to look at, favouring the goals and the edges, which hold most of the difficulty."""
    half, kind = np.array([cloth.length_mm, cloth.width_mm]) / 2, rng.random()
    place: Floats = rng.uniform(-1, 1, 2) * half
    if kind < 0.27:
        return np.array([np.sign(place[0]) * (half[0] + rng.uniform(-45, 25)), rng.uniform(-70, 70)])
    if kind < 0.5:
        axis = rng.integers(2)
        place[axis] = np.sign(place[axis]) * (half[axis] + rng.uniform(-50, 70))
    return place


def _random_pieces(
    rng: Generator, styles: Styles, cloth: Cloth, centre: Floats, reach: Floats, count: int
) -> list[Piece]:
    kits = [styles.kit(rng, cloth) for _ in range(min(count, 6))]
    limit = np.array([cloth.length_mm, cloth.width_mm]) / 2 + cloth.surround_mm - 12
    end, line = int(np.sign(centre[0]) or 1), cloth.length_mm / 2
    placed = [styles.keeper(rng, (end * (line - rng.uniform(-8, 40)), rng.uniform(-52, 52)), end)]
    if rng.random() < 0.55:  # one to a goal would be too few to learn from
        x, y = centre + rng.uniform(-1, 1, 2) * reach
        placed.append(styles.keeper(rng, (x, y), end))
    for _ in range(count):
        place = centre + rng.uniform(-1, 1, 2) * reach
        kind, kit = rng.random(), kits[rng.integers(len(kits))]
        ball = styles.ball(rng)
        radius = ball.radius_mm if kind < 0.27 else kit.radius_mm
        if rng.random() < 0.3:  # touching a neighbour, or nearly
            neighbour = placed[rng.integers(len(placed))]
            gap = neighbour.radius_mm + radius + rng.exponential(3)
            place = neighbour.place_mm + s.turn(rng.uniform(0, 6.3))[:2, 0] * gap
        elif kind < 0.27 and abs(centre[0]) > line - 50 and abs(centre[1]) < 70 and rng.random() < 0.7:
            place = np.array([end * (line + rng.uniform(-15, 50)), rng.uniform(-51, 51)])
        if (np.abs(place) > limit).any() or any(np.hypot(*(place - p.place_mm)) < radius + p.radius_mm for p in placed):
            continue
        if kind >= 0.27 and abs(place[0]) > line and abs(place[1]) < 72 and rng.random() < 0.85:
            continue  # figures are seldom in the goal
        at = (float(place[0]), float(place[1]))
        if kind < 0.27:
            piece = pieces.ball(ball, at, (rng.uniform(0, 6.3), rng.uniform(0, 6.3), rng.uniform(0, 6.3)))
        else:
            piece = pieces.lying(kit, at, rng) if kind < 0.37 else pieces.standing(kit, at, rng.uniform(0, 6.3))
        if rng.random() < {"ball": STREAKED_BALLS, "standing": 0.06}.get(piece.kind, 0):
            length = 85 * rng.uniform(0.15, 1) ** 1.3 if piece.kind == "ball" else 2 ** rng.uniform(1, 4.5)
            smear = s.turn(rng.uniform(0, 6.3))[:2, 0] * length
            piece = replace(piece, smear_mm=(float(smear[0]), float(smear[1])))
        placed.append(piece)
    return placed


def _capture(rng: Generator, scene: Scene, camera: Camera, drawn: Render, sensor: Sensor) -> RenderedView:
    return RenderedView(scene, camera, drawn, sensor, Frame.from_rgb(sensor.capture(drawn.light, rng)))


def _tile_camera(rng: Generator, centre: Floats, half_mm: float, px_per_mm: float) -> Camera:
    """Return a camera that sees just one tile, or sometimes only part of it, as at the edge of a picture."""
    camera = cameras.close_camera(rng, 1.0, centre) if rng.random() < 0.4 else cameras.random_camera(rng, 1.0)
    ((_, right, down),) = CloseUps.at(camera, centre[None], np.zeros(1)).patches
    camera = replace(camera, focal_px=camera.focal_px * px_per_mm / abs((right.conjugate() * down).imag) ** 0.5)
    corners = camera.to_pixels(centre + np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)]) * (half_mm + 5), 6.0)
    low, size = np.floor(corners.min(axis=0)).astype(int), np.ceil(np.ptp(corners, axis=0)).astype(int) + 2
    if rng.random() < 0.15:
        cut = (size * rng.uniform(0.1, 0.4) * np.eye(2)[rng.integers(2)]).astype(int)
        low, size = low + cut * rng.integers(2), size - cut
    return window(camera, *(low + np.maximum(size - 720, 0) // 2).tolist(), *np.minimum(size, 720).tolist())


def crowded_corner(rng: Generator, styles: Styles) -> tuple[RenderedView, Grid]:
    cloth = varied_cloth(rng)
    centre = _focus(rng, cloth)
    cell = layout.DETECTOR_CELL_MM * np.exp(rng.normal(0, 0.04 if rng.random() < 0.6 else 0.14))
    half = cell * TILE / 2
    grid = Grid(centre[0] - half, centre[1] + half, cell, TILE, TILE)

    def anywhere() -> tuple[float, float]:
        x, y = (centre + rng.uniform(-half, half, 2)).tolist()
        return x, y

    others = [furniture.barrier(rng, cloth)]
    if abs(centre[0]) > cloth.length_mm / 2 - 260 and abs(centre[1]) < 280:  # elsewhere no goal could show
        others.append(styles.goals(rng, cloth))
    others += [furniture.clutter(rng, anywhere()) for _ in range(rng.poisson(1.1))]
    busy = 8 if rng.random() < BUSY_PRINT else 1
    for _ in range(rng.poisson(0.9 * busy)):
        cloth.print_at(np.array(anywhere()), rng)
    cloth = replace(cloth, badges=tuple(random_badge(rng, anywhere()) for _ in range(rng.poisson(0.5 * busy**0.7))))
    if rng.random() < 0.4:
        hand = people.reaching(styles.arm(rng), (*anywhere(), 50 * rng.random() ** 3), rng.uniform(0, 6.3))
        others.append(s.owned(hand, s.PERSON, rng.normal(0, 6, 3) * (rng.random() < 0.25)))
    count = int(rng.integers(10, TILE_PIECES - 1) if rng.random() < 0.85 else rng.integers(1, 8))
    placed = _random_pieces(rng, styles, cloth, centre, np.array([half, half]) - 8, count)

    px_per_mm = 2 ** rng.triangular(-1.2, 0.2, 1.5)
    camera = _tile_camera(rng, centre, half, px_per_mm)
    scene = Scene(cloth, styles.lighting(rng, camera, centre), tuple(placed), below(camera, s.join(*others)))
    drawn = render(scene, camera, 3 if px_per_mm < 0.8 else 2 if px_per_mm < 1.9 else 1)
    return _capture(rng, scene, camera, styles.overlaid(rng, drawn, px_per_mm, 0.05), random_sensor(rng)), grid


def hidden_share(view: RenderedView, number: int) -> float:
    """Return how much of a piece's outline is behind something else or out of the picture."""
    piece = view.scene.pieces[number - 1]
    angles = np.arange(24) * np.pi / 12
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) * np.tile([[0.75], [0.4]], (12, 1)) * piece.radius_mm
    pixels = view.camera.to_pixels(piece.place_mm + ring, piece.radius_mm if piece.kind == "lying" else piece.height_mm)
    inside = view.camera.shows(pixels)
    columns, rows = np.rint(np.clip(pixels, 0, np.subtract(view.camera.size_px, 1))).astype(int).T
    return float(np.mean(~inside | ~np.isin(view.drawn.owners[rows, columns], (number, s.CLOTH))))


def _targets(view: RenderedView) -> Floats:
    """Return a row for each piece, as `TileLabel` has it, but with the place in pixels."""
    rows = []
    for number, piece in enumerate(view.scene.pieces, 1):
        kind = layout.KINDS.index(piece.kind)
        height = piece.radius_mm if piece.kind == "ball" else layout.AIM_HEIGHTS_MM[kind]
        rows.append((kind, *view.camera.to_pixels(piece.place_mm, height), hidden_share(view, number)))
    return np.array(rows)


def _close_ups(
    rng: Generator, view: RenderedView, pixels: Floats, pieces_at: list[Piece | None], hidden: Floats
) -> Arrays:
    count = len(pixels)
    views = CloseUps.at(view.camera, view.camera.to_cloth(pixels, 8.0), np.full(count, 8.0))
    # The pitch's size and the camera's height are not always known, so scale and tilt are a little off.
    zoom = np.exp(rng.normal(0, 1, count) * np.where(rng.random(count) < 0.65, 0.02, 0.1))
    rolls = np.exp(1j * rng.normal(0, 0.03, count))
    tilts = views.tilts * np.exp(rng.normal(0, 0.04, count))
    middles = views.to_pixels(rng.normal(0, 0.4, (count, 2))) @ (1, 1j)
    patches = [
        Patch(middle, roll.real * right - roll.imag * down, roll.imag * right + roll.real * down)
        for middle, roll, (_, right, down) in zip(middles, rolls / zoom, views.patches, strict=True)
    ]
    views = CloseUps(patches, tilts)
    truth = np.zeros((count, CloseUpLabel.COLUMNS), np.float32)
    truth[:, CloseUpLabel.KIND], truth[:, CloseUpLabel.TILT] = NOTHING, tilts
    truth[:, CloseUpLabel.OFFSET], truth[:, CloseUpLabel.HIDDEN] = views.to_offsets(pixels), hidden
    for n, piece in enumerate(pieces_at):
        if piece:
            column, row = np.rint(pixels[n]).astype(int)
            lit = np.array([piece.colours], np.float32) * view.drawn.glow[row, column]
            truth[n, CloseUpLabel.KIND] = layout.KINDS.index(piece.kind)
            truth[n, CloseUpLabel.COLOURS] = view.sensor.tone(lit).ravel()
            truth[n, CloseUpLabel.SIZE] = piece.radius_mm * zoom[n], piece.height_mm
            truth[n, CloseUpLabel.SMEAR] = np.hypot(*piece.smear_mm)
    return {"close_ups": views.cut(view.frame, STORED_CLOSE_UP, layout.CLOSE_UP_CELL_MM), "close_up_truth": truth}


def piece_samples(rng: Generator, styles: Styles) -> list[Arrays]:
    """Render one scene and cut samples from it through two sensors, since rendering is the costly part."""
    view, grid = crowded_corner(rng, styles)
    sensor = random_sensor(rng)
    again = replace(view, sensor=sensor, frame=Frame.from_rgb(sensor.capture(view.drawn.light, rng)))
    return [_cut_samples(rng, each, grid) for each in (view, again)]


def _salient_places(rng: Generator, tile: Pixels, grid: Grid, pieces_at: Floats) -> Floats:
    """Return places away from the pieces where something of about their size stands out."""
    picture = tile.astype(np.float32)
    blobs = np.abs(cv2.GaussianBlur(picture, (0, 0), 2.5) - cv2.GaussianBlur(picture, (0, 0), 7)).sum(axis=2)
    odds = np.asarray(blobs**2.5 + 1, np.float64)[6:-6, 6:-6].copy()
    for column, row in np.rint(grid.to_cells(pieces_at) - 6).astype(int).tolist():
        cv2.circle(odds, (column, row), 12, (1e-3,), -1)
    places = []
    for _ in range(NEGATIVES):
        row, column = divmod(int(rng.choice(odds.size, p=odds.ravel() / odds.sum())), odds.shape[1])
        cv2.circle(odds, (column, row), 6, (1e-3,), -1)
        places.append((column + 6, row + 6))
    return grid.to_mm(places)


def _hard_negatives(view: RenderedView, grid: Grid, pieces_at: Floats) -> Floats:
    """Return places away from the pieces where the networks now in `models/` see one, the surest first."""
    camera = view.camera
    candidates = Detector(camera, grid).find_all(view.frame)
    astray = [each for each in candidates if np.hypot(*(pieces_at - each.place).T).min() > 9][:40]
    false_positives = sorted(fit_outlines(view.frame, camera, astray, careful=False), key=lambda each: -each.chance)
    false_positives = [each for each in false_positives[:MOST_HARD_NEGATIVES] if each.chance > REFIT_PROBABILITY]
    pixels = [camera.to_pixels(each.place, layout.AIM_HEIGHTS_MM[each.kind]) for each in false_positives]
    return camera.to_cloth(np.reshape(pixels, (-1, 2)), layout.DETECTOR_HEIGHT_MM)


def _cut_samples(rng: Generator, view: RenderedView, grid: Grid) -> Arrays:
    """Return one tile for the detector, and close-ups of its pieces and of things that are not pieces."""
    camera, targets = view.camera, _targets(view)
    pixels = grid.pixels(camera, layout.DETECTOR_HEIGHT_MM)
    tile = sample(view.frame, pixels, spacing(camera, grid))
    places = camera.to_cloth(targets[:, TileLabel.PLACE], layout.DETECTOR_HEIGHT_MM)
    tile_truth = np.full((TILE_PIECES, TileLabel.COLUMNS), -1, np.float32)
    tile_truth[: len(targets)] = np.column_stack(
        [targets[:, TileLabel.KIND], grid.to_cells(places), targets[:, TileLabel.HIDDEN]]
    )

    negatives = [_salient_places(rng, tile, grid, places), rng.choice(places, 2) + rng.normal(0, 14, (2, 2))]
    negatives.append(_hard_negatives(view, grid, places))
    clear = [d for d in np.concatenate(negatives) if np.hypot(*(places - d).T).min() > 9]
    negative_pixels = camera.to_pixels(np.reshape(clear, (-1, 2)), layout.DETECTOR_HEIGHT_MM)
    negative_pixels = negative_pixels[camera.shows(negative_pixels)]

    shown = np.flatnonzero((targets[:, TileLabel.HIDDEN] < MOST_HIDDEN) & camera.shows(targets[:, TileLabel.PLACE]))
    samples: Arrays = {"tiles": tile[None], "tile_truth": tile_truth[None]}
    if len(shown):
        who = [view.scene.pieces[n] for n in shown] + [None] * len(negative_pixels)
        hidden = np.append(targets[shown, TileLabel.HIDDEN], np.zeros(len(negative_pixels)))
        samples |= _close_ups(
            rng, view, np.concatenate([targets[shown, TileLabel.PLACE], negative_pixels]), who, hidden
        )
    return samples


def cover_samples(rng: Generator, styles: Styles) -> list[Arrays]:
    """Return one whole table or a close view of part of it, coarsely, with where people and the barrier hide it."""
    cloth, close, px_per_mm = varied_cloth(rng), rng.random() < 0.4, rng.uniform(0.17, 0.24)
    half = np.array([cloth.length_mm, cloth.width_mm]) / 2
    centre, reach = (_focus(rng, cloth) * 0.85, np.array([250, 250])) if close else (np.zeros(2), 1.05 * half)
    camera = cameras.close_camera(rng, 2 * px_per_mm, centre) if close else cameras.random_camera(rng, px_per_mm)
    spots = centre + rng.uniform(-1, 1, (rng.poisson(0.8), 2)) * reach
    cloth = replace(cloth, badges=tuple(random_badge(rng, (x, y)) for x, y in spots.tolist()))
    others = [styles.goals(rng, cloth), furniture.barrier(rng, cloth)]
    for _ in range(rng.integers(1, 4 if close else 5)):
        x, y = centre + rng.uniform(-1, 1, 2) * reach
        person = styles.arm(rng, with_head=not close and rng.random() < 0.35)
        person = people.reaching(person, (x, y, 90 * rng.random() ** 3), np.arctan2(y, x) + rng.normal(0, 0.8))
        others.append(s.owned(person, s.PERSON, rng.normal(0, 15, 3) * (rng.random() < 0.25)))
    cluster = _random_pieces(rng, styles, cloth, centre if close else _focus(rng, cloth), np.array([70, 70]), 10)
    placed = cluster + _random_pieces(rng, styles, cloth, -np.array(cluster[0].place_mm) / 100, half, 14)
    scene = Scene(cloth, styles.lighting(rng, camera, centre), tuple(placed), below(camera, s.join(*others)))
    blur_px, sensor = rng.uniform(0.3, 0.6), replace(random_sensor(rng), shake_px=(0, 0), chroma_px=0, smoothing=0)
    sensor = replace(sensor, blur_px=blur_px, noise=rng.uniform(0.002, 0.015), quality=95)
    drawn = styles.overlaid(rng, render(scene, camera, 2), px_per_mm * (1 + close), 0.3)
    view = _capture(rng, scene, camera, drawn, sensor)
    grid = replace(COVER_GRID, left_mm=COVER_GRID.left_mm + centre[0], top_mm=COVER_GRID.top_mm + centre[1])
    pixels = grid.pixels(camera, 0.0)
    masks = cv2.merge([(view.drawn.owners == owner).astype(np.uint8) * 255 for owner in (s.PERSON, s.BARRIER)])
    truth = cv2.resize(
        look_up(masks, pixels),
        None,
        fx=1 / layout.COVER_STRIDE,
        fy=1 / layout.COVER_STRIDE,
        interpolation=cv2.INTER_AREA,
    )
    return [{"tables": sample(view.frame, pixels, spacing(camera, grid))[None], "table_truth": truth[None]}]
