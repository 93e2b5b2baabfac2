"""Generated film of one end from a phone in the hand, which shakes, zooms and pans away."""

from dataclasses import replace

import cv2
import numpy as np

from calibration import Hints
from rules.values.facts import Crossing, Flick, Touch
from rules.values.judgement import Verdict
from rules.values.pitch import End
from simulation.studio import Actor, Studio, path
from tests.calibration.drawn import look
from tests.vision.tables import BLUE, RED, apart, field, nearest
from tests.vision.test_video import kinds
from vision import Frame, Kits, VisionPipeline

# The film is taken wide, and each frame is cut from it as a camera in the same place, but turned, would see it.
EYE, SIZE = (330, -170, 560), (480, 640)
WIDE = look(EYE, (290, -20), 620, (1300, 1000))
STANDING = [Actor("home", (350, 110)), Actor("away", (470, 120)), Actor("away", (420, -110)), Actor("home", (260, -60))]
AT_MIDFIELD = Actor("away", (40, 60))


def aimed(t, pan_from):
    shake = np.sin(2 * np.pi * t * np.array([[1.3, 6.1], [1.9, 5.0]]) + 1) @ (3, 1)
    panned = np.clip(t - pan_from, 0, 1)
    return look(EYE, np.array([440 - 330 * panned, 0]) + shake, 600 * (1 + 0.12 * np.clip(t, 0, 1)), SIZE, roll=-70)


def watch(actors, seconds, pan_from):
    table, observer = replace(Studio.build(2), camera=WIDE), VisionPipeline(Hints((1200, 800)), Kits(RED, BLUE))
    corners, positions, facts = np.float32([(0, 0), (SIZE[0], 0), SIZE, (0, SIZE[1])]), [], []
    for t, rgb in table.film([*actors, *STANDING, AT_MIDFIELD, Actor("keeper", (590, -35))], seconds):
        turn = cv2.getPerspectiveTransform(np.float32(WIDE.to_pixels(aimed(t, pan_from).to_cloth(corners))), corners)
        positions.append(
            observer.observe(Frame.from_rgb(cv2.warpPerspective(rgb, turn, SIZE, flags=cv2.INTER_CUBIC), t))
        )
        facts += observer.take_facts()
    return observer.table, positions, facts + observer.take_facts(ended=True)


def test_a_goal_is_seen_and_the_pieces_keep_their_places_through_a_pan():
    striker = Actor("home", path((0.5, (320, 20)), (0.6, (379, 20)), (0.9, (430, 0), "roll")))
    ball = Actor("ball", path((0.6, (400, 20)), (0.75, (630, 25)), (1.0, (622, 25), "roll")))
    table, positions, facts = watch([striker, ball], 3.2, pan_from=1.6)
    assert all(position.steady for position in positions)
    assert kinds(fact for fact in facts if fact.t < 1.6) == [Flick, Touch, Crossing]
    assert [(fact.line, fact.into_goal) for fact in facts if isinstance(fact, Crossing)] == [(End.RIGHT, Verdict.YES)]
    assert not any(isinstance(fact, Flick | Touch) for fact in facts if fact.t > 1.6)

    first, last = positions[0], positions[-1]
    assert any(s.x_min <= 40 <= s.x_max and s.y_min <= 60 <= s.y_max for s in first.blind_spots)
    for actor in STANDING:
        before = nearest(first, actor.where)
        assert apart(before.outline, actor.where) < 8  # the centre spot is only an estimate
        for position in positions[::8]:
            now = nearest(position, actor.where)
            assert (now.id, apart(now.outline, (before.outline.x, before.outline.y)) < 1.5) == (before.id, True)
    assert (len(field(first)), len(field(last))) == (5, 6)
    assert nearest(last, AT_MIDFIELD.where).seen
    assert not nearest(last, (470, 120)).seen
    assert table.pitch.centre_line is not None
