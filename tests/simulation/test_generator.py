from pathlib import Path

import numpy as np
import pytest

import models
from models import layout
from models.training import shards
from simulation.scene import cameras, pieces
from simulation.scene import solids as s
from simulation.scene.cloth import random_cloth
from simulation.scene.light import random_lighting
from simulation.scene.material import Material
from simulation.scene.render import Scene, render, window
from simulation.training import samples
from simulation.training.styles import Styles

STYLES = Styles.of(Material(), held_out=False)


def test_the_networks_fit_in_four_megabytes():
    files = list(Path(models.__file__).parent.glob("*.onnx"))
    assert {file.stem for file in files} == {"cover", "detector", "detector-int8", "outline", "outline-int8"}
    assert sum(file.stat().st_size for file in files) <= 4_000_000


@pytest.mark.parametrize("tilt", [0.0, 0.9])
def test_a_ball_is_drawn_where_the_camera_model_puts_it(tilt):
    rng, place = np.random.default_rng(3), (480.0, -250.0)
    camera = cameras.aimed((4000, 3000), 2.5, 1100, tilt, 0.4, 0.1, barrel=0.1)
    camera = window(camera, *(camera.to_pixels(place, 11.0) - 60).astype(int).tolist(), 120, 120)
    ball = pieces.ball(pieces.random_ball(rng), place, (0, 0, 0))
    owners = render(Scene(random_cloth(rng), random_lighting(rng), (ball,), s.join()), camera, fine=1).owners
    # Off the axis, the middle of a sphere's outline is a quarter of a pixel beyond the image of its centre.
    assert np.argwhere(owners == 1).mean(axis=0)[::-1] == pytest.approx(camera.to_pixels(place, 11.0), abs=0.3)


def test_a_shard_is_set_by_its_seed_and_never_made_twice(tmp_path):
    def tiles(folder, seed, draw=lambda rng: samples.piece_samples(rng, STYLES)):
        (tmp_path / folder).mkdir(exist_ok=True)
        return next(shards.read([shards.make(tmp_path / folder, "pieces-0", seed, draw, scenes=2)], "tiles"))

    first = tiles("a", 0)
    assert np.array_equal(first, tiles("b", 0))
    assert not np.array_equal(first, tiles("c", 1))
    assert np.array_equal(first, tiles("a", 0, draw=None))


def test_samples_hold_every_kind_and_people():
    rng = np.random.default_rng(5)
    truth = np.concatenate([each["close_up_truth"] for _ in range(6) for each in samples.piece_samples(rng, STYLES)])
    assert set(truth[:, 0]) == set(range(len(layout.KINDS) + 1))
    assert np.abs(truth[:, 2:4]).max() < 3
    assert 0.002 < (samples.cover_samples(rng, STYLES)[0]["table_truth"][..., 0] > 127).mean() < 0.6
