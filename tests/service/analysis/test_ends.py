"""The ends of a recording, when its kick-offs were filmed and when they were not."""

import io
import json
from types import SimpleNamespace

import pytest

from rules.values.calls import Call, Kind
from rules.values.pitch import End
from rules.values.position import Outline, Position
from service.pipeline.judge import Judge
from service.pipeline.result_writer import ResultWriter
from service.settings import Settings
from tests.rules.moves import Move
from tests.rules.positions import PITCH, away, ball, home

CARD = None
KICK_OFF, SECOND_KICK_OFF = (0, 1, 0), (0, -1, 0)  # the ball's x, the way that home attacks, and its figures upfield
PLAY, SECOND_HALF, DEEP_IN_THE_SECOND_HALF = (90, 1, 2), (-90, -1, 2), (-350, -1, 6)


def position(t, scene):
    if scene is CARD:
        return Position(t, None, (), steady=False)
    x, way, upfield = scene
    homes = [home(way * (200 if n < upfield else -200), 30 * n, number=n) for n in range(10)]
    return Position(t, ball(x), (*homes, *(away(way * 250, -30 * n, number=10 + n) for n in range(10))))


def record(*scenes):
    """Each scene lasts two seconds."""
    processor = SimpleNamespace(
        process=lambda frame: position(frame.t, scenes[int(frame.t / 2)]),
        take_facts=lambda ended: (),
        table=SimpleNamespace(pitch=PITCH),
        warnings=(),
    )
    run = ResultWriter(processor, Settings(home=(255, 0, 0), home_end=End.LEFT), lines := io.StringIO(), io.StringIO())
    for step in range(4 * len(scenes)):
        run.add_frame(step / 2, processor.process(SimpleNamespace(t=step / 2)))
    run.finish()
    last = json.loads(lines.getvalue().splitlines()[-1])
    return run, (last["home_end"], last["ends_from"])


def doubted(run, t):
    return bool(run.ends.doubts(Call(t=t, kind=Kind.GOAL, rule="7.3.1", place=Outline(611, 0, 11))))


def test_changing_ends_at_half_time_is_no_cause_for_a_warning():
    run, ends = record(KICK_OFF, PLAY, CARD, SECOND_KICK_OFF, SECOND_HALF)
    assert (ends, run.warnings) == (("right", "kick-off"), [])
    assert not any(doubted(run, t) for t in (3, 9))


def test_a_second_half_whose_kick_off_was_just_missed():
    run, ends = record(KICK_OFF, PLAY, CARD, SECOND_HALF)
    assert ends == ("right", "guessed")
    assert run.warnings == [
        "Which team defends which end is a guess, so nothing that depends on it is sure.",
        "By where the figures stand, the teams had changed ends at 0:06.0.",
    ]


@pytest.mark.parametrize(
    "scenes", [(SECOND_HALF,), (KICK_OFF, CARD, PLAY), (KICK_OFF, CARD, DEEP_IN_THE_SECOND_HALF), (PLAY, SECOND_HALF)]
)
def test_ends_are_otherwise_kept_and_an_own_goal_is_doubted(scenes):
    run, ends = record(*scenes)
    assert (ends[0], doubted(run, 2 * len(scenes) - 1)) == ("left", True)


@pytest.mark.parametrize(("later", "doubt"), [(KICK_OFF, False), (SECOND_KICK_OFF, True)])
def test_the_next_kick_off_bears_out_the_ends_or_does_not(later, doubt):
    run, _ = record(KICK_OFF, CARD, PLAY, later)
    assert [doubted(run, t) for t in (1, 5, 7)] == [False, doubt, False]


@pytest.mark.parametrize(("way", "flagged"), [(1, False), (-1, True)])
def test_names_stay_flagged_if_the_play_overturns_the_only_end_that_was_given(way, flagged):
    settings = Settings(home_name="Rovers", away_name="United", home_end=End.LEFT)
    judge, x = Judge(settings), -450 * way
    move = Move(x, home(x - 30, 40), home(x - 30, -40, 2), away(x + 60, 300))
    for n, step in enumerate([100] * 9 + [-300] + [100] * 3 + [10]):
        move.shift(1 + n % 2, x - 25 * way).pass_(1 + n % 2, x := x + way * step)
    judge.calls(move.facts, PITCH)
    judge.judge(move.position, PITCH)
    assert judge.match.ends.source == "play"
    assert any("names may be the wrong way round" in warning for warning in judge.warnings) == flagged
