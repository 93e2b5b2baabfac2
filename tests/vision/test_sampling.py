import cv2
import numpy as np
import pytest

from simulation.scene.cameras import aimed
from vision.detection.close_ups import CloseUps
from vision.detection.coarse_view import CoarseSampler
from vision.detection.sampling import Grid, sample, spacing
from vision.frame import Frame


def frame_with_dot(camera, pixel, radius_px, half_chroma):
    ys, xs = np.mgrid[: camera.size_px[1], : camera.size_px[0]]
    dot = np.exp(-((xs - pixel[0]) ** 2 + (ys - pixel[1]) ** 2) / (2 * radius_px**2))
    frame = Frame.from_rgb(np.rint(dot[..., None] * (220, 0, 0) + (0, 90, 30)).astype(np.uint8))
    if not half_chroma:
        return frame
    u, v = (cv2.resize(plane, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for plane in (frame.u, frame.v))
    return Frame(0.0, frame.y, u, v)


def middle_of_red(picture):
    red = np.maximum(picture[..., 0] - 10.0, 0)
    rows, columns = np.indices(red.shape)
    return np.array([(columns * red).sum(), (rows * red).sum()]) / red.sum()


@pytest.mark.parametrize("half_chroma", [False, True])
@pytest.mark.parametrize("cell_mm", [0.8, 1.5, 3.0, 6.0])
def test_a_flat_view_keeps_a_place_however_far_it_shrinks(cell_mm, half_chroma):
    camera, place = aimed((1200, 900), 1.4, 1200, tilt=0.2, roll=0.3, barrel=0.08), (83.3, -41.7)
    frame = frame_with_dot(camera, camera.to_pixels(place, 6.0), 14, half_chroma)
    grid = Grid.over(300, 240, cell_mm, 8)
    pixels, step = grid.pixels(camera, 6.0), spacing(camera, grid)
    for view in (sample(frame, pixels, step), CoarseSampler(frame.size_px, pixels, step).take(frame)):
        assert grid.to_mm(middle_of_red(view)) == pytest.approx(place, abs=0.15)


@pytest.mark.parametrize("step_px", [1.0, 2.0, 3.0, 5.0, 9.0, 17.0])
@pytest.mark.parametrize("size_px", [(640, 480), (16, 16)])
def test_a_window_of_a_coarse_view_is_that_part_of_the_whole(size_px, step_px):
    random, (width, height) = np.random.default_rng(1), size_px
    planes = (random.integers(0, 256, (height // n, width // n), np.uint8) for n in (1, 2, 2))
    frame, cells = Frame(0.0, *planes), np.dstack(np.meshgrid(np.arange(60), np.arange(40)))
    sampler = CoarseSampler(size_px, (cells @ [[1, 0.2], [-0.2, 1]] * step_px - 9).astype(np.float32), step_px)
    for window in (np.s_[0:5, 0:5], np.s_[11:30, 23:41], np.s_[39:44, 59:64]):
        assert cv2.absdiff(sampler.take(frame, window), sampler.take(frame)[window]).max() <= 3


@pytest.mark.parametrize("tilt", [0.0, 0.5, 1.0])
def test_a_close_up_shows_upright_things_pointing_up_and_true_to_size(tilt):
    camera, place = aimed((1200, 900), 1.2, 1200, tilt=tilt, bearing=0.7), np.array([[200.0, 120.0]])
    views = CloseUps.at(camera, place, np.array([6.0]))
    (rightwards, downwards), sine = views.to_offsets(camera.to_pixels(place, 16.0))[0], views.tilts[0]
    assert (rightwards, downwards) == pytest.approx((0, -10 * sine), abs=0.06)
    frame = frame_with_dot(camera, views.to_pixels(np.array([[3.0, -2.0]]))[0], 3, half_chroma=True)
    assert (middle_of_red(views.cut(frame, 48, 0.75)[0]) - 23.5) * 0.75 == pytest.approx((3, -2), abs=0.1)


@pytest.mark.parametrize(
    ("standard", "full_range", "yuv"),
    [(601, False, (81, 90, 240)), (709, False, (63, 102, 240)), (601, True, (76, 85, 255))],
)
def test_each_colour_coding_gives_red_for_red(standard, full_range, yuv):
    frame = Frame(0.0, *(np.full((2, 2), level, np.uint8) for level in yuv), full_range, standard)
    assert frame.rgb()[0, 0].tolist() == pytest.approx([255, 0, 0], abs=2)
