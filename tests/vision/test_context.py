"""The same answer from the network means one thing in one place, and another elsewhere."""

from dataclasses import replace

import numpy as np
import pytest

from tests.vision.scripts import TABLE
from vision.measuring.context import DetectionContext
from vision.values.appearance import KitModel, KnownKits, appearances_of, cloth_share
from vision.values.detection import BALL, STANDING, Detection

CLOTH, ADVERT = np.array((50.0, 130, 60)), (200, 150, 40)
BLUE, WHITE = (
    appearances_of(np.full((1, 3, 3), rgb), CLOTH[None] / 255)[0] for rgb in ((0.1, 0.2, 0.8), (0.9, 0.9, 0.9))
)


def detection_at(place, standing, look=BLUE, ground=CLOTH):
    probabilities, kind = (standing, 0, 1 - standing, 0, 0), STANDING if standing > 0.5 else BALL
    return Detection(
        probabilities, kind, place, 1.0, 10.4, 0.3, 6.0, np.zeros(3), look, 1.0, 0.0, cloth_share([ground], CLOTH)
    )


def context(kit, ball):
    return DetectionContext(TABLE, KnownKits((KitModel(kit, np.zeros(3), 10.4, 0.1, 6.0),)), ball)


@pytest.mark.parametrize(
    ("place", "ground", "chance"),
    [((0, 490), ADVERT, 0), ((0, 470), CLOTH * 0.5, 1), ((0, 300), ADVERT, 1), ((640, 0), (230, 230, 230), 1)],
)
def test_beyond_the_lines_a_piece_stands_on_cloth_or_under_the_net(place, ground, chance):
    assert DetectionContext(TABLE, KnownKits()).reweight(detection_at(place, 0.99, ground=ground)).chance == chance


def test_an_unmistakable_piece_needs_no_cloth():
    assert (
        DetectionContext(TABLE, KnownKits())
        .reweight(replace(detection_at((0, 490), 0.999, ground=ADVERT), sigma=0.3))
        .chance
        == 1
    )


@pytest.mark.parametrize(("kit", "look", "kind"), [(BLUE, BLUE, STANDING), (BLUE, WHITE, BALL), (WHITE, WHITE, BALL)])
def test_a_doubtful_ball_is_a_base_if_it_is_more_like_a_kit_than_like_the_ball(kit, look, kind):
    assert (
        context(kit, ball=detection_at((90, 90), 0.001, WHITE)).reweight(detection_at((0, 0), 0.05, look)).kind == kind
    )


def test_a_doubtful_ball_of_a_kit_s_colour_is_a_ball_if_it_is_wider_than_that_kit_s_bases():
    doubtful = replace(detection_at((0, 0), 0.03, WHITE), radius=11.0)
    kinds = [
        DetectionContext(TABLE, KnownKits((KitModel(WHITE, np.zeros(3), radius, 0.1, 6.0),))).reweight(doubtful).kind
        for radius in (9.0, 10.7)
    ]
    assert kinds == [BALL, STANDING]


@pytest.mark.parametrize(("radius", "credible"), [(11.0, True), (8.5, False)])
def test_a_disc_that_may_be_print_is_the_ball_only_at_a_match_ball_s_size(radius, credible):
    disc = replace(detection_at((0, 0), 0.0), probabilities=(0, 0, 0.96, 0, 0.04), radius=radius, sigma=0.3)
    assert DetectionContext(TABLE, KnownKits()).reweight(disc).credible_ball == credible
