"""What is only like a figure becomes a doubt, and two like kits stay two teams. The networks' answers are scripted."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from tests.vision.scripts import TABLE
from tests.vision.test_context import CLOTH, detection_at
from vision import Frame, Kits
from vision.identity.roles import RoleAssigner, TrackFeatures
from vision.identity.teams import learn_teams
from vision.identity.verification import PixelVerifier, Verification
from vision.measuring.cloth_reader import ClothReader
from vision.tracking.piece_filter import PieceFilter
from vision.values.appearance import appearances_of
from vision.values.detection import KEEPER, LYING, NOTHING, STANDING
from vision.values.detections import ClothReadings

WHITE, RED, BLUE, GREY = (0.9, 0.9, 0.9), (0.8, 0.1, 0.1), (0.1, 0.2, 0.8), (0.75, 0.75, 0.75)


def track(place, kind=STANDING, chance=0.9999, ring=RED, shirt=RED, radius=10.0, sigma=0.3):
    probabilities = np.eye(NOTHING + 1)[kind] * chance + np.eye(NOTHING + 1)[NOTHING] * (1 - chance)
    look = appearances_of(np.array([[ring, WHITE, shirt]]), CLOTH[None] / 255)[0]
    seen = replace(
        detection_at(place, 1.0, look), probabilities=tuple(probabilities), kind=kind, radius=radius, sigma=sigma
    )
    return PieceFilter(1, 0.0, replace(seen, ring=np.array(ring)), from_start=True)


def row(y, count=4, **kit):
    return [track((40 * n, y), **kit) for n in range(count)]


@pytest.mark.parametrize(
    ("other", "teams"),
    [({"shirt": RED, "radius": 10.8}, 2), ({"shirt": RED, "ring": (0.7, 0.45, 0.55)}, 2), ({"ring": GREY}, 1)],
)
def test_in_a_close_view_kits_that_share_a_white_top_are_told_apart_by_the_rest(other, teams):
    white = {"ring": WHITE, "shirt": WHITE}
    assert len(learn_teams(row(0, **white) + row(50, **white | other), Kits(), None).kit_models) == teams


def roles_of(odd, odd_signature):
    reds, blues = row(0), row(50, ring=BLUE, shirt=BLUE)
    signatures = {k: np.zeros(16) for k in reds} | {k: np.full(16, 3.0) for k in blues}
    verification = Verification(signatures=signatures | {odd: np.full(16, odd_signature)})
    present = {each: TrackFeatures.of(each, TABLE.pitch) for each in (*reds, *blues, odd)}
    return RoleAssigner(Kits()).assign(present, TABLE.pitch, True, verification)


@pytest.mark.parametrize(
    ("answer", "signature", "is_figure"),
    [
        ({"chance": 0.9}, 0.2, True),  # the pixels bear out a doubtful answer
        ({}, 1.6, True),  # a plain answer outweighs odd pixels
        ({"chance": 0.9}, 1.6, False),
        ({"radius": 8.0}, 1.6, False),
    ],
)
def test_a_letter_on_the_cloth_is_no_figure(answer, signature, is_figure):
    roles = roles_of(odd := track((-200, 200), **answer), signature)
    assert (odd in roles.figures, odd in roles.doubts) == (is_figure, not is_figure)


@pytest.mark.parametrize(("answer", "is_figure"), [({"chance": 0.9}, False), ({"sigma": 1.0}, True)])
def test_beyond_the_lines_both_checks_must_confirm_a_blurred_figure(answer, is_figure):
    assert ((odd := track((-630, 200), **answer)) in roles_of(odd, 0.2).figures) == is_figure


@pytest.mark.parametrize(
    ("beside", "at_a_hand", "suspect"),
    [([], False, False), ([], True, True), ([(KEEPER, 10)], False, True), ([(LYING, 22)], False, True)],
)
def test_a_fingertip_or_part_of_another_piece_is_no_fallen_figure(beside, at_a_hand, suspect):
    fallen, others = track((0, 0), LYING, 0.8), [track((x, 0), kind) for kind, x in beside]
    mask = SimpleNamespace(overlaps=lambda place: at_a_hand, covers=lambda place: False)
    false_positives = PixelVerifier().verify(ClothReadings(), [fallen, *others], mask).false_positives
    assert false_positives == ({fallen} if suspect else set())


def test_a_finger_at_a_figure_does_not_spoil_how_it_is_known_to_look():
    figure, reader, verifier = track((0, 0)), ClothReader(TABLE), PixelVerifier()

    def signature(colour, touched):
        mask = SimpleNamespace(overlaps=lambda place: touched, covers=lambda place: False)
        frame = Frame.from_rgb(np.full((8, 8, 3), colour, np.uint8))
        readings = reader.readings(frame, TABLE, [figure], SimpleNamespace(mask=mask))
        return verifier.verify(readings, [figure], mask).signatures[figure].tolist()

    clear = signature((200, 30, 30), touched=False)
    assert signature((200, 150, 130), touched=True) == clear != signature((30, 30, 200), touched=False)
