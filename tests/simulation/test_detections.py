"""Tracking, event detection and the match engine, on simulated detections with misses, false ones and outliers."""

import math
from random import Random

import pytest

from rules.values.calls import Kind
from rules.values.terms import Mode
from simulation.agreement import OFFENCES, WAYS_OUT, calls_through, compare
from simulation.bodies import Bodies
from simulation.detector import SimulatedDetector
from simulation.filming import film
from simulation.game import SimulatedGame
from simulation.physics import BALL
from tests.vision.tables import observer, stage
from vision import Frame

SEED = 1000


@pytest.fixture(scope="module")
def game():
    return SimulatedGame(SEED, seconds=600)


def test_ten_minutes_have_no_false_sure_goal_out_or_offence_and_no_way_out_goes_untold(game):
    detector = SimulatedDetector(game.table.history, SEED, fps=30)
    agreement = compare(game, calls_through(detector, game, Mode.ASSIST), detector.hidden_play)
    assert [call for call in agreement.wrong if call.kind in (*WAYS_OUT, *OFFENCES)] == []
    assert [ruling for ruling in agreement.untold if ruling.kind in WAYS_OUT] == []
    assert {call.kind for call in agreement.sure} >= {Kind.OUT, Kind.SHOOTABLE, Kind.POSSESSION, Kind.TOUCH}
    # Ten minutes have too few offences to measure the aims, so these catch only a gross change.
    assert len(agreement.untold) < len([ruling for ruling in agreement.due if ruling.kind in OFFENCES]) / 4
    assert len(agreement.needless) < len([call for call in agreement.referred if call.kind in OFFENCES]) / 2


def test_a_filmed_stretch_shows_the_ball_where_the_game_had_it(game):
    history, table = game.table.history, stage(1, 2.0, (1200, 800))
    processor, misses = observer(table), []
    for t, rgb in film(history, Bodies(history, Random(SEED)), table, 60.0, 60.5, fps=10):
        ball, true = processor.observe(Frame.from_rgb(rgb, t)).ball, history.at(BALL, 60 + t).place
        misses += [math.dist((ball.outline.x, ball.outline.y), (true.real, true.imag))] if ball and ball.seen else []
    assert len(misses) == 5
    assert max(misses) < 1.5
