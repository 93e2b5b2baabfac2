"""Matches made up for the tests of reports and reviews."""

from dataclasses import replace
from pathlib import Path
from random import Random

from rules.values.calls import Call, Kind, Query, Restart
from rules.values.pitch import End
from rules.values.position import Outline, Team
from service.reports.calibration_summary import CalibrationFacts
from service.reports.call_evidence import CallEvidence
from service.reports.match_record import Half, MatchRecord, SourceVideo, StoredCall, StoredShot
from service.reports.review import Review
from service.reports.reviewed_match import ReviewedMatch
from service.reports.score import goal_candidates
from service.reports.statistics import Outcome, PossessionPeriod, PossessionSample
from service.reports.words import Words
from service.sources.stretches import UnjudgedReason, UnjudgedStretch
from tests.service.reports.test_reports import TABLE

HOME, AWAY = Team
RED, BLUE = (200, 20, 30), (20, 40, 190)
RELEASE = Path(__file__).with_name("release-3fc481d")  # its report of the generated clip, without the pictures


def made(t, kind, team, query=None, x=611.0, y=0.0, shot=None, **more):
    given = {"rule": "7.1.1", "restart": Restart.GOAL_FLICK, "taker": AWAY, **more}
    call = Call(t=t, kind=kind, place=Outline(x, y, 11), team=team, query=query, **given)
    return CallEvidence(call, HOME if x > 0 else AWAY, TABLE, t, None, (), shot)


MATCH = [
    made(60, Kind.GOAL, HOME),
    made(100, Kind.TOUCH, AWAY),
    made(200, Kind.GOAL, AWAY, x=-611),
    made(300, Kind.NO_GOAL, HOME),
    made(400, Kind.GOAL, HOME),
    made(500, Kind.GOAL, AWAY, Query.LINE, x=-611),
    made(550, Kind.OUT, HOME, restart=Restart.CORNER_FLICK, taker=HOME, rule="15.1.1"),
]


def shifted(calls):
    """As another run has them: each a little later, after one that the first run did not make."""
    return [
        made(5, Kind.TOUCH, HOME),
        *(replace(each, call=replace(each.call, t=each.call.t + 0.04)) for each in calls),
    ]


def record_of(calls, doubted=False, **fields):
    counted = {each.call.id for each in calls if each.call.kind is Kind.GOAL and not each.call.query}
    candidates = goal_candidates(calls, counted, fields.get("warm_up_until"), lambda call: doubted)
    stored = [
        StoredCall(
            each.call,
            each.since_s,
            shot=each.shot,
            struck_at=Outline(each.call.place.x * 0.7, 50, 11),
            candidate=candidates.get(n),
        )
        for n, each in enumerate(calls)
    ]
    usual = {
        "video": SourceVideo("a.mp4", "0123456789abcdef", "file:///gone/a.mp4"),
        "from_s": 0,
        "to_s": 600,
        "names": {HOME: None, AWAY: None},
        "colours": {HOME: RED, AWAY: BLUE},
        "seen_colours": {HOME: RED, AWAY: BLUE},
        "halves": [Half(0, End.LEFT), Half(350, End.RIGHT)],
        "pitch_mm": (1200, 800),
        "markings": TABLE.pitch.markings,
        "view": (0, 0, 1600, 1200),
        "calibration": CalibrationFacts.of(TABLE),
    }
    return MatchRecord(calls=stored, **usual | fields)


def reviewed(calls, review=None, language="en", **fields):
    return ReviewedMatch(record_of(calls, **fields), review or Review(), Words(language))


def busy_match(minutes, seed=1):
    """A record with every kind of thing that a page shows."""
    rng, calls, shots, possession, ball = Random(seed), [], [], [], []
    t, team = 1.0, HOME
    while t < 60 * minutes - 30:
        began, x, y = t, rng.uniform(-400, 400), rng.uniform(-300, 300)
        way = (1 if team is HOME else -1) * (1 if t < 30 * minutes else -1)
        for _ in range(rng.randint(1, 9)):
            t, x, y = t + 1.5, min(max(x + way * rng.uniform(0, 70), -560), 560), 0.9 * y + rng.uniform(-60, 60)
            calls.append(made(t, Kind.TOUCH, team, x=x, y=y, rule="5.2.4"))
            ball.append(PossessionSample(t, team, round(x), round(y)))
        possession.append(PossessionPeriod(team, began, t := t + 1))
        if way * x > 330 and rng.random() < 0.3:
            calls.append(made(t, Kind.GOAL, team, rng.choice([None, Query.LINE]), x=way * 611))
        elif way * x > 330:
            outcome = rng.choice([Outcome.SAVED, Outcome.MISSED, Outcome.BLOCKED])
            shots.append(StoredShot(t, team, Outline(x, y, 11), End(way), outcome))
        calls.append(made(t + 0.5, Kind.POSSESSION, team := team.opponent, x=x, y=y, rule="5.1.2"))
    return record_of(
        calls,
        to_s=60 * minutes,
        halves=[Half(0, End.LEFT), Half(30 * minutes, End.RIGHT)],
        shots=shots,
        possession=possession,
        ball=ball,
        needed_mm=1.2,
        warnings=["Until 0:05.2: The pitch is taken to be 1200 mm long. Give --pitch."],
        unjudged=[UnjudgedStretch(20, 26, UnjudgedReason.BALL)],
    )
